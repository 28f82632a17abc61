"""The Klondike search against the plain rules, and each pruning rule against its absence."""

import os
import random
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import naive
from endgames import KLONDIKE_VARIANTS, endgame, played_on
from kabale import Klondike
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.searches import solver_for
from kabale._solving.solution import solve_with
from kabale._stopping import LOST, UNKNOWN, WON
from pacing import Eager, Strict

SCALE = int(os.environ.get("KABALE_TEST_SCALE", 1))


def late_positions(game, wins, losses):
    """Endgames, and real deals played until they are nearly stuck, with their naive verdicts."""
    rng, wanted = random.Random(str(game)), {True: wins, False: losses}
    while max(wanted.values()) > 0:
        if rng.random() < 0.7:
            position = played_on(endgame(game, rng), rng, rng.randint(0, 8))
        else:
            position = played_on(game.deal(rng.getrandbits(64)), rng, rng.randint(10, 80))
        winnable = naive.can_win(position, limit=250)
        if winnable is not None:
            wanted[winnable] -= 1
            yield position, WON if winnable else LOST


@pytest.mark.parametrize("game", KLONDIKE_VARIANTS, ids=str)
def test_late_positions_agree_with_the_naive_search(game):
    positions, expected = zip(*late_positions(game, 40 * SCALE, 8 * SCALE), strict=True)
    for kind in (KlondikeSolver, Eager, Strict):
        assert tuple(kind(game, 10**6).solve_packed(pack(positions))[0]) == expected
    solver = solver_for(game)
    for position, verdict in zip(positions, expected, strict=True):
        assert solve_with(solver, position).verdict == ("won" if verdict == WON else "lost")


RULE_VARIANTS = [
    Klondike(),
    Klondike(draw=1),
    Klondike(draw=5),
    Klondike(worry_back=False),
    Klondike(passes=2),
    Klondike(draw=1, passes=1),
    Klondike(draw=1, passes=2, worry_back=False),
    Klondike(draw=2, passes=1, worry_back=False),
]


@cache
def outcomes(kind, game, without=()):
    packed = deal(game, numbered_decks(2_000_000, 300 * SCALE))
    return kind(game, 10_000, without=without).solve_packed(packed)


@pytest.mark.parametrize("rule", KlondikeSolver.pruning_rules)
@pytest.mark.parametrize("kind", [Eager, Strict])
def test_verdicts_agree_without_a_rule(kind, rule):
    changed = False
    for game in RULE_VARIANTS:
        (verdicts, nodes), (others, other_nodes) = (
            outcomes(kind, game),
            outcomes(kind, game, (rule,)),
        )
        settled = (verdicts != UNKNOWN) & (others != UNKNOWN)
        assert np.array_equal(verdicts[settled], others[settled]), game
        assert min((verdicts[settled] == verdict).sum() for verdict in (WON, LOST)) >= 5, game
        changed |= not np.array_equal(nodes, other_nodes)
    assert changed or (kind is Eager and rule in ("stricter-game", "short-stock"))


@pytest.mark.parametrize("number", [373, 1299, 1639, 1784, 1918])
def test_deals_that_are_called_lost_if_spared_stock_cards_count_as_buried(number):
    game = Klondike(draw=1, passes=1)
    for without in ((), ("last-pass",), ("fuller-stock",), ("last-pass", "easier-game")):
        solver = KlondikeSolver(game, 10**6, without=without)
        assert solve_with(solver, game.deal(10**9 + number)).verdict == "won"


@pytest.mark.parametrize("game", RULE_VARIANTS, ids=str)
def test_verdicts_agree_with_no_rules_at_all(game):
    verdicts, plain = (
        outcomes(Strict, game)[0],
        outcomes(KlondikeSolver, game, tuple(KlondikeSolver.pruning_rules))[0],
    )
    settled = (verdicts != UNKNOWN) & (plain != UNKNOWN)
    assert settled.sum() >= 50
    assert np.array_equal(verdicts[settled], plain[settled])


@pytest.mark.parametrize("draw", [1, 3, 6])
def test_more_passes_or_worrying_back_never_turn_a_win_into_a_loss(draw):
    def verdicts(passes, worry_back):
        return outcomes(KlondikeSolver, Klondike(draw, passes, worry_back))[0]

    limits = (1, 2, 3, 24, None)
    pairs = [((a, back), (b, back)) for a, b in pairwise(limits) for back in (True, False)]
    pairs += [((passes, False), (passes, True)) for passes in limits]
    for harder, easier in pairs:
        assert not ((verdicts(*harder) == WON) & (verdicts(*easier) == LOST)).any()
    assert (verdicts(1, False) == WON).sum() < (verdicts(None, True) == WON).sum()
