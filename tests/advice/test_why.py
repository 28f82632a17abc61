"""What a hint says of its move is true of the position."""

import json
import re

import pytest

import kabale
from kabale import Klondike, Move
from kabale._advice.coaching import coachs_advice, rule_broken
from kabale._advice.purposes import action_of, purpose_of
from kabale._rules.game import played_out, replay
from kabale._rules.unseen import until_a_card_shows
from playing import GAMES, HOUSE_GAMES


def check(view, line):
    """Each claim of the sentence, by the referee. Returns the kinds of claim that it made."""
    words = purpose_of(view, line)
    end = replay(view, line)
    moves = [move for move in line if move.card]
    claims = set()
    if found := re.search(r"(?:[Pp]lay the (\w\w)|to the (\w\w) and play it) (\w+) (.*)", words):
        card, drawn, how, rest = found.groups()
        assert moves[0].card == (card or drawn)
        assert bool(drawn) == (not line[0].card)
        assert (how == "to") == moves[0].to_foundation
        if how != "to":
            target = view.tableau[moves[0].column - 1]
            assert rest.startswith(f"the {target[-1]}" if target else "the space")
    if found := re.search(r"turn up a card in column (\d)", words):
        assert end.face_down[int(found[1]) - 1] < view.face_down[int(found[1]) - 1]
        claims.add("turns up")
    if found := re.search(r"so that(?:, after (\d+) more moves?,)? the (\w\w) can move", words):
        assert found[2] == line[-1].card
        assert found[2] not in {move.card for move in view.legal_moves()}
        assert int(found[1] or 0) == len(moves) + line.count("reserve") - 2
        with pytest.raises(kabale.IllegalMoveError):
            replay(view, [move for move in line if move is not moves[0]])
        claims.add("so that")
    assert ("win" in words) == end.is_won
    return claims


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_every_claim_holds_along_whole_games(game):
    claims = set()
    for number in range(4):
        moves = kabale.playout(game.deal(number), "coach").moves
        for index, table in enumerate(played_out(game.deal(number), moves)[:-1][:60]):
            claims |= check(table.view(), until_a_card_shows(table.view(), moves[index:]))
    assert "turns up" in claims or not sum(game.deal(0).face_down)


def test_the_sentence_of_a_way():
    view = replay(Klondike().deal(0), ["draw"] * 8).view()
    line = list(map(Move, ["redeal", "draw", "AS-F", *["draw"] * 4, "2S-F", "3S-F"]))
    assert check(view, line) == {"turns up", "so that"}
    assert purpose_of(view, line) == (
        "Draw to the AS and play it to its foundation, so that, after 1 more move, "
        "the 3S can move and turn up a card in column 3."
    )


@pytest.mark.parametrize("game", [Klondike(), Klondike(passes=3)], ids=str)
def test_a_hint_speaks_of_the_coach_just_when_that_would_play_otherwise(game):
    said = set()
    for number in range(2):
        moves = kabale.playout(game.deal(number), "tips").moves
        for table in played_out(game.deal(number), moves)[2:40:5]:
            hint = kabale.hint(table, samples=20)
            if not hint.best:
                continue
            assert hint.why.startswith(purpose_of(hint.view, hint._line))
            line = coachs_advice(hint.view).line
            said.add("coach" in hint.why)
            if "coach" in hint.why:
                assert f"The coach would {action_of(hint.view, line)}, which" in hint.why
                assert replay(hint.view, line) != replay(hint.view, hint._line)
    assert said == {True, False}


def test_the_command_says_why(run):
    why = json.loads(run("hint klondike 42 --samples 10 --json").stdout)["why"]
    assert why == "Draw, to see more of the stock."
    assert why in run("hint klondike 42 --samples 10").stdout


def test_a_review_names_the_rules_that_its_mistakes_broke():
    review = kabale.review(Klondike().deal(3), strategy="tips", depth=1)
    broken = [each for each in review.mistakes[:5] if each.rule]
    assert broken
    for each in broken:
        assert each.rule == rule_broken(each._view, each.move)
        assert each.rule in " ".join(str(review).split())
    assert not any(each.rule for each in review.decisions if each.cost <= 0)
