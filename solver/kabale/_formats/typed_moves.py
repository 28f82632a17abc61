"""Read moves in our own notation, as people type them and as `kabale solve` prints them."""

import re
from itertools import pairwise
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.spelling import CARD, read_card
from kabale._formats.text import Line, quoted
from kabale._rules.cards import Card
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move

MAX_MOVES = 50_000

_FLAGS = re.IGNORECASE | re.ASCII | re.VERBOSE
_COUNT = r"(?: [x*] [ ]? [1-9][0-9]? | [1-9][0-9]? [ ]? (?: [x*] | times ) )"
_NAMED = r"""[^\s,;|."'/]*+"""
MOVE = re.compile(
    rf"""(?: (?P<before> {_COUNT} ) [ ]*+ {DRAW}
           | {DRAW} [ ]*+ (?P<after> {_COUNT} )
           | (?P<word> {DRAW} | {REDEAL} | {RESERVE} )
           | (?P<card> {CARD} ) \s*+ (?: --?>? | → | to\s ) \s*+
             (?: (?:column|col)? \s*+ (?P<column> [1-7] ) | (?:(?:its|the)\s++)? f(?:oundation)? )
         ) (?! [0-9a-z-] )
         (?: [ \t]*+ = [ \t]*+ (?P<shown> {_NAMED} (?: [ ]*+ / [ ]*+ {_NAMED} )*+ ) )?""",
    _FLAGS,
)
_BETWEEN = re.compile(
    rf"""(?: ^ [,;"]*+ (?! {_COUNT} [ ]*+ {DRAW} ) \d{{1,6}} (?= [\s,;"]++ [^\s,;"] )
           | [\s,;|."'] | \d{{1,6}} [.):]
           | ^[-*•][ ] | ^(?:moves?|solution): )*+""",
    _FLAGS | re.MULTILINE,
)
"""Separators, and what may stand before a move: its number, a bullet or a label."""
_NUMBER_OR_COUNT = re.compile(r'(?m)^[,;"]*+(?!1\b)(\d++)[\s,;"]++draw|draw[ ]++(\d++)\.$', _FLAGS)
_OFTEN = rf"{_COUNT} | [0-9]++ [ ] (?: more | draws ) | twice | thrice | \w++ [ ] times"
_BY_A_DRAW = re.compile(rf"(?<=draw)[ ]*+\(({_OFTEN}|\d++)\)|\(({_OFTEN})\)(?=[ ]*+draw)", _FLAGS)
_NAMES_PILES = re.compile(r"\b (?: w | [tf][1-7] ) \W++ (?: to[ ] )? [tf][1-7] \b", _FLAGS)


class Turn(NamedTuple):
    """A move, and the cards that the player says it showed."""

    move: Move
    shown: tuple[Card, ...] = ()


def without_notes(text: str) -> str:
    """Words in round brackets are notes, unless they say how many times to draw."""
    text = _BY_A_DRAW.sub(r" \1\2 ", text)
    return re.sub(r"\([^()]*+\)", lambda note: " " + "\n" * note[0].count("\n"), text)


def read(lines: list[Line]) -> list[Turn]:
    text, at = "\n".join(line.text for line in lines), 0
    turns, numbered = list[Turn](), list[tuple[int, Move]]()
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        if not (match := MOVE.match(text, gap.end())):
            raise _no_move(lines[text.count("\n", 0, gap.end())], text[gap.end() :], len(turns) + 1)
        turns += _turns(match)
        if numbers := re.findall("[0-9]+", gap[0]):
            numbered.append((int(numbers[-1]), turns[-1].move))
        check_count(len(turns))
        at = match.end()
    if (doubt := _NUMBER_OR_COUNT.search(text)) and not _is_a_numbering(numbered, len(turns)):
        raise lines[text.count("\n", 0, doubt.start())].error(
            f"{quoted(doubt[0])} may number a move or count draws: write 'draw' for one draw, "
            f"or 'draw x{doubt[1] or doubt[2]}' for that many"
        )
    return turns


def _is_a_numbering(numbered: list[tuple[int, Move]], moves: int) -> bool:
    """Whether the numbers rise, and stand before other moves than draws, or before every move."""
    is_rising = all(low < high for (low, _), (high, _) in pairwise(numbered))
    numbers_all = [number for number, _ in numbered] in ([*range(moves)], [*range(1, moves + 1)])
    return is_rising and (numbers_all or any(move is not DRAW for _, move in numbered))


def _turns(match: re.Match[str]) -> list[Turn]:
    shown = () if match["shown"] is None else cards_shown(match["shown"])
    if count := match["before"] or match["after"]:
        if shown:
            raise InputError(f"{quoted(match[0])}: name the cards of each draw by themselves")
        return [Turn(DRAW)] * int(re.sub("[^0-9]", "", count))
    move = match["word"] or f"{read_card(match['card']).card}-{match['column'] or 'F'}"
    return [Turn(Move(move), shown)]


def cards_shown(names: str) -> tuple[Card, ...]:
    try:
        return tuple(read_card(name.strip()).card for name in names.split("/", 20))
    except InputError as error:
        raise InputError(f"after = come the cards that the move showed, and {error}") from None


def check_count(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"there are over {MAX_MOVES:,} moves, far more than any game needs")


def _no_move(line: Line, rest: str, number: int) -> InputError:
    words = re.split(r"[\n,;]", rest[:50])[0].strip()
    fault = "names piles, and no card" if _NAMES_PILES.search(words) else "is not a move"
    return line.error(
        f"{quoted(words)} {fault} (it would be move {number}): "
        "write a card and a column from 1 to 7 (9C-4), a card and F for its foundation (9C-F), or "
        "draw, redeal or reserve; three draws are 'draw x3'. A title or a remark starts with #"
    )
