import json
import os
import random
import resource
import shutil
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import kabale
from kabale._runs.workers.worker import Worker
from kabale._solving.searches import search_for

SCORPION = kabale.Scorpion()
FORMAT_1, FORMAT_2 = (Path(__file__).parent / name for name in ("format1", "format2"))

pytestmark = pytest.mark.usefixtures("small_parts")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def played(monkeypatch):
    """The offsets of the deals that workers have played."""
    offsets, play = [], Worker.play
    monkeypatch.setattr(
        Worker, "play", lambda *given: offsets.extend(given[1].offsets) or play(*given)
    )
    return offsets


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "_lock"}


def parts(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.parquet")}


def test_pandas_and_load_read_a_stored_run(out):
    result = kabale.estimate(SCORPION, 2500, first=2**64 - 2500, max_nodes=100, out=out)
    assert pd.read_parquet(out).equals(result.to_pandas())
    assert kabale.load(out) == result
    assert str(kabale.load(out)) == str(result)
    assert kabale.load(out).to_pandas().equals(result.to_pandas())


def test_a_run_is_extended_without_playing_a_deal_twice(out, tmp_path, played):
    for deals, workers in (1500, 1), (1500, 2), (3200, 3):
        result = kabale.estimate(SCORPION, deals, out=out, workers=workers, csv=tmp_path / "a")
    assert sorted(played) == list(range(3200))
    assert result == kabale.estimate(SCORPION, 3200, out=tmp_path / "b", csv=tmp_path / "b.csv")
    assert parts(out) == parts(tmp_path / "b")
    assert (tmp_path / "a").read_text() == (tmp_path / "b.csv").read_text()


def test_fewer_deals_lose_nothing_and_no_number_means_the_stored_one(out):
    kabale.estimate(SCORPION, 2500, out=out)
    before = contents(out)
    assert kabale.estimate(SCORPION, 1200, out=out) == kabale.estimate(SCORPION, 1200)
    assert kabale.estimate(SCORPION, out=out).deals == 2500
    assert contents(out) == before


def test_a_finer_precision_extends_a_run(out):
    result = kabale.estimate(SCORPION, precision=2, out=out)
    for again in kabale.load(out), kabale.estimate(SCORPION, out=out):
        assert (again, again.interval) == (result, result.interval)
    assert kabale.estimate(SCORPION, precision=1, out=out) == kabale.estimate(SCORPION, precision=1)


def test_retry_settles_just_the_unknown_deals(out, tmp_path, played):
    before = kabale.estimate(SCORPION, 2500, max_nodes=100, out=out).to_pandas()
    played.clear()
    after = kabale.estimate(SCORPION, max_nodes=1000, out=out, retry_unknown=True)
    assert sorted(played) == before.query("verdict == 'unknown'").deal.tolist() != []
    assert after == kabale.estimate(SCORPION, 2500, max_nodes=1000, out=tmp_path / "b")
    assert parts(out) == parts(tmp_path / "b")


def test_an_interrupted_retry_is_resumed(out, monkeypatch):
    before, play = kabale.estimate(SCORPION, 2500, max_nodes=100, out=out), Worker.play

    def play_until_1500(worker, block):
        if block.offsets.start > 1500:
            raise KeyboardInterrupt
        return play(worker, block)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as caught:
        patch.setattr(Worker, "play", play_until_1500)
        kabale.estimate(SCORPION, out=out, retry_unknown=True)
    assert caught.value.result == kabale.load(out)
    assert 0 < caught.value.result.unknown < before.unknown
    assert kabale.estimate(SCORPION, out=out) == kabale.estimate(SCORPION, 2500)


def test_verify_replays_stored_wins_once(out, played):
    kabale.estimate(SCORPION, 100, out=out)
    assert "replayed" not in str(kabale.load(out))
    played.clear()
    for deals in 100, 150:
        kabale.estimate(SCORPION, deals, out=out, verify=True, workers=1)
    assert played == list(range(150))
    assert "replayed" in str(kabale.load(out))
    kabale.estimate(SCORPION, 200, out=out)
    assert "replayed" not in str(kabale.load(out))


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("estimate scorpion --hidden 3x4", "3x4 hidden"),
        ("estimate klondike", "not Klondike"),
        ("estimate scorpion --first 1", "--first 0, not 1"),
        ("estimate scorpion --seed 1", "--seed 0, not 1"),
        ("estimate scorpion --numbering pysol", "--numbering kabale, not pysol"),
        ("estimate scorpion --strategy operator:is_", "strategy perfect, not operator:is_"),
        ("estimate scorpion --max-nodes 1e12", "--retry-unknown"),
        ("estimate scorpion --max-nodes 5 --retry-unknown", "only be raised"),
        ("compare scorpion perfect", "command estimate, not compare"),
    ],
)
def test_other_settings_are_refused(command, reason, run, out, tmp_path):
    kabale.estimate(SCORPION, 50, out=out)
    before, csv = contents(out), tmp_path / "a.csv"
    csv.write_text(old := "deal,verdict,nodes\n")
    output = run(f"{command} --workers 1 --out", out, "--csv", csv)
    assert (output.exit_code, contents(out), csv.read_text()) == (2, before, old)
    assert reason in output.stderr


