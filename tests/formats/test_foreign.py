"""The files and move lists of other programs."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kabale
import styles
from kabale import InputError, Klondike, Move, Position, Scorpion, read_position
from playing import cards, positions, random_game

GAMES = [Klondike(worry_back=False), Klondike(draw=1)]
DEAL = Klondike().deal(42)
MOVES = ["5S-7", "draw", "draw", "TH-1", "draw"]
LATER = kabale.check(DEAL, MOVES).position
FILES = {
    "Klondike-Solver": (styles.diagram(LATER), LATER),
    "KSolve": (styles.diagram(LATER, ksolve=True), LATER),
    "naloT": (styles.nalot(DEAL), DEAL),
    "sigoden": (styles.sigoden(LATER), LATER),
    "MinimalKlondike": (styles.minimal_output(DEAL), DEAL),
    "KPatience": (styles.kpatience([DEAL, LATER]), replace(LATER, game=GAMES[0])),
    "dealbreaker": (styles.dealbreaker(LATER), LATER),
    "patiencepilot": (styles.patiencepilot(LATER), LATER),
    "Green Felt": ("https://greenfelt.net/klondike?game=815", Klondike().deal("greenfelt:815")),
}
SOLVER_MOVES = "47 F4 DR2\nW1 DR1"
MINIMAL_MOVES = "IL @@AF\n@"


@given(positions(GAMES))
def test_a_table_reads_back(position):
    assert read_position(position.game, styles.dealbreaker(position)) == position
    position = replace(position, redeals=0)
    for text in styles.diagram(position), styles.diagram(position, True), styles.sigoden(position):
        assert read_position(position.game, text) == position, text


@given(positions([Klondike(), Klondike(draw=1, passes=1), Klondike(passes=3)]))
def test_patiencepilot_states_its_rules_and_draws_from_the_end(position):
    assert read_position(Klondike, styles.patiencepilot(position)) == position


@given(st.sampled_from(GAMES), st.integers(0, 99), st.integers(0, 99))
def test_a_save_is_read_at_its_current_state(game, number, current):
    start = game.deal(number)
    states = list(accumulate(random_game(start, 0, 60), Position.play, initial=start))
    assert read_position(game, styles.kpatience(states, current)) == states[current % len(states)]


@given(positions(GAMES), st.integers(0, 99))
def test_a_line_of_moves_reads_back(position, seed):
    moves = random_game(position, seed, 80)
    for program in "Klondike-Solver", "KSolve":
        text = styles.solver_moves(position, moves, ksolve=program == "KSolve")
        assert not moves or kabale.check(position, f"{program}\n{text}").moves == moves
        with suppress(InputError):
            assert kabale.check(position, text).moves == moves
    # MinimalKlondike writes a redeal only by the draw that follows it.
    pairs = takewhile(lambda pair: pair[0] != "redeal" or pair[1] == "draw", pairwise(moves))
    moves = [move for move, _ in pairs]
    if "redeal" in moves[-1:]:
        moves.append(Move("draw"))
    assert kabale.check(position, styles.minimal_moves(position, moves)).moves == moves


@pytest.mark.parametrize("way", styles.SAVED)
def test_a_file_reads_the_same_however_it_was_saved(run, tmp_path, way):
    path = tmp_path / "saved"
    for text, position in FILES.values():
        path.write_bytes(styles.SAVED[way](text))
        assert read_position(position.game, path) == position, text
    for text in SOLVER_MOVES, MINIMAL_MOVES:
        path.write_bytes(styles.SAVED[way](text))
        assert run("deal klondike 42 --after", path).stdout == f"{LATER}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{styles.diagram(DEAL)}\n\nMinimal solution in 9 moves. Took 3 ms.\n{SOLVER_MOVES}",
        f"{styles.diagram(DEAL, True)}\n\nSolved in 9 moves.\nTook 1 sec.\n47 F4 DR6 W1 DR3",
        styles.replayed(DEAL, list(map(Move, MOVES))),
        styles.minimal_output(DEAL, MINIMAL_MOVES),
    ],
    ids=["Klondike-Solver", "KSolve", "replay", "MinimalKlondike"],
)
def test_a_whole_result_is_both_the_deal_and_the_moves(run, text):
    assert run("deal klondike", text, "--after", text).stdout == f"{LATER}\n"
    assert kabale.check(DEAL, f"Sunday\n{text}").moves == MOVES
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


def test_dr_counts_draws_or_cards_whichever_is_legal():
    assert kabale.check(DEAL, "47 F4 DR6 W1 DR3").error is None
    assert kabale.check(DEAL, "47 F4 DR6 W1 DR24").error.startswith("move 11: draw is illegal")


@pytest.mark.parametrize(
    ("moves", "message", "title", "meant"),
    [
        ("DR3", "DR counts draws in Klondike-Solver and cards in KSolve", "KSolve", ["draw"]),
        ("DR3", "start the moves with the line 'Klondike-Solver'", "Klondike-Solver", ["draw"] * 3),
        ("5S", "5S may be a card", "Klondike-Solver", []),
    ],
)
def test_moves_with_two_meanings_need_the_name_of_their_program(moves, message, title, meant):
    with pytest.raises(InputError, match=message):
        kabale.check(DEAL, moves)
    assert kabale.check(DEAL, f"{title}\n{moves}").moves == meant


def test_a_long_replay_is_its_first_diagram_and_its_last_line():
    moves = random_game(DEAL, 0, 130)
    text = styles.replayed(DEAL, moves)
    assert (read_position(Klondike(), text), kabale.check(DEAL, text).moves) == (DEAL, moves)
    for faulty in text.rpartition("\n")[0], f"{text}\n{text}":
        with pytest.raises(InputError, match=r"give one result, with its list of moves"):
            kabale.check(DEAL, faulty)
    with pytest.raises(InputError, match="a second deal"):
        read_position(Klondike(), f"{text}\n{styles.diagram(DEAL)}")


@given(positions([Klondike(), Klondike(draw=1), Scorpion(), Scorpion(spaces="any")]))
def test_a_screen_of_boxed_cards(position):
    view = position.view()
    if isinstance(view.game, Klondike):
        waste = cards("?? " * len(view.waste[:-4])) + view.waste[-4:]
        view = replace(view, stock=cards("?? " * len(view.stock)), waste=waste, redeals=0)
    text = styles.soliterm(view)
    if not any(view.face_down):
        text += "\nFace down: none"
    assert read_position(view.game, text) == view, text


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_json_that_kabale_did_not_write_needs_the_order_of_its_stock(game):
    deal = game.deal(5)
    for order, stock in ("columns", deal._talon), ("minimal", deal._talon[::-1]):
        for more in {}, {"game": game.name}:
            text = json.dumps({"tableau": deal.tableau, "stock": stock, **more})
            with pytest.raises(InputError, match=rf"either end: .*--order {order}"):
                read_position(game, text)
            assert read_position(game, text, order=order) == deal


@pytest.mark.parametrize("program", ["Klondike-Solver", "KSolve", "sigoden"])
def test_with_limited_passes_a_table_needs_those_that_are_used(program):
    game = Klondike(passes=3)
    with pytest.raises(InputError, match="start with a line such as 'Passes used: 0'"):
        read_position(game, text_of(program))
    found = read_position(game, f"Passes used: 1\n{text_of(program)}")
    assert found == replace(LATER, game=game, redeals=1)


def text_of(program):
    return FILES[program][0]


REFUSED = [
    (text_of("KSolve") + "\n" + text_of("KSolve"), "line 23: this is a second deal"),
    (text_of("Klondike-Solver").replace(" 8:", ""), "column 7 has a face-down card"),
    (text_of("MinimalKlondike") + "\n" + text_of("MinimalKlondike"), "a second deal"),
    (text_of("naloT").replace("\nsj", "") + "\nsj", "column 1 has one card"),
    (text_of("sigoden").replace("DrawCount: 3", ""), "with 'DrawCount:'"),
    (text_of("sigoden").replace("DrawCount: 3", "DrawCount: 1"), "use --draw 1"),
    (text_of("patiencepilot").partition("\n")[2], "give it whole, from 'VARIANT'"),
    (text_of("KPatience").replace('options="3"', 'options="1"'), "use --draw 1"),
    (text_of("KPatience").replace("klondike", "spider"), "holds 'spider'"),
    (text_of("KPatience").replace("queen", "knave"), "'knave of .*' is not a card"),
    (text_of("KPatience").replace("play6", "play7"), "in a pile 'play7'"),
    (text_of("KPatience")[:-3], "not valid XML"),
    ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "defines entities"),
    ("https://greenfelt.net/freecell?game=5", "only klondike"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_faulty_file_says_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        read_position(GAMES[0], text)


def test_they_are_klondikes_alone():
    with pytest.raises(InputError, match=r"the reserve has 3 cards, .* not 24"):
        read_position(Scorpion(), text_of("naloT"))
    with pytest.raises(InputError, match="'47' is not a move, except in a solver of Klondike"):
        kabale.check(Scorpion().deal(1), "47")
