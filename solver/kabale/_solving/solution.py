"""Solve one position, and have the referee replay the win. Importing this loads no numba."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, get_args

from kabale._engine.packed import WIN
from kabale._errors import InputError, Interrupted, whole_number
from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.checks import check_position
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import REDEAL, Move, length_of
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.goals import Goal
from kabale._solving.packing import pack
from kabale._solving.searches import (
    DEFAULT_MAX_NODES,
    can_shorten,
    check_challenge,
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
    """`won`, `lost` (a proof), or `unknown` if the node limit came first. With a `goal` or a limit
    `within`, a win is a line that reaches the goal, and keeps to the limit."""
    moves: list[Move] = field()  # or the inherited property would be taken for a default
    """A winning line that the plain rules have replayed; empty unless won. It may be worked out
    only when it is first read."""
    nodes: int
    """Those that the verdict took."""
    seconds: float
    lower_bound: int | None = None
    """No win has a smaller `length`. None unless a search for shorter lines was made."""
    goal: Goal | None = None
    """The goal that was asked for, as text such as `2x5`; None for the usual win."""
    within: int | None = None
    """The limit on `length` that was asked for, if any."""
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
        if self.verdict == "won":
            return self._how_won
        limit = "" if self.within is None else f" within {counted(self.within, 'move')}"
        if self.verdict == "lost":
            fails = f"{self._succeeds}{limit}" if self._is_lost_by_limit else self._succeeds
            return f"Lost: no line of play {fails}, even with every card known."
        unknown = f"Unknown: the search reached its limit after {counted(self.nodes, 'node')}."
        if self.goal or limit:
            return f"{unknown} It may be that a line {self._succeeds}{limit}."
        return unknown

    @property
    def _is_lost_by_limit(self) -> bool:
        """Whether the proof is only of lines that keep to `within`."""
        return self.verdict == "lost" and self.lower_bound is not None

    @property
    def _succeeds(self) -> str:
        return f"brings {self.goal.in_words} to the foundations" if self.goal else "wins"

    @property
    def _kind_of_line(self) -> str:
        return "way to the goal" if self.goal else "win"

    @property
    def _how_won(self) -> str:
        if not self.moves and self.goal:
            return f"Won: the foundations have {self.goal.in_words} already."
        if not self.moves:
            return "Won: the game is over already."
        redeals = self.moves.count(REDEAL)
        besides = f" and {counted(redeals, 'redeal')}" if redeals else ""
        opening = f"Won: this line {self._succeeds}" if self.goal else "Won"
        length = counted(length_of(self.moves), "move")
        won = f"{opening} in {length}{besides}, with every card known."
        if self.within is not None:
            won += f" The limit is {self.within:,}."
        kind = self._kind_of_line
        if self.shortest:
            return f"{won} That is the shortest {kind}."
        if self.lower_bound is not None and not can_shorten(self.position.game):
            return f"{won} Under these rules, no shorter {kind} is sought."
        return f"{won} No {kind} takes fewer than {self.lower_bound}." if self.lower_bound else won


def solve(
    position: Position,
    *,
    max_nodes: int = DEFAULT_MAX_NODES,
    line: LineKind = "quick",
    goal: str | Iterable[str] | None = None,
    within: int | None = None,
) -> Solution:
    """Decide whether a position can be won, or a lesser goal reached, when every card is known.

    Args:
        position: A deal, or a game under way.
        max_nodes: The limit for the verdict, again for `within`, and again for shortening a line.
        line: "quick" is the first win found. "short" is nearly always the shortest or close to
            it. "shortest" goes on until that is proved, or the limit is reached. With any card on
            a space, or in Klondike when building by suit, "short" gives the quick line with a
            `lower_bound` of 0, and "shortest" is refused.
        goal: In Klondike, cards that must all be on the foundations ("5H 5S"), or a count and a
            rank ("2x5"). The line ends as soon as they are.
        within: The most moves that the line may take from this position, not counting redeals.
            It is refused where "shortest" is.

    While a line is being shortened, Ctrl-C raises a KeyboardInterrupt whose attribute `result` is
    the best solution so far.
    """
    if line not in _LINE_KINDS:
        raise InputError(f'line must be "quick", "short" or "shortest", not {line!r}')
    check_position(position, "solve")
    max_nodes = node_limit(max_nodes)
    if goal is None and within is None:
        solution = _solved(position, max_nodes)
    else:
        solution = _solved_as_challenge(position, max_nodes, goal, within)
    return solution if line == "quick" else shorten(solution, max_nodes, line == "shortest")


def _solved(position: Position, max_nodes: int) -> Solution:
    solution = _solved_briefly(position, min(max_nodes, _BRIEF_NODES))
    if solution.verdict == "unknown" and max_nodes > _BRIEF_NODES:
        return _solved_stoppably(position, max_nodes)
    return solution


def _solved_stoppably(position: Position, max_nodes: int, goal: Goal | None = None) -> Solution:
    with borrowed(solver_for, position.game, max_nodes) as solver:
        return stoppably(partial(solve_with, solver, position, goal), solver.stop)


def _solved_as_challenge(
    position: Position, max_nodes: int, written: str | Iterable[str] | None, within: int | None
) -> Solution:
    """Only if the usual search leaves the limit open does the search for short lines join in."""
    goal = None if written is None else Goal(written)
    within = None if within is None else whole_number("within", within, 0)
    check_challenge(position.game, goal, within)
    solution = replace(_solved_stoppably(position, max_nodes, goal), within=within)
    if within is None or solution.verdict == "lost":
        return solution
    if solution.verdict == "won" and length_of(solution.moves) <= within:
        return solution
    start = time.perf_counter() - solution.seconds
    stop = StopFlag()
    shortener = shortener_for(position.game, max_nodes, stop, goal=goal)
    moves, bound = stoppably(partial(shortener.find_within, position, within), stop)
    without_a_line: Verdict = "lost" if bound > within else "unknown"
    limited = replace(
        solution,
        verdict=without_a_line if moves is None else "won",
        moves=moves or [],
        nodes=solution.nodes + shortener.nodes,
        seconds=time.perf_counter() - start,
        lower_bound=bound,
    )
    return _refereed(limited)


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


def solve_with(solver: Solver, position: Position, goal: Goal | None = None) -> Solution:
    """Solve in this thread."""
    start = time.perf_counter()
    word = solver.word_of(goal) if goal and not goal.is_win else WIN
    code, nodes, moves = solver.solve_position(position, word)
    moves = goal.cut(position, moves) if goal else moves
    seconds = time.perf_counter() - start
    return _refereed(Solution(position, VERDICTS[code], moves, nodes, seconds, goal=goal))


def shorten(
    solution: Solution,
    max_nodes: int,
    to_the_end: bool,
    report: Callable[[Solution], object] = lambda _: None,
) -> Solution:
    """The solution with a shorter line, if it is won. `report` hears of each step on the way."""
    if solution.verdict != "won" or solution.shortest:
        return solution
    stop = StopFlag()
    found = [replace(solution, lower_bound=solution.lower_bound or 0)]
    if not (to_the_end or can_shorten(solution.position.game)):
        return found[0]

    def work() -> None:
        for better in improvements(shortener, solution, to_the_end):
            found.append(better)
            report(better)

    try:
        shortener = shortener_for(solution.position.game, max_nodes, stop, goal=solution.goal)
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
        bound = max(bound, solution.lower_bound or 0)
        solution = replace(solution, moves=moves, lower_bound=bound, seconds=seconds)
        yield _refereed(solution) if is_new else solution


def near_the_shortest(solver: Solver, shortener: Shortener, position: Position) -> list[Move]:
    """A win of a winnable position, for far less work than a short line. In this thread."""
    moves = shortener.glance(position)
    if moves is not None:
        return _refereed(Solution(position, "won", moves, shortener.nodes, 0.0)).moves
    *_, solution = improvements(shortener, solve_with(solver, position), to_the_end=False)
    return solution.moves


def _refereed(solution: Solution) -> Solution:
    """A win that does not replay is a fault in kabale, and raises."""
    if solution.verdict == "won" and not _is_win(solution):
        raise AssertionError(f"the solver's line does not win {solution.position!r}")
    return solution


def _is_win(solution: Solution) -> bool:
    """Whether the plain rules find that its moves reach the goal, and keep to the limit."""
    if solution.within is not None and length_of(solution.moves) > solution.within:
        return False
    end = replay(solution.position, solution.moves)
    return solution.goal.is_met(end) if solution.goal else end.is_won
