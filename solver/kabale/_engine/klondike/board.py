"""A position, described by which cards have come loose.

A card is *dealt* while it lies where the deal put it, in a column or in the stock, and
*loose* ever after. A *head* is a dealt card that is face up. Every move of the search makes
one card loose, so no line is longer than 52 moves and none can go round in circles.

A face-up king at the bottom of a column counts as loose, and its column as a space that the
king fills: it is just as if it had moved there.
"""

from typing import Annotated, NamedTuple

from kabale._engine.bits import lowest_index
from kabale._engine.compiler import inlined, kernel, replaceable
from kabale._engine.klondike.cards import ALL_CARDS, BIT_OF_NUMBER, KINGS
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import COLUMNS, STOCK_SIZE, PackedPosition


class Deal(Struct):
    """Where the dealt cards lie. The arrays of 64 are indexed by a card's bit."""

    beneath: Annotated[Ints, 64]  # the card that it covers, or 0
    row: Annotated[Ints, 64]  # how many cards are beneath it
    weight: Annotated[Ints, 64]  # what it adds to `Board.column_code`
    place: Annotated[Ints, 64]  # a stock card's place in draw order, as a one-bit mask
    card_at: Annotated[Ints, STOCK_SIZE]  # the stock card in each place
    stock_cards: int
    bottom_kings: int  # kings that come loose by being turned up
    wild: int  # see proofs.py; none in a real game


class Board(NamedTuple):
    loose: int
    heads: int
    spaces: int  # how many columns have no dealt cards
    column_code: int  # each column's count of dealt cards, in mixed radix: below 8! = 40,320


@replaceable(by="by_rows")
def loosen(deal: Deal, board: Board, card: int) -> Board:
    """The board after a head or a stock card has left its place."""
    loose, heads, spaces, column_code = board
    if not card & heads:
        return Board(loose | card, heads, spaces, column_code)
    bit = lowest_index(card)
    uncovered = deal.beneath[bit]
    weight = deal.weight[bit]
    loose |= card
    heads ^= card
    if uncovered & deal.bottom_kings:
        return Board(loose | uncovered, heads, spaces + 1, column_code - 2 * weight)
    return Board(loose, heads | uncovered, spaces + (uncovered == 0), column_code - weight)


@inlined
def bared_king(board: Board, card: int, after: Board) -> int:
    """The bottom king that came loose when this card left, and so joined the tableau; or 0."""
    return after.loose ^ board.loose ^ card


@inlined
def has_heads(deal: Deal, board: Board) -> bool:
    return board.heads & ~deal.wild != 0


@inlined
def with_loose(board: Board, cards: int) -> Board:
    return Board(board.loose | cards, board.heads, board.spaces, board.column_code)


@replaceable(by="house")
def space_takers(deal: Deal) -> int:
    """The cards that may go to a space. At the bottom of a column, each is a *bottom king*."""
    return KINGS


@inlined
def load(deal: Deal, packed: PackedPosition) -> tuple[Board, int]:
    """Fill in the deal. Returns the board, and the loose cards that are on the tableau."""
    return load_with(deal, packed, 0, space_takers(deal))


@kernel
def load_with(deal: Deal, packed: PackedPosition, wild: int, kings: int) -> tuple[Board, int]:
    """As `load`, with these cards wild, and with only these counting as bottom kings."""
    deal.bottom_kings = 0
    dealt = heads = cards_down = 0
    spaces = column_code = start = 0
    weight = 1
    for column in range(COLUMNS):
        head = 0
        height = 0
        first_up = start + packed.face_down[column]
        for index in range(start, start + packed.heights[column]):
            card = card_at(packed, index) & ~wild
            if index > first_up or (index == start == first_up and card & kings):
                cards_down |= card
            elif card:
                bit = lowest_index(card)
                deal.beneath[bit] = head
                deal.row[bit] = height
                deal.weight[bit] = weight
                deal.bottom_kings |= card & kings if index == start else 0
                dealt |= card
                head = card
                height += 1
        heads |= head
        spaces += height == 0
        column_code += weight * height
        weight *= height + 1
        start += packed.heights[column]
    deal.wild = deal.stock_cards = wild
    for place in range(packed.talon_size):
        put_in_stock(deal, place, card_at(packed, start + place))
    loose = ALL_CARDS & ~dealt & ~deal.stock_cards
    return Board(loose, heads | wild, spaces, column_code), cards_down


@inlined
def put_in_stock(deal: Deal, place: int, card: int) -> None:
    bit = lowest_index(card)
    deal.card_at[place] = card
    deal.place[bit] = 1 << place
    deal.beneath[bit] = 0
    deal.stock_cards |= card


@inlined
def card_at(packed: PackedPosition, index: int) -> int:
    return int(1 << BIT_OF_NUMBER[packed.cards[index]])
