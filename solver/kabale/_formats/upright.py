"""A board with its columns standing side by side, so that each line is a row."""

import re
from itertools import zip_longest
from textwrap import dedent
from typing import NamedTuple

from kabale._formats.labels import NUMBERS
from kabale._formats.spelling import Written, placed_cards
from kabale._formats.text import Line
from kabale._rules.game import Game
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights

GAP = "."
"""Stands where a column has ended. Without it, a card could slip into the column on its left."""

_GAP = re.compile(r"\.++|-++")
_BETWEEN_CELLS = "\t;|,"
_BLANK = re.compile(r"""  |\t\t|[;|,][ "]*+[;|,]|^[\t;,]|\t$""", re.MULTILINE)

Row = list[Written | None]


class _Place(NamedTuple):
    """A card or a gap, and the stretch of its line that it covers."""

    start: int
    end: int
    card: Written | None = None


def rows_of(columns: list[list[str]]) -> list[list[str]]:
    return [list(row) for row in zip_longest(*columns, fillvalue=GAP)]


def columns_of(game: Game, lines: list[Line], heading: Line | None = None) -> list[list[Written]]:
    """The columns that these rows make."""
    columns: list[list[Written]] = [[] for _ in NUMBERS]
    for depth, (line, row) in enumerate(zip(lines, _rows(game, lines, heading), strict=True)):
        for number, column, written in zip(NUMBERS, columns, row, strict=True):
            if written and len(column) < depth:
                raise line.error(f"{written.card} is under a gap in column {number}")
            column += [written] if written else []
    return columns


def skips_a_place(lines: list[Line]) -> bool:
    """Whether a card stands further right than it would if the cards were packed to the left."""
    places = _places(lines, _cell_end(lines))
    is_lined_up = _has_blanks(lines) or all(len(row) == COLUMNS for row in places)
    return is_lined_up and any(
        here.start >= above.end
        for row in places[1:]
        if sum(bool(place.card) for place in row) < COLUMNS
        for here, above in zip([place for place in row if place.card], places[0], strict=False)
    )


def _rows(game: Game, lines: list[Line], heading: Line | None) -> list[Row]:
    cell_end = _cell_end(lines)
    rows = _places(lines, cell_end)
    reached = [[depth < height for height in dealt_heights(game)] for depth in range(COLUMNS)]
    if not heading and list(map(len, rows)) == list(map(sum, reached)) and not skips_a_place(lines):
        return [  # a fresh deal, whose shape tells where each card belongs
            [row.pop(0).card if has_card else None for has_card in dealt]
            for row, dealt in zip(rows, reached, strict=True)
        ]
    guides = _guides(rows, heading, cell_end) if _has_blanks(lines) else []
    return [_spread(line, row, guides) for line, row in zip(lines, rows, strict=True)]


def _has_blanks(lines: list[Line]) -> bool:
    """Rows with one space between all their cards may have lost the blanks that lined them up."""
    return bool(_BLANK.search(dedent("\n".join(line.spaced.rstrip(" ") for line in lines))))


def _cell_end(lines: list[Line]) -> str | None:
    """What parts the cells of a spreadsheet; None if the cards are lined up with spaces."""
    return next((each for each in _BETWEEN_CELLS if lines and each in lines[0].text), None)


def _places(lines: list[Line], cell_end: str | None) -> list[list[_Place]]:
    rows = []
    for line in lines:
        text = line.spaced if cell_end else line.spaced.expandtabs()
        without_gaps = Line(line.number, _GAP.sub(lambda gap: " " * len(gap[0]), text))
        places = [
            _Place(token.start(), token.end() + card.bracketed, card)
            for token, card in placed_cards(without_gaps)
        ]
        places += [_Place(*gap.span()) for gap in _GAP.finditer(text)]
        rows.append(_measured(sorted(places, key=lambda place: place.start), text, cell_end))
    return rows


def _measured(places: list[_Place], text: str, cell_end: str | None) -> list[_Place]:
    """In a spreadsheet, places are counted in cells and not in characters."""
    if not cell_end or len(places) > COLUMNS:
        return places
    cells = [text.count(cell_end, 0, place.start) for place in places]
    return [_Place(cell, cell + 1, place.card) for cell, place in zip(cells, places, strict=True)]


def _guides(rows: list[list[_Place]], heading: Line | None, cell_end: str | None) -> list[_Place]:
    """Where the seven columns stand: under a full row, or else under their numbers."""
    if rows and len(rows[0]) == COLUMNS:
        return rows[0]
    if heading:
        text = heading.spaced if cell_end else heading.spaced.expandtabs()
        numbers = [_Place(*number.span()) for number in re.finditer("[1-7]", text)]
        return _measured(numbers, text, cell_end)
    return [_Place(cell, cell + 1) for cell in range(COLUMNS)] if cell_end else []


def _spread(line: Line, places: list[_Place], guides: list[_Place]) -> Row:
    """The row's seven places, with None where a column has ended."""
    if len(places) == COLUMNS:
        return [place.card for place in places]
    under = [
        [n for n, guide in enumerate(guides) if guide.start < end and start < guide.end]
        for start, end, _ in places
    ]
    cards = {
        found[0]: place.card for found, place in zip(under, places, strict=True) if len(found) == 1
    }
    if len(cards) != len(places):
        raise line.error(f"a row needs 7 places: each a card, or {GAP} where a column has ended")
    return [cards.get(index) for index in range(COLUMNS)]
