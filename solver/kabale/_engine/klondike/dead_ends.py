"""The search behind a proof. It uses no rule that the checker does not know.

It plays the game of reasons.py, in which every move starts from the smallest layout, and asks the
easier game in each position. Every loss in its two tables is then a *dead end* of docs/proofs.md.

    key:  bit 50 | 49 ... 45 | 44 ...... 40 | 39 . 24 | 23 ........ 0
             1   |  redeals  | waste's size | columns | stock places

The easier game's keys have only the last two fields, and their places are those of the front pile.
"""

from kabale._engine import hash_table
from kabale._engine.bits import lowest, lowest_index
from kabale._engine.budget import spend
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike import cores, free_stock
from kabale._engine.klondike.board import Board, loosen
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.memo import list_losses
from kabale._engine.klondike.piles import front_pile, pile_of
from kabale._engine.klondike.reasons import NO_REASON, Outcome, why_blocked
from kabale._engine.klondike.state import REASONS, KlondikeSearch
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.view import Talon, as_stock, taken
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._stopping import LOST, WON


@entry
def list_dead_ends(search: KlondikeSearch, packed: PackedPosition, rows: Array) -> int:
    """Fill in a row (key, loose cards) for each that fits, and count them; 0 for no proof."""
    board, search.pruning = cores.begin(search, packed, ALL_CARDS), REASONS
    hash_table.clear_map(search.refuted)
    talon = Talon((1 << packed.talon_size) - 1, packed.waste_size, packed.redeals_left, 0)
    if _refute(search, board, talon).verdict != LOST or search.budget.halt:
        return 0
    size = list_losses(search.easier, rows)
    for slot in range(1 << search.refuted.bits):
        key, reason = hash_table.in_slot(search.refuted, slot)
        if key and size < len(rows):
            rows[size][0], rows[size][1] = key, reason & ALL_CARDS
            size += 1
    return size


@kernel
def _refute(search: KlondikeSearch, board: Board, talon: Talon) -> Outcome:
    if not board.column_code and not talon.left:
        return Outcome(WON, 0)
    if not spend(search.budget):
        return Outcome(search.budget.halt, 0)
    key, stock = _key_of(search, board, talon), as_stock(search.rules.draws, talon)
    known = hash_table.get(search.refuted, key)
    if known:
        return Outcome(LOST, known & ALL_CARDS)
    pile = pile_of(search.deal, front_pile(search.rules.draws, stock))
    outcome = free_stock.solve(search, board, pile)
    if outcome.verdict != WON:
        return outcome
    cards, reason = board.tops | cards_in(search.deal, stock.now | stock.later), 0
    while cards:
        card = lowest(cards & board.tops or cards)
        cards ^= card
        outcome = Outcome(LOST, why_blocked(search.deal, board, card))
        if outcome.reason & NO_REASON:
            place = search.deal.place[lowest_index(card)]
            after = talon if card & board.tops else taken(search.rules.draws, talon, place)
            outcome = _refute(search, loosen(search.deal, board, card), after)
            if card & board.tops & ~outcome.reason:  # a harmless move
                cards = reason = 0
        if outcome.verdict != LOST:
            return outcome
        reason |= outcome.reason & board.loose
    hash_table.put(search.refuted, key, reason | NO_REASON, search.budget)  # so that it is never 0
    return Outcome(LOST, reason)


@inlined
def _key_of(search: KlondikeSearch, board: Board, talon: Talon) -> int:
    stock = as_stock(search.rules.draws, talon)
    as_if_redealt = as_stock(search.rules.draws, Talon(talon.left, 0, NO_LIMIT, 0))
    waste_size = 0 if stock == as_if_redealt else talon.waste_size
    return 1 << 50 | stock.redeals << 45 | waste_size << 40 | board.column_code << 24 | talon.left
