"""The browser keeps the player's own moves, all of them, and nothing else."""

import json
from pathlib import Path

import pytest

import kabale
from at_table import Player, card
from kabale import Klondike, Scorpion
from kabale._web import advice

FOLLOWED = "5S-7=8H draw=4H/9H/3C draw=5H/TD/TH TH-1"


def kept_by(release):
    """The browser's storage after that release had two games begun, and one half entered."""
    return json.loads(Path(__file__).with_name(f"kept_by_{release}.json").read_text("utf-8"))


def restock(player, kept, storages):
    player.page.evaluate("sessionStorage.clear()")
    for storage in storages:
        player.page.evaluate(f"items => void Object.assign({storage}, items)", kept[storage])


def shelf(player):
    records = map(json.loads, player.page.evaluate("Object.values(localStorage)"))
    return [record["saved"] for record in sorted(records, key=lambda record: record["time"])]


def lines(player):
    return sorted(" ".join(saved["moves"]) for saved in shelf(player))


def press(player, label):
    player.page.get_by_role("button", name=label).click()
    player.wait()


@pytest.fixture
def watcher(sit, monkeypatch):
    """Has undone two of three moves, and then watched two of the solver's."""
    monkeypatch.setattr(advice, "peek", lambda game: {"verdict": "won", "words": ""})
    monkeypatch.setattr(advice, "short_finish", lambda game: kabale.read_moves("5S-7 draw draw"))
    monkeypatch.setattr(advice, "best_move", lambda game: {"best": None, "remark": ""})
    player = sit(Klondike().deal(42), "draw draw draw")
    player.type("u", "u", "k")
    press(player, "Can it still be won?")
    stop = """() => new MutationObserver((_, observer) => {
        if (!message.textContent.includes("move 2 of")) return;
        observer.disconnect();
        setTimeout(() => offers.firstChild.click());
    }).observe(message, { childList: true })"""
    player.page.evaluate(f"void ({stop})()")
    press(player, "Watch a short finish")
    player.wait("#offers", "Play on from here")
    return player


@pytest.mark.parametrize("then", ["h u", "u", "d", "#steps li:nth-child(4)", card("TH")])
def test_nothing_that_was_watched_is_kept(watcher, then):
    if then.startswith("#"):
        watcher.tap(then)
    else:
        watcher.type(*then.split())
    assert lines(watcher) == ["draw draw draw"]
    assert (watcher.moves_made, watcher.pile_of("5S")) == (0 if then == "h u" else 1, "4")


def test_playing_on_from_what_was_watched_keeps_the_undone_moves(watcher):
    press(watcher, "Play on from here")
    watcher.reload()
    assert (lines(watcher), watcher.moves_made) == (["draw 5S-7 draw"], 3)
    watcher.tap("#replaced summary", "#replaced button")
    assert (lines(watcher), watcher.moves_made) == (["draw draw draw"], 3)


@pytest.fixture
def tabs(sit):
    """An older tab with one move, and a newer one that has gone on to three."""
    older = sit(Klondike().deal(42))
    older.type("d")
    with older.page.context.new_page() as page:
        page.goto(older.page.url)
        newer = Player(page)
        newer.type("d", "d")
        yield older, newer


@pytest.mark.parametrize("way", ["reload", "back"])
def test_an_older_tab_catches_up_when_it_is_opened_again(tabs, way):
    older, _ = tabs
    if way == "back":
        older.page.goto(older.page.url + "static/table.css")
        older.page.go_back()
        older.wait()
    else:
        older.reload()
    assert (older.moves_made, lines(older)) == (3, ["draw draw draw"])


def test_a_move_in_an_older_tab_makes_a_copy(tabs):
    older, newer = tabs
    older.play(kabale.Move("5S-7"))
    assert "plays on in a copy" in older.read("#message")
    newer.type("d")
    for player in tabs:
        player.reload()
    assert (older.moves_made, newer.moves_made) == (2, 4)
    assert lines(older) == ["draw 5S-7", "draw draw draw draw"]


def test_a_tab_keeps_its_moves_when_another_has_replaced_them(tabs):
    older, newer = tabs
    newer.type("u", "u", "u")
    newer.play(kabale.Move("5S-7"))
    older.reload()
    assert lines(older) == ["5S-7", "draw"]


def test_an_older_tab_does_not_bring_back_a_game_that_another_has_won(sit):
    board = "Face down: none\nReserve: dealt\nKH QH JH TH 9H 8H 7H 6H 5H 4H 3H\n2H\nAH" + "\n-" * 4
    older = sit(kabale.read_position(Scorpion(), board), "2H-1")
    with older.page.context.new_page() as page:
        page.goto(older.page.url)
        Player(page).tap(card("AH"))
    older.reload()
    assert "You won!" in older.read("#message")
    older.tap("#new")
    assert older.read("#unfinished", "hidden")


