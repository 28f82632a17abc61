"""The page of `kabale play`, in a real browser."""

import mimetypes
import random
import re
from threading import Event

import pytest

import kabale
from at_table import Player, card
from browsing import PHONE, boxes, covered_corners
from kabale import KabaleError, Klondike, Scorpion
from kabale._web import advice, server
from playing import SCORPION_WIN, easy_deal, random_game

expect = pytest.importorskip("playwright.sync_api").expect
COMPILING = 300_000  # milliseconds


def test_the_keyboard_plays_and_an_illegal_move_gets_its_cause(sit):
    player = sit(Klondike().deal(42))
    player.type(*["ArrowRight"] * 4, "1")
    expect(player.page.locator("#message")).to_contain_text("5♠ cannot lie on J♠")
    player.type("Enter", "d", "d", "u")
    assert (player.pile_of("5S"), player.moves_made) == ("7", 2)
    player.type("Control+z", "Control+z", "r")
    assert player.moves_made == 1
    before = boxes(player.page)
    player.drag("JS", "2")
    expect(player.page.locator("#message")).to_contain_text("J♠ cannot lie on 6♣")
    assert boxes(player.page) == before


def test_a_double_click_plays_one_card(sit):
    player = sit(easy_deal(Klondike()))
    player.page.mouse.dblclick(*player.spot(card("AC")))
    player.wait()
    assert (player.pile_of("AC"), player.moves_made) == ("C", 1)


def test_a_double_tap_plays_one_card(sit):
    player = sit(easy_deal(Klondike(draw=1)), "AC-F AD-F AH-F AS-F", size=PHONE)
    x, y = player.spot(card("2C"))
    for nudge in (0, 3):
        player.page.touchscreen.tap(x + nudge, y)
    player.wait()
    assert (player.pile_of("2C"), player.moves_made) == ("C", 5)


def test_quick_keys_all_count(sit):
    player = sit(Klondike().deal(42))
    player.page.keyboard.type("hphpdhp")
    player.wait("#steps [aria-current][data-number='4']")


def test_a_hint_leaves_finish_in_place(sit):
    deal = easy_deal(Klondike())
    player = sit(deal, " ".join(kabale.solve(deal, line="short").moves[:-2]))
    player.type("h")
    player.wait("#message", "Chance of winning")
    player.offered("Finish")
    player.wait("#message", "You won!")


