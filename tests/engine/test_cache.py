"""Compiled code is kept and reused, and no state of the cache changes or stops an answer."""

import ast
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

import kabale
from kabale._engine import cache
from kabale._rules.cards import CARD_NUMBERS, shuffled_deck

SOURCE = Path(kabale.__file__).resolve().parent
SHUFFLE = "from kabale._solving.packing import numbered_decks; print(*numbered_decks(1, 1)[0])"
DECK = [str(CARD_NUMBERS[card]) for card in shuffled_deck(1)]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SOURCE, tmp_path / "site/kabale")


@pytest.fixture
def compiles(python, tmp_path):
    """Shuffle in a new process, check the deck, and tell whether that took a compilation."""

    def compiles(**environment):
        result = python(SHUFFLE, KABALE_CACHE=tmp_path / "cache", **environment)
        assert result.stdout.split() == DECK
        assert "minute" not in result.stderr
        return "Compiling the shuffle" in result.stderr

    return compiles


def test_the_cache_is_used_by_any_path_but_never_stale(python, compiles, copy, tmp_path):
    assert compiles(PYTHONPATH=copy.parent)
    assert not list(copy.rglob("*.nb[ci]"))

    (tmp_path / "link").symlink_to(copy.parent)
    with (copy / "_engine/hash_table.py").open("a") as unrelated:
        unrelated.write("# The shuffle does not import this.\n")
    assert not compiles(PYTHONPATH=tmp_path / "link")

    callee = copy / "_engine/bits.py"
    callee.write_text(callee.read_text().replace("builder.mul(", "builder.xor("))
    changed = python(SHUFFLE, PYTHONPATH=copy.parent, KABALE_CACHE=tmp_path / "cache")
    assert changed.stdout.split() != DECK


@pytest.mark.parametrize(
    "line",
    [
        "from kabale._engine.scorpion.sleep import anything",
        "from kabale._engine.scorpion import sleep",
        "import kabale._engine.scorpion.sleep as sleep",
        "from ..scorpion import sleep",
        "def late():\n    from ..scorpion.sleep import anything",
    ],
)
def test_the_digest_follows_any_import_into_a_sibling_folder(line, copy, monkeypatch):
    monkeypatch.setattr(cache, "_PACKAGE", copy)
    kernel = copy / "_engine/klondike/trial.py"
    kernel.write_text(line)
    found = cache.sources(kernel)
    assert copy / "_engine/scorpion/sleep.py" in found
    assert copy / "_engine/compiler.py" in found  # at one remove
    assert copy / "_engine/klondike/search.py" not in found


def test_damaged_files_are_compiled_again(compiles, tmp_path):
    assert compiles()
    for pattern, damage in [
        ("*.nbi", lambda data: b""),
        ("*.nbc", lambda data: data[: len(data) // 2]),
        ("*.nbc", lambda data: data[:2000] + bytes(500) + data[2500:]),
    ]:
        (file,) = tmp_path.rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert compiles()
    assert not compiles()


def test_compiling_clears_out_old_code_and_nothing_else(compiles, tmp_path):
    def folder(name, days):
        (seal := tmp_path / "cache" / name / "checksum").parent.mkdir(parents=True)
        seal.touch()
        os.utime(seal, (time.time() - days * 24 * 3600,) * 2)
        return seal

    versions = [folder(f"kabale._engine.random-{days:016}", days) for days in (1, 2, 3)]
    unused = [folder("0123456789abcdef", 40), folder("klondike.search-0123456789abcdef", 40)]
    others = [folder("fedcba9876543210", 5), folder("mine", 400)]
    assert compiles()
    assert [seal for seal in versions + unused + others if seal.exists()] == versions[:2] + others
    assert not compiles()


def test_it_runs_with_no_cache_folder(python, tmp_path):
    (tmp_path / "file").touch()
    result = python(SHUFFLE, KABALE_CACHE=tmp_path / "file/cache")
    assert result.stdout.split() == DECK
    assert "KABALE_CACHE" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_it_runs_when_the_result_does_not_fit_on_the_disk(python, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
    result = python(limit + SHUFFLE, KABALE_CACHE=tmp_path)
    assert result.stdout.split() == DECK
    assert f"Cannot keep compiled code in {tmp_path}" in result.stderr


def test_it_runs_when_the_folder_cannot_be_locked(python, compiles, tmp_path):
    assert compiles()
    (lock,) = {file.parents[1] / "lock" for file in tmp_path.rglob("*.nbi")}
    lock.unlink(missing_ok=True)
    lock.mkdir()
    assert compiles()


@pytest.mark.parametrize("command", ["solve klondike 1", "estimate scorpion --strategy greedy"])
def test_switching_numba_off_is_a_plain_error(python, command):
    script = (
        "from click.testing import CliRunner; from kabale._cli.main import main\n"
        f"result = CliRunner().invoke(main, {command!r}, catch_exceptions=False)\n"
        "print(result.exit_code, result.stderr)"
    )
    answer = python(script, NUMBA_DISABLE_JIT=1).stdout
    assert answer.startswith("2 ") and "unset NUMBA_DISABLE_JIT" in answer


def test_no_import_of_any_file_is_missed():
    def named(nodes):
        imports = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
        return {(getattr(node, "module", ""), each.name) for node in imports for each in node.names}

    root = Path(__file__).parents[2]
    for file in [*root.glob("solver/**/*.py"), *root.glob("experiments/**/*.py")]:
        assert named(ast.walk(ast.parse(file.read_bytes()))) <= named(cache._imports_in(file)), file
