"""`hint`."""

import json
import pickle
import random
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import kabale
from kabale import Card, InputError, Klondike, Scorpion
from kabale._advice import adviser
from kabale._advice.chances import _FIT_OF_SCORPION
from kabale._advice.hints import hint_for
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._rules.circles import can_be_taken_back
from kabale._rules.game import replay
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.packing import unpack
from kabale._solving.samples import Samples, packer_after
from kabale._stopping import StopFlag
from playing import GAMES, HOUSE_GAMES, knowing_some, positions, random_game


@settings(max_examples=15)
@given(positions([*GAMES, *HOUSE_GAMES]))
def test_rearranging_unseen_cards_changes_no_hint(position):
    view = position.view()
    unseen = unseen_cards(view)
    other = completed(view, random.Random(1).sample(unseen, len(unseen)))
    hint = kabale.hint(position, samples=8)
    assert kabale.hint(other, samples=8) == hint == kabale.hint(view, samples=8)
    assert [each.move for each in hint.moves[:1]] == ([hint.best] if hint.best else [])
    assert [each.win_chance for each in hint.moves[:1]] in ([], [hint.win_chance])
    chances = [each.win_chance for each in hint.moves if hint.win_chance is not None]
    assert all(0 <= lower <= higher <= 1 for higher, lower in pairwise(chances))
    for each in hint.moves:
        assert each.interval[0] <= each.chance <= each.interval[1] >= (each.win_chance or 0)
        assert kabale.check(view, each.line).legal


@settings(max_examples=25)
@given(positions())
def test_every_move_is_listed_but_those_only_to_be_taken_back(position):
    hint = kabale.hint(position, samples=1)
    view, listed = hint.view, [each.move for each in hint.moves]
    for move in view.legal_moves() if hint.best else ():
        assert move in listed or can_be_taken_back(view, move)
    for each in hint.moves:
        assert each.line[1:] == [] or replay(view, each.line[:2]) != view


FOLLOWED = [
    Klondike(),
    Klondike(draw=1),
    Klondike(draw=3, passes=3),
    Klondike(draw=1, passes=3, worry_back=False),
    Scorpion(hidden=(2, 2)),
    Scorpion(hidden=(1, 1), reserve="stuck"),
    Klondike(build="suit"),
    *(game for game in HOUSE_GAMES if game._traits.any_on_space),
]


@pytest.mark.parametrize("game", FOLLOWED, ids=str)
def test_following_the_hints_ends_and_a_game_that_is_given_up_is_lost(game):
    endings = set()
    for number in range(40):
        position, seen = game.deal(number), set()
        while (hint := kabale.hint(position, samples=1)).best:
            assert position._without_idle_redeals() not in seen, number
            seen.add(position._without_idle_redeals())
            position = position.play(hint.best)
        assert hint.win_chance == position.is_won
        assert kabale.solve(position).verdict == ("won" if position.is_won else "lost")
        endings.add(position.is_won)
        if len(endings) == 2 and number >= 3:
            break
    assert endings == {True, False}


def test_the_hint_is_the_master_s_move_and_its_chance_is_far_below_the_solver_s():
    game = Klondike()
    opening = game.deal(42)
    moves = bot_for(game, PlayerOptions("master"), 0, StopFlag()).moves(opening)
    for played in (0, 9):
        hint = kabale.hint(replay(opening, moves[:played]), samples=100)
        assert hint.best == moves[played]
        assert 0.2 < hint.win_chance < hint.moves[0].chance - 0.1


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_the_chances_rank_the_moves(game):
    hint = kabale.hint(game.deal(42 if game == Klondike() else 1), samples=200)
    chances = [each.win_chance for each in hint.moves]
    assert chances == sorted(chances, reverse=True)
    assert len({round(chance, 3) for chance in chances}) >= 3
    assert hint.win_chance < hint.winnable
    assert not hint.exact


@pytest.mark.parametrize(("game", "number"), [(Klondike(), 44), (Scorpion(), 0)], ids=str)
def test_face_down_cards_that_are_named_can_prove_a_loss(game, number, run):
    deal = game.deal(number)
    known = {*deal.view()._cards, *kabale.explain(deal).cards}
    view = deal._with_cards(lambda card: card if card in known else Card("??"))
    assert len(unseen_cards(view)) > 6
    hint = kabale.hint(view)
    assert (hint.outlook, hint.win_chance, hint.winnable, hint.exact) == ("lost", 0, 0, True)
    assert "Lost:" in run(f"hint {game.name} -", input=str(view)).stdout


