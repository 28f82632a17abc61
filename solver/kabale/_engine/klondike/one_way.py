"""The stricter game where cards cannot be worried back.

Pruning rule *stricter-game*, for all variants without worrying back. This is the easier game of
free_stock.py, but a card that has gone up is *held* on its foundation. A held card is a burden just
as a taken card is, and any real win maps to a win here that takes and holds no more cards. The game
costs more and gives no reasons, so only hard deals play it.
"""

from kabale._engine.budget import spend
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike import free_stock, goal
from kabale._engine.klondike.board import Board, bared_king, with_loose
from kabale._engine.klondike.free_stock import (
    STRICTER_KEY,
    cards_to_try,
    key_of,
    most_promising,
    play,
    safe_at_hand,
)
from kabale._engine.klondike.layouts import arrangement, push_ways_to_loosen, with_safe_cards_up
from kabale._engine.klondike.memo import recall, remember
from kabale._engine.klondike.piles import Pile
from kabale._engine.klondike.state import EASIER_GAME, SAFE_MOVES, KlondikeSearch
from kabale._stopping import LOST, UNKNOWN, WON


@kernel
def solve(search: KlondikeSearch, board: Board, pile: Pile, layout: int) -> int:
    """WON, LOST, or why the search stops early. It leaves the stack as it found it."""
    if search.pruning & SAFE_MOVES:
        board, pile, layout = _play_safe_moves(search, board, pile, layout)
    if not board.column_code and not pile.places:
        return WON
    if search.goal and goal.in_easier_game(search, board, pile.free).verdict == WON:
        return WON
    if not spend(search.budget):
        return search.budget.halt
    key, held = key_of(board, pile) | STRICTER_KEY, board.loose & ~layout
    verdict = recall(search.easier, key, board.loose, held).verdict
    if verdict != UNKNOWN:
        return verdict
    verdict = free_stock.solve(search, board, pile).verdict if search.pruning & EASIER_GAME else WON
    if verdict != WON:
        return verdict

    first, verdict = search.arrangements.size, LOST
    cards = cards_to_try(search, board, pile).passed
    while verdict == LOST and cards:
        card = most_promising(search, cards)
        cards ^= card
        after, pile_after = play(search, board, pile, card)
        push_ways_to_loosen(search, board, layout, card, pile.free, first)
        for index in range(first, search.arrangements.size):
            way = arrangement(search, index)
            way_layout = way.layout | bared_king(search.deal, card)
            verdict = solve(search, with_loose(after, way.loose), pile_after, way_layout)
            if verdict != LOST:
                break
        search.arrangements.size = first
    if verdict in (WON, LOST):
        remember(search.easier, key, verdict, board.loose, held, search.budget)
    return verdict


@inlined
def _play_safe_moves(
    search: KlondikeSearch, board: Board, pile: Pile, layout: int
) -> tuple[Board, Pile, int]:
    while True:
        layout, loose = with_safe_cards_up(board.loose, layout, pile.free)
        board = with_loose(board, loose)
        card = safe_at_hand(search, board, pile, loose & ~layout)
        if not card:
            return board, pile, layout
        layout |= bared_king(search.deal, card)
        board, pile = play(search, board, pile, card)
