"""Why a position of the real game is lost, and what else is then lost too.

Pruning rule *harmless-moves*, for all variants. This is the rule *reasons* of relaxation.py, with
the stock as it really is. Think of the game in which worrying back is allowed and every move
starts from the smallest arrangement; a loss there is a real loss. Its reason is the loose cards
that kept some move from being made. Any other might as well have stayed a head or, if it came from
the stock, be free. So the loss holds for every position with the same stock that is no further on
and has the reason's cards loose. If a head's move fails for a reason without that head, then the
position before the move is one of those, and its other moves need no trying.

A safe card never enters a reason, since all that could want it as a parent can go up instead.
A move that this game allows and the real one does not, puts NO_REASON in the reason. That is a
card which is never loose, so such a loss says nothing about any other position.
"""

from typing import NamedTuple

from kabale._engine import hash_table
from kabale._engine.bits import count, deposit, extract, lowest, without_lowest
from kabale._engine.compiler import inlined, kernel, replaceable
from kabale._engine.klondike.board import Board, Deal
from kabale._engine.klondike.cards import brought_down, heights, next_up, runs_from_aces
from kabale._engine.klondike.state import KlondikeSearch, Rule
from kabale._engine.klondike.stock import Stock
from kabale._engine.klondike.tableau import Needs, needs_of, screened, shortage
from kabale._engine.packed import NO_LIMIT

NO_REASON = 1 << 15  # a bit that is no card


class Outcome(NamedTuple):
    verdict: int  # WON, LOST, or why the search stops early
    reason: int  # of a loss; for a win of a relaxation, see `memo.Finding`


@inlined
def suspects(deal: Deal, board: Board) -> int:
    """All that a reason can hold. A bottom king fills its column whether it is loose or not."""
    return board.loose & ~deal.bottom_kings | NO_REASON


@inlined
def why_blocked(deal: Deal, board: Board, cards: int) -> int:
    """The reason that none of these cards can come loose."""
    risen = runs_from_aces(board.loose)
    smallest = board.loose & ~risen
    cards, reason = screened(deal, board, 0, cards)
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        if card & next_up(risen):
            reason |= why_unfit(deal, needs_of(board, card, True, risen), smallest, board.loose)
        reason |= why_unfit(deal, needs_of(board, card, False, risen), smallest, board.loose)
    return reason


@kernel
def why_unfit(deal: Deal, needs: Needs, cards_down: int, loose: int) -> int:
    """The cards that `repair` finds in its way; NO_REASON among them if it would succeed."""
    crowd, candidates = shortage(deal, needs, cards_down, loose)
    reason = crowd | candidates if crowd else NO_REASON
    while candidates and not reason & NO_REASON:
        helpers = brought_down(lowest(candidates), loose)
        reason |= why_unfit(deal, needs, cards_down | helpers, loose)
        candidates = without_lowest(candidates)
    return reason


# The table of positions that have been searched to the end, and so are lost.
#
#     key:    bit 60 .. 56 | 55 ..... 40 | 39 . 24 | 23 ........ 0
#                redeals   | foundations | columns | stock places      never 0 before the win
#     value:  | a bit for each of the `suspects`:   | a bit for each card of the stock: | bit 0
#             | it is in the loss's reason          | it is refuted as the next move    |   1
#
# Pruning rule *refuted-stock*, for all variants. The key leaves out how far the stock has been
# drawn. That only decides which stock card can be played next: tableau moves do not change it,
# and after a stock move it depends on the card alone. So a card that was refuted as the next
# stock move stays refuted, with as many redeals left after it or fewer.


_VALUE_MARK = 1


class Lookup(NamedTuple):
    seen: bool  # the table has the position
    stock: Stock  # less its cards that are known to lose
    reason: int  # why they do


@inlined
def key_of(board: Board, cards_down: int, stock: Stock) -> int:
    """The key, but for the redeals."""
    foundations = heights(board.loose & ~cards_down)
    return foundations << 40 | board.column_code << 24 | stock.left


@inlined
def look_up(search: KlondikeSearch, key: int, board: Board, stock: Stock) -> Lookup:
    left, now, later, redeals = stock
    value = _value(search, key, redeals)
    if not search.pruning & Rule.REFUTED_STOCK:
        if value == whole_stock(stock):
            return Lookup(True, Stock(left, 0, 0, redeals), NO_REASON)
        return Lookup(False, stock, 0)
    if redeals != NO_LIMIT:
        value |= _value(search, key, redeals + 1)
    now &= ~deposit(value >> 1, left)
    if later:
        value |= _value(search, key, redeals - 1)
        later &= ~deposit(value >> 1, left)
    reason = deposit(value >> (count(left) + 1), suspects(search.deal, board))
    return Lookup(value != 0, Stock(left, now, later, redeals), reason)


@inlined
def record(search: KlondikeSearch, key: int, board: Board, stock: Stock, reason: int) -> None:
    key_now = key | stock.redeals << 56
    key_later = key | (stock.redeals - 1) << 56
    if not search.pruning & Rule.REFUTED_STOCK:
        hash_table.put(search.refuted, key_now, whole_stock(stock), search.budget)
        return
    value = extract(reason, suspects(search.deal, board)) << (count(stock.left) + 1) | _VALUE_MARK
    now = extract(stock.now, stock.left) << 1
    hash_table.merge(search.refuted, key_now, value | now, search.budget)
    if stock.later:
        later = extract(stock.later, stock.left) << 1
        hash_table.merge(search.refuted, key_later, value | later, search.budget)


@replaceable(by="by_rows")
def was_won(search: KlondikeSearch, key: int, stock: Stock) -> bool:
    """The usual search ends at its first win, and so keeps none."""
    return False


@replaceable(by="by_rows")
def note_win(search: KlondikeSearch, key: int, stock: Stock) -> None:
    pass


@inlined
def _value(search: KlondikeSearch, key: int, redeals: int) -> int:
    return hash_table.get(search.refuted, key | redeals << 56)


@inlined
def whole_stock(stock: Stock) -> int:
    """The value with the rule switched off, which only the very same stock matches."""
    return stock.later << 32 | stock.now << 1 | _VALUE_MARK
