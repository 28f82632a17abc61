"""The master's plans, listed breadth first on a deal that has only the cards that were seen.

A plan that moves a head has BLANK among its heads. One that turns the stock has the view from just
before the turn. Every view is in *standard form*: a loose card is up if that can be undone.
"""

from typing import Annotated, NamedTuple

from kabale._engine import hash_table
from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Board, loosen
from kabale._engine.klondike.cards import (
    ALL_CARDS,
    accepted_by,
    heights,
    next_up,
    runs_from_aces,
    safe_up,
)
from kabale._engine.klondike.master.features import covering_of
from kabale._engine.klondike.master.hidden_cards import BLANK
from kabale._engine.klondike.master.plan_tree import (
    MAX_PLAN_NODES,
    Plans,
    add_node,
    route,
    view_at,
)
from kabale._engine.klondike.moves import (
    Arrangement,
    arrangement,
    push,
    push_starts,
    push_ways,
    with_safe_cards_up,
)
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.tableau import Room, next_to_rise, room_in, screen
from kabale._engine.klondike.view import Talon, View, ahead, as_stock, playable, taken
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import NO_LIMIT, Draws

NOWHERE = -1  # no node


class Planner(Struct):
    sight: int  # the most moves of a plan, or 0 for no limit
    plans: Plans
    # For each node.
    rival: Annotated[Ints, MAX_PLAN_NODES]  # an earlier one that differs only in its waste
    could_rise: Annotated[Ints, MAX_PLAN_NODES]  # see Waiting
    could_land: Annotated[Ints, MAX_PLAN_NODES]
    owes_turn: Annotated[Ints, MAX_PLAN_NODES]  # a turn was due here, but a safe card went first


class Waiting(NamedTuple):
    """The covering heads that could have gone up, or to the tableau, one move earlier.

    That move did nothing for them, and is better made after the next card has been seen.
    """

    could_rise: int
    could_land: int


@kernel
def list_plans(
    planner: Planner, search: KlondikeSearch, view: View, max_plans: int, max_branched: int
) -> None:
    """The limits apply once there is a plan. Until then it goes on while there is room."""
    plans = planner.plans
    branched = 0
    _begin(planner, search, view)
    for index in range(MAX_PLAN_NODES):
        is_enough = plans.total > 0 and (plans.total >= max_plans or branched >= max_branched)
        if index == plans.size or is_enough:
            return
        if 0 < planner.sight <= plans.nodes[index].depth:
            return
        if not plans.nodes[index].is_plan:
            _branch(planner, search, index)
            branched += 1


@kernel
def find_win(planner: Planner, search: KlondikeSearch, view: View) -> int:
    """With every card seen: a node at which all are loose, or NOWHERE."""
    _begin(planner, search, view)
    return _descend(planner, search, planner.plans.size - 1)


@kernel
def _descend(planner: Planner, search: KlondikeSearch, index: int) -> int:
    if planner.plans.nodes[index].loose == ALL_CARDS:
        return index
    first = planner.plans.size
    _branch(planner, search, index)
    for child in range(first, planner.plans.size):
        found = _descend(planner, search, child)
        if found != NOWHERE:
            return found
    return NOWHERE


@inlined
def _begin(planner: Planner, search: KlondikeSearch, view: View) -> None:
    """Views that can be turned into one another get the same start, and so the same plans."""
    board, cards_down, talon = view
    planner.plans.size = planner.plans.total = search.arrangements.size = 0
    hash_table.clear_map(search.refuted)  # borrowed, to find the nodes that are listed already
    start = standard(search, View(board, push_starts(search, board, cards_down), talon))
    _add(planner, search, start, 0, NOWHERE, Waiting(0, 0))


