"""Write a file for the user, and lose nothing that was there. docs/runs.md has the rules."""

import errno
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kabale._errors import InputError, KabaleError

MANIFEST = "_manifest.json"
"""It marks a stored run. pandas.read_parquet passes over names that start with an underscore."""

_STANDARD_INPUT = 0
_STANDARD_OUTPUTS = (1, 2)
_BYTES_TO_RECOGNISE = 1 << 17
_MOST_LINKS = 40
_ACCESS_LIST = "system.posix_acl_access"


class WriteError(KabaleError):
    """A file could not be written. `result` is what the work had found by then, if anything."""

    result: Any = None


class Kind(NamedTuple):
    """A kind of output. Its pattern must match the start of what any release has written."""

    name: str
    start: str
    has_rows: bool = False
    """Whether its first lines are of use without the rest."""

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
    A pipe, a terminal or a descriptor, such as the standard output, gets it directly.
    """

    def __init__(self, path: Path, kind: Kind, inputs: Iterable[str | Path] = ()) -> None:
        self.path = path
        self._kind = kind
        self._inputs: list[str | Path | int] = [_STANDARD_INPUT, *inputs]
        self._target = Path(os.path.realpath(path))
        self.unfinished: Path | None = None
        """The draft, once it has some text. It stays there if the work fails."""
        self._held = ExitStack()
        self._bytes_written = 0
        with self._reporting_faults():
            self._file = _stream(path)
            if self._file is None:
                self._check()
                self._held.enter_context(self._locked())

    @property
    def is_empty(self) -> bool:
        return not self._bytes_written

    def keep_off(self, inputs: Iterable[str | Path | int]) -> None:
        """Refuse to replace any of these files, under whichever name or link."""
        if self._target.is_file() and any(_is_same(self._target, each) for each in inputs):
            raise self._refusal("that would overwrite the input, so choose another name")

    def write(self, content: bytes) -> None:
        with self._reporting_faults():
            self._file = self._file or self._begin_draft()
            try:
                self._file.write(content)
                self._file.flush()
            except OSError:
                with suppress(OSError):
                    self._keep_whole_rows(self._file, content)
                raise
        self._bytes_written += len(content)

    def finish(self) -> None:
        """Put the text in its place. If there is none, an old file stays."""
        draft = self.unfinished
        if self._file is None or draft is None:
            return
        self.unfinished = None
        try:
            with self._reporting_faults():
                os.fsync(self._file.fileno())
                self._file.close()
                self._check()
                draft.replace(self._target)
        except KabaleError as error:
            raise WriteError(f"{error}. The output is in {draft}") from None

    def close(self) -> None:
        with self._held, suppress(OSError):  # it has been reported
            if self._file:
                self._file.close()

    def _begin_draft(self) -> BinaryIO:
        """Under the first name that is free. Any other file is the user's, whoever wrote it."""
        target = self._target
        mode = 0o600 if target.exists() else 0o666  # private until it has the old file's rights

        def opener(name: str, flags: int) -> int:
            return os.open(name, flags, mode)

        for number in count(1):
            ending = "unfinished" if number == 1 else f"{number}.unfinished"
            draft = target.with_name(f"{target.name}.{ending}")
            with suppress(FileExistsError):
                file = open(draft, "xb", opener=opener)  # noqa: SIM115
                break
        self.unfinished = draft
        with suppress(OSError):  # there may be no old file, and some disks have no permissions
            _copy_rights(target, draft)
        return file

    def _keep_whole_rows(self, file: BinaryIO, content: bytes) -> None:
        """Cut the draft back after this content has failed to fit, or delete it if none is left."""
        draft = self.unfinished
        if draft is None:
            return
        with suppress(OSError):  # it tries to write the rest again
            file.close()
        arrived = content[: draft.stat().st_size - self._bytes_written]
        size = self._bytes_written + arrived.rfind(b"\n") + 1
        if size and self._kind.has_rows:
            os.truncate(draft, size)
        else:
            self.unfinished = None
            draft.unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        name = self._target.with_name(f".{self._target.name}.kabale-lock")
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
            raise WriteError(f"cannot write {self.path}: {error.strerror or error}") from error


def keep_out_of_runs(path: Path, planned: Iterable[Path] = ()) -> None:
    """Refuse a path in the folder of any stored run, or in one that is planned."""
    real = Path(os.path.realpath(path))
    folders = [each for each in planned if real.is_relative_to(os.path.realpath(each))]
    for folder in real.parents:
        with suppress(OSError):
            if _STORED_RUN.holds(folder / MANIFEST):
                folders.append(folder)
    if folders:
        raise InputError(f"keep {path} out of {folders[0]}, or pandas cannot read that stored run")


def _copy_rights(old: Path, new: Path) -> None:
    """Its owner, group, mode and access list, or less: nobody gains a right that they lacked."""
    status = old.stat()
    if hasattr(os, "removexattr"):
        with suppress(OSError):
            os.removexattr(new, _ACCESS_LIST)  # the one that the folder hands down
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may give it the group, and only root the owner
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)
    if new.stat().st_gid != status.st_gid:
        new.chmod(status.st_mode & ~stat.S_IRWXG)


def _stream(path: Path) -> BinaryIO | None:
    """The open file, if it is one that a new file cannot replace."""
    for descriptor in _STANDARD_OUTPUTS:
        if _is_same(path, descriptor):
            return _shared(descriptor, path)
    entry = _descriptor_entry(path)
    if entry:
        is_ours = _is_same(entry.parent, "/dev/fd")
        return _shared(int(entry.name), path) if is_ours else entry.open("ab")
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    return path.open("wb") if stat.S_ISFIFO(mode) or stat.S_ISCHR(mode) else None


def _descriptor_entry(path: Path) -> Path | None:
    """The entry such as /dev/fd/3 that the path is, or that its links lead through."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if re.fullmatch(r"/(dev|proc/[0-9]+(/task/[0-9]+)?)/fd/[0-9]{1,9}", path.as_posix()):
            return path
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _shared(descriptor: int, path: Path) -> BinaryIO:
    """To open its file anew would empty one behind `>>`."""
    try:
        os.write(descriptor, b"")
    except OSError as error:
        if error.errno == errno.EBADF:
            raise InputError(f"cannot write {path}: it is not open for writing") from None
        raise
    return os.fdopen(os.dup(descriptor), "wb")


def _is_same(path: Path, other: str | Path | int) -> bool:
    """Under whichever name or link. The other may be an open file, or text that names none."""
    with suppress(OSError, ValueError):
        return os.path.samefile(path, other)  # noqa: PTH121 (it may be a descriptor)
    return False
