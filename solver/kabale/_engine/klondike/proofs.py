"""Whether some of the cards doom a game, wherever the others lie.

The others are *wild*: each covers nothing, counts as being on its foundation, and is always there
as a parent. If the relaxation of relaxation.py is lost even so, the kept cards are a *core*. To
that game a wild card is a free card that is also a head, and that never has to move.

Here a bottom king is dealt like any other card, since what lies on it may be wild.
"""

from kabale._engine import hash_table
from kabale._engine.bits import lowest, lowest_index
from kabale._engine.budget import reset, spend
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike import relaxation
from kabale._engine.klondike.board import Board, card_at, loosen, put_in_stock
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.memo import list_losses
from kabale._engine.klondike.refuted import NO_REASON, Outcome, why_blocked
from kabale._engine.klondike.state import REASONS, KlondikeSearch
from kabale._engine.klondike.stock import cards_in, front_pile, pile_of, stock_with
from kabale._engine.klondike.view import Talon, as_stock, taken
from kabale._engine.memory import Array
from kabale._engine.packed import COLUMNS, NO_LIMIT, PackedPosition
from kabale._stopping import LOST, WON


@entry
def solve_kept(search: KlondikeSearch, packed: PackedPosition, kept: int) -> int:
    """LOST if these cards are a core."""
    board, kept_places = _begin(search, packed, kept), 0
    for place in range(packed.talon_size):
        kept_places |= 1 << place if search.deal.card_at[place] & kept else 0
    left = (1 << packed.talon_size) - 1
    stock = stock_with(search.rules.draws, left, packed.waste_size, packed.redeals_left)
    pile = pile_of(search.deal, front_pile(search.rules.draws, stock) & kept_places)
    return relaxation.solve(search, board, pile).verdict


@kernel
def _begin(search: KlondikeSearch, packed: PackedPosition, kept: int) -> Board:
    """As `board.load`, for the kept cards alone. It also starts the budget and the relaxation."""
    deal, weight = search.deal, 1
    dealt = heads = spaces = column_code = start = 0
    for column in range(COLUMNS):
        head = height = 0
        for index in range(
            start, start + min(packed.heights[column], packed.face_down[column] + 1)
        ):
            card = card_at(packed, index)
            if card & kept:
                bit = lowest_index(card)
                deal.beneath[bit], deal.row[bit], deal.weight[bit] = head, height, weight
                dealt, head, height = dealt | card, card, height + 1
        heads, spaces = heads | head, spaces + (height == 0)
        column_code, weight = column_code + weight * height, weight * (height + 1)
        start += packed.heights[column]
    deal.bottom_kings = 0
    deal.wild = deal.stock_cards = ALL_CARDS & ~kept
    for place in range(packed.talon_size):
        put_in_stock(deal, place, card_at(packed, start + place))
    reset(search.budget)
    relaxation.begin(search)
    return Board(ALL_CARDS & ~dealt & ~deal.stock_cards, heads | deal.wild, spaces, column_code)


# The search behind a proof. It uses no rule that the checker does not know.
#
# It plays the game of refuted.py, in which every move starts from the smallest arrangement, and
# asks the relaxation in each position. Every loss in its two tables is then a *dead end* of
# docs/proofs.md.
#
#     key:  bit 50 | 49 ... 45 | 44 ...... 40 | 39 . 24 | 23 ........ 0
#              1   |  redeals  | waste's size | columns | stock places
#
# The relaxation's keys have only the last two fields, and their places are those of the front pile.


@entry
def list_dead_ends(search: KlondikeSearch, packed: PackedPosition, rows: Array) -> int:
    """Fill in a row (key, loose cards) for each that fits, and count them; 0 for no proof."""
    board, search.pruning = _begin(search, packed, ALL_CARDS), REASONS
    hash_table.clear_map(search.refuted)
    talon = Talon((1 << packed.talon_size) - 1, packed.waste_size, packed.redeals_left, 0)
    if _refute(search, board, talon).verdict != LOST or search.budget.halt:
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
    key, stock = _key_of(search, board, talon), as_stock(search.rules.draws, talon)
    known = hash_table.get(search.refuted, key)
    if known:
        return Outcome(LOST, known & ALL_CARDS)
    pile = pile_of(search.deal, front_pile(search.rules.draws, stock))
    outcome = relaxation.solve(search, board, pile)
    if outcome.verdict != WON:
        return outcome
    cards, reason = board.heads | cards_in(search.deal, stock.now | stock.later), 0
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
