"""Write a file for the user, and lose nothing that was there. docs/runs.md has the rules."""

import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kabale._errors import InputError, KabaleError

MANIFEST = "_manifest.json"
"""It marks a stored run. pandas.read_parquet passes over names that start with an underscore."""

_STANDARD_INPUT, _STANDARD_OUTPUTS = 0, (1, 2)
_BYTES_TO_RECOGNISE = 1 << 17


class Kind(NamedTuple):
    """A kind of output. Its pattern must match the start of what any release has written."""

    name: str
    start: str

    def holds(self, path: Path) -> bool:
        with path.open(encoding="latin-1") as file:
            return bool(re.match(self.start, file.read(_BYTES_TO_RECOGNISE), re.DOTALL))


REPLAY = Kind("a replay page", r'<!doctype html>.*<main id="felt" aria-label="The card table"')
REPORT = Kind("a page of win rates", r"<!doctype html>.*<h1>Solitaire win rates</h1>")
PROOF = Kind("a proof", r"kabale proof [0-9]+\n")
_STORED_RUN = Kind("a manifest", r'.*"kabale_version"')


class Output:
    """Making one refuses any path that is not safe to write, so make it before the work.

    The text goes to a draft beside the file, which takes the file's place in `finish`.
    A pipe, a terminal or the standard output gets it directly.
    """

    def __init__(self, path: Path, kind: Kind, inputs: Iterable[str | Path] = ()) -> None:
        self.path, self._kind, self._inputs = path, kind, [_STANDARD_INPUT, *inputs]
        self._target = Path(os.path.realpath(path))
        self.unfinished: Path | None = None
        """The draft, once it has some text. It stays there if the work fails."""
        self._held, self.is_empty = ExitStack(), True
        with self._reporting_faults():
            self._file = _stream(path)
            if self._file is None:
                self._check()
                self._held.enter_context(self._locked())

    def keep_off(self, inputs: Iterable[str | Path | int]) -> None:
        """Refuse to replace any of these files, under whichever name or link."""
        if self._target.is_file() and any(_is_same(self._target, each) for each in inputs):
            raise self._refusal("that would overwrite the input, so choose another name")

    def write(self, content: bytes) -> None:
        with self._reporting_faults():
            self._file, self.is_empty = self._file or self._begin_draft(), False
            self._file.write(content)
            self._file.flush()

    def finish(self) -> None:
        """Put the text in its place. If there is none, an old file stays."""
        if self._file is None or (draft := self.unfinished) is None:
            return
        with self._reporting_faults():
            os.fsync(self._file.fileno())
            self._file.close()
        self.unfinished = None
        try:
            with self._reporting_faults():
                self._check()
                draft.replace(self._target)
        except KabaleError as error:
            raise KabaleError(f"{error}. The output is in {draft}") from None

    def close(self) -> None:
        with self._held, suppress(OSError):  # it has been reported
            if self._file:
                self._file.close()

    def _begin_draft(self) -> BinaryIO:
        target = self._target
        draft = self.unfinished = target.with_name(f"{target.name}.unfinished")
        draft.unlink(missing_ok=True)  # that of a command which failed or was killed
        file = draft.open("xb")
        with suppress(OSError):  # there may be no old file, and some disks have no permissions
            shutil.copymode(target, draft)
            if hasattr(os, "chown"):
                os.chown(draft, -1, target.stat().st_gid)
                os.chown(draft, target.stat().st_uid, -1)
        return file

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        name = self._target.with_name(f".{self._target.name}.lock")
        try:
            lock = FileLock(name).acquire(timeout=0)  # it dies with the process
        except Timeout:
            raise self._refusal("another command or option is writing the same file") from None
        with lock:
            try:
                yield
            finally:
                with suppress(OSError):
                    name.unlink()

    def _check(self) -> None:
        target = self._target
        if not target.parent.is_dir():
            raise self._refusal(f"there is no folder {self.path.parent}")
        keep_out_of_runs(self.path)
        if not target.exists():
            return
        self.keep_off(self._inputs)
        status = target.stat()
        if not stat.S_ISREG(status.st_mode):
            raise self._refusal("it is a folder" if target.is_dir() else "it is no ordinary file")
        if status.st_size and not self._kind.holds(target):
            raise self._refusal(
                f"it exists, and is not {self._kind.name} from kabale. "
                "Delete it, or choose another name"
            )
        if not (os.access(target, os.W_OK) and status.st_mode & 0o222):
            raise self._refusal("it is read-only")

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"cannot write {self.path}: {reason}")

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self.unfinished:  # what a full disk has cut short is not worth keeping
                with suppress(OSError):
                    self.unfinished.unlink()
                self.unfinished = None
            raise KabaleError(f"cannot write {self.path}: {error.strerror or error}") from error


def keep_out_of_runs(path: Path, planned: Iterable[Path] = ()) -> None:
    """Refuse a path in the folder of any stored run, or in one that is planned."""
    real = Path(os.path.realpath(path))
    folders = [each for each in planned if real.is_relative_to(os.path.realpath(each))]
    for folder in real.parents:
        with suppress(OSError):
            folders += [folder] if _STORED_RUN.holds(folder / MANIFEST) else []
    if folders:
        raise InputError(f"keep {path} out of {folders[0]}, or pandas cannot read that stored run")


def _stream(path: Path) -> BinaryIO | None:
    """The open file, if it is one that a new file cannot replace."""
    for descriptor in _STANDARD_OUTPUTS:
        if _is_same(path, descriptor):  # opening it anew would empty a file behind `>>`
            return os.fdopen(os.dup(descriptor), "wb")
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    return path.open("wb") if stat.S_ISFIFO(mode) or stat.S_ISCHR(mode) else None


def _is_same(path: Path, other: str | Path | int) -> bool:
    """Under whichever name or link. The other may be an open file, or text that names none."""
    with suppress(OSError, ValueError):
        return os.path.samefile(path, other)  # noqa: PTH121 (it may be a descriptor)
    return False
