"""How a kernel asks the solver of whichever rules are in force, without compiling it again."""

from typing import Annotated

from kabale._engine.compiler import call_entry, inlined
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import PackedPosition
from kabale._stopping import UNKNOWN


class Oracle(Struct):
    # Set by `Solver.serve`: the addresses of its entry, and of its struct.
    solve_all: int
    search: int

    positions: Annotated[list[PackedPosition], 1]
    verdicts: Annotated[Bytes, 1]
    nodes: Annotated[Ints, 1]


@inlined
def ask(oracle: Oracle) -> int:
    """The verdict on `positions[0]`. Any but WON and LOST means that it is not settled."""
    oracle.verdicts[0], oracle.nodes[0] = UNKNOWN, 0
    call_entry(oracle.solve_all, (oracle.search, oracle.positions, oracle.verdicts, oracle.nodes))
    return int(oracle.verdicts[0] + 0)
