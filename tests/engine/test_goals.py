"""Goals and limits on moves against the plain rules, and against the searches for wins."""

import os
import random
from functools import cache
from itertools import islice
from math import inf

import pytest

import kabale
import naive
from endgames import (
    HOUSE_GAMES,
    KLONDIKE_VARIANTS,
    SCORPION_VARIANTS,
    endgame,
    played_on,
    scattered,
)
from kabale import Klondike
from kabale._rules.cards import RANKS, SUITS
from kabale._rules.game import replay
from kabale._rules.moves import length_of
from kabale._solving.goal_shortener import GoalShortener
from kabale._solving.goals import Goal
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from kabale._solving.solution import improvements, solve_with
from kabale._stopping import LOST, WON, StopFlag

SCALE = int(os.environ.get("KABALE_TEST_SCALE", 1))
HOUSE_KLONDIKES = [game for game in HOUSE_GAMES if game.name == "klondike"]
NODES = 10**7


@pytest.fixture(autouse=True)
def made_up_positions_are_allowed(monkeypatch):
    monkeypatch.setattr("kabale._solving.solution.check_position", lambda *_: None)


@cache
def solver(game):
    return solver_for(game, NODES)


def goals_for(position, rng):
    """A count of a rank, and some cards, each with its own test of the foundations' heights."""
    heights = position.foundations
    rank = min(rng.choice(heights) + rng.randint(1, 3), 13)
    number = min(sum(height >= rank for height in heights) + rng.randint(1, 2), 4)
    yield Goal(f"{number}x{RANKS[rank - 1]}"), lambda up: sum(each >= rank for each in up) >= number
    suits = rng.sample(range(4), rng.randint(1, 3))
    ranks = {suit: min(heights[suit] + rng.randint(1, 3), 13) for suit in suits}
    cards = [RANKS[ranks[suit] - 1] + SUITS[suit] for suit in suits]
    yield Goal(cards), lambda up: all(up[suit] >= ranks[suit] for suit in suits)


def cases(game, wanted):
    """A position, a goal, its fewest moves (infinite if none), and how far that is certain.

    One position in four is early in a real deal, where a long stock tests the bound on draws.
    """
    rng = random.Random(str(game))
    for index in range(wanted):
        start = endgame(game, rng) if index % 4 else game.deal(rng.getrandbits(64))
        position = played_on(start, rng, rng.randint(0, 8 if index % 4 else 30))
        lengths, certain = naive.lengths_to_foundations(position, limit=300)
        for _ in range(3):
            for goal, is_met in goals_for(position, rng):
                fewest = min((lengths[up] for up in lengths if is_met(up)), default=inf)
                yield position, goal, fewest, certain


def shortest(solution, *without):
    search = GoalShortener(solution.position.game, solution.goal, NODES, StopFlag(), without)
    *_, best = improvements(search, solution, to_the_end=True)
    assert best.shortest
    return best.length, search.nodes


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS, *HOUSE_KLONDIKES], ids=str)
def test_goals_and_limits_agree_with_the_naive_search(game):
    verdicts = set()
    for position, goal, fewest, certain in cases(game, 4 * SCALE):
        found = solve_with(solver(game), position, goal)
        if fewest < inf or certain == inf:
            assert found.verdict == ("won" if fewest < inf else "lost")
            verdicts.add(found.verdict)
        if game in HOUSE_KLONDIKES or found.verdict == "lost":
            continue
        too_few = min(fewest - 1, certain)
        if too_few >= 0:
            assert kabale.solve(position, goal=goal, within=too_few).verdict == "lost"
        if fewest < inf:
            assert kabale.solve(position, goal=goal, within=fewest).length == fewest
            assert shortest(found)[0] == fewest
    assert "won" in verdicts


@pytest.mark.parametrize("game", [Klondike(), Klondike(2, 2), Klondike(1, 1, False)], ids=str)
def test_fresh_deals_have_the_same_shortest_line_without_a_rule(game):
    found = (solve_with(solver(game), game.deal(n), Goal("2x2")) for n in range(10**6, 2 * 10**6))
    wins = list(islice((each for each in found if each.moves), 8 * SCALE))
    lengths, nodes = zip(*map(shortest, wins), strict=True)
    for rule in GoalShortener.pruning_rules:
        other_lengths, other_nodes = zip(*(shortest(each, rule) for each in wins), strict=True)
        assert other_lengths == lengths, rule
        assert other_nodes != nodes, rule


@pytest.mark.parametrize("game", [Klondike(), Klondike(2, 2), Klondike(3, None, False)], ids=str)
def test_fresh_deals_have_the_same_verdicts_without_a_rule(game):
    packed = deal(game, numbered_decks(10**6, 40 * SCALE))
    for goal in map(Goal, ["2x5", "9H 4S"]):
        word = KlondikeSolver.word_of(goal)
        verdicts, _ = solver(game).solve_packed(packed, word)
        assert {WON, LOST} <= set(verdicts)
        for rule in KlondikeSolver.pruning_rules:
            others, _ = solver_for(game, 20_000, without=[rule]).solve_packed(packed, word)
            assert not ((verdicts == WON) & (others == LOST)).any(), rule
            assert not ((verdicts == LOST) & (others == WON)).any(), rule


@pytest.mark.parametrize("game", KLONDIKE_VARIANTS, ids=str)
def test_four_kings_are_a_win(game):
    """`solve` takes them for one, so this asks the search for goals itself."""
    packed = deal(game, numbered_decks(10**6, 10 * SCALE))
    brief = solver_for(game, 50_000)
    verdicts, _ = brief.solve_packed(packed)
    others, _ = brief.solve_packed(packed, KlondikeSolver.word_of(Goal("4xK")))
    assert {WON, LOST} not in [set(pair) for pair in zip(verdicts, others, strict=True)]
    assert (verdicts == others).mean() >= 0.8


def test_the_search_for_goals_finds_the_shortest_win_too():
    for number in range(10**6, 10**6 + 6 * SCALE):
        start = Klondike().deal(number)
        late = replay(start, kabale.solve(start, line="short").moves[:-45])
        best = kabale.solve(late, line="shortest")
        if best.moves:
            assert shortest(solve_with(solver(late.game), late, Goal("4xK")))[0] == best.length


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS[::3], *SCORPION_VARIANTS], ids=str)
def test_a_limit_on_a_win_agrees_with_the_naive_search(game):
    rng = random.Random(str(game))
    wanted = 3 * SCALE
    while wanted:
        position = endgame(game, rng) if game.name == "klondike" else scattered(game, rng, 5)
        moves = kabale.solve(position).moves
        if moves and (fewest := naive.wins_within(position, length_of(moves), limit=300)):
            assert kabale.solve(position, within=fewest).length == fewest
            assert kabale.solve(position, within=fewest - 1).verdict == "lost"
            wanted -= 1


def test_buffers_that_are_too_small_change_nothing(monkeypatch):
    solution = kabale.solve(Klondike().deal(1), goal="2x5")
    length, _ = shortest(solution)
    monkeypatch.setattr(GoalShortener, "buffer_words", 1 << 10)
    assert shortest(solution)[0] == length
