"""No output loses what was in its place, whatever happens to the command that writes it."""

import json
import os
import re
import resource
import signal
import struct
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

import kabale
from kabale import InputError, KabaleError
from kabale._outputs import Output
from kabale._runs.rows import ROWS

SCORPION = kabale.Scorpion()
OLD = "deal,verdict,nodes\n7,won,1\n"
FIRST_ROW = (
    f"deal,verdict,nodes,made_by\n0,lost,0,kabale-{kabale.__version__}/scorpion/first=0/seed=0\n"
)
KINDS = {
    "rows": [
        "estimate scorpion --deals 5 --csv",
        "compare scorpion --deals-from deals --score --features --csv",
    ],
    "table": ["sweep scorpion --deals 5 --csv", "sweep scorpion --deals 5 --score --csv"],
    "replay": ["solve scorpion 1 --html", "check scorpion 1 reserve --html"],
    "report": ["sweep scorpion --deals 5 --html", "report run --html"],
    "proof": ["solve scorpion 0 --proof", "solve scorpion 2 --proof"],
}


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    """An earlier run's file, alone in the current folder."""
    monkeypatch.chdir(tmp_path)
    Path("rows").write_text(OLD)
    return Path("rows")


def files():
    return {path.name: path.read_text("utf-8") for path in Path().iterdir() if path.is_file()}


def without_made_by(text):
    return re.sub(",(made_by|kabale-.*)\n", "\n", text)


def fails_at(number, error=ValueError):
    def strategy(view, rng):
        if view == SCORPION.deal(number).view():
            raise error

    return {"strategy": strategy, "workers": 1}


def test_a_file_is_replaced_only_if_it_is_empty_or_of_the_same_kind(run):
    kabale.estimate(SCORPION, 5, out="run")
    Path("deals").write_text("1\n2\n")
    Path("notes").write_text(OLD.replace("nodes", "nodes,my notes"))
    for kind, commands in KINDS.items():
        Path(kind).write_text("")
        for command in *commands, commands[0]:
            before = Path(kind).stat().st_ino
            assert run(command, kind).exit_code < 2
            assert Path(kind).stat().st_ino != before
    before = files()
    assert before.keys() == {*KINDS, "deals", "notes"}
    for kind, commands in KINDS.items():
        for other in before.keys() - {kind, "deals"}:
            output = run(commands[1], other)
            assert (output.exit_code, output.stdout) == (2, "")
            assert f"cannot write {other}: it exists, and is not" in output.stderr
    assert files() == before


def test_a_failed_run_leaves_the_old_file_and_its_own_rows_beside_it(rows, capsys):
    with pytest.raises(KabaleError, match="failed in deal 0"):
        kabale.estimate(SCORPION, 9, csv=rows, **fails_at(0))
    assert files() == {"rows": OLD}
    with pytest.raises(KabaleError, match="failed in deal 1"):
        kabale.estimate(SCORPION, 9, csv=rows, **fails_at(1))
    with pytest.raises(KabaleError, match="failed in deal 0"):
        kabale.estimate(SCORPION, 9, csv=rows, **fails_at(0))
    assert files() == {"rows": OLD, "rows.unfinished": FIRST_ROW}
    assert "rows.unfinished" in capsys.readouterr().err


@pytest.mark.parametrize(("deal", "text"), [(0, OLD), (1, FIRST_ROW)])
def test_ctrl_c_gives_the_rows_so_far_if_there_are_any(deal, text, rows):
    with pytest.raises(KeyboardInterrupt):
        kabale.estimate(SCORPION, 9, csv=rows, **fails_at(deal, KeyboardInterrupt))
    assert files() == {"rows": text}


def test_ctrl_c_gives_a_sweep_s_table_so_far():
    games = [kabale.Scorpion(hidden=(3, 3)), SCORPION, kabale.Scorpion(hidden=(2, 2))]
    with pytest.raises(KeyboardInterrupt) as caught:
        kabale.sweep(games, 9, csv="table", **fails_at(4, KeyboardInterrupt))
    assert caught.value.result.deals.tolist() == [9, 4]
    assert files().keys() == {"rows", "table"}
    assert without_made_by(files()["table"]) == caught.value.result.to_csv(index=False)


def test_a_second_writer_is_refused_and_a_killed_one_does_no_harm(rows, start, wait_until, run):
    process, draft = start("estimate scorpion --deals 1e12 --csv rows"), Path("rows.unfinished")
    wait_until(lambda: draft.exists() and draft.stat().st_size)
    assert "is writing the same file" in run("estimate scorpion --csv rows").stderr
    process.kill()
    assert (process.wait(), rows.read_text()) == (-signal.SIGKILL, OLD)
    kabale.estimate(SCORPION, 5, csv=rows)
    assert files().keys() == {"rows", "rows.unfinished"}
    assert rows.read_text().count("\n") == 6


@pytest.mark.parametrize(
    "words", ["solve scorpion 1 --html a --proof ./a", "sweep scorpion --html a --csv a"]
)
def test_two_options_may_not_name_one_file(words, run):
    assert "the same file" in run(words).stderr
    assert files() == {"rows": OLD}


def test_a_file_that_appears_during_the_work_is_kept_and_so_is_the_work():
    with closing(Output(Path("new"), ROWS)) as output:
        output.write(OLD.encode())
        Path("new").write_text("mine")
        with pytest.raises(KabaleError, match=r"it exists.*The output is in .*new\.unfinished"):
            output.finish()
    assert files() == {"rows": OLD, "new": "mine", "new.unfinished": OLD}


