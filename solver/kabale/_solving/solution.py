"""Solve one position, and have the referee replay the win. Importing this loads no numba."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, get_args

from kabale._errors import InputError, Interrupted
from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.checks import check_position
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import REDEAL, Move, length_of
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.packing import pack
from kabale._solving.searches import (
    DEFAULT_MAX_NODES,
    can_shorten,
    node_limit,
    shortener_for,
    solver_for,
)
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._solving.solver import Shortener, Solver

Verdict = Literal["lost", "won", "unknown"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""Indexed by LOST, WON and UNKNOWN."""

LineKind = Literal["quick", "short", "shortest"]
_LINE_KINDS = get_args(LineKind)
_BRIEF_NODES = 30_000


class _LateLine(Stepwise):
    """A win's line takes far longer than its verdict, so a solution may be left without `moves`."""

    _max_nodes: int

    @cached_property
    def moves(self) -> list[Move]:  # type: ignore[override]
        with borrowed(_brief_solver, self.position.game, self._max_nodes) as solver:
            return solve_with(solver, self.position).moves


@dataclass(frozen=True)
class Solution(_LateLine):
    """What the solver, which sees every card, found out about a position."""

    position: Position = field(repr=False)
    verdict: Verdict
    """`won`, `lost` (a proof), or `unknown` if the node limit came first."""
    moves: list[Move] = field()  # or the inherited property would be taken for a default
    """A winning line that the plain rules have replayed; empty unless won. It may be worked out
    only when it is first read."""
    nodes: int
    """Those that the verdict took."""
    seconds: float
    lower_bound: int | None = None
    """No win has a smaller `length`. None unless a short or the shortest line was asked for."""
    _max_nodes: int = field(default=_BRIEF_NODES, repr=False, compare=False)

    @property
    def length(self) -> int | None:
        """The moves of the win, without its redeals; None unless won."""
        return length_of(self.moves) if self.verdict == "won" else None

    @property
    def shortest(self) -> bool:
        """Whether it is proved that no win is shorter."""
        return self.verdict == "won" and self.length == self.lower_bound

    @property
    def _headline(self) -> str:
        """A line of text, which starts with the verdict."""
        if self.verdict == "lost":
            return "Lost: no line of play wins, even with every card known."
        if self.verdict == "unknown":
            return f"Unknown: the search reached its limit after {counted(self.nodes, 'node')}."
        if not self.moves:
            return "Won: the game is over already."
        redeals = self.moves.count(REDEAL)
        besides = f" and {counted(redeals, 'redeal')}" if redeals else ""
        won = f"Won in {counted(length_of(self.moves), 'move')}{besides}, with every card known."
        if self.shortest:
            return f"{won} That is the shortest win."
        if self.lower_bound is not None and not can_shorten(self.position.game):
            return f"{won} Under these rules, no shorter win is sought."
        return f"{won} No win takes fewer than {self.lower_bound}." if self.lower_bound else won


def solve(
    position: Position, *, max_nodes: int = DEFAULT_MAX_NODES, line: LineKind = "quick"
) -> Solution:
    """Decide whether a position can be won when every card is known.

    Args:
        position: A deal, or a game under way.
        max_nodes: The limit for the verdict, and then again for shortening its line.
        line: "quick" is the first win found. "short" is nearly always the shortest or close to
            it. "shortest" goes on until that is proved, or the limit is reached. With any card on
            a space, or in Klondike when building by suit, "short" gives the quick line with a
            `lower_bound` of 0, and "shortest" is refused.

    While a line is being shortened, Ctrl-C raises a KeyboardInterrupt whose attribute `result` is
    the best solution so far.
    """
    if line not in _LINE_KINDS:
        raise InputError(f'line must be "quick", "short" or "shortest", not {line!r}')
    check_position(position, "solve")
    max_nodes = node_limit(max_nodes)
    solution = _solved_briefly(position, min(max_nodes, _BRIEF_NODES))
    if solution.verdict == "unknown" and max_nodes > _BRIEF_NODES:
        with borrowed(solver_for, position.game, max_nodes) as solver:
            solution = stoppably(partial(solve_with, solver, position), solver.stop)
    return solution if line == "quick" else shorten(solution, max_nodes, line == "shortest")


def _solved_briefly(position: Position, max_nodes: int) -> Solution:
    start = time.perf_counter()
    with borrowed(_brief_solver, position.game, max_nodes) as solver:
        codes, nodes = solver.solve_packed(pack([position]))
    seconds = time.perf_counter() - start
    verdict = VERDICTS[codes.item()]
    solution = Solution(position, verdict, [], nodes.item(), seconds, _max_nodes=max_nodes)
    if verdict == "won":
        del vars(solution)["moves"]
    return solution


def _brief_solver(game: Game, max_nodes: int) -> Solver:
    """It ends so soon that Ctrl-C can wait for it."""
    return solver_for(game, max_nodes)


def solve_with(solver: Solver, position: Position) -> Solution:
    """Solve in this thread."""
    start = time.perf_counter()
    code, nodes, moves = solver.solve_position(position)
    return _refereed(Solution(position, VERDICTS[code], moves, nodes, time.perf_counter() - start))


def shorten(
    solution: Solution,
    max_nodes: int,
    to_the_end: bool,
    report: Callable[[Solution], object] = lambda _: None,
) -> Solution:
    """The solution with a shorter line, if it is won. `report` hears of each step on the way."""
    if solution.verdict != "won":
        return solution
    stop = StopFlag()
    found = [replace(solution, lower_bound=0)]
    if not (to_the_end or can_shorten(solution.position.game)):
        return found[0]

    def work() -> None:
        for better in improvements(shortener, solution, to_the_end):
            found.append(better)
            report(better)

    try:
        shortener = shortener_for(solution.position.game, max_nodes, stop)
        stoppably(work, stop)
    except KeyboardInterrupt:
        raise Interrupted(found[-1]) from None
    return found[-1]


def improvements(shortener: Shortener, solution: Solution, to_the_end: bool) -> Iterator[Solution]:
    """Shorten a win in this thread."""
    start = time.perf_counter() - solution.seconds
    for moves, bound in shortener.improve(solution.position, solution.moves, to_the_end):
        is_new = moves is not solution.moves
        seconds = time.perf_counter() - start
        solution = replace(solution, moves=moves, lower_bound=bound, seconds=seconds)
        yield _refereed(solution) if is_new else solution


def _refereed(solution: Solution) -> Solution:
    """A win that does not replay is a fault in kabale, and raises."""
    if solution.verdict == "won" and not replay(solution.position, solution.moves).is_won:
        raise AssertionError(f"the solver's line does not win {solution.position!r}")
    return solution
