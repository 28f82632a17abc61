"""The Scorpion search on known deals: verdicts, lines, budgets and node counts."""

import numpy as np
import pytest

import kabale
from kabale import Card, IllegalMoveError, Scorpion
from kabale._rules.cards import FULL_SUITS, KING
from kabale._rules.game import replay
from kabale._rules.games.scorpion import ScorpionPosition
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.scorpion import ScorpionSolver
from kabale._solving.searches import solver_for
from kabale._solving.solution import solve_with
from kabale._stopping import UNKNOWN, WON, StopFlag, Stopped

STUCK = Scorpion(reserve="stuck")
both_reserves = pytest.mark.parametrize("game", [Scorpion(), STUCK], ids=["anytime", "stuck"])


def first_deals(game, count):
    return deal(game, numbered_decks(0, count))


TRAPS = {
    "always force a king into a space": (Scorpion(), 14, "won"),
    "force any move that blocks nothing at once": (Scorpion(), 134, "won"),
    "force cards before a free reserve": (Scorpion(), 675, "won"),
    "never wake sleepers": (Scorpion(), 1, "won"),
    "keep sleepers through the reserve": (Scorpion(), 548, "won"),
    "shift a face-down bottom king": (Scorpion(), 32044, "lost"),
    "keep suits that should leave": (Scorpion(), 1284, "won"),
    "lift suits that should stay": (Scorpion(keep_suits=True), 1284, "lost"),
    "suppose that keeping never helps, lifted": (STUCK, 35401, "lost"),
    "suppose that keeping never helps, kept": (Scorpion((4, 3), True, "stuck"), 35401, "won"),
    "shift a king turned up after the last space was filled": (STUCK, 8596, "lost"),
    "ignore shifts": (STUCK, 78, "won"),
    "let kings sleep while a bottom king is face down": (STUCK, 16920, "won"),
}


@pytest.mark.parametrize("mistake", TRAPS)
def test_deals_that_an_unsound_idea_gets_wrong(mistake):
    game, number, verdict = TRAPS[mistake]
    assert kabale.solve(game.deal(number)).verdict == verdict


def test_a_buffer_too_small_for_the_first_table_is_refused():
    class TooCramped(ScorpionSolver):
        buffer_words = 255

    with pytest.raises(AssertionError, match="beyond its buffer"):
        TooCramped(Scorpion(), 100)


@both_reserves
def test_results_depend_on_neither_earlier_deals_nor_buffer_size(game):
    class Cramped(ScorpionSolver):
        buffer_words = 256

    packed = first_deals(game, 3000)
    expected = np.array(solver_for(game).solve_packed(packed))
    assert expected[1].max() > Cramped.buffer_words
    assert np.array_equal(Cramped(game, 10**9).solve_packed(packed), expected)
    assert np.array_equal(solver_for(game).solve_packed(packed[::-1].copy()), expected[:, ::-1])


@both_reserves
@pytest.mark.parametrize("limit", [1, 7, 50, 200, 201, 400])
def test_a_node_limit_gives_unknown_to_just_the_deals_that_need_more(game, limit):
    packed = first_deals(game, 3000)
    verdicts, nodes = solver_for(game).solve_packed(packed)
    limited_verdicts, limited_nodes = solver_for(game, limit).solve_packed(packed)
    assert (nodes > limit).any()
    assert np.array_equal(limited_verdicts, np.where(nodes > limit, UNKNOWN, verdicts))
    assert np.array_equal(limited_nodes, np.minimum(nodes, limit))


def test_the_stop_flag_halts_the_search():
    stop = StopFlag()
    stop.set()
    with pytest.raises(Stopped):
        solver_for(Scorpion(), stop=stop).solve_packed(first_deals(Scorpion(), 1))


def wins_with(position, moves):
    try:
        return replay(position, moves).is_won
    except IllegalMoveError:
        return False


@both_reserves
def test_a_line_moves_each_card_once_but_for_shifts_that_it_needs(game):
    solver, shifts = solver_for(game), 0
    for number in np.flatnonzero(solver.solve_packed(first_deals(game, 3000))[0] == WON):
        position, moved = game.deal(int(number)), set()
        moves = solve_with(solver, position).moves
        for index, move in enumerate(moves):
            bottoms = [column[0] for column in position.tableau if column]
            if move.card in bottoms and move.card.rank == KING:
                shifts += 1
                assert position.reserve
                assert not wins_with(position, moves[index + 1 :])
            else:
                assert move.card not in moved
                moved.add(move.card)
            position = position.play(move)
    assert shifts >= 10


def table(game, *columns):
    """A position after the reserve, with every card face up."""
    tableau = [tuple(map(Card, column.split())) for column in columns]
    return ScorpionPosition(game, (*tableau, *[()] * (7 - len(tableau))), (0,) * 7, ())


def test_a_won_position_needs_no_moves():
    four_suits = table(Scorpion(keep_suits=True), *map(" ".join, sorted(FULL_SUITS)))
    for position in (table(Scorpion()), four_suits):
        solution = kabale.solve(position)
        assert (solution.verdict, solution.moves) == ("won", [])
