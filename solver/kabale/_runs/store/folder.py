"""A run in a folder, which a crash at any moment leaves whole.

Part i holds the deals from i * part_deals on. The part being filled is saved every second or
so, as a new file that takes the old one's name in a single step.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from kabale._errors import InputError, KabaleError
from kabale._outputs import MANIFEST, keep_out_of_runs
from kabale._runs.deal_list import NUMBERING_NAMES, UNSHUFFLED, UNSHUFFLED_KEY, keys_of, too_alike
from kabale._runs.progress import note
from kabale._runs.results.rows import Rows
from kabale._runs.spec import Job, Settings
from kabale._runs.store.manifest import Manifest
from kabale._runs.store.parts import Damaged, encode_part, part_name, read_part

_LOCK = "_lock"
_UNFINISHED = ".unfinished"
_PART = re.compile(r"part-([0-9]{8})\.parquet")
_SAVE_SECONDS = 1.0
_MAX_TIME_SAVING = 0.02
_WAITS_FOR_A_READER = (0.01, 0.03, 0.1, 0.3, 1, 3)


class Store:
    """A stored run, to read. That takes no lock, so a run can be read while it goes on."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._named: set[int] = set()

    def part(self, index: int, remedy: str) -> Rows:
        """The sound rows of a part: none if it is absent or damaged, which is then said once."""
        size = self.manifest.part_deals
        rows, fault = Rows.blank(index * size, self.manifest.settings, 0), None
        try:
            rows = read_part(self.folder, index, self.manifest)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise KabaleError(f"cannot read {error.filename}: {error.strerror}") from error
        except Damaged as damage:
            fault = f"is damaged: {damage}"
        if not fault and rows.stop < min(self.manifest.stored, rows.start + size) > rows.start:
            fault = "lacks some deals" if len(rows) else "is missing"
        if fault and index not in self._named:
            self._named.add(index)
            note(f"{self.folder / part_name(index)} {fault}. {remedy}")
        return rows

    def unbroken(self) -> Iterator[Rows]:
        """The rows from the first deal up to the first gap."""
        remedy = "Only the deals before it count. The command that made the run will mend it."
        index = 0
        while len(rows := self.part(index, remedy)):
            yield rows
            if len(rows) < self.manifest.part_deals:
                break
            index += 1

    def settings(self) -> Settings:
        """If the manifest does not say which of the user's deals repeat, their numbers must."""
        settings = self.manifest.settings
        if settings.own is None or settings.own.too_alike is not None:
            return settings
        unshuffled = [NUMBERING_NAMES.index(name) for name in UNSHUFFLED]
        keys = []
        for rows in self.unbroken():
            keys.append(keys_of(np.column_stack([rows["numbering"], rows["deal"]])))
            keys[-1][np.isin(rows["numbering"], unshuffled)] = UNSHUFFLED_KEY
        return replace(settings, own=replace(settings.own, too_alike=too_alike(keys)))

    def read(self, start: int, stop: int) -> Rows:
        size = self.manifest.part_deals
        indexes = range(start // size, (stop - 1) // size + 1)
        remedy = "The command that made the run will mend it."
        rows = Rows.joined([self.part(index, remedy).between(start, stop) for index in indexes])
        if len(rows) != stop - start:
            raise KabaleError(f"{self.folder} no longer holds every deal of this result")
        return rows


class StoreWriter(Store):
    """The one writer of a stored run. Nothing in the folder changes before `begin`."""

    def __init__(self, folder: Path, wanted: Manifest, retry_unknown: bool) -> None:
        super().__init__(folder, wanted)
        self._lock = FileLock(folder / _LOCK, timeout=0)  # it dies with the process
        self._open: Rows | None = None  # the part being filled, with room for all its deals
        self._filled = 0
        self._unsaved = False
        self._next_save = time.monotonic() + _SAVE_SECONDS
        with self._reporting_faults():
            _resumed(folder, wanted, retry_unknown)  # a refusal must not leave even a lock behind
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            try:
                self.manifest = _resumed(folder, wanted, retry_unknown)
            except BaseException:
                self._lock.release()
                raise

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
        return (self._part(index) for index in range(last + 1))

    def add(self, rows: Rows, job: Job) -> None:
        """Store rows that follow or replace those of their part."""
        manifest, size = self.manifest, self.manifest.part_deals
        for index in range(rows.start // size, (rows.stop - 1) // size + 1):
            part = self._open_part(index)
            assert rows.start <= self._filled, "a part has no gaps"
            part.paste(rows)
            self._filled = max(self._filled, min(rows.stop, part.stop))
            self._unsaved = True
        manifest.verified = _checked(manifest.verified, rows, job.verify)
        manifest.proved = _checked(manifest.proved, rows, job.proves)

    def save_if_due(self) -> None:
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        if self._open is None or not self._unsaved:
            return
        began, manifest = time.monotonic(), self.manifest
        self._unsaved = False  # after a failure, do not fail again on the way out
        rows = self._open.between(0, self._filled)
        self._write(part_name(rows.start // manifest.part_deals), encode_part(rows, manifest))
        manifest.stored = max(manifest.stored, rows.stop)
        self._write(MANIFEST, manifest.to_bytes())
        spent = time.monotonic() - began
        self._next_save = began + min(max(_SAVE_SECONDS, spent / _MAX_TIME_SAVING), 10)

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._lock.release()

    def _part(self, index: int) -> Rows:
        return self.part(index, "Its deals will be computed again.")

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
            raise KabaleError(
                f"cannot store the run in {self.folder}: {error.strerror or error}"
            ) from error


def _checked(first_deals: int, rows: Rows, are_checked: bool) -> int:
    """How many deals from the first have been checked, once these rows are stored."""
    if not are_checked:
        return min(first_deals, rows.start)
    return max(first_deals, rows.stop) if rows.start <= first_deals else first_deals


def _resumed(folder: Path, wanted: Manifest, retry_unknown: bool) -> Manifest:
    """The manifest to go on with. Raises if the folder holds anything but this same run."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a run is stored in a folder")
    names = sorted(path.name for path in folder.iterdir()) if folder.exists() else []
    if MANIFEST not in names:
        keep_out_of_runs(folder)
        if others := [name for name in names if name not in (_LOCK, _UNFINISHED, ".DS_Store")]:
            raise InputError(
                f"{folder} is not a stored run, and holds other files, such as {others[0]}: "
                "choose a new or empty folder"
            )
        return wanted
    stored = Manifest.read(folder)
    if not stored.stored and not any(map(_PART.fullmatch, names)):
        return wanted  # it failed before its first row, perhaps on a setting that is now put right
    if obstacle := stored.obstacle(wanted):
        raise InputError(f"{folder} holds {obstacle}")
    old, new = stored.settings.max_nodes, wanted.settings.max_nodes
    if new < old or (new > old and not retry_unknown):
        advice = "The limit can only be raised" if new < old else "Add --retry-unknown to raise it"
        raise InputError(f"{folder} holds a run with --max-nodes {old}, not {new}. {advice}")
    return replace(stored, settings=wanted.settings)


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
