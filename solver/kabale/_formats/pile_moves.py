"""Klondike moves that name two piles and no card, so that only the position tells what moves.

A pile is "W" for the waste, a column from "1" to "7", or the letter of a foundation's suit.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from kabale._errors import IllegalMoveError
from kabale._formats.spelling import cards_in
from kabale._formats.text import Line, quoted
from kabale._formats.typed_moves import Turn, check_count
from kabale._rules.cards import SUITS, UNSEEN, Card, card_of
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, TO_COLUMN, TO_FOUNDATION

Step = TypeVar("Step")
Meaning = Callable[[Step, Position], list[Turn]]

_SOLVER_WORD = re.compile(r"(?ai)NEW|DR[1-9]\d?|[1-7]{2}(-[1-9]\d?)?|[W1-7][CDSH]|[FWCDSH][1-7]")
_WORDS = {"Klondike-Solver": _SOLVER_WORD, "MinimalKlondike": re.compile("@|[A-L][B-L]")}
_FROM_KSOLVE = re.compile(r"(?i:ksolve)|flips in|WASTE|Minimum Moves:")
_FROM_ANOTHER = re.compile(r"(?i:klondike-?solver|minimalklondike)|Moves Needed|\. Took|Deal:")
_MINIMAL_PILES = dict(zip("ABCDEFGHIJKL", "WCDSH1234567", strict=True))


class PileMoves(NamedTuple):
    words: list[str]
    meanings: Sequence[Meaning[str]]
    """What a word stands for in each program that writes such words, the likeliest first."""
    names_its_program: bool


def read(lines: list[Line], whole_text: str) -> PileMoves | None:
    """None unless most of the first words are one program's moves."""
    split = (re.findall(r"""@|[^\s,;"'@]++""", line.text.removeprefix("Moves:")) for line in lines)
    placed = [(line, word) for line, words in zip(lines, split, strict=True) for word in words]
    words, first = [word.upper() for _, word in placed], [word for _, word in placed[:20]]
    program = max(_WORDS, key=lambda name: len(list(filter(_WORDS[name].fullmatch, first))))
    if 2 * len(list(filter(_WORDS[program].fullmatch, first))) <= len(first):
        return None
    check_count(len(words))
    for line, word in placed:
        if not _WORDS[program].fullmatch(word):
            raise line.error(f"{quoted(word)} is not a move of {program}")
    is_ksolve, is_another = _FROM_KSOLVE.search(whole_text), _FROM_ANOTHER.search(whole_text)
    if not (is_named := bool(is_ksolve or is_another)) and all(map(cards_in, words)):
        raise lines[0].error(
            f"{words[0]} may be a card, or {program}'s move between two piles: write where the "
            f"card goes, as in 9C-4, or start with the line '{program}'"
        )
    solvers = (_ksolve, _klondike_solver) if is_ksolve else (_klondike_solver, _ksolve)
    return PileMoves(words, [_minimal] if program == "MinimalKlondike" else solvers, is_named)


def _klondike_solver(word: str, position: Position) -> list[Turn]:
    """`DR2 W4 36-2 F3 5S NEW`, where DR counts draws."""
    if word.startswith("DR"):
        return [Turn(DRAW)] * int(word[2:])
    if word.startswith(("NEW", "F")):  # F turns a card up, which here needs no move
        return [Turn(REDEAL)] if word == "NEW" else []
    return [_pile_move(word, position, word[0], word[1], int(word[3:] or 1))]


def _ksolve(word: str, position: Position) -> list[Turn]:
    """The same words, but DR counts cards."""
    if not word.startswith("DR"):
        return _klondike_solver(word, position)
    cards, draw = int(word[2:]), position.game._traits.draw
    if cards % draw and cards != len(position._others.undealt):
        raise IllegalMoveError(f"{word} is illegal: draws of {draw} cannot turn {cards} cards")
    return [Turn(DRAW)] * -(-cards // draw)


def _minimal(word: str, position: Position) -> list[Turn]:
    """`@@AL KC`. As many cards move as end in the rank that the target column takes."""
    if word == "@":
        return [Turn(DRAW)] if position._others.undealt else [Turn(REDEAL), Turn(DRAW)]
    source, target = _MINIMAL_PILES[word[0]], _MINIMAL_PILES[word[1]]
    cards, count = _face_up(position, source), 1
    if cards and target.isdigit():
        onto = _face_up(position, target)
        count = min(onto[-1].rank - cards[-1].rank if onto else len(cards), len(cards))
    return [_pile_move(word, position, source, target, max(count, 1))]


def _face_up(position: Position, pile: str) -> tuple[Card, ...]:
    """The cards that can be picked up from a pile, with the top one last."""
    if pile == "W":
        return position._others.waste[-1:]
    if pile in SUITS:
        height = position._others.foundations[SUITS.index(pile)]
        return (card_of(height, pile),) if height else ()
    index = int(pile) - 1
    return position.tableau[index][position.face_down[index] :]


def _pile_move(word: str, position: Position, source: str, target: str, count: int) -> Turn:
    cards = _face_up(position, source)
    if len(cards) < count or cards[-count] is UNSEEN:
        other = "the waste" if source == "W" else "its foundation"
        pile = f"column {source}" if source.isdigit() else other
        raise IllegalMoveError(f"{word} is illegal: {pile} has too few face-up cards")
    card = cards[-count]
    if target.isdigit():
        return Turn(TO_COLUMN[card][int(target) - 1])
    if card.suit != target:
        raise IllegalMoveError(f"{word} is illegal: it takes {card} to another suit's foundation")
    return Turn(TO_FOUNDATION[card])
