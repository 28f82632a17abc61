"""The searches for house rules: against the plain search, and each rule's absence.

The plain search is checked in turn against the referee's own moves.
"""

import os
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import compress, product

import numpy as np
import pytest

import kabale
import naive
from endgames import endgame, played_on, scattered
from kabale import Klondike, Scorpion
from kabale._engine.wasp.search import IN_DOUBT
from kabale._rules.game import replay
from kabale._solving.klondike import HouseKlondikeSolver
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.plain import PlainSolver
from kabale._solving.scores import best_scores, line_to
from kabale._solving.searches import solver_for
from kabale._solving.solution import solve_with
from kabale._solving.solver import Solver
from kabale._solving.wasp import WaspSolver
from kabale._stopping import LOST, UNKNOWN, WON
from pacing import paced
from playing import GAMES, HOUSE_GAMES, wasp_loss_in_doubt

SCALE = int(os.environ.get("KABALE_TEST_SCALE", 1))
CROWDED = (26, 28)  # cards left in an endgame with few spaces, if any
BUILDS_AND_SPACES = [("alternate", "any"), ("suit", "kings"), ("suit", "any")]
KLONDIKES = [
    Klondike(draw, passes, worry_back, spaces, build)
    for build, spaces in BUILDS_AND_SPACES
    for draw, passes in [(1, None), (1, 1), (3, None), (3, 2)]
    for worry_back in (True, False)
]
WASPS = [
    Scorpion(keep_suits=keep_suits, reserve=reserve, spaces="any")
    for keep_suits, reserve in product((False, True), ("anytime", "stuck"))
]


EagerKlondike = paced(HouseKlondikeSolver, first_run_length=1, short_after=0)
EagerWasp = paced(WaspSolver, first_run_length=1, open_reserve_after=0)


def eager(game, *arguments, **options):
    return (EagerWasp if game.name == "scorpion" else EagerKlondike)(game, *arguments, **options)


@pytest.mark.parametrize("number", [1, 3, 178, 12545])
def test_wasp_deals_that_an_unsound_idea_calls_lost(number):
    assert kabale.solve(Scorpion(spaces="any").deal(number)).verdict == "won"


@pytest.mark.parametrize(
    "game",
    [Klondike(spaces="any"), Klondike(build="suit", spaces="any"), *WASPS[::2]],
    ids=str,
)
def test_a_deal_that_is_won_with_kings_is_won_with_any_card(game):
    packed = deal(game, numbered_decks(10**6, 1000 * SCALE))
    won_with_kings, lost_with_any = (
        set(np.flatnonzero(solver_for(each, 20_000).solve_packed(packed)[0] == verdict))
        for each, verdict in ((replace(game, spaces="kings"), WON), (game, LOST))
    )
    assert min(len(won_with_kings), len(lost_with_any)) >= 30
    assert not won_with_kings & lost_with_any


def test_a_loss_that_is_in_doubt_goes_to_the_plain_search():
    position = wasp_loss_in_doubt()
    solver, packed = solver_for(position.game), pack([position])
    assert Solver.solve_packed(solver, packed)[0] == IN_DOUBT
    assert solver.solve_packed(packed)[0] == solver.solve_position(position)[0] == LOST
    assert naive.can_win(position, 1000) is False


def small_position(game, rng):
    if game.name == "scorpion":
        return scattered(game, rng, rng.randrange(2, 26))
    return played_on(endgame(game, rng, rng.choice([(9, 17), CROWDED])), rng, rng.randint(0, 4))


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_the_plain_search_agrees_with_the_naive_one(game):
    """Nor may a loss take more nodes than there are positions."""
    rng, solver = random.Random(str(game)), PlainSolver(game, 60)
    wanted = Counter(won=2 * SCALE, lost=2 * SCALE)
    while +wanted:
        position = small_position(game, rng)
        solution = solve_with(solver, position)  # which replays a win
        if solution.verdict == "lost":
            assert naive.can_win(position, 1000) is False, repr(position)
            assert solution.nodes == 1 or naive.can_win(position, solution.nodes - 1) is None
        wanted[solution.verdict] -= 1


def lost_among(positions, solver):
    return list(compress(positions, solver.solve_packed(pack(positions))[0] == LOST))


