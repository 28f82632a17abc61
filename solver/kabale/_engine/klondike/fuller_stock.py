"""Losses that carry over to a fuller stock, when cards are drawn singly and redeals are limited.

Pruning rule *fuller-stock*, for all variants at draw 1. A card that leaves such a stock regroups
nothing, and one that is not in a loss's reason might as well be free: see refuted.py. So the loss
holds where that card is still in the stock, too. It also holds where more cards have been drawn,
since drawing them was one of the ways to lose. The relaxations' memo keeps these losses:

    key:   [ 1 + redeals: 20 bits | columns: 16 bits | 24 bits of 0 ]     which is no pile's key
    held:  [ places in the waste: 24 bits | places left: 24 bits ]
"""

from kabale._engine.bits import without_lowest
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.memo import recall, remember
from kabale._engine.klondike.refuted import NO_REASON, Outcome
from kabale._engine.klondike.state import KlondikeSearch, Rule
from kabale._engine.klondike.stock import Stock, unpruned, waste_of
from kabale._engine.packed import NO_LIMIT, STOCK_SIZE
from kabale._stopping import LOST, UNKNOWN

_LATEST = 32  # so many losses are kept for a key. Older ones cost more time than they save


@inlined
def look_up(search: KlondikeSearch, board: Board, stock: Stock) -> Outcome:
    """LOST, or else UNKNOWN."""
    if not _applies(search, stock):
        return Outcome(UNKNOWN, 0)
    held = waste_of(stock) << STOCK_SIZE | stock.left
    verdict, reason, _ = recall(search.memo, _key_of(board, stock), board.loose, held)
    return Outcome(verdict, reason)


@inlined
def record(search: KlondikeSearch, board: Board, stock: Stock, reason: int) -> None:
    """A loss of the real game. If some stock cards were spared, it lacks their reasons."""
    if _applies(search, stock) and stock == unpruned(search.rules.draws, stock):
        _remember(search, board, stock, stock.left, reason)


@inlined
def record_waste(search: KlondikeSearch, board: Board, stock: Stock, reason: int) -> None:
    """A loss of a relaxation in the last pass, in which all cards but the waste's were free."""
    if _applies(search, stock):
        _remember(search, board, stock, waste_of(stock), reason)


@inlined
def _applies(search: KlondikeSearch, stock: Stock) -> bool:
    is_wanted = search.pruning & Rule.FULLER_STOCK != 0
    return stock.redeals != NO_LIMIT and search.rules.draws.cards == 1 and is_wanted


@inlined
def _remember(search: KlondikeSearch, board: Board, stock: Stock, left: int, reason: int) -> None:
    waste = waste_of(stock)
    held = (waste if without_lowest(waste) else 0) << STOCK_SIZE | left  # one card buries none
    if not reason & NO_REASON:
        remember(search.memo, _key_of(board, stock), LOST, reason, held, _LATEST, search.budget)


@inlined
def _key_of(board: Board, stock: Stock) -> int:
    return (1 + stock.redeals) << 40 | board.column_code << 24
