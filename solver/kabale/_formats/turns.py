"""What every reader of moves hands back."""

from collections.abc import Callable
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.spelling import read_card
from kabale._rules.cards import Card
from kabale._rules.game import Position
from kabale._rules.moves import Move

MOST_MOVES = 50_000


class Turn(NamedTuple):
    """A move, and the cards that the player says it showed."""

    move: Move
    shown: tuple[Card, ...] = ()


Step = Turn | Callable[[Position], list[Move]]
"""A turn, or a word of another program that needs the position to be understood."""


class MoveList(NamedTuple):
    """Moves as they were written, and notes on how they were understood."""

    steps: list[Step]
    notes: tuple[str, ...] = ()


def turn_from(word: str) -> Turn:
    """From `9C-4` or `9C-4=6D`."""
    move, equals, shown = str(word).partition("=")
    return Turn(Move(move), cards_shown(shown) if equals else ())


def cards_shown(names: str) -> tuple[Card, ...]:
    try:
        return tuple(read_card(name.strip()).card for name in names.split("/", 20))
    except InputError as error:
        raise InputError(f"after = come the cards that the move showed, and {error}") from None
