"""A table, as a spreadsheet or pandas saves it, with a deal in each row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, TextIO, cast

from kabale._errors import InputError
from kabale._formats.decks import bare, is_surely_a_name
from kabale._formats.labels import label_of
from kabale._formats.numbered_cards import is_whole_deck, numbers_in, seems_numbered
from kabale._formats.spelling import number_of_cards
from kabale._formats.text import Line
from kabale._rules.cards import DECK

NUMBER = re.compile(r"[0-9]{1,20}(?:[,_][0-9]{3})*+([.,]0++|\.[0-9]++e\+[0-9]++)?")
_NAMED_DEAL = re.compile(r"deals?([ _]?(number|no\.?))?")
KEPT = "input_"
"""In a run's rows, it stands before the name of a user's column that one of kabale's has too."""
_NO_DEAL_OR_RULE = re.compile(r"strategy|numbering|made_by|(?:fair_)?(?:moves|steps)|solution")
"""Headers. The names of strategies may be any text, and moves have both cards and draws."""
_QUOTED_CELL = re.compile(r'(?<![^\n\t;,])"(?:[^"]|""){0,5000}+"(?![^\n\t;,])')
_PLACE = re.compile(r"(\D*+)([0-9]{1,2})")
_HEAD_LINES = 99
"""So many lines tell a table's shape."""


class RuleColumn(NamedTuple):
    rule: str
    words: str
    """They state the rule when a cell follows them."""


_RULE_COLUMNS = {
    r"draws?|drawn|turn|flip": RuleColumn("draw", "draw"),
    r"pass(?:es|(?=limit))": RuleColumn("passes", "max passes"),
    r"redeal(?:s|(?=limit))": RuleColumn("passes", "max redeals"),
    r"worry(?:ing)?back": RuleColumn("worry_back", "worry back"),
    r"keepsuits": RuleColumn("keep_suits", "keep suits"),
    **{rule: RuleColumn(rule, rule) for rule in ("spaces", "build", "hidden", "reserve")},
}
"""By the pattern of the main word of their headers."""
_BEFORE_A_RULE = "n|num|number|of|max|maximum|allow|stock|cards?|per|to"
_AFTER_A_RULE = "n|num|number|count|size|mode|type|rule|limit|allowed|cards"
"""The words that may stand around it, as in `cards per draw`, `numPasses` and `draw_type`."""
_RULE_HEADERS = {
    re.compile(f"(?:{_BEFORE_A_RULE}){{0,4}}(?:{word})(?:{_AFTER_A_RULE}){{0,2}}"): column
    for word, column in _RULE_COLUMNS.items()
}

Cells = list[str]


@dataclass(frozen=True)
class Table:
    """What the head of a file tells of its table. Columns go by their indexes."""

    delimiter: str
    above: list[str]
    """The lines above the header."""
    top: int
    """The header's line, or 0 if there is none."""
    typed_header: Cells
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

    @property
    def names_its_deals(self) -> bool:
        return bool(_named(self.header))

    def name_of(self, column: int) -> str:
        """Its header, which may be empty, as it was before any run kept the column."""
        name = self.header[column] if column < len(self.header) else ""
        return re.sub(f"^({KEPT})+", "", name)

    def holds_no_deal(self, column: int) -> bool:
        """Nor any rule, whatever its cells look like."""
        return bool(_NO_DEAL_OR_RULE.fullmatch(self.name_of(column)))

    def cells(self, blocks: Iterator[str]) -> Iterator[Cells]:
        """Those of each line below the header, from the whole file."""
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
    name = re.sub("[ _-]", "", header)
    return next((each for names, each in _RULE_HEADERS.items() if names.fullmatch(name)), None)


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
    for delimiter in _delimiters(lines.values()):
        rows = {n: _split(line, delimiter) for n, line in lines.items()}
        with_deals = [n for n, row in rows.items() if _has_deals(row)]
        has_header = any(map(_is_surely_a_header, rows.values()))
        body = [n for n in with_deals if has_header or _filled(rows[n]) > 1]
        named = [n for n, row in rows.items() if n not in with_deals and _named(row)]
        if not with_deals or 2 * len(body) < len(with_deals) or (is_board and not named):
            continue
        top = named[0] if named else _header_line({n: rows[n] for n in rows if n < with_deals[0]})
        header = rows.get(top, [])
        sample = [rows[n] for n in body if n > top]
        if _is_a_list_of_decks(header, sample):
            continue
        width = max(map(len, rows.values()))
        above = texts[: top - 1] + texts[top : with_deals[0] - 1] if top else texts[: body[0] - 1]
        typed = next(csv.reader([lines[top]], delimiter=delimiter)) if top else []
        deal_columns = _deal_columns(header, sample)
        return Table(delimiter, above, top, typed, header, sample, width, deal_columns)
    return None


