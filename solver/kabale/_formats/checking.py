"""Judge moves that may come as text."""

from collections.abc import Iterable

from kabale._formats.move_lists import read_moves
from kabale._rules.game import Position
from kabale._rules.referee import Check, judge


def check(position: Position, moves: Iterable[str] | str) -> Check:
    """Play a list of moves, or text that `read_moves` reads, as far as it is legal."""
    return judge(position, listed(moves))


def listed(moves: Iterable[str] | str) -> Iterable[str]:
    return read_moves(moves) if isinstance(moves, str) else moves
