"""What every reader of a deal is handed, and what it hands back."""

from typing import NamedTuple

from kabale._formats.text import Line
from kabale._rules.game import Game, Position

ORDERS = ("dealt", "minimal", "rows", "columns")


class Sheet(NamedTuple):
    """A deal as it was written down, without its titles."""

    game: Game
    lines: list[Line]
    order: str | None
    """One of `ORDERS`, if the user has said how the cards are arranged."""


class Reading(NamedTuple):
    """A position, and how the text was understood wherever it could have meant another."""

    position: Position
    notes: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Reading":
        return Reading(self.position, self.notes + notes)
