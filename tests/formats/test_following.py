"""Following a real game: `=` names the cards that a move showed."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kabale
from kabale import Card, InputError, Klondike, Scorpion, read_position
from kabale._formats.checking import follow
from kabale._formats.move_writing import write_turns
from kabale._rules.unseen import hidden_cards
from pasting import as_seen
from playing import GAMES, HOUSE_GAMES, cards, positions, random_game

DEAL = Klondike().deal(42)
VIEW = DEAL.view()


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


@given(positions(GAMES + HOUSE_GAMES), st.integers(0, 99))
def test_undo_takes_moves_back_and_keeps_the_cards_that_they_showed(position, seed):
    rng, tables, typed, bare = random.Random(seed), [position], [], []
    hidden = hidden_cards(position)
    for _ in range(4):
        for move in random_game(tables[-1], rng.random(), 12):
            typed.append(as_seen(tables[-1], move))
            bare.append(move)
            tables.append(tables[-1].play(move))
            hidden &= hidden_cards(tables[-1])
        if count := rng.randrange(len(tables)):
            typed.append(f"undo x{count}")
            bare += ["undo"] * count
            del tables[-count:]
    known = tables[-1]._with_cards(lambda card: Card("??") if card in hidden else card)
    result = follow(position.view(), typed)[1]
    assert result.position == known
    assert result.moves == kabale.read_moves(" ".join(typed))
    assert follow(position.view(), write_turns(result._turns))[1].position in (known, tables[-1])
    assert kabale.check(position, bare)._as_seen(tables[-1]) == known


@pytest.mark.parametrize(
    "undos",
    ["undo undo", "UNDO x2", "undo*2", "2x undo", "undo (x2)", "undo 2 times", "undo, undo"],
)
def test_ways_to_count_undos(undos):
    assert kabale.read_moves(f"5S-7 draw 7S-4 {undos} 3D-1") == ["5S-7", "3D-1"]


def test_many_moves_can_be_undone_at_once():
    assert kabale.read_moves("5S-7 draw x120 undo x120") == ["5S-7"]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("draw undo x2", "undo finds no move to take back"),
        ("undo moves\ndraw", "'moves' is not a move"),
        ("draw x3 undo 2 draw", "'2 draw' is not a move"),
        ("draw x3\nundo 2.", "write 'undo' for one undo, or 'undo x2'"),
        ("draw x3\n2 undo", "write 'undo' for one undo, or 'undo x2'"),
        ("draw 3x undo", "may count draws or undos"),
        ("draw undo=4H", "undo shows no card"),
        ("draw=4H/__/__", "__ is a blank"),
        ("draw x30000 undo x30000", "over 50,000 moves"),
    ],
)
def test_a_doubtful_undo_or_a_blank_is_refused(moves, message):
    with pytest.raises(InputError, match=message):
        kabale.read_moves(moves)


def test_undo_does_not_go_back_before_the_board(run):
    result = run("solve klondike", VIEW, "--after", "5S-7=8H undo undo")
    assert (result.exit_code, "cannot see before the board" in result.stderr) == (2, True)


def test_a_card_that_was_undone_cannot_turn_up_as_another():
    with pytest.raises(InputError, match="the board has 8H where the move shows 9S"):
        kabale.check(VIEW, "5S-7=8H undo 5S-7=9S")


def test_a_hint_knows_what_undone_moves_showed(run):
    def hinted(board, moves):
        return run("hint scorpion --json --samples 20", board, "--after", moves).stdout

    deal = Scorpion().deal(1)
    named = hinted(deal.view(), f"reserve={'/'.join(deal.reserve)} undo")
    assert hinted(1, "reserve undo") == named != hinted(1, "")
