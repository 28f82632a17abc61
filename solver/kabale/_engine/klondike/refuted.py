"""The table of positions that have been searched to the end, and so are lost.

    key:    bit 62 | 60 ..... 56 | 55 ..... 40 | 39 . 24 | 23 ........ 0
               1   |   redeals   | foundations |  point  | stock places
    value:  bit 53 ............. 25 | 24 | 23 ...................... 0
            a bit for each blamable |  1 | the stock cards that are
            card: the loss's reason |    | refuted as the next stock move

Pruning rule *refuted-stock*, for all variants. The key leaves out how far the stock has been
drawn. That only decides which stock card can be played next: tableau moves do not change it,
and after a stock move it depends on the card alone. So a card that was refuted as the next
stock move stays refuted, with as many redeals left after it or fewer.
"""

from typing import NamedTuple

from kabale._engine import table
from kabale._engine.bits import deposit, extract
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import heights
from kabale._engine.klondike.reasons import NO_REASON
from kabale._engine.klondike.state import REFUTED_STOCK, KlondikeSearch
from kabale._engine.klondike.stock import Stock
from kabale._engine.packed import NO_LIMIT

_KEY_MARK = 1 << 62
_VALUE_MARK = 1 << 24
_REASON_SHIFT = 25


class Known(NamedTuple):
    seen: bool  # the table has the position
    stock: Stock  # less its cards that are known to lose
    reason: int  # why they do


@inlined
def key_of(board: Board, layout: int, stock: Stock) -> int:
    """The key, but for the redeals."""
    return _KEY_MARK | heights(board.loose & ~layout) << 40 | board.point << 24 | stock.left


@inlined
def look_up(search: KlondikeSearch, key: int, stock: Stock) -> Known:
    left, now, later, redeals = stock
    value = _value(search, key, redeals)
    if not search.pruning & REFUTED_STOCK:
        if value == _whole_stock(stock):
            return Known(True, Stock(left, 0, 0, redeals), NO_REASON)
        return Known(False, stock, 0)
    if redeals != NO_LIMIT:
        value |= _value(search, key, redeals + 1)
    now &= ~value
    if later:
        value |= _value(search, key, redeals - 1)
    reason = deposit(value >> _REASON_SHIFT, search.blamable)
    return Known(value != 0, Stock(left, now, later & ~value, redeals), reason)


@inlined
def record(search: KlondikeSearch, key: int, stock: Stock, reason: int) -> None:
    key_now, key_later = key | stock.redeals << 56, key | stock.redeals - 1 << 56
    if not search.pruning & REFUTED_STOCK:
        table.put(search.refuted, key_now, _whole_stock(stock), search.budget)
        return
    value = extract(reason, search.blamable) << _REASON_SHIFT | _VALUE_MARK
    table.merge(search.refuted, key_now, value | stock.now, search.budget)
    if stock.later:
        table.merge(search.refuted, key_later, value | stock.later, search.budget)


@inlined
def _value(search: KlondikeSearch, key: int, redeals: int) -> int:
    return table.get(search.refuted, key | redeals << 56)


@inlined
def _whole_stock(stock: Stock) -> int:
    """The value with the rule switched off, which only the very same stock matches."""
    return stock.later << 32 | _VALUE_MARK | stock.now
