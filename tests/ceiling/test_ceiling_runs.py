"""`kabale ceiling` as a run: its figures, its storage and its refusals."""

import json
import re
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import kabale
from endgames import HOUSE_GAMES
from kabale import InputError, Klondike, Scorpion
from kabale._runs.workers.worker import Worker
from kabale._statistics import student

QUIET = {"progress": False}
CHEAP = {"max_nodes": 20_000, **QUIET}


def test_effort_0_deals_klondike_by_rows():
    result = kabale.ceiling(Klondike(), 3000, effort=0, **QUIET)
    assert result.method == "rows"
    assert result.all_seeing == kabale.estimate(Klondike(), 3000, **QUIET).rate
    assert result.interval[0] < result.bound < result.interval[1] < result.all_seeing
    assert "dealt by rows" in str(result)


@pytest.mark.parametrize("game", [Scorpion(), *HOUSE_GAMES], ids=str)
def test_effort_0_is_otherwise_the_rate_with_every_card_known(game):
    result, rate = kabale.ceiling(game, 30, effort=0, **QUIET), kabale.estimate(game, 30, **QUIET)
    assert (result.method, result.bound, result.all_seeing) == ("all-seeing", rate.rate, rate.rate)
    assert result.interval == pytest.approx(rate.interval)


@pytest.mark.parametrize(
    "game",
    [Klondike(1), Klondike(2, 2, False), Scorpion((3, 4), reserve="stuck"), *HOUSE_GAMES[1:4]],
    ids=str,
)
def test_the_toll_stays_above_a_player(game):
    result = kabale.ceiling(game, 8, **CHEAP)
    assert result.method == "toll"
    assert kabale.estimate(game, 500, strategy="tips", **QUIET).rate < result.interval[1]
    assert result.bound <= result.all_seeing + 0.1


def test_a_higher_effort_lowers_the_bound():
    low, high = (
        kabale.ceiling(Scorpion(), 40, effort=1, max_nodes=n, **QUIET) for n in (10**6, 300)
    )
    assert 0.092 < low.bound < high.bound - 0.005
    assert kabale.ceiling(Scorpion(), 2, effort=2, **QUIET).bound < 0.12


def test_a_game_that_is_never_won_has_a_bound_and_an_interval():
    result = kabale.ceiling(Scorpion(hidden=(7, 6)), 6, **CHEAP)
    assert result.bound == 0 < result.interval[1] < 0.01


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_a_run_resumes_and_does_not_depend_on_its_workers(game, tmp_path):
    whole = kabale.ceiling(game, 12, workers=1, csv=tmp_path / "rows.csv", **CHEAP)
    kabale.ceiling(game, 5, out=tmp_path / "run", workers=2, **CHEAP)
    assert kabale.ceiling(game, 12, out=tmp_path / "run", workers=2, **CHEAP) == whole
    assert kabale.load(tmp_path / "run") == whole
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert list(rows) == ["deal", "verdict", "nodes", "bound", "all_seeing", "made_by"]
    assert rows["bound"].mean() == pytest.approx(whole.bound) == whole.to_pandas()["bound"].mean()
    assert kabale.ceiling(game, 12, seed=1, csv=tmp_path / "rows.csv", **CHEAP).bound != whole.bound
    with pytest.raises(InputError, match="--effort 1, not 0"):
        kabale.ceiling(game, 12, effort=0, out=tmp_path / "run", **CHEAP)
    with pytest.raises(InputError, match="the command ceiling, not estimate"):
        kabale.estimate(game, 12, out=tmp_path / "run", **CHEAP)


def test_a_precision_ends_a_run():
    result = kabale.ceiling(Scorpion(), effort=0, precision=0.5, **QUIET)
    assert 0.009 < result.interval[1] - result.interval[0] <= 0.01


def test_a_precision_has_the_continuity_correction():
    result = kabale.ceiling(Scorpion(), effort=0, precision=3, **QUIET)
    rate = kabale.estimate(Scorpion(), precision=3, **QUIET)
    assert (result.deals, result.interval) == (rate.deals, pytest.approx(rate.interval))
    plain = kabale.ceiling(Scorpion(), 6, **CHEAP).interval
    corrected = kabale.ceiling(Scorpion(), 6, precision=0.1, **CHEAP).interval
    assert corrected[0] < plain[0] < plain[1] < corrected[1]


@pytest.mark.parametrize(("deals", "effort"), [(4, 1), (6, 1), (300, 0)])
def test_nobody_wins_more_than_the_high_end(deals, effort):
    result = kabale.ceiling(Scorpion(), deals, effort=effort, first=13, **CHEAP)
    (claim,) = re.findall("Nobody wins more than +(.*)", str(result))
    assert claim == f"{result.interval[1]:.2%}"


def test_with_no_deals_nothing_is_claimed(run, monkeypatch):
    monkeypatch.setattr(Worker, "play", Mock(side_effect=KeyboardInterrupt))
    text = run("ceiling scorpion --effort 0").stdout
    assert "No deal was played" in text and "Nobody" not in text and "%" not in text
    answer = json.loads(run("ceiling scorpion --effort 0 --json").stdout)
    assert (answer["bound"], answer["all_seeing"], answer["interval"]) == (None, None, [0, 1])


def test_the_command_and_its_report(run, tmp_path):
    folder, words = tmp_path / "run", "ceiling scorpion --deals 6 --max-nodes 1e4 --no-progress"
    answer = json.loads(run(f"{words} --json --out", folder).stdout)
    assert {"bound", "interval", "all_seeing", "deals", "effort", "method", "seconds"} < set(answer)
    assert (answer["deals"], answer["effort"]) == (6, 1)
    assert f"{answer['bound']:.2%}" in run("report", folder).stdout
    run("estimate scorpion --deals 10 --out", other := tmp_path / "other")
    runs = json.loads(run("report --json", folder, other).stdout)["runs"]
    assert (runs[0]["bound"], runs[1]["deals"]) == (answer["bound"], 10)
    for refused, cause in [
        (run("report --html", tmp_path / "page.html", folder), "holds a ceiling"),
        (run(f"{words} --effort 6"), "effort must be"),
        (run("ceiling klondike --numbering microsoft"), "needs random deals"),
    ]:
        assert refused.exit_code == 2
        assert cause in refused.stderr


@pytest.mark.parametrize("count", [5, 12, 60])
def test_student_s_interval_covers_the_mean_19_times_in_20(count):
    rows = np.random.default_rng(count).normal(0.7, 0.03, (8000, count))
    ends = [student(row.sum(), row @ row, count) for row in rows]
    assert np.mean([low < 0.7 < high for low, high in ends]) == pytest.approx(0.95, abs=0.007)
