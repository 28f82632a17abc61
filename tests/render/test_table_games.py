"""Whole games at the table of `kabale play`, in each browser and at each size."""

import pytest

import kabale
from at_table import FirefoxPlayer, card
from browsing import DESKTOP, PHONE, covered_corners
from kabale import Klondike, Scorpion
from playing import easy_deal

at_each_size = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture
def sit(sit_in_each_browser):
    return lambda position, size: sit_in_each_browser(position, size=size)


def assert_won(player, moves, size):
    player.wait("#message", "You won!")
    assert player.read("#message") == f"You won! It took {moves} moves."
    extent = [player.read("html", side) for side in ("scrollWidth", "scrollHeight")]
    assert extent == [size["width"], size["height"]]


@at_each_size
def test_klondike_is_played_to_a_win(sit, size):
    deal = easy_deal(Klondike())
    player = sit(deal, size)
    line = kabale.solve(deal, line="short").moves
    for number, move in enumerate(line):
        if player.read("#offers") == "Finish":
            break
        player.play(move, drags=size is DESKTOP and number % 5 == 0)
    player.tap("#offers button")
    assert_won(player, len(line), size)


@at_each_size
def test_scorpion_is_played_to_a_win(sit, size):
    """On the phone, the columns outgrow the screen."""
    deal = Scorpion().deal(1) if size is PHONE else easy_deal(Scorpion(hidden=(0, 0)))
    player = sit(deal, size)
    line = kabale.solve(deal, line="short").moves
    for number, move in enumerate(line):
        player.play(move, drags=size is DESKTOP and number % 2 == 0)
    assert_won(player, len(line), size)


@at_each_size
def test_a_real_game_is_entered_followed_and_corrected(sit, size):
    player = sit(Scorpion().deal(1), size)
    player.choose("klondike", "fresh")
    player.start()
    player.pick("JS 6C 7C 5S 3D 7D 9C")
    player.tap("#correct-tab", card("9C"))
    player.wait("#question", "really?")
    player.pick("6H")
    player.wait("#picker[hidden]")
    player.play(kabale.Move("5S-7"))
    player.wait("#question", "turned up")
    assert player.read("#question") == "Which card has turned up in column 4?"
    assert [player.read(f"#cards [value='{c}']", "ariaPressed") for c in ("6H", "9C")] == [
        "true",
        "false",
    ]
    player.reload()
    player.pick("8H")
    player.play(kabale.Move("draw"))
    player.offered("Skip this one")
    player.pick("9H 3C")
    player.tap("#copy")
    seen = kabale.read_position(Klondike(), player.read("#seen-text", "value"))
    assert seen.waste == ("??", "9H", "3C")
    assert [column[-1] for column in seen.tableau] == ["JS", "6C", "7C", "8H", "3D", "7D", "5S"]
    assert seen.tableau[6][-2] == "6H"
    player.type("Escape")
    player.tap("#hint")
    player.wait("#message", "Chance of winning")
    assert f": {kabale.hint(seen).win_chance:.0%}" in player.read("#message")
    assert player.read("#peek-tab", "hidden")


def name_what_shows(player, real):
    """Of a draw, only the playable card."""
    while not player.read("#picker", "hidden"):
        if "Only the playable card" in player.read("#picker-offers"):
            player.offered("Only the playable card")
        question = player.read("#question")
        pile = real.waste if "waste" in question else real.tableau[int(question[-2]) - 1]
        player.pick(pile[-1])


@at_each_size
def test_a_followed_game_is_won_with_undo(sit, size):
    tables = [Klondike().deal(13)]
    player = sit(tables[0].view(), size)
    undos = 0
    player.tap("#guide-tab", "#can-undo")
    while not tables[-1].is_won:
        player.wait("#voice[data-tone=hint]:has(#offers button)")
        is_undo = "Done" in player.labels("#offers")
        action = player.read("#message strong")
        if size is PHONE and (is_undo or len(tables) < 5):
            player.tap("#offers button")
        else:
            player.type("p")
        if is_undo:
            del tables[player.moves_made + 1 :]
            assert player.read(".card.down.learned") is not None
            assert isinstance(player, FirefoxPlayer) or covered_corners(player.page) == []
        else:
            tables.append(tables[-1].play(kabale.read_moves(as_typed(action))[0]))
            name_what_shows(player, tables[-1])
        undos += is_undo
    assert undos
    assert_won(player, len(tables) - 1, size)


def as_typed(action):
    return action.replace(" to column ", "-").replace(" to foundation", "-F")


@at_each_size
def test_slips_in_a_game_that_is_entered_midway_are_mended(sit, size):
    player = sit(Scorpion().deal(1), size)
    player.choose("klondike", "begun")
    player.start()
    player.enter_columns(["JS", "6C", "7C", "5S", "3D", "7D", "6H"])
    player.offered("Take back")
    assert player.read("#message") == " This pile has no card to take back."
    player.tap(card("7C"), card("7C"))
    assert player.read("#question") == "Which card is 7♣ really?"
    player.pick("7D")
    assert "7♦ is already in column 6" in player.read("#message")
    player.offered("Swap the two")
    assert (player.pile_of("7D"), player.pile_of("7C")) == ("3", "6")
    player.tap("#markings > rect:nth-of-type(2)")
    player.count("Cards in the waste", "6")
    player.type("Enter")
    player.pick("JS")
    assert "J♠ is already in column 1" in player.read("#message")
    player.pick("9H TD")
    assert player.read("[aria-label='Cards in the stock']", "value") == "18"
    assert player.read("#status").startswith("Stock 18, waste 6")
    player.offered("Begin")
    player.play(kabale.Move("draw"))
    assert "third from the top" in player.read("#question")
    player.pick("2C")
    assert "just under the top" in player.read("#question")
    player.pick("3C 4C")
    player.tap("#correct-tab")
    player.pick("9H 8H")  # which lies buried in the waste
    assert (player.pile_of("8H"), player.pile_of("9H"), player.moves_made) == ("waste", None, 1)
