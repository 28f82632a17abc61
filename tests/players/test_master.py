"""The learned player: its net, its strength, its settings and its weights."""

import gc
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._players.built_in import BuiltIn, bot_for
from kabale._players.master import _shipped_judge
from kabale._players.options import PlayerOptions
from kabale._players.trained import FITS, FOLDER, JUDGE, MARKS, NET
from kabale._rules.cards import Card
from kabale._rules.game import replay
from kabale._rules.unseen import completed
from kabale._solving.packing import deal, numbered_decks, pack, pack_view
from kabale._stopping import WON, StopFlag
from playing import random_game


def master(game, depth=1):
    return bot_for(game, PlayerOptions("master", depth=depth), 0, StopFlag())


@pytest.mark.parametrize(("depth", "gap"), [(1, 1e-5), (2, 1e-3)])
@pytest.mark.parametrize("suits", ["SDHC", "CHDS", "DCSH"])
def test_exchanging_twins_or_colours_hardly_changes_an_estimate(suits, depth, gap):
    """Only the order of the plans can differ, and so which of them are listed."""
    game, exchange = Klondike(), dict(zip("CDHS", suits, strict=True))
    player, gaps = master(game, depth), []
    for number in range(20):
        position = kabale.check(game.deal(number), ["draw"] * 8 + ["redeal"]).position
        other = position._with_cards(lambda card: Card(card[0] + exchange[card.suit]))
        gaps.append(abs(player.estimate(position.view()) - player.estimate(other.view())))
    assert np.median(gaps) < gap


@pytest.mark.parametrize(
    ("game", "deals"),
    [(Klondike(), 300), (Klondike(1), 300), (Klondike(3, 3), 400), (Klondike(1, 1), 1500)],
    ids=str,
)
def test_the_net_alone_beats_a_hasty_expert(game, deals):
    (pair,) = kabale.compare(
        game, ["master:depth=1", "expert:nodes=1000"], deals, max_nodes=1000
    ).pairs
    assert pair.difference > 0
    assert pair.p_value < 0.01


@pytest.mark.parametrize("game", [Klondike(), Klondike(3, 3), Scorpion()], ids=str)
def test_results_do_not_depend_on_the_workers(game):
    one, two = (kabale.estimate(game, 30, strategy="master", workers=n) for n in (1, 2))
    assert one.won
    assert one.to_pandas().equals(two.to_pandas())


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_more_depth_is_more_work(game):
    nodes = [kabale.estimate(game, 4, strategy=f"master:depth={n}").nodes for n in (1, 2, 3)]
    assert nodes[0] < nodes[1] < nodes[2]


def test_in_a_lost_vegas_game_it_sends_up_what_it_can():
    game = Klondike(draw=1, passes=1)
    player = master(game)
    ends = [kabale.check(game.deal(n), player.moves(game.deal(n))).position for n in range(60)]
    assert not any(move.to_foundation for end in ends for move in end.legal_moves())
    assert sum(sum(end.foundations) for end in ends if not end.is_won) > 200


def test_it_turns_the_stock_whichever_twin_is_down_as_a_parent():
    """Its plans start with the 3C under the 2H, and here the 3S is."""
    game = Klondike(passes=3)
    moves = "AC-F 2C-F AS-F 2S-F 3S-F draw 3S-2 2H-2 7D-4 draw draw 6S-4 draw draw 3C-F draw"
    assert master(game).advise(kabale.check(game.deal(606), moves).position.view())


@pytest.mark.parametrize(
    ("game", "depth", "deals"),
    [(Klondike(2, 2), 1, 400), (Klondike(1, 1), 1, 400), (Klondike(3, 3), 3, 6)],
    ids=str,
)
def test_no_game_depends_on_the_one_before(game, depth, deals):
    """With limited passes, the deal that it thinks with has places that are not filled in yet."""
    player, packed = master(game, depth), deal(game, numbered_decks(0, deals))
    forwards, backwards = player.score(packed), player.score(packed[::-1].copy())
    assert forwards.nodes.tolist() == backwards.nodes.tolist()[::-1]


