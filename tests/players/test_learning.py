"""The environments, policies and labels."""

import ast
import copy
import inspect
import pickle
import random
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import kabale
from kabale import IllegalMoveError, InputError, KabaleError, Klondike, Policy, Scorpion
from kabale._rules.cards import DECK
from kabale._rules.unseen import unseen_cards
from playing import GAMES, HOUSE_GAMES, easy_deal, random_game

every_game = pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
TURN = Policy.ACTIONS.index("turn")


def make(game, **options):
    return gymnasium.make(f"kabale.environments:{type(game).__name__}-v0", **game.rules, **options)


def make_many(game, count, **options):
    name = f"kabale.environments:{type(game).__name__}-v0"
    return gymnasium.make_vec(name, count, **game.rules, **options)


def digger(observations, masks):
    """It turns up cards, or else sends them home."""
    covers = np.tile(observations[:, :52, Policy.FIELDS.index("covers")], 3)
    scores = np.pad(1 + 2 * covers + (np.arange(156) >= 104), [(0, 0), (0, 1)])
    return np.where(masks, scores + 1, 0).argmax(axis=1)


def starts(game):
    """Openings, one that is easily won, and games under way."""
    openings = [easy_deal(game), *map(game.deal, range(5))]
    later = (kabale.check(each, random_game(each, 1, 14)).position for each in openings)
    return [*openings, *later]


def steps(env, start, rng):
    """Each observation of a game, with its info and the action that led there."""
    observation, info = env.reset(options={"position": start})
    is_over = False
    yield observation, info, None
    while not is_over:
        allowed = np.flatnonzero(info["action_mask"])
        best = digger(observation[None], info["action_mask"][None])[0]
        action = rng.choice(allowed) if rng.random() < 0.3 else best
        observation, reward, is_over, is_cut, info = env.step(action)
        assert (reward, is_cut) == (env.unwrapped.position.is_won, False)
        yield observation, info, action


