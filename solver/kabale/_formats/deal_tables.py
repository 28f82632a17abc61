"""A table, as a spreadsheet or pandas saves it, with a deal in each row."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, TextIO, cast

from kabale._errors import InputError
from kabale._formats.decks import bare, is_surely_a_name
from kabale._formats.labels import label_of
from kabale._formats.spelling import number_of_cards
from kabale._formats.text import Line
from kabale._rules.cards import DECK
from kabale._rules.deals.numberings import without_decimals

NUMBER = re.compile(r"[0-9]{1,20}(?:[,_][0-9]{3})*+([.,]0++|\.[0-9]++e\+[0-9]++)?")
_NAMED_DEAL = re.compile(r"deals?([ _]?(number|no\.?))?")
_SUMS = {"total", "totals", "grand total", "sum", "mean", "average"}
_QUOTED_CELL = re.compile(r'(?<![^\n\t;,])"(?:[^"]|""){0,5000}+"(?![^\n\t;,])')
_PLACE = re.compile(r"(\D*+)([0-9]{1,2})")
_HEAD_LINES = 99
"""So many lines tell a table's shape."""


class RuleColumn(NamedTuple):
    rule: str
    words: str
    """They state the rule when a cell follows them."""


_RULE_COLUMNS = {
    r"draw(?: ?(?:count|mode|size))?|cards per draw|turn|flip": RuleColumn("draw", "draw"),
    r"(?:max )?passes(?: allowed)?|pass limit": RuleColumn("passes", "max passes"),
    r"(?:max )?redeals(?: allowed)?": RuleColumn("passes", "max redeals"),
    r"worry(?:ing)? ?back": RuleColumn("worry_back", "worry back"),
    r"keep suits": RuleColumn("keep_suits", "keep suits"),
    **{rule: RuleColumn(rule, rule) for rule in ("spaces", "build", "hidden", "reserve")},
}
"""By the pattern of their headers."""

Cells = list[str]


class Row(NamedTuple):
    line: int
    deal: str
    """As the reader of one deal takes it."""
    cells: Cells
    """All of them, as they were typed."""


@dataclass(frozen=True)
class Table:
    """What the head of a file tells of its table. Columns go by their indexes."""

    delimiter: str
    above: list[str]
    """The lines above the header."""
    top: int
    """The header's line, or 0 if there is none."""
    header: Cells
    """In lower case."""
    sample: list[Cells]
    """The first rows, in lower case."""
    width: int
    deal_columns: list[int]
    """One, or one for each card."""

    @property
    def other_columns(self) -> list[int]:
        return [column for column in range(self.width) if column not in self.deal_columns]

    @property
    def titles(self) -> str:
        """The header is among them, since it may be the title of a table that has none."""
        return "\n".join([*self.above, *(cell for cell in self.header if not rule_under(cell))])

    def name_of(self, column: int) -> str:
        """Its header, which may be empty."""
        return self.header[column] if column < len(self.header) else ""

    def rows(self, blocks: Iterator[str]) -> Iterator[Row]:
        """From the whole file. kabale's own rows repeat a deal for each strategy."""
        is_named = bool(_named(self.header))
        last_deal = ""
        last_strategy = ""
        for line, cells in enumerate(self._cells(blocks), start=self.top + 1):
            if (is_named and any(cells[len(self.header) :])) or cells[0].lower() in _SUMS:
                raise InputError(f"line {line}: this row is a total, or is longer than the header")
            by_name = dict(zip(self.header, cells, strict=False))
            deal = self._deal(line, cells, by_name.get("numbering"))
            strategy = by_name.get("strategy", "")
            is_repeat = deal == last_deal and strategy != last_strategy
            is_blank = not deal and not bare("".join(cells))
            if not (is_repeat or is_blank or cells[0].startswith("# ")):
                last_deal = deal
                last_strategy = strategy
                yield Row(line, deal, cells)

    def _deal(self, line: int, cells: Cells, numbering: str | None) -> str:
        deal = without_decimals(" ".join([bare(cells[n]) for n in self.deal_columns]).strip())
        if numbering == "line":
            raise InputError(f"line {line}: this deal was given by its cards: use their file")
        if numbering and numbering != "kabale":
            return f"{numbering}:{deal}".replace(":ms:", ":ms")
        return deal

    def _cells(self, blocks: Iterator[str]) -> Iterator[Cells]:
        import pandas as pd

        class Stream(io.TextIOBase):
            def read(self, size: int | None = -1) -> str:
                return next(blocks, "")

        as_text: Any = {"dtype": object, "na_filter": False, "encoding_errors": "surrogatepass"}
        shape: Any = {
            "sep": self.delimiter,
            "names": range(self.width),
            "skiprows": self.top,
            "skip_blank_lines": False,
        }
        try:
            for rows in pd.read_csv(cast(TextIO, Stream()), chunksize=8192, **shape, **as_text):
                yield from rows.to_numpy().tolist()
        except pd.errors.ParserError as error:
            raise InputError(f"this table is damaged: {str(error).split('error: ')[-1]}") from None


def rule_under(header: str) -> RuleColumn | None:
    name = re.sub("[_-]", " ", header)
    return next((each for names, each in _RULE_COLUMNS.items() if re.fullmatch(names, name)), None)


