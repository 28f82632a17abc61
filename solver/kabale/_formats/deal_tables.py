"""A table, as a spreadsheet or pandas saves it, with a deal in each row of one column."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, TextIO, cast

from kabale._errors import InputError
from kabale._formats.deal_names import bare, is_surely_a_name
from kabale._formats.labels import label_of
from kabale._formats.spelling import number_of_cards
from kabale._formats.text import Line
from kabale._rules.deals.numberings import without_decimals

Entries = Iterator[tuple[int, str]]
"""For each deal, the number of its first line and its text."""

_NAMED_DEAL = re.compile(r"deals?([ _]?(number|no\.?))?")
_SUMS = {"total", "totals", "grand total", "sum", "mean", "average"}
_NUMBER = re.compile(r"[0-9]{1,20}(?:[,_][0-9]{3})*+([.,]0++|\.[0-9]++e\+[0-9]++)?")


def entries(head: str, blocks: Iterator[str]) -> Entries | None:
    """The line and the deal of each row, or None if the head of the file is not a table's."""
    numbered = enumerate(head.split("\n")[:99], start=1)
    lines = {n: line[:5000] for n, line in numbered if bare(line) and not line.startswith("# ")}
    is_board = any(label_of(Line(n, line)) or line[0] == "{" for n, line in lines.items())
    for delimiter in "\t;,":
        rows = {n: _cells(line, delimiter) for n, line in lines.items()}
        with_deals = [n for n, row in rows.items() if _has_deals(row)]
        body = [n for n in with_deals if 1 < sum(map(bool, rows[n])) < 52]
        named = [n for n, row in rows.items() if n not in with_deals and _named(row)]
        if 2 * len(body) >= len(with_deals) > 0 and (named or not is_board):
            top = named[0] if named else max([0, *(n for n in rows if n < with_deals[0])])
            width = max(map(len, rows.values()))
            column = _column(rows.get(top, ["?"]), [rows[n] for n in body if n > top])
            return _deals(_rows(blocks, delimiter, top, width), top, rows.get(top, []), column)
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    return [bare(cell).lower() for cell in next(csv.reader([line], delimiter=delimiter))]


def _named(header: list[str]) -> list[int]:
    return [index for index, cell in enumerate(header) if _NAMED_DEAL.fullmatch(cell)]


def _has_deals(cells: list[str]) -> bool:
    """For columns without names, pandas writes the header `,0,1`."""
    is_header = cells[1:] and "0,1,2,3,4,5,6,7,8,9".startswith(",".join(cells).removeprefix(","))
    return not is_header and any(map(_is_a_deal, cells))


def _is_a_deal(cell: str) -> bool:
    is_deck = len(cell) > 100 and (cell.isdigit() or number_of_cards(Line(0, cell)) > 26)
    return is_deck or bool(_NUMBER.fullmatch(cell)) or is_surely_a_name(Line(0, cell))


def _column(header: list[str], body: list[list[str]]) -> int:
    """The one named `deal`, or the only one of deals. Plain numbers give way to any other deals."""
    columns = list(zip_longest(*body, fillvalue=""))
    found = [n for n, cells in enumerate(columns) if 2 * sum(map(_is_a_deal, cells)) > len(cells)]
    numbers = tuple(map(str, range(len(body) + 1)))
    counts_rows = columns and columns[0] in (numbers[:-1], numbers[1:])
    if counts_rows and header[0] in ("", "#", "unnamed: 0"):
        found = found[1:]
    spelled_out = [n for n in found if not any(map(_NUMBER.fullmatch, columns[n]))]
    found = _named(header) or spelled_out or found
    if len(found) != 1:
        raise InputError(f"{len(found)} columns may hold deals: put the header 'deal' above one")
    return found[0]


def _rows(blocks: Iterator[str], delimiter: str, top: int, width: int) -> Iterator[list[str]]:
    import pandas as pd

    class Stream(io.TextIOBase):
        def read(self, size: int | None = -1) -> str:
            return next(blocks, "")

    as_text: Any = {"dtype": object, "na_filter": False, "encoding_errors": "surrogatepass"}
    shape: Any = {
        "sep": delimiter,
        "names": range(width),
        "skiprows": top,
        "skip_blank_lines": False,
    }
    try:
        for rows in pd.read_csv(cast(TextIO, Stream()), chunksize=8192, **shape, **as_text):
            yield from rows.to_numpy().tolist()
    except pd.errors.ParserError as error:
        raise InputError(f"this table is damaged: {str(error).split('error: ')[-1]}") from None


def _deals(rows: Iterator[list[str]], top: int, header: list[str], column: int) -> Entries:
    """kabale's own rows may name a numbering, and repeat a deal for each strategy."""
    last = "", ""
    for number, row in enumerate(rows, start=top + 1):
        deal, cells = without_decimals(bare(row[column])), dict(zip(header, row, strict=False))
        if (any(row[len(header) :]) and _named(header)) or row[0].lower() in _SUMS:
            raise InputError(f"line {number}: this row is a total, or is longer than the header")
        if (numbering := cells.get("numbering")) == "line":
            raise InputError(f"line {number}: this deal was given by its cards: use their file")
        if numbering and numbering != "kabale":
            deal = f"{numbering}:{deal}".replace(":ms:", ":ms")
        is_repeat = deal == last[0] and cells.get("strategy", "") != last[1]
        if (deal or bare("".join(row))) and not row[0].startswith("# ") and not is_repeat:
            last = deal, cells.get("strategy", "")
            yield number, deal
