"""A player who is stuck, or has slipped, gets on with no bookkeeping. In each browser."""

from itertools import chain

import pytest

import kabale
from at_table import card
from browsing import DESKTOP, PHONE
from kabale import Klondike, Scorpion
from kabale._rules.cards import UNSEEN, card_of
from kabale._rules.game import replay
from kabale._web import advice
from playing import easy_deal, random_game

DEAL = Scorpion().deal(1)
"""It can be won, but not after the second of these moves."""
TO_DEAD_END = ["9H-5", "reserve", *random_game(replay(DEAL, ["9H-5", "reserve"]), 0, 90)]
DEAD_END = replay(DEAL, TO_DEAD_END)
EASY = easy_deal(Klondike())


@pytest.fixture
def sit(sit_in_each_browser):
    return sit_in_each_browser


def all_known_but(position, *names):
    return position._with_cards(lambda card: UNSEEN if card in names else card)


def follow_to_dead_end(sit, size=DESKTOP):
    """Only one card is unknown, so the guide's answer is the solver's."""
    return sit(all_known_but(DEAL, DEAL.tableau[0][0]), " ".join(TO_DEAD_END), size)


def test_a_dead_end_offers_its_ways_out_whatever_else_is_said(sit):
    player = sit(DEAL, " ".join(TO_DEAD_END))
    player.tap(card(DEAD_END.tableau[0][-1]))
    assert "has nowhere to go" in player.read("#message")
    assert player.labels("#ways-out") == ["Review", "Peek", "New"]
    player.tap("#ways-out button:nth-child(2)")
    player.wait("#peeked", "lost it")
    player.tap("#ways-out button:nth-child(3)")
    assert player.read("#new-dialog", "open")
    player.type("Escape", "u")
    assert player.labels("#ways-out") == []


def test_a_hint_that_finds_no_help_offers_the_ways_out(sit):
    player = sit(DEAL, " ".join(TO_DEAD_END[:-1]))
    player.type("h")
    player.wait("#message", "No move can help")
    assert player.labels("#ways-out") == ["Review", "Peek", "New"]


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_guide_shows_where_to_stop_and_goes_on_from_there(sit, size):
    player = follow_to_dead_end(sit, size)
    assert player.labels("#ways-out") == ["I can undo", "Review", "New"]
    player.offered("I can undo")
    player.wait("#message", "Take back")
    back_to = len(TO_DEAD_END) - int(player.read("#message strong").split()[2])
    action = player.read(f"#steps [data-number='{back_to}'] strong")
    stop = f"move {back_to}, {action}"
    assert stop in player.read("#message") and stop in player.read("#status")
    assert "Lost" in player.read("#message")
    assert player.read("#way", "children.length") == 7  # the take-back, five moves, and the rest

    def lies_as(table):
        ends = {str(n): pile[-1] for n, pile in enumerate(table.tableau, start=1) if pile}
        return all(player.pile_of(name) == column for column, name in ends.items())

    there = replay(DEAL, TO_DEAD_END[:back_to])
    assert lies_as(there) and not lies_as(DEAD_END)
    player.tap(card(there.tableau[4][-1]))
    assert lies_as(DEAD_END) and player.moves_made == len(TO_DEAD_END)

    player.double_tap("#offers button")
    assert lies_as(there) and player.moves_made == back_to
    assert "Move 1 of" in player.read("#message")
    told = player.read("#message") + player.read("#way")
    assert "Lost" not in told and "ake back" not in told
    player.type("p")
    assert "Move 2 of" in player.read("#message") and player.read("#notice", "hidden")


def test_the_guide_goes_on_after_a_swap_which_is_told_ringed_and_taken_back(sit):
    player = sit(Klondike().deal(42).view())
    player.tap("#guide-tab", "#can-undo")
    player.wait("#offers", "Play it")
    player.tap("#correct-tab", card("JS"))
    player.pick("6C")
    player.offered("Swap the two")
    player.wait("#offers", "Play it")
    assert player.read("#notes") == "J♠ and 6♣ have changed places."
    assert all(player.read(f".ring.corrected[data-pile='{pile}']") == "" for pile in "12")
    player.offered("Take that back")
    assert (player.pile_of("JS"), player.read(".ring.corrected")) == ("1", None)


def test_a_correction_is_told_ringed_and_taken_back(sit):
    player = sit(Klondike().deal(42).view(), "5S-7=8H")
    player.tap("#correct-tab", card("8H"))
    player.pick("8D")
    assert player.read("#notes") == "8♥ is now 8♦."
    assert player.read(".ring.corrected", "dataset.pile") == "4"
    player.offered("Take that back")
    assert (player.pile_of("8H"), player.pile_of("8D"), player.moves_made) == ("4", None, 1)


