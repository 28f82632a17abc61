"""The table as a player sees it. It holds no card that has not been seen.

In a pile, a card is its number, as in a `PackedPosition`. Anywhere else it is a bit of a mask, as
in `klondike/cards.py`, in both games. An unseen card is a *blank*, whose number names its place
and says nothing of its face:

    0 ..... 51 | 52 + 7 * row + column ..... 100 | 101 + place in the talon ..... 124
       cards   |      blanks in the columns      |   blanks in the stock or reserve

A move may leave a blank face up. That neither moves nor takes a card until `show` says what it is.
"""

from typing import Annotated

import numpy as np

from kabale._engine.bits import count, lowest_index, widened
from kabale._engine.compiler import inlined
from kabale._engine.klondike.cards import (
    ACES,
    ALL_CARDS,
    BIT_OF_NUMBER,
    KINGS,
    accepted_by,
    suit_of,
)
from kabale._engine.klondike.view import Talon
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, STOCK_SIZE, Rules

CARDS = FIRST_BLANK = 52
FIRST_IN_TALON = FIRST_BLANK + 7 * COLUMNS
NUMBERS = FIRST_IN_TALON + STOCK_SIZE
NO_BLANK = 0
NOWHERE = COLUMNS
"""An eighth column, always empty. It stands for the stock, the foundations and no place."""

_SUIT = 13
_MASKS = np.array([1 << bit for bit in BIT_OF_NUMBER] + [0] * (NUMBERS - CARDS))
_NUMBERS = np.zeros(64, np.int64)
_NUMBERS[list(BIT_OF_NUMBER)] = range(CARDS)


class Table(Struct):
    heights: Annotated[Ints, COLUMNS + 1]
    face_down: Annotated[Ints, COLUMNS + 1]
    shown: Annotated[Ints, COLUMNS + 1]  # each column's face-up cards
    ends: Annotated[Ints, COLUMNS + 1]  # its exposed card; 0 for a blank or a space
    covering: int  # the cards that lie on a face-down card
    bottoms: int  # those that lie face up on the table itself
    unbuilt: int  # the face-up cards that do not lie on a face-up card which accepts them
    home: int  # the cards on the foundations, or in suits that have left

    # The fields of a Talon, which in Scorpion is the reserve.
    left: int
    waste_size: int
    redeals: int
    unseen: int
    drawn: int  # the places that a draw has turned, until they are shown

    piles: Annotated[Bytes, COLUMNS + 1, CARDS]  # each column from its bottom
    talon: Annotated[Bytes, STOCK_SIZE]
    # By `lowest_index` of a card that has been seen, or of no card.
    column_of: Annotated[Bytes, 65]
    row_of: Annotated[Bytes, 65]  # of a stock card, its place


@inlined
def mask_of(number: int) -> int:
    """0 for a blank."""
    mask: int = _MASKS[number]
    return mask


@inlined
def number_of(card: int) -> int:
    number: int = _NUMBERS[lowest_index(card)]
    return number


@inlined
def children(rules: Rules, cards: int) -> int:
    """The cards that could lie on one of these."""
    return cards >> 1 & ALL_CARDS if rules.by_suit else accepted_by(cards)


@inlined
def number_in(table: Table, column: int, row: int) -> int:
    return widened(table.piles[column][row])


@inlined
def card_in(table: Table, column: int, row: int) -> int:
    """0 unless a card shows there."""
    return mask_of(number_in(table, column, row)) if row >= table.face_down[column] else 0


@inlined
def end_of(table: Table, column: int) -> int:
    card: int = table.ends[column]
    return card


@inlined
def locate(table: Table, card: int) -> tuple[int, int]:
    return widened(table.column_of[lowest_index(card)]), widened(table.row_of[lowest_index(card)])


@inlined
def talon_of(table: Table) -> Talon:
    return Talon(table.left, table.waste_size, table.redeals, table.unseen)


@inlined
def set_talon(table: Table, talon: Talon) -> None:
    table.drawn = table.unseen & ~talon.unseen
    table.left, table.waste_size, table.redeals, table.unseen = talon


