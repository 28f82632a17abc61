"""The files and move lists of other programs."""

from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kabale
import styles
from kabale import InputError, Klondike, Move, Position, Scorpion, read_position
from playing import positions, random_game

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*not as a card")

GAMES = [Klondike(), Klondike(draw=1)]
DEAL = Klondike().deal(42)
MOVES = ["5S-7", "draw", "draw", "TH-1", "draw"]
LATER = kabale.check(DEAL, MOVES).position
FILES = {
    "Klondike-Solver": (styles.diagram(LATER), LATER),
    "KSolve": (styles.diagram(LATER, ksolve=True), LATER),
    "naloT": (styles.nalot(DEAL), DEAL),
    "sigoden": (styles.sigoden(LATER), LATER),
    "MinimalKlondike": (styles.minimal_output(DEAL), DEAL),
    "KPatience": (styles.kpatience([DEAL, LATER]), LATER),
    "Green Felt": ("https://greenfelt.net/klondike?game=815", Klondike().deal("greenfelt:815")),
}
SOLVER_MOVES, MINIMAL_MOVES = "47 F4 DR2\nW1 DR1", "IL @@AF\n@"


@given(positions(GAMES))
def test_a_table_reads_back(position):
    position = replace(position, redeals=0)
    for text in styles.diagram(position), styles.diagram(position, True), styles.sigoden(position):
        assert read_position(position.game, text) == position, text


@given(st.sampled_from(GAMES), st.integers(0, 99), st.integers(0, 99))
def test_a_save_is_read_at_its_current_state(game, number, current):
    start = game.deal(number)
    states = list(accumulate(random_game(start, 0, 60), Position.play, initial=start))
    assert read_position(game, styles.kpatience(states, current)) == states[current % len(states)]


@given(positions(GAMES), st.integers(0, 99))
def test_a_line_of_moves_reads_back(position, seed):
    moves = random_game(position, seed, 80)
    assert kabale.check(position, styles.solver_moves(position, moves)).moves == moves
    # MinimalKlondike writes a redeal only by the draw that follows it.
    pairs = takewhile(lambda pair: pair[0] != "redeal" or pair[1] == "draw", pairwise(moves))
    moves = [move for move, _ in pairs]
    moves += [Move("draw")] * ("redeal" in moves[-1:])
    assert kabale.check(position, styles.minimal_moves(position, moves)).moves == moves


@pytest.mark.parametrize("way", styles.SAVED)
def test_a_file_reads_the_same_however_it_was_saved(run, tmp_path, way):
    path = tmp_path / "saved"
    for text, position in FILES.values():
        path.write_bytes(styles.SAVED[way](text))
        assert read_position(Klondike(), path) == position, text
    for text in SOLVER_MOVES, MINIMAL_MOVES:
        path.write_bytes(styles.SAVED[way](text))
        assert run("deal klondike 42 --after", path).stdout == f"{LATER}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{styles.diagram(DEAL)}\n\nMinimal solution in 9 moves. Took 3 ms.\n{SOLVER_MOVES}",
        f"{styles.diagram(DEAL, True)}\n\nSolved in 9 moves.\nTook 1 sec.\n{SOLVER_MOVES}",
        styles.minimal_output(DEAL, MINIMAL_MOVES),
    ],
    ids=["Klondike-Solver", "KSolve", "MinimalKlondike"],
)
def test_a_whole_result_is_both_the_deal_and_the_moves(run, text):
    assert run("deal klondike", text, "--after", text).stdout == f"{LATER}\n"
    assert "Legal, but not won after 5 moves" in run("check klondike", text, text).stdout


def test_python_takes_the_moves_as_text_or_a_list():
    assert kabale.check(DEAL, SOLVER_MOVES.split()).moves == MOVES
    assert kabale.replay_page(DEAL, MINIMAL_MOVES) == kabale.replay_page(DEAL, MOVES)


@pytest.mark.parametrize(
    ("moves", "error"),
    [
        ("W1", "move 1: W1 is illegal: the waste has too few face-up cards"),
        ("DR1 47-2", "move 2: 47-2 is illegal: column 4 has too few face-up cards"),
        ("@AE", "move 2: AE is illegal: it takes 3C to another suit's foundation"),
        ("IL FG", "move 2: JS-2 is illegal: JS cannot lie on 6C"),
    ],
)
def test_a_move_that_cannot_be_made_is_illegal(moves, error):
    assert kabale.check(DEAL, moves).error.startswith(error)


def test_what_may_be_meant_otherwise_is_announced():
    with pytest.warns(UserWarning, match="5S was read as Klondike-Solver's move, not as a card"):
        kabale.check(DEAL, "5S")
    with pytest.warns(UserWarning, match="diagram from line 2 shows another position"):
        assert read_position(Klondike(), styles.minimal_output(DEAL).replace("+5S", "")) == DEAL
    with pytest.warns(UserWarning, match="'Game 3' was read as Klondike-Solver's shootme:3"):
        assert read_position(Klondike(), "Game 3") == Klondike().deal("shootme:3")


def text_of(program):
    return FILES[program][0]


REFUSED = [
    (text_of("KSolve") + "\n" + text_of("KSolve"), "line 15: this is given twice"),
    (text_of("Klondike-Solver").replace(" 8:", ""), "no line for its pile 8"),
    (text_of("MinimalKlondike") + "\n" + text_of("MinimalKlondike"), "a second deck string"),
    (text_of("naloT").replace("\nsj", "") + "\nsj", "column 1 has one card"),
    (text_of("sigoden").replace("DrawCount: 3", ""), "add its line 'DrawCount:'"),
    (text_of("sigoden").replace("DrawCount: 3", "DrawCount: 1"), "use --draw 1"),
    (text_of("KPatience").replace('options="3"', 'options="1"'), "use --draw 1"),
    (text_of("KPatience").replace("klondike", "spider"), "holds 'spider'"),
    (text_of("KPatience").replace("queen", "knave"), "the 'knave' of '.*' is not a card"),
    (text_of("KPatience").replace("play6", "play7"), "in a pile 'play7'"),
    (text_of("KPatience")[:-3], "not valid XML"),
    ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "defines entities"),
    ("https://greenfelt.net/freecell?game=5", "only greenfelt.net/klondike"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_faulty_file_says_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        read_position(Klondike(), text)


def test_they_are_klondikes_alone():
    with pytest.raises(InputError, match="a game of klondike, not of scorpion"):
        read_position(Scorpion(), text_of("naloT"))
    with pytest.raises(InputError, match="'47' is not a move, except in Klondike-Solver's"):
        kabale.check(Scorpion().deal(1), "47")
