"""What every built-in player must do, in both games and under every kind of rule."""

import random
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kabale
from kabale import InputError, Klondike, Position, Scorpion
from kabale._players.built_in import PLAYERS, bot_for, player_for
from kabale._players.options import PlayerOptions
from kabale._players.simple import styles_of
from kabale._rules.game import replay
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.searches import search_for, solver_for
from kabale._stopping import LOST, WON, StopFlag, Stopped
from playing import GAMES, HOUSE_GAMES, random_game, with_cards_exchanged

STYLES = {
    "random": PlayerOptions("random"),
    "greedy": PlayerOptions("greedy"),
    "tips": PlayerOptions("tips"),
    "varied": PlayerOptions("tips", varied=True),
    "weights": PlayerOptions("weights", (("allows_moves", 1), ("reveals", 3))),
    "coach": PlayerOptions("coach"),
    "sighted": PlayerOptions("coach", sees=3),
    "expert": PlayerOptions("expert", nodes=300),
    "master": PlayerOptions("master", depth=1),
}
ALL_STYLES = {**STYLES, "judge": PlayerOptions("master")}
every_player = pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)


def bot(game, style, seed=0):
    return bot_for(game, style, seed, StopFlag())


@pytest.mark.parametrize("style", ALL_STYLES.values(), ids=ALL_STYLES)
@settings(max_examples=40)
@given(game=st.sampled_from([*GAMES, *HOUSE_GAMES]), number=st.integers(0, 2**64 - 1))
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
    count = 40 if style.kind in ("coach", "expert", "master") else 400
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
    for style in STYLES.values():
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


@pytest.mark.parametrize(
    ("game", "deals"),
    [
        (Klondike(), 500),
        (Scorpion(), 1500),
        (Klondike(spaces="any"), 300),
        (Scorpion(spaces="any"), 400),
    ],
    ids=str,
)
@pytest.mark.slow
def test_the_expert_beats_the_tips(game, deals):
    (pair,) = kabale.compare(game, ["expert:nodes=3000", "tips"], deals, verify=False).pairs
    assert pair.difference > 0
    assert pair.p_value < 0.001


@pytest.mark.parametrize("game", [Klondike(), Scorpion(spaces="any")], ids=str)
@pytest.mark.parametrize("kind", ["expert", "master"])
def test_a_strong_player_uses_the_face_down_cards_that_it_knows(game, kind):
    deals = [game.deal(number) for number in range(80)]
    player = bot(game, PlayerOptions(kind, nodes=3000, depth=1))
    told = pack(deals)
    told.known = (1 << 52) - 1
    winnable = solver_for(game, 100_000).solve_packed(told)[0] == WON
    assert (player.score(told)[0] == WON)[winnable].all()
    assert not (player.score(pack(deals))[0] == WON)[winnable].all()


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_skipping_lost_deals_changes_none_of_the_expert_s_verdicts(game):
    expert, packed = bot(game, STYLES["expert"]), deal(game, numbered_decks(0, 60))
    (verdicts, nodes), (played, all_nodes) = (
        expert.play(packed).values(),
        expert.score(packed)[:2],
    )
    assert np.array_equal(verdicts, played)
    assert 0 < nodes.sum() < all_nodes.sum()


def test_the_klondike_ladder():
    ladder = kabale.compare(Klondike(), ["tips", "greedy", "random"], 3000, max_nodes=1000)
    assert all(pair.difference > 0 and pair.adjusted_p_value < 0.001 for pair in ladder.pairs)


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_a_simple_player_is_the_same_under_a_house_rule_until_that_rule_matters(name):
    """With any card on a space, its game can differ only once there is a space."""
    usual, house = (bot(game, STYLES[name]) for game in (Klondike(), Klondike(spaces="any")))
    for number in range(30):
        opening = usual.game.deal(number)
        moves = usual.moves(opening)
        tables = accumulate(moves, Position.play, initial=opening)
        played = next((n for n, table in enumerate(tables) if () in table.tableau), len(moves))
        assert house.moves(house.game.deal(number))[:played] == moves[:played]


def test_simple_players_do_not_waste_their_passes():
    """Going straight to the best card of a pass, and so past others, would halve these rates."""
    players = kabale.compare(Klondike(passes=3), ["random", "greedy", "tips"], 4000, max_nodes=1)
    random, greedy, tips = (each.rate for each in players.strategies)
    assert random > 0.025
    assert min(greedy, tips) > 0.05


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_each_tip_can_be_switched_off_or_reweighted(game):
    def nodes(name):
        return kabale.estimate(game, 2000, strategy=name).nodes

    with_all = nodes("tips")
    for tip in styles_of(game).tips:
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
        ("coach:sees=0", "sees must be a whole number from 1 to 52"),
        ("coach:sees=2.5", "sees must be a whole number"),
        ("coach:sees", "limit its sight"),
        ("coach:no-reserve", "no rule called 'reserve': its rules are depth, behind"),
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


