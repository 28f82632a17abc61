"""Find the columns of a text board. Lines that nothing numbers are tried as columns and as rows."""

import re
from textwrap import dedent
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.labels import Entry
from kabale._formats.piles import Columns, position_of
from kabale._formats.spelling import Written, number_of_cards, placed_cards, read_cards
from kabale._formats.text import Line
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights, has_opening_shape

HOW_TO_LABEL = {
    "reserve": "start the reserve's line with 'Reserve:', or add the line 'Reserve: dealt'",
    "stock": "start the stock's line with 'Talon:', which lists the next card first, so reverse "
    "the line if its last card is drawn first; 'Waste:' and 'Foundations:' label those piles",
}
_CARD_PILES = {"talon", "waste", "foundations"}
_RESERVE_CARDS = 3
_TABLEAU = {"", "tableau", "heading", "column"}


def read(game: Game, entries: list[Entry], order: str | None) -> Position:
    numbered = [entry for entry in entries if entry.kind == "column"]
    if numbered:
        return _position(game, _numbered(game, numbered, order), entries)
    named = [entry for kind in ("heading", "tableau") for entry in entries if entry.kind == kind]
    holder = named[0] if named else max(entries, key=lambda entry: len(entry.following))
    as_typed = list(holder.following)
    lines = _take_tableau(game, entries, holder, order)
    if holder.kind == "heading" or order == "rows":
        heading = holder.line if holder.kind == "heading" else None
        return _position(game, _columns_of_rows(game, lines, order, heading), entries)
    if order == "columns" or not _may_be_rows(lines):
        return _position(game, list(map(read_cards, lines)), entries)
    return _either_way(game, lines, entries, is_wrapped=not set(lines) <= set(as_typed))


def _either_way(game: Game, lines: list[Line], entries: list[Entry], is_wrapped: bool) -> Position:
    """The position, if the lines give exactly one."""
    found = {}
    faults = []
    for way in "columns", "rows":
        try:
            columns = _columns_of_rows(game, lines) if way == "rows" else map(read_cards, lines)
            found[way] = _position(game, list(columns), entries)
        except InputError as error:
            faults.append(str(error))
    if not found:
        both = "if the lines are columns, {}. If rows, {}".format(*faults)
        raise InputError(faults[0] if faults[0] == faults[1] else both)
    # In Scorpion, short rows without their gaps pass for columns, and wrapped ones for a square.
    is_ragged = game._traits.lift == "group" and min(map(number_of_cards, lines)) < COLUMNS
    positions = set(found.values())
    if len(positions) > 1 or (is_ragged and "columns" in found) or (is_wrapped and "rows" in found):
        raise InputError("these lines may be columns or rows: use --order columns or --order rows")
    return positions.pop()


def _numbered(game: Game, numbered: list[Entry], order: str | None) -> Columns:
    """Numbered lines are columns, unless the user says that they are rows."""
    for due, entry in enumerate(numbered, start=0 if numbered[0].number == "0" else 1):
        if entry.number and int(entry.number) != due:
            raise entry.line.error(f"this is column {entry.number}, but column {due} is next")
    if order == "rows":
        rows = [line for entry in numbered for line in (entry.line, *entry.following)]
        return _columns_of_rows(game, rows, order)
    return [read_cards(_joined([entry.line, *entry.following])) for entry in numbered]


def _take_tableau(game: Game, entries: list[Entry], holder: Entry, order: str | None) -> list[Line]:
    """Take the last of the holder's lines. Any that stay are the rest of its own pile."""
    kept, tableau = _split_off_tableau(game, entries, holder, order)
    holder.following[:] = kept
    return tableau


def _split_off_tableau(
    game: Game, entries: list[Entry], holder: Entry, order: str | None
) -> tuple[list[Line], list[Line]]:
    lines = list(holder.following)
    is_bare_label = holder.kind in _CARD_PILES and not holder.line.text
    is_above_rows = is_bare_label and not _may_be_rows(lines) and _may_be_rows(lines[1:])
    if is_above_rows and (game._traits.has_stock or number_of_cards(lines[0]) <= _RESERVE_CARDS):
        return lines[:1], lines[1:]
    if order == "rows" or holder.kind == "heading" or _may_be_rows(lines):
        return [], lines
    labels = {entry.kind for entry in entries} - _TABLEAU
    fresh = _unwrapped(lines, dealt_heights(game)) if labels == {"talon"} else None
    if fresh:
        return fresh
    is_wrapped = holder.kind in _CARD_PILES and all(map(number_of_cards, lines[:-COLUMNS]))
    if is_wrapped:
        return lines[:-COLUMNS], lines[-COLUMNS:]
    return [], lines


def _unwrapped(lines: list[Line], heights: list[int]) -> tuple[list[Line], list[Line]] | None:
    """The lines above a fresh deal's columns, and a line for each, if the last join up to them."""
    above = list(lines)
    columns: list[Line] = []
    for height in reversed(heights):
        parts: list[Line] = []
        while above and sum(map(number_of_cards, parts)) < height:
            parts.insert(0, above.pop())
        if sum(map(number_of_cards, parts)) != height:
            return None
        columns.insert(0, _joined(parts))
    return (above, columns) if all(map(number_of_cards, lines)) else None