def test_another_search_version_opens_a_run_but_does_not_resume_it(out, monkeypatch):
    result = kabale.estimate(SCORPION, 50, out=out)
    monkeypatch.setitem(vars(search_for(SCORPION)), "version", 999)
    assert kabale.load(out) == result
    for seed in 0, 1:
        with pytest.raises(kabale.InputError, match=r"search version.*only that") as caught:
            kabale.estimate(SCORPION, 60, seed=seed, out=out)
        assert "Repeat" not in str(caught.value)


@pytest.mark.parametrize(
    "name", ["thesis.tex", ".git", "part-00000000.parquet", ".unfinished", "_lock"]
)
def test_a_folder_with_other_files_is_left_alone(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(kabale.InputError, match="holds other files"):
        kabale.estimate(SCORPION, 10, out=tmp_path)
    with pytest.raises(kabale.InputError, match="is a file"):
        kabale.estimate(SCORPION, 10, out=tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def change_a_verdict(path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.read_table(path)
    pq.write_table(
        table.set_column(1, "verdict", pa.array(["won"] * 1000).dictionary_encode()), path
    )


DAMAGE = {
    "removed": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-300]),
    "overwritten": lambda path: path.write_bytes(b"PAR1" + bytes(900) + path.read_bytes()[904:]),
    "another part": lambda path: shutil.copy(path.with_name("part-00000000.parquet"), path),
    "edited": change_a_verdict,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_part_is_named_never_counted_and_computed_again(damage, out, played, capsys):
    result, sound = kabale.estimate(SCORPION, 2500, out=out), parts(out)
    DAMAGE[damage](out / "part-00000001.parquet")
    assert kabale.load(out).deals == 1000
    assert "part-00000001.parquet" in capsys.readouterr().err
    played.clear()
    assert kabale.estimate(SCORPION, 2500, out=out) == result
    assert capsys.readouterr().err.count("part-00000001.parquet") == 1
    assert (sorted(played), parts(out)) == (list(range(1000, 2000)), sound)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"seed"', '"weed"'), "'seed' is missing"),
        (lambda text: text.replace("anytime", "never"), "damaged"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer kabale"),
    ],
)
def test_a_bad_manifest_is_refused(edit, cause, out, run):
    kabale.estimate(SCORPION, 50, out=out)
    path = out / "_manifest.json"
    path.write_text(edit(path.read_text()))
    before = contents(out)
    for output in run("report", out), run("estimate scorpion --out", out):
        assert (output.exit_code, contents(out)) == (2, before)
        assert cause in output.stderr


def test_a_killed_run_resumes_to_the_same_rows_and_admits_one_writer(out, start, wait_until, run):
    rng, deals = random.Random(1), 10**9
    for _ in range(2):
        reached = len(list(out.glob("*.parquet"))) + rng.randint(2, 4)
        process = start(
            f"estimate scorpion --deals {deals} --workers {rng.randint(1, 3)} --out", out
        )
        wait_until((out / f"part-{reached:08}.parquet").exists)
        time.sleep(rng.uniform(0, 0.01))
        refusal = run("estimate scorpion --out", out).stderr
        process.kill()
        process.wait()
        assert "another run is writing" in refusal
        assert len(pd.read_parquet(out)) == kabale.load(out).deals > 1000 * reached
    deals = kabale.load(out).deals + 1500
    kabale.estimate(SCORPION, deals, out=out)
    assert pd.read_parquet(out).equals(kabale.estimate(SCORPION, deals).to_pandas())


def test_a_write_that_fails_leaves_what_was_stored(out, start):
    kabale.estimate(SCORPION, 100, out=out)
    size = (out / "part-00000000.parquet").stat().st_size

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 100, size + 100))

    process = start("estimate scorpion --deals 1e9 --out", out, preexec_fn=limit_files)
    assert "cannot store the run" in process.communicate()[1]
    assert process.returncode == 2
    assert kabale.load(out).deals == len(pd.read_parquet(out)) >= 100


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("deals", [5, 10**9])
def test_a_full_disk_under_the_csv_file(deals, run):
    output = run(f"estimate scorpion --deals {deals} --csv /dev/full")
    assert output.exit_code == 2
    assert "cannot write /dev/full: No space left" in output.stderr