def test_a_full_shelf_gives_up_a_won_game_first(sit):
    player = sit(Klondike().deal(42))
    fill = """() => { for (let time = 0; time < 200; time++) {
        const id = `kabale game ${time}`;
        localStorage[id] = JSON.stringify({ id, time, isWon: time === 7, saved: { time } });
    } }"""
    player.page.evaluate(fill)
    player.type("d")
    assert {*range(200)} - {saved.get("time") for saved in shelf(player)} == {7}


def test_a_full_storage_gives_up_an_old_game_and_not_the_new_move(sit):
    player = sit(Klondike().deal(42))
    fill = """() => {
        for (let time = 0, size = 2 ** 20; size >= 1; time++) {
            const id = `kabale game ${time}`;
            try {
                const title = " ".repeat(size);
                localStorage[id] = JSON.stringify({ id, time, title, saved: { moves: [] } });
            } catch {
                size /= 2;
            }
        }
    }"""
    player.page.evaluate(fill)
    player.type("d")
    assert "draw" in lines(player)
    assert player.page.evaluate("[0, 1].map((n) => `kabale game ${n}` in localStorage)") == [
        False,
        True,
    ]


in_either_tab = pytest.mark.parametrize(
    "storages", [["localStorage", "sessionStorage"], ["localStorage"]], ids=["its tab", "a new tab"]
)


@in_either_tab
def test_the_games_that_the_second_release_kept_open_whole(sit, storages):
    player = sit(Klondike().deal(1), resumes="any")
    restock(player, kept_by("0_2_0"), storages)
    before = shelf(player)
    player.reload()
    assert (player.pile_of("TD"), player.read("[aria-label='Cards in the stock']", "value")) == (
        "waste",
        "18",
    )
    for moves, words in (1, "5♠ to column 7"), (3, "Move 4 is set aside"):
        player.tap("#new")
        player.page.click(f"#shelf >> text={moves} move")
        player.wait("#message", words)
        assert (player.moves_made, player.pile_of("8H")) == (moves, "4")
    assert player.read("#can-undo", "checked")
    assert sorted(map(str, shelf(player))) == sorted(map(str, before))


@in_either_tab
def test_the_games_that_the_first_release_kept_open_whole(sit, storages):
    player = sit(Klondike().deal(42))
    restock(player, kept_by("0_1_0"), storages)
    before = shelf(player)
    player.reload()
    assert (player.moves_made, player.pile_of("5S")) == (2, "7")
    for title, name, pile in ("Scorpion", "4S", "1"), ("Klondike, followed", "9H", "waste"):
        player.tap("#new")
        player.page.click(f"#shelf >> text={title}")
        player.wait("#title", title)
        assert player.pile_of(name) == pile
    assert sorted(map(str, shelf(player))) == sorted(map(str, before))
    player.type("r")
    assert (player.moves_made, player.pile_of("KS")) == (3, "waste")


def test_a_buried_card_is_corrected_and_the_later_moves_stay(sit):
    player = sit(Klondike().deal(42).view(), FOLLOWED)
    player.type("u", "u", "e")
    player.tap(card("4H"))
    player.pick("4D")
    press(player, "To the last move")
    assert (player.moves_made, player.pile_of("4D"), player.pile_of("TH")) == (4, "waste", "1")

    player.type("e")
    player.tap(card("6H"))
    player.pick("KS")
    assert "Moves 1 to 4 are set aside" in player.read("#message")
    press(player, "Take that back")
    assert (player.moves_made, player.pile_of("6H")) == (4, "7")


def test_a_foundation_is_lowered_by_picking_a_card_under_its_top(sit):
    view = Klondike(draw=1).deal(42).view()
    player = sit(view._with(stock=view.stock[3:], foundations=(3, 0, 0, 0)))
    player.type("e")
    player.tap(card("3C"))
    player.pick("2C")
    assert (player.pile_of("3C"), player.read("#status")) == (None, "Stock 22, waste 0, pass 1")


def test_changing_the_table_is_cancelled_even_after_a_reload(sit):
    player = sit(Klondike().deal(42).view(), FOLLOWED)
    before = shelf(player)
    player.type("e")
    player.offered("Change the table itself")
    player.pick("9C")
    player.reload()
    press(player, "Cancel")
    assert (shelf(player), player.moves_made) == (before, 4)
