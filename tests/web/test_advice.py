"""Hints and reviews, which must not peek, and the answers that do."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._render.terminal import spell
from kabale._rules.game import replay
from kabale._rules.unseen import completed
from playing import random_game


@pytest.mark.parametrize("game", [Klondike(), Scorpion(), Scorpion(spaces="any")], ids=str)
def test_a_hint_is_the_packages_wherever_the_unseen_cards_lie(table, game):
    found = kabale.hint(game.deal(1))
    answers = []
    for position in game.deal(1), completed(game.deal(1).view()):
        table.paste(game, position)
        answers.append(table.ask("/hint"))
    assert answers[0] == answers[1]
    assert (answers[0]["best"]["move"], answers[0]["chance"]) == (found.best, found.win_chance)
    assert answers[0]["why"] == spell(found.why)


def test_questions_asked_at_once_get_the_answers_that_they_get_alone(table):
    table.paste(Klondike(), 42, "draw")
    paths = ["/hint", "/peek"] * 2
    with ThreadPoolExecutor(len(paths)) as pool:
        assert list(pool.map(table.ask, paths)) == list(map(table.ask, paths))


def test_a_peek_finds_the_losing_move_and_the_way_on_from_before_it(table):
    table.paste(Scorpion(), 1, "9H-5 reserve 3H-3")
    answer = table.ask("/peek")
    reason = kabale.explain(replay(Scorpion().deal(1), ["9H-5", "reserve", "3H-3"]))
    assert (answer["verdict"], answer["mistake"]["back_to"]) == ("lost", 1)
    assert (answer["reason"], answer["frame"]["marked"]) == (reason.text, reason.cards)
    table.do("/way-past", back_to=1)
    while step := table.scene["way_past"]:
        table.do("/move", move=step["move"])
    table.do("/move", move=table.ask("/hint")["best"]["move"])
    assert table.ask("/peek")["verdict"] == "won"
    assert replay(Scorpion().deal(1), table.scene["saved"]["moves"] + table.ask("/finish")).is_won


def test_a_way_past_holds_at_its_tables_however_they_are_reached(table):
    table.paste(Scorpion(), 1, "9H-5 reserve 3H-3")
    first = table.do("/way-past", back_to=1)["way_past"]
    assert (first["number"], table.scene["saved"]["at"]) == (1, 1)
    assert table.do("/step", by=-1)["way_past"] is None
    other = next(route for route in table.scene["routes"] if route["move"] != "9H-5")
    table.do("/move", move=other["move"])
    table.do("/step", by=-1)
    assert table.do("/move", move="9H-5")["way_past"] == first
    assert table.do("/open")["way_past"] == first


def hints_lose(position):
    while move := kabale.hint(position).best:
        position = position.play(move)
    return not position.is_won


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_hints_and_ways_past_their_mistakes_end_in_a_win(table, game):
    winnable = (deal for deal in map(game.deal, range(200)) if kabale.solve(deal).verdict == "won")
    table.paste(game, next(filter(hints_lose, winnable)))
    mistakes = []
    while table.scene["ending"] != "won":
        if mistake := table.ask("/peek").get("mistake"):
            assert mistake["back_to"] > max(mistakes, default=-1)
            mistakes.append(mistake["back_to"])
            table.do("/way-past", back_to=mistake["back_to"])
        step = table.scene["way_past"] or table.ask("/hint")["best"]
        table.do("/move", move=step["move"])
    assert mistakes
    assert table.ask("/peek")["words"] == "The game is won."


def test_undo_is_never_said_to_be_useless_in_a_game_that_was_entered_midway(table):
    deal = Scorpion().deal(1)
    stuck = replay(deal, random_game(deal, 0, 90))
    assert table.paste(Scorpion(), stuck.view())["is_midway"]
    answer = table.ask("/guide")
    assert not answer["line"]
    assert "even with undo" not in answer["words"] and "restart" in answer["words"]


def test_the_guide_uses_the_names_of_a_game_whose_cards_are_all_known(table):
    table.paste(Scorpion(), 1, "9H-5 reserve 3H-3")
    answer = table.ask("/guide")
    assert (answer["back_to"], answer["wins"]) == (1, True)


def test_no_move_is_blamed_for_a_deal_that_was_never_winnable(table):
    table.paste(Klondike(), 44, "draw")
    answer = table.ask("/peek")
    assert "no move is to blame" in answer["words"] and "mistake" not in answer


def test_a_peek_does_not_call_the_deal_of_a_lost_board_unwinnable(table):
    table.paste(Scorpion(), replay(Scorpion().deal(1), ["9H-5", "reserve"]), "3H-3")
    assert "An earlier move may be to blame" in table.ask("/peek")["words"]


def test_nobody_can_peek_at_a_followed_game(table):
    assert not table.paste(Klondike(), Klondike().deal(42).view())["can_peek"]
    assert "ask for a hint" in table.refusal("/peek")


def test_a_review_charges_a_move_about_what_a_hint_would_have(table):
    found = kabale.hint(Klondike().deal(1))
    worst = found.moves[-1]
    table.paste(Klondike(), 1, worst.move)
    review = table.ask("/review")
    (first,) = review["mistakes"]
    assert 0.1 < first["cost"] == pytest.approx(found.win_chance - worst.win_chance, abs=0.04)
    assert (review["chances"][0], first["better"]["move"]) == (found.win_chance, found.best)
    assert review["chances"] == kabale.review(Klondike().deal(1), [worst.move]).chances


def test_under_rules_with_no_tested_chance_a_review_still_names_a_better_move(table):
    found = kabale.hint(Klondike(spaces="any").deal(1), samples=1)
    table.paste(Klondike(spaces="any"), 1, found.moves[-1].move)
    review = table.ask("/review")
    (first,) = review["mistakes"]
    assert (review["chances"], first["better"]["move"]) == (None, found.best)
    assert first["cost"] > 0
    assert table.ask("/hint")["chance"] is None


def test_a_followed_game_is_reviewed_by_what_was_known_at_the_time(table):
    table.paste(Klondike(), 42, "draw 5S-7")
    expected = table.ask("/review")
    table.paste(Klondike(), Klondike().deal(42).view(), "draw=4H/9H/3C 5S-7=8H")
    assert table.ask("/review") == expected


def test_a_review_leaves_out_what_an_undone_move_showed(table):
    view = Klondike().deal(42).view()
    table.paste(Klondike(), view, "5S-7=8H undo draw=4H/9H/3C 5S-7")
    expected = kabale.review(Klondike().deal(42), "draw 5S-7")
    assert table.ask("/review")["chances"] == expected.chances


def test_a_peek_says_whether_the_losing_move_was_bad_luck(table):
    table.paste(Scorpion(), 1, "9H-5 reserve 3H-3")
    assert "could be known" not in table.ask("/peek")["mistake"]["words"]
    games = (kabale.playout(Klondike().deal(number), "master") for number in range(20))
    lost = next(game for game in games if game.mistake)
    table.paste(Klondike(), lost.position, " ".join(lost.moves))
    assert "the best move that could be known" in table.ask("/peek")["mistake"]["words"]