def test_the_table_plays_without_storage_and_where_scripts_pass_for_text(served, browser):
    mimetypes.add_type("text/plain", ".js")
    with browser.new_context() as context:
        context.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
            const get = () => { throw new DOMException("", "SecurityError"); };
            Object.defineProperty(window, name, { get });
        }""")
        page = context.new_page()
        page.goto(served.start(Klondike().deal(42)))
        player = Player(page)
        assert "blocks its storage" in player.read("#message")
        player.type("d", "d")
        assert player.moves_made == 2
        player.choose("scorpion", "random")
        player.start()
        player.tap("#new")
        assert "2 moves" in player.read("#shelf")


def test_games_are_offered_by_name_and_listed_with_their_rules(sit):
    player = sit(Klondike().deal(42), "draw")
    for name, game in {"Vegas": Klondike(3, 3), "Wasp": Scorpion(spaces="any")}.items():
        player.tap("#new")
        player.page.get_by_label(name, exact=True).check()
        player.start()
        assert player.read("#rules") == str(game)
        player.type("d", "n")
        assert player.page.get_by_label(name, exact=True).is_checked()
        player.type("Escape")
    assert "draw 3, 3 passes" in player.read("#shelf")
    assert "draw 3, unlimited passes" in player.read("#shelf")


def test_a_finger_drags_a_card(sit):
    player = sit(Klondike().deal(42), size=PHONE)
    (x, y), (to_x, to_y) = (player.spot(card(name)) for name in ("5S", "6H"))
    screen = player.page.context.new_cdp_session(player.page)
    path = [("touchStart", x, y), ("touchMove", x, y + 40), ("touchMove", to_x, to_y)]
    for kind, x, y in path:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(player.page.locator("#message")).to_contain_text("5♠ to column 7")


def test_a_peek_leads_back_to_a_win_and_its_way_outlasts_an_undo_and_a_reload(sit):
    player = sit(Scorpion().deal(1), "9H-5 reserve 3H-3")
    page = player.page
    player.type("k")
    page.click("text=Can it still be won?")
    expect(page.locator("#peeked")).to_contain_text("Move 2, reserve, lost it", timeout=COMPILING)
    page.click("text=Show cards")
    player.wait()
    assert "7S" in boxes(page, ".marked")
    page.click("text=Back to before move 2")
    player.wait("#message", "Peeking: move 1 of")
    assert "7S" not in boxes(page) and player.moves_made == 1
    player.type("h")
    assert "Peeking: move 1 of" in player.read("#message")
    advised = player.read("#message")
    player.type("u", "r", "h")
    assert player.read("#message") == advised
    player.reload()
    player.type("h", "k")
    assert player.read("#message") == advised

    page.click("text=Can it still be won?")
    page.click("text=Watch a short finish")
    page.click("#offers >> text=Stop", timeout=COMPILING)
    assert player.moves_made > 1
    page.click("text=Back to my game")
    player.wait()
    assert player.moves_made == 1 and page.locator("#steps .undone").count() == 2


def test_a_hint_is_drawn(sit):
    player = sit(Scorpion().deal(1), "9H-5")
    page = player.page
    best = kabale.hint(Scorpion().deal(1).play("9H-5")).best
    player.type("h")
    expect(page.locator(".ring.goal")).to_have_attribute("data-pile", str(best.column))
    assert page.locator(".arrow").count() == 1
    player.type("p")
    assert player.pile_of(best.card) == str(best.column)


def test_the_review_leads_to_the_costliest_move(sit):
    player = sit(Klondike().deal(1), "9S-5 draw")
    player.tap("#review-tab")
    expect(player.page.locator("#chance-now")).to_contain_text("at move 2", timeout=COMPILING)
    assert player.page.get_attribute("#curve", "d").count("L") == 2
    player.tap("#costliest button")
    expect(player.page.locator("#message")).to_contain_text("after 9♠ to column 5")
    assert player.moves_made == 0 and player.page.locator(".ring.advised").count()


def test_without_a_chance_the_hint_and_the_review_give_no_figure(sit, monkeypatch):
    draw = {"move": "draw", "card": None, "pile": "stock", "action": "draw", "note": ""}
    mistakes = [{"at": at, "cost": 0.3, "kind": "Other", "better": draw} for at in (1, 0)]
    review = {"chances": None, "mistakes": mistakes, "words": "These cost the most:"}
    hint = {"chance": None, "best": draw, "remark": None}
    monkeypatch.setattr(advice, "best_move", lambda game: hint)
    monkeypatch.setattr(advice, "review", lambda game: review)
    player = sit(Klondike(spaces="any").deal(1), "9S-5 draw draw")
    player.type("h")
    expect(player.page.locator("#message")).to_have_text("draw")
    player.type("v")
    listed = ["2. drawOther. Better: draw", "1. 9♠ to column 5Other. Better: draw"]
    expect(player.page.locator("#costliest li")).to_have_text(listed)
    player.tap("#costliest li:last-child button")
    assert player.read("#message") == "draw kabale prefers this to 9♠ to column 5."
    assert not re.search("%|points", player.page.inner_text("body"))
    assert player.read("#chances", "hidden")


def test_no_jump_leaves_a_card_under_one_that_it_lies_on(sit):
    game = Scorpion(spaces="any")
    line = random_game(game.deal(7), 0, 60)
    player = sit(game.deal(7), " ".join(line))
    for number in random.Random(0).choices(range(len(line) + 1), k=12):
        player.tap(f"#steps li:nth-child({number + 1})")
        assert (player.moves_made, covered_corners(player.page)) == (number, [])


def test_slow_work_shows_and_holds_up_no_move(sit, monkeypatch):
    release = Event()

    def slow_refusal(game):
        release.wait(60)
        raise KabaleError("the master does not play these rules")

    monkeypatch.setattr(advice, "best_move", slow_refusal)
    monkeypatch.setattr(server, "under_way", ["Compiling the master."])
    player = sit(Klondike().deal(42))
    try:
        player.type("h")
        expect(player.page.locator("#waiting")).to_contain_text("Compiling the master.")
        player.type("d", "h")
        assert player.moves_made == 1
    finally:
        release.set()
    expect(player.page.locator("#message")).to_have_text(
        "No hint. The master does not play these rules."
    )
    expect(player.page.locator("#waiting")).to_be_hidden()


def test_every_rule_can_be_chosen_and_a_bad_paste_loses_nothing(sit):
    player = sit(Klondike().deal(42))
    page = player.page
    player.choose("scorpion", "pasted")
    page.fill("[name=deal]", "<i>KS</i> 9X")
    page.fill("[name=moves]", SCORPION_WIN)
    page.click("#rule-choices summary")
    assert page.locator("[data-rule]").count() == len(Klondike().rules) + len(Scorpion().rules)
    page.fill("[data-rule=hidden] input >> nth=1", "0")
    page.select_option("[data-rule=spaces]:visible select", "any")
    page.check("[data-rule=keep_suits] input")
    page.click("#start")
    expect(page.locator("#new-message")).to_contain_text("is not a card")
    game = Scorpion(hidden=(4, 0), spaces="any", keep_suits=True)
    page.fill("[name=deal]", str(easy_deal(game)))
    player.start()
    assert (page.inner_text("#rules"), player.moves_made) == (str(game), 10)


def test_nothing_is_lost_by_a_reload_a_restart_or_a_new_game(sit, served):
    player = sit(Klondike().deal(42))
    page = player.page
    port = served.listener.port
    player.type("d", "d", "u")
    served.stop()
    player.type("d")
    expect(player.page.locator("#message")).to_contain_text("kabale does not answer")

    served.start(Scorpion().deal(1), resumes="any", port=port)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    assert Player(other_tab).pile_of("3C") == "waste"
    other_tab.close()
    served.stop()

    served.start(Scorpion().deal(1), port=port)
    page.reload()
    expect(page.locator("#title")).to_contain_text("Scorpion")
    player.choose("klondike", "numbered")
    page.fill("[name=number]", "pysol:24")
    player.start()
    page.reload()
    expect(page.locator("#title")).to_have_text("Klondike deal pysol:24")
    player.tap("#new")
    page.click("#shelf button")
    expect(page.locator("#title")).to_have_text("Klondike, your own deal")
    player.type("r")
    assert player.moves_made == 2
