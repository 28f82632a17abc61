"""A file of many deals, which may have millions: a list, boards, or a table."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from kabale._errors import InputError
from kabale._formats.deal_tables import NUMBER, Table, table_at
from kabale._formats.decks import bare, is_name, is_surely_a_name
from kabale._formats.labels import is_remark, label_of
from kabale._formats.notation import Notation
from kabale._formats.numbered_cards import numbers_in
from kabale._formats.other_cells import OtherCells
from kabale._formats.other_formats import parse_json
from kabale._formats.spelling import number_of_cards
from kabale._formats.stated_rules import TITLE, with_stated_rules
from kabale._formats.table_rows import rows_of
from kabale._formats.text import (
    FAILED_CELL,
    MAX_SIZE,
    NOT_TEXT,
    Line,
    lines_of,
    opened,
    quoted,
    text_of,
)
from kabale._rules.cards import DECK
from kabale._rules.deals.numberings import NUMBERINGS, without_decimals
from kabale._rules.game import Game


class Entry(NamedTuple):
    line: int
    """Where the deal starts."""
    deal: Any
    """Its text, a `Shuffle`, or an item of a list in Python."""
    game: Game
    cells: Sequence[str] = ()
    """In a table, all of its row."""


_Texts = Iterator[tuple[int, str]]
"""For each deal, the number of its first line and its text."""

_BLOCK = 1 << 16
_MAX_JSON = 100 * MAX_SIZE
_MAX_LINES = 2000
_HEADER = re.compile(r"(deal|seed|number|deck|game)s?( numbers?)?", re.IGNORECASE)
_OTHER_PROGRAM = re.compile("|".join(sorted(NUMBERINGS.keys() - {"kabale", "exact"})))
_SPACED_CARDS = 3 * len(DECK) - 1  # characters
_FROM_GENERATE = re.compile(r'\s*+\{[^\[]{0,999}?(\[[^\]]*+\][^\[]*?)?"deals": *+\[')


class DealFile(str):
    """A file's name, or `-`. It is read only once, so a pipe can give its rules and its deals."""

    chosen: Collection[str] = ()
    """The rules that the user's flags give, even if they are the usual ones."""

    @cached_property
    def _start(self) -> tuple[str, Iterator[str]]:
        blocks = _blocks(self)
        return next(blocks, ""), blocks

    @cached_property
    def _table(self) -> Table | None:
        head = self._start[0]
        return None if _FROM_GENERATE.match(head) else table_at(head)

    def game(self, game: Game, given: Collection[str]) -> Game:
        """The game under the rules that are stated at the top."""
        head = text_of(self._start[0][:_BLOCK])
        top = text_of(self._table.titles) if self._table else _through_first_deal(head)
        own_titles = [title[0] for title in TITLE.finditer(head.lower())]
        return with_stated_rules(game, "\n".join([*own_titles, top]), given)

    @property
    def headers(self) -> list[str]:
        """For a table, the header of each column as it was typed. It may be empty."""
        table = self._table
        if not table:
            return []
        typed = table.typed_header if len(table.typed_header) > 1 else []  # or else it is a title
        return [name.strip() for name in typed] + [""] * (table.width - len(typed))

    def entries(
        self, game: Game, notation: Notation, rules_may_vary: bool = False
    ) -> Iterator[Entry]:
        """If `rules_may_vary`, a table's cells give the rules that nothing else has changed."""
        head, rest = self._start
        blocks = chain([head], rest)
        self.game(game, game.rules)
        if self._table:
            fixed = {*self.chosen, *game._unusual_rules} if rules_may_vary else game.rules
            return _tabulated(game, fixed, self._table, blocks, notation)
        if _FROM_GENERATE.match(head):
            texts = _generated(blocks)
        else:
            texts = _listed(game, chain.from_iterable(block[:-1].split("\n") for block in blocks))
        return (Entry(line, notation.named(text), game) for line, text in texts)


def _through_first_deal(head: str) -> str:
    """What a later deal says of the rules is not said of the others."""
    top = []
    is_in_board = False
    for text in head.split("\n"):
        if is_in_board and not bare(text):
            break
        top.append(text)
        if not is_in_board and _stands_alone(text.strip()):
            break
        is_in_board = is_in_board or not all(map(is_remark, lines_of(text)))
    return "\n".join(top)


def _tabulated(
    game: Game, fixed: Collection[str], table: Table, blocks: Iterator[str], notation: Notation
) -> Iterator[Entry]:
    header = table.name_of(table.deal_columns[0])
    program = _OTHER_PROGRAM.search(header)
    others = OtherCells(game, fixed, table, notation)
    for row in rows_of(table, blocks, notation):
        if program and NUMBER.fullmatch(str(row.deal)):
            raise InputError(
                f"the numbers under {quoted(header)} may be another program's: "
                f"use --numbering {program[0]}, or for kabale's put the header 'deal' above them"
            )
        yield Entry(row.line, row.deal, others.game_of(row), row.cells)


def _blocks(name: str) -> Iterator[str]:
    """Each is whole lines."""
    with opened(name) as text:
        while block := text.read(_BLOCK):
            limit = _MAX_JSON if block.startswith("{") else MAX_SIZE
            rest = text.readline(limit)
            if len(rest) == limit:
                raise InputError(f"a line is over {limit // MAX_SIZE} MB, which is too long")
            if "\0" in block:
                raise InputError(NOT_TEXT)
            yield (block + rest).removesuffix("\n") + "\n"


def _generated(blocks: Iterator[str]) -> _Texts:
    text = ""
    for block in blocks:
        text += block
        if len(text) > _MAX_JSON:
            raise InputError("this JSON is over 100 MB: give the deals' numbers")
    keys = parse_json([Line(1, text)])
    for number, deal in enumerate(keys.get("deals") or [], start=1):
        yield number, json.dumps(keys | {"deals": [deal]})


def _listed(game: Game, lines: Iterator[str]) -> _Texts:
    board: list[str] = []
    last_deal = 0  # the line of the last deal: 0 before the first, and -1 after a board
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
    is_deck = is_deck or len(numbers_in(line.text)) > 50
    is_json = line.text.startswith("{") and line.text.endswith("}")
    return is_number or is_surely_a_name(line) or is_deck or is_json or len(text) > _BLOCK


def _board(game: Game, board: list[str], first: int, last_deal: int) -> tuple[int, str] | None:
    """None for comments, for the titles above the first deal, and for a title that kabale wrote."""
    text = text_of("\n".join(board))
    with_stated_rules(game, text, game.rules)
    lines = lines_of(text, first)
    if not lines or (all(map(is_remark, lines)) and (not last_deal or TITLE.match(text.lower()))):
        return None
    start = lines[0].number
    if last_deal > 0 and start == last_deal + 1 and len(lines) > 2:
        raise InputError(f"line {start}: this is no deal by itself, and a board needs a blank line")
    return start, "\n".join(board[start - first :])
