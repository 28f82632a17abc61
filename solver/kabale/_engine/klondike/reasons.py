"""Why a position of the real game is lost, and what else is then lost too.

Pruning rule *harmless-moves*, for all variants. This is the rule *reasons* of free_stock.py, with
the stock as it really is. Think of the game in which worrying back is allowed and every move
starts from the smallest layout; a loss there is a real loss. Its reason is the loose cards that
kept some move from being made. Any other might as well have stayed a top or, if it came from the
stock, be free. So the loss holds for every position with the same stock that is no further on and
has the reason's cards loose. If a top's move fails for a reason without that top, then the position
before the move is one of those, and its other moves need no trying.

A safe card never enters a reason, since all that could want it as a parent can go up instead.
A move that this game allows and the real one does not, puts NO_REASON in the reason. That is a
card which is never loose, so such a loss says nothing about any other position.
"""

from typing import NamedTuple

from kabale._engine.bits import lowest, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Board, Deal
from kabale._engine.klondike.cards import (
    brought_down,
    next_up,
    runs_from_aces,
)
from kabale._engine.klondike.layouts import Needs, needs_of
from kabale._engine.klondike.tableau import screened, shortage

NO_REASON = 1 << 15  # a bit that is no card


class Outcome(NamedTuple):
    verdict: int  # WON, LOST, or why the search stops early
    reason: int  # of a loss; for a win of an easier game, see `free_stock.Finding`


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
def why_unfit(deal: Deal, needs: Needs, layout: int, loose: int) -> int:
    """The cards that `repair` finds in its way; NO_REASON among them if it would succeed."""
    crowd, candidates = shortage(deal, needs, layout, loose)
    reason = crowd | candidates if crowd else NO_REASON
    while candidates and not reason & NO_REASON:
        reason |= why_unfit(deal, needs, layout | brought_down(lowest(candidates), loose), loose)
        candidates = without_lowest(candidates)
    return reason
