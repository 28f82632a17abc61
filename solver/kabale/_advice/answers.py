"""The answer of `kabale solve` and of the table's Peek. Text, JSON and pages only show it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kabale._advice.exploring import Exploration, exploration_for, exploration_of_solved
from kabale._advice.losses import Loss
from kabale._errors import Interrupted
from kabale._losses.proofs import Prover
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, is_certain
from kabale._solving.borrowing import stoppably
from kabale._solving.scores import MostCards, most_cards
from kabale._solving.searches import DEFAULT_MAX_NODES
from kabale._solving.solution import LineKind, Solution, Verdict, shorten, solve
from kabale._stopping import StopFlag


@dataclass(frozen=True, kw_only=True)
class Answer:
    """All that was found out about a game after some moves."""

    verdict: Verdict
    loss: Loss
    """Why it is lost. It is empty unless it is proved that no line wins, and always for a goal."""
    solution: Solution | None = None
    """None while cards are unknown."""
    most_cards: MostCards | None = None
    """If they were asked for, and there is no win."""
    proof: list[str] | None = None
    """The lines of a proof of the loss, if one was asked for and is within the limits."""
    exploration: Exploration | None = None
    """For a player who can undo, and always while cards are unknown."""


def answer(
    start: Position,
    played: list[Move],
    *,
    max_nodes: int | None = None,
    line: LineKind = "quick",
    goal: str | None = None,
    within: int | None = None,
    wants_most_cards: bool = False,
    wants_proof: bool = False,
    can_undo: bool = False,
    samples: int | None = None,
    seed: int = 0,
    report: Callable[[Solution], object] = lambda _: None,
) -> Answer:
    """How a game stands after some legal moves. Every card that `start` names is known.

    Without `max_nodes`, each search has its usual limit. `report` hears of the first win, and of
    each step in shortening it. Ctrl-C then raises Interrupted, with the answer so far.
    A `goal` or a limit `within` needs every card, and goes with no most cards, proof or undo.
    """
    if not is_certain(start):
        exploration = exploration_for(start, played, samples, seed, max_nodes)
        loss = Loss(start, played, replay(start, played))
        return Answer(verdict=exploration.verdict, loss=loss, exploration=exploration)

    start = completed(start)
    limit = max_nodes or DEFAULT_MAX_NODES
    solution = solve(replay(start, played), max_nodes=limit, goal=goal, within=within)

    best = None
    if wants_most_cards and solution.verdict != "won":
        solution, best = _with_most_cards(solution, limit)

    loss = Loss(start, played, solution.position)
    if not (solution.goal or solution._is_lost_by_limit):
        loss = Loss.of(start, played, solution, limit)
    found = Answer(verdict=solution.verdict, loss=loss, solution=solution, most_cards=best)

    if solution.verdict == "won" and line != "quick":
        try:
            report(solution)
            solution = shorten(solution, limit, line == "shortest", report)
        except Interrupted as error:
            raise Interrupted(replace(found, solution=error.result)) from None
        found = replace(found, solution=solution)

    if solution.verdict == "lost" and wants_proof:
        found = replace(found, proof=_proof(solution.position, limit))

    if can_undo:
        found = replace(found, exploration=exploration_of_solved(solution, loss, seed, max_nodes))
    return found


def _with_most_cards(solution: Solution, max_nodes: int) -> tuple[Solution, MostCards | None]:
    """The search for the most cards may settle a verdict that was unknown."""
    best = most_cards(solution.position, max_nodes=max_nodes)
    if best.verdict == "won":
        return replace(solution, verdict="won", moves=best.moves), None
    return replace(solution, verdict=best.verdict), best


def _proof(lost: Position, max_nodes: int) -> list[str] | None:
    stop = StopFlag()
    prover = Prover(lost.game, max_nodes, stop)
    return stoppably(lambda: prover.prove(lost), stop)
