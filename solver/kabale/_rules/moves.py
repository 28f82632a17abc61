"""Moves and their notation."""

from __future__ import annotations

from collections.abc import Sequence

from kabale._errors import InputError
from kabale._rules.cards import DECK, Card

COLUMNS = 7
COLUMN_NAMES = tuple("1234567")


class Move(str):
    """A move, which is also its own notation: `9C-4`, `9C-F`, `draw`, `redeal` or `reserve`."""

    card: Card | None
    """The card that moves, with everything on it; None for draw, redeal and reserve."""
    column: int | None
    """The column that it goes to, 1 to 7; None if it goes to no column."""
    to_foundation: bool
    """Whether the card goes to its foundation."""

    def __new__(cls, notation: str) -> Move:
        move = _BY_NOTATION.get(str(notation).strip().upper().replace("10", "T"))
        if move is None:
            raise InputError(
                f"{notation!r} is not a move: write a card and a column from 1 to 7 (9C-4), "
                "a card and F for its foundation (9C-F), or draw, redeal or reserve"
            )
        return move

    def __reduce__(self) -> tuple[type[Move], tuple[str]]:
        return Move, (str(self),)


_BY_NOTATION: dict[str, Move] = {}


def _make_move(notation: str, card: Card | None = None, column: int | None = None) -> Move:
    move = str.__new__(Move, notation)
    move.card = card
    move.column = column
    move.to_foundation = notation.endswith("-F")
    _BY_NOTATION[notation.upper()] = move
    return move


DRAW = _make_move("draw")
REDEAL = _make_move("redeal")
RESERVE = _make_move("reserve")
TO_FOUNDATION = {card: _make_move(f"{card}-F", card) for card in DECK}
TO_COLUMN = {
    card: tuple(_make_move(f"{card}-{index + 1}", card, index + 1) for index in range(COLUMNS))
    for card in DECK
}
"""`TO_COLUMN[card][index]` takes the card to `tableau[index]`, which is column index + 1."""


def length_of(moves: Sequence[Move]) -> int:
    """A line's length leaves out its redeals, as other solvers' counts do."""
    return len(moves) - moves.count(REDEAL)
