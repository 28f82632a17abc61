"""The most cards that can come home, found by asking the solver for ever more of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabale._engine.memory import Array
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._solving.packing import WIN
from kabale._stopping import LOST, WON

if TYPE_CHECKING:
    from kabale._solving.solver import Solver

ALL = 52


class Scores(NamedTuple):
    """Each array has an entry for each position."""

    verdicts: NDArray[np.uint8]
    nodes: NDArray[np.int64]
    cards: NDArray[np.uint8]
    upper_bounds: NDArray[np.uint8]
    """Above `cards` only where the node limit left a question open."""

    @classmethod
    def of_games(cls, cards: NDArray[np.uint8], nodes: NDArray[np.int64]) -> Scores:
        """Those of games that were played to their end."""
        return cls(np.where(cards == ALL, WON, LOST).astype(np.uint8), nodes, cards, cards)


def best_scores(solver: Solver, packed: Array) -> Scores:
    """The node limit holds for each question. Each position has three counts of cards:

        reached    a line is known that brings so many home
        asked      the most that were not refuted; above `reached` if a question stayed open
        possible   short of a win, no line brings more

    It asks for one step more than is reached until that is refuted. Past a question that stays
    open, it halves what is left between `asked` and `possible`.
    """
    verdicts, nodes = solver.solve_packed(packed)
    step = solver.cards_a_step
    reached = np.where(verdicts == WON, ALL, 0)
    asked, possible = reached.copy(), np.full(len(packed), ALL - step)
    while (is_open := asked < possible).any():
        halfway = (asked + possible + step) // (2 * step) * step
        wanted = np.where(asked == reached, reached + step, halfway)
        for cards in np.unique(wanted[is_open]).tolist():
            rows = np.flatnonzero(is_open & (wanted == cards))
            answers = _can_reach(solver, packed, rows, cards, nodes)
            reached[rows[answers == WON]] = cards
            asked[rows[answers != LOST]] = cards
            possible[rows[answers == LOST]] = cards - step
    verdicts[possible < ALL - step] = LOST
    upper_bounds = np.where(verdicts == LOST, possible, ALL)
    return Scores(verdicts, nodes, reached.astype(np.uint8), upper_bounds.astype(np.uint8))


def _can_reach(solver: Solver, packed: Array, rows: Array, cards: int, nodes: Array) -> Array:
    """For these rows: WON if some goal is reached, LOST if none can be, and otherwise UNKNOWN."""
    answers = np.full(len(rows), LOST)
    for goal in solver.goals(cards):
        left = np.flatnonzero(answers != WON)
        verdicts, spent = solver.solve_packed(packed[rows[left]], goal)
        answers[left] = np.where(verdicts == LOST, answers[left], verdicts)
        nodes[rows[left]] += spent
    return answers


def line_to(solver: Solver, position: Position, cards: int) -> list[Move]:
    """Moves that bring home at least so many cards, as `best_scores` has found them to."""
    if cards <= position._score:
        return []
    attempts = (
        solver.solve_position(position, goal)
        for goal in ([WIN] if cards == ALL else solver.goals(cards))
    )
    return next(moves for verdict, _, moves in attempts if verdict == WON)