def test_links_and_permissions(rows):
    rows.chmod(0o640)
    Path("soft").symlink_to(rows)
    Path("hard").hardlink_to(rows)
    kabale.estimate(SCORPION, 5, csv="soft")
    assert Path("soft").is_symlink() and rows.read_text().count("\n") == 6
    assert (rows.stat().st_mode & 0o777, Path("hard").read_text()) == (0o640, OLD)
    rows.chmod(0o444)
    Path("loop").symlink_to("loop")
    for name, cause in ("rows", "read-only"), (".", "a folder"), ("loop", "symbolic links"):
        with pytest.raises(KabaleError, match=cause):
            kabale.estimate(SCORPION, 5, csv=name)


def test_a_pipe_is_written_directly():
    os.mkfifo("pipe")
    texts = []
    reader = threading.Thread(target=lambda: texts.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    table = kabale.sweep([SCORPION, kabale.Klondike()], 5, csv="pipe")
    reader.join()
    assert without_made_by(*texts) == table.to_csv(index=False) and Path("pipe").is_fifo()


def test_the_standard_output_is_added_to(capfd):
    os.write(1, b"before\n")
    kabale.estimate(SCORPION, 1, csv="/dev/stdout", **fails_at(1))
    assert capfd.readouterr().out == "before\n" + FIRST_ROW


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_any_descriptor_is_added_to(name, rows):
    if name.startswith("/proc") and not Path("/proc/self").exists():
        pytest.skip("there is no /proc")
    with rows.open("a") as file:
        Path("link").symlink_to(f"/dev/fd/{file.fileno()}")
        kabale.estimate(SCORPION, 3, csv=name.format(file.fileno()))
    text = rows.read_text()
    assert text.startswith(OLD) and text.count("\n") == 2 + 4
    with rows.open() as file, pytest.raises(InputError, match="not open for writing"):
        kabale.estimate(SCORPION, 3, csv=f"/dev/fd/{file.fileno()}")
    assert rows.read_text() == text


def test_files_beside_an_output_are_the_user_s(rows, run):
    mine = {"rows.unfinished": OLD, "rows.2.unfinished": "", ".rows.lock": "mine"}
    for name, text in mine.items():
        Path(name).write_text(text)
    assert run("estimate scorpion --deals-from rows.unfinished --csv rows").exit_code == 0
    assert files() == mine | {"rows": rows.read_text()}
    assert rows.read_text() != OLD


@contextmanager
def room_for(size):
    """As on a disk that fills up, no file grows past this size."""
    kabale.estimate(SCORPION, 1)  # which may write compiled code
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with patch("sys.dont_write_bytecode", True):  # an import would leave half a file
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("size", [1000, 30_000])
def test_a_full_disk_leaves_the_old_file_the_whole_rows_and_the_rate(size, rows, run):
    kabale.estimate(SCORPION, 5000, csv="whole")
    with room_for(size):
        output = run("estimate scorpion --deals 5000 --json --csv rows")
    assert output.exit_code == 2
    assert "cannot write rows: File too large" in output.stderr
    assert "rows.unfinished" in output.stderr
    found = files()
    assert found["rows"] == OLD
    assert found["rows.unfinished"] == found["whole"][:size].rpartition("\n")[0] + "\n"
    answer = json.loads(output.stdout)
    assert answer["won"] == kabale.estimate(SCORPION, answer["deals"]).won > 0


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("compare scorpion perfect --deals 900 --csv new", "Win rate"),
        ("ceiling scorpion --effort 0 --deals 900 --csv new", "Nobody wins more than"),
        ("sweep scorpion --hidden 4x3,3x3,3x4,2x2 --deals 50 --csv new", "Win rate"),
        ("estimate scorpion --deals 900 --out new", "Win rate"),
        ("sweep scorpion --deals 900 --out new", "Win rate"),
    ],
)
def test_every_run_shows_its_result_when_a_write_fails(words, shown, run):
    with room_for(1000 if "--out" in words else 200):
        output = run(words)
    assert (output.exit_code, "File too large" in output.stderr) == (2, True)
    assert shown in output.stdout


def test_half_a_page_is_not_kept(run):
    run("solve scorpion 1")
    with room_for(1000):
        assert "File too large" in run("solve scorpion 1 --html page").stderr
    assert files() == {"rows": OLD}


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="access lists are copied only on Linux")
def test_a_new_file_has_the_access_list_of_the_old_one_and_no_other(rows):
    name = "system.posix_acl_access"
    # The owner and user 12345 may write, and the group and the others nothing.
    entries = [(1, 6, -1), (2, 6, 12345), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    rights = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)
    Path("plain").write_text(OLD)
    try:
        os.setxattr(rows, name, rights)
    except OSError:
        pytest.skip("this disk has no access lists")
    kabale.estimate(SCORPION, 5, csv=rows)
    assert os.getxattr(rows, name) == rights
    os.setxattr(".", "system.posix_acl_default", rights)
    kabale.estimate(SCORPION, 5, csv="plain")
    assert name not in os.listxattr("plain")


def test_nothing_is_written_inside_any_stored_run(run):
    kabale.estimate(SCORPION, 5, out="run")
    Path("link").symlink_to("run")
    before = sorted(Path("run").iterdir())
    for command, *_ in *KINDS.values(), ["estimate scorpion --out"]:
        assert "keep link/new out of" in run(command, "link/new").stderr
    assert sorted(Path("run").iterdir()) == before
    with pytest.raises(InputError, match="keep scorpion out of"):
        kabale.sweep([SCORPION], 5, csv="scorpion", out=".")


def test_an_output_of_the_same_kind_is_kept_if_it_is_an_input(rows, start, run):
    assert "overwrite the input" in run("estimate scorpion --deals-from rows --csv rows").stderr
    with rows.open() as file:
        process = start("estimate scorpion --deals-from - --csv rows", stdin=file)
        assert "overwrite the input" in process.communicate()[1]
    assert files() == {"rows": OLD}
