"""The errors that kabale raises on purpose. Each message is a sentence that names the cause."""

import operator
from contextlib import suppress
from typing import Any


class KabaleError(Exception):
    """Something that the user can put right. The command line prints it and exits with 2."""


class InputError(KabaleError, ValueError):
    """A deal, a move or a setting that cannot be understood or is out of range."""


class IllegalMoveError(InputError):
    """A well-formed move that the rules forbid in this position."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped some long work. `result` is what it had found by then."""

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        self.result = result


def whole_number(name: str, value: Any, low: int, high: int | None = None) -> int:
    """Return `value` as an int, or raise InputError unless it is whole and within bounds."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) <= 2**53
    with suppress(TypeError):
        number = int(value) if is_whole else operator.index(value)
        if not isinstance(value, bool) and low <= number and (high is None or number <= high):
            return number
    wanted = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be a whole number {wanted}, not {value!r}")


def true_or_false(name: str, value: Any) -> bool:
    """Return `value` as a bool, or raise InputError: the string "no" must not pass for true."""
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)
