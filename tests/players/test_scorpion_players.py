"""What is particular to the Scorpion players."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare

from kabale import Scorpion
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._players.simple import styles_of
from kabale._rules.cards import KING, UNSEEN
from kabale._rules.game import replay
from kabale._rules.games.scorpion import ScorpionPosition
from kabale._rules.moves import RESERVE
from kabale._rules.unseen import completed, is_certain
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.scorpion import ScorpionSolver
from kabale._stopping import WON, StopFlag, Stopped
from playing import cards, easy_deal

GAME = Scorpion()
VARIANTS = [
    GAME,
    Scorpion(hidden=(3, 4), reserve="stuck"),
    Scorpion(hidden=(0, 0), keep_suits=True, reserve="stuck"),
    Scorpion(hidden=(1, 1), keep_suits=True),
    Scorpion(hidden=(7, 6)),
]
MASTER = PlayerOptions("master", depth=1)
EXPERT = PlayerOptions("expert", nodes=2000)


def bot(style, game=GAME, seed=0):
    return bot_for(game, style, seed, StopFlag())


def steps(player, opening):
    """Each position of a game, with the move that the player made there."""
    position = opening
    for move in player.moves(opening):
        yield position, move
        position = position.play(move)


def is_shift(position, move):
    bottoms = [column[0] for column in position.tableau if column]
    return move.card in bottoms and move.card.rank == KING


def shows_a_card(position, move):
    return move is RESERVE or position.play(move).face_down != position.face_down


def table(text, reserve=""):
    """Part of a deck, as columns between slashes. Lower case is face down."""
    columns = text.split("/")
    face_down = tuple(sum(word.islower() for word in column.split()) for column in columns)
    return ScorpionPosition(GAME, tuple(map(cards, columns)), face_down, cards(reserve))


def first_moves(style, position, seeds=60):
    player, moves = bot(style, position.game), Counter()
    for seed in range(seeds):
        player.reseed(seed)
        moves[player.moves(position)[0]] += 1
    return moves


@cache
def winnable(game, deals):
    packed = deal(game, numbered_decks(0, deals))
    verdicts, _ = ScorpionSolver(game, 10**6).solve_packed(packed)
    return np.flatnonzero(verdicts == WON).tolist()


def test_random_picks_evenly_among_the_moves_that_get_somewhere():
    position = table("2D 5H / 6H / KC 9S / 4D KS / 3D / / ", reserve="AC 7C 9C")
    moves = first_moves(PlayerOptions("random"), position, seeds=1400)
    assert set(moves) == {"5H-2", "2D-5", "KS-7", "reserve"}
    assert chisquare(list(moves.values())).pvalue > 0.001


@pytest.mark.parametrize("game", VARIANTS, ids=str)
def test_random_stops_only_when_nothing_but_shifts_is_left(game):
    player = bot(PlayerOptions("random"), game)
    for opening in [easy_deal(game), *map(game.deal, range(30))]:
        end = replay(opening, player.moves(opening))
        assert all(is_shift(end, move) for move in end.legal_moves())


@pytest.mark.parametrize("game", VARIANTS, ids=str)
def test_greedy_turns_up_a_card_when_it_can_and_deals_the_reserve_last(game):
    player = bot(PlayerOptions("greedy"), game)
    for number in range(20):
        for position, move in steps(player, game.deal(number)):
            options = [m for m in position.legal_moves() if m.card and not is_shift(position, m)]
            assert move in (
                [m for m in options if shows_a_card(position, m)] or options or [RESERVE]
            )


@pytest.mark.parametrize(
    ("tip", "position", "advised"),
    [
        ("reveal-first", table("9c 2H / 3H / 8S / 9S / 5C / 7D / JD"), "2H-2"),
        ("reveal-first", table("9c 5D 2H / 3H / 8S / 9S / 5C / 7D / JD"), "2H-2"),
        ("build-from-kings", table("2C JH / KH QH / 8S / 9S / 5C / 7D / JD"), "JH-2"),
        ("build-from-kings", table("2C 2H / 3H / 8S / 9S / 5C / 7D / JD"), "8S-4"),
        ("keep-king-columns", table("KC 8S / 9S / 2H / 3H / 5C / 7D / JD"), "2H-4"),
        ("save-reserve", table("2H / 3H / 8S / QS / 5C / 7D / JD", "AC 7C 9C"), "2H-2"),
        # 8S would carry 3H onto the pile that lies on 2H, and 2H would do the like.
        ("look-ahead", table("AC 8S 5D 3H / 2H 9S / 2D / QS / AD / 7D / JD"), "AD-3"),
    ],
)
def test_each_tip_decides_a_move_and_can_be_switched_off(tip, position, advised):
    assert set(first_moves(PlayerOptions("tips"), position)) == {advised}
    assert set(first_moves(PlayerOptions("tips", ((tip, 0),)), position)) != {advised}


def test_with_every_tip_off_any_move_of_cards_may_come_next():
    position, no_tips = GAME.deal(1).play(RESERVE), tuple((tip, 0) for tip in styles_of(GAME).tips)
    moves = first_moves(PlayerOptions("tips", no_tips), position)
    assert len(moves) == len(position.legal_moves()) > 1


def test_the_varied_player_differs_between_seeds_and_still_plays_sensibly():
    position = table("2C 2H / 3H / 8S / 9S / 5C / 7D / JD")
    assert set(first_moves(PlayerOptions("tips", varied=True), position)) == {"2H-2", "8S-4"}
    decks = deal(GAME, numbered_decks(0, 10_000))
    varied, careless = (
        bot(s).play(decks)["verdict"]
        for s in (PlayerOptions("tips", varied=True), PlayerOptions("random"))
    )
    assert varied.sum() > 1.5 * careless.sum()


def test_the_expert_beats_tips_on_the_same_deals():
    openings = pack([GAME.deal(number) for number in winnable(GAME, 1200)])
    expert, tips = (
        bot(style).score(openings)[0] == WON for style in (EXPERT, PlayerOptions("tips"))
    )
    only_expert, only_tips = int((expert & ~tips).sum()), int((tips & ~expert).sum())
    assert binomtest(only_expert, only_expert + only_tips, alternative="greater").pvalue < 0.001


@pytest.mark.parametrize("game", VARIANTS, ids=str)
def test_the_masters_game_is_its_plans_and_each_ends_at_the_first_card_shown(game):
    master = bot(MASTER, game)
    for opening in [easy_deal(game), game.deal(0), *map(game.deal, winnable(game, 100)[:3])]:
        position, played = opening, []
        while not is_certain(position.view()) and (plan := master.plan(position.view())):
            for move in plan[:-1]:
                assert not shows_a_card(position, move)
                position = position.play(move)
            position = position.play(plan[-1])
            played += plan
        game_played = master.moves(opening)
        assert played == game_played[: len(played)]
        assert played == game_played or is_certain(position.view())
        assert not position.reserve


@pytest.mark.parametrize("reserve", ["anytime", "stuck"])
@pytest.mark.parametrize("known", [2, 3])
def test_the_master_wins_every_winnable_deal_when_it_can_tell_all_the_cards(reserve, known):
    game = Scorpion(hidden=(0, 0), reserve=reserve)
    master = bot(MASTER, game)
    for number in winnable(game, 60):
        position = game.deal(number)
        view = replace(position, reserve=position.reserve[:known] + (UNSEEN,) * (3 - known))
        position = replay(position, master.plan(view))
        assert replay(position, master.plan(position)).is_won


def test_a_suit_that_has_left_is_not_among_the_unseen_cards():
    position = table("KS QS JS TS 9S 8S 7S / / / 6S 5S 4S / / / ", reserve="3S 2S AS")
    assert set(completed(position.view()).reserve) == set(position.reserve)


def test_more_effort_spends_more_nodes():
    openings = pack([GAME.deal(number) for number in winnable(GAME, 100)])
    small, large = (bot(PlayerOptions("expert", nodes=n)).score(openings)[1] for n in (500, 10_000))
    assert 3 * small.sum() < large.sum()


@pytest.mark.parametrize("kind", ["tips", "expert"])
def test_a_raised_flag_stops_a_player(kind):
    stop = StopFlag()
    player = bot_for(GAME, PlayerOptions(kind), 0, stop)
    stop.set()
    with pytest.raises(Stopped):
        player.score(deal(GAME, numbered_decks(0, 10)))
