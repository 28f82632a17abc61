"""The rules take finished suits away as part of a move. People need to see them go one by one."""

from collections.abc import Iterator
from typing import NamedTuple

from kabale._rules.game import Pile, Position
from kabale._rules.moves import Move

SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


class Departure(NamedTuple):
    table: Position
    """Just before the suit leaves. No game stops at such a position."""
    cards: Pile

    @property
    def words(self) -> str:
        return f"the {SUIT_NAMES[self.cards[0].suit]} leave"


def departures(before: Position, move: Move, after: Position) -> Iterator[Departure]:
    """The suits that a move sends off: first where it lands, and in a column the uppermost."""
    return (Departure(*each) for each in before._departures(move))
