"""Find the columns of a text board. Lines that nothing numbers are tried as columns and as rows."""

from kabale._errors import InputError
from kabale._formats import upright
from kabale._formats.labels import Entry
from kabale._formats.piles import Columns, position_of
from kabale._formats.spelling import number_of_cards, read_cards
from kabale._formats.text import Line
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
        return _position(game, upright.columns_of(game, lines, order, heading), entries)
    if order == "columns" or not upright.may_be_rows(lines):
        return _position(game, list(map(read_cards, lines)), entries)
    return _either_way(game, lines, entries, is_wrapped=not set(lines) <= set(as_typed))


def _either_way(game: Game, lines: list[Line], entries: list[Entry], is_wrapped: bool) -> Position:
    """The position, if the lines give exactly one."""
    found, faults = {}, []
    for way in "columns", "rows":
        try:
            columns = upright.columns_of(game, lines) if way == "rows" else map(read_cards, lines)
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
        return upright.columns_of(game, rows, order)
    return [read_cards(_joined([entry.line, *entry.following])) for entry in numbered]


def _take_tableau(game: Game, entries: list[Entry], holder: Entry, order: str | None) -> list[Line]:
    """Take the last of the holder's lines. Any that stay are the rest of its own pile."""
    lines, labels = holder.following, {entry.kind for entry in entries} - _TABLEAU
    is_bare_label = holder.kind in _CARD_PILES and not holder.line.text
    if is_bare_label and not upright.may_be_rows(lines) and upright.may_be_rows(lines[1:]):
        kept, tableau = lines[:1], lines[1:]
    elif order == "rows" or holder.kind == "heading" or upright.may_be_rows(lines):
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
