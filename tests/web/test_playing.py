"""Dealing, moving and copying out, through the server's addresses."""

import json
import shlex

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._rules.game import replay
from kabale._web import dealing
from playing import GAMES, random_game

HOUSE_GAMES = [Klondike(spaces="any", build="suit"), Scorpion(spaces="any")]


@pytest.mark.parametrize("game", GAMES + HOUSE_GAMES, ids=str)
def test_the_table_offers_the_legal_moves_and_shows_only_face_up_cards(table, game):
    position = game.deal(7)
    scene = table.new("numbered", game, number="7")
    for move in random_game(position, 0, 25):
        assert [route["move"] for route in scene["routes"]] == position.legal_moves()
        position = position.play(move)
        scene = table.do("/move", move=move)
        spots = scene["frames"][-1]["spots"]
        assert len(spots) == 52
        assert all(face_up != key.startswith("??") for key, (*_, face_up, _) in spots.items())
        columns = {key for key, (*_, face_up, pile) in spots.items() if face_up and pile.isdigit()}
        assert columns == {card for pile in position.view().tableau for card in pile} - {"??"}


def test_undone_moves_stay_until_another_is_made(table):
    table.paste(Klondike(), 42, "draw draw 5S-7")
    assert table.do("/step", by=-9)["saved"]["at"] == 0
    assert table.do("/talon")["saved"]["moves"] == ["draw", "draw", "5S-7"]
    assert table.do("/move", move="5S-7")["saved"]["moves"] == ["draw", "5S-7"]


def test_a_refusal_names_the_cause(table):
    game = {"game": "klondike", "rules": {}}
    table.paste(Klondike(passes=1), 42, "draw " * 8)
    assert table.refusal("/talon") == "The limit on passes through the stock is 1."
    assert table.refusal("/move", move="6H-F") == "Its foundation needs A♥."
    assert "'9X' is not a card" in table.refusal(
        "/new/pasted", **game, deal="9C 9X", moves="", order=""
    )
    assert "2" in table.refusal("/new/pasted", **game, deal="42", moves="draw KS-1", order="")
    assert "not a deal number" in table.refusal("/new/numbered", **game, number="forty")
    assert "from 1 to 13" in table.refusal("/new/random", game="klondike", rules={"draw": 14})
    assert "not a rule" in table.refusal("/new/random", game="scorpion", rules={"draw": 1})


def test_a_winnable_deal_can_be_won(table):
    for _ in range(5):  # seven deals in eight cannot
        number = table.new("winnable", Scorpion())["saved"]["number"]
        assert kabale.solve(Scorpion().deal(number)).verdict == "won"


def test_the_hunt_for_a_winnable_deal_gives_up(table, monkeypatch):
    monkeypatch.setattr(dealing, "_SECONDS_TO_LOOK", 0)
    assert "ease the rules" in table.refusal("/new/winnable", game="scorpion", rules={})


@pytest.mark.parametrize("game", [Klondike(draw=1, worry_back=False), Scorpion((3, 4))], ids=str)
@pytest.mark.parametrize("by_number", [True, False])
def test_the_commands_read_what_is_copied_out(table, run, game, by_number):
    moves = random_game(game.deal(3), 0, 9)
    position = replay(game.deal(3), moves[:-1])
    table.paste(game, 3 if by_number else game.deal(3), " ".join(moves))
    table.do("/step", by=-1)
    texts = table.ask("/text")
    assert kabale.read_position(game, texts["whole"]) == position
    assert kabale.read_position(game, texts["seen"]) == position.view()
    answer = json.loads(run("solve --json", *shlex.split(texts["command"])[2:]).stdout)
    solution = kabale.solve(position)
    assert (answer["verdict"], answer["nodes"]) == (solution.verdict, solution.nodes)
