"""Entering a table that lies elsewhere, and changing it."""

from dataclasses import replace

import pytest

from following import begin_midway, follow, seen
from kabale import Klondike, Scorpion
from kabale._rules.cards import SUITS, Card, card_of
from kabale._rules.game import replay
from playing import easy_deal, random_game

pytestmark = pytest.mark.filterwarnings("ignore:every card in the columns was read as face up")


def counts(table):
    return {each["name"]: each["value"] for each in table.scene["entry"]["counters"]}


@pytest.mark.parametrize(
    ("game", "moves"),
    [(Klondike(), random_game(easy_deal(Klondike()), 0, 30)), (Scorpion((1, 1)), ["6D-2"])],
    ids=["klondike", "scorpion"],
)
def test_a_game_under_way_is_entered_as_it_lies(table, game, moves):
    real = replay(easy_deal(game), moves)
    assert real._score
    table.new("begun", game)
    piles = {str(number): pile for number, pile in enumerate(real.view().tableau, start=1)}
    piles["waste"] = real._others.waste
    heights = zip(SUITS, real._others.foundations, strict=True)
    piles |= {suit: [card_of(height, suit)] for suit, height in heights if height}
    for pile, cards in piles.items():
        if pile in table.scene["entry"]["piles"]:
            table.do("/entry/pile", pile=pile)
            if pile == "waste":
                table.do("/entry/count", name="Cards in the waste", value=len(cards))
            elif pile not in SUITS:
                table.do("/entry/count", name="Face down", value=cards.count("??"))
            for card in cards[cards.count("??") :]:
                table.do("/entry/add", card=card)
    table.do("/entry/begin")
    assert seen(table, game) == real.view()
    table.do("/entry/again")
    table.do("/entry/begin")
    assert seen(table, game) == real.view()


def test_a_card_is_entered_once_and_can_be_taken_back(table):
    table.new("fresh", Klondike())
    assert table.do("/entry/add", card="JS")["placed"] == {"JS": "is already in column 1"}
    assert "placed already" in table.refusal("/entry/add", card="JS")
    assert not table.do("/entry/back")["placed"]
    assert table.scene["saved"]["pile"] == "1"


def test_a_table_that_no_game_leads_to_does_not_begin(table):
    table.new("begun", Klondike())
    assert "name the top card of column 2" in table.refusal("/entry/begin").lower()


@pytest.mark.parametrize("passes", [2, 3, 9])
def test_a_limited_pass_is_asked_for(table, passes):
    begin_midway(table, Klondike(passes=passes))
    assert "which pass" in table.scene["entry"]["question"]
    assert counts(table)["This is pass"] is None
    assert "which pass" in table.refusal("/entry/begin")
    table.do("/entry/count", name="This is pass", value=2)
    assert table.do("/entry/begin")["frames"][0]["status"].endswith(f"pass 2 of {passes}")


def test_changing_the_table_leaves_the_guide_on(table):
    follow(table)
    table.do("/can-undo", can_undo=True)
    table.do("/entry/again")
    assert table.do("/entry/begin")["saved"]["can_undo"]


def test_after_a_restart_the_stock_is_asked_for_only_until_its_order_follows(table):
    deal = Klondike().deal(42)
    later = replay(deal, ["5S-7", "draw", "draw", "TH-1"])
    table.paste(deal.game, later._with_cards(lambda card: Card("??") if card == "5C" else card))
    table.do("/entry/earlier", is_fresh=True)
    for column in deal.tableau:
        table.do("/entry/add", card=column[-1])
    assert not table.scene["is_midway"]
    assert {*deal.tableau[3], *deal.tableau[6]} <= table.scene["placed"].keys()
    assert not {*deal.stock} & table.scene["placed"].keys()
    table.do("/talon")
    assert table.do("/name", key="??waste:2", card="3C")["saved"]["undealt"][:4] == [
        *deal.stock[:3],
        "??",
    ]
    table.do("/talon")
    assert table.do("/name", key="??waste:5", card="TH")["saved"]["undealt"] == list(deal.stock)


