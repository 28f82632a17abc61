"""Runs that count the cards which come home."""

import json

import numpy as np
import pandas as pd
import pytest

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._statistics import mean_interval

VEGAS = Klondike(draw=1, passes=1)


def first_move(view, rng):
    return max(view.legal_moves(), key=lambda move: (move.to_foundation, move.card is None))


@pytest.mark.parametrize(
    "game", [VEGAS, Scorpion((2, 2)), Scorpion((2, 2), keep_suits=True)], ids=str
)
def test_every_score_replays_and_none_beats_the_solver_s(game):
    names = ["perfect", "master:depth=1", "expert:nodes=300", "tips", first_move]
    scored = kabale.compare(game, names, 25, score=True, verify=True, workers=1)
    rows, plain = scored.to_pandas(), kabale.compare(game, names, 25, workers=1).to_pandas()
    assert rows["verdict"].equals(plain["verdict"])
    assert ((rows["cards"] == 52) == (rows["verdict"] == "won")).all()
    cards = rows.pivot(index="deal", columns="strategy", values="cards").astype(int)
    assert cards["perfect"].tolist() == [kabale.most_cards(game.deal(n)).cards for n in range(25)]
    assert cards.max(axis=1).equals(cards["perfect"])
    for each in scored.strategies:
        assert each.mean_cards == pytest.approx(cards[each.strategy].mean())
        assert each.vegas == pytest.approx(5 * each.mean_cards - 52)
        assert each.vegas_interval[0] <= each.vegas <= each.vegas_interval[1]
    for pair in scored.pairs:
        assert pair.cards_difference == pytest.approx((cards[pair.a] - cards[pair.b]).mean())
        assert pair.cards_interval == scored[pair.a].versus(scored[pair.b]).cards_interval


def test_a_scored_run_is_stored_resumed_and_reported(run, tmp_path):
    command = f"compare klondike --passes 1 tips greedy --score --json --out {tmp_path / 'run'}"
    run(f"{command} --deals 70")
    keys = json.loads(run(f"{command} --deals 200 --csv", tmp_path / "rows.csv").stdout)
    whole = kabale.compare(Klondike(passes=1), ["tips", "greedy"], 200, score=True)
    assert kabale.load(tmp_path / "run").to_pandas().equals(whole.to_pandas())
    assert pd.read_csv(tmp_path / "rows.csv")["cards"].sum() == whole.to_pandas()["cards"].sum()
    assert keys["strategies"][0]["vegas"] == whole["tips"].vegas
    assert keys["pairs"][0]["vegas_difference"] == whole.pairs[0].vegas_difference
    report = run("report", tmp_path / "run", "--html", tmp_path / "page.html").stdout
    assert f"{whole['tips'].vegas:+.2f}" in report
    assert f"{whole['tips'].vegas:+.2f}" in (tmp_path / "page.html").read_text("utf-8")


def test_scored_and_plain_runs_do_not_mix(tmp_path):
    for score in (False, True):
        out = tmp_path / str(score)
        result = kabale.estimate(VEGAS, 10, strategy="tips", score=score, out=out)
        assert (result.mean_cards is not None) == score == ("cards" in result.to_pandas())
        with pytest.raises(InputError, match="--score"):
            kabale.estimate(VEGAS, 10, strategy="tips", score=not score, out=out)
    assert kabale.load(tmp_path / "True").versus(kabale.load(tmp_path / "False")).only_a == 0


def test_open_deals_widen_the_interval_until_they_are_retried(tmp_path):
    exact = kabale.estimate(VEGAS, 60, score=True)
    rough = kabale.estimate(VEGAS, 60, score=True, max_nodes=300, out=tmp_path)
    assert rough.cards_interval[0] <= exact.cards_interval[0]
    assert rough.cards_interval[1] > exact.cards_interval[1]
    assert "were not proved" in str(rough)
    retried = kabale.estimate(VEGAS, 60, score=True, out=tmp_path, retry_unknown=True)
    assert (retried.won, retried.cards_interval) == (exact.won, exact.cards_interval)


@pytest.mark.parametrize(("deals", "wins"), [(30, 0.03), (200, 0.03), (200, 0.6), (3000, 0.1)])
def test_the_interval_of_a_mean_covers(deals, wins):
    rng = np.random.default_rng(0)
    samples = np.where(rng.random((1000, deals)) < wins, 52, rng.poisson(6, (1000, deals)))
    intervals = [mean_interval(row.sum(), row @ row, deals, 0, 52) for row in samples]
    truth = 52 * wins + 6 * (1 - wins)
    assert np.mean([low <= truth <= high for low, high in intervals]) > 0.93
