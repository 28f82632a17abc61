"""A board with its columns standing side by side, so that each line is a row."""

import re
from itertools import zip_longest
from textwrap import dedent

from kabale._formats.spelling import Written, number_of_cards, placed_cards
from kabale._formats.text import Line
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights

GAP = "."
"""Stands where a column has ended. Without it, a card could slip into the column on its left."""

_GAP = re.compile(r"\.++|-++|\[ *+\]")
_BLANK = re.compile(r"""  |\t\t|[;|,][ "]*+[;|,]|^[\t;,]|\t$""", re.MULTILINE)
_CELL = 24  # characters

Place = tuple[int, int, Written | None]
"""Where a card or a gap starts and ends on its line, and the card."""


def rows_of(columns: list[list[str]]) -> list[list[str]]:
    return [list(row) for row in zip_longest(*columns, fillvalue=GAP)]


def may_be_rows(lines: list[Line]) -> bool:
    """No row is empty, or longer than the one above it."""
    counts = [COLUMNS, *map(number_of_cards, lines)]
    return bool(lines) and all(counts) and counts == sorted(counts, reverse=True)


def columns_of(
    game: Game, lines: list[Line], order: str | None = None, heading: Line | None = None
) -> list[list[Written]]:
    """The columns that these rows make. A card of a short row is in the column that it is under."""
    ends = "\t;|," if len({line.text.count("|") for line in lines}) == 1 else "\t;,"  # else boxes
    cell_end = next((end for end in ends if lines and end in lines[0].text), None)
    rows = [_places(line.saying(_lined_up(line, cell_end))) for line in lines]
    label = r"[^\s,][^,]*+," if cell_end else "[0-7]"
    numbers = re.finditer(label, _lined_up(heading, cell_end)) if heading else []
    cells = [(n * _CELL, n * _CELL + _CELL) for n in range(COLUMNS) if cell_end]
    tops = [place[:2] for place in rows[0]] if rows else []
    guides = tops if len(tops) == COLUMNS else [number.span() for number in numbers] or cells
    if not _BLANK.search(dedent("\n".join(line.spaced.rstrip(" ") for line in lines))):
        guides = []  # with one space between all their cards, the rows may have lost their blanks
    if _is_fresh(game, rows, order) and not (guides and rows[-1][0][0] >= guides[1][0]):
        rows = [[*[(0, 0, None)] * (COLUMNS - len(row)), *row] for row in rows]
    columns: list[list[Written]] = [[] for _ in range(COLUMNS)]
    for depth, (line, row) in enumerate(zip(lines, rows, strict=True)):
        for index, (start, end, written) in enumerate(row):
            above = [n for n, (left, right) in enumerate(guides) if left < end and start < right]
            if len(row) != COLUMNS and len(above) != 1:
                raise line.error(f"a row needs 7 places: each a card, or {GAP} for a gap")
            column = columns[index if len(row) == COLUMNS else above[0]]
            if written and len(column) != depth:
                raise line.error(f"{written.card} is under a gap, or has no place of its own")
            column += [written] if written else []
    return columns


def _is_fresh(game: Game, rows: list[list[Place]], order: str | None) -> bool:
    """A fresh Klondike deal needs no gaps. With no marks, it could be columns from the right."""
    marks = sum(not w or w.bracketed or w.card is UNSEEN for row in rows for _, _, w in row)
    has_its_marks = marks == sum(game._traits.face_down) or (order == "rows" and not marks)
    return has_its_marks and list(map(len, rows)) == dealt_heights(game)[::-1]


def _lined_up(line: Line, cell_end: str | None) -> str:
    """A spreadsheet's cells are given one width."""
    if not cell_end:
        return line.spaced.expandtabs()
    return "".join(f"{cell.strip()},".ljust(_CELL) for cell in line.spaced.split(cell_end))


def _places(line: Line) -> list[Place]:
    cards = placed_cards(line.saying(_GAP.sub(lambda gap: " " * len(gap[0]), line.spaced)))
    places: list[Place] = [(*gap.span(), None) for gap in _GAP.finditer(line.spaced)]
    places += [(at.start() - w.bracketed, at.end() + w.bracketed, w) for at, w in cards]
    return sorted(places, key=lambda place: place[0])
