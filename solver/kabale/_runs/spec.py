"""What a run is asked to do. Each part checks itself when it is made."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Self

from kabale._errors import InputError, true_or_false, whole_number
from kabale._outputs import keep_off, keep_out_of_run
from kabale._players.perfect import Perfect
from kabale._players.protocol import Strategy
from kabale._players.registry import find_strategy
from kabale._players.user import Chooser, code_files
from kabale._rules.cards import LAST_DEAL
from kabale._rules.deals.numberings import NUMBERINGS, Numbering
from kabale._rules.game import Game
from kabale._solving.searches import node_limit

Kind = Literal["estimate", "compare"]
AnyPath = str | os.PathLike[str]

_MOST_WORKERS = 1024


@dataclass(frozen=True, kw_only=True)
class RunIdentity:
    """What decides the rows of a run. Workers, blocks and clusters decide only how soon."""

    kind: Kind
    game: Game
    numbering: str
    first: int
    """Given as None, it becomes the numbering's lowest."""
    max_nodes: int
    seed: int
    score: bool
    """Whether the cards that came home are counted too."""
    strategies: tuple[str, ...]
    """The name of each strategy that was asked for."""
    solver: int | None
    """Which track is the solver's. The rows have a track for each strategy, and a comparison
    that does not list the solver has one more, to tell which deals can be won."""

    def __post_init__(self) -> None:
        if not isinstance(self.game, Game):
            raise InputError(
                f"{self.kind} takes a game, such as kabale.Klondike(), not {self.game!r}"
            )
        numbering = _numbering(self.numbering, self.game)
        vars(self).update(
            numbering=numbering.name,
            first=_first(numbering, self.first),
            max_nodes=node_limit(self.max_nodes),
            seed=whole_number("seed", self.seed, 0, 2**64 - 1),
            score=true_or_false("score", self.score),
        )

    @property
    def tracks(self) -> int:
        return len(self.strategies) + (self.solver == len(self.strategies))

    @property
    def available(self) -> int:
        """How many deals the numbering has from the first on."""
        return min(NUMBERINGS[self.numbering].last, LAST_DEAL) - self.first + 1

    @property
    def is_sample(self) -> bool:
        """Whether the deals are as good as random, without which no interval or test holds."""
        return NUMBERINGS[self.numbering].is_shuffled

    @property
    def why_no_sample(self) -> str:
        return (
            f"consecutive numbers of the {self.numbering} numbering are nearly the same deal, "
            "so they say nothing about the game's win rate"
        )

    def deal_name(self, offset: int) -> str:
        """The name of the deal that comes `offset` after the first."""
        return NUMBERINGS[self.numbering].deal_name(self.first + offset)


@dataclass(frozen=True, kw_only=True)
class Job:
    """All that a worker is told."""

    settings: RunIdentity
    strategies: tuple[Strategy, ...]
    """One for each track."""
    verify: bool

    @property
    def proves(self) -> bool:
        """Whether losses are checked too: those of the solver, if it was asked for."""
        return self.verify and self.settings.solver in range(len(self.settings.strategies))

    @classmethod
    def of(cls, kind: Kind, wanted: Sequence[str | Chooser], *, verify: bool, **rest: Any) -> Self:
        """The job for strategies as the user gives them. The rest goes to `RunIdentity`."""
        if not wanted:
            raise InputError("name at least one strategy to compare")
        strategies = [find_strategy(each) for each in wanted]
        names = _distinct([each.name for each in strategies])
        if sum(each.peeks for each in strategies) > 1:
            raise InputError("the strategy perfect is named twice")
        if kind == "compare" and not any(each.peeks for each in strategies):
            strategies.append(Perfect())
        solver = next((track for track, each in enumerate(strategies) if each.peeks), None)
        return cls(
            settings=RunIdentity(kind=kind, strategies=names, solver=solver, **rest),
            strategies=tuple(strategies),
            verify=true_or_false("verify", verify),
        )


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How far a run goes, where it is played and where its rows go."""

    deals: int | None
    precision: float | None = None
    workers: int | None
    scheduler: Any
    csv: Any
    """A Path once checked, or None; so is `out`."""
    out: Any
    retry_unknown: bool
    progress: bool

    def __post_init__(self) -> None:
        for name, check, *limits in (
            ("deals", whole_number, 1),
            ("precision", _points),
            ("workers", whole_number, 1, _MOST_WORKERS),
            ("csv", as_path),
            ("out", as_path),
        ):
            if (value := getattr(self, name)) is not None:
                vars(self)[name] = check(name, value, *limits)
        for name in "retry_unknown", "progress":
            vars(self)[name] = true_or_false(name, getattr(self, name))
        if self.retry_unknown and not self.out:
            raise InputError("--retry-unknown works on a stored run: name its folder with --out")
        if self.csv and self.out:
            keep_out_of_run(self.csv, "the CSV file", self.out)

    def check_for(self, job: Job) -> None:
        """Raise InputError unless these options suit this job."""
        settings = job.settings
        if self.deals and self.deals > settings.available:
            raise InputError(
                f"{self.deals:,} deals from {settings.first} go past "
                f"{settings.first + settings.available - 1}, the last deal number "
                f"of the {settings.numbering} numbering that a run can take"
            )
        if self.precision and not settings.is_sample:
            raise InputError(f"--precision needs an interval, but {settings.why_no_sample}")
        if self.csv:
            keep_off(self.csv, code_files(job.strategies))


def as_path(name: str, path: Any) -> Path:
    if not isinstance(path, str | os.PathLike) or os.fspath(path) in ("", "-"):
        raise InputError(f"{name} must be a path, not {path!r}")
    return Path(path).expanduser()


def _points(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= 50:
        raise InputError(f"{name} is in percentage points, above 0 and at most 50, not {value!r}")
    return float(value)


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    """Two lambdas become `<lambda>` and `<lambda> #2`."""
    return tuple(
        f"{name} #{earlier + 1}" if (earlier := names[:index].count(name)) else name
        for index, name in enumerate(names)
    )


def _numbering(name: str, game: Game) -> Numbering:
    numbering = NUMBERINGS.get(str(name).lower())
    if numbering is None:
        raise InputError(f"{name!r} is not a numbering: choose {', '.join(NUMBERINGS)}")
    numbering.deck(game.name, numbering.first)  # raises if that program lacks this game
    return numbering


def _first(numbering: Numbering, first: int | None) -> int:
    if first is None:
        return numbering.first
    first = whole_number("first", first, numbering.first, numbering.last)
    if first > LAST_DEAL:
        raise InputError(f"a run's deal numbers must fit in 64 bits, and {first} does not")
    return first
