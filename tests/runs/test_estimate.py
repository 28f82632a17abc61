import json
import os
import signal
import threading
import tracemalloc

import pandas as pd
import pytest

import kabale
from kabale._players import perfect
from kabale._runs import runner
from kabale._runs.results.run import half_width
from kabale._runs.results.tally import checkpoints
from kabale._runs.workers import pools
from kabale._runs.workers.worker import Worker
from kabale._statistics import CONTINUITY, wilson

SCORPION = kabale.Scorpion()


@pytest.mark.parametrize("game", [SCORPION, kabale.Klondike()], ids=str)
@pytest.mark.parametrize("first", [7, 2**64 - 20])
def test_each_row_is_what_solve_finds(game, first):
    result = kabale.estimate(game, 20, first=first, max_nodes=20_000)
    solutions = [kabale.solve(game.deal(first + n), max_nodes=20_000) for n in range(20)]
    assert result.to_pandas().to_dict("list") == {
        "deal": list(range(first, first + 20)),
        "verdict": [solution.verdict for solution in solutions],
        "nodes": [solution.nodes for solution in solutions],
    }
    assert result.won == sum(solution.verdict == "won" for solution in solutions)
    assert result.nodes == sum(solution.nodes for solution in solutions)


def test_another_numbering_starts_at_its_own_first_deal():
    result = kabale.estimate(SCORPION, 30, numbering="pysol", workers=1)
    expected = [kabale.solve(SCORPION.deal(f"pysol:{n}")).nodes for n in range(1, 31)]
    assert result.to_pandas().nodes.tolist() == expected
    assert "pysol:1 to pysol:30" in str(result)


def test_workers_change_nothing():
    one, five = (kabale.estimate(SCORPION, 5000, workers=workers) for workers in (1, 5))
    assert one == five
    assert one.to_pandas().equals(five.to_pandas())


def test_other_workers_go_on_while_one_block_is_stuck(monkeypatch):
    play, last_block_done = Worker.play, threading.Event()

    def play_first_block_last(worker, block):
        if block.offsets.start == 0:
            assert last_block_done.wait(60)
        if block.offsets.stop == 640:
            last_block_done.set()
        return play(worker, block)

    expected = kabale.estimate(SCORPION, 640)
    monkeypatch.setattr(Worker, "play", play_first_block_last)
    assert kabale.estimate(SCORPION, 640, workers=2) == expected


def test_json_and_csv(run, tmp_path):
    output = run(
        "estimate scorpion --deals 2e3 --first 5 --max-nodes 60 --json --csv", tmp_path / "a"
    )
    data, table = json.loads(output.stdout), pd.read_csv(tmp_path / "a")
    counts = table.verdict.value_counts()
    assert list(table) == ["deal", "verdict", "nodes", "made_by"]
    assert table.deal.tolist() == list(range(5, 2005))
    assert data.pop("seconds") > 0
    assert data == {
        "game": "scorpion",
        "rules": {"hidden": [4, 3], "keep_suits": False, "reserve": "anytime", "spaces": "kings"},
        "strategy": "perfect",
        "numbering": "kabale",
        "version": kabale.__version__,
        "first": "5",
        "seed": 0,
        "deals": 2000,
        **counts,
        "rate": counts.won / 2000,
        "interval": list(wilson(counts.won, 2000, counts.unknown)),
        "nodes": table.nodes.sum(),
        "circles": 0,
    }


def test_the_text_gives_the_rules_what_was_known_and_how_to_settle_unknowns(run):
    text = run("estimate scorpion --deals 500 --reserve stuck --max-nodes 20").stdout
    assert "reserve only when stuck" in text
    assert "every card known" in text
    assert "Raise --max-nodes" in " ".join(text.split())
    assert text.isascii()
    assert "--max-nodes" not in run("estimate scorpion --deals 500").stdout


@pytest.mark.parametrize("game", [SCORPION, kabale.Klondike()], ids=str)
def test_verify_catches_a_win_that_does_not_replay(game, monkeypatch):
    options = {"deals": 40, "max_nodes": 20_000, "workers": 1}
    checked = kabale.estimate(game, verify=True, **options)
    assert checked == kabale.estimate(game, **options)
    assert "Every win was replayed" in str(checked)

    moves = perfect.PerfectPlayer.line
    monkeypatch.setattr(perfect.PerfectPlayer, "line", lambda *given: moves(*given)[:-1])
    first_win = checked.to_pandas().query("verdict == 'won'").deal.iloc[0]
    with pytest.raises(kabale.KabaleError, match=f"perfect failed in deal {first_win},"):
        kabale.estimate(game, verify=True, **options)


def test_precision_stops_at_the_first_checkpoint_that_is_narrow_enough(tmp_path):
    result = kabale.estimate(SCORPION, precision=1, csv=tmp_path / "a", workers=3)
    assert result == kabale.estimate(SCORPION, precision=1, workers=1)
    assert len(pd.read_csv(tmp_path / "a")) == result.deals
    assert half_width(result.interval) <= 1
    assert result.interval == wilson(result.won, result.deals, result.unknown, CONTINUITY)
    earlier = max(checkpoints(0, result.deals - 1))
    assert half_width(kabale.estimate(SCORPION, earlier, precision=1).interval) > 1