def _joined(lines: list[Line]) -> Line:
    return lines[0].saying(" ".join(line.text for line in lines))


def _position(game: Game, columns: Columns, entries: list[Entry]) -> Position:
    """A wrapped line is joined to its pile only where it can be no other pile."""
    advice = HOW_TO_LABEL[game._traits.talon]
    labelled: dict[str, Line] = {}
    for kind, line, following, _ in entries:
        if kind in labelled.keys() - {"column", "foundations"}:
            raise line.error("this is given twice; an input holds one deal")
        if following and kind not in (*_CARD_PILES, "column"):
            raise following[0].error(f"these cards belong to no pile: {advice}")
        labelled[kind] = _joined([labelled.get(kind, line.saying("")), line, *following])
    if len(columns) > COLUMNS and "talon" not in labelled:
        raise InputError(f"there are {len(columns)} tableau piles where 7 are needed: {advice}")
    position = position_of(game, columns, labelled)
    labels = labelled.keys() - _TABLEAU
    missing = (_CARD_PILES if game._traits.has_stock else {"talon"}) - labels
    wrapped = [line for entry in entries for line in entry.following]
    if wrapped and missing and not (labels == {"talon"} and has_opening_shape(position)):
        raise wrapped[-1].error(
            "this may be more of the pile above it, or a pile that has no label: "
            f"join the lines, or give each pile its label, as in '{max(missing).title()}: -'"
        )
    return position


# Rows: the columns stand side by side.

GAP = "."
"""Stands where a column has ended. Without it, a card could slip into the column on its left."""

_GAP = re.compile(r"\.++|-++|\[ *+\]")
_BLANK = re.compile(r"""  |\t\t|[;|,][ "]*+[;|,]|^[\t;,]|\t$""", re.MULTILINE)
_CELL = 24  # characters


class Place(NamedTuple):
    """Where a card or a gap starts and ends on its line."""

    start: int
    end: int
    written: Written | None


_UNWRITTEN_GAP = Place(0, 0, None)


def _may_be_rows(lines: list[Line]) -> bool:
    """No row is empty, or longer than the one above it."""
    counts = [COLUMNS, *map(number_of_cards, lines)]
    return bool(lines) and all(counts) and counts == sorted(counts, reverse=True)


def _columns_of_rows(
    game: Game, lines: list[Line], order: str | None = None, heading: Line | None = None
) -> Columns:
    """The columns that these rows make. A card of a short row is in the column that it is under."""
    cell_end = _cell_end(lines)
    rows = [_places(line.saying(_lined_up(line, cell_end))) for line in lines]
    spans = _column_spans(lines, rows, heading, cell_end)
    if _is_fresh(game, rows, order):
        is_indented = bool(spans) and rows[-1][0].start >= spans[1][0]
        if not is_indented:
            rows = [[_UNWRITTEN_GAP] * (COLUMNS - len(row)) + row for row in rows]
    columns: Columns = [[] for _ in range(COLUMNS)]
    for depth, (line, row) in enumerate(zip(lines, rows, strict=True)):
        for index, (start, end, written) in enumerate(row):
            above = [n for n, (left, right) in enumerate(spans) if left < end and start < right]
            if len(row) != COLUMNS and len(above) != 1:
                raise line.error(f"a row needs 7 places: each a card, or {GAP} for a gap")
            column = columns[index if len(row) == COLUMNS else above[0]]
            if written and len(column) != depth:
                raise line.error(f"{written.card} is under a gap, or has no place of its own")
            if written:
                column.append(written)
    return columns


def _cell_end(lines: list[Line]) -> str | None:
    """What divides a spreadsheet's cells. Bars that differ in number from row to row are boxes."""
    has_even_bars = len({line.text.count("|") for line in lines}) == 1
    ends = "\t;|," if has_even_bars else "\t;,"
    return next((end for end in ends if lines and end in lines[0].text), None)


def _column_spans(
    lines: list[Line], rows: list[list[Place]], heading: Line | None, cell_end: str | None
) -> list[tuple[int, int]]:
    """Where each column starts and ends on a line, if the first row, a heading or cells show it."""
    if not _BLANK.search(dedent("\n".join(line.spaced.rstrip(" ") for line in lines))):
        return []  # with one space between all their cards, the rows may have lost their blanks
    if rows and len(rows[0]) == COLUMNS:
        return [(place.start, place.end) for place in rows[0]]
    if heading:
        label = r"[^\s,][^,]*+," if cell_end else "[0-7]"
        spans = [number.span() for number in re.finditer(label, _lined_up(heading, cell_end))]
        if spans:
            return spans
    if cell_end:
        return [(n * _CELL, (n + 1) * _CELL) for n in range(COLUMNS)]
    return []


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
    places = [Place(gap.start(), gap.end(), None) for gap in _GAP.finditer(line.spaced)]
    for token, written in cards:
        bracket = 1 if written.bracketed else 0
        places.append(Place(token.start() - bracket, token.end() + bracket, written))
    return sorted(places, key=lambda place: place.start)
