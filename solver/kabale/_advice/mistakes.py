"""Find the move that threw away a game that could be won."""

from collections.abc import Iterable
from dataclasses import dataclass

from kabale._formats.checking import legal_line
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._solving.searches import DEFAULT_MAX_NODES
from kabale._solving.solution import Solution, solve

_SPARE_SEARCHES = 8
"""How many searches beyond plain bisection may go on positions that stay unknown."""


@dataclass(frozen=True)
class Mistake:
    """Where a game was lost. Moves are numbered from 1."""

    number: int
    """The game is proved lost after this move."""
    move: Move
    earliest: int
    """The game could be won before this move. It is `number`, unless the positions between
    them ran into the node limit: then the mistake is one of the moves `earliest` to `number`."""
    instead: list[Move]
    """A line that wins from just before move `earliest`."""


def find_mistake(
    position: Position, moves: Iterable[str] | str, *, max_nodes: int = DEFAULT_MAX_NODES
) -> Mistake | None:
    """The move that lost the game, or None unless a win is proved before it and a loss after."""
    return trace_loss(position, moves, max_nodes)[0]


def trace_loss(
    position: Position, moves: Iterable[str] | str, max_nodes: int, end: Solution | None = None
) -> tuple[Mistake | None, Solution]:
    """The mistake, and the solution of the first position. `end` is that of the last, if known.

    No move makes a lost game winnable, so the wins all come before the losses, and bisection
    finds the boundary. A position that stays unknown is stepped round, and decides nothing.
    """
    line, positions = legal_line(position, moves)
    start = solve(positions[0], max_nodes=max_nodes)
    if start.verdict == "lost":
        return None, start
    solved = {0: start, len(line): end or solve(positions[-1], max_nodes=max_nodes)}
    while True:
        last_won = max((n for n in solved if solved[n].verdict == "won"), default=-1)
        first_lost = min((n for n in solved if solved[n].verdict == "lost"), default=len(positions))
        untried = [n for n in range(last_won + 1, first_lost) if n not in solved]
        if not untried or len(solved) >= 2 + len(line).bit_length() + _SPARE_SEARCHES:
            break
        middle = untried[len(untried) // 2]
        solved[middle] = solve(positions[middle], max_nodes=max_nodes)
    if last_won < 0 or first_lost == len(positions):
        return None, start
    return Mistake(first_lost, line[first_lost - 1], last_won + 1, solved[last_won].moves), start


def mistake_in_words(mistake: Mistake) -> str:
    if mistake.earliest == mistake.number:
        culprit = f"Move {mistake.number}, {mistake.move}, lost the game."
    else:
        culprit = (
            f"One of moves {mistake.earliest} to {mistake.number} lost the game; "
            "a higher --max-nodes may tell which."
        )
    if not mistake.instead:
        return f"{culprit} It was won already."
    return f"{culprit} As move {mistake.earliest}, {mistake.instead[0]} would have kept a win."
