"""Write a run's rows to a CSV file as they come."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from kabale._errors import KabaleError
from kabale._runs.results.rows import Rows, columns, labels
from kabale._runs.spec import RunIdentity

_DEALS_AT_ONCE = 8192


class CsvFile:
    def __init__(self, path: Path, settings: RunIdentity) -> None:
        self._path = path
        self._settings = settings
        self._labels = {
            column: np.array([_as_cell(word) for word in words], object)
            for column, words in labels(settings).items()
        }
        with self._reporting_faults():
            self._file = path.open("w", encoding="utf-8", errors="replace", newline="")
        self._write(",".join(columns(Rows.blank(0, settings, 0), settings)) + "\n")

    def add(self, rows: Rows) -> None:
        for start in range(rows.start, rows.stop, _DEALS_AT_ONCE):
            table = columns(rows.between(start, start + _DEALS_AT_ONCE), self._settings)
            cells = np.empty((len(table["deal"]), len(table)), object)
            for index, (name, values) in enumerate(table.items()):
                cells[:, index] = self._labels[name][values] if name in self._labels else values
            # One format for all the lines is much quicker than the csv module, which a run feels.
            line = ",".join(["%s"] * len(table)) + "\n"
            self._write(line * len(cells) % tuple(cells.ravel().tolist()))

    def close(self) -> None:
        with self._reporting_faults():
            self._file.close()

    def _write(self, text: str) -> None:
        with self._reporting_faults():
            self._file.write(text)

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise KabaleError(f"cannot write {self._path}: {error.strerror or error}") from error


def _as_cell(word: str) -> str:
    if word.startswith(("=", "+", "-", "@", "\t", "\r")):  # a spreadsheet would run it
        word = f"'{word}"
    return '"{}"'.format(word.replace('"', '""')) if set(word) & set(',"\r\n') else word
