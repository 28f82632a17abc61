"""The layouts that can be reached, found a step at a time.

The usual search leaps between any two layouts of which one contains the other. With any card on a
space there may be no way between them: a card that lies in the last space cannot go up from under
its run, though the run would fit in that space afterwards.
"""

from kabale._engine.bits import lowest, without_lowest
from kabale._engine.compiler import inlined, replaces
from kabale._engine.klondike import moves
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import foundation_tops, heights, next_up
from kabale._engine.klondike.house.tableau import HouseSearch, up_for_good
from kabale._engine.klondike.layouts import Arrangement, arrangement, push
from kabale._engine.klondike.tableau import is_step


@replaces(moves.push_starting_layouts)
def _push_starting_layouts(search: HouseSearch, board: Board, layout: int) -> int:
    """Push every layout that this one can become, nearest first, and return one for them all.

    With worrying back each step can be undone, so any of them will do.
    """
    movable = board.loose & ~up_for_good(search.deal, board.loose)
    first = index = search.arrangements.size
    least = layout & movable
    _list(search, board, least)
    while index < search.arrangements.size:
        layout = arrangement(search, index).layout
        cards = next_up(board.loose & ~layout) & layout
        if search.rules.worry_back:
            cards |= foundation_tops(board.loose & ~layout) & movable
            least = min(least, layout)
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            if is_step(search.deal, board, layout, card, layout & card != 0):
                _list(search, board, layout ^ card)
        index += 1
    for index in range(first, search.arrangements.size):
        search.is_listed[heights(arrangement(search, index).layout)] = 0
    return least


@inlined
def _list(search: HouseSearch, board: Board, layout: int) -> None:
    if not search.is_listed[heights(layout)]:
        size = search.arrangements.size
        push(search, Arrangement(layout, board.loose))
        search.is_listed[heights(layout)] = search.arrangements.size - size  # 0 if it is full


@replaces(moves.push_ways)
def _push_ways(
    search: HouseSearch, board: Board, card: int, first_start: int, first_way: int
) -> None:
    search.arrangements.size = first_way
    for start in range(first_start, first_way):
        layout = arrangement(search, start).layout
        is_next = card & next_up(board.loose & ~layout)
        if is_next and is_step(search.deal, board, layout, card, True):
            push(search, Arrangement(layout, board.loose))
        if is_step(search.deal, board, layout, card, False):
            push(search, Arrangement(layout | card, board.loose))