def test_changing_the_table_keeps_the_names_that_are_out_of_sight(table):
    deal = Klondike(draw=1).deal(42)
    table.paste(
        deal.game, deal._with_cards(lambda card: Card("??") if card in ("5C", "KH") else card)
    )
    before = table.scene["saved"]
    table.do("/entry/again")
    assert table.do("/entry/pile", pile="stock")["entry"]["question"].endswith("A♦ 9♣ ?")
    after = table.ask("/entry/begin")["saved"]
    assert (after["undealt"], after["tableau"]) == (before["undealt"], before["tableau"])

    for pile, card in ("1", "TD"), ("7", "5C"), ("waste", "4H"), ("C", "AC"):
        table.do("/entry/pile", pile=pile)
        table.do("/entry/add", card=card)
    table.do("/entry/pile", pile="2")
    table.do("/entry/count", name="Face down", value=0)
    table.do("/entry/pile", pile="6")
    table.do("/entry/count", name="Face down", value=4)
    after = table.do("/entry/begin")["saved"]
    assert after["undealt"] == [card for card in before["undealt"] if card not in ("TD", "4H")]
    assert after["tableau"][5] == ["??", "TS", "7C", "9D", "7D"]


def test_changing_the_table_keeps_a_named_reserve_and_the_stock_can_forget(table):
    deal = Scorpion().deal(1)
    table.paste(Scorpion(), replace(deal.view(), reserve=deal.reserve))
    table.do("/entry/again")
    assert table.do("/entry/begin")["saved"]["undealt"] == list(deal.reserve)
    deal = Klondike().deal(42)
    table.paste(Klondike(), replace(deal.view(), stock=deal.stock))
    table.do("/entry/again")
    table.do("/entry/pile", pile="stock")
    assert table.do("/entry/back")["saved"]["undealt"] == ["??", *deal.stock[1:]]


@pytest.mark.parametrize("typed", ["stock", "waste"])
def test_either_count_of_the_talon_can_be_typed_before_the_rest_is_known(table, typed):
    real = replay(Klondike().deal(42), ["5S-7", "draw", "draw", "TH-1"])
    table.new("begun", real.game)
    table.do("/entry/pile", pile="waste")
    size = len(real.stock if typed == "stock" else real.waste)
    table.do("/entry/count", name=f"Cards in the {typed}", value=size)
    for card in ("2C", real.waste[-1]):
        table.do("/entry/add", card=card)
        table.do("/entry/back")
    table.do("/entry/add", card=real.waste[-1])
    for number, (cards, hidden) in enumerate(zip(real._face_up, real.face_down, strict=True), 1):
        table.do("/entry/pile", pile=str(number))
        table.do("/entry/count", name="Face down", value=hidden)
        assert table.refusal("/entry/back") == "This pile has no card to take back."
        for card in cards:
            table.do("/entry/add", card=card)
    assert table.do("/entry/pile", pile="stock")["frames"][0]["status"].startswith(
        "Stock 18, waste 5"
    )
    assert counts(table) == {"Cards in the stock": 18, "Cards in the waste": 5, "This is pass": 1}
    for value in (24, -1, None, 1.5):
        assert "from 0 to 23" in table.refusal(
            "/entry/count", name="Cards in the stock", value=value
        )
    table.do("/entry/begin")
    assert seen(table, real.game) == replace(real.view(), waste=(*["??"] * 4, "TD"))


def test_scorpion_asks_about_the_reserve_and_any_one_card_is_changed(table):
    real = Scorpion().deal(1).play("reserve").view()
    table.paste(real.game, real)
    table.do("/entry/again")
    assert counts(table)["Is the reserve dealt?"] == 1
    table.do("/entry/count", name="Is the reserve dealt?", value=0)
    assert "55 cards" in table.refusal("/entry/begin")
    table.do("/entry/count", name="Is the reserve dealt?", value=1)
    assert table.do("/entry/name", key="4C", card="9S")["saved"]["tableau"][0][4] == "9S"
    assert table.do("/entry/name", key="9S", card="AC")["saved"]["tableau"][4][0] == "9S"
    table.do("/entry/name", key="9S", card="AC")
    table.do("/entry/name", key="9S", card="4C")
    table.do("/entry/begin")
    assert seen(table, real.game) == real


def test_no_message_tells_what_to_type(table):
    begin_midway(table, Klondike())
    table.do("/entry/again")
    table.do("/entry/add", card="2H")
    assert table.refusal("/entry/begin").endswith("2♥ cannot lie on a face-up J♠ in column 1.")
    table.do("/entry/back")
    begin_midway(table, Klondike(passes=3), ("This is pass", 1))
    table.do("/entry/again")
    table.do("/entry/pile", pile="waste")
    table.do("/entry/add", card="2H")
    assert table.refusal("/entry/begin").endswith("cannot leave 23 in the stock.")
