"""The table as a player sees it, and the dealer, who alone has the other cards.

A card is a one-bit mask, as in `klondike/cards.py`, in both games.
"""

from typing import Annotated

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import STOCK_SIZE
from kabale._engine.klondike.cards import (
    ACES,
    ALL_CARDS,
    BIT_OF_NUMBER,
    KINGS,
    accepted_by,
    suit_of,
)
from kabale._engine.klondike.stock import Draws
from kabale._engine.klondike.view import Talon, taken, turned
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.rules import Rules

NOWHERE = COLUMNS
"""An eighth column, always empty. It stands for the stock, the foundations and no place."""
_MOST_FACE_DOWN = 6
_SUIT = 13


class Table(Struct):
    # The face-up part of each column.
    cards: Annotated[Ints, COLUMNS + 1, 52]
    heights: Annotated[Ints, COLUMNS + 1]
    shown: Annotated[Ints, COLUMNS + 1]  # the same cards, as a set
    face_down: Annotated[Ints, COLUMNS + 1]
    unbuilt: int  # the face-up cards that do not lie on a face-up card which accepts them
    home: int  # the cards on the foundations, or in suits that have left

    # By `lowest_index` of a card that has been seen, or of no card.
    column_of: Annotated[Ints, 65]
    row_of: Annotated[Ints, 65]  # of a stock card, its place

    # The fields of a Talon, which in Scorpion is the reserve.
    left: int
    waste_size: int
    redeals: int
    unseen: int
    card_at: Annotated[Ints, STOCK_SIZE]  # for the places that have been seen


class Dealer(Struct):
    face_down: Annotated[Ints, COLUMNS, _MOST_FACE_DOWN]
    talon: Annotated[Ints, STOCK_SIZE]


@inlined
def children(rules: Rules, cards: int) -> int:
    """The cards that could lie on one of these."""
    return cards >> 1 & ALL_CARDS if rules.by_suit else accepted_by(cards)


@inlined
def card_in(table: Table, column: int, row: int) -> int:
    """Rows count from the lowest face-up card. Below that there is no card."""
    card: int = table.cards[column][row] if row >= 0 else 0
    return card


@inlined
def end_of(table: Table, column: int) -> int:
    return card_in(table, column, table.heights[column] - 1)


@inlined
def locate(table: Table, card: int) -> tuple[int, int]:
    return table.column_of[lowest_index(card)], table.row_of[lowest_index(card)]


@inlined
def talon_of(table: Table) -> Talon:
    return Talon(table.left, table.waste_size, table.redeals, table.unseen)


@inlined
def ends_in_suit(end: int, shown: int, unbuilt: int) -> bool:
    """Whether a column with this end and these face-up cards ends in a finished suit."""
    return end & ACES != 0 and suit_of(end) & (~shown | unbuilt & ~KINGS) == 0


@kernel
def lay_out(rules: Rules, table: Table, dealer: Dealer, packed: PackedPosition) -> None:
    index, table.unbuilt, table.home = 0, 0, ALL_CARDS
    table.column_of[lowest_index(0)] = NOWHERE
    for column in range(COLUMNS):
        table.heights[column] = table.shown[column] = 0
        table.face_down[column] = packed.face_down[column]
        for row in range(packed.heights[column]):
            card, index = 1 << BIT_OF_NUMBER[packed.cards[index]], index + 1
            table.home &= ~card
            if row < table.face_down[column]:
                dealer.face_down[column][row] = card
            else:
                put(rules, table, column, card)
    for place in range(packed.talon_size):
        dealer.talon[place] = 1 << BIT_OF_NUMBER[packed.cards[index + place]]
        table.home &= ~dealer.talon[place]
    table.unseen = row = (1 << packed.talon_size) - 1
    unseen = row & ~packed.seen_talon
    _set_talon(table, dealer, Talon(row, packed.waste_size, packed.redeals_left, unseen))


@inlined
def put(rules: Rules, table: Table, column: int, card: int) -> None:
    row, is_built = table.heights[column], children(rules, end_of(table, column)) & card
    table.unbuilt = (table.unbuilt | card) & ~is_built
    table.cards[column][row], table.heights[column] = card, row + 1
    table.shown[column] |= card
    table.column_of[lowest_index(card)], table.row_of[lowest_index(card)] = column, row


@kernel
def shift(rules: Rules, table: Table, source: int, start: int, target: int) -> None:
    """Take the cards from a row on to another column, or home if that is NOWHERE."""
    for row in range(start, table.heights[source]):
        card = card_in(table, source, row)
        table.shown[source] &= ~card
        if target == NOWHERE:
            table.home, table.unbuilt = table.home | card, table.unbuilt & ~card
        else:
            put(rules, table, target, card)
    table.heights[source] = start


@kernel
def settle(rules: Rules, table: Table, dealer: Dealer, column: int) -> None:
    """Lift off finished suits, and turn up an uncovered card."""
    suits_leave = not (rules.has_foundations or rules.keep_suits)
    while suits_leave and ends_in_suit(end_of(table, column), table.shown[column], table.unbuilt):
        shift(rules, table, column, table.heights[column] - _SUIT, NOWHERE)
    if table.face_down[column] and not table.heights[column]:
        table.face_down[column] -= 1
        put(rules, table, column, dealer.face_down[column][table.face_down[column]])


@inlined
def take_from_stock(draws: Draws, table: Table, dealer: Dealer, place: int) -> None:
    _set_talon(table, dealer, taken(draws, talon_of(table), 1 << place))


@kernel
def turn(rules: Rules, draws: Draws, table: Table, dealer: Dealer) -> None:
    """Draw, redeal, or deal the reserve."""
    if rules.has_stock:
        _set_talon(table, dealer, turned(draws, talon_of(table)))
        return
    for column in range(count(table.left)):
        put(rules, table, column, dealer.talon[column])
        settle(rules, table, dealer, column)
    table.left = table.unseen = 0


@inlined
def _set_talon(table: Table, dealer: Dealer, talon: Talon) -> None:
    """Show the cards that are no longer unseen."""
    places = table.unseen & ~talon.unseen
    table.left, table.waste_size, table.redeals, table.unseen = talon
    while places:
        place, places = lowest_index(places), without_lowest(places)
        card = table.card_at[place] = dealer.talon[place]
        table.column_of[lowest_index(card)], table.row_of[lowest_index(card)] = NOWHERE, place


@inlined
def cards_home(rules: Rules, table: Table) -> int:
    """Finished suits count too if they are kept on the table."""
    cards = count(table.home)
    for column in range(COLUMNS if rules.keep_suits else 0):
        cards += _SUIT * ends_in_suit(end_of(table, column), table.shown[column], table.unbuilt)
    return cards