@cache
def late_positions(game):
    """Small ones, and those of wins that go astray, where a wrong rule would tell soonest."""
    rng, solver, size = random.Random(str(game)), solver_for(game, 10_000), 60 * SCALE
    found = [small_position(game, rng) for _ in range(size * (8 if game in WASPS else 1))]
    if game in KLONDIKES:  # small losses are rare, so the solver sifts some more for them
        crowded = [endgame(game, rng, CROWDED) for _ in range(8 * size)]
        found += lost_among(crowded, solver)[:size]
    for _ in range(size // (4 if game in WASPS else 20)):
        position = game.deal(rng.getrandbits(64))
        if solver.can_win(position):
            line = solver.solve_position(position)[2]
            position = replay(position, line[: rng.randrange(len(line) // 2)])
            found += [position := played_on(position, rng, 4) for _ in range(6)]
    return found


@pytest.mark.parametrize("game", [*KLONDIKES, *WASPS], ids=str)
def test_late_positions_agree_with_the_plain_search(game):
    positions, solver = late_positions(game), solver_for(game)
    packed = pack(positions)
    verdicts, _ = solver.solve_packed(packed)
    assert np.array_equal(eager(game, 10**8).solve_packed(packed)[0], verdicts)
    second_opinions, _ = PlainSolver(game, 500 * SCALE).solve_packed(packed[verdicts != WON])
    assert WON not in second_opinions
    assert (second_opinions == LOST).sum() >= 3
    for row in np.flatnonzero(verdicts == WON)[:: 12 if SCALE == 1 else 1]:
        assert solve_with(solver, positions[row]).verdict == "won"  # which replays it


@pytest.mark.parametrize("game", [*KLONDIKES[::5], *WASPS], ids=str)
def test_the_most_cards_agree_with_the_plain_search(game):
    solver, plain_solver = eager(game, 10**7), PlainSolver(game, 300 * SCALE)
    lost = lost_among(lost_among(late_positions(game), solver), plain_solver)[: 15 * SCALE]
    ours, plain = (best_scores(each, pack(lost)) for each in (solver, plain_solver))
    assert lost
    assert ours.cards.tolist() == ours.upper_bounds.tolist() == plain.cards.tolist()
    for position, most in zip(lost, ours.cards.tolist(), strict=True):
        assert replay(position, line_to(solver, position, most))._score == most


@pytest.mark.parametrize("game", [each for each in KLONDIKES if each.spaces == "any"], ids=str)
def test_a_sketch_of_the_usual_length_changes_no_verdict(game):
    packed = deal(game, numbered_decks(3_000_000, 300 * SCALE))
    (sketched, nodes), (listed, other_nodes) = (
        solver_for(game, 5000, without=rules).solve_packed(packed) for rules in ((), ["sketch"])
    )
    assert not np.array_equal(nodes, other_nodes) or game.build == "suit"
    settled = (sketched != UNKNOWN) & (listed != UNKNOWN)
    assert np.array_equal(sketched[settled], listed[settled])
    assert {WON, LOST} <= set(sketched[settled])


@cache
def outcomes(kind, game, without):
    deals = deal(game, numbered_decks(2_000_000, 100 * SCALE))
    solver = kind(game, 300 if kind is PlainSolver else 1000, without=without)
    return np.hstack([solver.solve_packed(each) for each in (deals, pack(late_positions(game)))])


@pytest.mark.parametrize(
    ("kind", "without"),
    [
        (kind, without)
        for kind in (EagerKlondike, EagerWasp, PlainSolver)
        for without in sorted({*zip(kind.pruning_rules), tuple(kind.pruning_rules)})
    ],
    ids=lambda each: " ".join(each) if isinstance(each, tuple) else each.__name__,
)
def test_verdicts_agree_without_a_rule(kind, without):
    games = {EagerKlondike: KLONDIKES[::3], EagerWasp: WASPS, PlainSolver: [KLONDIKES[9], WASPS[1]]}
    (verdicts, nodes), (others, other_nodes) = (
        np.hstack([outcomes(kind, game, rules) for game in games[kind]]) for rules in ((), without)
    )
    settled = (verdicts != UNKNOWN) & (others != UNKNOWN)
    assert np.array_equal(verdicts[settled], others[settled])
    assert min((verdicts[settled] == verdict).sum() for verdict in (WON, LOST)) >= 20
    assert not np.array_equal(nodes, other_nodes) or without == ("sketch",)  # of one position here
