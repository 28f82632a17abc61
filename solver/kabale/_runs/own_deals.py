"""The user's own deals. All are read and checked before any is played, and wait in a file."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import InputError, KabaleError
from kabale._formats.deal_files import DealFile
from kabale._formats.reading import read_deal
from kabale._formats.text import Source, quoted, text_of
from kabale._rules.cards import CARD_NUMBERS, LAST_DEAL
from kabale._rules.deals.numberings import without_decimals
from kabale._rules.game import Game, Position
from kabale._rules.openings import deck_of, is_opening
from kabale._runs.bulk_decks import plain_decks
from kabale._runs.deal_list import (
    NUMBERING_NAMES,
    UNSHUFFLED,
    UNSHUFFLED_KEY,
    DealList,
    Keys,
    keys_of,
    too_alike,
)
from kabale._solving.packing import deal, decks_of, pack
from kabale._solving.solution import check_position

_AT_ONCE = 8192
"""The digest of a list, which stored runs keep, depends on this."""
_NAME = re.compile(r"""["']?(?:([a-z]+(?::ms)?):?)?([0-9]{1,20})["',;\s]*(#.*)?""")
_GRADED = re.compile(r'(?:Deal |"deal": ")([0-9]{1,19})[:"].{0,200}\bpar\b')
_UNSHUFFLED_NAME = re.compile(rf"({'|'.join(UNSHUFFLED)})\s*:[\s#+]*[0-9]", re.IGNORECASE)
_RECORD = np.dtype([("origin", "<u8", 3), ("start", pack([]).dtype)])
"""`origin` has the `ORIGINS` columns of its row."""


class OwnDeals:
    """From a path, `-` for standard input, or numbers, texts and positions."""

    def __init__(self, game: Game, source: Any, order: str | None = None) -> None:
        is_file = isinstance(source, str | os.PathLike)
        if not is_file and not isinstance(source, Iterable):
            raise InputError(f"expected a file or a list of deals, not {quoted(repr(source))}")
        file = file_of_deals(source) if is_file else None
        name = "a list" if file is None else "standard input" if file == "-" else Path(file).name
        self._game, self._order, self._lock = game, order, threading.Lock()
        self._keys: list[Keys] = []
        self.first_under_way: int | None = None
        """The line of the first that is no fresh deal."""
        self._digest, self._spool = hashlib.sha256(), tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        try:
            count = self._take(_listed(source) if file is None else file.entries(game))
        except InputError as error:
            fault = f"{name if file == '-' else file}: {error}"
            raise InputError(fault if is_file else re.sub("^line", "item", str(error))) from None
        except OSError as error:
            raise KabaleError(f"cannot keep the deals in a temporary file: {error}") from error
        self.identity = DealList(name, count, self._digest.hexdigest(), too_alike(self._keys))
        self._keys.clear()

    def records(self, offsets: range) -> Array:
        with self._lock:
            self._spool.seek(offsets.start * _RECORD.itemsize)
            return np.frombuffer(
                bytearray(self._spool.read(len(offsets) * _RECORD.itemsize)), _RECORD
            )

    def _take(self, items: Iterator[tuple[int, Any]]) -> int:
        count = 0
        while batch := list(islice(items, _AT_ONCE)):
            records = self._records(*zip(*batch, strict=True))
            self._digest.update(records["origin"].tobytes() + records["start"]["cards"].tobytes())
            self._spool.write(records.data)
            count += len(batch)
        return count

    def _records(self, lines: tuple[int, ...], items: tuple[Any, ...]) -> Array:
        records = np.zeros(len(items), _RECORD)
        numberings, numbers, places = records["origin"].T
        numbers[:] = places[:] = lines
        texts = [item if isinstance(item, str) else "" for item in items]
        is_number = np.array(
            [len(text) < 20 and text.isascii() and text.isdigit() for text in texts]
        )
        decks, is_read = np.zeros((len(items), 52), np.uint8), is_number.copy()
        numbers[is_number] = [int(texts[row]) for row in np.flatnonzero(is_number).tolist()]
        numberings[is_number] = NUMBERING_NAMES.index("kabale")
        decks[is_number] = decks_of(numbers[is_number])
        others = np.flatnonzero(~is_number)
        listed = (texts[row] for row in others.tolist())
        decks[others], is_read[others] = plain_decks(self._game, listed, self._order)
        under_way, unshuffled = {}, []
        for row in np.flatnonzero(~is_read).tolist():
            position = self._position(lines[row], items[row])
            numberings[row], numbers[row] = _name_in(texts[row], position) or (0, lines[row])
            if _UNSHUFFLED_NAME.search(texts[row]):
                unshuffled.append(row)
            if is_opening(position):
                decks[row] = [CARD_NUMBERS[card] for card in deck_of(position)]
            else:
                under_way[row] = position
                self.first_under_way = self.first_under_way or lines[row]
        records["start"], packed = deal(self._game, decks), pack(list(under_way.values()))
        records["start"][list(under_way)] = packed
        self._digest.update(_spelled_out(packed) if under_way else b"")
        self._keys.append(keys_of(records["start"]))
        self._keys[-1][unshuffled] = UNSHUFFLED_KEY
        return records

    def _position(self, line: int, item: Any) -> Position:
        try:
            if isinstance(item, str):
                item = read_deal(self._game, text_of(item), self._order, line)
            if not isinstance(item, Position):
                raise InputError(f"{quoted(repr(item))} is no deal number, text or position")
            check_position(item, "a run")
            if item.game != self._game and not (
                item.game.name == self._game.name and is_opening(item)
            ):
                raise InputError(f"it is a position of {item.game}, not of {self._game}")
        except InputError as error:
            where = "" if re.match("line [0-9]", str(error)) else f"line {line}: "
            raise InputError(f"{where}{error}") from None
        return item


def file_of_deals(name: Source) -> DealFile:
    return name if isinstance(name, DealFile) else DealFile(Path(name).expanduser())


def _spelled_out(packed: Array) -> bytes:
    """Games under way, as the digest in a stored run takes them, whatever the user has set."""
    with np.printoptions(linewidth=75, threshold=1000, sign="-", formatter=None, legacy=False):
        return repr([tuple(table) for *table, _ in packed.tolist()]).encode()


def _listed(items: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    for place, item in enumerate(items, start=1):
        yield place, without_decimals(str(item)) if isinstance(item, Real) else item


def _name_in(text: str, position: Position) -> tuple[int, int] | None:
    """The numbering and the number of a deal such as `pysol:24`, or of one that `generate` gave."""
    if (graded := _GRADED.search(text)) and position.game.deal(graded[1]) == position:
        text = graded[1]
    match = _NAME.fullmatch(text.lower())
    if match and (match[1] or "kabale") in NUMBERING_NAMES and int(match[2]) <= LAST_DEAL:
        return NUMBERING_NAMES.index(match[1] or "kabale"), int(match[2])
    return None
