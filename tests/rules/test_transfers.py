"""`steps` played on bare lists of cards, by a program that knows no rule."""

import json
import random

import pytest

from endgames import HOUSE_GAMES, KLONDIKE_VARIANTS, SCORPION_VARIANTS, scattered
from kabale import Klondike, Scorpion
from kabale._rules.game import played_out
from kabale._rules.transfers import transfers
from playing import SCORPION_WIN, easy_deal, random_game


def piles_of(position):
    """Scorpion's finished suits lie from king to ace."""
    is_klondike = position.game.name == "klondike"
    piles = {str(number): list(pile) for number, pile in enumerate(position.tableau, start=1)}
    piles["stock" if is_klondike else "reserve"] = list(position._others.undealt)
    piles["waste"] = list(position._others.waste)
    for suit, height in zip("CDHS", position._home, strict=True):
        cards = [rank + suit for rank in "A23456789TJQK"[:height]]
        piles[suit] = cards if is_klondike else cards[::-1]
    return piles


def play(piles, step):
    source, target = (
        piles[step["card"][1] if step[end] == "foundation" else step[end]] for end in ("from", "to")
    )
    first = 0 if step["from"] in ("stock", "reserve") else len(source) - step["count"]
    assert source[first] == step["card"]
    assert len(source) >= step["count"]
    target.extend(source.pop(first) for _ in range(step["count"]))


def kinds_played(start, moves, steps):
    """Check the piles after every move. Returns the kinds of source and target that came up."""
    piles = piles_of(start)
    left = list(steps)
    for number, position in enumerate(played_out(start, moves)):
        while left and left[0]["number"] == number:
            play(piles, left.pop(0))
        assert piles == piles_of(position)
    assert not left
    return {
        tuple("column" if step[end].isdigit() else step[end] for end in ("from", "to"))
        for step in steps
    }


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS, *SCORPION_VARIANTS, *HOUSE_GAMES], ids=str)
def test_steps_replay_on_bare_lists(game):
    rng = random.Random(0)
    starts = [easy_deal(game), *map(game.deal, range(3))]
    if game.name == "scorpion":
        starts += [scattered(game, rng, 3) for _ in range(20)]
    kinds = set()
    for seed, start in enumerate(starts):
        moves = random_game(start, seed, 150)
        steps = transfers(start, moves)
        kinds |= kinds_played(start, moves, steps)
        assert game.name == "scorpion" or len(steps) == len(moves)
    if game.name == "scorpion":
        assert ("reserve", "column") in kinds
        assert (("column", "foundation") in kinds) != game.keep_suits
    else:
        assert {("stock", "waste"), ("waste", "column"), ("column", "foundation")} <= kinds
        assert (("waste", "stock") in kinds) == (game.passes != 1)
        assert (("foundation", "column") in kinds) == game.worry_back


def test_a_won_scorpion_ends_with_four_suits_on_the_foundations():
    start = easy_deal(Scorpion(hidden=(0, 0)))
    steps = transfers(start, SCORPION_WIN.split())
    assert [step["count"] for step in steps if step["to"] == "foundation"] == [13] * 4


@pytest.mark.parametrize("after", ["", "5S-7 draw"])
def test_solve_gives_the_steps_of_its_moves(run, after):
    keys = json.loads(run("solve klondike 42 --json --after", after).stdout)
    start = played_out(Klondike().deal(42), after.split())[-1]
    assert keys["verdict"] == "won"
    kinds_played(start, keys["moves"], keys["steps"])


def test_a_strategys_win_has_its_steps(run):
    keys = json.loads(run("solve klondike 1 --strategy greedy --json").stdout)
    assert keys["verdict"] == "won"
    assert kinds_played(Klondike().deal(1), keys["moves"], keys["steps"])


def test_a_view_gets_the_steps_of_the_moves_to_play_next(run):
    view = Klondike().deal(42).view()
    keys = json.loads(run("solve klondike - --json --samples 4", input=str(view)).stdout)
    assert kinds_played(view, keys["moves"], keys["steps"])
