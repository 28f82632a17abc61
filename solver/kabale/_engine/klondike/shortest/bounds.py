"""The moves that a position still needs, besides one for each card to go up.

The two bounds count different moves, so they add up. Both hold for all variants.
"""

from typing import Annotated

from kabale._engine.bits import count, extract, lowest, lowest_index, widened, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Board, Deal, loosen
from kabale._engine.klondike.cards import lower_in_suit, next_up
from kabale._engine.klondike.goal import fit
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.tableau import Needs, can_rise, needs_of, spare_cards
from kabale._engine.klondike.view import Talon
from kabale._engine.memory import Int16, Ints, Shorts, Struct
from kabale._engine.packed import STOCK_SIZE, Draws
from kabale._stopping import WON

NO_WIN = 1000  # more moves than any line that is looked for
MAX_WAYS = 6  # to meet a goal, as for two of four cards: see to_goal.py. A win is one way
_COLUMN_CODES = 40_320
_UNKNOWN = -1


class Columns(Struct):
    """What a board's column code decides."""

    loose: int  # but for the stock cards
    heads: int
    spaces: Int16
    parks: Annotated[Shorts, MAX_WAYS]


class Bounds(Struct):
    columns: Annotated[list[Columns], _COLUMN_CODES]  # filled in by `parks`, as needed
    must_park: int  # the dealt cards that lie above a lower one of their suit
    # For each byte of a mask of stock places.
    cards: Annotated[Ints, 3, 256]
    blocked: Annotated[Ints, 3, 256]  # the later places that hold a higher card of such a suit


@kernel
def begin(bounds: Bounds, deal: Deal, last_column_code: int, talon: Talon) -> None:
    """Start on a new deal."""
    for column_code in range(last_column_code + 1):
        for way in range(MAX_WAYS):
            bounds.columns[column_code].parks[way] = _UNKNOWN
    bounds.must_park = _above_their_suit(deal)
    for part in range(STOCK_SIZE // 8):
        for byte in range(256):
            places = byte << (8 * part) & talon.left
            blocked = 0
            for later in range(count(talon.left)):
                beneath = cards_in(deal, places & ((1 << later) - 1))
                blocked |= 1 << later if beneath & lower_in_suit(deal.card_at[later]) else 0
            bounds.cards[part][byte] = cards_in(deal, places)
            bounds.blocked[part][byte] = blocked


@inlined
def _above_their_suit(deal: Deal) -> int:
    """Only what it says of the dealt cards means anything."""
    found = 0
    for bit in range(64):
        under = deal.beneath[bit]
        for _ in range(deal.row[bit]):
            found |= 1 << bit if under & lower_in_suit(1 << bit) else 0
            under = deal.beneath[lowest_index(under)] if under else 0
    return found


@inlined
def board_at(bounds: Bounds, deal: Deal, column_code: int, left: int) -> Board:
    """The board with these stock places left, and a code whose parks have been asked for."""
    columns = bounds.columns[column_code]
    loose = columns.loose | deal.stock_cards & ~stock_cards(bounds, left)
    return Board(loose, columns.heads, widened(columns.spaces), column_code)


@inlined
def stock_cards(bounds: Bounds, places: int) -> int:
    """As `cards_in`, with no loop."""
    return _by_bytes(bounds.cards, places)


@inlined
def parks(bounds: Bounds, search: KlondikeSearch, board: Board, way: int, needed: int) -> int:
    """Rule *parks*: the fewest moves of heads that make the needed cards of the columns loose.

    A needed card that goes straight up is not counted. A win needs all cards, and so counts the
    heads that must go to the tableau. Each set of needed cards has its own number, `way`.

    They are counted in a relaxation, in which stock cards are free and loose cards move for
    nothing, but every card still needs a parent or a space. NO_WIN if even that game is lost.
    """
    known = widened(bounds.columns[board.column_code].parks[way])
    return _find_parks(bounds, search, board, way, needed) if known == _UNKNOWN else known


@kernel
def _find_parks(bounds: Bounds, search: KlondikeSearch, board: Board, way: int, needed: int) -> int:
    columns = bounds.columns[board.column_code]
    free = search.deal.stock_cards
    if columns.parks[way] != _UNKNOWN:
        return widened(columns.parks[way])
    board = Board(board.loose & ~free, board.heads, board.spaces, board.column_code)
    fewest = NO_WIN if needed & ~board.loose & ~free else 0
    heads = board.heads
    spare = spare_cards(board, free)
    # Such a card cannot go straight up, so once a way parks only those, no other is better.
    at_best = count(bounds.must_park & needed & ~board.loose & ~free)
    while heads and fewest > at_best:
        head, heads = lowest(heads), without_lowest(heads)
        is_next = head & next_up(can_rise(board, free))
        goes_up = is_next != 0 and _is_possible(search, board, needs_of(board, head, True, spare))
        if goes_up or _is_possible(search, board, needs_of(board, head, False, spare)):
            later = _find_parks(bounds, search, loosen(search.deal, board, head), way, needed)
            fewest = min(fewest, later if goes_up and head & needed != 0 else later + 1)
    columns.loose, columns.heads, columns.spaces, _ = board
    columns.parks[way] = fewest
    return fewest


@inlined
def _is_possible(search: KlondikeSearch, board: Board, needs: Needs) -> bool:
    smallest = board.loose & ~can_rise(board, search.deal.stock_cards)
    return fit(needs, smallest, board.loose, 0).verdict == WON


@inlined
def talon_moves(bounds: Bounds, draws: Draws, talon: Talon) -> int:
    """Rule *talon-moves*: the draws that empty the stock, and the cheapest fate of the waste.

    A waste card that lies above a lower one of its suit must go by way of the tableau, unless it
    waits for a redeal. Those that wait are at the bottom, and must be drawn again.
    """
    left, waste_size, redeals, _ = talon
    blocked = extract(_by_bytes(bounds.blocked, left), left) & ((1 << waste_size) - 1)
    fewest = count(blocked)
    drawn_again = 1
    while redeals and drawn_again < fewest:
        blocked >>= draws.cards
        fewest = min(fewest, drawn_again + count(blocked))
        drawn_again += 1
    return int(draws.needed_for[count(left) - waste_size] + fewest)


@inlined
def _by_bytes(table: Ints, places: int) -> int:
    return int(table[0][places & 255] | table[1][places >> 8 & 255] | table[2][places >> 16])
