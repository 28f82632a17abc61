"""The most cards that one position can bring home. Importing this loads no numba."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._solving.packing import pack
from kabale._solving.scores import best_scores, line_to
from kabale._solving.searches import DEFAULT_MAX_NODES
from kabale._solving.solution import VERDICTS, Verdict, with_solver

if TYPE_CHECKING:
    from kabale._solving.solver import Solver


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
        has_foundations = self.position.game._traits.goal == "foundations"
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
    return with_solver(position, max_nodes, "most_cards", _most_cards)


def _most_cards(solver: Solver, position: Position) -> MostCards:
    start = time.perf_counter()
    code, nodes, least, most = (int(each[0]) for each in best_scores(solver, pack([position])))
    moves = line_to(solver, position, least)
    cards = replay(position, moves)._score
    if not least <= cards <= most:
        raise AssertionError(f"the solver's line brings {cards} cards home from {position!r}")
    verdict = "won" if cards == 52 else VERDICTS[code]
    return MostCards(position, verdict, cards, most, moves, nodes, time.perf_counter() - start)
