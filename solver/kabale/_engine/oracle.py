"""How a kernel asks the solver of whichever rules are in force, without compiling it again."""

from typing import Annotated

from kabale._engine.bits import widened
from kabale._engine.compiler import call_entry, inlined, viewed_as, words
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import PackedPosition
from kabale._stopping import UNKNOWN, WON


class Loan(Struct):
    """Part of another struct, which is viewed as a `Buffer` is."""

    start: int
    size: int  # in words


class Oracle(Struct):
    # Set by `Solver.serve`: the addresses of its entry, and of its struct.
    solve_all: int
    search: int
    limit: Loan  # its node limit
    last_win: Loan  # empty unless the solver tries a known line first

    positions: Annotated[list[PackedPosition], 1]
    verdicts: Annotated[Bytes, 1]
    nodes: Annotated[Ints, 1]


_bytes = viewed_as(Bytes)


@inlined
def ask(oracle: Oracle) -> int:
    """The verdict on `positions[0]`. Any but WON and LOST means that it is not settled."""
    oracle.verdicts[0] = UNKNOWN
    oracle.nodes[0] = 0
    call_entry(oracle.solve_all, (oracle.search, oracle.positions, oracle.verdicts, oracle.nodes))
    return widened(oracle.verdicts[0])


@inlined
def ask_again(oracle: Oracle, last_win: Bytes, limit: int) -> int:
    """As `ask`, with the line that last won a position like this, which a win brings up to date.

    If there is none yet, the solver tries the line that it saw last.
    """
    lent = _bytes(oracle.last_win)
    words(oracle.limit)[0] = limit
    if last_win[0]:
        for index in range(len(lent)):
            lent[index] = last_win[index]
    verdict = ask(oracle)
    if verdict == WON:
        for index in range(len(lent)):
            last_win[index] = lent[index]
    return verdict


@inlined
def forget_win(oracle: Oracle) -> None:
    _bytes(oracle.last_win)[:] = 0
