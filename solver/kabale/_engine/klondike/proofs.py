"""The searches for the cards that doom a game, and for a proof that it is lost.

To test whether some cards doom a game wherever the others lie, the others are made *wild*: each
covers nothing, counts as being on its foundation, and is always there as a parent. If the
relaxation is lost even so, the kept cards are a *core*. To that game a wild card is a free card
that is also a head, and that never has to move.

Here a bottom king is dealt like any other card, since what lies on it may be wild.
"""

from kabale._engine import hash_table
from kabale._engine.bits import lowest, lowest_index
from kabale._engine.budget import reset, spend
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike import relaxation
from kabale._engine.klondike.board import Board, load_with, loosen
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.memo import list_losses
from kabale._engine.klondike.refuted import NO_REASON, Outcome, why_blocked
from kabale._engine.klondike.state import KlondikeSearch, Rule
from kabale._engine.klondike.stock import cards_in, front_pile, pile_of
from kabale._engine.klondike.view import Talon, as_stock, taken, talon_of
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._stopping import LOST, WON


@entry
def solve_kept(search: KlondikeSearch, packed: PackedPosition, kept: int) -> int:
    """LOST if these cards are a core."""
    board = _begin(search, packed, kept)
    kept_places = 0
    for place in range(packed.talon_size):
        if search.deal.card_at[place] & kept:
            kept_places |= 1 << place
    stock = as_stock(search.rules.draws, talon_of(packed))
    pile = pile_of(search.deal, front_pile(search.rules.draws, stock) & kept_places)
    return relaxation.solve(search, board, pile).verdict


@inlined
def _begin(search: KlondikeSearch, packed: PackedPosition, kept: int) -> Board:
    board, _ = load_with(search.deal, packed, ALL_CARDS & ~kept, 0)
    reset(search.budget)
    relaxation.begin(search)
    return board


# The search behind a proof. It uses no rule that the checker does not know.
#
# It plays the game of refuted.py, in which every move starts from the smallest arrangement, and
# asks the relaxation in each position. Every loss in its two tables is then a *dead end* of
# docs/internals/proofs.md.
#
#     key:  bit 50 | 49 ... 45 | 44 ...... 40 | 39 . 24 | 23 ........ 0
#              1   |  redeals  | waste's size | columns | stock places
#
# The relaxation's keys have only the last two fields, and their places are those of the front pile.


@entry
def list_dead_ends(search: KlondikeSearch, packed: PackedPosition, rows: Array) -> int:
    """Fill in a row (key, loose cards) for each that fits, and count them; 0 for no proof."""
    board = _begin(search, packed, ALL_CARDS)
    search.pruning = Rule.REASONS | Rule.LIKELY_WINS
    hash_table.clear_map(search.refuted)
    if _refute(search, board, talon_of(packed)).verdict != LOST or search.budget.halt:
        return 0
    size = list_losses(search.memo, rows)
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
    key = _key_of(search, board, talon)
    stock = as_stock(search.rules.draws, talon)
    known = hash_table.get(search.refuted, key)
    if known:
        return Outcome(LOST, known & ALL_CARDS)
    pile = pile_of(search.deal, front_pile(search.rules.draws, stock))
    outcome = relaxation.solve(search, board, pile)
    if outcome.verdict != WON:
        return outcome
    cards = board.heads | cards_in(search.deal, stock.now | stock.later)
    reason = 0
    while cards:
        card = lowest(cards & board.heads or cards)
        cards ^= card
        outcome = Outcome(LOST, why_blocked(search.deal, board, card))
        if outcome.reason & NO_REASON:
            place = search.deal.place[lowest_index(card)]
            after = talon if card & board.heads else taken(search.rules.draws, talon, place)
            outcome = _refute(search, loosen(search.deal, board, card), after)
            if card & board.heads & ~outcome.reason:  # a harmless move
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
