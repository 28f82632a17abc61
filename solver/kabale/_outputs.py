"""Keep the files that kabale writes away from those that it reads."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from kabale._errors import InputError


def keep_off(output: Path, inputs: Iterable[str | Path | int]) -> None:
    """Refuse to write over any of these paths or open files, under whichever name or link."""
    if (target := _identity(output)) and target in map(_identity, inputs):
        raise InputError(f"writing {output} would overwrite the input: choose another name")


def keep_out_of_run(output: Path, what: str, folder: Path) -> None:
    """Refuse to write into the folder of a stored run, or over a link to one of its files."""
    if Path(os.path.realpath(output)).is_relative_to(os.path.realpath(folder)):
        raise InputError(f"keep {what} out of {folder}, or pandas cannot read that folder")
    keep_off(output, folder.glob("*"))


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """None unless it is an ordinary file: a terminal or a pipe may be both read and written."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
