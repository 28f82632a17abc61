"""The moves of MinimalKlondike: a letter for each of two piles, and `@` for a draw."""

import re

from kabale._formats.foreign.pile_moves import WASTE, Notation, face_up, pile_move
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, Move

_PILES = dict(zip("ABCDEFGHIJKL", f"{WASTE}CDSH1234567", strict=True))


def _moves_of(word: str, position: Position) -> list[Move]:
    if word == "@":
        return [DRAW] if position._others.undealt else [REDEAL, DRAW]
    source, target = _PILES[word[0]], _PILES[word[1]]
    return [pile_move(word, position, source, target, _count(position, source, target))]


def _count(position: Position, source: str, target: str) -> int:
    """How many cards move: as many as end in the rank that the target column takes."""
    cards = face_up(position, source)
    if not (cards and target.isdigit()):
        return 1
    onto = face_up(position, target)
    count = onto[-1].rank - cards[-1].rank if onto else len(cards)
    return min(max(count, 1), len(cards))


NOTATION = Notation(
    "MinimalKlondike",
    word=re.compile(r"@|[A-L][B-L]"),
    report=re.compile(r"\A\s*+(?:Deal: (?s:.*?))?^ *+Moves:|^Done [0-9:.]++$", re.MULTILINE),
    moves_of=_moves_of,
)
