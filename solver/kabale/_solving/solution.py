"""Solve one position, and have the referee replay the win. Importing this loads no numba."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from kabale._errors import InputError, whole_number
from kabale._render.steps import steps_html, steps_of, steps_text
from kabale._render.tables import counted
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._rules.reachable import check_reachable
from kabale._solving.searches import DEFAULT_MAX_NODES, solver_for

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._solving.solver import Solver

Verdict = Literal["lost", "won", "unknown"]
VERDICTS: tuple[Verdict, ...] = ("lost", "won", "unknown")
"""Indexed by the engine's LOST, WON and UNKNOWN."""

Result = TypeVar("Result")

_spare_solver: dict[tuple[Game, int], Solver] = {}
"""The last one that `solve` used, since making a solver takes longer than solving most deals.
A call takes it out, and puts it back only if all went well, so no two threads share it."""


@dataclass(frozen=True)
class Solution:
    """What the solver, which sees every card, found out about a position."""

    position: Position = field(repr=False)
    verdict: Verdict
    """`won`, `lost` (a proof), or `unknown` if the node limit came first."""
    moves: list[Move]
    """A winning line that the plain rules have replayed; empty unless won."""
    nodes: int
    seconds: float

    def __str__(self) -> str:
        """The verdict, and for a win its numbered steps."""
        return steps_text(self._headline, steps_of(self.position, self.moves))

    def _repr_html_(self) -> str:
        steps = steps_of(self.position, self.moves)
        return steps_html(self._headline, str(self.position.game), steps)

    @property
    def _headline(self) -> str:
        """One sentence, which starts with the verdict."""
        if self.verdict == "lost":
            return "Lost: no line of play wins, even with every card known."
        if self.verdict == "unknown":
            return f"Unknown: the search reached its limit after {counted(self.nodes, 'node')}."
        if not self.moves:
            return "Won: the game is over already."
        return f"Won in {counted(len(self.moves), 'move')}, with every card known."


def solve(position: Position, *, max_nodes: int = DEFAULT_MAX_NODES) -> Solution:
    """Decide whether a position can be won when every card is known."""
    if not isinstance(position, Position):
        raise InputError(f"solve takes a position, such as Klondike().deal(42), not {position!r}")
    if position._has_unseen:
        raise InputError(
            "the solver needs every card, and this position has unseen ones (??): "
            "give the face-down cards too, or ask `hint` for the best move without them"
        )
    check_reachable(position)
    settings = position.game, whole_number("max_nodes", max_nodes, 1)
    solver = _spare_solver.pop(settings, None) or solver_for(*settings)
    solution = interruptibly(lambda: solve_with(solver, position), solver.stop)
    _spare_solver.clear()
    _spare_solver[settings] = solver
    return solution


def solve_with(solver: Solver, position: Position) -> Solution:
    """Solve in this thread. A win that does not replay is a fault in kabale, and raises."""
    start = time.perf_counter()
    code, nodes, moves = solver.solve_position(position)
    seconds = time.perf_counter() - start
    if VERDICTS[code] == "won" and not replay(position, moves).is_won:
        raise AssertionError(f"the solver's line does not win {position!r}")
    return Solution(position, VERDICTS[code], moves, nodes, seconds)


def interruptibly(work: Callable[[], Result], stop: StopFlag) -> Result:
    """Run compiled work on another thread, since Ctrl-C cannot reach one that is in a kernel."""
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(work)
            while not wait([future], timeout=0.1).done:
                pass
        except BaseException:
            stop.set()
            raise
    return future.result()
