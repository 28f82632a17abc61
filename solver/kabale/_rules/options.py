"""A game's options. Each is a field of the game, whose metadata says how it is typed."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kabale._errors import InputError, true_or_false, whole_number
from kabale._rules.moves import COLUMNS

Takes = Literal["nothing", "count", "size"] | tuple[str, ...]
"""Nothing for a switch, which reverses the default; a whole number; CxR; or a few words."""


@dataclass(frozen=True)
class Option:
    default: Any
    flag: str
    takes: Takes
    meaning: str
    maximum: int | None

    @property
    def help(self) -> str:
        default = "no limit" if self.default is None else self.spelled(self.default)
        return f"{self.meaning}." + ("" if self.takes == "nothing" else f"  [default: {default}]")

    def spelled(self, value: Any) -> str:
        """A value as it is typed after the flag."""
        return "x".join(map(str, value)) if self.takes == "size" else str(value)

    def words(self, value: Any) -> list[str]:
        """What to type for a value other than the default."""
        return [self.flag] if self.takes == "nothing" else [self.flag, self.spelled(value)]

    def checked(self, name: str, value: Any) -> Any:
        """The value in its plain type, or else an InputError."""
        if self.takes == "nothing":
            return true_or_false(name, value)
        if self.takes == "count":
            return value if value is self.default else whole_number(name, value, 1, self.maximum)
        if self.takes == "size":
            if not isinstance(value, tuple | list) or len(value) != 2:
                raise InputError(f"{name} must be (columns, rows), such as (4, 3), not {value!r}")
            columns = whole_number(f"the number of {name} columns", value[0], 0, COLUMNS)
            return columns, whole_number(f"the number of {name} rows", value[1], 0, self.maximum)
        if value not in self.takes:
            raise InputError(f"{name} must be {' or '.join(map(repr, self.takes))}, not {value!r}")
        return value


def option(default: Any, flag: str, takes: Takes, meaning: str, maximum: int | None = None) -> Any:
    return field(
        default=default, metadata={"option": Option(default, flag, takes, meaning, maximum)}
    )
