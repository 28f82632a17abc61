"""The loop over many positions, which is the same in every search."""

from collections.abc import Callable
from typing import Any

from kabale._engine.budget import FULL, STOPPED
from kabale._engine.compiler import spliced
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition


@spliced
def solve_each(
    solve: Callable[[Any, PackedPosition], int],
    search: Any,
    positions: Array,
    verdicts: Array,
    nodes: Array,
) -> int:
    """Solve the positions in turn. Returns how many were finished before a STOPPED or a FULL."""
    for index in range(len(positions)):
        verdict = solve(search, positions[index])
        if search.budget.halt in (STOPPED, FULL):
            return index
        verdicts[index], nodes[index] = verdict, search.budget.nodes
    return len(positions)
