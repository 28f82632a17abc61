"""`hint` and `generate`."""

import json
import random
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given, settings

import kabale
from kabale import InputError, KabaleError, Klondike, Scorpion
from kabale._advice import graded_deals, hints
from kabale._players.options import PlayerOptions
from kabale._rules.game import replay
from kabale._rules.unseen import completed, unseen_cards
from playing import positions

both_games = pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)


@pytest.fixture(autouse=True, scope="module")
def hasty_expert():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hints, "_ADVISER", PlayerOptions("expert", nodes=1000))
        yield


@settings(max_examples=40)
@given(positions())
def test_rearranging_unseen_cards_changes_no_hint(position):
    view = position.view()
    unseen = unseen_cards(view)
    other = completed(view, random.Random(1).sample(unseen, len(unseen)))
    hint = kabale.hint(position, samples=8)
    assert kabale.hint(other, samples=8) == hint == kabale.hint(view, samples=8)
    if hint.outlook != "won":
        assert sorted(each.move for each in hint.moves) == sorted(view.legal_moves())
    for each in hint.moves:
        assert each.interval[0] <= each.chance <= each.interval[1]
        assert each.chance <= hint.moves[0].chance


@pytest.mark.parametrize(
    "game", [Klondike(), Klondike(1, 3, False), Scorpion(hidden=(2, 2), reserve="stuck")], ids=str
)
def test_following_the_hints_never_goes_round_in_circles(game):
    won = 0
    for number in range(4):
        position, seen = game.deal(number), set()
        while (hint := kabale.hint(position, samples=10)).outlook == "open":
            assert position._without_idle_redeals() not in seen, number
            seen.add(position._without_idle_redeals())
            position = position.play(hint.best)
        won += position.is_won
    assert won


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


def test_no_move_left_is_not_the_same_as_probably_lost():
    stuck = kabale.read_position(Klondike(worry_back=False), STUCK_KLONDIKE)
    hint = kabale.hint(stuck, samples=20)
    assert (hint.outlook, hint.best) == ("no-move-left", None)
    assert "No move is left" in str(hint)

    doomed = replace(stuck, game=Klondike(worry_back=False), waste=(), stock=stuck._talon)
    assert kabale.hint(doomed.view(), samples=20).outlook == "probably-lost"
    assert kabale.hint(replace(stuck, game=Klondike()), samples=20).outlook == "open"


def test_the_hint_command(run):
    keys = json.loads(run("hint scorpion 1 --samples 50 --json").stdout)
    assert keys["samples"] == 50
    assert keys["best"] == keys["moves"][0]["move"]
    assert {"move", "chance", "interval"} <= set(keys["moves"][0])
    board = str(Scorpion().deal(1).view())
    assert json.loads(run("hint scorpion - --samples 50 --json", input=board).stdout) == keys
    assert "perfect play" in run("hint klondike 1 --samples 5").stdout
    assert run("hint klondike 1 --samples 0").exit_code == 2


def test_hint_refuses_a_face_up_card_that_is_not_named():
    with pytest.raises(InputError, match="say which card it is"):
        kabale.hint(Klondike().deal(1).view().play("draw"))


@both_games
def test_generated_deals_are_the_winnable_ones_in_order(game):
    found = kabale.generate(game, 12, first=100)
    rows = kabale.estimate(game, found[-1].deal - 99, first=100).to_pandas()
    assert [each.deal for each in found] == rows.deal[rows.verdict == "won"].tolist()
    for each in found:
        assert replay(game.deal(each.deal), each.moves).is_won
        assert kabale.generate(game, 1, first=each.deal, difficulty=each.difficulty) == [each]


@both_games
def test_a_player_that_did_not_grade_wins_easy_deals_more_often(game):
    rates = []
    for difficulty in graded_deals.DIFFICULTIES:
        numbers = [
            each.deal for each in kabale.generate(game, 80, first=10**6, difficulty=difficulty)
        ]
        games = kabale.estimate(game, numbers[-1] + 1 - 10**6, first=10**6, strategy="greedy")
        rows = games.to_pandas().set_index("deal")
        rates.append((rows.verdict[numbers] == "won").mean())
    assert rates[0] > rates[1] > rates[2]


def test_the_generate_command(run):
    keys = json.loads(run("generate scorpion --count 2 --difficulty hard --json").stdout)
    first, _ = keys["deals"]
    assert first["difficulty"] == "hard"
    table = json.loads(run("deal scorpion --json", first["deal"]).stdout)
    assert (first["tableau"], first["reserve"]) == (table["tableau"], table["reserve"])
    assert run("check scorpion", first["deal"], " ".join(first["moves"])).exit_code == 0
    assert "Solution: " in run("generate klondike --count 1").stdout


def test_generate_gives_up_with_the_reason(monkeypatch):
    monkeypatch.setattr(graded_deals, "_PATIENCE", 300)
    with pytest.raises(KabaleError, match="too few"):
        kabale.generate(Scorpion(hidden=(7, 6)), 1, difficulty="easy")
    with pytest.raises(KabaleError, match="deal numbers end"):
        kabale.generate(Klondike(), 5, first=2**64 - 2)
