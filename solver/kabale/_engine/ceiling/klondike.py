"""Klondike's steps: one card comes loose in each, as in the search. The stock must be known.

Pruning rule *safe-plans*, for all variants: a safe head is the only move, as in the search, and so
is a safe card of a stock that is drawn singly without limit. No card that shows can make it unsafe.
"""

from typing import Annotated

from kabale._engine.bits import lowest, lowest_index, without_lowest
from kabale._engine.ceiling import steps
from kabale._engine.ceiling.exact import bracket
from kabale._engine.ceiling.toll import pay_each
from kabale._engine.ceiling.tree import FIRST, NONE, Rule, Step, Tree
from kabale._engine.compiler import call_entry, entry, inlined, items, kernel, overwrite, replaces
from kabale._engine.klondike import moves
from kabale._engine.klondike.board import Board, with_loose
from kabale._engine.klondike.by_rows import (
    RowSearch,
    deal_by_rows,
    load_rows,
    next_slot,
    with_shown,
)
from kabale._engine.klondike.cards import safe_up
from kabale._engine.klondike.stock import Stock, cards_in, take
from kabale._engine.klondike.tableau import can_rise, screen
from kabale._engine.klondike.view import as_stock, talon_of
from kabale._engine.memory import Array, Store
from kabale._engine.packed import COLUMNS, NO_LIMIT, PackedPosition
from kabale._stopping import WON

_FIRST_RUN = 100  # a quiet step has none: its orders were lost lately, so a relaxation goes first
_HAS_WON = 63  # in `Order.last_win`, a bit that is no card


class RowStep(Step):
    loose: int
    heads: int
    spaces: int
    cards_down: int
    left: int
    now: int
    later: int
    redeals: int


class RowTree(Tree):
    steps: Annotated[Store, RowStep]
    search: RowSearch
    solve_from: int  # set by Python: the address of that entry
    goal: int  # the arrangement in which the exact search's best plan ends


@entry
def pay_all(tree: RowTree, positions: Array, pays: Array) -> None:
    pay_each(tree, positions, pays)


@entry
def best_wins(tree: RowTree, packed: PackedPosition) -> tuple[int, int]:
    ends = bracket(tree, packed)
    plan = items(tree.steps)[max(items(tree.decisions)[FIRST].best, FIRST)]
    tree.goal = moves.with_safe_cards_up(plan.loose, plan.cards_down, 0).cards_down
    return ends


@replaces(steps.sit_down)
def _sit_down(tree: RowTree, packed: PackedPosition) -> int:
    step = items(tree.steps)[FIRST]
    order = items(tree.orders)[FIRST].cards
    board, cards_down = load_rows(tree.search, packed, order)
    deal_by_rows(tree.search.deal, order, FIRST)
    tree.search.follows_a_win = False
    step.slot = NONE
    _fill(tree.search, step, board, cards_down, as_stock(tree.rules.draws, talon_of(packed)))
    step.cards_down = step.identity[0]  # so that no choice depends on how the loose cards lie
    slots = 0
    for column in range(COLUMNS):
        slots += packed.face_down[column]
    return slots


@replaces(steps.add_sequels)
def _add_sequels(tree: RowTree, number: int, guide: int, first: int) -> int:
    search = tree.search
    all_steps = items(tree.steps)
    at = first
    parent = all_steps[number]
    board = _board_of(parent)
    stock = _stock_of(parent)
    deal_by_rows(search.deal, items(tree.orders)[guide].cards, guide)
    free = search.deal.stock_cards if search.stock_is_free else 0
    in_reach = cards_in(search.deal, stock.now | stock.later) & ~free
    safe = _safe_card(tree, parent, in_reach, free)
    cards = safe or screen(board, free, board.heads | in_reach).passed
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        first_way = _push_ways(search, parent, card, free)
        last_way = search.arrangements.size
        for way in range(first_way, last_way):
            overwrite(all_steps[at], parent)
            _move(search, all_steps[at], card, moves.arrangement(search, way))
            all_steps[at].is_safe = safe != 0 and last_way == first_way + 1
            at += 1
    return at - first


