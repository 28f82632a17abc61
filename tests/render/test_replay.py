"""The replay page, in a real browser, and the pictures for notebooks."""

from xml.etree import ElementTree

import pytest

import kabale
from browsing import DESKTOP, LANDSCAPE, PHONE, boxes, covered_corners
from kabale import IllegalMoveError, InputError, Klondike, Scorpion, Solution
from kabale._render.steps import steps_of
from playing import SCORPION_WIN, easy_deal, random_game

EASY = easy_deal(Scorpion(hidden=(0, 0)))


@pytest.fixture
def easy_page(tmp_path):
    (tmp_path / "easy.html").write_text(kabale.replay_page(EASY, SCORPION_WIN), encoding="utf-8")
    return tmp_path / "easy.html"


@pytest.mark.parametrize("game", [Klondike(), Scorpion(hidden=(0, 0))], ids=str)
def test_a_solution_plays_to_the_won_position(run, visit, tmp_path, game):
    run(f"solve {game.name}", easy_deal(game), *game._flags(), "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.inner_text("#status") != "Won"
    page.clock.install()
    page.click("#play")
    page.clock.run_for(1000 * page.locator("#steps li").count())
    assert page.inner_text("#status") == "Won"
    assert page.get_attribute("#play", "aria-pressed") == "false"
    piles = {(card[1], box["x"], box["y"]) for card, box in boxes(page).items()}
    assert len(piles) == 4
    assert {
        page.evaluate(
            "([x, y]) => document.elementFromPoint(x, y).closest('.card').dataset.card", at
        )
        for at in [[x + 20, y + 20] for _, x, y in piles]
    } == {"KC", "KD", "KH", "KS"}


def test_keys_buttons_slider_and_switch(run, visit, tmp_path):
    moves = "AH-F AS-F JS-1 draw"
    run("check klondike pysol:1", moves, "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    start = boxes(page)
    page.keyboard.press("ArrowRight")
    assert (page.inner_text("#action"), [*boxes(page, ".moving")]) == ("A♥ to foundation", ["AH"])
    page.keyboard.press("ArrowLeft")
    assert boxes(page) == start
    page.locator("#slider").fill("4")
    assert set(boxes(page, ".moving")) == {"4H", "AC", "4D"}
    page.click("#previous")
    assert boxes(page)["JS"]["x"] == boxes(page)["QH"]["x"]
    page.click("#steps li >> nth=1")
    assert page.inner_text("#count") == "2 / 4"
    opacity = "back => +getComputedStyle(back).opacity"
    assert page.eval_on_selector("[data-card='7H'] .back", opacity) == 1
    page.check("#reveal")
    assert page.eval_on_selector("[data-card='7H'] .back", opacity) < 0.5
    assert page.locator("#talon .chip:visible").count() == 24
    assert page.locator("#markings text").all_text_contents()[:2] == ["Stock", "Waste"]


@pytest.mark.parametrize("game", [Klondike(), Scorpion(spaces="any")], ids=str)
def test_no_step_or_jump_leaves_a_card_under_one_that_it_lies_on(visit, tmp_path, game):
    line = random_game(game.deal(7), 0, 40)
    (tmp_path / "page.html").write_text(kabale.replay_page(game.deal(7), line), encoding="utf-8")
    page = visit(tmp_path / "page.html")
    for number in [*range(len(line), -1, -1), len(line), 3, len(line) // 2]:
        page.eval_on_selector("#steps", "(list, n) => list.children[n - 1]?.click()", number)
        assert covered_corners(page) == []


def test_space_plays_whatever_was_clicked_last_and_a_reload_keeps_the_step(visit, easy_page):
    page = visit(easy_page)
    page.click("#next")
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-pressed") == "true"
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-pressed") == "false"
    page.click("#steps li[data-number='5']")
    page.wait_for_function("location.hash === '#5'")
    page.reload()
    assert page.inner_text("#count") == "5 / 10"


def test_the_list_stays_still_under_a_double_click(visit, easy_page):
    page = visit(easy_page, PHONE)
    box = page.locator("#steps li").nth(1).bounding_box()
    page.mouse.dblclick(box["x"] + 100, box["y"] + 10)
    assert page.locator("#steps li").nth(1).bounding_box() == box
    assert page.get_attribute("#steps li >> nth=1", "aria-current") == "step"


def test_a_move_is_shown_and_then_its_suits_leave_from_the_top_down(visit, tmp_path):
    hearts, spades = ([rank + suit for rank in "KQJT98765432A"] for suit in "HS")
    board = f"Face down: none\nReserve: dealt\n{' '.join(hearts + spades[:-2])}\n2S AS" + "\n-" * 5
    position = kabale.read_position(Scorpion(), board)
    (tmp_path / "page.html").write_text(kabale.replay_page(position, "2S-1"), encoding="utf-8")
    page = visit(tmp_path / "page.html")
    for moving, pile in (spades[-2:], "1"), (spades, "S"), (hearts, "H"):
        page.keyboard.press("ArrowRight")
        assert set(boxes(page, f".moving[data-pile='{pile}']")) == set(moving)


@pytest.mark.parametrize("size", [PHONE, LANDSCAPE, DESKTOP], ids=["phone", "landscape", "desktop"])
def test_a_very_long_column_stays_readable_and_the_moved_card_in_view(visit, tmp_path, size):
    cards = " ".join(rank + suit for rank in "KQJT98765432A" for suit in "CDHS")
    long = cards.replace(" 2D", "").replace(" AD", "")
    position = kabale.read_position(
        Scorpion(), f"Face down: none\nReserve: dealt\n{long} 2D\nAD" + "\n-" * 5
    )
    (tmp_path / "page.html").write_text(kabale.replay_page(position, "AD-1"), encoding="utf-8")
    page = visit(tmp_path / "page.html", size)
    page.keyboard.press("End")
    table = page.locator("main").bounding_box()
    moved = boxes(page)["AD"]
    assert table["y"] <= moved["top"] < moved["bottom"] <= table["y"] + table["height"]
    assert 26 * moved["width"] / 100 > 11  # the size of a rank, in pixels
    assert table["width"] > 0.6 * size["width"] and page.is_visible("#steps li")
    assert max(box["right"] for box in boxes(page).values()) <= table["x"] + table["width"]
    numbers = page.locator("#numbers span").first
    numbers.wait_for(timeout=5000)
    assert abs(numbers.bounding_box()["y"] - table["y"]) < 2
    page_size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(page_size) == [size["width"], size["height"]]


def test_the_page_of_a_lost_deal_marks_its_reason_and_has_nothing_to_play(run, visit, tmp_path):
    run("solve klondike 44 --html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert set(boxes(page, ".marked")) == {"8C", "9D", "9H", "3C"}
    assert "The 8♣ lies on both red nines" in page.inner_text(".outcome")
    assert not page.is_visible("#play")


def test_a_phone_held_sideways_shows_all_that_is_said(run, visit, tmp_path):
    run("solve scorpion 1 --after", "9H-5 reserve 3H-3", "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html", LANDSCAPE)
    assert page.eval_on_selector("header", "it => it.scrollHeight <= it.clientHeight")
    backs = "all => all.map(back => getComputedStyle(back).opacity)"
    assert set(page.eval_on_selector_all(".marked.down .back", backs)) == {"1"}


def test_the_page_opens_where_the_moves_have_led(run, visit, tmp_path):
    run("solve scorpion 1 --after", "9H-5 reserve 3H-3", "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert (page.inner_text("#count"), page.is_visible("#play")) == ("3 / 3", True)
    assert page.inner_text("h1") == "Scorpion deal 1, after 3 moves"
    assert page.inner_text(".outcome").startswith("The game after move 3 is lost")
    assert page.get_attribute("#steps .losing", "data-number") == "2"
    assert boxes(page, ".marked")
    page.keyboard.press("Home")
    assert not boxes(page, ".marked")


def test_a_title_stays_text():
    page = kabale.replay_page(EASY, SCORPION_WIN, title="<b>Tom & Jerry</b>")
    assert "&lt;b&gt;Tom &amp; Jerry&lt;/b&gt;" in page and "<b>Tom" not in page


def test_a_page_needs_legal_moves_and_every_card():
    with pytest.raises(IllegalMoveError, match="move 2"):
        kabale.replay_page(EASY, "reserve reserve")
    with pytest.raises(InputError, match="needs every card"):
        kabale.replay_page(EASY.view(), [])


def test_a_picture_shows_no_face_down_card():
    position = Klondike().deal(42).play("draw")
    assert position._repr_svg_() == position.view()._repr_svg_()
    texts = ElementTree.fromstring(position._repr_svg_()).findall(".//{*}g/{*}g/{*}text")
    assert " ".join(text.text for text in texts) == "4 9 3 J 6 7 5 3 7 6"


def test_steps_name_the_card_and_where_it_goes():
    steps = steps_of(Klondike().deal("pysol:1"), ["AS-F", "JS-1", "draw"])
    assert [step[:2] for step in steps] == [
        ("AS to foundation", "from column 7; turns up JS"),
        ("JS to column 1", "from column 7, onto QH; turns up 9D"),
        ("draw", "shows 4D"),
    ]


def test_a_solution_shows_itself():
    solution = Solution(EASY, "won", kabale.read_moves(SCORPION_WIN), 1, 0.0)
    assert str(solution).split("\n")[2] == (
        "  1. 6C to column 1     (from column 5 with 5 cards on it, onto 7C; the clubs leave)"
    )
    assert solution._repr_html_().count("<tr>") == 10


def test_a_review_opens_before_its_costliest_move_and_charts_the_chance(run, visit, tmp_path):
    view = Klondike().deal(1).view()
    drawn = "/".join(Klondike().deal(1).stock[:3])
    moves = f"9S-5 draw={drawn}"
    run("review klondike", view, "--after", moves, "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    found = kabale.review(view, moves)
    assert page.inner_text("#chance-now") == f"{found.win_chance:.0%} at the start"
    assert page.get_attribute("#curve", "d").count("L") == 2
    assert found.mistakes[0].kind.capitalize() in page.inner_text("#steps .losing")
    page.click("#last")
    assert page.inner_text("#chance-now") == f"{found.chances[2]:.0%} at move 2"
    assert page.locator("#table .card").count() == 52
