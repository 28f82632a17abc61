"""How the loose cards can lie, and what a move needs of them. house.py has the house rules.

An *arrangement* says which loose cards are on the tableau, as the mask `cards_down`. The others are
on the foundations. Which card lies on which never matters, because a run can always move between
twins. So an arrangement *fits* if every class has parents enough, and every king has a space.

Say that the 5H is to move, and that all the clubs up to the six are loose:

    foundations   6C           spare     may come down to be a parent: 6C
    heads         5H 7D 6S     needy     want a parent or a space: the cards down, 5D, and the 5H
    cards down          5D     hosts     can be parents: the heads and the cards down
                               crowd     are needy, and cannot all have a place: 5H 5D, for one 6S
                               helpers   are spare, and would ease that: 6C, which fits on the 7D

A loose card is a *burden*, since it needs a place for as long as it cannot go up. relaxation.py
adds *free*, *pinned* and *held* cards, house.py *homeless* ones, and proofs.py *wild* ones.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest
from kabale._engine.compiler import inlined, replaceable
from kabale._engine.klondike.board import Board, Deal
from kabale._engine.klondike.cards import (
    ACES,
    KINGS,
    accepted_by,
    accepting,
    lower_in_suit,
    lowest_ranked,
    members,
    next_up,
    parents,
    runs_from_aces,
    safe_up,
    short_classes,
    twins,
)


class Needs(NamedTuple):
    """What an arrangement must allow."""

    newcomer: int  # a card that needs a parent or a space, but is none itself; or 0
    heads: int  # those that can serve as parents
    spaces: int
    spare: int  # the cards that may join the arrangement: from a foundation, or free


class Room(NamedTuple):
    place: int  # the cards for which the tableau has a parent or a space
    bare: int  # the cards on the tableau that have nothing on them, or could shift it to a twin


@inlined
def room_in(cards_down: int, heads: int, spaces: int) -> Room:
    hosts = cards_down | heads
    place = accepted_by(hosts) & ~(cards_down | twins(cards_down))
    place |= accepted_by(hosts & twins(hosts)) & ~(cards_down & twins(cards_down))
    bare = hosts & (accepting(place) | ACES)
    return Room(place | KINGS if spaces > count(cards_down & KINGS) else place, bare)


@inlined
def can_step(board: Board, cards_down: int, card: int, goes_up: bool) -> bool:
    """Whether the arrangement still fits when just this card goes up, or to the tableau."""
    needy = cards_down & ~card if goes_up else cards_down | card
    hosts = (cards_down | board.heads) & ~card if goes_up else cards_down | board.heads
    return count(needy & KINGS) <= board.spaces and not short_classes(needy, hosts)


@inlined
def next_to_rise(board: Board, cards_down: int) -> int:
    """The lowest loose card that can go up, or 0."""
    cards = cards_down & next_up(board.loose & ~cards_down)
    while cards and not can_step(board, cards_down, lowest_ranked(cards), True):
        cards ^= lowest_ranked(cards)
    return lowest_ranked(cards)


@inlined
def can_rise(board: Board, free: int) -> int:
    """The cards that are on the foundations or could be, if nothing held them down."""
    return runs_from_aces(board.loose | free)


@inlined
def spare_cards(board: Board, free: int) -> int:
    return board.loose & can_rise(board, free) | free & ~board.loose


@inlined
def needs_of(board: Board, card: int, goes_up: bool, spare: int) -> Needs:
    """To go up, a card must be bare, and the lower cards of its suit must stay up.

    Otherwise it must find a parent or a space. A head takes its run along, so it still serves.
    """
    if goes_up:
        lower = lower_in_suit(card)  # of which none is a head, unless it is wild
        return Needs(0, board.heads & ~(card | lower), board.spaces, spare & ~lower)
    return Needs(card, board.heads, board.spaces, spare)


class Screened(NamedTuple):
    passed: int  # the cards that some arrangement might let go somewhere
    in_the_way: int  # the loose cards that keep others from passing


@inlined
def screen(board: Board, free: int, cards: int) -> Screened:
    """Which cards might move, for all at once: those next in suit, or with a chance of a place.

    A loose card that cannot rise is in every arrangement. There it takes one of its twin's two
    parents or, if it is a king, a space.
    """
    hosts = board.loose | board.heads | free
    risen = can_rise(board, free)
    stuck = board.loose & ~risen
    contested = cards & ~next_up(risen)
    orphans = contested & ~KINGS & ~accepted_by(hosts)
    crowded = contested & crowded_out(hosts, stuck)
    kings = contested & KINGS if count(stuck & KINGS) >= board.spaces else 0
    in_the_way = twins(crowded) | (stuck & KINGS if kings else 0)
    return Screened(cards & ~(orphans | crowded | kings), in_the_way)


@inlined
def crowded_out(hosts: int, stuck: int) -> int:
    """The cards that have only one parent among the hosts, and a stuck twin that needs it."""
    return accepted_by(hosts) & ~accepted_by(hosts & twins(hosts)) & twins(stuck)


class Shortage(NamedTuple):
    """Why an arrangement does not meet some needs."""

    crowd: int  # cards that cannot all have a place; 0 if the arrangement fits
    helpers: int  # spare cards, of which one must join the arrangement before they can


@replaceable(by="house")
def shortage(deal: Deal, needs: Needs, cards_down: int, loose: int) -> Shortage:
    needy = cards_down | needs.newcomer
    if count(needy & KINGS) > needs.spaces:
        return Shortage(needy & KINGS, 0)
    short = lowest(short_classes(needy, cards_down | needs.heads))
    if not short:
        return Shortage(0, 0)
    hopeless = short_classes(needy, cards_down | needs.heads | needs.spare)
    if hopeless:
        return Shortage(needy & members(lowest(hopeless)), 0)
    return Shortage(needy & members(short), parents(short) & needs.spare & ~cards_down)


@replaceable(by="house")
def safe_cards(deal: Deal, foundations: int) -> int:
    return safe_up(foundations)


@replaceable(by="house")
def screened(deal: Deal, board: Board, free: int, cards: int) -> Screened:
    return screen(board, free, cards)


@replaceable(by="house")
def is_step(deal: Deal, board: Board, cards_down: int, card: int, goes_up: bool) -> bool:
    return can_step(board, cards_down, card, goes_up)
