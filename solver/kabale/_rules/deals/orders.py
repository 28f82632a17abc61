"""The orders in which programs list the cards of a fresh deal, and how to get to ours."""

from collections.abc import Sequence

from kabale._rules.cards import Card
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
