"""A file of many deals, which may have millions: a list, boards, or a table."""

import csv
import io
import json
import re
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, TextIO, cast

from kabale._errors import InputError
from kabale._formats.decks import bare, is_name, is_surely_a_name
from kabale._formats.labels import is_remark, label_of
from kabale._formats.other_formats import parse_json
from kabale._formats.spelling import number_of_cards
from kabale._formats.stated_rules import TITLE, with_stated_rules
from kabale._formats.text import FAILED_CELL, MAX_SIZE, NOT_TEXT, Line, lines_of, opened, text_of
from kabale._rules.cards import DECK
from kabale._rules.deals.numberings import without_decimals
from kabale._rules.game import Game

Entries = Iterator[tuple[int, str]]
"""For each deal, the number of its first line and its text."""

_BLOCK, _MAX_JSON, _MAX_LINES = 1 << 16, 20 * MAX_SIZE, 2000
_HEADER = re.compile(r"(deal|seed|number|deck|game)s?( numbers?)?", re.IGNORECASE)
_SPACED_CARDS = 3 * len(DECK) - 1  # characters
_FROM_GENERATE = re.compile(r'\s*+\{[^\[]{0,999}?(\[[^\]]*+\][^\[]*?)?"deals": *+\[')


class DealFile(str):
    """A file's name, or `-`. It is read only once, so a pipe can give its rules and its deals."""

    @cached_property
    def _start(self) -> tuple[str, Iterator[str]]:
        blocks = _blocks(self)
        return next(blocks, ""), blocks

    def game(self, game: Game, given: Container[str]) -> Game:
        """The game under the rules that are stated at the top."""
        return with_stated_rules(game, text_of(self._start[0][:_BLOCK]), given)

    def entries(self, game: Game) -> Entries:
        head, rest = self._start
        blocks = chain([head], rest)
        self.game(game, game.rules)
        if _FROM_GENERATE.match(head):
            return _generated(blocks)
        lines = chain.from_iterable(block[:-1].split("\n") for block in blocks)
        return _tabulated(head, blocks) or _listed(game, lines)


def _blocks(name: str) -> Iterator[str]:
    """Each is whole lines."""
    with opened(name) as text:
        while block := text.read(_BLOCK):
            limit = _MAX_JSON if block.startswith("{") else MAX_SIZE
            if len(rest := text.readline(limit)) == limit:
                raise InputError(f"a line is over {limit // MAX_SIZE} MB, which is too long")
            if "\0" in block:
                raise InputError(NOT_TEXT)
            yield (block + rest).removesuffix("\n") + "\n"


def _generated(blocks: Iterator[str]) -> Entries:
    text = ""
    for block in blocks:
        if len(text := text + block) > _MAX_JSON:
            raise InputError("this JSON is over 20 MB: give the deals' numbers")
    keys = parse_json([Line(1, text)])
    for number, deal in enumerate(keys.get("deals") or [], start=1):
        yield number, json.dumps(keys | {"deals": [deal]})


def _listed(game: Game, lines: Iterator[str]) -> Entries:
    board: list[str] = []
    last_deal = 0
    for number, line in enumerate(chain(lines, [""]), start=1):
        text = without_decimals(line.strip()) if "." in line else line.strip()
        if not board and (text.isdigit() or len(text) == _SPACED_CARDS) and text[0].isalnum():
            last_deal = number
            yield number, text
            continue
        if re.fullmatch(FAILED_CELL, bare(text)):
            raise InputError(f"line {number}: {text} is a spreadsheet's error, not a deal")
        is_alone = text and _stands_alone(text) and not any(line[0] == "{" for line in board[:9])
        if board and (is_alone or not bare(text) or len(board) == _MAX_LINES):
            if entry := _board(game, board, number - len(board), last_deal):
                last_deal = -1
                yield entry
            board = []
        if is_alone:
            last_deal = number
            yield number, text
        elif bare(text) and (board or last_deal or not _HEADER.fullmatch(bare(text))):
            board.append(line)


def _stands_alone(text: str) -> bool:
    """Above a board, `Date: 2024` is a title."""
    line = next(iter(lines_of(text_of(text))), Line(0, ""))
    is_number = is_name(line) and not label_of(line) and not re.search("[ :] *+[0-9]", line.text)
    is_deck = len(text) > 100 and (sum(map(str.isdigit, text)) > 100 or number_of_cards(line) > 50)
    is_json = line.text.startswith("{") and line.text.endswith("}")
    return is_number or is_surely_a_name(line) or is_deck or is_json or len(text) > _BLOCK


def _board(game: Game, board: list[str], first: int, last_deal: int) -> tuple[int, str] | None:
    """None for comments, for the titles above the first deal, and for a title that kabale wrote."""
    text = text_of("\n".join(board))
    with_stated_rules(game, text, game.rules)
    lines = lines_of(text, first)
    if not lines or (all(map(is_remark, lines)) and (not last_deal or TITLE.match(text.lower()))):
        return None
    if (start := lines[0].number) == last_deal + 1 > 1 and len(lines) > 2:
        raise InputError(f"line {start}: this is no deal by itself, and a board needs a blank line")
    return start, "\n".join(board[start - first :])


# A table, as a spreadsheet or pandas saves it, with a deal in each row of one column.

_NAMED_DEAL = re.compile(r"deals?([ _]?(number|no\.?))?")
_SUMS = {"total", "totals", "grand total", "sum", "mean", "average"}
_NUMBER = re.compile(r"[0-9]{1,20}(?:[,_][0-9]{3})*+([.,]0++|\.[0-9]++e\+[0-9]++)?")


def _tabulated(head: str, blocks: Iterator[str]) -> Entries | None:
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
