"""The expert's plans: the shortest few. A plan's view has the board from before its move."""

from kabale._engine import hash_table
from kabale._engine.bits import lowest, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal, loosen
from kabale._engine.klondike.cards import heights, runs_from_aces, safe_up
from kabale._engine.klondike.layouts import arrangement, with_safe_cards_up
from kabale._engine.klondike.moves import push_starting_layouts, push_ways
from kabale._engine.klondike.players.hidden_cards import (
    HiddenCards,
    covering_tops,
    in_reach,
    place_of,
)
from kabale._engine.klondike.players.waypoints import (
    MAX_WAYPOINTS,
    Plans,
    Waypoint,
    add_waypoint,
    view_at,
)
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.tableau import screen
from kabale._engine.klondike.view import View, can_turn, taken, turned

MAX_PLANS = 32
_SLACK = 2  # how many moves longer than the shortest plan another may be


@kernel
def list_plans(plans: Plans, hidden: HiddenCards, search: KlondikeSearch, view: View) -> None:
    """Fill in `plans.ends`. `search.deal` must agree with what has been seen."""
    plans.size = plans.total = 0
    hash_table.clear_set(search.refuted)  # borrowed, to know the waypoints that are listed already
    _add(plans, view, 0, -1, False)
    index = 0
    while index < plans.size and plans.total < MAX_PLANS:
        at = plans.waypoints[index]
        if plans.total and at.depth >= plans.waypoints[plans.ends[0]].depth + _SLACK:
            return
        if not at.is_plan:
            _branch(plans, hidden, search, index)
        index += 1


@inlined
def _branch(plans: Plans, hidden: HiddenCards, search: KlondikeSearch, index: int) -> None:
    """List the moves from a waypoint, unless an equal one has been dealt with."""
    board, layout, talon = view_at(plans.waypoints[index])
    if not search.rules.worry_back:
        layout = with_safe_cards_up(board.loose, layout, 0).layout
    search.arrangements.size = 0
    foundations = board.loose & ~push_starting_layouts(search, board, layout)
    details = (talon.redeals << 5 | talon.waste_size) << 16 | heights(foundations)
    if hash_table.contains(search.refuted, ~board.loose, details):
        return
    hash_table.add(search.refuted, ~board.loose, details, search.budget)

    risen = runs_from_aces(board.loose) if search.rules.worry_back else foundations
    safe = lowest(safe_up(risen) & board.tops)
    cards = screen(board, 0, board.tops | in_reach(hidden, talon)).passed
    cards, first_way = safe or cards, search.arrangements.size
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        push_ways(search, board, card, 0, first_way)
        for way in range(first_way, search.arrangements.size):
            _add_move(plans, hidden, search.deal, index, card, arrangement(search, way).layout)
    if talon.unseen and can_turn(talon) and not safe:
        _add(plans, View(board, layout, turned(hidden.rules.draws, talon)), 0, index, True)


@inlined
def _add_move(
    plans: Plans, hidden: HiddenCards, deal: Deal, index: int, card: int, layout: int
) -> None:
    at = plans.waypoints[index]
    board, _, talon = view_at(at)
    if card & covering_tops(hidden, board.tops):
        at.movable |= card
        if not _can_wait(plans, at, card):
            _add(plans, View(board, layout, talon), card, index, True)
        return
    if not card & board.tops:
        talon = taken(hidden.rules.draws, talon, place_of(hidden, card))
    _add(plans, View(loosen(deal, board, card), layout, talon), card, index, False)


@inlined
def _can_wait(plans: Plans, at: Waypoint, top: int) -> bool:
    """Whether the last move did nothing for this top, and so is better made after seeing more."""
    return at.previous >= 0 and plans.waypoints[at.previous].movable & top != 0


@kernel
def _add(plans: Plans, view: View, card: int, previous: int, is_plan: bool) -> None:
    if plans.size < MAX_WAYPOINTS - (0 if is_plan else MAX_PLANS) and plans.total < MAX_PLANS:
        add_waypoint(plans, view, card, previous, is_plan)