@kernel
def _branch(planner: Planner, search: KlondikeSearch, index: int) -> None:
    """List the moves from a node: the heads that show a card, then the other cards."""
    deal = search.deal
    at = planner.plans.nodes[index]
    at.is_branched = True
    view = view_at(at)
    board, cards_down, talon = view
    if _can_look_for_free(search.rules.draws, talon):
        _add_turn(planner, view, index)
        return
    search.arrangements.size = 0
    push_starts(search, board, cards_down)
    first_way = search.arrangements.size
    in_reach = cards_in(deal, playable(search.rules.draws, talon, True))
    safe = _safe_card(search, view, in_reach)
    cards = safe or screen(board, 0, board.heads | in_reach).passed
    covering, _ = covering_of(deal, cards & board.heads)
    waiting, needs_return = _add_reveals(planner, search, index, covering, safe, first_way)
    _add_quiet_moves(planner, search, index, cards & ~covering, waiting, needs_return, first_way)
    is_turn_due = _is_turn_due(planner, index)
    planner.owes_turn[index] = is_turn_due and safe != 0
    if _turning_leads_to_a_card(talon) and is_turn_due and not safe:
        _add_turn(planner, view, index)


@inlined
def _add_reveals(
    planner: Planner, search: KlondikeSearch, index: int, heads: int, safe: int, first_way: int
) -> tuple[Waiting, int]:
    """Add a plan for each way in which a covering head can move, and could not a move earlier.

    Returns all that can move, and those of them that land only on a card that is worried back.
    """
    view = view_at(planner.plans.nodes[index])
    room = room_in(view.cards_down, view.board.heads, view.board.spaces)
    could_rise = could_land = needs_return = 0
    while heads:
        head = lowest(heads)
        heads = without_lowest(heads)
        _push_ways(search, view, head, room, first_way)
        for way in range(first_way, search.arrangements.size):
            cards_down = arrangement(search, way).cards_down
            lands = cards_down & head
            could_rise |= head ^ lands
            could_land |= lands
            needs_return |= lands if cards_down & ~view.cards_down & ~head else 0
            waited = planner.could_land[index] if lands else planner.could_rise[index]
            if not head & waited & ~safe:
                after = moved(search, view, head, cards_down)
                _add(planner, search, after, head, index, Waiting(0, 0))
    return Waiting(could_rise, could_land), needs_return


@inlined
def _add_quiet_moves(
    planner: Planner,
    search: KlondikeSearch,
    index: int,
    cards: int,
    heads: Waiting,
    needs_return: int,
    first_way: int,
) -> None:
    """Those that show nothing. A new parent does help a head, if it spares a card its way back."""
    view = view_at(planner.plans.nodes[index])
    room = room_in(view.cards_down, view.board.heads, view.board.spaces)
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        waiting = Waiting(heads.could_rise, heads.could_land & ~(needs_return & accepted_by(card)))
        _push_ways(search, view, card, room, first_way)
        for way in range(first_way, search.arrangements.size):
            after = moved(search, view, card, arrangement(search, way).cards_down)
            _add(planner, search, after, card, index, waiting)


@inlined
def _push_ways(search: KlondikeSearch, view: View, card: int, room: Room, first_way: int) -> None:
    """As `push_ways`, which is spared the usual case: the card can move just as the cards lie."""
    board, cards_down, _ = view
    is_next = card & next_up(runs_from_aces(board.loose))
    goes_up = card & next_up(board.loose & ~cards_down) & (room.bare | ~board.heads)
    if first_way == 1 and search.rules.worry_back and (goes_up or card & room.place & ~is_next):
        search.arrangements.size = first_way
        push(search, Arrangement(cards_down if goes_up else cards_down | card, board.loose))
    else:
        push_ways(search, board, card, 0, first_way)


@inlined
def _turning_leads_to_a_card(talon: Talon) -> bool:
    """An unseen card may also lie in the waste, in a game that was joined midway."""
    return talon.unseen & ahead(talon) != 0 or (talon.unseen != 0 and talon.redeals > 0)


@inlined
def _can_look_for_free(draws: Draws, talon: Talon) -> bool:
    """Whether unseen cards can be drawn, and a redeal will bring back all that is in reach."""
    return talon.unseen != 0 and talon.redeals == NO_LIMIT and _ends_a_draw(draws, talon)


@inlined
def _ends_a_draw(draws: Draws, talon: Talon) -> bool:
    """Whether the next pass will stop at the card that is now on top of the waste."""
    stops: int = (draws.stops[0] << 1) | 1 | (1 << count(talon.left))
    return (stops >> talon.waste_size) & 1 != 0


