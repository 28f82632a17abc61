"""Putting a name right in a followed game."""

import random

import pytest

from following import begin_midway, enter_deal, follow, name_what_shows, seen, shown
from kabale import Klondike, Scorpion
from kabale._rules.cards import DECK
from kabale._rules.game import replay
from playing import GAMES, HOUSE_GAMES, easy_deal, random_game

pytestmark = pytest.mark.filterwarnings("ignore:every card in the columns was read as face up")


def whole_line(saved):
    return saved["moves"] + saved.get("set_aside", [])


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_any_card_is_corrected_at_any_move_and_back_with_nothing_lost(table, game):
    rng = random.Random(0)
    real = game.deal(5)
    corrected = 0
    enter_deal(table, real)
    for move in random_game(real, 1, 25):
        real = real.play(move)
        table.do("/move", move=move)
        name_what_shows(table, real)
    before = table.scene["saved"]
    for _ in range(12):
        table.do("/go", to=rng.randrange(len(before["moves"]) + 1))
        free = sorted(set(DECK) - set(table.scene["placed"]) - set(before["named_at"]))
        if not free:
            continue
        wrong = rng.choice([key for key in shown(table).values() if not key.startswith("??")])
        right = rng.choice(free)
        after = table.do("/name", key=wrong, card=right)["saved"]
        assert whole_line(after) == [move.replace(wrong, right) for move in before["moves"]]
        assert len(after["named_at"]) == len(before["named_at"])
        assert bool(table.scene["set_aside"]) == ("set_aside" in after)
        assert right in shown(table).values() and wrong not in table.scene["placed"]
        assert table.do("/name", key=right, card=wrong)["saved"] | {"at": before["at"]} == before
        corrected += 1
    assert corrected or not real.view()._has_unseen


def test_a_card_is_corrected_in_the_stock_and_in_the_reserve(table):
    table.paste(Klondike(draw=13), Klondike(13).deal(42).view(), "draw=" + "??/" * 12 + "8D")
    table.do("/talon")
    table.do("/name", key="??waste:23", card="KH")
    table.do("/talon")
    table.do("/name", key="8D", card="2C")
    assert table.do("/talon")["asked"] == [] and shown(table)["waste", 12] == "2C"
    deal = Scorpion().deal(1)
    table.paste(Scorpion(), deal.view(), "reserve=" + "/".join(deal.reserve))
    other = deal.tableau[0][0]
    saved = table.do("/name", key=deal.reserve[1], card=other)["saved"]
    assert saved["undealt"] == [deal.reserve[0], other, deal.reserve[2]]


def test_a_card_that_was_passed_over_is_named_later(table):
    follow(table, "draw=??/??/3C draw=5H/TD/TH")
    table.do("/go", to=1)
    saved = table.do("/name", key="??waste:1", card="9H")["saved"]
    assert saved["undealt"][:6] == ["??", "9H", "3C", "5H", "TD", "TH"] and len(saved["moves"]) == 2


def test_a_card_that_was_named_later_is_named_anew_and_that_is_said(table):
    follow(table, "draw=??/??/TH")
    table.do("/move", move="TH-1")
    table.do("/name", key="??waste:1", card="9H")
    table.do("/go", to=1)
    scene = table.do("/name", key="??waste:1", card="2C")
    assert scene["notes"] == ["That card is now 2♣.", "That card had been named 9♥ at move 2."]
    assert scene["saved"]["named_at"] == {"TH": 1, "2C": 1}


def test_a_name_that_was_given_later_is_exchanged_and_that_is_said(table):
    follow(table)
    table.do("/go", to=2)
    scene = table.do("/name", key="9H", card="4C")
    assert scene["notes"] == [
        "9♥ is now 4♣.",
        "The card that was named 4♣ at move 5 is taken to be 9♥.",
    ]
    assert scene["saved"]["undealt"][:9] == ["4H", "4C", "3C", "5H", "TD", "TH", "5D", "9H", "8C"]
    assert (scene["saved"]["named_at"]["4C"], scene["saved"]["named_at"]["9H"]) == (2, 5)


def test_a_card_that_loses_its_name_is_asked_for_again(table):
    before = follow(table, "draw=??/??/3C draw=5H/TD/TH draw=5D/4C/8C")
    table.do("/go", to=1)
    assert (
        "move 2 shows a card" in table.do("/name", key="??waste:0", card="TH")["set_aside"]["words"]
    )
    assert table.do("/go", to=3)["asked"] == ["??waste:5"]
    assert table.do("/name", key="??waste:5", card="KD")["saved"]["moves"] == before["moves"]