@pytest.mark.parametrize("label", ["I restarted", "I went back further"])
def test_a_player_goes_back_beyond_the_entered_board_and_keeps_what_is_known(sit, label):
    unknown = DEAL.tableau[0][0]
    player = sit(all_known_but(DEAD_END, unknown))
    player.offered("I can undo")
    player.wait("#ways-out", label)
    assert "even with undo" not in player.read("#message")
    player.offered(label)
    if label == "I restarted":
        player.pick(" ".join(chain(*DEAL._face_up)))
    else:
        player.enter_columns(map(" ".join, DEAL.play("9H-5")._face_up))
        player.offered("Begin")
    player.wait("#offers", "Play it")
    for column, hidden in enumerate(DEAD_END.face_down):
        for name in set(DEAD_END.tableau[column][:hidden]) - {unknown}:
            assert player.read(f"{card(name)}.down.learned", "dataset.pile") == str(column + 1)


def test_a_click_while_looking_back_keeps_the_later_moves_and_the_win(sit):
    easy_win = kabale.solve(EASY, line="short").moves
    player = sit(EASY, " ".join(easy_win))
    is_won = "() => Object.values(localStorage).map((record) => JSON.parse(record).isWon)"
    player.tap("#steps li:first-child")
    assert (player.moves_made, player._run(is_won, None)) == (0, [True])
    other = next(move for move in EASY.legal_moves() if move != easy_win[0])
    player.play(other)
    assert f"replaces {len(easy_win)} later moves" in player.read("#notes")
    player.type("d")
    player.reload()
    player.tap("#replaced summary", "#replaced button")
    assert player.read("#message") == f"You won! It took {len(easy_win)} moves."
    assert player.labels("#replaced") == ["2 movesdiffers from move 1"]


def wait_for_two_moves(player):
    player.wait(f"#steps [data-number='{player.moves_made + 2}']")


def test_finish_is_stopped_by_a_slow_click_and_goes_on(sit):
    runs = [
        tuple(card_of(rank, suits[rank % 2]) for rank in range(13, 0, -1))
        for suits in ("CD", "DC", "HS", "SH")
    ]
    player = sit(EASY._with(tableau=(*runs, (), (), ()), face_down=(0,) * 7, stock=()))
    player.offered("Finish")
    player.wait("#offers", "Stop")
    player.hold("#offers button", lambda: wait_for_two_moves(player))
    player.wait("#message", "All is clear")
    assert 2 < player.moves_made < 52
    player.offered("Finish")
    player.wait("#message", "You won!")


def test_a_watched_finish_is_stopped_by_a_slow_click(sit, monkeypatch):
    monkeypatch.setattr(advice, "peek", lambda game: {"verdict": "won", "words": ""})
    monkeypatch.setattr(advice, "short_finish", lambda game: kabale.read_moves("draw " * 8))
    player = sit(Klondike().deal(42))
    player.type("k")
    player.offered("Can it still be won?")
    player.wait("#peeked", "Watch")
    player.offered("Watch a short finish")
    player.wait("#offers", "Stop")
    player.hold("#offers button", lambda: wait_for_two_moves(player))
    player.wait("#offers", "Play on from here")


def test_klondike_gets_its_draw_back_after_vegas(sit):
    player = sit(Klondike(draw=1).deal(42))
    klondike, vegas, vegas_draw_1 = (f".games label:nth-child({n}) input" for n in (1, 2, 3))
    player.tap("#new", vegas, klondike)
    assert player.read("#rules-chosen") == "draw 1"
    player.tap(vegas_draw_1)
    player.start()
    player.reload()
    player.tap("#new", klondike)
    assert player.read("#rules-chosen") == "the usual"


def test_a_refused_count_holds_up_begin_and_vegas_asks_for_its_pass(sit):
    player = sit(Klondike(passes=3).deal(42))
    player.tap("#new", "[name=source][value=begun]")
    player.start()
    player.enter_columns(["JS", "6C", "7C", "5S", "3D", "7D", "6H"])
    player.tap("#markings > rect:nth-of-type(2)")
    player.pick("TD")
    player.count("Cards in the stock", "30")
    for label in ("Begin", "Next pile"):
        player.offered(label)
        assert "not 30" in player.read("#message") and "Waste" in player.read("#question")
    player.count("Cards in the stock", "18")
    player.offered("Begin")
    assert "which pass" in player.read("#question")
    player.offered("2")
    player.offered("Begin")
    assert player.read("#picker", "hidden")
    assert player.read("#status") == "Stock 18, waste 6, pass 2 of 3"
