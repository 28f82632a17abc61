"""Recognise the notation of a list of moves, and hand the list to its reader."""

import re
import warnings
from collections.abc import Iterable
from functools import partial
from itertools import islice

from kabale._errors import InputError
from kabale._formats import move_titles, typed_moves
from kabale._formats.foreign import minimal_moves, solver_moves
from kabale._formats.foreign.pile_moves import Notation
from kabale._formats.json_text import parse_json
from kabale._formats.spelling import is_card
from kabale._formats.text import Line, Source, joined, lines_of, quoted
from kabale._formats.turns import MOST_MOVES, MoveList, Turn, turn_from
from kabale._rules.game import Position
from kabale._rules.moves import Move

_NOTATIONS = (solver_moves.NOTATION, minimal_moves.NOTATION)
_WORD = re.compile(r"""@|[^\s,;"'@]++""")
_WORDS_TO_GO_BY = 20


def read_moves(source: Source) -> list[Move]:
    """Read a list of moves from text or a `Path`. Words in round brackets are notes."""
    steps, notes = read_move_list(source)
    moves = [step.move for step in steps if isinstance(step, Turn)]
    if len(moves) < len(steps):
        raise InputError(
            "these moves name piles and not cards, so they need the position: "
            "use kabale.check(position, text).moves"
        )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return moves


def read_move_list(source: Source) -> MoveList:
    lines = lines_of(source)
    if lines and lines[0].text[0] in "{[":
        lines = [_from_json(lines)]
        return _read_foreign(lines) or MoveList(typed_moves.read(lines))
    lines = _lines(typed_moves.without_notes(joined(lines)))
    if foreign := _read_foreign(lines):
        return foreign
    lines, notes = move_titles.split(lines)
    return MoveList(typed_moves.read(lines), notes)


def from_words(words: Iterable[str]) -> MoveList:
    """From a program's list, which has one move in each string."""
    words = list(words)
    try:
        return MoveList([turn_from(word) for word in words])
    except InputError:
        if foreign := _read_foreign([Line(1, " ".join(map(str, words)))]):
            return foreign
        raise


def _lines(text: str) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _from_json(lines: list[Line]) -> Line:
    if lines[0].text.startswith("['"):  # as Python prints a list
        lines = [Line(number, text.replace("'", '"')) for number, text in lines]
    value = parse_json(lines)
    moves = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError('moves in JSON are a list of strings, alone or under the key "moves"')
    return Line(lines[0].number, " ".join(" ".join(moves).split()))


def _read_foreign(lines: list[Line]) -> MoveList | None:
    for notation in _NOTATIONS:
        body, notes = move_titles.split(_without_report(notation, lines))
        if _is_written_in(notation, "\n".join(line.text for line in body[:_WORDS_TO_GO_BY])):
            words = _words(notation, body)
            if all(map(is_card, words)):
                notes += (f"{words[0]} was read as {notation.program}'s move, not as a card",)
            return MoveList([partial(_moves_of, notation, word) for word in words], notes)
    return None


def _without_report(notation: Notation, lines: list[Line]) -> list[Line]:
    text = "\n".join(line.text for line in lines)
    bare = notation.report.sub(lambda report: "\n" * report[0].count("\n"), text)
    return lines if bare == text else [Line(lines[n - 1].number, kept) for n, kept in _lines(bare)]


def _is_written_in(notation: Notation, text: str) -> bool:
    """Whether most of the first words are its moves, and none is ours."""
    words = [word[0] for word in islice(_WORD.finditer(text), _WORDS_TO_GO_BY)]
    known = sum(bool(notation.word.fullmatch(word)) for word in words)
    return 2 * known > len(words) and not typed_moves.MOVE.search(" ".join(words)[:1000])


def _words(notation: Notation, lines: list[Line]) -> list[str]:
    words: list[str] = []
    for line in lines:
        for word in _WORD.findall(line.text):
            if not notation.word.fullmatch(word):
                raise line.error(f"{quoted(word)} is not a move of {notation.program}")
            if len(words) == MOST_MOVES:
                raise InputError(
                    f"there are over {MOST_MOVES:,} moves, far more than any game needs"
                )
            words.append(word.upper())
    return words


def _moves_of(notation: Notation, word: str, position: Position) -> list[Move]:
    if position.game.name != "klondike":
        raise InputError(f"{quoted(word)} is not a move, except in {notation.program}'s Klondike")
    return notation.moves_of(word, position)
