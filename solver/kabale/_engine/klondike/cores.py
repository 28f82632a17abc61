"""Whether some of the cards doom a game, wherever the others lie.

The others are *wild*: each covers nothing, counts as being on its foundation, and is always there
as a parent. If the easier game of free_stock.py is lost even so, the kept cards are a *core*. To
that game a wild card is a free card that is also a top, and that never has to move.

Here a bottom king is dealt like any other card, since what lies on it may be wild.
"""

from kabale._engine.bits import lowest_index
from kabale._engine.budget import reset
from kabale._engine.compiler import entry, kernel
from kabale._engine.klondike import free_stock
from kabale._engine.klondike.board import Board, card_at, put_in_stock
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.piles import front_pile, pile_of
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import stock_with
from kabale._engine.packed import COLUMNS, PackedPosition


@entry
def solve_kept(search: KlondikeSearch, packed: PackedPosition, kept: int) -> int:
    """LOST if these cards are a core."""
    board, kept_places = begin(search, packed, kept), 0
    for place in range(packed.talon_size):
        kept_places |= 1 << place if search.deal.card_at[place] & kept else 0
    left = (1 << packed.talon_size) - 1
    stock = stock_with(search.rules.draws, left, packed.waste_size, packed.redeals_left)
    pile = pile_of(search.deal, front_pile(search.rules.draws, stock) & kept_places)
    return free_stock.solve(search, board, pile).verdict


@kernel
def begin(search: KlondikeSearch, packed: PackedPosition, kept: int) -> Board:
    """As `board.load`, for the kept cards alone. It also starts the budget and the easier game."""
    deal, weight = search.deal, 1
    dealt = tops = spaces = column_code = start = 0
    for column in range(COLUMNS):
        top = height = 0
        for index in range(
            start, start + min(packed.heights[column], packed.face_down[column] + 1)
        ):
            card = card_at(packed, index)
            if card & kept:
                bit = lowest_index(card)
                deal.beneath[bit], deal.row[bit], deal.weight[bit] = top, height, weight
                dealt, top, height = dealt | card, card, height + 1
        tops, spaces = tops | top, spaces + (height == 0)
        column_code, weight = column_code + weight * height, weight * (height + 1)
        start += packed.heights[column]
    deal.bottom_kings = 0
    deal.wild = deal.stock_cards = ALL_CARDS & ~kept
    for place in range(packed.talon_size):
        put_in_stock(deal, place, card_at(packed, start + place))
    reset(search.budget)
    free_stock.begin(search)
    return Board(ALL_CARDS & ~dealt & ~deal.stock_cards, tops | deal.wild, spaces, column_code)
