"""The ways to get from a position to the next unseen card.

Until a card shows, the player learns nothing, so all the moves up to then are one decision.
They are listed breadth first, shortest first, as a tree of waypoints. A *plan* is a waypoint
whose move shows a card: a top leaves a face-down card, or the stock is turned.
"""

from typing import Annotated

from kabale._engine import table
from kabale._engine.bits import lowest, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Board, Deal, loosen
from kabale._engine.klondike.cards import heights, runs_from_aces, safe_up
from kabale._engine.klondike.layouts import arrangement, with_safe_cards_up
from kabale._engine.klondike.moves import push_starting_layouts, push_ways
from kabale._engine.klondike.players.hidden_cards import (
    HiddenCards,
    Talon,
    View,
    can_turn,
    covering_tops,
    in_reach,
    place_of,
    taken,
    turned,
)
from kabale._engine.klondike.screening import screen
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.memory import Ints, Struct

MOST_PLANS = 32
_SLACK = 2  # how many moves longer than the shortest plan another may be
_MOST_WAYPOINTS = 8192


class Waypoint(Struct):
    """A view, and the move that led to it. A plan's board is the one before its move."""

    loose: int
    tops: int
    spaces: int
    point: int
    layout: int
    left: int
    waste_size: int
    redeals: int
    unseen: int

    card: int  # that came loose; 0 for a turn of the stock
    previous: int  # the waypoint before; -1 at the start
    depth: int
    movable: int  # the covering tops that could move here
    is_plan: bool


class Plans(Struct):
    waypoints: Annotated[Waypoint, _MOST_WAYPOINTS]
    size: int
    ends: Annotated[Ints, MOST_PLANS]  # the waypoints that are plans
    total: int


@inlined
def waypoint(plans: Plans, index: int) -> Waypoint:
    found: Waypoint = plans.waypoints[index]  # type: ignore[index]
    return found


@inlined
def view_at(at: Waypoint) -> View:
    talon = Talon(at.left, at.waste_size, at.redeals, at.unseen)
    return View(Board(at.loose, at.tops, at.spaces, at.point), at.layout, talon)


@kernel
def list_plans(plans: Plans, hidden: HiddenCards, search: KlondikeSearch, view: View) -> None:
    """Fill in `plans.ends`. `search.deal` must agree with what has been seen."""
    plans.size = plans.total = 0
    table.clear_set(search.refuted)  # borrowed, to know the waypoints that are listed already
    _add(plans, view, 0, -1, False)
    index = 0
    while index < plans.size and plans.total < MOST_PLANS:
        at = waypoint(plans, index)
        if plans.total and at.depth >= waypoint(plans, plans.ends[0]).depth + _SLACK:
            return
        if not at.is_plan:
            _branch(plans, hidden, search, index)
        index += 1


@inlined
def _branch(plans: Plans, hidden: HiddenCards, search: KlondikeSearch, index: int) -> None:
    """List the moves from a waypoint, unless an equal one has been dealt with."""
    board, layout, talon = view_at(waypoint(plans, index))
    if not search.rules.worry_back:
        layout = with_safe_cards_up(board.loose, layout, 0).layout
    search.arrangements.size = 0
    foundations = board.loose & ~push_starting_layouts(search, board, layout)
    details = (talon.redeals << 5 | talon.waste_size) << 16 | heights(foundations)
    if table.contains(search.refuted, ~board.loose, details):
        return
    table.add(search.refuted, ~board.loose, details, search.budget)

    risen = runs_from_aces(board.loose) if search.rules.worry_back else foundations
    safe = lowest(safe_up(risen) & board.tops)
    cards = screen(board, 0, board.tops | in_reach(hidden, talon, True)).passed
    cards, first_way = safe or cards, search.arrangements.size
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        push_ways(search, board, card, 0, first_way)
        for way in range(first_way, search.arrangements.size):
            _add_move(plans, hidden, search.deal, index, card, arrangement(search, way).layout)
    if talon.unseen and can_turn(talon) and not safe:
        _add(plans, View(board, layout, turned(hidden.draws, talon)), 0, index, True)


@inlined
def _add_move(
    plans: Plans, hidden: HiddenCards, deal: Deal, index: int, card: int, layout: int
) -> None:
    at = waypoint(plans, index)
    board, _, talon = view_at(at)
    if card & covering_tops(hidden, board.tops):
        at.movable |= card
        if not _can_wait(plans, at, card):
            _add(plans, View(board, layout, talon), card, index, True)
        return
    if not card & board.tops:
        talon = taken(hidden.draws, talon, place_of(hidden, card))
    _add(plans, View(loosen(deal, board, card), layout, talon), card, index, False)


@inlined
def _can_wait(plans: Plans, at: Waypoint, top: int) -> bool:
    """Whether the last move did nothing for this top, and so is better made after seeing more."""
    return at.previous >= 0 and waypoint(plans, at.previous).movable & top != 0


@kernel
def _add(plans: Plans, view: View, card: int, previous: int, is_plan: bool) -> None:
    if plans.size >= _MOST_WAYPOINTS - (0 if is_plan else MOST_PLANS) or plans.total == MOST_PLANS:
        return
    at = waypoint(plans, plans.size)
    at.loose, at.tops, at.spaces, at.point = view.board
    at.left, at.waste_size, at.redeals, at.unseen = view.talon
    at.layout, at.card, at.previous = view.layout, card, previous
    at.movable, at.is_plan = 0, is_plan
    at.depth = waypoint(plans, previous).depth + 1 if previous >= 0 else 0
    if is_plan:
        plans.ends[plans.total] = plans.size
        plans.total += 1
    plans.size += 1
