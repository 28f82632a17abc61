"""Any card on a space, and building by suit: in the referee, the readers and the command line."""

import json

import pytest

from kabale import IllegalMoveError, InputError, Klondike, Scorpion, read_position
from kabale._rules.games.scorpion import ScorpionPosition
from playing import cards

BOARD = """
Foundations: KC KS 9H 9D
1: -
2: KH QH
3: KD
4: QD
5: JH
6: JD TD
7: TH
Face down: none
"""


def test_building_by_suit():
    position = read_position(Klondike(build="suit"), BOARD)
    onto_columns = {move for move in position.legal_moves() if move.column}
    assert onto_columns == {
        *("KH-1", "KD-1", "KC-1", "KS-1"),
        *("QD-3", "JH-2", "JD-4", "TH-5", "9H-7", "9D-6"),
    }
    with pytest.raises(IllegalMoveError, match="within one suit"):
        position.play("JH-4")
    with pytest.raises(InputError, match="QH cannot lie on a face-up KH"):
        read_position(Klondike(), BOARD)


def test_any_card_goes_to_a_space_from_anywhere():
    position = read_position(Klondike(build="suit", spaces="any"), BOARD)
    assert {"QH-1", "JD-1", "TD-1", "9H-1"} < set(position.legal_moves())
    assert position.play("JD-1").tableau[0] == cards("JD TD")


def wasp_when_stuck(*columns):
    game = Scorpion(reserve="stuck", spaces="any")
    return ScorpionPosition(game, tuple(map(cards, columns)), (0,) * 7, cards("2C 4C 6C"))


def test_only_a_shift_of_a_whole_column_leaves_the_player_stuck():
    assert "reserve" in wasp_when_stuck("8C", "TC", "QC", "", "", "", "").legal_moves()
    for last_two in ("AC 3C", ""), ("9C", ""):
        assert "reserve" not in wasp_when_stuck("8C", "TC", "QC", "", "", *last_two).legal_moves()


def test_wasp_is_scorpion_with_any_card_on_a_space(run):
    text = run("deal wasp 1 --json").stdout
    assert text == run("deal scorpion 1 --spaces any --json").stdout
    assert json.loads(text)["rules"]["spaces"] == "any"
    named = json.dumps(json.loads(text) | {"game": "Wasp"})
    assert read_position(Scorpion(spaces="any"), named) == Scorpion(spaces="any").deal(1)
    assert run("check wasp 1 8D-7").stdout.startswith("Wasp (4x3 hidden")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("deal wasp 1 --spaces kings", "wasp is scorpion with --spaces any"),
        ("deal wasp 1 --build suit", "--build is not a rule of Wasp"),
    ],
)
def test_rules_that_do_not_go_together(run, words, message):
    result = run(words)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_board_may_name_the_rules_in_force_and_no_others():
    game = Klondike(spaces="any")
    text = f"Spaces: any\n{game.deal(1)}"
    assert read_position(game, text) == game.deal(1)
    with pytest.raises(InputError, match="use --spaces any"):
        read_position(Klondike(), text)
