"""`playout` and `solve --strategy`."""

import json

import pytest

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._advice import playouts
from kabale._rules.game import replay


def wanders(view, rng):
    return rng.choice(view.legal_moves()) if rng.random() < 0.98 else None


def only_draws(view, rng):
    return "draw" if view.stock else "redeal"


STRATEGIES = ["random", "greedy", "tips", "expert:nodes=300", "master:depth=1", "perfect", wanders]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("game", [Klondike(passes=3), Scorpion()], ids=str)
def test_a_playout_is_the_game_that_a_run_plays(game, strategy):
    run = kabale.estimate(game, 15, strategy=strategy, seed=7, score=True, workers=1)
    for row in run.to_pandas().itertuples():
        played = kabale.playout(game.deal(row.deal), strategy, seed=7)
        assert played.verdict == row.verdict
        assert (played.ending == "won") == replay(played.position, played.moves).is_won
        if strategy != "perfect":
            assert sum(replay(played.position, played.moves)._home) == row.cards


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_the_move_that_lost_a_winnable_deal_is_named(game):
    number = kabale.compare(game, ["perfect", "greedy"], 60).only_won_by("perfect", "greedy")[0]
    played = kabale.playout(game.deal(number), "greedy")
    before = replay(played.position, played.moves[: played.mistake.number - 1])
    assert kabale.solve(before).verdict == "won"
    assert kabale.solve(before.play(played.mistake.move)).verdict == "lost"


@pytest.mark.parametrize(
    ("strategy", "ending"), [(only_draws, "circles"), (lambda view, rng: None, "resigned")]
)
def test_it_says_why_the_game_ended(strategy, ending):
    assert kabale.playout(Klondike().deal(1), strategy).ending == ending


def test_the_command_shows_the_game_as_text_json_and_a_page(run, tmp_path):
    number = kabale.compare(Klondike(), ["perfect", "tips"], 20).only_won_by("perfect", "tips")[0]
    played = kabale.playout(Klondike().deal(number), "tips", seed=0)
    keys = json.loads(run("solve klondike --strategy tips --json", number).stdout)
    assert (keys["verdict"], keys["ending"]) == ("lost", played.ending)
    assert (keys["played"], keys["moves"]) == (played.moves, [])
    shown = run("solve klondike --strategy tips", number, "--html", tmp_path / "game.html").stdout
    assert f"Lost by tips after {len(played.moves)} moves" in shown
    assert "Lost by tips" in (tmp_path / "game.html").read_text(encoding="utf-8")


def test_a_board_with_unseen_cards_is_refused():
    with pytest.raises(InputError, match="playout needs every card"):
        kabale.playout(Klondike().deal(1).view(), "tips")


def test_the_moves_and_the_ending_come_from_one_game(monkeypatch):
    games, whole_game = [], playouts._whole_game
    monkeypatch.setattr(playouts, "_whole_game", lambda *a: games.append(1) or whole_game(*a))
    played = kabale.playout(Klondike().deal(3), "tips")
    assert not games
    assert played.moves and played.ending
    assert len(games) == 1


def test_late_moves_are_those_of_a_heuristic_with_its_own_weights():
    mine = kabale.Heuristic({"reveals": 1})
    for number in range(20):
        played = kabale.playout(Klondike().deal(number), mine, seed=3)
        assert (played.verdict == "won") == kabale.check(played.position, played.moves).won
