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
        ("9X-4 draw\ndraw", "line 1: '9X-4'"),
        ("drw\ndraw", "line 1: 'drw'"),
        ("first draw\ndraw", "line 1: 'first'"),
        ("draw 3", "'3' is not a move"),
        ("nonsense", "'nonsense'"),
        ("draw\n1. draw\noops", "line 3: 'oops'"),
        ('{"moves": 3}', "a list of strings"),
    ],
)
def test_a_slip_is_never_skipped(text, message):
    with pytest.raises(InputError, match=message):
        read_moves(text)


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
