"""The searches for shortest wins against the plain rules, other solvers, and their own absence."""

import csv
import os
import random
from functools import cache
from itertools import islice

import pytest

import kabale
import naive
from endgames import KLONDIKE_VARIANTS, SCORPION_VARIANTS, endgame, played_on, scattered
from kabale import Klondike, Scorpion
from kabale._rules.game import replay
from kabale._solving.klondike_shortener import KlondikeShortener
from kabale._solving.scorpion import ScorpionShortener
from kabale._solving.searches import shortener_for, solver_for
from kabale._solving.solution import improvements, solve_with
from kabale._stopping import StopFlag

SCALE = int(os.environ.get("KABALE_TEST_SCALE", 1))
SCORPION_RULES = sorted(
    set(ScorpionShortener.pruning_rules)
    - {"easier-game", "cards-at-risk", "restarts"}  # which it never uses
)


def shortest(shortener, solution):
    *_, best = improvements(shortener, solution, to_the_end=True)
    assert best.shortest
    return best.length


def shortener(game, *without):
    return shortener_for(game, 10**8, StopFlag(), without)


def rules_of(game):
    return list(KlondikeShortener.pruning_rules) if game.name == "klondike" else SCORPION_RULES


def won_positions(game, rng, to_go):
    """Solutions of made-up endgames, and of real deals that have strayed from a win."""
    while True:
        if rng.random() < 0.3:
            solution = kabale.solve(game.deal(rng.getrandbits(64)), max_nodes=10_000)
            position = replay(solution.position, solution.moves[: -rng.randint(5, to_go)])
        elif game.name == "klondike":
            position = endgame(game, rng)
        else:
            position = scattered(game, rng, rng.randrange(2, 9))
        with_strays = played_on(position, rng, rng.randint(0, 4))
        solution = solve_with(solver(game), with_strays)
        if solution.moves:
            yield solution


@cache
def solver(game):
    return solver_for(game, 10_000)


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS, *SCORPION_VARIANTS], ids=str)
def test_late_positions_agree_with_the_naive_search_whichever_rule_is_off(game):
    rules = rules_of(game)
    searches = [shortener(game, *off) for off in ([], rules, *([rule] for rule in rules))]
    wanted = (8 if game.name == "klondike" else 40) * SCALE
    for solution in won_positions(game, random.Random(str(game)), 20):
        length = shortest(searches[0], solution)
        if least := naive.wins_within(solution.position, length, limit=600):
            assert {shortest(search, solution) for search in searches} == {least}
            if not (wanted := wanted - 1):
                break


@pytest.mark.parametrize(
    "game",
    [Klondike(), Klondike(1, 2, worry_back=False), Scorpion(), Scorpion(reserve="stuck")],
    ids=str,
)
def test_longer_games_agree_without_a_rule_and_take_other_work(game):
    solutions = (kabale.solve(game.deal(number)) for number in range(10**6, 2 * 10**6))
    played = 60 if game.name == "klondike" else 8
    wins = islice((each for each in solutions if each.moves), 20 * SCALE)
    later = [kabale.solve(replay(each.position, each.moves[:played])) for each in wins]

    def lengths_and_nodes(*without):
        search = shortener(game, *without)
        return zip(*((shortest(search, each), search.nodes) for each in later), strict=True)

    lengths, nodes = lengths_and_nodes()
    assert sum(lengths) < sum(each.length for each in later)
    for rule in set(rules_of(game)) - {"deadlock"}:  # without which it takes minutes
        other_lengths, other_nodes = lengths_and_nodes(rule)
        assert other_lengths == lengths, rule
        applies = rule != "never-stuck" or game._traits.only_when_stuck
        assert (other_nodes != nodes) == applies, rule


def test_buffers_that_are_too_small_change_nothing(monkeypatch):
    solution = kabale.solve(Klondike().deal(1))
    length = shortest(shortener(Klondike()), solution)
    monkeypatch.setattr(KlondikeShortener, "buffer_words", 1 << 10)
    assert shortest(shortener(Klondike()), solution) == length


def test_klondike_agrees_with_ksolve(shared):
    with (shared / "reference/shortest-klondike.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if int(row["ksolve_advances"]) < 200_000]
    for row in rows[: 20 * SCALE]:
        position = Klondike(int(row["draw"])).deal_cards(row["cards"].split())
        found = kabale.solve(position, line="shortest")
        assert (found.length, found.shortest) == (int(row["length"]), True), row["seed"]
