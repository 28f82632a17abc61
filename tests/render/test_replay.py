"""The replay page, in a real browser, and the pictures for notebooks."""

import shutil
from xml.etree import ElementTree

import pytest

import kabale
from kabale import IllegalMoveError, InputError, Klondike, Scorpion, Solution
from kabale._render.steps import steps_of
from playing import SCORPION_WIN, easy_deal

OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"
EASY = easy_deal(Scorpion(hidden=(0, 0)))
PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("the replay page is tested in Chromium, and there is none on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = [*OFFLINE.split(), "--disable-gpu", "--no-first-run"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page raises an error or asks for anything else."""
    context, errors, requests = browser.new_context(reduced_motion="reduce"), [], []

    def visit(path, size=DESKTOP):
        page = context.new_page()
        page.set_viewport_size(size)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.clock.install()
        page.goto(path.as_uri())
        requests.remove(path.as_uri())
        return page

    yield visit
    context.close()
    assert (errors, requests) == ([], [])


def boxes(page, selector=".card"):
    script = "cards => cards.map(card => [card.dataset.card, card.getBoundingClientRect()])"
    return dict(page.eval_on_selector_all(selector, script))


@pytest.mark.parametrize("game", [Klondike(), Scorpion(hidden=(0, 0))], ids=str)
def test_a_solution_plays_to_the_won_position(run, visit, tmp_path, game):
    run(f"solve {game.name}", easy_deal(game), *game._flags(), "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.inner_text("#status") != "Won"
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


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_very_long_column_stays_on_the_table(visit, tmp_path, size):
    cards = " ".join(rank + suit for rank in "KQJT98765432A" for suit in "CDHS")
    position = kabale.read_position(
        Scorpion(), f"Face down: none\nReserve: dealt\n{cards}" + "\n-" * 6
    )
    (tmp_path / "page.html").write_text(kabale.replay_page(position, "KD-7"), encoding="utf-8")
    page = visit(tmp_path / "page.html", size)
    page.keyboard.press("End")
    table = page.locator("main").bounding_box()
    assert max(box["bottom"] for box in boxes(page).values()) <= table["y"] + table["height"]
    assert max(box["right"] for box in boxes(page).values()) <= table["x"] + table["width"]
    page_size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(page_size) == [size["width"], size["height"]]


def test_the_page_of_a_lost_deal_marks_its_reason_and_has_nothing_to_play(run, visit, tmp_path):
    run("solve klondike 44 --html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert set(boxes(page, ".marked")) == {"8C", "9D", "9H", "3C"}
    assert "The 8♣ lies on both red nines" in page.inner_text(".outcome")
    assert not page.is_visible("#play")


def test_the_page_opens_where_the_moves_have_led(run, visit, tmp_path):
    run("solve scorpion 1 --after", "9H-5 reserve 3H-3", "--html", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert (page.inner_text("#count"), page.is_visible("#play")) == ("3 / 3", True)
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
