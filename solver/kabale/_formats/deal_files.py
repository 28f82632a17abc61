"""A file of many deals: one on each line, or boards with blank lines between them.

It may have millions, so the plainest spellings are read in bulk. The rest go to `read_deal`.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._errors import InputError
from kabale._formats.deal_names import is_surely_a_name
from kabale._formats.deck_strings import DECK_DIGITS
from kabale._formats.reading import read_deal
from kabale._formats.sheet import Reading
from kabale._formats.text import Line, lines_of
from kabale._rules.cards import DECK, KING
from kabale._rules.deals.numberings import is_deal_name
from kabale._rules.game import Game

Entry = tuple[int, str]
"""The number of a deal's first line, and its text."""

_HEADER = re.compile(r"(deal|seed|number|deck|game)s?( numbers?)?", re.IGNORECASE)
_TABLE_HEADER = re.compile(rf'(.*[,;\t])?"?{_HEADER.pattern}"?([,;\t].*)?', re.IGNORECASE)
_FAILED_CELL = re.compile(r'"?#(N/A|[A-Z/0]+[!?])[",;]*')
_SPACED_CARDS = 3 * len(DECK) - 1  # characters
_LONGER_THAN_A_PILE = 85  # letters, digits and suit signs
_MOST_LINES = 2000  # of one deal
_NO_CARD = 63

_TOO_LONG = "?" * DECK_DIGITS


def _table(words: Iterable[str], meanings: range, kind: str) -> NDArray[np.uint8]:
    table = np.full(1 << 16, _NO_CARD, np.uint8)
    table[np.frombuffer("".join(words).encode(), kind)] = meanings
    return table


_CARD_OF_PAIR = _table(DECK, range(len(DECK)), "<u2")
_RANK_OF_PAIR = _table((f"{rank + 1:02}" for rank in range(KING)), range(KING), "<u2")
_SUIT_OF_DIGIT = _table("1234", range(0, len(DECK), KING), "u1")


def entries(stream: Any) -> Iterator[Entry]:
    """The deals in a binary stream."""
    stream = io.BufferedReader(stream)
    lines = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "replace")
    board: list[str] = []
    start, last_alone, is_first = 0, -1, True
    for number, line in enumerate(lines, start=1):
        text = line.strip()
        if not board and (text.isdigit() or len(text) == _SPACED_CARDS) and text[0].isalnum():
            last_alone, is_first = number, False
            yield number, text
            continue
        bare = _bare(line)
        if _FAILED_CELL.fullmatch(text):
            raise InputError(f"line {number}: {text} is a spreadsheet's error, not a deal")
        if is_first and bare and _TABLE_HEADER.fullmatch(text) and not _HEADER.fullmatch(bare):
            raise InputError(f"line {number}: this is a table: keep only its column of deals")
        is_alone = _stands_alone(bare)
        if board and (not text or is_alone or len(board) == _MOST_LINES):
            yield _board(start, board, follows_a_deal=last_alone == start - 1)
            board = []
        if is_alone:
            last_alone = number
            yield number, text
        elif board or (bare and not (is_first and _HEADER.fullmatch(bare))):
            start = start if board else number
            board.append(line)
        is_first = is_first and not bare
    if board:
        yield _board(start, board, follows_a_deal=last_alone == start - 1)


def _bare(line: str) -> str:
    if "\0" in line:
        raise InputError("it is not text: save it as plain text")
    return " ".join(each.text for each in lines_of(line)).strip("\"',; \t")


def _stands_alone(bare: str) -> bool:
    """Above a board, `Date: 2024` is a title."""
    is_name = is_surely_a_name(Line(0, bare)) or (is_deal_name(bare) and ":" not in bare)
    is_long = len(re.sub(r"[^\w♣♦♥♠♧♢♡♤]", "", bare)) > _LONGER_THAN_A_PILE
    return is_name or is_long or "greenfelt.net" in bare


def _board(start: int, lines: list[str], follows_a_deal: bool) -> Entry:
    if follows_a_deal and len(lines) > 2:
        raise InputError(f"line {start}: this is no deal by itself, and a board needs a blank line")
    return start, "".join(lines)


def read_entry(game: Game, entry: Entry, order: str | None) -> Reading:
    start, text = entry
    lines = [Line(start - 1 + number, spaced) for number, spaced in lines_of(text)]
    try:
        return read_deal(game, lines, order or ("dealt" if len(lines) == 1 else None))
    except InputError as error:
        where = "" if re.match(r"lines? [0-9]", str(error)) else f"line {start}: "
        raise InputError(f"{where}{error}") from None


def plain_decks(texts: Iterable[str]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The decks of deck strings and of lists such as `9S 7S ...`, and which texts are just that."""
    fitted = (text.ljust(DECK_DIGITS) if len(text) <= DECK_DIGITS else _TOO_LONG for text in texts)
    data = "".join(fitted).encode("ascii", "replace")
    cells = np.frombuffer(data, [("pair", "<u2"), ("last", "u1")]).reshape(-1, len(DECK))
    pairs, last = cells["pair"], cells["last"]
    decks = _CARD_OF_PAIR.take(pairs)
    decks[(last != ord(" ")) & (last != ord(","))] = _NO_CARD
    if (rows := np.flatnonzero(decks[:, 0] == _NO_CARD)).size:
        numbers = _RANK_OF_PAIR.take(pairs[rows]) + _SUIT_OF_DIGIT.take(last[rows])
        decks[rows] = np.minimum(numbers, _NO_CARD)
    return decks, np.bitwise_or.reduce(np.int64(1) << decks, axis=1) == (1 << len(DECK)) - 1
