"""Following a game that lies elsewhere. Here, that is a deal which only the test can see."""

import random
from dataclasses import replace

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._render.frames import frame
from kabale._rules.cards import DECK, SUITS, Card, card_of
from kabale._rules.game import replay
from playing import GAMES, HOUSE_GAMES, easy_deal, random_game

pytestmark = pytest.mark.filterwarnings("ignore:every card in the columns was read as face up")


def on_view(spots):
    return {(pile, depth): key for key, (_, _, depth, face_up, pile) in spots.items() if face_up}


def shown(table):
    return on_view(table.scene["frames"][-1]["spots"])


def seen(table, game):
    return kabale.read_position(game, table.ask("/text")["seen"], order="columns")


def enter_deal(table, real):
    table.new("fresh", real.game)
    for column, hidden in zip(real.tableau, real.face_down, strict=True):
        for card in column[hidden:]:
            table.do("/entry/add", card=card)


def name_what_shows(table, real):
    while asked := table.scene["asked"]:
        pile, depth = asked[0].removeprefix("??").split(":")
        table.do("/name", key=asked[0], card=on_view(frame(real)["spots"])[pile, int(depth)])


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


# Corrections.

MOVES = "5S-7=8H draw=4H/9H/3C draw=5H/TD/TH TH-1 draw=5D/4C/8C"


def follow(table, moves=MOVES):
    return table.paste(Klondike(), Klondike().deal(42).view(), moves)["saved"]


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


def test_making_an_undone_move_again_keeps_the_rest_and_another_says_what_it_replaces(table):
    before = follow(table)
    table.do("/go", to=0)
    assert table.do("/move", move="5S-7")["saved"] == before | {"at": 1}
    assert "notes" not in table.scene
    table.do("/go", to=3)
    scene = table.do("/talon")
    assert scene["notes"] == ["That replaces 2 later moves, kept under Moves."]
    assert scene["before"] == before | {"at": 3}


def begin_midway(table, game, *counts, **piles):
    table.new("begun", game)
    for pile, card in [
        *zip("1234567", ["JS", "6C", "7S", "5S", "3D", "7D", "6H"], strict=True),
        *piles.items(),
    ]:
        table.do("/entry/pile", pile=pile)
        table.do("/entry/add", card=card)
    for name, value in counts:
        table.do("/entry/pile", pile="stock")
        table.do("/entry/count", name=name, value=value)
    table.do("/entry/begin")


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


@pytest.mark.parametrize("passes", [2, 3, 9])
def test_a_limited_pass_is_asked_for(table, passes):
    begin_midway(table, Klondike(passes=passes))
    assert "which pass" in table.scene["entry"]["question"]
    assert counts(table)["This is pass"] is None
    assert "which pass" in table.refusal("/entry/begin")
    table.do("/entry/count", name="This is pass", value=2)
    assert table.do("/entry/begin")["frames"][0]["status"].endswith(f"pass 2 of {passes}")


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


def test_two_named_cards_are_swapped_wherever_they_lie(table):
    before = follow(table)
    scene = table.do("/name", key="4H", card="5H")
    assert scene["notes"] == ["4♥ and 5♥ have changed places."]
    assert scene["saved"]["undealt"][:4] == ["5H", "9H", "3C", "4H"]
    assert table.do("/name", key="4H", card="5H")["saved"] == before


def counts(table):
    return {each["name"]: each["value"] for each in table.scene["entry"]["counters"]}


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


@pytest.mark.parametrize("game", [*GAMES[:7], *HOUSE_GAMES[:4]], ids=str)
def test_the_guide_wins_with_undo_from_the_cards_that_show(table, game):
    """A few moves at random come first."""
    real = next(
        each for each in (*map(game.deal, range(40)), easy_deal(game)) if kabale.solve(each).moves
    )
    enter_deal(table, real)

    def play(move):
        saved = table.do("/move", move=move)["saved"]
        name_what_shows(table, replay(real, saved["moves"][: saved["at"]]))

    for move in random_game(real, 2, 8):
        play(move)
    known = table.do("/can-undo", can_undo=True)["placed"].keys()
    while table.scene["ending"] != "won":
        answer = table.ask("/guide")
        assert answer["line"], answer
        spots = table.do("/go", to=answer["back_to"])["frames"][0]["spots"]
        assert known <= table.scene["placed"].keys() & spots.keys()
        for step in answer["line"]:
            play(step["move"])
        known = table.scene["placed"].keys()
    assert kabale.check(real, table.scene["saved"]["moves"]).won