@inlined
def _safe_card(tree: RowTree, step: RowStep, in_reach: int, free: int) -> int:
    foundations = can_rise(_board_of(step), free)
    if not (tree.rules.worry_back or free):
        foundations = step.loose & ~step.cards_down
    stock_is_open = tree.rules.draws.cards == 1 and step.redeals == NO_LIMIT
    at_hand = step.heads | in_reach if stock_is_open else step.heads
    safe = safe_up(foundations) & at_hand
    return lowest(safe) if tree.pruning & Rule.SAFE_PLANS and step.slot == NONE else 0


@kernel
def _push_ways(search: RowSearch, step: RowStep, card: int, free: int) -> int:
    """Returns the first. With a free stock, every move starts from the smallest arrangement."""
    board = _board_of(step)
    search.arrangements.size = 0
    if free:
        smallest = board.loose & ~can_rise(board, free)
        moves.push_ways_to_loosen(search, board, smallest, card, free, 0)
        return 0
    moves.push_starts(search, board, step.cards_down)
    first_way = search.arrangements.size
    moves.push_ways(search, board, card, 0, first_way)
    return first_way


@inlined
def _move(search: RowSearch, step: RowStep, card: int, way: moves.Arrangement) -> None:
    loose, heads, spaces, _ = _board_of(step)
    stock = _stock_of(step)
    bit = lowest_index(card)
    step.slot = NONE
    step.move = bit
    if not card & heads:
        stock = take(search.rules.draws, stock, search.deal.place[bit])
    elif search.deal.row[bit]:
        step.slot = next_slot(search.deal, loose, search.deal.row[bit])
    else:
        spaces += 1
    board = with_loose(Board(loose | card, heads & ~card, spaces, 0), way.loose)
    _fill(search, step, board, way.cards_down, stock)


@replaces(steps.show_slot)
def _show_slot(tree: RowTree, step: RowStep, order: int) -> None:
    board, cards_down = _in_order(tree, step, order)
    step.slot = NONE
    _fill(tree.search, step, board, cards_down, _stock_of(step))


@replaces(steps.verdict_on)
def _verdict_on(tree: RowTree, step: RowStep, order: int, limit: int) -> int:
    search = tree.search
    last_win = items(tree.orders)[order].last_win
    board, cards_down = _in_order(tree, step, order)
    search.budget.limit = limit
    search.follows_a_win = last_win[_HAS_WON] != 0
    search.first_run_length = 0 if step.slot == NONE else _FIRST_RUN
    for bit in range(64):
        search.last_win[bit] = search.loosened_at[bit] = last_win[bit]
    verdict = call_entry(tree.solve_from, (search, board, cards_down, _stock_of(step)))
    tree.budget.nodes += search.budget.nodes
    if verdict == WON:
        for bit in range(64):
            last_win[bit] = search.loosened_at[bit]
        last_win[_HAS_WON] = 1
    return verdict


@inlined
def _in_order(tree: RowTree, step: RowStep, order: int) -> tuple[Board, int]:
    """The board and its arrangement, once a plan's card has shown."""
    deal = tree.search.deal
    board = _board_of(step)
    deal_by_rows(deal, items(tree.orders)[order].cards, order)
    if step.slot != NONE:
        board = with_shown(deal, board, deal.in_slot[step.slot])
    return board, step.cards_down | board.loose & ~step.loose


@kernel
def _fill(search: RowSearch, step: RowStep, board: Board, cards_down: int, stock: Stock) -> None:
    """The identity: one arrangement for all that it can become, the stock, and each row's heads."""
    step.loose, step.heads, step.spaces, _ = board
    step.left, step.now, step.later, step.redeals = stock
    step.cards_down = cards_down
    step.reach = stock.now
    first = search.arrangements.size
    step.identity[:] = 0  # type: ignore[call-overload]
    if not search.stock_is_free:
        if not search.rules.worry_back:
            step.cards_down = moves.with_safe_cards_up(board.loose, cards_down, 0).cards_down
        step.identity[0] = moves.push_starts(search, board, step.cards_down)
        search.arrangements.size = first
    step.identity[1] = board.loose
    step.identity[2] = stock.later << 5 | stock.redeals
    for row in range(COLUMNS):
        step.identity[3 + row] = board.heads & search.deal.in_row[row]
    step.identity[3 + COLUMNS] = step.unseen


@inlined
def _board_of(step: RowStep) -> Board:
    return Board(step.loose, step.heads, step.spaces, 0)


@inlined
def _stock_of(step: RowStep) -> Stock:
    return Stock(step.left, step.now, step.later, step.redeals)