def _delimiters(lines: Collection[str]) -> list[str]:
    """In the order to try them. One that few lines have is more likely part of a cell."""
    counts = {each: sum(each in line for line in lines) for each in "\t;,"}
    return sorted(counts, key=lambda each: 2 * counts[each] < max(counts.values()))


def _split(line: str, delimiter: str) -> Cells:
    return [bare(cell).lower() for cell in next(csv.reader([line], delimiter=delimiter))]


def _filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def _named(header: Cells) -> list[int]:
    return [index for index, cell in enumerate(header) if _NAMED_DEAL.fullmatch(cell)]


def _header_line(above_deals: dict[int, Cells]) -> int:
    """The last, or 0 if there is none. But a line of units must not hide a header of rules."""
    last = max(above_deals, default=0)
    of_rules = [
        number
        for number, cells in above_deals.items()
        if _is_surely_a_header(cells) and _filled(cells) >= _filled(above_deals[last])
    ]
    return max(of_rules, default=last)


def _is_surely_a_header(cells: Cells) -> bool:
    """Below it, a row may have nothing but its deal."""
    has_known_name = any(map(rule_under, cells)) or bool(_named(cells))
    return _filled(cells) > 1 and has_known_name and not _has_deals(cells)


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


def holds_a_deck(cell: str) -> bool:
    """As cards, as numbers, as a deck string or as another program's name for it."""
    line = Line(0, cell)
    has_cards = len(cell) > 100 and number_of_cards(line) > len(DECK) // 2
    is_long_number = cell.isdigit() and not NUMBER.fullmatch(cell)
    return has_cards or is_long_number or seems_numbered(cell) or is_surely_a_name(line)


def _is_a_deal(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or holds_a_deck(cell)


def _is_a_card(cell: str) -> bool:
    return len(cell) < 20 and number_of_cards(Line(0, cell)) == 1


def _deal_columns(header: Cells, sample: list[Cells]) -> list[int]:
    """The one named `deal`, or the only one of deals. Plain numbers give way to any other deals."""
    columns = list(zip_longest(*sample, fillvalue=""))
    of_cards = [n for n, cells in enumerate(columns) if _most(map(_is_a_card, cells))]
    if len(of_cards) > len(DECK) // 2:
        return _in_order(of_cards, header)
    of_numbers = _numbered_columns(header, sample)
    if of_numbers:
        return _in_order(of_numbers, header)
    if any(map(_may_be_a_card_a_cell, sample)):
        raise InputError(
            "these rows seem to have a card in each cell, but not as kabale reads cards: write a "
            "rank (A, 2 to 10, T, J, Q, K) and a suit (C, D, H, S), as in 9C; or for "
            "--numbered-cards, put the numbers 0 to 51 or 1 to 52 in 52 columns side by side"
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


def _numbered_columns(header: Cells, sample: list[Cells]) -> list[int]:
    """The 52 side by side in which most rows have a numbered deck, or none.

    An id beside them may happen to equal the card at their other end, and then the headers tell.
    """
    decks_from: Counter[int] = Counter()
    for row in sample:
        if len(row) >= len(DECK):
            numbers = [(numbers_in(cell) or [-1])[0] for cell in row]
            starts = range(len(numbers) - len(DECK) + 1)
            decks_from.update(at for at in starts if is_whole_deck(numbers[at : at + len(DECK)]))
    most = max(decks_from.values(), default=0)
    found = [list(range(at, at + len(DECK))) for at, decks in decks_from.items() if decks == most]
    if len(found) > 1:
        found = [columns for columns in found if _places(columns, header)]
        if len(found) != 1:
            raise InputError("it is unclear which 52 columns hold the cards: head them c1 to c52")
    return found[0] if found else []


def _in_order(of_cards: list[int], header: Cells) -> list[int]:
    """Headers such as `card1` to `card52` give the order, even if the columns were sorted."""
    places = _places(of_cards, header)
    return sorted(of_cards, key=places.__getitem__) if places else of_cards


def _places(columns: list[int], header: Cells) -> dict[int, int]:
    """The number in each one's header, if they all have one after the same word."""
    places = {
        column: place
        for column, name in enumerate(header)
        if column in columns and (place := _PLACE.fullmatch(name))
    }
    if len(places) < len(columns) or len({place[1] for place in places.values()}) > 1:
        return {}
    return {column: int(place[2]) for column, place in places.items()}


def _may_be_a_card_a_cell(row: Cells) -> bool:
    are_codes = len(set(row)) >= len(DECK) and _most(len(cell) < 4 for cell in row)
    return are_codes or sum(map(_is_a_card, row)) > len(DECK) // 2


def _most(answers: Iterator[bool]) -> bool:
    counted = list(answers)
    return 2 * sum(counted) > len(counted)
