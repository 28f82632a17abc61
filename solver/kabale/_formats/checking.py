"""Judge moves that may come as text, and may name the cards that they showed."""

import warnings
from collections.abc import Iterable

from kabale._errors import IllegalMoveError, InputError
from kabale._formats.move_lists import from_words, read_move_list
from kabale._formats.turns import Step, Turn
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.referee import Check, judge, played_out
from kabale._rules.showing import names_of_unseen
from kabale._rules.unseen import completed


def check(position: Position, moves: Iterable[str] | str) -> Check:
    """Play a list of moves, or text in any notation of docs/deals.md, as far as it is legal.

    `KS-1=6D` names the card that a move showed, and fills it in for the position's `??`.
    """
    return _follow_given(position, moves)[1]


def legal_line(position: Position, moves: Iterable[str] | str) -> tuple[list[Move], list[Position]]:
    """The moves, which must be legal, and every position, with the named cards filled in."""
    start, result = _follow_given(position, moves)
    if result.error:
        raise IllegalMoveError(result.error)
    return played_out(start, result.moves)


def _follow_given(position: Position, moves: Iterable[str] | str) -> tuple[Position, Check]:
    if not isinstance(position, Position):
        raise InputError(f"expected a position, such as Klondike().deal(42), not {position!r}")
    steps, notes = read_move_list(moves) if isinstance(moves, str) else from_words(moves)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    plain = [step.move for step in steps if isinstance(step, Turn) and not step.shown]
    if len(plain) < len(steps):
        return follow(position, steps)
    # A program may try out a line on a view, as that of a hint, without knowing what it shows.
    return position, judge(position, plain)


def follow(start: Position, steps: Iterable[Step]) -> tuple[Position, Check]:
    """The start with the cards that the moves name filled in, and the referee's word on them."""
    position, played = start, list[Move]()
    try:
        for step in steps:
            for turn in [step] if isinstance(step, Turn) else map(Turn, step(position)):
                start, position = _play(start, position, turn)
                played.append(turn.move)
    except IllegalMoveError as error:
        return start, Check(position, played, f"move {len(played) + 1}: {error}")
    except InputError as error:
        raise InputError(f"move {len(played) + 1}: {error}") from None
    return start, Check(position, played, None)


def _play(start: Position, position: Position, turn: Turn) -> tuple[Position, Position]:
    """The start and the position after the turn, both with the cards that it names."""
    after = position.play(turn.move)
    if not turn.shown and not after._shows_unseen:
        return start, after
    names = names_of_unseen(position, *turn)
    return completed(start, names), completed(position, names).play(turn.move)