@inlined
def ends_in_suit(end: int, shown: int, unbuilt: int) -> bool:
    """Whether a column with this end and these face-up cards ends in a finished suit."""
    return end & ACES != 0 and suit_of(end) & (~shown | unbuilt & ~KINGS) == 0


@inlined
def cards_home(rules: Rules, table: Table) -> int:
    """Finished suits count too if they are kept on the table."""
    cards = count(table.home)
    if not rules.keep_suits:
        return cards
    for column in range(COLUMNS):
        cards += _SUIT * ends_in_suit(end_of(table, column), table.shown[column], table.unbuilt)
    return cards


@inlined
def put(rules: Rules, table: Table, column: int, number: int) -> None:
    """Lay a card, or a blank, face up on a column."""
    card = mask_of(number)
    row = table.heights[column]
    table.unbuilt = (table.unbuilt | card) & ~(children(rules, end_of(table, column)) & card)
    table.covering = table.covering & ~card | card * (0 < row == table.face_down[column])
    table.bottoms = table.bottoms & ~card | card * (row == 0)
    _stack(table, column, number)


@inlined
def _stack(table: Table, column: int, number: int) -> None:
    card = mask_of(number)
    row = table.heights[column]
    table.piles[column][row] = number
    table.heights[column] = row + 1
    table.ends[column] = card
    table.shown[column] |= card
    if card:
        table.column_of[lowest_index(card)], table.row_of[lowest_index(card)] = column, row


@inlined
def put_in_talon(table: Table, place: int, number: int) -> None:
    table.talon[place] = number
    if mask_of(number):
        table.row_of[lowest_index(mask_of(number))] = place


@inlined
def _cut(table: Table, column: int, height: int) -> None:
    table.heights[column] = height
    table.ends[column] = card_in(table, column, height - 1)


@inlined
def carry(rules: Rules, table: Table, source: int, start: int, target: int) -> None:
    """Take the cards from a row on to another column."""
    before = table.shown[target]
    put(rules, table, target, number_in(table, source, start))
    for row in range(start + 1, table.heights[source]):
        _stack(table, target, number_in(table, source, row))
    table.shown[source] &= before | ~table.shown[target]
    _cut(table, source, start)


@inlined
def send_home(table: Table, column: int, cards: int) -> None:
    """They are at the end of a column."""
    table.home |= cards
    table.shown[column] &= ~cards
    table.covering &= ~cards
    table.bottoms &= ~cards
    table.unbuilt &= ~cards
    table.column_of[lowest_index(cards)] = NOWHERE  # for a card that may be worried back
    _cut(table, column, table.heights[column] - count(cards))


@inlined
def settle(rules: Rules, table: Table, column: int) -> bool:
    """Lift off finished suits, and say whether that or a move has turned up a blank."""
    suits_leave = not (rules.has_foundations or rules.keep_suits)
    while suits_leave and ends_in_suit(end_of(table, column), table.shown[column], table.unbuilt):
        send_home(table, column, suit_of(end_of(table, column)))
    turns_up: bool = 0 < table.face_down[column] == table.heights[column]
    table.face_down[column] -= turns_up
    return turns_up


@inlined
def blank_to_show(table: Table) -> int:
    """A blank that lies face up, or NO_BLANK."""
    if table.drawn:
        return FIRST_IN_TALON + lowest_index(table.drawn)
    for column in range(COLUMNS):
        if table.heights[column] and not end_of(table, column):
            return number_in(table, column, table.heights[column] - 1)
    return NO_BLANK


@inlined
def show(rules: Rules, table: Table, blank: int, number: int) -> None:
    """Say which card a face-up blank is. If that finishes a suit, another may turn up."""
    if table.drawn:
        table.drawn ^= 1 << (blank - FIRST_IN_TALON)
        put_in_talon(table, blank - FIRST_IN_TALON, number)
        return
    for column in range(COLUMNS):
        if table.heights[column] and number_in(table, column, table.heights[column] - 1) == blank:
            _cut(table, column, table.heights[column] - 1)
            put(rules, table, column, number)
            settle(rules, table, column)
            return
