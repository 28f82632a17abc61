"""The orders in which programs list the cards of a fresh deal, and how to get to ours."""

from collections.abc import Sequence
from dataclasses import replace

from kabale._rules.cards import CARD_NUMBERS, DECK, Card
from kabale._rules.game import Position
from kabale._rules.moves import COLUMNS

Place = tuple[int, int]
"""A column and a row of the Klondike tableau, both counted from 0."""

TABLEAU_CARDS = 28
BY_ROWS = [(column, row) for row in range(COLUMNS) for column in range(row, COLUMNS)]
"""Our own dealing order."""
BY_COLUMNS = sorted(BY_ROWS)
BY_ROWS_LEFTWARD = sorted(BY_ROWS, key=lambda place: (place[1], -place[0]))
FACE_DOWN_FIRST = [
    *((column, row) for column, row in BY_ROWS_LEFTWARD if row < column),
    *((column, column) for column in reversed(range(COLUMNS))),
]
"""The face-down cards in rows from the right, then the face-up ones from the right."""


def redealt(cards: Sequence[Card], places: Sequence[Place]) -> list[Card]:
    """Our dealing order for a Klondike deal whose cards go to `places`, and then to the stock."""
    card_at = dict(zip(places, cards, strict=False))
    return [*(card_at[place] for place in BY_ROWS), *cards[TABLEAU_CARDS:]]


def cards_on_table(position: Position) -> list[Card]:
    """The columns in turn, each from its bottom, and then the cards that are yet to be dealt."""
    return [card for pile in (*position.tableau, position._talon) for card in pile]


def deck_of(position: Position) -> list[Card]:
    """The deck, in dealing order, of a position that has the shape of an opening one."""
    # Dealing the unshuffled deck shows when each place on the table gets its card.
    turns = [CARD_NUMBERS[card] for card in cards_on_table(position.game._lay_out(DECK))]
    return [card for _, card in sorted(zip(turns, cards_on_table(position), strict=True))]


def has_opening_shape(position: Position) -> bool:
    """Whether every pile is as it is in a fresh deal, whichever cards are face down."""
    if len(cards_on_table(position)) != len(DECK):
        return False
    opening = position.game._lay_out(tuple(deck_of(position)))
    return replace(position, face_down=opening.face_down) == opening


def is_opening(position: Position) -> bool:
    """Whether this is a fresh deal."""
    dealt_face_down = position.game._lay_out(DECK).face_down
    return position.face_down == dealt_face_down and has_opening_shape(position)
