"""The expert's plans: the shortest few. A plan's view has the board from before its move."""

from kabale._engine import hash_table
from kabale._engine.bits import lowest, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal, loosen
from kabale._engine.klondike.cards import heights, runs_from_aces, safe_up
from kabale._engine.klondike.moves import arrangement, push_starts, push_ways, with_safe_cards_up
from kabale._engine.klondike.players.hidden_cards import (
    HiddenCards,
    covering_heads,
    in_reach,
    place_of,
)
from kabale._engine.klondike.players.plan_tree import (
    MAX_PLAN_NODES,
    PlanNode,
    Plans,
    add_node,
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
    hash_table.clear_set(search.refuted)  # borrowed, to know the nodes that are listed already
    _add(plans, view, 0, -1, False)
    index = 0
    while index < plans.size and plans.total < MAX_PLANS:
        at = plans.nodes[index]
        if plans.total and at.depth >= plans.nodes[plans.ends[0]].depth + _SLACK:
            return
        if not at.is_plan:
            _branch(plans, hidden, search, index)
        index += 1


@inlined
def _branch(plans: Plans, hidden: HiddenCards, search: KlondikeSearch, index: int) -> None:
    """List the moves from a node, unless an equal one has been dealt with."""
    board, cards_down, talon = view_at(plans.nodes[index])
    if not search.rules.worry_back:
        cards_down = with_safe_cards_up(board.loose, cards_down, 0).cards_down
    search.arrangements.size = 0
    foundations = board.loose & ~push_starts(search, board, cards_down)
    details = (talon.redeals << 5 | talon.waste_size) << 16 | heights(foundations)
    if hash_table.contains(search.refuted, ~board.loose, details):
        return
    hash_table.add(search.refuted, ~board.loose, details, search.budget)

    risen = runs_from_aces(board.loose) if search.rules.worry_back else foundations
    safe = lowest(safe_up(risen) & board.heads)
    cards = screen(board, 0, board.heads | in_reach(hidden, talon)).passed
    cards, first_way = safe or cards, search.arrangements.size
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        push_ways(search, board, card, 0, first_way)
        for way in range(first_way, search.arrangements.size):
            _add_move(plans, hidden, search.deal, index, card, arrangement(search, way).cards_down)
    if talon.unseen and can_turn(talon) and not safe:
        _add(plans, View(board, cards_down, turned(hidden.rules.draws, talon)), 0, index, True)


@inlined
def _add_move(
    plans: Plans, hidden: HiddenCards, deal: Deal, index: int, card: int, cards_down: int
) -> None:
    at = plans.nodes[index]
    board, _, talon = view_at(at)
    if card & covering_heads(hidden, board.heads):
        at.movable |= card
        if not _can_wait(plans, at, card):
            _add(plans, View(board, cards_down, talon), card, index, True)
        return
    if not card & board.heads:
        talon = taken(hidden.rules.draws, talon, place_of(hidden, card))
    _add(plans, View(loosen(deal, board, card), cards_down, talon), card, index, False)


@inlined
def _can_wait(plans: Plans, at: PlanNode, head: int) -> bool:
    """Whether the last move did nothing for this head, and so is better made after seeing more."""
    return at.previous >= 0 and plans.nodes[at.previous].movable & head != 0


@kernel
def _add(plans: Plans, view: View, card: int, previous: int, is_plan: bool) -> None:
    if plans.size < MAX_PLAN_NODES - (0 if is_plan else MAX_PLANS) and plans.total < MAX_PLANS:
        add_node(plans, view, card, previous, is_plan)
