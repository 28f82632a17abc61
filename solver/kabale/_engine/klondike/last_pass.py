"""A relaxation of the last pass, in which no card that comes loose is ever in the way.

Pruning rule *last-pass*, for all variants. The game of relaxation.py keeps the burdens and drops
the stock's order. This one does the opposite: the stock is drawn as it really is, and a card needs
a place when it is played, but from then on it is free. Only the cards that are loose at the start
take up room. No redeal follows, so playing a card regroups nothing, and can only help. Hence there
is nothing to choose: play all that can be played, draw, and so on. Any real line plays no card
sooner, so a loss here is a real loss. Its reason is the loose cards that kept a card from moving.
"""

from kabale._engine.bits import highest_index, lowest, up_to_lowest, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Board, Deal, loosen, with_loose
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.refuted import Outcome
from kabale._engine.klondike.stock import Stock, unpruned, waste_of
from kabale._engine.klondike.tableau import screened
from kabale._engine.packed import Draws
from kabale._stopping import LOST, WON


@kernel
def play_out(deal: Deal, draws: Draws, board: Board, stock: Stock) -> Outcome:
    left = stock.left
    waste = waste_of(stock)
    stops = unpruned(draws, stock).now & ~waste
    free = reason = 0
    while board.heads or left:
        playable = screened(deal, board, free, ALL_CARDS).passed
        if playable & board.heads:
            board, free = _with_heads_freed(deal, board, free, playable & board.heads)
            continue
        blocked = board.heads
        while stops and not _top_of(deal, waste) & playable:
            blocked |= _top_of(deal, waste)
            waste = left & up_to_lowest(stops)
            stops = without_lowest(stops)
        top = _top_of(deal, waste)
        reason |= screened(deal, board, free, (blocked | top) & ~playable).in_the_way
        if not top & playable:
            return Outcome(LOST, reason)
        free |= top
        left ^= 1 << highest_index(waste)
        waste &= left
        if not waste and draws.cards == 1:
            break  # the rest is nearly always won, and a win too many only costs pruning
    return Outcome(WON, 0)


@inlined
def _top_of(deal: Deal, waste: int) -> int:
    return int(deal.card_at[highest_index(waste)]) if waste else 0


@inlined
def _with_heads_freed(deal: Deal, board: Board, free: int, heads: int) -> tuple[Board, int]:
    """A bottom king that they bare is sure to fill its column, so it stays a burden."""
    everything = with_loose(board, free)
    free |= heads
    while heads:
        everything = loosen(deal, everything, lowest(heads))
        heads = without_lowest(heads)
    return Board(everything.loose & ~free, everything.heads, everything.spaces, 0), free
