"""Find the files of a user's strategy: their own modules, and the data that these read."""

import hashlib
import inspect
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

Files = dict[str, Path]
"""Each under a name that stays the same if the project is moved."""

_INSTALLED = {"site-packages", "dist-packages"}


def is_library(module: str) -> bool:
    """Whether a module is installed, rather than the user's work in progress."""
    if module == "__main__":
        return False
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    is_known = module.partition(".")[0] in sys.stdlib_module_names | {"kabale"}
    return is_known or not _INSTALLED.isdisjoint(file.parts)


def digests(files: Files) -> dict[str, str]:
    """A text has the same one whichever way its lines end."""
    found = {}
    for name, path in sorted(files.items()):
        with suppress(FileNotFoundError), path.open("rb") as file:
            digest = hashlib.sha256()
            for line in file:
                digest.update(line.replace(b"\r\n", b"\n"))
            found[name] = digest.hexdigest()
    return found


def modules_behind(values: Iterable[Any]) -> Files:
    """The user's modules that these values are or come from, and those that they use in turn.

    The main script or notebook is none of them: it changes whenever more deals are asked for.
    """
    found: Files = {}
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        is_named = isinstance(value, ModuleType | FunctionType | type)
        module = inspect.getmodule(value if is_named else type(value))
        if module is None or module.__name__ in (*found, "__main__") or is_library(module.__name__):
            continue
        file = Path(getattr(module, "__file__", None) or "")
        if file.is_file():
            found[module.__name__] = file
            waiting += vars(module).values()
    return found


@contextmanager
def noting_files(found: Files, folder: Path) -> Iterator[None]:
    """Add the user's modules that are imported meanwhile, and their data files that are read."""
    modules = set(sys.modules)
    opened = _listener()
    opened.append([])
    try:
        yield
    finally:
        paths = opened.pop()
    found |= modules_behind(sys.modules[name] for name in sys.modules.keys() - modules)
    for path in paths:
        name = path.relative_to(folder) if path.is_relative_to(folder) else path
        if not name.is_absolute() and not any(map(_is_for_tools, name.parts)) and path.is_file():
            found[name.as_posix()] = path.absolute()


def _is_for_tools(part: str) -> bool:
    """Whether this part of a path belongs to Python or a library. Modules are found otherwise."""
    is_hidden = part.startswith(".") and part != ".."
    return is_hidden or part in _INSTALLED or part.endswith((".py", ".pyc", "__pycache__"))


@cache
def _listener() -> list[list[Path]]:
    """Each file that is opened to be read joins the last of these lists, if there is one."""
    opened: list[list[Path]] = []

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if opened and event == "open":
            path, _, flags = arguments
            if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                opened[-1].append(Path(os.fsdecode(path)))

    sys.addaudithook(hear)
    return opened
