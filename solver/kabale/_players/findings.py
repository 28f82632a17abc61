"""What a strategy says of each deal: named columns, and how a run sums them up."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from kabale._engine.memory import Array
from kabale._rules.game import Game
from kabale._statistics import Interval
from kabale._stopping import StopFlag

Columns = dict[str, Array]
"""Each under its name, with an entry for each deal."""


class Column(NamedTuple):
    dtype: str
    """As numpy spells it. `O` is text."""
    words: tuple[str, ...] = ()
    """If its values are indexes, what they stand for."""

    def blank(self, shape: int | tuple[int, ...]) -> Array:
        return np.full(shape, "", object) if self.dtype == "O" else np.zeros(shape, self.dtype)


class Sums(ABC):
    """A run's summary of some findings. It must not grow with the deals."""

    @abstractmethod
    def add(self, games: Columns, start: int) -> None:
        """The next deals, of which the first has this offset in the run."""

    @abstractmethod
    def interval(self, correction: float) -> Interval:
        """That of the run's main figure, a fraction. `--precision` narrows it."""

    @abstractmethod
    def in_brief(self, correction: float) -> str:
        """The figure so far, for the progress bar."""


@dataclass(frozen=True)
class Findings:
    """What a strategy finds besides `verdict` and `nodes`, which for most is nothing.

    A stored run is read without its strategy, so this holds all that is needed to do so. Another
    kind is a subclass, listed in `FINDINGS` in `_runs/spec.py`.
    """

    COLUMNS: ClassVar[Mapping[str, Column]] = {}
    """All that this kind may have. A stored run's checksum depends on their order and types."""
    are_found_in_python: ClassVar[bool] = False
    """If so, a run needs a process for each core instead of a thread."""

    @property
    def columns(self) -> Mapping[str, Column]:
        """Those that this strategy's player returns."""
        return self.COLUMNS

    @property
    def usual_deals(self) -> int | None:
        """How many deals a run plays if the user does not say, unless it is the usual number."""
        return None

    def finder(self, player: Any, seed: int, stop: StopFlag) -> Any:
        """The player that returns these columns, given the strategy's own."""
        return player

    def seconds_a_deal(self, game: Game) -> float:
        """A guess at the time that `finder` adds."""
        return 0.0

    def are_absent(self, table: Columns) -> Array:
        """Which rows have none of these findings, and so get empty cells."""
        return np.zeros(len(table["verdict"]), bool)

    def sums(self, game: Game) -> Sums | None:
        """An empty summary, if the run's main figure is not the win rate."""
        return None

    def flags(self) -> dict[str, Any]:
        """The options that chose them, to name one that keeps a stored run from resuming."""
        return {}

    def keys(self) -> dict[str, Any]:
        """What a stored run's manifest says of them."""
        return {}

    @classmethod
    def from_keys(cls, keys: Mapping[str, Any]) -> Self | None:
        """Those of a manifest, or None if they are of another kind."""
        return None
