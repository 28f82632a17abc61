"""Following a real game: `=` names the cards that a move showed."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kabale
from kabale import InputError, Klondike, Scorpion, read_position
from playing import cards, positions, random_game

DEAL = Klondike().deal(42)
VIEW = DEAL.view()


def as_seen(position, move):
    """The move as a player at the real table would type it."""
    after, (undealt, waste, _, _) = position.play(move), position._others
    shown = list(undealt[: max(len(undealt) - len(after._others.undealt), 0)])
    if move.card in waste[-1:]:
        shown += waste[-2:-1]
    for index in sorted(range(7), key=lambda index: index + 1 == move.column):
        shown += position.tableau[index][after.face_down[index] : position.face_down[index]]
    return f"{move}={'/'.join(shown)}" if shown else move


@given(positions(), st.integers(0, 99))
def test_a_followed_view_is_the_view_of_the_real_game(position, seed):
    view, typed = position.view(), []
    for move in random_game(position, seed, 60):
        typed.append(as_seen(position, move))
        position = position.play(move)
    for moves in typed, " ".join(typed):
        assert kabale.check(view, moves).position == position.view()


def test_a_covered_card_of_a_draw_may_be_named_when_it_is_uncovered():
    moves = "draw=??/??/3C draw=5h/10d/T♥"
    assert kabale.check(VIEW, moves).position.waste == cards("?? ?? 3C 5H TD TH")
    view = kabale.check(VIEW, "draw=??/??/AC").position
    assert kabale.check(view, ["AC-F=9H"]).position.waste == cards("?? 9H")


def test_the_cards_of_a_full_deal_may_be_named_too():
    assert kabale.check(DEAL, "draw = 4H / 9H / 3C\ndraw").moves == ["draw", "draw"]
    assert kabale.read_moves("draw=4H/9H/3C\n5S-2=8H") == ["draw", "5S-2"]


SPADES = "KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S"
HEARTS = "KH QH JH TH 9H 8H 7H 6H 5H 4H 3H"


def test_a_card_of_the_reserve_may_finish_a_suit_and_turn_up_another():
    view = read_position(Scorpion(), f"Reserve: ??x3\n?? {SPADES}\n{HEARTS[:-3]}" + "\n-" * 5)
    after = kabale.check(view, "reserve=AS/3H/AH/2H").position
    assert after.tableau[:3] == (cards("2H"), cards(HEARTS), cards("AH"))
    assert kabale.check(after, "2H-2 AH-2").won
    with pytest.raises(InputError, match="reserve shows 4 cards, not 3"):
        kabale.check(view, "reserve=AS/3H/AH")


def test_one_move_may_turn_up_two_cards():
    view = read_position(Scorpion(), f"Reserve: dealt\n?? {SPADES}\n?? AS\n{HEARTS}" + "\n-" * 4)
    assert kabale.check(view, "AS-1=AH/2H").position.tableau[:2] == (cards("2H"), cards("AH"))
    with pytest.raises(InputError, match="5S cannot turn up, since it is already in column 1"):
        kabale.check(view, "AS-1=AH/5S")
    assert "Won in 3 moves" in kabale.replay_page(view, "AS-1=AH/2H 2H-3 AH-3")


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("draw=4H/9H/JS", "move 1: JS cannot turn up, since it is already in column 1"),
        ("draw=4H/9H/AC AC-F draw=AC/2C/3C", "move 3: AC .* is on its foundation"),
        ("draw=4H/4H/3C", "4H is named twice"),
        ("draw=3C", "draw shows 3 cards, not 1"),
        ("draw=4H/9H/??", r"draw leaves \?\? for a card that lies face up"),
        ("draw=4H/9H/3C draw", "move 2: draw turns up .* as in draw=../../..$"),
        ("draw=4H/9H/AC AC-F=4H", "the board has 9H where the move shows 4H"),
        ("draw=4H/9H/3X", "'3X' is not a card"),
        ("draw=", "after = come the cards"),
    ],
)
def test_a_wrong_name_is_refused(moves, message):
    for form in moves, moves.split():
        with pytest.raises(InputError, match=message):
            kabale.check(VIEW, form)


def test_a_move_that_shows_nothing_names_nothing():
    with pytest.raises(InputError, match="redeal shows no card: leave out =4H"):
        kabale.check(replace(DEAL, stock=(), waste=DEAL.stock), "redeal=4H")


def test_a_program_may_try_a_line_on_a_view_without_naming_cards():
    assert kabale.check(VIEW, ["draw"]).position == VIEW.play("draw")


def test_the_commands_follow_a_game(run):
    assert "5S-2 is illegal" in run("deal klondike", VIEW, "--after", "5S-2=8H").stderr
    moves = "draw=4H/9H/3C"
    assert run("deal klondike", VIEW, "--after", moves).stdout == f"{DEAL.play('draw').view()}\n"
    assert "Legal, but not won after 1 move" in run("check klondike", VIEW, moves).stdout
    unnamed = run("check klondike", VIEW, "draw")
    assert (unnamed.exit_code, "as in draw=" in unnamed.stderr) == (2, True)
    assert "ask again" in run("solve klondike --samples 20", VIEW, "--after", moves).stdout