@pytest.mark.parametrize("game", [Klondike(), Klondike(3, 3), Scorpion(), *HOUSE_GAMES], ids=str)
def test_a_player_who_knows_all_but_two_cards_wins_by_the_hints_unless_those_matter(game):
    won = 0
    for deal in islice((d for d in map(game.deal, range(500)) if kabale.solve(d).moves), 3):
        unknown, position, seen = set(unseen_cards(deal.view())[:2]), deal, set()
        while True:
            unknown -= set(position.view()._cards)
            view = position._with_cards(lambda c, hidden=unknown: Card("??") if c in hidden else c)
            if not (hint := hint_for(view, samples=2)).best:
                break
            assert position._without_idle_redeals() not in seen
            seen.add(position._without_idle_redeals())
            position = position.play(hint.best)
        won += position.is_won
    assert won >= 2


def test_no_chance_is_given_where_face_down_cards_are_known():
    hint = kabale.hint(knowing_some(Klondike().deal(42), 0), samples=20)
    assert hint.best
    assert hint.win_chance is None


def test_the_last_card_that_is_named_does_not_hide_the_others_again(run):
    deal = Scorpion().deal(0)
    move = next(m for m in deal.legal_moves() if m.card and deal.view().play(m)._shows_unseen)
    (card,) = set(deal.play(move).view()._cards) - set(deal.view()._cards)
    board = str(deal._with_cards(lambda each: Card("??") if each is card else each))
    keys = json.loads(run("hint scorpion - --json --after", f"{move}={card}", input=board).stdout)
    assert (keys["outlook"], keys["exact"]) == ("lost", True)


def test_the_best_move_does_not_wait_for_the_samples(monkeypatch):
    for name in ("tally", "compared"):
        monkeypatch.setattr(Samples, name, lambda *arguments: 1 / 0)
    hint = kabale.hint(Klondike().deal(42))
    assert hint.best == "draw"
    with pytest.raises(ZeroDivisionError):
        print(hint.moves)


def test_a_hint_can_be_pickled_before_its_moves_are_read():
    hint = kabale.hint(Scorpion().deal(1), samples=5)
    assert pickle.loads(pickle.dumps(hint)).moves == hint.moves != []


@pytest.mark.parametrize(
    "game",
    [
        *(Klondike(spaces="any"), Klondike(build="suit"), Scorpion(spaces="any", hidden=(3, 3))),
        *(Scorpion(hidden=(3, 4)), Scorpion(reserve="stuck"), Scorpion(keep_suits=True)),
    ],
    ids=str,
)
def test_no_chance_is_given_under_rules_where_it_is_untested(game, run):
    words = f"hint {game.name} 1 --samples 5 {' '.join(game._flags())}"
    keys = json.loads(run(words, "--json").stdout)
    assert keys["best"] and {each["win_chance"] for each in (keys, *keys["moves"])} == {None}
    assert "hance of winning:" not in run(words).stdout


def test_the_published_tests_of_the_chances_hold_and_cover_each_fit():
    published = json.loads((Path(__file__).parents[2] / "results/hints.json").read_text())["games"]
    for game in _FIT_OF_SCORPION:
        assert " ".join([game.name, *game._flags()]) in published
    for players in published.values():
        assert all(abs(each["won"] - each["said"]) < 0.03 for each in players.values())


@pytest.mark.parametrize("passes", [1, 2, 9, None])
@pytest.mark.parametrize("draw", [1, 2, 5, 13])
def test_a_chance_is_given_under_every_draw_and_limit_on_passes(draw, passes):
    for worry_back in (True, False):
        opening = Klondike(draw, passes, worry_back=worry_back).deal(draw)
        assert 0 <= kabale.hint(opening, samples=5).win_chance < 1


@pytest.mark.parametrize("game", [Klondike(), Klondike(passes=3), Scorpion()], ids=str)
def test_no_chance_is_above_what_the_samples_allow(game, monkeypatch):
    monkeypatch.setattr(adviser, "calibrated", lambda view, estimate: 0.9)
    monkeypatch.setattr(adviser, "is_doomed", lambda view, stop: False)
    outlooks = set()
    for number in range(12):
        opening = game.deal(number)
        hint = kabale.hint(replay(opening, random_game(opening, number, 7)), samples=200)
        if hint.best:
            outlooks.add(hint.outlook)
            assert hint.win_chance == hint.moves[0].win_chance <= 0.9
            assert all(each.win_chance <= each.interval[1] for each in hint.moves)
            assert hint.outlook == "open" or hint.win_chance < 0.02
    assert "probably-lost" in outlooks or game.name == "klondike"


