"""Read moves in our own notation, as people type them and as `kabale solve` prints them."""

import re
from itertools import pairwise
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.spelling import CARD, card_from
from kabale._formats.text import Line, quoted
from kabale._formats.turns import MOST_MOVES, Step, Turn, cards_shown
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move

_FLAGS = re.IGNORECASE | re.ASCII | re.VERBOSE
_TIMES = r"[x*\u00d7]"
_COUNT = rf"(?: {_TIMES} [ ]? [1-9][0-9]? | [1-9][0-9]? [ ]? (?: {_TIMES} | times ) )"
_NAMED = r"""[^\s,;|."'/]*+"""
MOVE = re.compile(
    rf"""(?: (?P<before> {_COUNT} ) [ ]*+ {DRAW}
           | {DRAW} [ ]*+ (?P<after> {_COUNT} )
           | (?P<word> {DRAW} | {REDEAL} | {RESERVE} )
           | (?P<card> {CARD.replace(" ", "[ ]")} ) \s*+ (?: --?>? | → | to\s ) \s*+
             (?: (?:column|col)? \s*+ (?P<column> [1-7] ) | (?:(?:its|the)\s++)? f(?:oundation)? )
         ) (?! [0-9a-z-] )
         (?: [ \t]*+ = [ \t]*+ (?P<shown> {_NAMED} (?: [ ]*+ / [ ]*+ {_NAMED} )*+ ) )?""",
    _FLAGS,
)
_BETWEEN = re.compile(
    rf"""(?: [\s,;|."']++ | (?P<step> [0-9]{{1,6}} ) [.):]
           | ^ (?! {_COUNT} [ ]*+ {DRAW} ) (?P<bare> [0-9]{{1,6}} ) (?= [\s,;"]++ [^\s,;"] )
           | ^[-*•][ ] | ^moves?: )*+""",
    _FLAGS | re.MULTILINE,
)
"""Separators, and what may stand before a move: its number, a bullet or a label."""
_COUNT_AND_FULL_STOP = re.compile(rf"{DRAW} [ ]++ ([0-9]++) \. $", _FLAGS | re.MULTILINE)
_NOTE = re.compile(r"\(([^()]*+)\)")
_LIKE_A_COUNT = re.compile(
    rf"{_COUNT} | [0-9]++ (?: [ ](?:more|draws) )? | twice | thrice | \w++[ ]times",
    _FLAGS,
)


class _Number(NamedTuple):
    """A number that stands before a move."""

    value: int
    is_bare: bool
    move: Move
    at: int


def without_notes(text: str) -> str:
    """Words in round brackets are notes, unless they say how many times to draw."""

    def kept(note: re.Match[str]) -> str:
        before, after = (
            text[max(note.start() - 8, 0) : note.start()],
            text[note.end() : note.end() + 8],
        )
        is_by_draw = before.lower().rstrip(" ").endswith(DRAW) or (
            after.lower().lstrip(" ").startswith(DRAW) and not note[1].strip().isdigit()
        )
        if is_by_draw and _LIKE_A_COUNT.fullmatch(note[1].strip()):
            return f" {note[1]} "
        return " " + "\n" * note[0].count("\n")

    if text.count("(") > MOST_MOVES:
        raise InputError(
            f"the input has over {MOST_MOVES:,} brackets, far more than any game needs"
        )
    return _NOTE.sub(kept, text)


def read(lines: list[Line]) -> list[Step]:
    text, at = "\n".join(line.text for line in lines), 0
    turns, numbers = list[Step](), list[_Number]()
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        if not (match := MOVE.match(text, gap.end())):
            raise _no_move(lines[text.count("\n", 0, gap.end())], text[gap.end() :], len(turns) + 1)
        turns += (written := _turns(match))
        if number := gap["bare"] or gap["step"]:
            numbers.append(_Number(int(number), bool(gap["bare"]), written[0].move, gap.end()))
        if len(turns) > MOST_MOVES:
            raise InputError(f"there are over {MOST_MOVES:,} moves, far more than any game needs")
        at = match.end()
    if len(numbers) < 2 and (stray := _COUNT_AND_FULL_STOP.search(text)):
        raise _no_move(lines[text.count("\n", 0, stray.start())], stray[1], len(turns) + 1)
    if count := _count_among(numbers, len(turns)):
        raise lines[text.count("\n", 0, count.at)].error(
            f"'{count.value} draw' may number the move or count draws: write 'draw' for one draw, "
            f"or 'draw x{count.value}' for {count.value}"
        )
    return turns


def _turns(match: re.Match[str]) -> list[Turn]:
    shown = () if match["shown"] is None else cards_shown(match["shown"])
    if count := match["before"] or match["after"]:
        if shown:
            raise InputError(f"{quoted(match[0])}: name the cards of each draw by themselves")
        return [Turn(DRAW)] * int(re.sub("[^0-9]", "", count))
    return [
        Turn(Move(match["word"] or f"{card_from(match['card'])}-{match['column'] or 'F'}"), shown)
    ]


def _no_move(line: Line, rest: str, number: int) -> InputError:
    token = re.split(r"[\s,;]", rest[:50])[0]
    return line.error(
        f"{quoted(token)} is not a move (it would be move {number}): write a card and a column "
        "from 1 to 7 (9C-4), a card and F for its foundation (9C-F), or draw, redeal or reserve; "
        "three draws are 'draw x3'"
    )


def _count_among(numbers: list[_Number], moves: int) -> _Number | None:
    """A bare number before `draw` that may be a count, since it is no part of a numbering."""
    values = [number.value for number in numbers]
    is_rising = all(low < high for low, high in pairwise(values))
    numbers_them_all = 0 < moves == len(values) == values[-1] - values[0] + 1
    is_list = numbers_them_all and (values[0] <= 1 or moves > 2)
    if is_rising and (is_list or any(number.move is not DRAW for number in numbers)):
        return None
    return next((n for n in numbers if n.is_bare and n.move is DRAW and n.value > 1), None)
