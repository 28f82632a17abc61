"""Runs on the shuffles of a view, and on games under way."""

import json
from itertools import pairwise

import pandas as pd
import pytest

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._rules.game import replay
from kabale._rules.unseen import unseen_cards
from playing import GAMES, HOUSE_GAMES, knowing_some, random_game

QUIETLY = {"progress": False, "workers": 1}


def under_way(game, number):
    return replay(game.deal(number), random_game(game.deal(number), number, 3 + number % 20))


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_a_run_plays_the_samples_of_its_view_with_any_strategy(game, tmp_path):
    view, players = knowing_some(under_way(game, 1), 1, 0.3), ["perfect", "tips", "master:depth=1"]
    options = {"given": view, "verify": True, "score": True, "max_nodes": 50_000, **QUIETLY}
    result = kabale.compare(game, players, 6, out=tmp_path, **options)
    solved = kabale.solve_many(kabale.sample(view, 6), max_nodes=50_000, **QUIETLY)
    assert result.strategies[0].won == (solved.verdict == "won").sum()
    assert kabale.load(tmp_path).to_pandas().equals(result.to_pandas())


def test_a_whole_deal_stands_for_what_has_been_seen_of_it(run):
    deal = Scorpion().deal(1)
    result = kabale.estimate(deal.game, 5000, given=deal, **QUIETLY)
    assert result.rate == pytest.approx(0.3, abs=0.025)
    assert result.won == kabale.estimate(deal.game, 5000, given=deal.view(), **QUIETLY).won
    keys = json.loads(run("estimate scorpion --given 1 --deals 5000 --json").stdout)
    assert (keys["won"], keys["numbering"]) == (result.won, "given")
    after = run("estimate scorpion --given - --deals 500 --after 9H-5", input=str(deal.view()))
    assert "500 shuffles of the given position's 15 unknown cards" in after.stdout


def test_a_function_is_shown_what_the_player_knows_and_no_more():
    view, seen = knowing_some(Klondike().deal(3), 0), []

    def drawer(view, rng):
        seen.append(view)
        return "draw" if len(view.waste) < 6 else None

    kabale.estimate(view.game, 1, given=view, strategy=drawer, **QUIETLY)
    assert seen[0] == view
    assert "??" not in seen[-1].waste
    assert (seen[-1].tableau, seen[-1].stock) == (view.tableau, view.stock[6:])


def test_a_stored_run_resumes_only_on_its_own_view(tmp_path):
    game = Scorpion()
    options = {"strategy": "tips", "out": tmp_path, **QUIETLY}
    kabale.estimate(game, 100, given=game.deal(1), **options)
    whole = kabale.estimate(game, 300, given=game.deal(1), strategy="tips", **QUIETLY)
    assert kabale.estimate(game, 300, given=game.deal(1), **options).won == whole.won
    with pytest.raises(InputError, match="another position for --given"):
        kabale.estimate(game, 300, given=game.deal(2), **options)
    with pytest.raises(InputError, match="other settings"):
        kabale.estimate(game, 300, **options)
    with pytest.raises(InputError):
        whole.versus(kabale.estimate(game, 300, **QUIETLY))


def test_the_result_does_not_depend_on_the_workers():
    def first_move(view, rng):
        return view.legal_moves()[0]

    options = {"given": Scorpion().deal(1), "strategy": first_move, "first": 7, "progress": False}
    one, two = (kabale.estimate(Scorpion(), 40, workers=n, **options).to_pandas() for n in (1, 2))
    assert one.equals(two)


@pytest.mark.parametrize(
    ("game", "given"),
    [("scorpion --hidden 3x3", "1"), ("klondike --passes 2", "42 --after draw,draw")],
)
def test_the_rows_of_a_given_run_read_back_as_its_shuffles(game, given, run, tmp_path):
    files = [tmp_path / f"{name}.csv" for name in "abcd"]
    words = f"compare {game} tips greedy"
    run(f"{words} --given {given} --first 7 --deals 9 --csv", files[0])
    for source, target in pairwise(files):
        assert run(words, "--deals-from", source, "--csv", target).exit_code == 0
    first, *later = map(pd.read_csv, files)
    for rows in later:
        assert rows.input_deal.equals(first.deal)
        assert rows[["nodes", "solver_nodes"]].equals(first[["nodes", "solver_nodes"]])


def test_the_given_file_is_not_written_over(run, tmp_path):
    (board := tmp_path / "board.txt").write_text(text := str(Scorpion().deal(1).view()))
    assert run("estimate scorpion --deals 5 --given", board, "--csv", board).exit_code == 2
    assert board.read_text() == text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--after draw", "--after plays moves on the position of --given"),
        ("--given 1 --numbering pysol", "leave out --numbering"),
        ("--given 1 --after draw --features", "the given game is under way"),
        ("--given 1 --after KS-9", "is not a move"),
    ],
)
def test_refusals(words, cause, run):
    result = run(f"estimate klondike {words}")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_the_view_must_have_the_rules_of_the_run():
    with pytest.raises(InputError, match="the given position is of Klondike"):
        kabale.estimate(Klondike(draw=1), given=Klondike().deal(1))
    with pytest.raises(InputError, match="and so does --deals-from"):
        kabale.estimate(Klondike(), given=Klondike().deal(1), deals_from=[1])


@pytest.mark.parametrize("game", [Klondike(), Klondike(3, 3), Scorpion(), HOUSE_GAMES[3]], ids=str)
@pytest.mark.parametrize("strategy", ["tips", "expert:nodes=300", "master:depth=1"])
def test_games_under_way_are_played_as_they_are_one_by_one(game, strategy):
    starts = [under_way(game, number) for number in range(12)]
    result = kabale.estimate(game, strategy=strategy, deals_from=starts, verify=True, **QUIETLY)
    assert list(result.to_pandas().verdict) == [kabale.playout(s, strategy).verdict for s in starts]


def test_a_function_in_a_game_under_way_knows_a_stock_that_it_has_been_through():
    start, unknown = replay(Klondike().deal(1), ["draw"] * 8 + ["redeal"]), []
    strategy = lambda view, rng: unknown.append(unseen_cards(view))  # noqa: E731
    kabale.estimate(start.game, strategy=strategy, deals_from=[start], **QUIETLY)
    assert unknown == [unseen_cards(start.view())]
