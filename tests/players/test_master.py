"""The learned player: its net, its strength, its settings and its weights."""

import numpy as np
import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._players.built_in import BuiltIn, bot_for
from kabale._players.options import PlayerOptions
from kabale._players.trained import FOLDER, TRAINED
from kabale._rules.cards import Card
from kabale._stopping import StopFlag


def master(game, depth=1):
    return bot_for(game, PlayerOptions("master", depth=depth), 0, StopFlag())


@pytest.mark.parametrize("suits", ["SDHC", "CHDS", "DCSH"])
def test_exchanging_twins_or_colours_hardly_changes_an_estimate(suits):
    """Only the order of the plans can differ, and so which of them are listed."""
    game, exchange = Klondike(), dict(zip("CDHS", suits, strict=True))
    player, gaps = master(game), []
    for number in range(20):
        position = kabale.check(game.deal(number), ["draw"] * 8 + ["redeal"]).position
        other = position._with_cards(lambda card: Card(card[0] + exchange[card.suit]))
        gaps.append(abs(player.estimate(position.view()) - player.estimate(other.view())))
    assert np.median(gaps) < 1e-5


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


def test_it_says_when_it_was_not_trained_for_the_rules(run):
    options = "--strategy master:depth=1 --deals 3 --json"
    assert (
        "weights for Klondike (draw 3, 3 p" in run(f"estimate klondike --passes 2 {options}").stderr
    )
    assert "not trained" not in run(f"estimate klondike --passes 3 {options}").stderr


def test_the_expert_stands_in_where_it_is_better(capsys):
    game = Klondike(draw=1, passes=2)
    expert, plain, net = (
        kabale.estimate(game, 1, strategy=name).nodes
        for name in ("expert", "master", "master:depth=2")
    )
    assert expert == plain != net
    assert "expert plays in its place" in capsys.readouterr().err


def test_a_stored_run_is_tied_to_the_weights():
    sources = {BuiltIn("master", "").source(each.game) for each in TRAINED}
    assert len(sources) == len(TRAINED)


def test_just_the_weights_in_use_are_shipped_and_they_stay_small():
    assert set(FOLDER.iterdir()) == {each.file for each in TRAINED}
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 4_000_000