def test_a_read_only_folder(out, start):
    without_privilege = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if without_privilege and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere, and setpriv is not here to stop that")
    result = kabale.estimate(SCORPION, 100, out=out)
    out.chmod(0o555)
    process = start("estimate scorpion --deals 200 --out", out, through=without_privilege)
    assert f"cannot store the run in {out}: Permission denied" in process.communicate()[1]
    assert process.returncode == 2
    assert kabale.load(out) == result


def test_runs_of_format_1_open():
    """These folders must never be made anew: they stand for the runs that people have stored."""
    estimate, comparison = kabale.load(FORMAT_1 / "estimate"), kabale.load(FORMAT_1 / "compare")
    assert (estimate.game, estimate.first) == (kabale.Scorpion(hidden=(3, 4)), 1000)
    assert (estimate.deals, estimate.won, estimate.unknown, estimate.nodes) == (300, 22, 4, 1951)
    assert [(each.strategy, each.won) for each in comparison.strategies] == [
        ("players.py:anything", 42),
        ("players.py:resigns", 0),
    ]
    assert comparison.strategies[0].share_of_winnable == 42 / 63
    for name, result in ("estimate", estimate), ("compare", comparison):
        assert pd.read_parquet(FORMAT_1 / name).equals(result.to_pandas())
        assert json.loads((FORMAT_1 / name / "_manifest.json").read_text())["format"] == 1


def test_runs_of_format_2_open():
    """Nor must these. Release 0.1.0 wrote them, and the CSV files beside them."""
    solved, played = kabale.load(FORMAT_2 / "solved"), kabale.load(FORMAT_2 / "played")
    assert (solved.deals, solved.won, solved.unknown, solved.certified) == (40, 8, 0, 32)
    assert solved.mean_cards == 11.375
    assert solved.interval == pytest.approx((0.105, 0.34757), abs=1e-5)
    assert [(each.circles, each.nodes) for each in played.strategies] == [(6, 195), (0, 77)]
    assert played.pairs[0].interval is None  # its list repeats a deal
    for name, result in ("solved", solved), ("played", played):
        assert result.to_pandas().to_csv(index=False) == (FORMAT_2 / f"{name}.csv").read_text()
        assert pd.read_parquet(FORMAT_2 / name).equals(result.to_pandas())


