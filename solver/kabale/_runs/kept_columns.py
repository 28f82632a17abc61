"""The columns of the user's table, which a run's rows keep as text."""

import hashlib
import json
import tempfile
import weakref
from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from kabale._engine.memory import Array
from kabale._formats.deal_tables import KEPT
from kabale._formats.text import readable
from kabale._runs.deals import NUMBERING_NAMES


class Headers:
    """Those of a table. As it is read, they learn which columns say anything of their own."""

    def __init__(self, typed: Sequence[str]) -> None:
        self._typed = list(map(readable, typed))
        self._idle = {
            column for column, name in enumerate(typed) if name.lower() in ("", "deal", "numbering")
        }

    def learn(self, cells: Sequence[Sequence[str]], origins: Array) -> None:
        """A column is idle while it is empty and unnamed, or just repeats one of the run's own."""
        if not self._idle:
            return
        numberings = [NUMBERING_NAMES[index] for index in origins[:, 0].tolist()]
        usual = {"": [""] * len(cells)}
        if "line" not in numberings:
            usual["numbering"] = numberings
            usual["deal"] = list(map(str, origins[:, 1].tolist()))
        self._idle = {
            column
            for column in self._idle
            if [row[column] for row in cells] == usual.get(self._typed[column].lower())
        }

    @property
    def columns(self) -> list[int]:
        """Those to keep."""
        return [column for column in range(len(self._typed)) if column not in self._idle]

    def names(self, ours: Iterable[str]) -> tuple[str, ...]:
        """For each to keep, one that differs from the others and from ours, whatever its case."""
        typed = [self._typed[column] or f"column_{column + 1}" for column in self.columns]
        taken = set(ours)
        spoken_for = {name.lower() for name in typed}
        names = []
        for name in typed:
            free = name
            while free.lower() in taken or (free != name and free.lower() in spoken_for):
                free = KEPT + free
            taken.add(free.lower())
            names.append(free)
        return tuple(names)


class CellSpool:
    """A temporary file with the cells of each deal's row, a line of JSON for each batch."""

    def __init__(self, headers: Headers) -> None:
        self.headers = headers
        self.digest = hashlib.sha256()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._first_deals = [0]
        self._first_bytes = [0]
        self._last_read: tuple[int, Array] | None = None

    def add(self, cells: Sequence[Sequence[str]]) -> None:
        line = readable(json.dumps(cells, ensure_ascii=False)).encode() + b"\n"
        self._file.write(line)
        self.digest.update(line)
        self._first_deals.append(self._first_deals[-1] + len(cells))
        self._first_bytes.append(self._first_bytes[-1] + len(line))

    def read(self, offsets: range) -> Array:
        """The cells to keep, by column and then by deal."""
        pieces = []
        first = bisect_right(self._first_deals, offsets.start) - 1
        for batch in range(first, bisect_right(self._first_deals, offsets.stop - 1)):
            start = self._first_deals[batch]
            pieces.append(self._batch(batch)[max(offsets.start - start, 0) : offsets.stop - start])
        return np.concatenate(pieces).T

    def _batch(self, index: int) -> Array:
        if self._last_read is None or self._last_read[0] != index:
            self._file.seek(self._first_bytes[index])
            cells = np.array(json.loads(self._file.readline()), object)
            self._last_read = index, cells[:, self.headers.columns]
        return self._last_read[1]
