"""The Scorpion search against the plain rules, and each pruning rule against its absence."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise, product

import numpy as np
import pytest

import naive
from endgames import SCORPION_VARIANTS, scattered
from kabale import Scorpion
from kabale._rules.game import replay
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.scorpion import ScorpionSolver
from kabale._solving.searches import solver_for
from kabale._solving.solution import VERDICTS, solve_with
from kabale._stopping import LOST, UNKNOWN, WON

LAYOUTS = list(product(range(8), range(7)))
every_variant = pytest.mark.parametrize(
    "game", SCORPION_VARIANTS, ids=lambda game: " ".join(game._flags())
)


@cache
def scattered_positions(keep_suits):
    game, rng = Scorpion(keep_suits=keep_suits), random.Random(1)
    return [scattered(game, rng, rng.randrange(2, 26)) for _ in range(6000)]


def played_out(game, rng):
    """Late positions of deals of any layout: part of a win, and then random moves to the end."""
    solver = solver_for(game, 10_000)
    while True:
        start = replace(game, hidden=rng.choice(LAYOUTS)).deal(rng.getrandbits(64))
        line = solver.solve_position(start)[2]
        if line:
            trail = [replay(start, line[: rng.randrange(1 + rng.randrange(len(line)))])]
            while len(trail) < 60 and (moves := trail[-1].legal_moves()):
                trail.append(trail[-1].play(rng.choice(moves[:-1] or moves)))  # the reserve is last
            yield from [position for position in trail if position.reserve][-4:]
            yield from trail[-10::2]


def compare_with_naive(game, candidates, each, limit=100):
    """Check up to `each` small positions of each kind, and count those that were settled.

    The engine only sorts the candidates, so that small losses, which are rare, get their share.
    """
    solver, kinds, checked = solver_for(game), defaultdict(list), Counter()
    sorter = solver_for(game, limit, without=set(ScorpionSolver.pruning_rules) - {"transpositions"})
    for position, code in zip(candidates, sorter.solve_packed(pack(candidates))[0], strict=True):
        if code != UNKNOWN:
            kinds[VERDICTS[code], "before" if position.reserve else "after"].append(position)
    for kind, positions in kinds.items():
        for position in positions[:each]:
            can_win = naive.can_win(position, limit)
            if can_win is not None:
                verdict = solve_with(solver, position).verdict  # which replays a win
                assert verdict == kind[0] == ("won" if can_win else "lost"), repr(position)
                checked[kind] += 1
    return checked


@every_variant
def test_verdicts_agree_with_the_naive_search(game):
    piled_up = [replace(position, game=game) for position in scattered_positions(game.keep_suits)]
    checked = compare_with_naive(game, piled_up, each=250)
    played = list(islice(played_out(game, random.Random(2)), 1600))
    checked += compare_with_naive(game, played, each=400)
    fresh = [replace(game, hidden=LAYOUTS[n % len(LAYOUTS)]).deal(n) for n in range(1000)]
    checked += compare_with_naive(game, fresh, each=250)
    assert checked.total() >= 1000
    assert min(checked[kind] for kind in product(["won", "lost"], ["before", "after"])) >= 100


@cache
def many_packed(keep_suits):
    """Scattered positions of every size, and fresh deals of every layout."""
    parts = [pack(scattered_positions(keep_suits))]
    parts += [
        deal(Scorpion(hidden=layout), numbered_decks(10**9 + 10 * index, 10))
        for index, layout in enumerate(LAYOUTS)
    ]
    packed = np.zeros(sum(map(len, parts)), parts[0].dtype)
    return np.concatenate(parts, out=packed).view(np.recarray)


@every_variant
@pytest.mark.parametrize(
    "without",
    [*([name] for name in ScorpionSolver.pruning_rules), list(ScorpionSolver.pruning_rules)],
    ids=" ".join,
)
def test_verdicts_are_the_same_without_a_rule(game, without):
    packed = many_packed(game.keep_suits)
    verdicts, nodes = solver_for(game, 2000).solve_packed(packed)
    plain_verdicts, plain_nodes = solver_for(game, 2000, without=without).solve_packed(packed)
    settled = (verdicts != UNKNOWN) & (plain_verdicts != UNKNOWN)
    assert (verdicts == plain_verdicts)[settled].all()
    assert (verdicts[settled] == WON).sum() > 1000
    assert (verdicts[settled] == LOST).sum() > 100
    if without != ["easier-game" if game.reserve == "stuck" else "never-stuck"]:  # not used there
        assert (nodes != plain_nodes).any()


def wins(**rules):
    game = Scorpion(**rules)
    verdicts, _ = solver_for(game).solve_packed(deal(game, numbered_decks(10**6, 3000)))
    assert UNKNOWN not in verdicts
    return set(np.flatnonzero(verdicts == WON))


@pytest.mark.parametrize("keep_suits", [False, True])
def test_a_free_choice_of_when_to_deal_only_helps(keep_suits):
    assert wins(keep_suits=keep_suits, reserve="stuck") < wins(keep_suits=keep_suits)


@pytest.mark.parametrize("keep_suits", [False, True])
def test_fewer_hidden_cards_only_help_when_the_reserve_is_free(keep_suits):
    """Under `stuck` they need not: a card that is face up may hold back the reserve."""
    ladder = [(7, 6), (5, 4), (4, 3), (3, 3), (2, 1), (0, 0)]
    for harder, easier in pairwise(wins(hidden=hidden, keep_suits=keep_suits) for hidden in ladder):
        assert harder < easier


def test_lifting_suits_only_helps_once_the_reserve_is_dealt():
    """Before then it need not: a finished suit may shield a card from the reserve."""
    packed = many_packed(keep_suits=False)
    packed = packed[(packed.talon_size == 0) & (packed.heights.sum(axis=1) == 52)]
    kept, _ = solver_for(Scorpion(keep_suits=True)).solve_packed(packed)
    lifted, _ = solver_for(Scorpion()).solve_packed(packed)
    assert (kept == WON).sum() > 300
    assert (lifted[kept == WON] == WON).all()
