"""How the loose cards can lie, and what a move needs of them.

The *layout* is the set of loose cards on the tableau; the others are on the foundations.
Which card lies on which never matters, because a run can always move between twins. So a
layout *fits* if every class has parents enough, and there are spaces enough for its kings.

Between two layouts that fit, of which one contains the other, there is always a way: cards
go up in rising rank, or come down in falling rank. Hence the search never makes those moves
one at a time, but asks which layouts allow the next card to come loose:

- With worrying back, a layout can return to any larger one, so only the smallest matter.
  `repair` finds them, bringing parents down until the layout fits.
- Without it, cards only go up, so only the largest matter. `shed` finds them, sending cards
  up until the layout fits.

The easier games also have *free* stock cards, which either function may take into use.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest, without_lowest
from kabale._engine.budget import FULL, give_up
from kabale._engine.buffers import words
from kabale._engine.compiler import inlined, kernel, spliced
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import (
    ACES,
    KINGS,
    accepted_by,
    accepting,
    brought_down,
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
from kabale._engine.klondike.state import KlondikeSearch


class Needs(NamedTuple):
    """What a layout must allow."""

    newcomer: int  # a card that needs a parent or a space, but is none itself; or 0
    tops: int  # those that can serve as parents
    spaces: int
    spare: int  # the cards that may join the layout: from a foundation, or free


class Arrangement(NamedTuple):
    """One way to meet some needs. On the stack it is two words."""

    layout: int  # with the newcomer
    loose: int  # with any free cards that were taken


class Room(NamedTuple):
    place: int  # the cards for which the tableau has a parent or a space
    bare: int  # the cards on the tableau that have nothing on them, or could shift it to a twin


@inlined
def room_in(layout: int, tops: int, spaces: int) -> Room:
    hosts = layout | tops
    place = accepted_by(hosts) & ~(layout | twins(layout))
    place |= accepted_by(hosts & twins(hosts)) & ~(layout & twins(layout))
    bare = hosts & (accepting(place) | ACES)
    return Room(place | KINGS if spaces > count(layout & KINGS) else place, bare)


@inlined
def can_step(board: Board, layout: int, card: int, goes_up: bool) -> bool:
    """Whether the layout still fits when just this card goes up, or to the tableau."""
    needy = layout & ~card if goes_up else layout | card
    hosts = (layout | board.tops) & ~card if goes_up else layout | board.tops
    return count(needy & KINGS) <= board.spaces and not short_classes(needy, hosts)


@inlined
def next_to_rise(board: Board, layout: int) -> int:
    """The lowest loose card that can go up, or 0."""
    cards = layout & next_up(board.loose & ~layout)
    while cards and not can_step(board, layout, lowest_ranked(cards), True):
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

    Otherwise it must find a parent or a space. A top takes its run along, so it still serves.
    """
    if goes_up:
        lower = lower_in_suit(card)  # of which none is a top, unless it is wild
        return Needs(0, board.tops & ~(card | lower), board.spaces, spare & ~lower)
    return Needs(card, board.tops, board.spaces, spare)


@inlined
def arrangement(search: KlondikeSearch, index: int) -> Arrangement:
    stack = words(search.arrangements.buffer)
    return Arrangement(stack[2 * index], stack[2 * index + 1])


@inlined
def set_arrangement(search: KlondikeSearch, index: int, found: Arrangement) -> None:
    stack = words(search.arrangements.buffer)
    stack[2 * index], stack[2 * index + 1] = found


@inlined
def push(search: KlondikeSearch, found: Arrangement) -> None:
    if 2 * search.arrangements.size + 2 > search.arrangements.buffer.length:
        give_up(search.budget, FULL)
    else:
        set_arrangement(search, search.arrangements.size, found)
        search.arrangements.size += 1


@spliced
def repair(search: KlondikeSearch, needs: Needs, layout: int, loose: int, first: int) -> None:
    """Push the smallest layouts that contain this one and meet the needs.

    Any that contains a layout on the stack, from `first` on, is left out.
    """
    needy = layout | needs.newcomer
    if count(needy & KINGS) > needs.spaces:
        return
    for index in range(first, search.arrangements.size):
        if not arrangement(search, index).layout & ~needy:
            return
    short = short_classes(needy, layout | needs.tops)
    if not short:
        push(search, Arrangement(needy, loose | layout))
    elif not short_classes(needy, layout | needs.tops | needs.spare):
        _try_parents(search, needs, layout, loose, first, lowest(short))


@kernel
def _try_parents(
    search: KlondikeSearch, needs: Needs, layout: int, loose: int, first: int, short: int
) -> None:
    """Go on with each spare parent of a class that is short of one."""
    candidates = parents(short) & needs.spare & ~layout
    while candidates:
        repair(search, needs, layout | brought_down(lowest(candidates), loose), loose, first)
        candidates = without_lowest(candidates)


@kernel
def shed(search: KlondikeSearch, needs: Needs, layout: int, loose: int, first: int) -> None:
    """Push the ways to meet the needs that send up, and take, as few cards as can be.

    Here the only spare cards are the free ones. Any way that does all that a way on the stack
    does, from `first` on, is left out.
    """
    for index in range(first, search.arrangements.size):
        other = arrangement(search, index)
        if not (other.loose & ~loose | other.loose & ~other.layout & layout):
            return
    needy = layout | needs.newcomer
    short = lowest(short_classes(needy, layout | needs.tops))
    if count(needy & KINGS) > needs.spaces:
        crowd, candidates = KINGS, 0
    elif short:
        crowd, candidates = members(short), parents(short) & needs.spare & ~loose
    else:
        push(search, Arrangement(needy, loose))
        return
    while candidates:
        shed(search, needs, layout | lowest(candidates), loose | lowest(candidates), first)
        candidates = without_lowest(candidates)
    crowd &= layout & runs_from_aces(loose | needs.spare)
    while crowd:
        risen = lowest(crowd) | lower_in_suit(lowest(crowd))
        shed(search, needs, layout & ~risen, loose | risen, first)
        crowd = without_lowest(crowd)


@inlined
def push_ways_to_loosen(
    search: KlondikeSearch, board: Board, layout: int, card: int, free: int, first: int
) -> None:
    """Push the arrangements in which a card has gone to its foundation or to the tableau."""
    loose, lower = board.loose, lower_in_suit(card)
    is_next = card & next_up(can_rise(board, free))
    if search.rules.worry_back:
        spare = spare_cards(board, free)
        if is_next and not layout & lower:
            repair(search, needs_of(board, card, True, spare), layout, loose, first)
        repair(search, needs_of(board, card, False, spare), layout, loose, first)
    else:
        shed(search, needs_of(board, card, False, free), layout, loose, first)
        if is_next:
            shed(search, needs_of(board, card, True, free), layout & ~lower, loose | lower, first)


@inlined
def with_safe_cards_up(loose: int, layout: int, free: int) -> Arrangement:
    """Send up every loose or free card that is safe. Whatever lies on one is safe too."""
    while True:
        safe = safe_up(loose & ~layout) & (layout | free)
        if not safe:
            return Arrangement(layout, loose)
        loose |= safe
        layout &= ~safe
