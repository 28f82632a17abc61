"""A bound that is too low is a wrong result. These test each step of docs/internals/ceiling.md."""

import random
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import kabale
import naive
from endgames import KLONDIKE_VARIANTS, SCORPION_VARIANTS, all_late_views, endgame
from kabale import Klondike, Scorpion
from kabale._engine.klondike.state import Rule
from kabale._players.ceiling import is_dealt_by_rows, trees_for
from kabale._rules.cards import CARD_NUMBERS, UNSEEN
from kabale._rules.unseen import unseen_cards
from kabale._solving.packing import deal, numbered_decks, pack, packer_of
from kabale._stopping import StopFlag

NODES = 2_000_000


def trees_of(game):
    return trees_for(game, StopFlag(), is_dealt_by_rows(game))


def alive(trees, packed):
    return trees.pays(packed, 0, NODES, 0, 0) > 0


@pytest.fixture
def honest(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    import honest

    return honest


@pytest.mark.parametrize("game", KLONDIKE_VARIANTS[1::2] + KLONDIKE_VARIANTS[::10], ids=str)
def test_the_search_by_rows_agrees_with_a_naive_one(game):
    rng, trees = random.Random(str(game)), trees_of(game)
    positions = [endgame(game, rng) for _ in range(40)]
    expected = [naive.can_win_by_rows(position, 400) for position in positions]
    found = alive(trees, pack(positions))
    assert True in expected
    assert False in expected or game.worry_back  # with which a naive proof is too large
    for position, verdict, is_alive in zip(positions, expected, found, strict=True):
        # With a free stock the game is a little easier.
        assert verdict in (None, is_alive) or (is_alive and trees.state.search.stock_is_free), (
            position
        )


@pytest.mark.parametrize(
    "game", [Klondike(), Klondike(2, worry_back=False), Klondike(3, 3)], ids=str
)
def test_the_search_by_rows_needs_none_of_its_rules(game, monkeypatch):
    trees, packed = trees_of(game), deal(game, numbered_decks(5000, 120))
    expected = alive(trees, packed)
    monkeypatch.setattr(trees, "_choose_game", lambda is_exact: None)
    for rule in Rule:
        trees.state.search.pruning, settled = sum(Rule) - rule, 0
        for start, is_alive in zip(packed, expected, strict=True):
            pay = trees.pays(np.array([start]).view(np.recarray), 0, 5000, 0, 0)[0]
            if not trees.state.budget.halt:
                assert pay == is_alive, rule
                settled += 1
        assert settled > 30


def test_dealing_by_rows_takes_a_choice_from_the_solver():
    usual = kabale.estimate(Klondike(), 3000, progress=False).rate
    assert (
        0.73
        < alive(trees_of(Klondike()), deal(Klondike(), numbered_decks(0, 3000))).mean()
        < usual - 0.03
    )


@pytest.mark.parametrize(
    "game",
    [Klondike(), Klondike(1), Klondike(2, worry_back=False), Klondike(3, 3), *SCORPION_VARIANTS],
    ids=str,
)
def test_the_plans_win_every_deal_that_can_be_won(game, honest):
    trees = trees_of(game)
    packed = deal(game, numbered_decks(0, 150 if game.name == "klondike" else 1500))
    packed = packed[alive(trees, packed)]
    trees.state.budget.limit = NODES
    losses = [trees.call(honest.walk, start, False)[1] for start in packed]
    assert 1 not in losses
    assert losses.count(0) > 0.9 * len(losses) > 50


@pytest.mark.parametrize("game", [Klondike(), Klondike(1), Scorpion()], ids=str)
def test_an_honest_player_s_tolls_equal_its_losses(game, honest):
    trees = trees_of(game)
    packed = deal(game, numbered_decks(0, 700 if game.name == "klondike" else 8000))
    packed = packed[alive(trees, packed)]
    trees.pays(packed[:0], 8, NODES, 100_000, 0)
    trees.state.budget.limit, results = NODES, []
    for seed, start in enumerate(packed):
        trees.state.seed = seed << 32
        results.append(trees.call(honest.walk, start, True))
    tolls, losses = np.array([each for each in results if each[1] != honest.GAVE_UP]).T
    error = (tolls - losses).std() / len(tolls) ** 0.5
    assert abs(tolls.mean() - losses.mean()) < 3 * error < 0.2 * losses.mean() + 0.03


@pytest.mark.parametrize("game", [Klondike(), Klondike(1), Scorpion()], ids=str)
def test_a_cut_off_or_a_node_limit_only_raises_a_pay(game):
    trees, packed = (
        trees_of(game),
        deal(game, numbered_decks(100, 30 if game == Klondike() else 200)),
    )
    whole, finished = np.zeros(len(packed)), np.zeros(len(packed), bool)
    for index in range(len(packed)):
        whole[index] = trees.pays(packed[index : index + 1], 12, 500_000, 0, 0)[0]
        finished[index] = not trees.state.budget.halt
    assert (whole[finished] % 1).any()
    for work, sample_nodes in (1, 0), (3000, 0), (30_000, 0), (500_000, 40):
        pays = trees.pays(packed[finished], 12, work, sample_nodes, 0)
        assert (pays >= whole[finished]).all()


@pytest.mark.parametrize("game", [Klondike(), Klondike(1), Scorpion()], ids=str)
def test_the_bound_is_not_below_the_exact_chance(game):
    """Where a guess is needed, over every order of six cards."""
    trees, found = trees_of(game), []
    for view in all_late_views(game, 6):
        if game.name == "klondike" and UNSEEN in view._talon:
            continue
        orders, low, high, *_ = trees.best(view, 150_000)
        numbers = [CARD_NUMBERS[card] for card in unseen_cards(view)]
        packed = packer_of(view)(np.array(list(permutations(numbers)), np.uint8))
        if low == high < orders and low < alive(trees, packed).sum() - 12:
            pays = (trees.pays(packed, samples, NODES, 0, 0).mean() for samples in (0, 24))
            found.append((low / orders, *pays))
        if len(found) == 3:
            break
    exact, all_seeing, tolled = np.mean(found, axis=0)
    assert exact <= tolled < all_seeing - 0.005
