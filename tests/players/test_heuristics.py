"""Strategies that score moves by their features."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kabale
from kabale import Heuristic, InputError, KabaleError, Klondike, Scorpion
from kabale._engine.table.features import FEATURES
from kabale._rules.game import replay
from kabale._rules.unseen import unseen_cards
from playing import GAMES, HOUSE_GAMES, with_cards_exchanged

EVERY_GAME = [*GAMES, *HOUSE_GAMES]
DIGGER = {"reveals": 10, "to_foundation": 1}


def any_weights(seed):
    rng = random.Random(seed)
    return {name: round(rng.gauss(0, 1), 1) for name in FEATURES}


def as_function(weights):
    return lambda f: sum(weight * f[name] for name, weight in weights.items())


def offers(position, weights):
    """The moves of a game, and at each decision the features of all that was on offer."""
    seen = []

    def watching(f):
        seen.append([{name: f[name][row] for name in f} for row in range(len(f["rank"]))])
        return as_function(weights)(f)

    return kabale.playout(position, Heuristic(watching)).moves, seen


@pytest.mark.parametrize("game", EVERY_GAME, ids=str)
def test_a_function_and_weights_with_the_same_scores_play_the_same_legal_games(game):
    for weights in (DIGGER, any_weights(str(game))):
        both = {"weights": Heuristic(weights), "function": Heuristic(as_function(weights))}
        run = kabale.compare(game, both, 1100, solver=False, score=True, workers=1, seed=3)
        rows = run["weights"].to_pandas()
        assert rows.equals(run["function"].to_pandas())
        for number in {*range(4), *rows.deal[rows.verdict == "won"][:3]}:
            one, other = (kabale.playout(game.deal(number), each, 3) for each in both.values())
            assert (one.moves, one.verdict) == (other.moves, rows.verdict[number])


@settings(max_examples=150)
@given(game=st.sampled_from(EVERY_GAME), number=st.integers(0, 2**64 - 1))
def test_rearranging_unseen_cards_changes_no_feature(game, number):
    """Up to a decision, whatever a heuristic is told depends only on what has been seen."""
    opening, rng, weights = game.deal(number), random.Random(number), any_weights(number)
    last, calls, told = rng.randrange(30), iter(range(10**6)), []

    def stops_there(f):
        told.append({name: f[name].tolist() for name in f})
        return as_function(weights)(f) - (np.inf if next(calls) == last else 0)

    moves = kabale.playout(opening, Heuristic(stops_there)).moves
    unseen = unseen_cards(replay(opening, moves).view())
    exchange = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    before, calls, told = told, iter(range(10**6)), []
    other = kabale.playout(with_cards_exchanged(opening, exchange), Heuristic(stops_there))
    assert (told, other.moves) == (before, moves)


@settings(max_examples=100)
@given(game=st.sampled_from(EVERY_GAME), number=st.integers(0, 2**64 - 1))
def test_no_weights_go_round_in_circles(game, number):
    position, seen = game.deal(number), set()
    for move in kabale.playout(position, Heuristic(any_weights(number))).moves:
        position = position.play(move)
        if move.card:
            assert position._without_idle_redeals() not in seen
            seen.add(position._without_idle_redeals())


def test_the_features_of_some_klondike_moves():
    board = """
        Foundations: H-2 C-A D-0 S-0
        Talon: 2C 4C 5C 6C 7C 8C 9C TC JC QC 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AS 2S
        9H
        <3C> 8S
        <4S> <5S> KC QH
        <6S> <7S> <9S> 3H
        <TS> <QS> <4H> JS
        <AD> <3S> <5H> <6H> <7H> 8H
        <TH> <JH> <KH> KS
    """
    position = kabale.read_position(Klondike(passes=1), board)
    _, (first, *_) = offers(position, DIGGER)
    by_rank = {move["rank"]: {name: n for name, n in move.items() if n} for move in first}
    everywhere = {"face_down": 17, "undealt": 24, "cards_home": 3}
    reveals = {"reveals": 1, "reveal_depth": 3, "face_down_below": 3, "cards_moved": 1}
    assert by_rank == {
        0: {**everywhere, "turns_stock": 1},
        3: {**everywhere, **reveals, "rank": 3, "to_foundation": 1, "foundation_lead": 2},
        8: {**everywhere, **dict.fromkeys(reveals, 1), "rank": 8, "to_column": 1},
        11: {**everywhere, **reveals, "rank": 11, "to_column": 1, "onto_king_run": 1},
    }


def test_each_feature_varies_and_is_in_the_docs():
    values = {name: set() for name in FEATURES}

    def watching(f):
        for name in f:
            values[name].update(f[name].tolist())
        return as_function(DIGGER)(f)

    for game in (Klondike(passes=3), Klondike(), Scorpion()):
        kabale.estimate(game, 300, strategy=Heuristic(watching), workers=1)
    assert [name for name in FEATURES if len(values[name]) < 2] == []
    page = (Path(__file__).parents[2] / "docs/strategies.md").read_text(encoding="utf-8")
    section = page.partition("### The features")[2].partition("\n#")[0]
    cells = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    assert sorted(re.findall(r"`(\w+)`", " ".join(cells))) == sorted(FEATURES)


def test_minus_infinity_rules_a_move_out():
    never_up = Heuristic(lambda f: np.where(f["to_foundation"], -np.inf, f["reveals"]))
    result = kabale.estimate(Klondike(), 200, strategy=never_up, score=True, workers=1)
    assert result.mean_cards == 0 < result.nodes


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda f: 1 / 0, "it raised ZeroDivisionError"),
        (lambda f: f["reveal"], "is it reveals"),
        (lambda f: f["rank"][:1], r"it returned the shape \(1,\)"),
        (lambda f: 3, r"it returned the shape \(\)"),
        (lambda f: None, "it returned None"),
        (lambda f: np.where(f["rank"] == 13, np.nan, 0), r"in deal \d+, .* NaN"),
    ],
)
def test_a_faulty_function_stops_the_run_with_its_name_and_the_cause(function, cause):
    with pytest.raises(KabaleError, match=f"the strategy mine failed.*{cause}"):
        kabale.compare(Klondike(), {"mine": Heuristic(function), "tips": "tips"}, 200, workers=1)


def test_a_function_runs_and_fails_on_every_core():
    alone = kabale.estimate(Scorpion(), 5000, strategy=Heuristic(DIGGER), workers=1)
    shared = kabale.estimate(Scorpion(), 5000, strategy=Heuristic(as_function(DIGGER)), workers=2)
    assert alone.to_pandas().equals(shared.to_pandas())
    with pytest.raises(KabaleError, match="ZeroDivisionError"):
        kabale.estimate(Scorpion(), 5000, strategy=Heuristic(lambda f: 1 / 0), workers=2)


@pytest.mark.parametrize("scores", [3, "reveals", lambda view, rng: 0, {"reveals": "many"}])
def test_what_scores_nothing_is_refused(scores):
    with pytest.raises(InputError, match=r"takes weights|must be a number"):
        Heuristic(scores)


def test_weights_from_the_command_line_and_from_a_file(run, tmp_path):
    (tmp_path / "mine.py").write_text(f"import kabale\ndigger = kabale.Heuristic({DIGGER})")
    won = kabale.estimate(Klondike(), 500, strategy=Heuristic(DIGGER)).won
    for name in ("weights:reveals=10,to_foundation=1", f"{tmp_path}/mine.py:digger"):
        assert (
            f'"won": {won},' in run("estimate klondike --deals 500 --json --strategy", name).stdout
        )


def test_other_weights_do_not_resume_a_run(tmp_path):
    kabale.compare(Klondike(), {"mine": Heuristic(DIGGER), "tips": "tips"}, 50, out=tmp_path)
    with pytest.raises(KabaleError, match="mine"):
        kabale.compare(
            Klondike(), {"mine": Heuristic({"reveals": 1}), "tips": "tips"}, 90, out=tmp_path
        )
