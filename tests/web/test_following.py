"""Following a game that lies elsewhere. Here, that is a deal which only the test can see."""

from itertools import chain

import pytest

import kabale
from following import enter_deal, follow, name_what_shows, on_view, seen, shown
from kabale import Klondike, Scorpion
from kabale._render.frames import frame
from kabale._rules.game import replay
from playing import GAMES, HOUSE_GAMES, easy_deal, knowing_some, random_game

pytestmark = pytest.mark.filterwarnings("ignore:every card in the columns was read as face up")


@pytest.mark.parametrize("game", [*GAMES, Scorpion(spaces="any")], ids=str)
def test_a_followed_game_keeps_step_with_the_real_one(table, game):
    real = game.deal(5)
    enter_deal(table, real)
    for move in random_game(real, 1, 40):
        real = real.play(move)
        table.do("/move", move=move)
        name_what_shows(table, real)
        assert [route["move"] for route in table.scene["routes"]] == real.legal_moves()
        named = {place: key for place, key in shown(table).items() if not key.startswith("??")}
        assert named.items() <= on_view(frame(real)["spots"]).items()
        assert set(named.values()) <= set(table.scene["placed"])
    table.do("/go", to=0)
    assert seen(table, game) == game.deal(5).view()


def test_of_a_draw_only_the_top_card_must_be_named(table):
    enter_deal(table, Klondike().deal(42))
    assert table.do("/talon")["asked"] == ["??waste:0", "??waste:1", "??waste:2"]
    assert table.refusal("/talon") == "First name the card that has turned up."
    assert "already in column 1" in table.refusal("/name", key="??waste:1", card="JS")
    assert table.do("/name", key="??waste:1", card="9H")["asked"] == ["??waste:2"]
    assert table.do("/name", key="??waste:2", card="3C")["asked"] == []


def test_undo_forgets_a_name_and_redo_recalls_it(table):
    enter_deal(table, Klondike().deal(42))
    table.do("/move", move="5S-7")
    table.do("/name", key="??4:2", card="8H")
    assert "8H" not in table.do("/step", by=-1)["placed"]
    assert "8H" in table.ask("/step", by=1)["placed"]
    assert table.do("/move", move="5S-7")["asked"] == ["??4:2"]


def test_pasted_moves_with_an_undo_turn_the_guide_on_and_keep_what_they_showed(table):
    scene = table.paste(Klondike(), Klondike().deal(42).view(), "5S-7=8H undo")
    assert scene["saved"]["can_undo"] and "8H" in scene["frames"][0]["learned"]


def test_making_an_undone_move_again_keeps_the_rest_and_another_says_what_it_replaces(table):
    before = follow(table)
    table.do("/go", to=0)
    assert table.do("/move", move="5S-7")["saved"] == before | {"at": 1}
    assert "notes" not in table.scene
    table.do("/go", to=3)
    scene = table.do("/talon")
    assert scene["notes"] == ["That replaces 2 later moves, kept under Moves."]
    assert scene["before"] == before | {"at": 3}


@pytest.mark.parametrize("can_undo", [False, True])
def test_replaced_moves_come_back_with_their_names_and_later_corrections(table, can_undo):
    follow(table, "draw=4H/9H/3C draw=5H/TD/TH TH-1")
    replaced = table.do("/can-undo", can_undo=can_undo)["saved"]
    table.do("/go", to=1)
    assert table.do("/move", move="5S-7")["replaces"]
    table.do("/name", key="??4:2", card="8H")
    table.do("/name", key="9H", card="9D")
    scene = table.do("/return", replaced=replaced)
    assert (scene["saved"]["moves"], scene["saved"]["at"]) == (replaced["moves"], 3)
    assert scene["saved"]["undealt"][:6] == ["4H", "9D", "3C", "5H", "TD", "TH"]
    assert ("8H" in scene["placed"]) == can_undo


def play(table, deal, move):
    saved = table.do("/move", move=move)["saved"]
    name_what_shows(table, replay(deal, saved["moves"][: saved["at"]]))


def guide_to_win(table, deal):
    """No name is forgotten on the way."""
    while table.scene["ending"] != "won":
        known = table.scene["placed"].keys()
        answer = table.ask("/guide")
        assert answer["line"], answer
        frame_there = table.do("/go", to=answer["back_to"])["frames"][0]
        assert frame_there == answer["frame"]
        assert known <= table.scene["placed"].keys() & frame_there["spots"].keys()
        for step in answer["line"]:
            play(table, deal, step["move"])
    assert kabale.check(deal, table.scene["saved"]["moves"]).won


@pytest.mark.parametrize("game", [*GAMES[:7], *HOUSE_GAMES[:4]], ids=str)
def test_the_guide_wins_with_undo_from_the_cards_that_show(table, game):
    """A few moves at random come first."""
    real = next(
        each for each in (*map(game.deal, range(40)), easy_deal(game)) if kabale.solve(each).moves
    )
    enter_deal(table, real)
    for move in random_game(real, 2, 8):
        play(table, real, move)
    table.do("/can-undo", can_undo=True)
    guide_to_win(table, real)


@pytest.mark.parametrize("game", [Klondike(), Klondike(1), Klondike(3, 3), Scorpion()], ids=str)
def test_a_game_that_was_entered_midway_is_won_after_a_restart(table, game):
    real = next(each for each in map(game.deal, range(40)) if kabale.solve(each).moves)
    later = replay(real, random_game(real, 0, 40))
    table.paste(game, knowing_some(later, 0))
    table.do("/entry/earlier", is_fresh=True)
    for card in chain(*real._face_up):
        table.do("/entry/add", card=card)
    guide_to_win(table, real)
