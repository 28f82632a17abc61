"""Refuse what a caller passes for a position, unless play can reach it, or for a seed."""

import reprlib
from collections.abc import Iterable, Iterator
from typing import Any

from kabale._errors import InputError, whole_number
from kabale._rules.game import Position
from kabale._rules.reachable import check_reachable


def check_position(position: Position, caller: str, may_be_view: bool = False) -> None:
    if not isinstance(position, Position):
        raise InputError(
            f"{caller} takes a position, such as Klondike().deal(42), not {position!r}"
        )
    if position._is_dealt:
        return
    if position._has_unseen and not may_be_view:
        raise InputError(
            f"{caller} needs every card, and this position has unknown ones (??): give the "
            "face-down cards too, or ask `explore` or `hint`, which do without them"
        )
    check_reachable(position)


def checked_seed(seed: int) -> int:
    return whole_number("seed", seed, 0, 2**64 - 1)


def of_one_game(positions: Iterable[Any], caller: str) -> Iterator[Position]:
    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise InputError(f"{caller} takes a list of positions, not {reprlib.repr(positions)}")
    game = None
    for place, position in enumerate(positions, start=1):
        if not isinstance(position, Position):
            raise InputError(f"item {place}: {reprlib.repr(position)} is not a position")
        game = game or position.game
        if position.game != game:
            raise InputError(f"item {place}: it is of {position.game}, but the first is of {game}")
        yield position
