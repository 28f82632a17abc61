"""The rows of a table: the deal in each, and the cells that go with it."""

from collections.abc import Iterator
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.deal_tables import KEPT, Cells, Table, holds_a_deck
from kabale._formats.decks import bare
from kabale._formats.notation import Notation
from kabale._rules.cards import LAST_DEAL
from kabale._rules.deals.numberings import without_decimals

_SUMS = {"total", "totals", "grand total", "sum", "mean", "average"}
_BETWEEN_LINES = " / "


class Shuffle(NamedTuple):
    """A deal of a run on `--given`."""

    view: str
    number: int


class Row(NamedTuple):
    line: int
    deal: str | Shuffle
    """As the reader of one deal takes it."""
    cells: Cells
    """All of them, as they were typed."""


def board_in_a_cell(board: str) -> str:
    return board.replace("\n", _BETWEEN_LINES)


def rows_of(table: Table, blocks: Iterator[str], notation: Notation) -> Iterator[Row]:
    """From the whole file. kabale's own rows repeat a deal for each strategy."""
    is_named = table.names_its_deals
    is_of_a_run = "verdict" in table.header
    last_deal: str | Shuffle = ""
    last_strategy = ""
    for line, cells in enumerate(table.cells(blocks), start=table.top + 1):
        if (is_named and any(cells[len(table.header) :])) or cells[0].lower() in _SUMS:
            raise InputError(f"line {line}: this row is a total, or is longer than the header")
        by_name = dict(zip(table.header, cells, strict=False))
        try:
            deal = _deal(table, cells, by_name, notation)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        strategy = by_name.get("strategy", "") if is_of_a_run else ""
        is_repeat = deal == last_deal and strategy != last_strategy
        is_blank = not deal and not bare("".join(cells))
        if not (is_repeat or is_blank or cells[0].startswith("# ")):
            last_deal = deal
            last_strategy = strategy
            yield Row(line, deal, cells)


def _deal(table: Table, cells: Cells, by_name: dict[str, str], notation: Notation) -> str | Shuffle:
    deal = without_decimals(" ".join([bare(cells[n]) for n in table.deal_columns]).strip())
    numbering = bare(by_name.get("numbering", "")).lower()
    if len(table.deal_columns) > 1:
        return deal
    if numbering == "given":
        return _shuffle(by_name.get("given"), deal)
    if numbering == "line":
        return _kept_deal(table, cells, by_name, notation)
    if numbering:
        notation = notation._replace(numbering=numbering)
    return notation.named(deal)


def _kept_deal(
    table: Table, cells: Cells, by_name: dict[str, str], notation: Notation
) -> str | Shuffle:
    """A run's row has a line's number for a deal, and the deal among the columns that it kept."""
    earlier = bare(by_name.get(f"{KEPT}deal", ""))
    if by_name.get(f"{KEPT}numbering") == "given":
        return _shuffle(by_name.get("given"), earlier)
    for column in table.other_columns:
        if holds_a_deck(cells[column].lower()) and not table.holds_no_deal(column):
            return notation.named(bare(cells[column]))
    raise InputError("this deal was given by its cards, which the row lacks: use their file")


def _shuffle(board: str | None, number: str) -> Shuffle:
    if not board:
        raise InputError("this is a shuffle of a board, but no column 'given' has that board")
    if not (number.isascii() and number.isdigit() and len(number) <= 20) or int(number) > LAST_DEAL:
        raise InputError(f"a shuffle's number is a whole number from 0 to {LAST_DEAL}")
    return Shuffle(board.replace(_BETWEEN_LINES, "\n"), int(number))