def test_a_sample_in_which_the_reserve_finishes_a_suit_has_that_suit_lifted():
    game = Scorpion(hidden=(0, 0))
    clubs, diamonds, hearts, spades = (
        tuple(Card(rank + suit) for rank in "KQJT98765432A") for suit in "CDHS"
    )
    tableau = (diamonds[:1] + clubs[:-1], hearts[:-1], spades[:-1], diamonds[1:], (), (), ())
    position = replace(game.deal(0), tableau=tableau, reserve=(clubs[-1], hearts[-1], spades[-1]))
    view, orders = position.view(), np.array([[0, 26, 39], [26, 0, 39]], np.uint8)
    lifted, covered = unpack(game, packer_after(view, ["reserve"])(orders))
    assert (lifted, len(covered.tableau[0])) == (position.play("reserve"), 14)


@pytest.mark.parametrize("passes", [None, 2])
def test_drawn_cards_that_were_never_named_do_not_keep_the_hints_going(passes):
    """Some tables show only the top card of a draw."""
    position, shown, seen = Klondike(passes=passes).deal(3), set(), set()
    while True:
        shown.update(position.waste[-1:], *position.view().tableau)
        view = position._with_cards(lambda card: card if card in shown else Card("??"))
        if not (best := kabale.hint(view).best):
            break
        assert view._without_idle_redeals() not in seen
        seen.add(view._without_idle_redeals())
        position = position.play(best)
    assert len(seen) > 10


def test_with_every_card_known_the_chances_are_the_solver_s_verdicts():
    game = Scorpion(hidden=(0, 0))
    starts = (game.deal(number).play("reserve") for number in range(200))
    outlooks = set()
    for position in islice((start for start in starts if len(start.legal_moves()) > 3), 12):
        hint = kabale.hint(position)
        outlooks.add(hint.outlook)
        for each in hint.moves:
            won = kabale.solve(position.play(each.move)).verdict == "won"
            assert (each.chance, each.interval) == (won, (won, won))
    assert outlooks == {"open", "lost"}


STUCK_KLONDIKE = """
Foundations: C-7 D-K H-K S-K
Waste: TC
Talon: JC
1:
2:
3:
4:
5: KC
6:
7: ?? ?? QC
"""


def test_with_few_cards_unseen_a_loss_is_proved():
    stuck = kabale.read_position(Klondike(worry_back=False), STUCK_KLONDIKE)
    hint = kabale.hint(stuck, samples=20)
    assert (hint.outlook, hint.best) == ("no-move-left", None)
    assert "No move is left" in str(hint)

    doomed = replace(stuck, game=Klondike(worry_back=False), waste=(), stock=stuck._talon)
    assert kabale.hint(doomed.view(), samples=20).outlook == "lost"
    assert kabale.hint(replace(stuck, game=Klondike()), samples=20).outlook == "open"


def test_the_hint_command(run):
    keys = json.loads(run("hint scorpion 1 --samples 50 --json").stdout)
    assert keys["samples"] == 50
    assert keys["best"] == keys["moves"][0]["move"]
    assert keys["win_chance"] == keys["moves"][0]["win_chance"]
    assert {"move", "chance", "interval", "line"} <= set(keys["moves"][0])
    board = str(Scorpion().deal(1).view())
    assert json.loads(run("hint scorpion - --samples 50 --json", input=board).stdout) == keys
    assert "can be won" in run("hint klondike 1 --samples 5").stdout
    assert run("hint klondike 1 --samples 0").exit_code == 2
    assert "solve takes --goal" in run("hint klondike 1 --goal 2x5").stderr


def test_following_a_real_game_from_the_command_line(run):
    board = str(Klondike().deal(42).view())
    typed = run("hint klondike - --samples 5 --json --after", "draw=4H/9H/3C", input=board)
    assert typed.stdout == run("hint klondike 42 --samples 5 --json --after draw").stdout != ""


def test_a_game_that_no_sample_wins_still_gets_a_move_that_shows_a_card():
    hints_given = (kabale.hint(Scorpion().deal(number), samples=50) for number in range(40))
    hint = next(each for each in hints_given if each.outlook == "probably-lost")
    assert replay(hint.view, hint.moves[0].line)._shows_unseen
    assert "Probably lost" in str(hint)


def test_hint_refuses_a_face_up_card_that_is_not_named():
    with pytest.raises(InputError, match="say which card it is"):
        kabale.hint(Klondike().deal(1).view().play("draw"))
