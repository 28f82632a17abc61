"""What every built-in player must do, in both games and under every kind of rule."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._engine.budget import LOST, WON, StopFlag
from kabale._engine.klondike.players.tips import TIPS as KLONDIKE_TIPS
from kabale._engine.scorpion.players.tips import TIPS as SCORPION_TIPS
from kabale._players.built_in import bot_for, player_for
from kabale._players.options import PlayerOptions
from kabale._rules.game import replay
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.searches import solver_for
from kabale._solving.solver import Stopped
from playing import GAMES, HOUSE_GAMES, random_game, with_cards_exchanged

STYLES = {
    "random": PlayerOptions("random"),
    "greedy": PlayerOptions("greedy"),
    "tips": PlayerOptions("tips"),
    "varied": PlayerOptions("tips", varied=True),
    "expert": PlayerOptions("expert", nodes=300),
    "master": PlayerOptions("master", depth=1),
}
every_player = pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)


def bot(game, style, seed=0):
    return bot_for(game, style, seed, StopFlag())


@pytest.mark.parametrize(
    "style", [*STYLES.values(), PlayerOptions("master")], ids=[*STYLES, "deep"]
)
@settings(max_examples=60)
@given(game=st.sampled_from(GAMES), number=st.integers(0, 2**64 - 1))
def test_rearranging_unseen_cards_changes_no_decision(style, game, number):
    player, opening, rng = bot(game, style), game.deal(number), random.Random(number)
    moves = player.moves(opening)
    played = rng.randrange(len(moves) + 1)
    view = replay(opening, moves[:played]).view()
    unseen = unseen_cards(view)
    exchange = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    other = with_cards_exchanged(opening, exchange)
    assert replay(other, moves[:played]).view() == view
    assert player.moves(other)[: played + 1] == moves[: played + 1]


@every_player
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_games_replay_and_no_lost_deal_is_won(game, style):
    count = 40 if style.kind in ("expert", "master") else 400
    player, packed = bot(game, style), deal(game, numbered_decks(0, count))
    verdicts, nodes = player.score(packed)[:2]
    assert not ((verdicts == WON) & (solver_for(game, 5000).solve_packed(packed)[0] == LOST)).any()
    for number in {*range(8), *np.flatnonzero(verdicts == WON)[:8].tolist()}:
        opening = game.deal(number)
        assert replay(opening, player.moves(opening)).is_won == (verdicts[number] == WON)
    backwards = player.score(packed[::-1].copy())[:2]
    assert np.array_equal(np.array(backwards)[:, ::-1], (verdicts, nodes))


@pytest.mark.parametrize("game", [*GAMES, Klondike(1, 2), Klondike(1, 33), *HOUSE_GAMES], ids=str)
def test_every_player_plays_legally_from_games_under_way(game):
    starts = [replay(game.deal(n), random_game(game.deal(n), n, 1 + 7 * n)) for n in range(16)]
    for style in (*STYLES.values(), PlayerOptions("weights", (("rank", 1),))):
        if game in HOUSE_GAMES and style.kind in ("expert", "master"):
            continue
        player = bot(game, style)
        for start, cards in zip(starts, player.score(pack(starts))[2], strict=True):
            assert replay(start, player.moves(start))._score == cards


def test_the_master_does_not_redeal_to_see_cards_that_it_has_drawn(run):
    words = "solve klondike 5119 --passes 3 --strategy master --after"
    assert "by master" in run(words, "5D-7 3S-2 draw").stdout


@every_player
@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_the_stop_flag_halts_a_player(game, style):
    stop = StopFlag()
    player = bot_for(game, style, 0, stop)
    stop.set()
    with pytest.raises(Stopped):
        player.score(deal(game, numbered_decks(0, 3)))


@pytest.mark.parametrize(("game", "deals"), [(Klondike(), 500), (Scorpion(), 1500)], ids=str)
def test_the_expert_beats_the_tips(game, deals):
    (pair,) = kabale.compare(game, ["expert:nodes=3000", "tips"], deals, verify=False).pairs
    assert pair.difference > 0
    assert pair.p_value < 0.001


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_skipping_lost_deals_changes_none_of_the_expert_s_verdicts(game):
    expert, packed = bot(game, STYLES["expert"]), deal(game, numbered_decks(0, 60))
    (verdicts, nodes), (played, all_nodes) = (
        expert.play(packed),
        expert.score(packed)[:2],
    )
    assert np.array_equal(verdicts, played)
    assert 0 < nodes.sum() < all_nodes.sum()


def test_the_klondike_ladder():
    ladder = kabale.compare(Klondike(), ["tips", "greedy", "random"], 3000, max_nodes=1000)
    assert all(pair.difference > 0 and pair.adjusted_p_value < 0.001 for pair in ladder.pairs)


def test_simple_players_do_not_waste_their_passes():
    """Going straight to the best card of a pass, and so past others, would halve these rates."""
    players = kabale.compare(Klondike(passes=3), ["random", "greedy", "tips"], 4000, max_nodes=1)
    random, greedy, tips = (each.rate for each in players.strategies)
    assert random > 0.025
    assert min(greedy, tips) > 0.05


@pytest.mark.parametrize(
    ("game", "tips"),
    [
        (Klondike(), KLONDIKE_TIPS),
        (Klondike(spaces="any"), KLONDIKE_TIPS),
        (Scorpion(), SCORPION_TIPS),
        (Scorpion(spaces="any"), SCORPION_TIPS),
    ],
    ids=str,
)
def test_each_tip_can_be_switched_off_or_reweighted(game, tips):
    def nodes(name):
        return kabale.estimate(game, 2000, strategy=name).nodes

    with_all = nodes("tips")
    for tip in tips:
        assert nodes(f"tips:{tip}=1") == with_all != nodes(f"tips:no-{tip}"), tip
        assert nodes(f"tips:{tip}=0") == nodes(f"tips:no-{tip}")
        assert tip == "save-reserve" or nodes(f"tips:{tip}=-1") != with_all, tip


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tips:no-save-reserve", "Klondike has no tip called 'save-reserve'"),
        ("tips:reveal-first", "switch tips off by name"),
        ("tips:king-ready=lots", "the weight of king-ready must be a number"),
        ("tips:king-ready=2,no-king-ready", "more than once"),
        ("weights", "give each feature its weight"),
        ("weights:reveal=1", "is it reveals"),
        ("weights:reveals=0,5", "a point for decimals"),
        ("weights:reveals=nan", "must be a number"),
        ("greedy:fast", "it has none"),
        ("expert:nodes=lots", "nodes must be a whole number"),
        ("expert:nodes=nan", "nodes must be a whole number"),
        ("master:depth=4", "depth must be a whole number from 1 to 3"),
        ("master:nodes=9", "how far it looks ahead"),
    ],
)
def test_a_bad_option_names_its_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        kabale.estimate(Klondike(), 10, strategy=name)


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_a_completed_view_is_a_whole_deck(game):
    view = game.deal(5).view()
    whole = completed(view)
    assert whole.view() == view
    assert len({card for pile in (*whole.tableau, whole._talon) for card in pile}) == 52


NODES_BY_VERSION = {
    (Klondike(), "random"): {1: 1564},
    (Klondike(), "greedy"): {1: 1675},
    (Klondike(), "tips"): {1: 1826},
    (Klondike(), "varied"): {1: 1424},
    (Klondike(), "expert"): {1: 382_885, 2: 395_010},
    (Scorpion(), "random"): {1: 1021},
    (Scorpion(), "greedy"): {1: 1031},
    (Scorpion(), "tips"): {1: 1026},
    (Scorpion(), "varied"): {1: 972},
    (Scorpion(), "expert"): {1: 80_160, 2: 80_422, 3: 80_349},
    (Klondike(passes=3), "tips"): {2: 2200},
    (Klondike(passes=3), "master"): {1: 4198, 2: 5096},
}
"""A change that alters these must raise the player's version in `_players/built_in.py`, or come
with new weights. The counts of an old version are never edited."""


@pytest.mark.parametrize(("game", "name"), NODES_BY_VERSION, ids=str)
def test_node_counts_are_those_of_the_version(game, name):
    style = STYLES[name]
    nodes = bot(game, style).score(deal(game, numbered_decks(0, 40)))[1]
    assert nodes.sum() == NODES_BY_VERSION[game, name].get(player_for(game, style.kind).version)
