"""A position's moves: the layouts that they start from, and the order in which to try cards."""

from kabale._engine.bits import count, deposit, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel, replaceable
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import (
    accepted_by,
    accepting,
    card_of_choice,
    choice_of,
    next_up,
    runs_from_aces,
)
from kabale._engine.klondike.layouts import (
    Arrangement,
    Needs,
    arrangement,
    push,
    push_ways_to_loosen,
    repair,
    set_arrangement,
)
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import Stock
from kabale._engine.klondike.tableau import screened
from kabale._engine.packed import NO_LIMIT, STOCK_SIZE
from kabale._engine.random import below
from kabale._engine.rules import Draws

_GUIDED_RUNS = 4


@replaceable(by="house.layouts")
def push_starting_layouts(search: KlondikeSearch, board: Board, layout: int) -> int:
    """Push the best layouts that this one can become without a card coming loose.

    Returns one of them that stands for them all, whichever the position was entered by.
    """
    first = search.arrangements.size
    if not search.rules.worry_back:
        push(search, Arrangement(layout, board.loose))
        return layout
    risen = runs_from_aces(board.loose)
    needs = Needs(0, board.tops, board.spaces, risen)
    repair(search, needs, board.loose & ~risen, board.loose, first)
    if search.arrangements.size > first + 1:
        return _keep_reachable(search, needs, layout, first)
    return arrangement(search, first).layout


@kernel
def _keep_reachable(search: KlondikeSearch, needs: Needs, layout: int, first: int) -> int:
    """Of several smallest layouts on the stack, keep those that `layout` can get to.

    They differ in which twin has come down as a parent, and to change twins both must be
    down at once. So two layouts are joined if some layout that fits contains them both.
    """
    end = search.arrangements.size
    kept = first
    for index in range(first, end):
        if not arrangement(search, index).layout & ~layout:
            kept = _keep(search, index, kept)
    reached, least = first, layout
    while reached < kept:
        start = arrangement(search, reached)
        for index in range(kept, end):
            repair(
                search, needs, start.layout | arrangement(search, index).layout, start.loose, end
            )
            if search.arrangements.size > end:
                kept = _keep(search, index, kept)
            search.arrangements.size = end
        least = min(least, start.layout)
        reached += 1
    search.arrangements.size = kept
    return least


@inlined
def _keep(search: KlondikeSearch, index: int, kept: int) -> int:
    displaced = arrangement(search, kept)
    set_arrangement(search, kept, arrangement(search, index))
    set_arrangement(search, index, displaced)
    return kept + 1


@replaceable(by="house.layouts")
def push_ways(
    search: KlondikeSearch, board: Board, card: int, first_start: int, first_way: int
) -> None:
    """Above the starting layouts on the stack, put the ways in which a card can come loose."""
    search.arrangements.size = first_way
    for start in range(first_start, first_way):
        push_ways_to_loosen(search, board, arrangement(search, start).layout, card, 0, first_way)


@inlined
def promising_cards(search: KlondikeSearch, board: Board, spoil_nothing: int) -> int:
    """The tops, and the cards that spoil nothing in an easier game or that look useful.

    In a hard deal every other run has none, lest they lead all the runs into the same trap.
    """
    if search.run >= _GUIDED_RUNS and not search.run & 1:
        return 0
    return board.tops | (spoil_nothing if search.run else _useful_cards(board))


@inlined
def _useful_cards(board: Board) -> int:
    """Those that can go up, and the parents of the tops that have none."""
    risen = runs_from_aces(board.loose)
    return next_up(risen) | accepting(board.tops & ~accepted_by(board.loose & ~risen | board.tops))


@inlined
def list_choices(
    search: KlondikeSearch, board: Board, stock: Stock, cards: int, promising: int
) -> int:
    """Make this depth's choices of those cards that might move, and return how many there are."""
    choices = search.choices[count(board.loose)]
    cards = screened(search.deal, board, 0, cards).passed
    total = count(cards)
    for index in range(total):
        bit, cards = lowest_index(cards), without_lowest(cards)
        priority = _priority(search, board, stock, bit) + search.bonus * (promising >> bit & 1)
        choices[index] = choice_of(bit, priority)
    return total


@inlined
def take_best_choice(search: KlondikeSearch, board: Board, left: int) -> int:
    """The best card of the `left` choices. Most are never tried, so sorting them would not pay."""
    choices = search.choices[count(board.loose)]
    best = choices[left - 1]
    for index in range(left - 1):
        choices[index], best = min(best, choices[index]), max(best, choices[index])
    return card_of_choice(best)


@inlined
def _priority(search: KlondikeSearch, board: Board, stock: Stock, bit: int) -> int:
    """The first run takes the deepest tops, then the stock in order. Later ones roll dice."""
    noise = below(search.random, 64) if search.run else 0
    if board.tops >> bit & 1:
        row: int = search.deal.row[bit]
        return noise + 8 * row + (0 if search.run else 2 * STOCK_SIZE)
    place: int = search.deal.place[bit]
    if stock.redeals != NO_LIMIT:
        return noise + _urgency(search.rules.draws, stock, place)
    is_last = stock.left < 2 * place  # its move is often harmless
    if search.run:
        return noise + 64 * is_last
    return 2 * (STOCK_SIZE - 1 - lowest_index(place)) + 48 * is_last


@inlined
def _urgency(draws: Draws, stock: Stock, place: int) -> int:
    """While redeals are scarce, a card that has been passed is hard to get back to."""
    costs_redeal = place & stock.later != 0
    is_in_last_pass = stock.redeals == costs_redeal
    comes_again = stock.left < 2 * place or place & deposit(draws.stops[0], stock.left) != 0
    urgency = 2 * (STOCK_SIZE - 1) - (12 if is_in_last_pass else 5) * lowest_index(place)
    return urgency + (0 if comes_again else 32) - 128 * costs_redeal
