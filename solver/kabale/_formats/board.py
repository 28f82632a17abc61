"""Find the columns of a text board. Lines that nothing numbers are tried as columns and as rows."""

import re
from textwrap import dedent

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
_CARD_PILES, _TABLEAU = {"talon", "waste", "foundations"}, {"", "tableau", "heading", "column"}


def read(game: Game, entries: list[Entry], order: str | None) -> Position:
    if numbered := [entry for entry in entries if entry.kind == "column"]:
        return _position(game, _numbered(game, numbered, order), entries)
    named = [entry for kind in ("heading", "tableau") for entry in entries if entry.kind == kind]
    holder = named[0] if named else max(entries, key=lambda entry: len(entry.following))
    as_typed, lines = list(holder.following), _take_tableau(game, entries, holder, order)
    if holder.kind == "heading" or order == "rows":
        heading = holder.line if holder.kind == "heading" else None
        return _position(game, _columns_of_rows(game, lines, order, heading), entries)
    if order == "columns" or not _may_be_rows(lines):
        return _position(game, list(map(read_cards, lines)), entries)
    return _either_way(game, lines, entries, is_wrapped=not set(lines) <= set(as_typed))


def _either_way(game: Game, lines: list[Line], entries: list[Entry], is_wrapped: bool) -> Position:
    """The position, if the lines give exactly one."""
    found, faults = {}, []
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
    lines, labels = holder.following, {entry.kind for entry in entries} - _TABLEAU
    is_bare_label = holder.kind in _CARD_PILES and not holder.line.text
    if is_bare_label and not _may_be_rows(lines) and _may_be_rows(lines[1:]):
        kept, tableau = lines[:1], lines[1:]
    elif order == "rows" or holder.kind == "heading" or _may_be_rows(lines):
        kept, tableau = [], lines[:]
    elif labels == {"talon"} and (fresh := _unwrapped(lines, dealt_heights(game))):
        kept, tableau = fresh
    else:
        is_wrapped = holder.kind in _CARD_PILES and all(map(number_of_cards, lines[:-COLUMNS]))
        kept, tableau = (lines[:-COLUMNS], lines[-COLUMNS:]) if is_wrapped else ([], lines[:])
    lines[:] = kept
    return tableau


def _unwrapped(lines: list[Line], heights: list[int]) -> tuple[list[Line], list[Line]] | None:
    """The lines above a fresh deal's columns, and a line for each, if the last join up to them."""
    above, columns = list(lines), list[Line]()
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
    labelled, advice = dict[str, Line](), HOW_TO_LABEL[game._traits.talon]
    for kind, line, following, _ in entries:
        if kind in labelled.keys() - {"column", "foundations"}:
            raise line.error("this is given twice; an input holds one deal")
        if following and kind not in (*_CARD_PILES, "column"):
            raise following[0].error(f"these cards belong to no pile: {advice}")
        labelled[kind] = _joined([labelled.get(kind, line.saying("")), line, *following])
    if len(columns) > COLUMNS and "talon" not in labelled:
        raise InputError(f"there are {len(columns)} tableau piles where 7 are needed: {advice}")
    position, labels = position_of(game, columns, labelled), labelled.keys() - _TABLEAU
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

Place = tuple[int, int, Written | None]
"""Where a card or a gap starts and ends on its line, and the card."""


def _may_be_rows(lines: list[Line]) -> bool:
    """No row is empty, or longer than the one above it."""
    counts = [COLUMNS, *map(number_of_cards, lines)]
    return bool(lines) and all(counts) and counts == sorted(counts, reverse=True)


def _columns_of_rows(
    game: Game, lines: list[Line], order: str | None = None, heading: Line | None = None
) -> Columns:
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
    columns: Columns = [[] for _ in range(COLUMNS)]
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
