"""Solve a position and its *sequels*, which are the positions after some lines of play from it.

A sequel of a lost position is lost. One of a won position is mostly won in much the same way.
"""

from kabale._engine.budget import Budget, stop_requested
from kabale._engine.compiler import entry, inlined, overwrite
from kabale._engine.memory import Array, Struct
from kabale._engine.oracle import Oracle, ask, forget_win
from kabale._engine.packed import PackedPosition
from kabale._stopping import LOST


class Sequels(Struct):
    solver: Oracle  # set by Python. If it can, it tries its last win first
    budget: Budget  # for its stop flag alone


@entry
def solve_all(sequels: Sequels, positions: Array, verdicts: Array, lines: int) -> None:
    """Each position is followed by one sequel for each line."""
    for start in range(0, len(positions), lines + 1):
        if stop_requested(sequels.budget):
            return
        forget_win(sequels.solver)
        verdicts[start] = _verdict(sequels.solver, positions[start])
        for index in range(start + 1, start + lines + 1):
            is_lost = verdicts[start] == LOST
            verdicts[index] = LOST if is_lost else _verdict(sequels.solver, positions[index])


@inlined
def _verdict(solver: Oracle, position: PackedPosition) -> int:
    overwrite(solver.positions[0], position)
    return ask(solver)
