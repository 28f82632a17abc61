"""The most cards that can come home, found by asking the solver for ever more of them."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabale._engine.memory import Array
from kabale._engine.packed import WIN
from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.checks import check_position
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.packing import pack
from kabale._solving.searches import DEFAULT_MAX_NODES, node_limit, solver_for
from kabale._solving.solution import VERDICTS, Verdict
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
    asked = reached.copy()
    possible = np.full(len(packed), ALL - step)
    while (asked < possible).any():
        is_open = asked < possible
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


@dataclass(frozen=True)
class MostCards(Stepwise):
    """How many cards can reach the foundations, with every card known.

    Scorpion counts the cards of finished suits.
    """

    position: Position = field(repr=False)
    verdict: Verdict
    cards: int
    """Those that `moves` brings home: 52 if the game is won."""
    upper_bound: int
    """No line brings home more. It is `cards`, unless the node limit came first."""
    moves: list[Move]
    """A line that the plain rules have replayed."""
    nodes: int
    seconds: float

    @property
    def _headline(self) -> str:
        has_foundations = self.position.game._traits.has_foundations
        home = "to the foundations" if has_foundations else "into finished suits"
        found = f"{self.verdict.title()}: this line brings {counted(self.cards, 'card')} {home}"
        if self.cards < self.upper_bound:
            return f"{found}, and another may bring as many as {self.upper_bound}."
        if self.verdict == "won":
            return f"{found}."
        return f"{found}, and none brings more, even with every card known."


def most_cards(position: Position, *, max_nodes: int = DEFAULT_MAX_NODES) -> MostCards:
    """The most cards that can reach the foundations, which is what Vegas play pays for.

    `max_nodes` is the limit for each question of whether so many cards can be reached.
    """
    check_position(position, "most_cards")
    with borrowed(solver_for, position.game, node_limit(max_nodes)) as solver:
        return stoppably(lambda: _most_cards(solver, position), solver.stop)


def _most_cards(solver: Solver, position: Position) -> MostCards:
    start = time.perf_counter()
    code, nodes, least, most = (int(each[0]) for each in best_scores(solver, pack([position])))
    moves = line_to(solver, position, least)
    cards = replay(position, moves)._score
    if not least <= cards <= most:
        raise AssertionError(f"the solver's line brings {cards} cards home from {position!r}")
    verdict = "won" if cards == ALL else VERDICTS[code]
    return MostCards(position, verdict, cards, most, moves, nodes, time.perf_counter() - start)
