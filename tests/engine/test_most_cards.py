"""The most cards against the plain rules, and the absence of each pruning rule."""

import os
import random

import numpy as np
import pytest

import naive
from endgames import KLONDIKE_VARIANTS, SCORPION_VARIANTS, endgame, played_on, scattered
from kabale import Klondike, Scorpion
from kabale._rules.game import replay
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.scores import best_scores, line_to
from kabale._solving.searches import solver_for
from pacing import Strict

SCALE = int(os.environ.get("KABALE_TEST_SCALE", 1))


def small_position(game, rng):
    if game.name == "scorpion":
        return scattered(game, rng, rng.randrange(2, 20))
    if rng.random() < 0.5:
        return played_on(endgame(game, rng), rng, rng.randint(0, 8))
    return played_on(game.deal(rng.getrandbits(64)), rng, rng.randint(10, 60))


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS, *SCORPION_VARIANTS], ids=str)
def test_lost_positions_agree_with_the_naive_search(game):
    rng, solvers = random.Random(str(game)), [solver_for(game, 10**6)]
    solvers += [Strict(game, 10**6)] if game.name == "klondike" else []
    wanted = (4 if game.name == "klondike" else 15) * SCALE
    while wanted:
        position = small_position(game, rng)
        if solvers[0].can_win(position) or (most := naive.most_cards(position, 200)) is None:
            continue
        for solver in solvers:
            _, _, cards, upper_bounds = best_scores(solver, pack([position]))
            assert cards == upper_bounds == most
            assert replay(position, line_to(solver, position, most))._score == most
        wanted -= most > position._score


@pytest.mark.parametrize(
    "game",
    [
        Klondike(passes=2),
        Klondike(1, 1, worry_back=False),
        Klondike(draw=5),
        Scorpion(hidden=(2, 2)),
        Scorpion(hidden=(2, 2), reserve="stuck", keep_suits=True),
    ],
    ids=str,
)
def test_the_bounds_agree_without_a_rule(game):
    kind, packed = Strict, deal(game, numbered_decks(3_000_000, 60 * SCALE))
    if game.name == "scorpion":  # without `deadlock`, no whole deal is settled
        rng = random.Random(0)
        kind = type(solver_for(game))
        packed = pack([*map(game.deal, range(40)), *(scattered(game, rng, 20) for _ in range(400))])
    usual = best_scores(kind(game, 10**6), packed)
    for rule in kind.pruning_rules:
        other = best_scores(kind(game, 3000, without=[rule]), packed)
        assert np.all(other.cards <= usual.upper_bounds), rule
        assert np.all(usual.cards <= other.upper_bounds), rule
        assert ((other.cards == other.upper_bounds) & (other.cards < 52)).sum() >= 3, rule