def table_at(head: str) -> Table | None:
    """None if the head of the file is not a table's."""
    unbroken = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), head)
    texts = unbroken.split("\n", _HEAD_LINES)[:_HEAD_LINES]
    lines = {
        number: text[:5000]
        for number, text in enumerate(texts, start=1)
        if bare(text) and not text.startswith("# ")
    }
    is_board = any(label_of(Line(n, line)) or line[0] == "{" for n, line in lines.items())
    for delimiter in "\t;,":
        rows = {n: _split(line, delimiter) for n, line in lines.items()}
        with_deals = [n for n, row in rows.items() if _has_deals(row)]
        has_header = any(map(_is_surely_a_header, rows.values()))
        body = [n for n in with_deals if has_header or _filled(rows[n]) > 1]
        named = [n for n, row in rows.items() if n not in with_deals and _named(row)]
        if not with_deals or 2 * len(body) < len(with_deals) or (is_board and not named):
            continue
        top = named[0] if named else max((n for n in rows if n < with_deals[0]), default=0)
        header = rows.get(top, [])
        sample = [rows[n] for n in body if n > top]
        if _is_a_list_of_decks(header, sample):
            continue
        width = max(map(len, rows.values()))
        above = texts[: top - 1] + texts[top : with_deals[0] - 1] if top else texts[: body[0] - 1]
        return Table(delimiter, above, top, header, sample, width, _deal_columns(header, sample))
    return None


def _split(line: str, delimiter: str) -> Cells:
    return [bare(cell).lower() for cell in next(csv.reader([line], delimiter=delimiter))]


def _filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def _named(header: Cells) -> list[int]:
    return [index for index, cell in enumerate(header) if _NAMED_DEAL.fullmatch(cell)]


def _is_surely_a_header(cells: Cells) -> bool:
    """Below it, a row may have nothing but its deal."""
    return _filled(cells) > 1 and any(map(rule_under, cells)) and not _has_deals(cells)


def _has_deals(cells: Cells) -> bool:
    if _numbers_the_columns(cells):
        return False
    return any(map(_is_a_deal, cells)) or sum(map(_is_a_card, cells)) >= len(DECK) - 1


def _numbers_the_columns(cells: Cells) -> bool:
    """For columns without names, pandas writes `,0,1`. Cards may stand under 1 to 52."""
    counted = cells if cells[0] else cells[1:]
    if len(cells) > 1 and counted == _counting(0, len(counted)):
        return True
    places = [cell for cell in cells if cell.isdigit()]
    return places in (_counting(0, len(DECK)), _counting(1, len(DECK)))


def _counting(first: int, length: int) -> Cells:
    return [str(first + step) for step in range(length)]


def _is_a_list_of_decks(header: Cells, sample: list[Cells]) -> bool:
    """Cards between commas are no table, unless a header or another cell goes with them."""
    decks = [row for row in sample if _filled(row) >= len(DECK)]
    is_all_deck = all(_filled(row) == len(DECK) for row in decks)
    return bool(decks) and is_all_deck and _filled(header) < len(DECK)


def _is_a_deal(cell: str) -> bool:
    is_deck = len(cell) > 100 and number_of_cards(Line(0, cell)) > len(DECK) // 2
    is_number = cell.isdigit() or bool(NUMBER.fullmatch(cell))
    return is_deck or is_number or is_surely_a_name(Line(0, cell))


def _is_a_card(cell: str) -> bool:
    return len(cell) < 20 and number_of_cards(Line(0, cell)) == 1


def _deal_columns(header: Cells, sample: list[Cells]) -> list[int]:
    """The one named `deal`, or the only one of deals. Plain numbers give way to any other deals."""
    columns = list(zip_longest(*sample, fillvalue=""))
    of_cards = [n for n, cells in enumerate(columns) if _most(map(_is_a_card, cells))]
    if len(of_cards) > len(DECK) // 2:
        return _in_order(of_cards, header)
    if any(map(_may_be_a_card_a_cell, sample)):
        raise InputError(
            "these rows seem to have a card in each cell, but not as kabale reads cards: write a "
            "rank (A, 2 to 10, T, J, Q, K) and a suit (C, D, H, S), as in 9C"
        )
    found = [n for n, cells in enumerate(columns) if _most(map(_is_a_deal, cells))]
    if header[:1] in ([""], ["#"], ["unnamed: 0"]) and columns:
        row_numbers = _counting(0, len(sample)), _counting(1, len(sample))
        found = found[1:] if list(columns[0]) in row_numbers else found
    spelled_out = [n for n in found if not any(map(NUMBER.fullmatch, columns[n]))]
    not_rules = [n for n in found if n >= len(header) or not rule_under(header[n])]
    has_lost_its_cards = any(
        name in ("cards", "deck") and not any(cells)
        for name, cells in zip(header, columns, strict=False)
    )
    found = _named(header) or spelled_out or ([] if has_lost_its_cards else not_rules)
    if len(found) != 1:
        raise InputError(f"{len(found)} columns may hold deals: put the header 'deal' above one")
    return found


def _in_order(of_cards: list[int], header: Cells) -> list[int]:
    """Headers such as `card1` to `card52` give the order, even if the columns were sorted."""
    places = {
        column: place
        for column, name in enumerate(header)
        if column in of_cards and (place := _PLACE.fullmatch(name))
    }
    if len(places) < len(of_cards) or len({place[1] for place in places.values()}) > 1:
        return of_cards
    return sorted(of_cards, key=lambda column: int(places[column][2]))


def _may_be_a_card_a_cell(row: Cells) -> bool:
    are_codes = len(set(row)) >= len(DECK) and _most(len(cell) < 4 for cell in row)
    return are_codes or sum(map(_is_a_card, row)) > len(DECK) // 2


def _most(answers: Iterator[bool]) -> bool:
    counted = list(answers)
    return 2 * sum(counted) > len(counted)
