"""The table of positions that have been searched to the end, and so are lost.

    key:    bit 62 | 60 ..... 56 | 55 ..... 40 | 39 . 24 | 23 ........ 0
               1   |   redeals   | foundations | columns | stock places
    value:  | a bit for each of the `suspects`:   | a bit for each card of the stock: | bit 0
            | it is in the loss's reason          | it is refuted as the next move    |   1

Pruning rule *refuted-stock*, for all variants. The key leaves out how far the stock has been
drawn. That only decides which stock card can be played next: tableau moves do not change it,
and after a stock move it depends on the card alone. So a card that was refuted as the next
stock move stays refuted, with as many redeals left after it or fewer.
"""

from typing import NamedTuple

from kabale._engine import hash_table
from kabale._engine.bits import count, deposit, extract
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import heights
from kabale._engine.klondike.reasons import NO_REASON, suspects
from kabale._engine.klondike.state import REFUTED_STOCK, KlondikeSearch
from kabale._engine.klondike.stock import Stock
from kabale._engine.packed import NO_LIMIT

_KEY_MARK = 1 << 62
_VALUE_MARK = 1


class Known(NamedTuple):
    seen: bool  # the table has the position
    stock: Stock  # less its cards that are known to lose
    reason: int  # why they do


@inlined
def key_of(board: Board, layout: int, stock: Stock) -> int:
    """The key, but for the redeals."""
    return _KEY_MARK | heights(board.loose & ~layout) << 40 | board.column_code << 24 | stock.left


@inlined
def look_up(search: KlondikeSearch, key: int, board: Board, stock: Stock) -> Known:
    left, now, later, redeals = stock
    value = _value(search, key, redeals)
    if not search.pruning & REFUTED_STOCK:
        if value == _whole_stock(stock):
            return Known(True, Stock(left, 0, 0, redeals), NO_REASON)
        return Known(False, stock, 0)
    if redeals != NO_LIMIT:
        value |= _value(search, key, redeals + 1)
    now &= ~deposit(value >> 1, left)
    if later:
        value |= _value(search, key, redeals - 1)
        later &= ~deposit(value >> 1, left)
    reason = deposit(value >> count(left) + 1, suspects(search.deal, board))
    return Known(value != 0, Stock(left, now, later, redeals), reason)


@inlined
def record(search: KlondikeSearch, key: int, board: Board, stock: Stock, reason: int) -> None:
    key_now, key_later = key | stock.redeals << 56, key | stock.redeals - 1 << 56
    if not search.pruning & REFUTED_STOCK:
        hash_table.put(search.refuted, key_now, _whole_stock(stock), search.budget)
        return
    value = extract(reason, suspects(search.deal, board)) << count(stock.left) + 1 | _VALUE_MARK
    hash_table.merge(
        search.refuted, key_now, value | extract(stock.now, stock.left) << 1, search.budget
    )
    if stock.later:
        value |= extract(stock.later, stock.left) << 1
        hash_table.merge(search.refuted, key_later, value, search.budget)


@inlined
def _value(search: KlondikeSearch, key: int, redeals: int) -> int:
    return hash_table.get(search.refuted, key | redeals << 56)


@inlined
def _whole_stock(stock: Stock) -> int:
    """The value with the rule switched off, which only the very same stock matches."""
    return stock.later << 32 | stock.now << 1 | _VALUE_MARK