def observation_of(view):
    """From the plain rules, but for `in_reach`."""
    rows = {card: {"home": 1} for card in DECK} | {c: {"unseen": 1} for c in unseen_cards(view)}
    rows |= {card: {"stock_place": at} for at, card in enumerate(view._talon, start=1)}
    for number, (pile, hidden) in enumerate(zip(view._face_up, view.face_down, strict=True), 1):
        for row, card in enumerate(pile):
            rows[card] = {
                **{"face_up": 1, "column": number, "face_down_below": hidden},
                **{"cards_on_it": len(pile) - 1 - row, "is_end": card == pile[-1]},
                **{"covers": hidden and not row, "is_bottom": not hidden and not row},
                "is_built": row and card in view.game._takes(pile[:row]),
            }
    stock, waste, _, _ = view._others
    redeals = 31 if view._redeals_left is None else view._redeals_left
    table = [*view.face_down, view.tableau.count(()), len(stock), len(waste), redeals]
    cards = [[rows[card].get(name, 0) for name in Policy.FIELDS] for card in DECK]
    return np.array([*cards, [*table, view.game.rules.get("draw", 1)]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", [Klondike(), Klondike(1, 1), Scorpion()], ids=str)
def test_gymnasiums_checker_passes(game):
    check_env(make(game).unwrapped)
    check_env(make(game, reward="cards", winnable_only=True, verdicts=True).unwrapped)


@every_game
def test_every_action_replays_on_the_referee_and_the_observation_is_the_view(game):
    env = make(game, render_mode="ansi")
    rng = random.Random(0)
    reach = Policy.FIELDS.index("in_reach")
    for start in starts(game):
        played = []
        for observation, info, action in steps(env, start, rng):
            moves = env.unwrapped.moves
            position = env.unwrapped.position
            assert moves[: len(played)] == played
            assert kabale.check(start, moves).position == position
            assert env.render() == str(position.view())
            assert info["cards"] == position._score
            assert np.array_equal(info["action_mask"], env.unwrapped.action_masks())
            if action not in (None, TURN):
                before = kabale.check(start, moves[:-1]).position
                last = moves[-1]
                place = last.column and ("card" if before.tableau[last.column - 1] else "space")
                assert Policy.ACTIONS[action] == f"{last.card}-{place or 'F'}"
            on_top = position._others.waste[-1:]
            assert all(observation[DECK.index(card), reach] for card in on_top)
            observation[:52, reach] = 0
            played = moves
            assert np.array_equal(observation, observation_of(position.view()))


@every_game
def test_rearranging_unseen_cards_changes_no_observation_and_no_mask(game):
    env = make(game)
    rng = random.Random(1)
    for start in starts(game):
        seen = [(*each, env.unwrapped.position) for each in steps(env, start, rng)]
        seen = seen[: 1 + rng.randrange(len(seen))]
        hidden = unseen_cards(seen[-1][-1].view())
        exchange = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        other = start._with_cards(lambda card: exchange.get(card, card))  # noqa: B023
        for observation, info, action, _ in seen:
            again = env.reset(options={"position": other}) if action is None else env.step(action)
            assert np.array_equal(again[0], observation)
            assert np.array_equal(again[-1]["action_mask"], info["action_mask"])


@every_game
def test_many_games_are_single_ones_and_those_of_a_policy(game):
    many = make_many(game, 40, reward="cards")
    one = make(game)
    observations, info = many.reset(seed=7)
    totals = np.zeros(40)
    assert info["deal"].tolist() == list(range(7, 47))
    assert np.array_equal(observations[3], one.reset(seed=10)[0])
    finished = {}
    was_over = np.zeros(40, bool)
    while not finished.keys() >= set(range(7, 47)) or len(finished) < 80:
        actions = np.where(was_over, -5, digger(observations, info["action_mask"]))
        observations, rewards, is_over, _, info = many.step(actions)
        assert observations in many.observation_space
        assert not (rewards[was_over].any() or is_over[was_over].any())
        totals = np.where(was_over, 0, totals + rewards)
        was_over = is_over
        finished |= dict(zip(info["deal"][is_over].tolist(), totals[is_over], strict=True))
    options = {"score": True, "verify": True, "workers": 1, "deals_from": list(finished)}
    run = kabale.estimate(game, strategy=Policy(digger), **options)
    assert run.to_pandas()["cards"].tolist() == list(finished.values())
    assert (
        many.positions[5] == kabale.check(game.deal(int(info["deal"][5])), many.moves[5]).position
    )


COPIES = [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


def played_on(env, steps=150):
    """All that an environment gives from here, through the ends of games and their next deals."""
    given = []
    for _ in range(steps):
        observation, reward, is_over, _, info = env.step(env.action_space.sample())
        given.append((observation, reward, is_over, info["deal"], info["action_mask"]))
        if is_over is True:
            env.reset()
    return [np.array(each).tolist() for each in zip(*given, strict=True)]


def under_way(game):
    """A single environment and a vector, each a few moves from a given start or a deal."""
    one = make(game, reward="cards").unwrapped
    many = make_many(game, 3, reward="cards")
    one.reset(seed=1, options={"position": easy_deal(game)})
    many.reset(seed=1)
    for env in one, many:
        env.action_space.seed(1)
        played_on(env, 3)
    return one, many


@every_game
def test_a_copy_plays_on_as_the_original_does_and_leaves_it_alone(game):
    for env in under_way(game):
        moves = env.moves
        copies = [way(env) for way in COPIES]
        assert all(each.moves == moves for each in copies)
        futures = list(map(played_on, copies))
        assert env.moves == moves
        assert futures == [played_on(env)] * len(COPIES)
        _, rewards, ends, _, _ = futures[0]
        assert np.any(ends)
        assert np.any(rewards) or game.name == "scorpion"  # where chance seldom finishes a suit


def test_a_pickle_plays_on_in_another_process(python, tmp_path):
    wrapped = make(Klondike(passes=3), reward="cards", verdicts=True)
    wrapped.reset(seed=3)
    wrapped.action_space.seed(3)
    envs = [*under_way(Klondike()), *under_way(Scorpion()), wrapped]
    (tmp_path / "envs").write_bytes(pickle.dumps(envs))
    script = f"""
import pickle, numpy as np
{inspect.getsource(played_on)}
print([played_on(env) for env in pickle.load(open({str(tmp_path / "envs")!r}, "rb"))])"""
    assert ast.literal_eval(python(script).stdout) == list(map(played_on, envs))


@pytest.mark.parametrize("game", [Klondike(passes=3), Scorpion()], ids=str)
def test_a_picture_has_one_size_and_shows_the_view_and_no_more(game):
    env = make(game, render_mode="rgb_array")
    pictures = {}
    for _ in steps(env, easy_deal(game), random.Random(0)):
        pictures[env.unwrapped.position] = env.render()
    assert len({(each.shape, each.dtype) for each in pictures.values()}) == 1
    assert len({each.tobytes() for each in pictures.values()}) == len(pictures) > 5

    start = game.deal(1)
    first, second = unseen_cards(start.view())[:2]
    swap = {first: second, second: first}
    many = make_many(game, 3, render_mode="rgb_array")
    alike = start._with_cards(lambda card: swap.get(card, card))
    many.reset(options={"positions": [start, alike, game.deal(2)]})
    picture, same, other = many.render()
    assert (picture.ndim, picture.shape[2], picture.dtype) == (3, 3, np.uint8)
    assert np.array_equal(picture, same)
    assert not np.array_equal(picture, other)


@every_game
def test_reset_looks_through_the_stock_only_where_that_is_free(game):
    env = make(game)
    env.reset(seed=42)
    is_free = game.rules.get("passes", 1) is None
    assert bool(env.unwrapped.moves) == is_free
    assert ("??" not in env.unwrapped.position.view()._talon) == is_free
    assert set(env.unwrapped.moves) <= {"draw"}


def test_a_seed_gives_the_same_deals_and_nearby_seeds_share_no_later_one():
    env = make(Klondike())
    runs = [
        [env.reset(seed=None if n else seed)[1]["deal"] for n in range(9)] for seed in (1, 2, 1)
    ]
    assert runs[0] == runs[2]
    assert (runs[0][0], runs[1][0], len({*runs[0], *runs[1]})) == (1, 2, 18)
    many = make_many(Klondike(), 2)
    assert many.reset(seed=[2**64 - 1, 5])[1]["deal"].tolist() == [2**64 - 1, 5]


@pytest.mark.parametrize("game", [Klondike(passes=3), Scorpion(), Scorpion(spaces="any")], ids=str)
def test_winnable_deals_and_verdicts(game):
    many = make_many(game, 12, winnable_only=True, verdicts=True)
    _, info = many.reset(seed=0)
    assert set(info["verdict"]) == {"won"}
    assert all(
        number in info["deal"] for number in range(12) if kabale.solve(game.deal(number)).moves
    )
    seen = set()
    for _ in range(40):
        *_, info = many.step(many.action_space.sample())
        assert list(info["verdict"]) == list(
            kabale.solve_many(many.positions, workers=1)["verdict"]
        )
        seen |= set(info["verdict"])
    assert seen == {"won", "lost"}
    assert kabale.estimate(game, deals_from=info["deal"].tolist(), workers=1).rate == 1


def test_a_deal_without_a_move_is_given_up_by_the_turn():
    many = make_many(Klondike(), 3000)
    env = make(Klondike())
    number = int(many.reset(seed=0)[1]["action_mask"][:, TURN].argmax())
    assert env.reset(seed=number)[1]["action_mask"].nonzero()[0].tolist() == [TURN]
    assert env.step(TURN)[1:3] == (0, True)
    assert kabale.solve(Klondike().deal(number)).verdict == "lost"


def test_misuse_gets_a_clear_error_and_changes_nothing():
    env = make(Klondike()).unwrapped
    many = make_many(Klondike(), 3)
    with pytest.raises(IllegalMoveError, match="call reset first"):
        many.step([0, 0, 0])
    env.reset(seed=42)
    masks = many.reset(seed=42)[1]["action_mask"]
    first = masks.argmax(axis=1)
    moves = many.moves
    for action, words in (
        (TURN, r"action 156 \(turn\) is masked: the mask allows \d+ \(..-"),
        (157, "out of range"),
        (-1, "whole number"),
        (first, "whole number"),
        ("draw", "whole number"),
    ):
        with pytest.raises(InputError, match=words):
            env.step(action)
    for actions, words in (
        ([*first[:2], TURN], r"in game 2, action 156 \(turn\) is masked"),
        ([*first[:2], -1], "in game 2, .*out of range"),
        (first[:2], r"the shape \(2,\), not \(3,\)"),
        (first * 1.0, "float64, not an array of whole numbers"),
        (masks, "bool"),
        ([[1], [2, 3], 4], "not an array of whole numbers"),
    ):
        with pytest.raises(InputError, match=words):
            many.step(actions)
    assert many.moves == moves
    while not env.step(env.action_space.sample())[2]:
        pass
    with pytest.raises(IllegalMoveError, match="the game is over"):
        env.step(TURN)
    for call, words in (
        (lambda: make(Klondike(), reward="score"), '"win" or "cards"'),
        (lambda: make(Scorpion(), draw=1), "draw is no option, and no rule of Scorpion"),
        (lambda: make_many(Klondike(), 0), "num_envs"),
        (lambda: env.reset(seed=-1), "seed must be"),
        (lambda: many.reset(seed=[1, 2]), "2 seeds for 3 games"),
        (lambda: env.reset(options={"deal": 1}), "one option is 'position'"),
        (lambda: env.reset(options={"position": Klondike(1).deal(1)}), "not of Klondike"),
        (lambda: env.reset(options={"position": Klondike().deal(1).view()}), "needs every card"),
        (lambda: many.reset(options={"positions": [Klondike().deal(1)]}), "a list of 3"),
    ):
        with pytest.raises(InputError, match=words):
            call()


def test_a_policy_is_a_strategy_like_any_other(tmp_path, run):
    game = Klondike()
    agent = Policy(digger)
    both = {"agent": agent, "tips": "tips"}
    kabale.compare(game, both, 1500, workers=2, out=tmp_path / "run")
    resumed = kabale.compare(game, both, 3000, workers=1, out=tmp_path / "run")["agent"].to_pandas()
    assert resumed.equals(kabale.estimate(game, 3000, strategy=agent, workers=1).to_pandas())
    won = game.deal(int(resumed.deal[resumed.verdict == "won"].iloc[0]))
    assert kabale.check(won, kabale.playout(won, agent).moves).won
    with pytest.raises(KabaleError, match="agent"):
        first = Policy(lambda _, masks: masks.argmax(axis=1))
        kabale.compare(game, both | {"agent": first}, 4000, workers=1, out=tmp_path / "run")
    file = tmp_path / "mine.py"
    file.write_text("import kabale\na = kabale.Policy(lambda _, m: m.argmax(1))")
    page = tmp_path / "game.html"
    assert run("solve klondike 1 --strategy", f"{file}:a", "--html", page).exit_code == 0
    assert "mine.py:a" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (
            lambda _, masks: masks.argmin(axis=1),
            r"in deal 0, where action \d+ \(..-card\) is masked",
        ),
        (lambda _, masks: masks, "it returned an array of bool, not an array of whole numbers"),
        (lambda _, masks: masks.argmax(axis=0), r"it returned the shape \(157,\), not \(5,\)"),
        (lambda _, masks: None, "it returned None"),
        (lambda _, masks: 1 / 0, "it raised ZeroDivisionError"),
    ],
)
def test_a_faulty_policy_stops_the_run(act, words):
    with pytest.raises(KabaleError, match=words):
        kabale.estimate(Klondike(passes=3), 5, strategy=Policy(act), workers=1)
    with pytest.raises(InputError, match="a function of two arguments"):
        Policy(len)


@every_game
def test_labels_are_what_the_environment_the_solver_and_the_master_say(game):
    given = starts(game)[1::2]
    found = kabale.label(given)
    many = make_many(game, len(given))
    observations, info = many.reset(options={"positions": given})
    assert np.array_equal(found.observations, observations)
    assert np.array_equal(found.masks, info["action_mask"])
    assert list(found.verdicts) == [kabale.solve(each).verdict for each in given]
    assert all(mask[n] for mask, n in zip(found.masks, found.actions, strict=True) if n >= 0)
    of_views = kabale.label([each.view() for each in many.positions], workers=1)
    for name in ("observations", "masks", "actions", "chances"):
        assert np.array_equal(getattr(of_views, name), getattr(found, name), name == "chances")
    assert all(
        v == "unknown"
        for v, p in zip(of_views.verdicts, many.positions, strict=True)
        if p.view() != p
    )


@pytest.mark.parametrize("game", [Klondike(1), Klondike(3, 3)], ids=str)
def test_an_agent_that_follows_the_labels_wins_about_as_the_master_does(game):
    many = make_many(game, 30)
    going = np.ones(30, bool)
    first = kabale.label([game.deal(n) for n in range(30)])
    won = 0
    many.reset(seed=0)
    while going.any():
        actions = many.action_space.sample()
        positions = many.positions
        labelled = kabale.label([positions[row] for row in np.flatnonzero(going)]).actions
        actions[going] = np.where(labelled < 0, actions[going], labelled)
        _, rewards, is_over, _, _ = many.step(actions)
        won = won + rewards[going].sum()
        going = going & ~is_over
    masters = kabale.estimate(game, 30, strategy="master").won
    assert abs(won - masters) <= 3
    assert abs(first.chances.sum() - masters) <= 7


def test_labels_without_the_master_and_bad_lists():
    deals = list(map(Scorpion().deal, range(1100)))
    found = kabale.label(iter(deals), master=False)
    assert list(found.verdicts) == list(kabale.solve_many(deals)["verdict"])
    assert set(found.actions) == {-1}
    assert np.isnan(found.chances).all()
    for given, words in (
        ([], "empty"),
        ("42", "a list"),
        ([deals[0], Klondike().deal(1)], "item 2"),
    ):
        with pytest.raises(InputError, match=words):
            kabale.label(given)


def test_the_docs_name_every_field():
    page = (Path(__file__).parents[2] / "docs/learning.md").read_text("utf-8")
    assert set(Policy.FIELDS) <= set(re.findall(r"`(\w+)`", page))


def test_without_gymnasium_only_the_environments_are_missing(python):
    script = """
import sys; sys.modules["gymnasium"] = None
import kabale; kabale.Policy, kabale.label
try: import kabale.environments
except ImportError as error: print(error)"""
    assert "extra `learn`" in python(script).stdout
