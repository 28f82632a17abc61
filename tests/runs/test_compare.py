import json

import pandas as pd
import pytest

import kabale
from kabale._statistics import holm, mcnemar, tango, wilson

GAME = kabale.Scorpion(hidden=(0, 0))


def anything(view, rng):
    settled = [column[0] for column in view.tableau if column and column[0].rank == 13]
    moves = [move for move in view.legal_moves() if move.card not in settled]
    return rng.choice(moves) if moves else None


def resigns(view, rng):
    return None


@pytest.fixture(scope="module")
def comparison():
    return kabale.compare(GAME, [anything, "perfect", resigns], deals=150, workers=1)


def test_the_pairs_are_those_of_the_rows(comparison):
    won = comparison.to_pandas().pivot(index="deal", columns="strategy", values="verdict") == "won"
    names = [(pair.a, pair.b) for pair in comparison.pairs]
    assert names == [("anything", "perfect"), ("anything", "resigns"), ("perfect", "resigns")]
    for pair in comparison.pairs:
        counts = (won[pair.a] & ~won[pair.b]).sum(), (won[pair.b] & ~won[pair.a]).sum()
        assert (pair.only_a, pair.only_b) == counts != (0, 0)
        assert pair.difference == pytest.approx(comparison[pair.a].rate - comparison[pair.b].rate)
        assert (pair.interval, pair.p_value) == (tango(*counts, 150), mcnemar(*counts))
    adjusted = holm([pair.p_value for pair in comparison.pairs])
    assert [pair.adjusted_p_value for pair in comparison.pairs] == adjusted


def test_a_strategy_plays_alone_as_it_does_in_company(comparison):
    alone = kabale.estimate(GAME, 150, strategy=anything, workers=1)
    assert alone == comparison["anything"]
    assert alone.to_pandas().equals(comparison["anything"].to_pandas())
    assert "does not peek" in str(alone)


def test_the_share_of_winnable_deals_does_not_need_perfect_listed(comparison, tmp_path):
    result = kabale.compare(GAME, [anything, resigns], deals=150, workers=1, out=tmp_path)
    won, winnable = comparison["anything"].won, comparison["perfect"].won
    assert [each.strategy for each in result.strategies] == ["anything", "resigns"]
    assert result["anything"].share_of_winnable == won / winnable
    assert result["anything"].share_interval == wilson(won, winnable)
    assert str(kabale.load(tmp_path)) == str(result)
    assert pd.read_parquet(tmp_path).equals(result.to_pandas())


def test_a_comparison_is_extended_and_retried(comparison, tmp_path):
    options = {"strategies": [anything, resigns], "workers": 1, "out": tmp_path}
    rough = kabale.compare(GAME, deals=60, max_nodes=60, **options)
    assert "unknown" in str(rough)
    assert rough["anything"].share_of_winnable <= 1
    result = kabale.compare(GAME, deals=150, retry_unknown=True, **options)
    assert result["anything"].share_interval == comparison["anything"].share_interval


def test_json_and_csv_on_several_processes(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a,b.py").write_text("def quits(view, rng):\n    print('I give up')\n")
    output = run("compare scorpion =a,b.py:quits perfect --deals 50 --workers 2 --json --csv c")
    data, table = json.loads(output.stdout), pd.read_csv("c")
    assert list(data) == ["game", "rules", "version", "first", "seed", "strategies", "pairs"]
    assert [each["strategy"] for each in data["strategies"]] == ["=a,b.py:quits", "perfect"]
    assert data["pairs"][0]["only_b"] == data["strategies"][1]["won"] > 0
    assert list(table)[:4] == ["deal", "verdict", "nodes", "strategy"]
    assert table.deal.tolist() == sorted([*range(50)] * 2)
    assert table.strategy[:2].tolist() == ["'=a,b.py:quits", "perfect"]


def test_two_lambdas_get_two_names_and_stay_text_in_a_notebook():
    result = kabale.compare(GAME, [lambda view, rng: None, lambda view, rng: None], 5, workers=1)
    assert [each.strategy for each in result.strategies] == ["<lambda>", "<lambda> #2"]
    for shown in result, result.strategies[0], result.pairs[0]:
        assert "<table>" in shown._repr_html_()
        assert "<lambda>" not in shown._repr_html_()


@pytest.mark.parametrize("strategies", ["perfect", [], [3], ["perfect", "perfect"], resigns])
def test_bad_lists_of_strategies(strategies):
    with pytest.raises(kabale.InputError, match="strateg"):
        kabale.compare(GAME, strategies)


def test_any_name_and_deal_number_survive_the_csv_file(tmp_path):
    def odd(view, rng):
        return None

    odd.__name__ = '100%s "sure",\n\N{BLACK SPADE SUIT}'
    kabale.compare(GAME, [odd], 1, first=2**64 - 1, workers=1, csv=tmp_path / "a")
    table = pd.read_csv(tmp_path / "a")
    assert (table.strategy.tolist(), table.deal.tolist()) == ([odd.__name__], [2**64 - 1])


def test_a_dict_names_the_strategies_and_the_deals_that_part_them_are_listed():
    result = kabale.compare(GAME, {"a": "tips", "b": "greedy"}, 500)
    won = result.to_pandas().pivot(index="deal", columns="strategy", values="verdict") == "won"
    only_a = result.only_won_by("a", "b")
    assert only_a == won.index[won.a & ~won.b].tolist()
    examples = result.pairs[0].only_a_deals
    assert len(examples) > 1
    assert list(examples) == [str(number) for number in only_a[: len(examples)]]


def test_a_comparison_stops_once_every_difference_is_precise():
    result = kabale.compare(GAME, ["tips", "greedy", "random"], precision=1, solver=False)
    widest = max(pair.interval[1] - pair.interval[0] for pair in result.pairs) / 2
    assert 0.008 < widest <= 0.01


def test_leaving_the_solver_out_changes_no_rate(tmp_path):
    quick = kabale.compare(GAME, ["tips", "greedy"], 500, solver=False, out=tmp_path)
    assert quick.pairs == kabale.compare(GAME, ["tips", "greedy"], 500).pairs
    assert quick["tips"].share_of_winnable is None
    assert kabale.load(tmp_path) == quick


def test_circles_are_counted(tmp_path):
    def only_draws(view, rng):
        return "draw" if view.stock else "redeal"

    def tires(view, rng):
        return only_draws(view, rng) if view.redeals < 10 else None

    result = kabale.compare(kabale.Klondike(), [only_draws, tires], 5, workers=1, out=tmp_path)
    for run in (result, kabale.load(tmp_path)):
        assert (run["only_draws"].circles, run["tires"].circles) == (5, 0)
    assert "went round in circles in 5 games" in str(result)