def test_a_precision_that_is_not_reached_says_why(run):
    assert "out of reach" in run("estimate scorpion --precision 0.1 --max-nodes 10").stdout
    assert "out of reach" in run("estimate scorpion --precision 0.1 --max-nodes 10 --json").stderr
    assert "deals ran out" in run("estimate scorpion --precision 0.1 --deals 300").stdout


@pytest.mark.parametrize("stored", [False, True])
def test_a_run_too_long_to_keep_still_gives_its_rows(stored, small_parts, tmp_path, monkeypatch):
    expected = kabale.estimate(SCORPION, 2500).to_pandas()
    monkeypatch.setattr(runner, "MAX_DEALS_KEPT", 1000)
    result = kabale.estimate(SCORPION, 2500, out=tmp_path if stored else None)
    assert result.to_pandas().equals(expected)


def test_memory_does_not_grow_with_the_deals(small_parts, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MAX_DEALS_KEPT", 1000)
    monkeypatch.setattr(pools, "BLOCK_SECONDS", 0.003)
    monkeypatch.setattr(pools, "_MAX_DEALS_WAITING", 2000)

    def peak(deals):
        files = {"out": tmp_path / str(deals), "csv": tmp_path / "a"}
        tracemalloc.start()
        kabale.estimate(SCORPION, deals, max_nodes=1, workers=1, progress=False, **files)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(100)
    assert peak(60_000) - peak(20_000) < 40_000 * 9 / 2  # keeping a row takes 9 bytes


def test_two_rule_variants_are_paired_on_the_deals_they_share():
    a = kabale.estimate(SCORPION, 3000)
    b = kabale.estimate(kabale.Scorpion(hidden=(3, 4)), 3000, first=1000)
    both = a.to_pandas().merge(b.to_pandas(), on="deal")
    a_won, b_won = both.verdict_x == "won", both.verdict_y == "won"
    pair = a.versus(b)
    assert pair.deals == 2000
    assert (pair.only_a, pair.only_b) == ((a_won & ~b_won).sum(), (b_won & ~a_won).sum())
    assert pair.difference == pytest.approx(a_won.mean() - b_won.mean())
    assert "3x4" in str(pair)
    with pytest.raises(kabale.InputError, match="cannot be paired"):
        a.versus(kabale.estimate(SCORPION, 10, first=3000))


def test_ctrl_c_prints_the_result_so_far(start, wait_until, tmp_path):
    csv, out = tmp_path / "a.csv", tmp_path / "run"
    process = start("estimate scorpion --deals 1e12 --json --csv", csv, "--out", out)
    wait_until((out / "part-00000001.parquet").exists)
    os.killpg(process.pid, signal.SIGINT)
    data = json.loads(process.communicate()[0])
    assert process.returncode == 130
    assert data["won"] == kabale.estimate(SCORPION, data["deals"]).won > 0
    assert data["deals"] == len(pd.read_csv(csv)) == len(pd.read_parquet(out))


def test_workers_end_with_a_parent_that_is_killed_outright(start, wait_until, tmp_path):
    """They hold its standard error open, so reading that to its end waits for them all."""
    (tmp_path / "my.py").write_text(
        "import pathlib, time\ndef waits(view, rng): pathlib.Path('begun').touch(); time.sleep(600)"
    )
    process = start("estimate scorpion --workers 2 --strategy my.py:waits", cwd=tmp_path)
    wait_until((tmp_path / "begun").exists)
    process.kill()
    process.communicate(timeout=120)
    assert process.returncode == -signal.SIGKILL


def test_in_python_ctrl_c_is_an_exception_with_the_result():
    def presses_ctrl_c(view, rng):
        os.kill(os.getpid(), signal.SIGINT)
        threading.Event().wait(0.3)

    with pytest.raises(KeyboardInterrupt) as caught:
        kabale.estimate(SCORPION, 10, strategy=presses_ctrl_c, workers=1)
    assert caught.value.result.interval == (0, 1)
    assert "Interrupted" in str(caught.value.result)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--deals 0", "--deals"),
        ("--deals 1.5", "--deals"),
        ("--workers 1e9", "workers must be"),
        ("--precision 0", "percentage points"),
        ("--precision nan", "percentage points"),
        ("--first 18446744073709551615 --deals 2", "go past"),
        ("--first 18446744073709551616", "first must be"),
        ("--numbering pysol --first 1e20", "64 bits"),
        ("--numbering pysol --first 0", "first must be"),
        ("--numbering solvitaire", "no Scorpion deals"),
        ("--numbering mine", "not a numbering"),
        ("--strategy best", "not a strategy"),
        ("--strategy perfect:fast", "no options"),
        ("--retry-unknown", "--out"),
        ("--csv absent/a.csv", "cannot write absent/a.csv"),
        ("--csv run/a.csv --out run", "keep run/a.csv out of run"),
        ("--draw 1", "not a rule of Scorpion"),
    ],
)
def test_bad_options(options, cause, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = run(f"estimate scorpion {options}")
    assert (output.exit_code, output.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in output.stderr


def test_a_plain_run_loads_no_heavy_library(python):
    script = "import kabale, sys; str(kabale.estimate(kabale.Scorpion(), 9)); print(*sys.modules)"
    heavy = {"pandas", "pyarrow", "jinja2", "loky", "dask", "matplotlib"}
    assert not heavy & {*python(script).stdout.split()}
