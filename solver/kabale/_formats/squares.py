"""Read a fresh Scorpion deal without labels: a square of seven by seven, and three cards more."""

from kabale._errors import InputError
from kabale._formats import rows_or_columns
from kabale._formats.labels import entries_of
from kabale._formats.piles import Piles, cards_of
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import Written, number_of_cards, read_cards
from kabale._rules.moves import COLUMNS

_SQUARE, _RESERVE = [COLUMNS] * COLUMNS, [3]


def fits(sheet: Sheet) -> bool:
    counts = [number_of_cards(line) for line in sheet.lines]
    return (
        sheet.game._traits.talon == "reserve"
        and counts in (_RESERVE + _SQUARE, _SQUARE + _RESERVE)
        and len(entries_of(sheet.lines)) == 1
    )


def read(sheet: Sheet) -> Reading:
    reserve, *grid = sorted(sheet.lines, key=number_of_cards)
    is_as_dealt = reserve is sheet.lines[-1]
    if sheet.order == "dealt" and is_as_dealt:
        sheet = sheet._replace(order="rows")
    if sheet.order in ("dealt", "minimal"):
        raise InputError(
            f"these lines are not a list for --order {sheet.order}: "
            "use --order columns or --order rows"
        )
    lines = [read_cards(line) for line in grid]

    def reading(columns: list[list[Written]]) -> Reading:
        return Reading(Piles(columns, cards_of(read_cards(reserve))).position(sheet.game))

    ways = {
        "columns": lambda: reading(lines),
        "rows": lambda: reading([list(column) for column in zip(*lines, strict=True)]),
    }
    return rows_or_columns.choose(sheet, grid, ways, usual="rows" if is_as_dealt else None)
