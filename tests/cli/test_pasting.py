"""A stuck player wins with one board, by pasting each answer's last line and naming cards."""

import json
import re
import shlex
from pathlib import Path

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._formats.move_writing import write_with_blanks
from kabale._rules.game import replay
from kabale._rules.moves import DRAW
from kabale._rules.showing import cards_shown_by
from pasting import as_seen, paste_and_name
from playing import random_game

GAMES = [
    Klondike(),
    Klondike(draw=1, passes=1),
    Klondike(passes=3, worry_back=False),
    Klondike(draw=1, spaces="any", build="suit"),
    Scorpion(),
    Scorpion(hidden=(3, 4), reserve="stuck", keep_suits=True),
    Scorpion(spaces="any"),
]


def winnable(game, moves_made):
    deals = map(game.deal, range(1000))
    tables = (replay(deal, random_game(deal, 0, moves_made)) for deal in deals)
    return next(each for each in tables if kabale.solve(each, max_nodes=20_000).verdict == "won")


@pytest.mark.parametrize("moves_made", [0, 6])
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_pasting_and_naming_wins(run, game, moves_made):
    start = winnable(game, moves_made)
    moves, answers = paste_and_name(run, start, "--samples 20")
    assert kabale.check(start, moves).won
    assert all("turns up" in answer.splitlines()[1] for answer in answers[:-1])


def test_no_answer_comes_twice_and_every_winnable_deal_is_won(run):
    undos = 0
    for deal in map(Scorpion().deal, range(8)):
        moves, answers = paste_and_name(run, deal, "--samples 20")
        assert len(set(answers)) == len(answers)
        assert kabale.check(deal, moves).won == (kabale.solve(deal).verdict == "won")
        undos += moves.count("undo")
    assert undos


def test_the_key_after_has_the_moves_so_far_and_the_undos_that_are_advised(run):
    deal = Scorpion().deal(27)
    words = []
    table = deal
    for move in random_game(deal, 0, 30):
        words.append(as_seen(table, move))
        table = table.play(move)
    after, undos = " ".join(words), 0
    while not table.is_won:
        keys = json.loads(run("solve scorpion --json", deal.view(), "--after", after).stdout)
        stood, stand = kabale.read_moves(after), kabale.read_moves(keys["after"])
        assert stand == stood[: len(stood) - keys["undo"]]
        after, table = keys["after"], replay(deal, stand)
        assert keys["moves"] and keys["next"].startswith(after)
        for move in map(kabale.Move, keys["moves"]):
            after += f" {as_seen(table, move)}"
            table = table.play(move)
        undos += keys["undo"]
    assert undos


def test_only_the_cards_that_are_unknown_get_a_blank():
    view = kabale.read_position(Klondike(), str(Klondike().deal(42).view()).replace("??", "4H", 1))
    assert write_with_blanks([], [DRAW], cards_shown_by(view, DRAW)) == "draw=4H/__/__"


def test_undone_moves_that_named_no_card_are_left_out(run):
    view = Klondike().deal(42).view()
    result = run("solve klondike --samples 20 --json", view, "--after", "5S-7=8H undo 5S-7=8H undo")
    assert json.loads(result.stdout)["after"] == "5S-7=8H undo"


def test_the_exchange_in_the_manual_is_what_solve_prints(run, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/hints.md").read_text("utf-8")
    blocks = dict(re.findall(r"(?ms)^```(board|exchange)\n(.*?)^```", page))
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_text(blocks["board"])
    _, *questions = blocks["exchange"].split("$ kabale ")
    assert len(questions) == 2
    for question in questions:
        command, _, shown = question.partition("\n")
        assert run("", *shlex.split(command)).stdout == shown


def test_a_waste_of_which_only_the_top_is_known(run):
    start = replay(Klondike().deal(42), ["draw"] * 2)
    under = start.waste[:-1]
    view = start.view()._with_cards(lambda card: kabale.Card("??") if card in under else card)
    assert kabale.solve(start).verdict == "won"
    assert kabale.check(start, paste_and_name(run, start, "--samples 20", view)[0]).won
