import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kabale import InputError, Move, Solution, read_moves
from kabale._render.steps import steps_of, steps_text
from kabale._render.terminal import Style, picture
from playing import positions, random_game

MOVES = ["draw", "TC-4", "AH-F", "redeal", "QS-1", "reserve"]


@pytest.mark.parametrize(
    "text",
    [
        "draw TC-4 AH-F redeal QS-1 reserve",
        "DRAW,10c-4, ah-f;\r\nRedeal\tqs-1\n\nreserve\n",
        "draw 10♣ \u2013 4, E♥→F, redeal, D♠->1, reserve.",
        "My line for draw 3\n# first\ndraw TC-4 # good\nAH-F redeal\nQS-1 reserve",
        "Moves: draw TC-4 AH-F redeal QS-1 reserve",
        "1. draw 2. TC to 4 3) AH to its foundation 4. redeal 5. QS to\ncolumn 1 6. reserve",
        "step,move\n1,draw\n2,TC-4\n3,AH-F\n4,redeal\n5,QS-1\n6,reserve",
        "- draw (shows\n9C)\n- TC-4\n- AH-F\n- redeal\n- QS-1\n- reserve",
        json.dumps({"verdict": "won", "moves": MOVES}),
        "1 draw\n2 c10-4\n3 \u2764\ufe0f A-F\n5 redeal\n6 sq-1\n7 reserve",
        "draw, ten of clubs to column 4, A H - F, redeal, Queen of Spades to 1, reserve",
        '"step","move"\n' + "".join(f',"{n}","{move}"\n' for n, move in enumerate(MOVES, 1)),
        json.dumps(MOVES, indent=2),
        str(MOVES),
    ],
)
def test_moves_as_people_write_them(text):
    assert read_moves(text) == MOVES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("draw\n9C-8", r"line 2: '9C-8' is not a move \(it would be move 2\)"),
        ("9C-44", "'9C-44'"),
        ("9X-4 draw\ndraw", "line 1: '9X-4 draw'"),
        ("drw\ndraw", "line 1: 'drw'"),
        ("first draw\ndraw", "line 1: 'first draw'"),
        ("draw 3", "'3' is not a move"),
        ("draw\n3 draw", "line 2: '3 draw' may number a move or count draws"),
        ("2 draw\n3 draw", "'2 draw' may number"),
        ("draw\ndraw 3.", "line 2: 'draw 3.' may number"),
        ("draw (3)", "'3' is not a move"),
        ("draw (twice)", "'twice' is not a move"),
        ("draw x2=4H", "name the cards of each draw"),
        ("DR2 W4 36-2", "they need the position"),
        ("DR2 W4\nW8 NEW", "line 2: 'W8' is not a move of Klondike-Solver"),
        ("draw " * 50_001, "over 50,000 moves"),
        ("nonsense", "'nonsense'"),
        ("draw\n1. draw\noops", "line 3: 'oops'"),
        ("move T2 F1, draw", "'move T2 F1' names piles, and no card"),
        ("1. draw\nSolved in 5 minutes\n2. draw", "line 2: 'Solved in"),
        ("#N/A,5S-7\n2,draw", "line 1: '#N/A' is not a move"),
        (",1\n,cu", "'cu' is not a move"),
        ('{"moves": 3}', "a list of strings"),
    ],
    ids=lambda text: text[:30],
)
def test_a_slip_is_never_skipped(text, message):
    with pytest.raises(InputError, match=message):
        read_moves(text)


@pytest.mark.parametrize("text", ["draw x3", "draw (x3)", "3x draw", "3 x draw", "draw (3 times)"])
def test_a_count_of_draws(text):
    assert read_moves(f"redeal\n{text}\ndraw (3 cards)") == ["redeal", *["draw"] * 4]


@pytest.mark.parametrize("below", ["draw", "1. draw"])
@pytest.mark.parametrize(
    "line",
    [
        *("2D onto 3D", "AS home", "as home", "flip", "stock", "deal", "deal 3 cards", "turn over"),
        *("ace of spades up", "from 3 to 4", "move the six", "h9 on the ten", "DR2 NEW", "@@AL"),
        *("five onto six", "fem på seks", "snu", "Sunday", "the red one goes left", "Move 1: up"),
        *("Klondike: five onto six", "Solution: that one", "line up the kings", "game: 5 to 6"),
        *("the only move", "moves the red one", "line them up"),
    ],
)
def test_a_line_that_may_be_a_move_is_no_title(line, below):
    with pytest.raises(InputError, match=r"line [23]: .* is not a move"):
        read_moves(f"My game\n{line}\n{below}")


@pytest.mark.parametrize(
    "title",
    [
        "Deal 42",
        "Sunday's game",
        "Solution to game 5",
        "Moves:",
        "Klondike, draw three",
        "# Sunday",
    ],
)
def test_a_title_names_the_game_or_the_list(title):
    assert read_moves(f"{title}\ndraw") == ["draw"]


def test_dashes_in_windows_1252(tmp_path):
    (tmp_path / "moves").write_text("draw\xa0TC\u20134 AH\xa0\u2013\xa0F", encoding="cp1252")
    assert read_moves(tmp_path / "moves") == MOVES[:3]


@given(positions(), st.sampled_from([Style(), Style(symbols=True, colour=True)]))
def test_all_that_solve_prints_reads_back_as_its_moves(position, style):
    moves = random_game(position, 0, 30)
    steps = steps_text(
        Solution(position, "won", moves, 1, 0.0)._headline, steps_of(position, moves), style
    )
    if moves:
        assert read_moves(f"{position.game}\n\n{picture(position, style)}\n\n{steps}") == moves


@given(st.text("draw9C♥-4F.1()[]{}\"' \n,to", max_size=30))
def test_any_text_gives_moves_or_our_own_error(text):
    try:
        assert all(isinstance(move, Move) for move in read_moves(text))
    except InputError as error:
        assert str(error)
