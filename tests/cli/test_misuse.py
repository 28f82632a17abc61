"""Slips that any command must survive: repeated options, and outputs that lead astray."""

import subprocess
import sys
from pathlib import Path

import click
import pytest

import kabale
from kabale._cli.main import main

SCORPION = kabale.Scorpion()
STRATEGY = "import helper\ndef first(view, rng): return None\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine.py").write_text(STRATEGY)
    Path("twin.py").write_text(STRATEGY)
    Path("helper.py").write_text("WEIGHT = 1\n")
    Path("deal.txt").write_text(str(SCORPION.deal(1)))
    Path("moves.txt").write_text("reserve")
    yield
    for module in "mine", "helper":
        sys.modules.pop(module, None)


def shell(line):
    command = f"'{sys.executable}' -m kabale {line}"
    return subprocess.run(command, shell=True, capture_output=True, text=True)


VALUES = {
    "--hidden": ("4x3", "3x4"),
    "--reserve": ("anytime", "stuck"),
    "--spaces": ("kings", "any"),
    "--build": ("alternate", "suit"),
    "--keep-suits": ("yes", "no"),
    "--no-worry-back": ("yes", "no"),
}


def options_with_a_value():
    for name in main.list_commands(None):
        for option in main.get_command(None, name).params:
            if isinstance(option, click.Option) and not (option.is_flag or option.multiple):
                values = (
                    VALUES.get(option.opts[0]) or list(getattr(option.type, "choices", "12"))[:2]
                )
                yield pytest.param(name, option.opts[0], *values, id=f"{name} {option.opts[0]}")


@pytest.mark.parametrize(("command", "flag", "one", "other"), list(options_with_a_value()))
def test_an_option_with_two_values_is_refused(command, flag, one, other, run):
    output = run(f"{command} scorpion {flag} {one} --json {flag}={other}")
    assert output.exit_code == 2
    assert f"{flag} is given more than once" in output.stderr


def test_one_value_may_be_repeated_in_any_spelling(run):
    assert "1,000 deals" in run("estimate scorpion --deals 1e3 --deals 1000").stdout
    assert run("deal scorpion 1 --hidden 3x4 --hidden 3X4 --json --json").exit_code == 0
    assert "'x' is not a whole number" in run("deal klondike 1 --draw x --draw 3").stderr


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    ("words", "victim"),
    [
        ("estimate scorpion --strategy mine.py:first --csv", "mine.py"),
        ("estimate scorpion --strategy mine:first --csv", "mine.py"),
        ("estimate scorpion --strategy mine.py:first --csv", "helper.py"),
        ("compare scorpion mine.py:first twin.py:first --csv", "mine.py"),
        ("estimate scorpion --out run --csv", "run/_manifest.json"),
        ("sweep scorpion --strategy mine.py:first --html", "mine.py"),
        ("sweep scorpion --deals-from deal.txt --csv", "deal.txt"),
        ("estimate scorpion --csv", "run/_manifest.json"),
        ("solve scorpion 1 --proof", "run/_manifest.json"),
        ("solve scorpion 1 --strategy mine.py:first --html", "helper.py"),
        ("report run --html", "run/part-00000000.parquet"),
        ("solve scorpion deal.txt --html", "deal.txt"),
        ("solve scorpion 1 --after moves.txt --html", "moves.txt"),
        ("check scorpion 1 moves.txt --html", "moves.txt"),
    ],
)
def test_no_output_overwrites_an_input(words, victim, link, run, monkeypatch):
    monkeypatch.delitem(sys.modules, "mine", raising=False)  # another test's
    if "run" in victim:
        kabale.estimate(SCORPION, 10, out="run")
    before = Path(victim).read_bytes()
    if link:
        link(Path("link"), victim)
    output = run(words, "link" if link else victim)
    assert output.exit_code == 2
    assert output.stderr.startswith("Error: ") and ("link" if link else victim) in output.stderr
    assert Path(victim).read_bytes() == before


def test_nor_does_it_from_python(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    import mine

    with pytest.raises(kabale.InputError, match="would overwrite the input"):
        kabale.estimate(SCORPION, 5, strategy=mine.first, csv="mine.py")
    assert kabale.estimate(SCORPION, 5, strategy=mine.first, csv="rows", workers=1).lost == 5


def test_nor_the_file_behind_standard_input():
    assert "would overwrite the input" in shell("solve scorpion - --html deal.txt <deal.txt").stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("deal scorpion 1 >/dev/full", "No space left"),
        ("--help >/dev/full", "No space left"),
        ("check scorpion 1 reserve --html /dev/full", "No space left"),
        ("estimate scorpion --deals 9 --csv /dev/full", "No space left"),
        ("deal scorpion 1 >&-", "standard output is closed"),
    ],
)
def test_output_that_cannot_be_written_is_one_line_of_error(line, cause):
    finished = shell(line)
    assert finished.returncode == 2
    (message,) = [each for each in finished.stderr.splitlines() if "Compiling" not in each]
    assert message.startswith("Error: ") and cause in message


def test_a_run_needs_no_standard_error():
    finished = shell("estimate scorpion --deals 4 --strategy mine.py:first --workers 2 2>&-")
    assert (finished.returncode, "on 4 deals" in finished.stdout) == (0, True)
