"""The coach of Klondike. A *move* is one of the master's: it makes a card loose."""

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.budget import stop_requested
from kabale._engine.coach.counts import Count
from kabale._engine.coach.points import MAX_WAYS, NO_WAY, Ways, best_way, count_stock
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import KINGS, next_up, twins
from kabale._engine.klondike.line import Line
from kabale._engine.klondike.master.game import carry_out
from kabale._engine.klondike.master.hidden_cards import BLANK, HiddenCards, seen_deal, sit_down
from kabale._engine.klondike.master.plan_tree import view_at
from kabale._engine.klondike.master.plans import NOWHERE, Planner, find_win, list_plans
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.tableau import room_in
from kabale._engine.klondike.view import View, cards_up, playable, turned
from kabale._engine.memory import Array, Struct
from kabale._engine.packed import PackedPosition

_START = 0  # the first node


class KlondikeCoach(Struct):
    breadth: int  # set by Python: the most nodes whose moves are listed, once there is a way

    ways: Ways
    search: KlondikeSearch  # for its deal, and its ways to make a card loose
    planner: Planner
    hidden: HiddenCards
    line: Line


@entry
def play_all(coach: KlondikeCoach, positions: Array, cards: Array, decisions: Array) -> None:
    for index in range(len(positions)):
        if stop_requested(coach.search.budget):
            return
        view = sit_down(coach.hidden, positions[index])
        coach.planner.sight = coach.ways.sight
        decisions[index] = 0
        is_over = False
        while not is_over:
            view, is_over = _play_a_way(coach, view)
            decisions[index] += 1
        cards[index] = cards_up(view)


@entry
def advise(coach: KlondikeCoach, view: PackedPosition) -> None:
    """Play one way, and leave those that it was chosen from in `coach.ways`."""
    coach.planner.sight = coach.ways.sight
    _play_a_way(coach, sit_down(coach.hidden, view))


@kernel
def _play_a_way(coach: KlondikeCoach, view: View) -> tuple[View, bool]:
    """Returns the view afterwards, and whether the game has ended."""
    deal = coach.search.deal
    end = _choose(coach, view, seen_deal(coach.hidden, view, deal))
    return carry_out(coach.hidden, coach.line, coach.planner.plans, end, deal, view)


@inlined
def _choose(coach: KlondikeCoach, view: View, unseen: int) -> int:
    """The node to play to. Once a full search has found nothing, it looks at single moves only."""
    planner = coach.planner
    plans = planner.plans
    coach.ways.size = 0
    if not unseen and not planner.sight:
        win = find_win(planner, coach.search, view)
        if win != NOWHERE:
            return win
    if not unseen:
        planner.sight = 1
    list_plans(planner, coach.search, view, MAX_WAYS, coach.breadth)
    for index in range(min(plans.total, MAX_WAYS)):
        _add_way(coach, plans.ends[index])
    if not plans.total:
        planner.sight = planner.sight or 1
        _add_lines(coach, 1)
    elif planner.sight and coach.search.rules.limits_passes:
        _add_lines(coach, planner.sight)  # or it would draw past cards that it has no time to play
    best = best_way(coach.ways)
    if best == NO_WAY:
        return _START
    plans.nodes[best].is_plan = True  # so that the game goes on after a line too
    return best


@kernel
def _add_lines(coach: KlondikeCoach, moves: int) -> None:
    """Count as ways the lines of so many moves that show no card."""
    plans = coach.planner.plans
    for index in range(plans.size):
        node = plans.nodes[index]
        if node.depth == moves and not node.is_plan and coach.ways.size < MAX_WAYS:
            _add_way(coach, index)


@kernel
def _add_way(coach: KlondikeCoach, end: int) -> None:
    deal = coach.search.deal
    draws = coach.search.rules.draws
    last = coach.planner.plans.nodes[end]
    before = view_at(coach.planner.plans.nodes[_START])
    board, cards_down, talon = view_at(last)
    with_place = room_in(cards_down, board.heads & ~BLANK, board.spaces).place
    can_move = with_place | next_up(board.loose & ~cards_down)
    ready = _places_of(deal, playable(draws, talon, True), can_move)
    if not last.card:
        talon = turned(draws, talon)

    way = coach.ways.listed[coach.ways.size]
    coach.ways.size += 1
    way.end = end
    way.cards = board.loose & ~before.board.loose
    laid = way.cards & cards_down
    way.counts[Count.MOVES] = count(way.cards)
    way.counts[Count.DEPTH] = deal.row[lowest_index(last.card)] if board.heads & BLANK else 0
    way.counts[Count.TWINS] = count(twins(laid) & ~board.loose & ~with_place)
    way.counts[Count.KINGS] = count(laid & KINGS)
    count_stock(way, before.talon, talon, ready)


@inlined
def _places_of(deal: Deal, places: int, cards: int) -> int:
    """Those of these places in the stock that hold one of the cards."""
    found = 0
    while places:
        if deal.card_at[lowest_index(places)] & cards:
            found |= lowest(places)
        places = without_lowest(places)
    return found