@inlined
def _safe_card(search: KlondikeSearch, view: View, in_reach: int) -> int:
    """A card that loses nothing by going up at once: see `_play_safe_moves` in search.py."""
    board, cards_down, talon = view
    foundations = (
        runs_from_aces(board.loose) if search.rules.worry_back else board.loose & ~cards_down
    )
    stock_is_open = search.rules.draws.cards == 1 and talon.redeals == NO_LIMIT
    return lowest(safe_up(foundations) & (board.heads | in_reach if stock_is_open else board.heads))


@inlined
def _is_turn_due(planner: Planner, index: int) -> bool:
    """A head's move can wait until after a turn. A card of the waste cannot."""
    if index == 0:
        return True
    at = planner.plans.nodes[index]
    took_from_waste = at.left != planner.plans.nodes[at.previous].left
    return took_from_waste or planner.owes_turn[at.previous] != 0


@inlined
def moved(search: KlondikeSearch, view: View, card: int, cards_down: int) -> View:
    """The view after a head or a stock card has come loose, into this arrangement."""
    board, _, talon = view
    if not card & board.heads:
        talon = taken(search.rules.draws, talon, search.deal.place[lowest_index(card)])
    return standard(search, View(loosen(search.deal, board, card), cards_down, talon))


@inlined
def standard(search: KlondikeSearch, view: View) -> View:
    board, cards_down, talon = view
    if talon.redeals == NO_LIMIT and not talon.unseen and _ends_a_draw(search.rules.draws, talon):
        talon = Talon(talon.left, 0, NO_LIMIT, 0)
    if search.rules.worry_back:
        return View(board, raised(board, cards_down), talon)
    return View(board, with_safe_cards_up(board.loose, cards_down, 0).cards_down, talon)


@inlined
def raised(board: Board, cards_down: int) -> int:
    """The arrangement after every loose card that can has gone up."""
    card = next_to_rise(board, cards_down)
    while card:
        cards_down ^= card
        card = next_to_rise(board, cards_down)
    return cards_down


@inlined
def _add_turn(planner: Planner, view: View, previous: int) -> None:
    if planner.plans.size < MAX_PLAN_NODES:
        add_node(planner.plans, view, 0, previous, True)


@inlined
def _add(
    planner: Planner, search: KlondikeSearch, view: View, card: int, previous: int, waiting: Waiting
) -> None:
    """Add a node, unless a rival has all of its stock cards in reach.

    Rivals share what was waiting. That is not exact, but it halves the plans. With limited passes
    they must be equally far on, or a line that spends a pass would bar one that does not.

        key:  [ 1 | foundations: 16 bits | columns: 16 bits | stock places: 24 bits ]
    """
    plans = planner.plans
    board, cards_down, talon = view
    foundations = heights(board.loose & ~cards_down)
    key = (1 << 56) | (foundations << 40) | (board.column_code << 24) | talon.left
    latest = rival = hash_table.get(search.refuted, key) - 1
    could_rise, could_land = waiting
    while rival != NOWHERE:
        other = plans.nodes[rival]
        is_no_better = _reaches_all(search.rules.draws, view_at(other).talon, talon)
        is_no_worse = _reaches_all(search.rules.draws, talon, view_at(other).talon)
        if talon.redeals == NO_LIMIT or (is_no_better and is_no_worse):
            could_rise = planner.could_rise[rival] = planner.could_rise[rival] | could_rise
            could_land = planner.could_land[rival] = planner.could_land[rival] | could_land
        if is_no_better:
            return
        if not other.is_branched and is_no_worse:
            planner.could_rise[rival], planner.could_land[rival] = could_rise, could_land
            route(other, view, card, previous)
            return
        rival = planner.rival[rival]
    index = plans.size
    if index < MAX_PLAN_NODES:
        planner.rival[index] = latest
        planner.could_rise[index], planner.could_land[index] = could_rise, could_land
        add_node(plans, view, card, previous, board.heads & BLANK != 0)
        hash_table.put(search.refuted, key, index + 1, search.budget)


@inlined
def _reaches_all(draws: Draws, talon: Talon, other: Talon) -> bool:
    """Whether one talon can play each card that the other can, and keep as many redeals."""
    ours = as_stock(draws, talon)
    theirs = as_stock(draws, other)
    in_reach = ours.now | ours.later if ours.redeals > theirs.redeals else ours.now
    return ours.redeals >= theirs.redeals and not theirs.now & ~in_reach
