"""The Klondike search on known deals: verdicts, lines, budgets and node counts."""

from dataclasses import replace

import numpy as np
import pytest

import kabale
from kabale import Klondike
from kabale._rules.cards import SUITS
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from kabale._solving.solution import solve_with
from pacing import paced


@pytest.mark.parametrize(("worry_back", "won"), [(True, 8131), (False, 8094)])
@pytest.mark.slow
def test_published_counts_for_solvitaire_deals(worry_back, won):
    """Dang et al., "Constraint Models for Klondike", CP 2025."""
    game = Klondike(worry_back=worry_back)
    result = kabale.estimate(game, deals=10_000, first=1, numbering="solvitaire")
    assert (result.won, result.unknown) == (won, 0)


@pytest.mark.parametrize("number", [2284, 7152])
def test_deals_that_come_out_won_if_the_cards_down_are_forgotten(number):
    assert kabale.solve(Klondike().deal(number)).verdict == "lost"


def test_a_win_that_lonelybot_prunes_away():
    position = Klondike(draw=7).deal(700_045_352)
    assert kabale.check(position, kabale.solve(position).moves).won


@pytest.mark.parametrize("number", [5118817, 1017534, 1000956])
def test_the_tighter_relaxation_settles_deals_that_turn_on_a_pinned_twin(number):
    position, limit = Klondike().deal(number), 400_000
    assert kabale.solve(position, max_nodes=limit).verdict == "lost"
    without = solver_for(Klondike(), limit, without=["stricter-game"])
    assert solve_with(without, position).verdict == "unknown"


@pytest.mark.parametrize("game", [Klondike(), Klondike(1, 2), Klondike(worry_back=False)], ids=str)
def test_a_line_repeats_no_position_and_takes_no_detour(game):
    solver, returns = solver_for(game), 0
    for number in range(60):
        position = game.deal(number)
        seen, before = set(), position
        for move in solve_with(solver, position).moves:
            if before is not position and move in before.legal_moves():
                assert before.play(move) != position.play(move), (number, "a detour to", move)
            if move.card:
                returns += move.card.rank <= position.foundations[SUITS.index(move.card.suit)]
            before, position = position, position.play(move)
            table = position.tableau, position.face_down, position.stock, position.waste
            assert table not in seen, (number, move)
            seen.add(table)
    assert bool(returns) == game.worry_back


def test_a_cramped_stack_or_memo_changes_no_result():
    class Cramped(paced(tighter_after=200)):
        buffer_words = 256

    class Roomy(Cramped):
        buffer_words = KlondikeSolver.buffer_words

    for game in (Klondike(), Klondike(worry_back=False)):
        packed = deal(game, numbered_decks(0, 200))
        expected = Roomy(game, 10**5).solve_packed(packed)
        assert np.array_equal(Cramped(game, 10**5).solve_packed(packed), expected)


def test_most_lines_take_few_passes():
    solver = solver_for(Klondike())
    lines = [solve_with(solver, Klondike().deal(number)).moves for number in range(50)]
    assert np.median([line.count("redeal") for line in lines if line]) <= 4


def test_a_position_that_was_put_together_wrongly_never_reaches_the_engine():
    position = Klondike().deal(1)
    with pytest.raises(kabale.InputError, match="76 cards"):
        kabale.solve(replace(position, stock=position.stock * 2))
