"""Read moves as people write them, and as `kabale solve` prints them."""

import re
from difflib import get_close_matches
from itertools import dropwhile
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.json_deals import parse_json
from kabale._formats.spelling import CARD, card_from, read_card
from kabale._formats.text import Line, Source, lines_of, quoted
from kabale._rules.cards import Card
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move

_FLAGS = re.IGNORECASE | re.ASCII
_WORDS = (DRAW, REDEAL, RESERVE)
_MOVE = re.compile(
    rf"""(?: (?P<word> {"|".join(_WORDS)} )
           | (?P<card> {CARD.replace(" ", "[ ]")} ) \s*+ (?: --?>? | → | to\s ) \s*+
             (?: (?:column|col)? \s*+ (?P<column> [1-7] ) | (?:(?:its|the)\s+)? f(?:oundation)? )
         ) (?! [0-9a-z-] )
         (?: [ \t]*+ = [ \t]*+ (?P<shown> [^\s,;|."'/]*+ (?: [ ]*+/[ ]*+ [^\s,;|."'/]*+ )*+ ) )?""",
    _FLAGS | re.VERBOSE,
)
_BETWEEN = re.compile(
    r"""(?: [\s,;|."']++ | [0-9]{1,6}[.):] | ^[0-9]{1,6}(?=[\s,;"]+[^\s,;"])
          | ^[-*•][ ] | ^moves?: )*+""",
    _FLAGS | re.VERBOSE | re.MULTILINE,
)
"""Separators, and what may stand before a move: its number, a bullet or a label."""
_NOTE = re.compile(r"\([^()]*\)")
_FIRST_STEP = re.compile(r"1[.)] ")
_MOVE_LIKE = re.compile(
    rf"{CARD}\s*+(?:-|→|to\s)|\b\w\w\w?-\w\b|\b(?:draw(?![ :=]*+[0-9]++(?![cdhs♣♦♥♠]))|redeal)\b",
    _FLAGS,
)


class Turn(NamedTuple):
    """A move, and the cards that the player says it showed."""

    move: Move
    shown: tuple[Card, ...] = ()


def read_moves(source: Source) -> list[Move]:
    """Read a list of moves from text or a `Path`. Words in round brackets are notes."""
    return [turn.move for turn in read_turns(source)]


def turn_from(word: str) -> Turn:
    """From `9C-4` or `9C-4=6D`."""
    move, equals, shown = str(word).partition("=")
    return Turn(Move(move), _cards_shown(shown) if equals else ())


def _cards_shown(names: str) -> tuple[Card, ...]:
    try:
        return tuple(read_card(name.strip()).card for name in names.split("/"))
    except InputError as error:
        raise InputError(f"after = come the cards that the move showed, and {error}") from None


def read_turns(source: Source) -> list[Turn]:
    lines = lines_of(source)
    if lines and lines[0].text[0] in "{[":
        return _read_json(lines)
    texts = dict(lines)
    text = "\n".join(texts.get(number, "") for number in range(1, max(texts, default=0) + 1))
    text = _NOTE.sub(lambda note: " " + "\n" * note[0].count("\n"), text)
    lines = [Line(number, line.strip()) for number, line in enumerate(text.split("\n"), start=1)]
    return _read(_after_heading(lines))


def _read_json(lines: list[Line]) -> list[Turn]:
    if lines[0].text.startswith("['"):  # as Python prints a list
        lines = [Line(number, text.replace("'", '"')) for number, text in lines]
    value = parse_json(lines)
    moves = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError('moves in JSON are a list of strings, alone or under the key "moves"')
    return _read([Line(lines[0].number, " ".join(" ".join(moves).split()))])


def _after_heading(lines: list[Line]) -> list[Line]:
    """Skip a title, or all that `solve` prints above its steps, but nothing that may be a move."""
    for index, line in enumerate(lines):
        if _FIRST_STEP.match(line.text):
            return lines[index:]
        if _MOVE_LIKE.search(line.text) or _MOVE.fullmatch(line.text):
            break
    return list(dropwhile(_is_title, lines)) or lines


def _is_title(line: Line) -> bool:
    words = re.findall(r"[^\W\d]{3,}", line.text.lower())
    return not line.text or (
        bool(words)
        and not _MOVE_LIKE.search(line.text)
        and not get_close_matches(words[0], _WORDS, cutoff=0.7)
    )


def _read(lines: list[Line]) -> list[Turn]:
    text, at = "\n".join(line.text for line in lines), 0
    moves: list[Turn] = []
    while (at := _skip(text, at)) < len(text):
        match = _MOVE.match(text, at)
        if not match:
            token = re.split(r"[\s,;]", text[at : at + 50])[0]
            raise lines[text.count("\n", 0, at)].error(
                f"{quoted(token)} is not a move (it would be move {len(moves) + 1}): write a card "
                "and a column from 1 to 7 (9C-4), a card and F for its foundation (9C-F), "
                "or draw, redeal or reserve"
            )
        move = Move(match["word"] or f"{card_from(match['card'])}-{match['column'] or 'F'}")
        moves.append(Turn(move, () if match["shown"] is None else _cards_shown(match["shown"])))
        at = match.end()
    return moves


def _skip(text: str, at: int) -> int:
    match = _BETWEEN.match(text, at)
    return match.end() if match else at
