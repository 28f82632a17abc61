"""The exact best chance: against a plain expectimax, other solvers' figures, and its own play."""

import csv
import random
from fractions import Fraction
from itertools import islice

import pytest

import kabale
import naive
from endgames import (
    all_late_views,
    endgame,
    scattered,
)
from kabale import InputError, Klondike, Scorpion
from kabale._advice.adviser import Adviser
from kabale._players.ceiling import trees_for
from kabale._rules.cards import UNSEEN
from kabale._rules.game import played_out, replay
from kabale._rules.unseen import unseen_cards
from kabale._stopping import StopFlag

NODES = 3_000_000


def tiny_view(game, seed):
    """With two to four unknown cards. In Klondike they may be in the stock, or known face down."""
    rng, is_klondike, unknown = random.Random(seed), isinstance(game, Klondike), set()
    while not 2 <= len(unknown) <= 4:
        whole = endgame(game, rng, (7, 11)) if is_klondike else scattered(game, rng, 5)
        places = [
            card
            for card, seen in zip(whole._cards, whole.view()._cards, strict=True)
            if seen is UNSEEN
        ]
        if is_klondike and rng.random() < 0.7:
            places = [card for card in places if card not in whole._talon]
        unknown = set(places[:4] if rng.random() < 0.3 else places)
        unknown |= set(whole._others.waste[-2:-1] if rng.random() < 0.2 else ())
    return whole._with_cards(lambda card: UNSEEN if card in unknown else card)


def late_views(game, unknown, count):
    views = (
        view
        for view in all_late_views(game, unknown)
        if not game._traits.has_stock or UNSEEN not in view._talon
    )
    return list(islice(views, count))


# Few tiny games take luck, and few of those are small enough for the expectimax. These are.
SEEDS = {
    Klondike(1): [5342],
    Klondike(2): [5342],
    Klondike(3): [1320],
    Klondike(13): [73, 892, 1320, 1751],
    Klondike(3, 3): [873, 1320, 2777],
    Klondike(5, worry_back=False): [25, 46, 118, 232],
    **{Klondike(draw, 1, worry_back=False): [1, 25, 46, 110] for draw in (1, 2, 3)},
    Klondike(1, 2, build="suit"): [232, 1123, 1144, 1241],
    Scorpion(): [3, 45, 64, 72],
    Scorpion(reserve="stuck"): [3, 43, 45, 64],
    Scorpion(keep_suits=True): [491],
    Scorpion(keep_suits=True, reserve="stuck"): [132, 183, 412, 491],
    # With any card on a space, it finishes only games that take no luck.
    Klondike(spaces="any"): [1, 2, 3, 7, 12],
    Klondike(2, worry_back=False, spaces="any", build="suit"): [0, 1, 2, 3, 7],
    Scorpion(spaces="any"): [46],
}


@pytest.mark.parametrize("game", SEEDS, ids=str)
def test_a_plain_expectimax_agrees_on_tiny_games(game):
    adviser = Adviser(game, 0)
    for seed in SEEDS[game]:
        orders, low, high, line, _ = adviser.best_wins(view := tiny_view(game, seed), NODES)
        assert low == high == orders * naive.best_chance(view, 500)
        assert low < orders or game._traits.any_on_space
        assert line
    for seed in range(10):
        orders, low, high, _, _ = adviser.best_wins(view := tiny_view(game, seed), 1500)
        if (expected := naive.best_chance(view, 100)) is not None:
            assert low <= orders * expected <= high


@pytest.mark.parametrize(
    "game", [Klondike(), Klondike(1), Klondike(2, worry_back=False), Klondike(1, 3)], ids=str
)
def test_klondike_by_rows_agrees_with_real_moves(game):
    by_rows, at_table = (trees_for(game, StopFlag(), each) for each in (True, False))
    pairs = [(by_rows.best(v, NODES), at_table.best(v, 300_000)) for v in late_views(game, 4, 25)]
    assert all(b.low <= a.low == a.high <= b.high for a, b in pairs)
    assert sum(b.low == b.high for _, b in pairs) >= 12


# Steps differ in their reach only where some of the stock is out of reach.
RULES_AT_WORK = {
    Klondike(): ["covered-steps", "later-moves", "safe-plans"],
    Klondike(2, worry_back=False): ["covered-steps", "later-moves", "safe-plans"],
    Klondike(1, worry_back=False): ["later-moves", "safe-plans"],
    Scorpion(): ["later-moves", "safe-plans"],
}