def test_moves_that_a_correction_forbids_come_back_with_the_next_one(table):
    before = follow(table)
    scene = table.do("/name", key="5S", card="2D")
    assert scene["set_aside"]["words"].startswith("Moves 1 to 5 are set aside, as 2♦-7 is illegal")
    assert scene["before"] == before
    table.do("/open")
    saved = table.do("/name", key="6H", card="3S")["saved"]
    assert saved["moves"] == ["2D-7", *before["moves"][1:]]
    assert saved["named_at"] == before["named_at"] and "set_aside" not in saved


def test_a_forbidden_move_is_left_out_and_the_others_stay(table):
    follow(table)
    table.do("/name", key="JS", card="KS")
    assert table.do("/leave-out")["saved"]["moves"] == ["5S-7", "draw", "draw", "draw"]
    assert table.do("/go", to=4)["asked"] == [] and shown(table)["waste", 8] == "8C"
    assert "8C" not in table.do("/go", to=3)["placed"]


@pytest.mark.parametrize(
    ("right", "heights"),
    [("5C", [5, 0, 1, 0]), ("AC", [1, 0, 1, 0]), ("2D", [0, 2, 1, 0]), ("3H", [1, 0, 3, 0])],
)
def test_a_foundation_that_was_entered_is_corrected(table, right, heights):
    begin_midway(table, Klondike(draw=1), C="3C", H="AH")
    table.do("/talon")
    table.do("/name", key="??waste:0", card="KH")
    scene = table.do("/name", key="3C", card=right)
    now = seen(table, Klondike(draw=1))
    assert (list(now.foundations), now.waste) == (heights, ("KH",))
    assert len(now.stock) == 23 - sum(heights) and scene["notes"]


@pytest.mark.parametrize(("right", "waste"), [("5C", 4), ("AC", 8)])
@pytest.mark.parametrize("changes_table", [False, True])
def test_correcting_a_foundation_keeps_the_count_that_was_given(table, right, waste, changes_table):
    def sizes_after_correction(count):
        begin_midway(table, Klondike(draw=1), count, C="3C", waste="KH")
        if changes_table:
            table.do("/entry/again")
            table.do("/entry/pile", pile="C")
            table.do("/entry/add", card=right)
            table.do("/entry/begin")
        else:
            table.do("/name", key="3C", card=right)
        return len(table.scene["saved"]["undealt"]), len(table.scene["saved"]["waste"])

    assert sizes_after_correction(("Cards in the stock", 15)) == (15, waste)
    assert sizes_after_correction(("Cards in the waste", 6)) == (waste + 9, 6)


def test_a_pasted_count_is_kept_too_and_a_foundation_that_contradicts_it_is_refused(table):
    begin_midway(table, Klondike(draw=1), ("Cards in the stock", 19), C="3C", waste="KH")
    table.paste(Klondike(draw=1), table.ask("/text")["seen"])
    assert "a stock of 19 cards" in table.refusal("/name", key="3C", card="5C")
    scene = table.do("/name", key="3C", card="4C")
    assert scene["notes"] == ["3♣ is now 4♣.", "So the waste began with 1 card, not 2."]
    assert len(scene["saved"]["undealt"]) == 19


def test_a_correction_says_what_it_changed_and_a_name_that_was_asked_for_does_not(table):
    before = follow(table)
    scene = table.do("/name", key="TH", card="JH")
    assert scene["notes"] == ["10♥ is now J♥.", "That changes 1 move."]
    assert (scene["corrected"], scene["before"]) == (["TH", "JH"], before)
    table.do("/entry/again")
    assert table.do("/entry/name", key="JS", card="6C")["notes"] == [
        "J♠ and 6♣ have changed places."
    ]
    follow(table)
    table.do("/talon")
    assert "notes" not in table.do("/name", key="??waste:10", card="KH")


def test_a_foundation_is_not_raised_over_a_card_that_lies_elsewhere(table):
    begin_midway(table, Klondike(draw=1), C="3C")
    assert "6♣ appears 2 times" in table.refusal("/name", key="3C", card="7C")


def test_a_card_that_was_played_up_is_corrected(table):
    follow(table, "draw=4H/9H/AH AH-F")
    assert table.do("/name", key="AH", card="AD")["saved"]["moves"] == ["draw", "AD-F"]


def test_a_finished_suit_that_was_never_entered_is_not_corrected(table):
    game = Scorpion(hidden=(1, 1))
    table.paste(game, replay(easy_deal(game), ["6D-2"]).view())
    assert "change the table itself" in table.refusal("/name", key="AD", card="KC")


def test_two_named_cards_are_swapped_wherever_they_lie(table):
    before = follow(table)
    scene = table.do("/name", key="4H", card="5H")
    assert scene["notes"] == ["4♥ and 5♥ have changed places."]
    assert scene["saved"]["undealt"][:4] == ["5H", "9H", "3C", "4H"]
    assert table.do("/name", key="4H", card="5H")["saved"] == before
