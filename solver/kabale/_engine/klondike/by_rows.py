"""The Klondike search with the face-down cards dealt by rows, for many orders of those cards.

A card's *row* counts the cards beneath it. Each row's face-down cards wait in a queue of *slots*,
and whichever column turns up a card of that row gets the next. docs/internals/ceiling.md says why.

Two heads still give the same position in either order, the loose cards still determine it, and
more of them still show no fewer. So every pruning rule holds as it is argued.

The tables outlive a search, and hold wins too, since the next question about the same order is
mostly answered there. So a `column_code` must tell orders apart. It is a serial number:

    (order, which column cards are still dealt)  ->  [ 3 high bits | 21 bits of 0 | 16 low bits ]

The high bits land where both tables' keys have room.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import count, deposit, extract, lowest_index, without_lowest
from kabale._engine.budget import FULL, Budget, reset
from kabale._engine.compiler import entry, inlined, replaces
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike import board, refuted, relaxation
from kabale._engine.klondike.board import Board, Deal, card_at, load, with_loose
from kabale._engine.klondike.cards import ALL_CARDS, KINGS
from kabale._engine.klondike.memo import forget
from kabale._engine.klondike.search import solve
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import Stock, pile_of
from kabale._engine.memory import Bytes, Ints
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._stopping import UNKNOWN

_SLOTS = 21
_COLUMN_CARDS = 28
_CODE_BITS = 7 << 37 | 0xFFFF
_MAX_CODES = 1 << 19


class RowDeal(Deal):
    # Of the position that every order starts from.
    slots_of_row: Annotated[Ints, COLUMNS]
    first_heads: Annotated[Ints, COLUMNS]  # by row
    column_cards: int

    # Of the order in hand.
    order: int  # its number
    in_slot: Annotated[Ints, _SLOTS]
    in_row: Annotated[Ints, COLUMNS]

    codes: HashTable
    codes_used: int
    budget: Budget  # only to hear that the table is full


class RowSearch(KlondikeSearch):
    deal: RowDeal
    stock_is_free: bool  # set by Python: the relaxation is the game, and no win may be a guess
    wins: HashTable  # a key of `refuted` -> the stock with which it was last won


@inlined
def load_rows(search: RowSearch, packed: PackedPosition, order: Bytes) -> tuple[Board, int]:
    """As `load`. The order gets the bit of each slot's card, and each queue starts at the left."""
    deal = search.deal
    slot = 0
    at, cards_down = load(deal, packed)
    for row in range(COLUMNS):
        deal.slots_of_row[row] = deal.first_heads[row] = 0
        start = 0
        for column in range(COLUMNS):
            if row < packed.face_down[column]:
                order[slot] = lowest_index(card_at(packed, start + row))
                deal.slots_of_row[row] |= 1 << slot
                slot += 1
            elif row == packed.face_down[column] < packed.heights[column]:
                deal.first_heads[row] |= card_at(packed, start + row) & at.heads
            start += packed.heights[column]
    deal.column_cards = ALL_CARDS & ~at.loose & ~deal.stock_cards
    deal.order = -1
    _forget_all(search)
    return at, cards_down


@inlined
def deal_by_rows(deal: RowDeal, order: Bytes, number: int) -> None:
    """Fill the queues. Each order of one position must have a number of its own."""
    if number == deal.order:
        return
    for row in range(COLUMNS):
        slots = deal.slots_of_row[row]
        deal.in_row[row] = deal.first_heads[row]
        while slots:
            slot, slots = lowest_index(slots), without_lowest(slots)
            deal.in_slot[slot] = 1 << order[slot]
            deal.row[order[slot]] = row
            deal.in_row[row] |= 1 << order[slot]
    deal.order = number
    deal.bottom_kings = deal.in_row[0] & KINGS


@inlined
def next_slot(deal: RowDeal, loose: int, row: int) -> int:
    """The slot whose card shows when a head of this row, which is above 0, leaves."""
    return lowest_index(deposit(1 << count(loose & deal.in_row[row]), deal.slots_of_row[row - 1]))


@inlined
def with_shown(deal: RowDeal, at: Board, card: int) -> Board:
    if card & deal.bottom_kings:
        return Board(at.loose | card, at.heads, at.spaces + 1, at.column_code)
    return Board(at.loose, at.heads | card, at.spaces, at.column_code)


@replaces(board.loosen)
def _loosen(deal: RowDeal, at: Board, card: int) -> Board:
    if not card & at.heads:
        return with_loose(at, card)
    row = deal.row[lowest_index(card)]
    after = Board(at.loose | card, at.heads ^ card, at.spaces + (row == 0), 0)
    if row:
        after = with_shown(deal, after, deal.in_slot[next_slot(deal, at.loose, row)])
    return _coded(deal, after)


@inlined
def _coded(deal: RowDeal, at: Board) -> Board:
    key = (deal.order + 1) << _COLUMN_CARDS | extract(~at.loose, deal.column_cards)
    code = hash_table.get(deal.codes, key)
    if not code:
        deal.codes_used += 1
        code = deal.codes_used
        hash_table.put(deal.codes, key, code, deal.budget)
    return Board(at.loose, at.heads, at.spaces, deposit(code, _CODE_BITS))


@entry
def solve_from(search: RowSearch, at: Board, cards_down: int, stock: Stock) -> int:
    """The verdict on a position of the order in hand."""
    if search.deal.codes_used > _MAX_CODES * 3 // 4:
        _forget_all(search)
    at = _coded(search.deal, at)
    reset(search.budget)
    if search.stock_is_free:
        relaxation.rank_cards(search)
        verdict = relaxation.solve(search, at, pile_of(search.deal, 0)).verdict
    else:
        verdict = solve(search, at, cards_down, stock)
    if search.deal.codes_used < _MAX_CODES and search.budget.halt != FULL:
        return verdict
    _forget_all(search)
    return UNKNOWN


@inlined
def _forget_all(search: RowSearch) -> None:
    hash_table.clear_map(search.refuted)
    hash_table.clear_map(search.wins)
    hash_table.clear_map(search.deal.codes)
    forget(search.memo)
    search.deal.codes_used = 0


@replaces(refuted.was_won)
def _was_won(search: RowSearch, key: int, stock: Stock) -> bool:
    return hash_table.get(search.wins, key | stock.redeals << 56) == refuted.whole_stock(stock)


@replaces(refuted.note_win)
def _note_win(search: RowSearch, key: int, stock: Stock) -> None:
    value = refuted.whole_stock(stock)
    hash_table.put(search.wins, key | stock.redeals << 56, value, search.budget)