@pytest.mark.parametrize("game", RULES_AT_WORK, ids=str)
def test_answers_agree_without_each_rule(game):
    usual = trees_for(game, StopFlag(), isinstance(game, Klondike))
    views = late_views(game, 5, 30)
    for rule in RULES_AT_WORK[game]:
        other = type(usual)(game, StopFlag(), without=[rule])
        changed = 0
        for view in views:
            a = usual.best(view, NODES)
            b = other.best(view, 300_000)
            assert b.low <= a.low == a.high <= b.high, rule
            changed += usual.state.steps.used != other.state.steps.used
        assert changed >= len(views) / 3, rule


def wins_by_following(view, best_line):
    """How many orders a player wins who asks for a line after each card."""

    def wins(deal, seen):
        while line := best_line(seen):
            deal = replay(deal, line)
            seen = naive.as_seen(deal, seen)
            if not unseen_cards(seen):
                return kabale.solve(deal).verdict == "won"
        return deal.is_won

    return sum(wins(deal, view) for deal in naive.deals_of(view))


def uncertain_views(game, unknown, count):
    views = all_late_views(game, unknown)
    views = (view for view in views if 0 < kabale.best_chance(view, max_nodes=50_000).low < 1)
    return [next(views) for _ in range(count)]


@pytest.mark.parametrize("game", [Klondike(), Klondike(2, 3, False), Scorpion()], ids=str)
def test_its_moves_win_just_the_share_that_it_says(game):
    for view in uncertain_views(game, 4, 3):
        found = kabale.best_chance(view)
        assert found.low == found.high
        assert (
            wins_by_following(view, lambda seen: kabale.best_chance(seen).moves) == 24 * found.low
        )


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_a_node_limit_only_widens_the_bracket(game):
    for view in uncertain_views(game, 6, 2):
        exact = kabale.best_chance(view).low
        cut = [kabale.best_chance(view, max_nodes=4**power) for power in range(10)]
        assert all(each.low <= exact <= each.high and each.moves for each in cut)
        assert (cut[0].low, cut[0].high) == (0, 1)


def test_full_buffers_change_no_answer():
    (view,) = uncertain_views(Scorpion(), 6, 1)
    trees = trees_for(Scorpion(), StopFlag(), by_rows=False)
    expected, trees.buffer_words = trees.best(view, NODES), 1 << 16
    trees.grow()
    assert trees.best(view, NODES) == expected


@pytest.mark.parametrize("game", [Klondike(), Scorpion(), Klondike(build="suit")], ids=str)
def test_a_hint_gives_the_exact_chance_and_says_so(game):
    for view in uncertain_views(game, 4, 2):
        hint, found = kabale.hint(view), kabale.best_chance(view)
        assert hint.exact
        assert hint.win_chance == pytest.approx(float(found.low))
        assert hint.best == found.moves[0]
        assert all(
            each.win_chance is None or each.win_chance <= hint.win_chance for each in hint.moves
        )
        assert "exact" in str(hint)
    assert not kabale.hint(game.deal(1)).exact


def test_the_ends_of_a_game_and_too_many_cards():
    game = Klondike()
    opening = kabale.best_chance(game.deal(42))
    assert (opening.low, opening.high) == (0, 1)
    assert opening.moves[0] == kabale.hint(game.deal(42)).best
    assert "from 0.0% to 100.0%" in str(opening)
    *_, last, won = played_out(game.deal(42), kabale.solve(game.deal(42)).moves)
    assert (kabale.best_chance(last).low, len(kabale.best_chance(last).moves)) == (1, 1)
    assert (kabale.best_chance(won).low, kabale.best_chance(won).moves) == (1, [])
    with pytest.raises(InputError, match="takes a position"):
        kabale.best_chance(42)
    with pytest.raises(InputError, match="max_nodes"):
        kabale.best_chance(last, max_nodes=0)


def reference_rows(shared, game):
    with (shared / f"reference/exact-{game.name}.csv").open() as file:
        for row in csv.DictReader(file):
            view = replay(game.deal(int(row["deal"])), row["moves"].split()).view()
            yield view, Fraction(int(row["best_wins"]), int(row["orders"]))


@pytest.mark.slow
@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_the_reference_chances_of_up_to_six_cards(shared, game):
    for view, expected in reference_rows(shared, game):
        if len(unseen_cards(view)) <= 6:
            found = kabale.best_chance(view)
            assert found.low == found.high == expected, view
