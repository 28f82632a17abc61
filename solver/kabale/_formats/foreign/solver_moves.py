"""The moves of Klondike-Solver and KSolve: `DR2 W4 36-2 F3 5S NEW`."""

import re

from kabale._formats.foreign.pile_moves import Notation, pile_move
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, Move


def _moves_of(word: str, position: Position) -> list[Move]:
    if word == "NEW":
        return [REDEAL]
    if word.startswith("DR"):
        return [DRAW] * int(word[2:])
    if word.startswith("F"):  # here a card turns up by itself
        return []
    return [pile_move(word, position, word[0], word[1], int(word[3:] or 1))]


NOTATION = Notation(
    "Klondike-Solver",
    word=re.compile(
        r"(?:NEW|DR[1-9][0-9]?|[1-7]{2}(?:-[1-9][0-9]?)?|[W1-7][CDSH]|[FWCDSH][1-7])",
        re.IGNORECASE | re.ASCII,
    ),
    report=re.compile(
        r"(?s:\A.*?)^ *+(?:Minimal solution|Solved) in .*+(?:\s++Took .*+)?", re.MULTILINE
    ),
    moves_of=_moves_of,
)
