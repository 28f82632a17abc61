"""A run in a folder, which a crash at any moment leaves whole.

Part i holds the deals from i * part_deals on. The part being filled is saved every second or
so, as a new file that takes the old one's name in a single step. Each part is a Parquet file
with a checksum, so damage cannot go unseen.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path

import numpy as np
import pandas  # noqa: F401 (pyarrow imports it on first use, which would be on the clock)
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from kabale._engine.memory import Array
from kabale._errors import InputError, KabaleError
from kabale._outputs import MANIFEST, Kind, WriteError, keep_out_of_runs
from kabale._runs.deals import OwnDeals
from kabale._runs.rows import KEPT_KEY, OUTCOMES, UNCOUNTED, Rows, labels, table_of
from kabale._runs.spec import Job, RunOptions
from kabale._runs.store.manifest import Manifest
from kabale._runs.store.older_runs import too_alike_by_number
from kabale._runs.store.resuming import obstacle
from kabale._runs.terminal import note

_LOCK = "_lock"
_UNFINISHED = ".unfinished"
_MANIFEST_DRAFT = Kind("a manifest", r'{\s*"format": [0-9]+,\s*"kabale_version"')
_PART = re.compile(r"part-([0-9]{8})\.parquet")
_CHECKSUM = b"kabale.checksum"
_CIRCLED = b"kabale.circled"
_COUNTERS = ("deal", "line")
_SAVE_SECONDS = 1.0
_MAX_TIME_SAVING = 0.02
_WAITS_FOR_A_READER = (0.01, 0.03, 0.1, 0.3, 1, 3)


class Store:
    """A stored run, to read. That takes no lock, so a run can be read while it goes on."""

    _remedy = "Only the deals before it count. The command that made the run will mend it."

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._named: set[int] = set()

    @staticmethod
    def open(folder: Path) -> Store:
        store = Store(folder, Manifest.read(folder))
        settings = store.manifest.settings
        own = settings.deals
        if isinstance(own, OwnDeals) and own.too_alike is None:
            settings.deals = replace(own, too_alike=too_alike_by_number(store.unbroken()))
        return store

    def _part(self, index: int) -> Rows:
        """The sound rows of a part: none if it is absent or damaged, which is then said once."""
        size = self.manifest.part_deals
        path = self.folder / _part_name(index)
        rows = Rows.blank(index * size, self.manifest.settings, 0)
        fault = None
        try:
            rows = _decoded(path.read_bytes(), rows.start, self.manifest)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise KabaleError(f"cannot read {path}: {error.strerror}") from error
        except ValueError as damage:
            fault = f"is damaged: {damage}"
        expected_stop = min(self.manifest.stored, rows.start + size)
        if not fault and rows.stop < expected_stop:
            fault = "lacks some deals" if len(rows) else "is missing"
        if fault and index not in self._named:
            self._named.add(index)
            note(f"{path} {fault}. {self._remedy}")
        return rows

    def unbroken(self) -> Iterator[Rows]:
        """The rows from the first deal up to the first gap."""
        for rows in takewhile(len, map(self._part, count())):
            yield rows
            if len(rows) < self.manifest.part_deals:
                break

    def reader(self) -> Callable[[int, int], Rows]:
        """It gives the rows from one offset up to another, even after a change of directory."""
        return Store(self.folder.absolute(), self.manifest)._read

    def _read(self, start: int, stop: int) -> Rows:
        size = self.manifest.part_deals
        indexes = range(start // size, (stop - 1) // size + 1)
        rows = Rows.joined([self._part(index).between(start, stop) for index in indexes])
        if len(rows) != stop - start:
            raise KabaleError(f"{self.folder} no longer holds every deal of this result")
        return rows


class StoreWriter(Store):
    """The one writer of a stored run. Nothing in the folder changes before `begin`."""

    _remedy = "Its deals will be computed again."

    def __init__(self, job: Job, options: RunOptions) -> None:
        wanted = Manifest.of(job)
        super().__init__(options.out, wanted)
        self._job = job
        self._lock = FileLock(self.folder / _LOCK, timeout=0)  # it dies with us
        self._open: Rows | None = None  # the part being filled, with room for all its deals
        self._filled = 0
        self._unsaved = False
        self._next_save = time.monotonic() + _SAVE_SECONDS
        kept = job.settings.deals.kept
        with self._reporting_faults():
            _resumed(wanted, options)  # a refusal must not leave even a lock behind
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._lock:
                self.manifest = _resumed(wanted, options)
                self._lock.acquire()  # a second time, to keep it until `close`
        if kept != job.settings.deals.kept:
            note(f"{self.folder} was begun without the table's other columns, and so lacks them.")

    def begin(self, deals: int | None, precision: float | None) -> None:
        manifest = self.manifest
        manifest.deals = max(deals or 0, manifest.deals or 0) or None
        manifest.precision = precision or manifest.precision
        self._write(MANIFEST, manifest.to_bytes())

    def stored_parts(self) -> Iterator[Rows]:
        """Each part up to the last that there should be, with no rows if it is not sound."""
        with self._reporting_faults():
            found = [_PART.fullmatch(path.name) for path in self.folder.iterdir()]
        last = max((int(match[1]) for match in found if match), default=-1)
        last = max(last, (self.manifest.stored - 1) // self.manifest.part_deals)
        return map(self._part, range(last + 1))

    def add(self, rows: Rows) -> None:
        """Store rows that follow or replace those of their part."""
        manifest = self.manifest
        size = self.manifest.part_deals
        for index in range(rows.start // size, (rows.stop - 1) // size + 1):
            part = self._open_part(index)
            assert rows.start <= self._filled, "a part has no gaps"
            part.paste(rows)
            self._filled = max(self._filled, min(rows.stop, part.stop))
            self._unsaved = True
        manifest.verified = _checked(manifest.verified, rows, self._job.verify)
        manifest.proved = _checked(manifest.proved, rows, self._job.proves)

    def save_if_due(self) -> None:
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        if self._open is None or not self._unsaved:
            return
        began = time.monotonic()
        manifest = self.manifest
        self._unsaved = False  # after a failure, do not fail again on the way out
        rows = self._open.between(0, self._filled)
        self._write(_part_name(rows.start // manifest.part_deals), _encoded(rows, manifest))
        manifest.stored = max(manifest.stored, rows.stop)
        self._write(MANIFEST, manifest.to_bytes())
        spent = time.monotonic() - began
        self._next_save = began + min(max(_SAVE_SECONDS, spent / _MAX_TIME_SAVING), 10)

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._lock.release()

    def _open_part(self, index: int) -> Rows:
        size = self.manifest.part_deals
        if self._open is None or self._open.start != index * size:
            self.save()
            stored = self._part(index)
            self._open = Rows.blank(index * size, self.manifest.settings, size)
            self._open.paste(stored)
            self._filled = stored.stop
        return self._open

    def _write(self, name: str, content: bytes) -> None:
        unfinished = self.folder / _UNFINISHED
        with self._reporting_faults():
            try:
                with unfinished.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                _replace(unfinished, self.folder / name)
            finally:
                with suppress(OSError):
                    unfinished.unlink()
            _sync(self.folder)

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise KabaleError(f"another run is writing to {self.folder}") from None
        except OSError as error:
            raise WriteError(
                f"cannot store the run in {self.folder}: {error.strerror or error}"
            ) from error


def _checked(first_deals: int, rows: Rows, are_checked: bool) -> int:
    """How many deals from the first have been checked, once these rows are stored."""
    if not are_checked:
        return min(first_deals, rows.start)
    return max(first_deals, rows.stop) if rows.start <= first_deals else first_deals


def _resumed(wanted: Manifest, options: RunOptions) -> Manifest:
    """The manifest to go on with. Raises if the folder holds anything but this same run."""
    folder = options.out
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a run is stored in a folder")
    names = sorted(path.name for path in folder.iterdir()) if folder.exists() else []
    if MANIFEST not in names:
        keep_out_of_runs(folder)
        others = [name for name in names if not _is_left_over(folder / name)]
        if others:
            raise InputError(
                f"{folder} is not a stored run, and holds other files, such as {others[0]}: "
                "choose a new or empty folder"
            )
        return wanted
    stored = Manifest.read(folder)
    if not stored.stored and not any(map(_PART.fullmatch, names)):
        return wanted  # it failed before its first row, perhaps on a setting that is now put right
    other_run = obstacle(stored, wanted, options)
    if other_run:
        raise InputError(f"{folder} holds {other_run}")
    deals = wanted.settings.deals
    if isinstance(deals, OwnDeals) and not stored.settings.deals.kept:
        wanted.settings.deals = replace(deals, kept=())  # all of a run's parts have one shape
    return replace(stored, settings=wanted.settings)


def _is_left_over(path: Path) -> bool:
    """Whether a file browser left it, or a run that ended before its manifest was in place."""
    if path.name not in (_LOCK, _UNFINISHED):
        return path.name == ".DS_Store"
    return path.is_file() and (not path.stat().st_size or _MANIFEST_DRAFT.holds(path))


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while a reader has the old file open, which is never for long."""
    for seconds in _WAITS_FOR_A_READER:
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(seconds)
    new.replace(old)


