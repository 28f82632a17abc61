"""The review of many games."""

import json
from pathlib import Path

import pandas as pd
import pytest

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._advice.kinds import Kind

QUIETLY = {"workers": 1, "progress": False}


@pytest.fixture(scope="module")
def tips():
    return kabale.review(Klondike(), strategy="tips", deals=24, first=100, **QUIETLY)


def test_it_reviews_the_games_that_estimate_plays_and_the_kinds_add_up(tips):
    played = kabale.estimate(Klondike(), 24, strategy="tips", first=100, **QUIETLY)
    assert list(tips.to_pandas().verdict) == list(played.to_pandas().verdict)
    assert tips.rate == played.rate == pytest.approx(tips.win_chance - tips.cost + tips.luck)
    assert tips.kinds.cost.sum() == pytest.approx(tips.cost)
    assert tips.kinds.cost.is_monotonic_decreasing
    assert tips.interval[0] < 0.35 < tips.interval[1]
    assert tips.luck_interval[0] < 0 < tips.luck_interval[1]
    assert tips.kinds.cost[tips.kinds.kind == Kind.OTHER].sum() < tips.cost / 5


def test_an_example_is_a_decision_of_its_kind_in_the_review_of_that_game(tips):
    rows = tips.to_pandas().set_index("deal")
    for kind, examples in tips.kinds[["kind", "examples"]].head(4).to_numpy():
        deal, number = examples[0].values()
        game = kabale.review(Klondike().deal(deal), strategy="tips", depth=1)
        assert game.decisions[number - 1].kind == kind
        assert (game.cost, game.luck) == tuple(rows.loc[int(deal), ["cost", "luck"]])


def test_a_stored_run_resumes_on_more_workers_and_opens(tips, tmp_path, run):
    words = f"review klondike --strategy tips --first 100 --no-progress --out {tmp_path / 'run'}"
    run(f"{words} --deals 20 --workers 1")
    found = json.loads(run(f"{words} --deals 24 --workers 2 --json --csv", tmp_path / "a").stdout)
    assert (found["deals"], found["rate"], found["cost"]) == (24, tips.rate, tips.cost)
    assert [each["examples"] for each in found["kinds"]] == list(tips.kinds.examples)
    assert kabale.load(tmp_path / "run") == tips
    assert pd.read_csv(tmp_path / "a").cost.mean() == pytest.approx(tips.cost)
    assert tips.kinds.kind[0] in run("report", tmp_path / "run").stdout
    assert json.loads(run("report --json", tmp_path / "run").stdout)["runs"][0]["cost"] == tips.cost
    assert "--depth 1, not 2" in run(f"{words} --depth 2").stderr


@pytest.mark.parametrize(
    "strategy",
    [
        lambda view, rng: view.legal_moves()[0],
        kabale.Heuristic(lambda f: f["reveals"]),
        kabale.Policy(lambda observations, masks: masks.argmax(axis=1)),
    ],
    ids=["function", "heuristic", "policy"],
)
def test_a_users_strategy_is_reviewed(strategy):
    found = kabale.review(Klondike(draw=1, passes=1), strategy=strategy, deals=3, **QUIETLY)
    assert found.rate == pytest.approx(found.win_chance - found.cost + found.luck)
    assert len(found.kinds)


def test_a_strategy_that_fails_is_named_with_its_deal():
    with pytest.raises(kabale.KabaleError, match="failed in deal 7, move 1"):
        kabale.review(Klondike(), strategy=lambda view, rng: "KS-F", deals=2, first=7, **QUIETLY)


@pytest.mark.parametrize("game", [Scorpion(), Scorpion(reserve="stuck")], ids=str)
def test_own_deals_and_the_shuffles_of_a_view_are_reviewed(game):
    own = kabale.review(game, strategy="greedy", deals_from=[3, 4], **QUIETLY)
    games = [kabale.review(game.deal(n), strategy="greedy", depth=1) for n in (3, 4)]
    assert list(own.to_pandas().cost) == [each.cost for each in games]
    assert own.tested == games[0].tested == (game == Scorpion())
    given = kabale.review(game, strategy="greedy", given=game.deal(3), deals=2, **QUIETLY)
    assert given.win_chance == games[0].win_chance


def test_moves_need_a_deal():
    with pytest.raises(InputError, match="a deal and the moves"):
        kabale.review(Klondike(), "draw", strategy="tips")


def test_a_review_that_an_earlier_version_stored_opens():
    """Its folder must never be made anew: it guards the kinds' columns and their order."""
    old = kabale.load(Path(__file__).parent / "format2/reviewed")
    worst = old.kinds.iloc[0]
    assert (round(old.cost, 4), worst.kind, worst.examples[0]) == (
        1.1575,
        "a useful stock card passed by",
        {"deal": "1", "number": 114},
    )
