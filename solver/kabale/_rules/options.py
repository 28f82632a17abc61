"""A game's options. Each is a field of the game, whose metadata says how it is typed."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Option:
    flag: str
    takes: Literal["nothing", "count", "size"] | tuple[str, ...]
    """Nothing for a switch, which reverses the default; a whole number; CxR; or a few words."""
    help: str

    def spelled(self, value: Any) -> str:
        """A value as it is typed after the flag."""
        return "x".join(map(str, value)) if self.takes == "size" else str(value)

    def words(self, value: Any) -> list[str]:
        """What to type for a value other than the default."""
        return [self.flag] if self.takes == "nothing" else [self.flag, self.spelled(value)]

    @property
    def metadata(self) -> dict[str, "Option"]:
        return {"option": self}
