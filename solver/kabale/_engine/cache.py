"""The folders in which compiled code is kept, and what numba's own cache leaves undone.

numba watches only an entry's own file, writes without a lock, and trusts whatever it reads.
"""

import ast
import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import numba
import platformdirs
from filelock import FileLock

VARIABLE = "KABALE_CACHE"

_PACKAGE = Path(__file__).resolve().parents[1]
_FOLDER = re.compile(r"([a-z_.]+-)?[0-9a-f]{16}")
_IMPORT = re.compile(r"^ *(from [\w.]+ import (?:\([^)]*\)|.*)|import [\w.]+)", re.MULTILINE)
_VERSIONS_KEPT = 3  # of a source file, so that two installations can share the cache
_SECONDS_KEPT = 30 * 24 * 3600


def folder_for(source: Path) -> Path | None:
    """Where the entries of a source file are kept, or None if that place is not writable.

    Its name has a digest of all that the file imports, so that the code in it is never stale.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for file in sources(source):
        digest.update(file.read_bytes())
    root = os.environ.get(VARIABLE) or platformdirs.user_cache_dir("kabale")
    name = ".".join(source.with_suffix("").parts[-3:])
    folder = Path(root).absolute() / f"{name}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if all(os.access(path, os.R_OK | os.W_OK) for path in (folder, *folder.rglob("*"))):
            return folder
    return None


def sources(source: Path) -> list[Path]:
    """A file, and every file of kabale that it imports, directly or not."""
    found = [source]
    for file in found:
        found += sorted(_imported_by(file).difference(found))
    return found


@cache
def _imported_by(file: Path) -> frozenset[Path]:
    package = ".".join(file.parent.parts[len(_PACKAGE.parent.parts) :])
    names: list[str] = []
    for node in _imports_in(file):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    modules = _modules_in(_PACKAGE)
    return frozenset(modules[name] for name in names if name in modules)


@cache
def _modules_in(package: Path) -> dict[str, Path]:
    """The file of each module, by its full name."""
    depth = len(package.parent.parts)
    return {
        ".".join(file.parts[depth:]).removesuffix(".py").removesuffix(".__init__"): file
        for file in package.rglob("*.py")
    }


def _imports_in(file: Path) -> list[ast.stmt]:
    """To parse whole files would take a tenth of the time of a short command."""
    return ast.parse("\n".join(_IMPORT.findall(file.read_text("utf-8")))).body


@contextmanager
def intact(folder: Path) -> Iterator[None]:
    """Have a folder alone, emptied first if its files are not as they were last left."""
    seal = folder / "checksum"
    with FileLock(folder / "lock"):
        before = _checksum(folder)
        if not seal.exists() or seal.read_bytes() != before:
            for file in _compiled_files(folder):
                file.unlink()
            seal.unlink(missing_ok=True)
        yield
        after = _checksum(folder)
        if after != before or not seal.exists():
            seal.write_bytes(after)
            _prune(folder)
        os.utime(seal)


def _prune(newest: Path) -> None:
    """Delete the folders beside a new one that are long unused, or of older code than its own."""
    source = newest.name.partition("-")[0]
    with suppress(OSError):
        seals = [s for s in newest.parent.glob("*/checksum") if _FOLDER.fullmatch(s.parent.name)]
        last_used = {seal.parent: seal.stat().st_mtime for seal in seals}
        versions = [folder for folder in last_used if folder.name.partition("-")[0] == source]
        old = sorted(versions, key=last_used.__getitem__)[:-_VERSIONS_KEPT]
        for folder, used in last_used.items():
            if folder in old or time.time() - used > _SECONDS_KEPT:
                shutil.rmtree(folder)


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(map(Path.read_bytes, _compiled_files(folder)))).digest()


def _compiled_files(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.nb[ci]"))