def joined_midway(position):
    """The view of someone who sees only the top of the waste."""
    known = {*position.waste[-1:], *(card for pile in position.view().tableau for card in pile)}
    return position._with_cards(lambda card: card if card in known else Card("??"))


@pytest.mark.parametrize("kind", ["master", "expert", "tips"])
@pytest.mark.parametrize(
    "game",
    [Klondike(draw, passes) for draw in (1, 3) for passes in (1, 2, None)],
    ids=str,
)
def test_unknown_cards_in_the_waste_give_no_player_another_pass(game, kind):
    player = bot_for(game, PlayerOptions(kind, depth=1, nodes=300), 0, StopFlag())
    for number in range(25):
        opening = game.deal(number)
        view = joined_midway(replay(opening, random_game(opening, number, 4 + 2 * number)))
        start, packed = completed(view), pack_view(view)
        end = replay(start, player.whole_game(start, packed)[0])
        assert end._score == player.score(packed).cards[0]


def test_given_a_waste_of_unknown_cards_the_master_wins_only_what_can_be_won():
    game = Klondike(passes=1)
    view = joined_midway(game.deal(1).play("draw"))
    result = kabale.compare(game, ["master:depth=1", "perfect"], 300, given=view, verify=True)
    played, winnable = (each.won for each in result.strategies)
    assert played <= winnable < 60


@pytest.mark.parametrize("passes", [2, None])
def test_it_looks_at_the_unknown_cards_of_the_waste_when_it_may(passes):
    game = Klondike(draw=1, passes=passes)
    starts = [replay(game.deal(number), ["draw"] * 24) for number in range(60)]
    blind = pack(starts)
    blind.known = 1 << 23  # the top of the waste
    seeing, won = (
        (master(game).play(each)["verdict"] == WON).sum() for each in (pack(starts), blind)
    )
    assert won >= seeing // 2 > 0


def test_only_a_command_that_uses_the_judge_loads_it(python):
    script = """
import kabale
from kabale._engine.klondike.master.judge import judge
from kabale._players.trained import JUDGE
for strategy in "master:depth=1", "master":
    kabale.playout(kabale.Klondike().deal(1), strategy)
    print(len(judge.overloads), "arrays" in vars(JUDGE))
"""
    assert python(script).stdout.split() == ["0", "False", "1", "True"]


def test_a_master_keeps_its_judge_alive():
    """Two threads that start at once each load the weights, and only one copy is kept for all."""
    player = master(Klondike(), depth=2)
    weights = weakref.ref(_shipped_judge().base)
    _shipped_judge.cache_clear()
    gc.collect()
    assert weights() is not None
    assert player.estimate(Klondike().deal(1).view()) > 0


@pytest.mark.parametrize(
    ("name", "game"),
    [("klondike-draw3", Klondike()), ("klondike-draw1", Klondike(1)), ("scorpion", Scorpion())],
)
def test_the_published_test_deals_have_today_s_results(name, game):
    known = pd.read_csv(Path(__file__).parents[2] / f"results/test-deals/{name}.csv")
    assert len(known) == 10_000
    last = known.tail(30)
    for column, strategy in ("verdict", "perfect"), ("tips", "tips"), ("master", "master"):
        played = kabale.estimate(game, 30, first=last["deal"].iloc[0], strategy=strategy, workers=1)
        assert played.to_pandas()["verdict"].tolist() == last[column].tolist()


def test_a_stored_run_is_tied_to_the_weights():
    for game, trained in (
        (Klondike(5, 2), NET),
        (Klondike(), JUDGE),
        (Scorpion(hidden=(3, 3)), MARKS),
    ):
        assert trained.digest in BuiltIn("master", "").source(game)


@pytest.mark.parametrize("game", [Klondike(2, 2), Klondike(7, 9, worry_back=False)], ids=str)
def test_one_net_plays_every_draw_and_pass(game):
    (pair,) = kabale.compare(game, ["master:depth=1", "tips"], 400, verify=True, solver=False).pairs
    assert pair.difference > 0
    assert pair.p_value < 0.01


def test_just_the_weights_in_use_are_shipped_and_they_stay_small():
    assert set(FOLDER.iterdir()) == {each.file for each in (NET, JUDGE, MARKS, FITS)}
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 6_000_000
