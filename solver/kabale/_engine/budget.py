"""How a search ends: with a verdict, or early because of its node limit, Ctrl-C or memory."""

from collections.abc import Callable
from typing import Any

from kabale._engine.bits import atomic_load
from kabale._engine.compiler import inlined, kernel, spliced
from kabale._engine.memory import Array, Struct
from kabale._engine.packed import PackedPosition
from kabale._stopping import UNKNOWN

# Besides the verdicts of `_stopping.py`, a search may return these.
STOPPED = 3  # the stop flag was raised
FULL = 4  # a buffer is too small: Python starts the deal again with larger ones
RUN_OVER = 5  # it is time to restart; this never reaches Python

_POLL_EVERY = 4096


class Budget(Struct):
    limit: int  # set by Python: the most nodes that one deal may take
    stop_address: int  # set by Python: StopFlag.address
    nodes: int  # spent on this deal
    next_check: int  # `spend` looks up from its counting when `nodes` gets here
    halt: int  # why the search must end: UNKNOWN, STOPPED or FULL; 0 while it may go on


@inlined
def stop_requested(budget: Budget) -> bool:
    return atomic_load(budget.stop_address) != 0


@inlined
def reset(budget: Budget) -> None:
    """Start on a new deal."""
    budget.nodes = budget.next_check = budget.halt = 0


@inlined
def spend(budget: Budget) -> bool:
    """Pay for one node. If this is False, return `budget.halt` and record nothing as lost."""
    if budget.nodes >= budget.next_check and not _may_go_on(budget):
        return False
    budget.nodes += 1
    return True


@inlined
def give_up(budget: Budget, reason: int) -> None:
    """Make every later `spend` fail."""
    budget.halt = reason
    budget.next_check = 0


@kernel
def _may_go_on(budget: Budget) -> bool:
    if budget.halt:
        return False
    if budget.nodes >= budget.limit:
        give_up(budget, UNKNOWN)
    elif stop_requested(budget):
        give_up(budget, STOPPED)
    else:
        budget.next_check = min(budget.limit, budget.nodes + _POLL_EVERY)
    return budget.halt == 0


@spliced
def solve_each(
    solve: Callable[[Any, PackedPosition], int],
    search: Any,
    positions: Array,
    verdicts: Array,
    nodes: Array,
) -> int:
    """The loop of every search. Returns how many were finished before a STOPPED or a FULL."""
    for index in range(len(positions)):
        verdict = solve(search, positions[index])
        if search.budget.halt in (STOPPED, FULL):
            return index
        verdicts[index] = verdict
        nodes[index] = search.budget.nodes
    return len(positions)
