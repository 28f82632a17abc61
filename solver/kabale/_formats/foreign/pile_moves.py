"""Klondike moves that name two piles and no card, so that only the position tells what moves."""

from collections.abc import Callable
from re import Pattern
from typing import NamedTuple

from kabale._errors import IllegalMoveError
from kabale._rules.cards import SUITS, UNSEEN, Card, card_of
from kabale._rules.game import Position
from kabale._rules.moves import TO_COLUMN, TO_FOUNDATION, Move

WASTE = "W"
"""A pile is this, a column from "1" to "7", or the letter of a foundation's suit."""


class Notation(NamedTuple):
    """Another program's way to write a line of moves."""

    program: str
    word: Pattern[str]
    """One move."""
    report: Pattern[str]
    """All that the program prints before and after the moves."""
    moves_of: Callable[[str, Position], list[Move]]


def face_up(position: Position, pile: str) -> tuple[Card, ...]:
    """The cards that can be picked up from a pile, with the top one last."""
    if pile == WASTE:
        return position._others.waste[-1:]
    if pile in SUITS:
        height = position._others.foundations[SUITS.index(pile)]
        return (card_of(height, pile),) if height else ()
    index = int(pile) - 1
    return position.tableau[index][position.face_down[index] :]


def pile_move(word: str, position: Position, source: str, target: str, count: int = 1) -> Move:
    """The move that takes `count` cards from one pile to another. `word` is how it was written."""
    cards = face_up(position, source)
    if len(cards) < count or cards[-count] is UNSEEN:
        pile = (
            f"column {source}"
            if source.isdigit()
            else "the waste"
            if source == WASTE
            else "its foundation"
        )
        raise IllegalMoveError(f"{word} is illegal: {pile} has too few face-up cards")
    card = cards[-count]
    if target.isdigit():
        return TO_COLUMN[card][int(target) - 1]
    if card.suit != target:
        raise IllegalMoveError(f"{word} is illegal: it takes {card} to another suit's foundation")
    return TO_FOUNDATION[card]
