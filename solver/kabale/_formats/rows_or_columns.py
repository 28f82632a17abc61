"""Decide whether lines of cards that nothing numbers are the table's rows or its columns."""

from collections.abc import Callable

from kabale._errors import InputError
from kabale._formats.labels import is_empty_pile
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import is_marked, number_of_cards, read_cards
from kabale._formats.text import Line
from kabale._formats.upright import skips_a_place
from kabale._rules.game import Game
from kabale._rules.moves import COLUMNS

Way = Callable[[], Reading]

_NOTES = {
    "columns": "each line was read as a column; if the lines are rows, as on a screen, "
    "use --order rows (--order columns leaves this note out)",
    "rows": "the lines were read as rows, as on a screen; if each is a column, "
    "use --order columns (--order rows leaves this note out)",
}
_BY_THE_MARKS = (
    "the lines were read as rows, since only then do the face-down cards fit the rules; "
    "if each is a column, use --order columns and check --hidden"
)


def choose(sheet: Sheet, grid: list[Line], ways: dict[str, Way], usual: str | None) -> Reading:
    """Read the `grid` in the way that was asked for, or else in the way that fits.

    If both fit, the `usual` one is taken and announced. With none, the user must choose.
    """
    if sheet.order in ways:
        return ways[sheet.order]()
    if not _has_shape_of_rows(grid):
        reading = ways["columns"]()
        return reading.noting(_NOTES["columns"]) if _is_bare_square(reading, grid) else reading
    readings = _attempts(ways)
    if "rows" not in readings:
        is_doubtful = _may_be_rows_out_of_line(sheet.game, grid)
        return readings["columns"].noting(_NOTES["columns"]) if is_doubtful else readings["columns"]
    if len(grid) != COLUMNS or skips_a_place(grid):
        return (
            readings["rows"].noting(_NOTES["rows"]) if "columns" in readings else readings["rows"]
        )
    if "columns" not in readings:
        return _rows_alone(sheet.game, grid, readings["rows"])
    if usual is None:
        raise InputError("these lines may be columns or rows: use --order columns or --order rows")
    return readings[usual].noting(_NOTES[usual])


def _has_shape_of_rows(grid: list[Line]) -> bool:
    counts = [COLUMNS, *map(number_of_cards, grid)]
    return (
        bool(grid) and counts == sorted(counts, reverse=True) and not any(map(is_empty_pile, grid))
    )


def _is_bare_square(reading: Reading, grid: list[Line]) -> bool:
    """Whether wrapped lines have made seven columns of seven, with no mark to confirm them."""
    heights = {len(column) for column in reading.position.tableau}
    return heights == {COLUMNS} and not any(map(_marks, grid))


def _attempts(ways: dict[str, Way]) -> dict[str, Reading]:
    """The readings that give a position. There is at least one, or else an InputError."""
    readings, faults = {}, {}
    for name, read in ways.items():
        try:
            readings[name] = read()
        except InputError as error:
            faults[name] = str(error)
    if readings:
        return readings
    if faults["columns"] == faults["rows"]:
        raise InputError(faults["columns"])
    raise InputError(f"if the lines are columns, {faults['columns']}. If rows, {faults['rows']}")


def _may_be_rows_out_of_line(game: Game, grid: list[Line]) -> bool:
    """Whether nothing but the lost blanks of its short rows speaks against reading it as rows."""
    dealt = game._traits.face_down
    return (
        game._traits.lift == "group"
        and number_of_cards(grid[-1]) < COLUMNS
        and all(
            _marks(line) <= sum(hidden > depth for hidden in dealt)
            for depth, line in enumerate(grid)
        )
    )


def _marks(line: Line) -> int:
    return sum(map(is_marked, read_cards(line)))


def _rows_alone(game: Game, grid: list[Line], reading: Reading) -> Reading:
    """Seven lines that make no sense as columns 1 to 7."""
    if "hidden" in game._options():
        return reading.noting(_BY_THE_MARKS)
    if not any(_marks(line) for line in grid):
        raise InputError(
            "these lines may be rows, or columns from the right: for rows use --order rows, "
            "and for columns list column 1 first"
        )
    return reading