OF_RELEASE_0_2 = {
    "ceiling": "ceiling scorpion --first 2 --seed 1 --max-nodes 2e4",
    "given": "compare klondike tips perfect --given 42 --after 5S-7 --first 3 --seed 5",
}
"""Each has a folder and a CSV file in format2, which must never be made anew. So do the grades."""


def cells(table):
    return pd.read_csv(table, dtype=str).drop(columns=["given", "made_by"], errors="ignore")


@pytest.mark.parametrize("name", [*OF_RELEASE_0_2, "graded", "fair"])
def test_ceilings_grades_and_shuffles_of_format_2_open_whole(name, capsys):
    table, written = kabale.load(FORMAT_2 / name).to_pandas(), pd.read_csv(FORMAT_2 / f"{name}.csv")
    assert capsys.readouterr().err == ""
    assert pd.read_parquet(FORMAT_2 / name).equals(table)
    assert table.verdict.tolist() == written.verdict.tolist()
    for column in table:
        filled = written[column].notna()
        assert table[column][filled].tolist() == pytest.approx(written[column][filled].tolist())


def test_a_ceiling_of_format_2_keeps_its_figures():
    result = kabale.load(FORMAT_2 / "ceiling")
    figures = result.bound, *result.interval, result.all_seeing
    assert figures == pytest.approx((0.1086, 0.0903, 0.1270, 0.1165), abs=5e-5)


@pytest.mark.parametrize("name", OF_RELEASE_0_2)
def test_ceilings_and_shuffles_of_format_2_resume(name, run, played, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_2, tmp_path / "copy"))
    before, stored = cells(f"{name}.csv"), kabale.load(name).deals
    words = f"{OF_RELEASE_0_2[name]} --workers 1 --out {name} --csv {name}.csv --deals {stored + 1}"
    output = run(words)
    assert output.exit_code == 0, output.stderr
    assert played == [stored]
    assert cells(f"{name}.csv").head(len(before)).equals(before)
    assert kabale.load(name).deals == stored + 1


def test_grades_of_an_earlier_grader_are_not_mixed_with_new_ones(run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_2, tmp_path / "copy"))
    output = run("grade klondike --deals-from deals.txt --order dealt --levels 5 --out graded")
    assert (output.exit_code, "another release" in output.stderr) == (2, True)
    assert contents(Path("graded")) == contents(FORMAT_2 / "graded")


def test_a_run_of_format_2_resumes_although_its_circling_games_ended_sooner(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_2, tmp_path / "copy"))
    monkeypatch.syspath_prepend(".")
    before = kabale.load("played").to_pandas()
    strategies = ["players.py:goes_up", "players:wanders"]
    options = {"deals_from": "deals.txt", "score": True, "features": True, "solver": False}
    options |= {"order": "dealt", "workers": 1, "out": "played", "csv": "played.csv"}
    for deals in 7, 8:
        after = kabale.compare(kabale.Klondike(), strategies, deals, **options).to_pandas()
    assert after.head(len(before)).equals(before) and len(after) == 16
    assert kabale.load("played").to_pandas().equals(after)
    del sys.modules["players"]


def test_a_run_that_stored_nothing_does_not_block_the_corrected_command(run, tmp_path):
    command = "estimate scorpion --deals 50 --out"
    assert run(command, tmp_path, "--strategy", "tips:no-such-tip").exit_code == 2
    assert run(command, tmp_path, "--strategy", "tips:no-look-ahead").exit_code == 0
    assert kabale.load(tmp_path).strategy == "tips:no-look-ahead"


def test_saving_waits_for_a_reader_that_blocks_it_as_on_windows(out, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 2

    def replace_when_free(new, old):
        if refusals and old.suffix == ".parquet":
            raise refusals.pop()
        return replace(new, old)

    monkeypatch.setattr(Path, "replace", replace_when_free)
    assert kabale.estimate(SCORPION, 50, out=out) == kabale.load(out)
    assert not refusals
