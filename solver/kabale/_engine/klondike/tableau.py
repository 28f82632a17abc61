"""What the search asks about building and spaces, answered for the usual rules.

house/tableau.py has the answers for the house rules.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest
from kabale._engine.compiler import inlined, replaceable
from kabale._engine.klondike.board import Board, Deal
from kabale._engine.klondike.cards import (
    KINGS,
    accepted_by,
    members,
    next_up,
    parents,
    safe_up,
    short_classes,
    twins,
)
from kabale._engine.klondike.layouts import Needs, can_rise, can_step


class Screened(NamedTuple):
    passed: int  # the cards that some layout might let go somewhere
    in_the_way: int  # the loose cards that keep others from passing


@inlined
def screen(board: Board, free: int, cards: int) -> Screened:
    """Which cards might move, for all at once: those next in suit, or with a chance of a place.

    A loose card that cannot rise is in every layout. There it takes one of its twin's two
    parents or, if it is a king, a space.
    """
    hosts, risen = board.loose | board.tops | free, can_rise(board, free)
    stuck = board.loose & ~risen
    contested = cards & ~next_up(risen)
    orphans = contested & ~KINGS & ~accepted_by(hosts)
    crowded = contested & accepted_by(hosts) & ~accepted_by(hosts & twins(hosts)) & twins(stuck)
    kings = contested & KINGS if count(stuck & KINGS) >= board.spaces else 0
    in_the_way = twins(crowded) | (stuck & KINGS if kings else 0)
    return Screened(cards & ~(orphans | crowded | kings), in_the_way)


class Shortage(NamedTuple):
    """Why a layout does not meet some needs."""

    crowd: int  # cards that cannot all have a place; 0 if the layout fits
    helpers: int  # spare cards, of which one must join the layout before they can


@replaceable(by="house.tableau")
def shortage(deal: Deal, needs: Needs, layout: int, loose: int) -> Shortage:
    needy = layout | needs.newcomer
    if count(needy & KINGS) > needs.spaces:
        return Shortage(needy & KINGS, 0)
    short = lowest(short_classes(needy, layout | needs.tops))
    if not short:
        return Shortage(0, 0)
    hopeless = short_classes(needy, layout | needs.tops | needs.spare)
    if hopeless:
        return Shortage(needy & members(lowest(hopeless)), 0)
    return Shortage(needy & members(short), parents(short) & needs.spare & ~layout)


@replaceable(by="house.tableau")
def safe_cards(deal: Deal, foundations: int) -> int:
    return safe_up(foundations)


@replaceable(by="house.tableau")
def screened(deal: Deal, board: Board, free: int, cards: int) -> Screened:
    return screen(board, free, cards)


@replaceable(by="house.tableau")
def is_step(deal: Deal, board: Board, layout: int, card: int, goes_up: bool) -> bool:
    return can_step(board, layout, card, goes_up)
