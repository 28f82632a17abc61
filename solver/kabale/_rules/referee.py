"""Judge a list of moves."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from kabale._errors import IllegalMoveError
from kabale._rules.game import Position
from kabale._rules.moves import Move


@dataclass(frozen=True)
class Check:
    """What the plain rules say about a list of moves."""

    position: Position = field(repr=False)
    """The table after the last legal move."""
    moves: list[Move] = field(repr=False)
    """The moves up to the first illegal one."""
    error: str | None
    """The number of the first illegal move and why it is illegal, or None."""

    @property
    def legal(self) -> bool:
        return self.error is None

    @property
    def won(self) -> bool:
        """Whether every move is legal, and the game is won after the last."""
        return self.legal and self.position.is_won


def judge(position: Position, moves: Iterable[str]) -> Check:
    """Play the moves as far as they are legal."""
    played: list[Move] = []
    for move in [Move(move) for move in moves]:
        try:
            position = position.play(move)
        except IllegalMoveError as error:
            return Check(position, played, f"move {len(played) + 1}: {error}")
        played.append(move)
    return Check(position, played, None)


def played_out(position: Position, moves: Iterable[str]) -> tuple[list[Move], list[Position]]:
    """The moves, which must be legal, and every position from the first to the last."""
    result = judge(position, moves)
    if result.error:
        raise IllegalMoveError(result.error)
    return result.moves, list(accumulate(result.moves, Position.play, initial=position))