class Pin(NamedTuple):
    player_version: int
    search_version: int | None  # for the players that use the solver
    nodes: int
    cards: int


PINS = {
    (Klondike(), "random"): Pin(3, None, 1_488, 212),
    (Klondike(), "greedy"): Pin(3, None, 1_419, 541),
    (Klondike(), "tips"): Pin(3, None, 1_675, 722),
    (Klondike(), "varied"): Pin(3, None, 1_479, 636),
    (Klondike(), "weights"): Pin(1, None, 1_982, 835),
    (Klondike(), "expert"): Pin(4, 3, 374_335, 850),
    (Klondike(), "master"): Pin(3, 3, 13_344, 1533),
    (Klondike(), "judge"): Pin(3, 3, 13_688, 1427),
    (Klondike(1, 1), "judge"): Pin(3, 5, 4_452, 475),
    (Klondike(passes=3), "greedy"): Pin(3, None, 2_184, 343),
    (Klondike(passes=3), "tips"): Pin(3, None, 2_146, 512),
    (Klondike(passes=3), "weights"): Pin(1, None, 1_896, 344),
    (Klondike(passes=3), "expert"): Pin(4, 5, 218_006, 239),
    (Klondike(passes=3), "master"): Pin(3, 5, 6_894, 760),
    (Klondike(spaces="any", build="suit"), "random"): Pin(3, None, 779, 215),
    (Klondike(spaces="any", build="suit"), "greedy"): Pin(3, None, 606, 319),
    (Klondike(spaces="any", build="suit"), "tips"): Pin(3, None, 569, 280),
    (Klondike(spaces="any", build="suit"), "weights"): Pin(1, None, 764, 344),
    (Klondike(spaces="any", build="suit"), "expert"): Pin(4, 5, 123_583, 540),
    (Klondike(spaces="any", build="suit"), "master"): Pin(4, 5, 1_297_117, 566),
    (Scorpion(), "random"): Pin(3, None, 897, 130),
    (Scorpion(), "greedy"): Pin(3, None, 1_012, 156),
    (Scorpion(), "tips"): Pin(3, None, 1_004, 221),
    (Scorpion(), "varied"): Pin(3, None, 1_039, 208),
    (Scorpion(), "weights"): Pin(1, None, 1_102, 234),
    (Scorpion(), "expert"): Pin(4, 3, 90_510, 260),
    (Scorpion(), "master"): Pin(4, 3, 3_709_172, 208),
    (Scorpion(spaces="any"), "random"): Pin(3, None, 900, 156),
    (Scorpion(spaces="any"), "greedy"): Pin(3, None, 1_218, 520),
    (Scorpion(spaces="any"), "tips"): Pin(3, None, 1_206, 572),
    (Scorpion(spaces="any"), "expert"): Pin(4, 2, 97_776, 676),
    (Scorpion(spaces="any"), "master"): Pin(3, 2, 2_645_032, 1144),
    (Scorpion(spaces="any"), "weights"): Pin(1, None, 1_402, 728),
    (Klondike(), "coach"): Pin(1, 3, 1_133, 1300),
    (Klondike(), "sighted"): Pin(1, 3, 1_442, 993),
    (Klondike(1), "coach"): Pin(1, 3, 1_840, 1567),
    (Klondike(passes=3), "coach"): Pin(1, 5, 917, 654),
    (Klondike(spaces="any", build="suit"), "coach"): Pin(1, 5, 370, 277),
    (Scorpion(), "coach"): Pin(1, 3, 757, 312),
    (Scorpion(), "sighted"): Pin(1, 3, 907, 338),
    (Scorpion(spaces="any"), "coach"): Pin(1, 2, 670, 572),
}
"""Of 40 games. A change that alters the nodes or the cards must raise the player's version in
`_players/built_in.py` or the search's, or come with new weights."""


@pytest.mark.parametrize(("game", "name"), PINS, ids=str)
def test_a_player_plays_as_its_version_did(game, name):
    style = ALL_STYLES[name]
    scores = bot(game, style).score(deal(game, numbered_decks(0, 40)))
    search = search_for(game).version if style.kind in ("coach", "expert", "master") else None
    version = player_for(game, style.kind).version
    assert PINS[game, name] == (version, search, scores.nodes.sum(), scores.cards.sum())


def test_every_version_of_every_player_is_pinned():
    pinned = [player_for(game, ALL_STYLES[name].kind) for game, name in PINS]
    assert {id(each) for each in pinned} == {id(each) for each in chain(*PLAYERS.values())}