def _sync(folder: Path) -> None:
    """Make a rename outlast a power cut, on systems that can sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _part_name(index: int) -> str:
    return f"part-{index:08}.parquet"


def _encoded(rows: Rows, manifest: Manifest) -> bytes:
    table = table_of(rows, manifest.settings)
    words = labels(manifest.settings)
    for name in table.keys() & words:
        indexes = table[name].view(f"i{table[name].itemsize}")  # pandas takes none without a sign
        table[name] = pa.DictionaryArray.from_arrays(indexes, list(words[name]))
    file = pa.BufferOutputStream()
    circled = zlib.compress(rows["circled"].tobytes(), level=1)
    metadata = {_CHECKSUM: _checksum(rows, manifest), _CIRCLED: base64.b64encode(circled)}
    pq.write_table(
        pa.table(table, metadata=metadata),
        file,
        compression="zstd",
        use_dictionary=[name for name in table if name not in _COUNTERS],
        column_encoding={name: "DELTA_BINARY_PACKED" for name in _COUNTERS if name in table},
    )
    return bytes(file.getvalue())


def _decoded(content: bytes, start: int, manifest: Manifest) -> Rows:
    """Raises ValueError, with the reason, if the part cannot be trusted."""
    settings = manifest.settings
    listed = len(manifest.settings.strategies)
    try:
        file = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
        words = labels(settings)
        metadata = file.schema.metadata
        table = {name: _values(file[name], words.get(name)) for name in file.column_names}
        rows = Rows.blank(start, settings, len(file) // listed)
        for name in rows.columns.keys() - {"circled"}:
            for index in range(listed):
                rows.of(index)[name][:] = table[name.removeprefix(KEPT_KEY)][index::listed]
            if name in OUTCOMES and f"solver_{name}" in table:
                rows[name][settings.solver] = table[f"solver_{name}"][::listed]
        if _CIRCLED in metadata:
            circled = zlib.decompress(base64.b64decode(metadata[_CIRCLED]))
            rows["circled"].flat[:] = np.frombuffer(circled, np.uint8)
        else:
            rows["circled"][:] = UNCOUNTED
    except Exception as error:  # there is no end to the ways in which a file can be broken
        raise ValueError("it cannot be read") from error
    expected = table_of(rows, settings)
    if (
        metadata.get(_CHECKSUM) != _checksum(rows, manifest)
        or list(table) != list(expected)
        or not all(_are_equal(table[name], expected[name]) for name in expected)
    ):
        raise ValueError("its rows do not match its checksum")
    return rows


def _are_equal(found: Array, expected: Array) -> bool:
    return np.array_equal(found, expected, equal_nan=found.dtype.kind == expected.dtype.kind == "f")


def _values(column: pa.ChunkedArray, words: Sequence[str] | None) -> Array:
    array = column.combine_chunks()
    if words is None:
        return array.to_numpy(zero_copy_only=False)
    meanings = np.array([words.index(word) for word in array.dictionary.to_pylist()], np.int16)
    return meanings[array.indices.to_numpy()]


def _checksum(rows: Rows, manifest: Manifest) -> bytes:
    digest = hashlib.sha256(manifest.digest() + str(rows.start).encode())
    for name, values in rows.columns.items():
        if values.dtype == object:
            digest.update("\n".join(values.flat).encode())
        elif name != "circled":
            digest.update(values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes())
    return digest.hexdigest().encode()
