"""`generate`."""

import json
from statistics import median

import pytest

import kabale
from kabale import KabaleError, Klondike, Scorpion
from kabale._advice import graded_deals
from kabale._rules.game import replay

both_games = pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)


@both_games
def test_generated_deals_are_the_winnable_ones_in_order(game):
    found = kabale.generate(game, 12, first=100)
    rows = kabale.estimate(game, found[-1].deal - 99, first=100).to_pandas()
    assert [each.deal for each in found] == rows.deal[rows.verdict == "won"].tolist()
    for each in found:
        assert replay(game.deal(each.deal), each.moves).is_won
        assert kabale.generate(game, 1, first=each.deal, difficulty=each.difficulty) == [each]


@both_games
@pytest.mark.slow
def test_a_player_that_did_not_grade_wins_easy_deals_more_often(game):
    rates = []
    for difficulty in graded_deals.DIFFICULTIES:
        numbers = [
            each.deal for each in kabale.generate(game, 80, first=10**6, difficulty=difficulty)
        ]
        games = kabale.estimate(game, numbers[-1] + 1 - 10**6, first=10**6, strategy="greedy")
        rows = games.to_pandas().set_index("deal")
        rates.append((rows.verdict[numbers] == "won").mean())
    assert rates[0] > rates[1] > rates[2]


@pytest.mark.parametrize("game", [Klondike(), Klondike(draw=1)], ids=str)
def test_the_rating_ranks_deals_whatever_the_workers(game):
    found = kabale.generate(game, 30, difficulty="hard", workers=2)
    assert len({each.rating for each in found}) > 20
    assert found[:8] == kabale.generate(game, 8, difficulty="hard", workers=1)
    easy = kabale.generate(game, 5, difficulty="easy")
    assert max(each.rating for each in easy) < median(each.rating for each in found)


def test_the_generate_command(run):
    keys = json.loads(run("generate scorpion --count 2 --difficulty hard --json").stdout)
    first, _ = keys["deals"]
    assert first["difficulty"] == "hard"
    table = json.loads(run("deal scorpion --json", first["deal"]).stdout)
    assert (first["tableau"], first["reserve"]) == (table["tableau"], table["reserve"])
    assert run("check scorpion", first["deal"], " ".join(first["moves"])).exit_code == 0
    assert "Solution: " in run("generate klondike --count 1").stdout


def test_generate_gives_up_with_the_reason(monkeypatch):
    monkeypatch.setattr(graded_deals, "_PATIENCE", 300)
    with pytest.raises(KabaleError, match="too few"):
        kabale.generate(Scorpion(hidden=(7, 6)), 1, difficulty="easy")
    with pytest.raises(KabaleError, match="deal numbers end"):
        kabale.generate(Klondike(), 5, first=2**64 - 2)


def test_ctrl_c_gives_the_deals_so_far(run, monkeypatch):
    expected, finish = kabale.generate(Scorpion(), 3), graded_deals._Grader.finish

    def finish_two(grader, grade):
        if grade.deal >= expected[2].deal:
            raise KeyboardInterrupt
        return finish(grader, grade)

    monkeypatch.setattr(graded_deals._Grader, "finish", finish_two)
    with pytest.raises(KeyboardInterrupt) as caught:
        kabale.generate(Scorpion(), 9)
    assert caught.value.result == expected[:2]
    output = run("generate scorpion --json")
    assert (output.exit_code, len(json.loads(output.stdout)["deals"])) == (130, 2)
