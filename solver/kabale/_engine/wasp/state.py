"""All that a Wasp search keeps, and the switches of its pruning rules."""

from collections.abc import Callable
from typing import Annotated, cast

from kabale._engine.memory import Bytes, Ints
from kabale._engine.random import Random
from kabale._engine.scorpion import state as scorpion
from kabale._engine.scorpion.state import LONGEST_LINE, RESERVE_SIZE, Search
from kabale._engine.wasp.position import WaspPosition

RULES = {
    "transpositions": scorpion.TRANSPOSITIONS,  # argued in memo.py
    "deadlock": scorpion.DEADLOCK,  # deadlock.py
    "earlier-moves": scorpion.EARLIER_MOVES,  # scorpion/deadlock.py
    "scarce-spaces": scorpion.SCARCE_SPACES,  # deadlock.py
    "sleep": scorpion.SLEEP,  # search.py
    "lasting-sleep": scorpion.LASTING_SLEEP,  # deadlock.py
    "easier-game": scorpion.EASIER_GAME,  # search.py
    "failures-first": scorpion.FAILURES_FIRST,  # scorpion/ordering.py
    "restarts": scorpion.RESTARTS,  # search.py
}

REARRANGE = 255
"""A step of a line that only prepares the table for the reserve."""
_MAX_DEALINGS = 7 * 6 * 5
_MAX_DREAMS = 64


class WaspSearch(Search):
    # Set by Python.
    first_run_length: int  # nodes before the first restart
    easier_after: int  # nodes spent on a deal before the easier game joins in

    # In place of Scorpion's.
    path: Annotated[list[WaspPosition], LONGEST_LINE + 1]  # type: ignore[assignment]
    dealings: Annotated[Bytes, _MAX_DEALINGS, RESERVE_SIZE]

    # The table on which the line deals the reserve.
    bottoms_at_deal: int
    dealt_onto: Annotated[Bytes, RESERVE_SIZE]  # the bottom cards of columns 1 to 3, or GROUND

    gone_at_start: int  # the kings whose suits had left by then
    is_in_doubt: bool  # see `search._note_doubt`

    random: Random

    dreams: Annotated[Ints, _MAX_DREAMS]  # for deadlock.py
    dreams_tried: int


step = cast(Callable[[WaspSearch, int, int], WaspPosition], scorpion.step)
