"""What a run is asked to do. Each part checks itself when it is made."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from kabale._errors import InputError, true_or_false, whole_number
from kabale._losses.proofs import can_prove
from kabale._outputs import keep_out_of_runs
from kabale._players.cores import MAX_WORKERS
from kabale._players.perfect import Perfect
from kabale._players.protocol import Strategy
from kabale._players.registry import Wanted, find_strategy
from kabale._players.user import UserStrategy, files_of
from kabale._rules.cards import LAST_DEAL
from kabale._rules.deals.numberings import NUMBERINGS, Numbering
from kabale._rules.game import Game
from kabale._runs.deal_list import UNSHUFFLED, DealList
from kabale._solving.searches import node_limit

if TYPE_CHECKING:
    from kabale._runs.own_deals import OwnDeals

Kind = Literal["estimate", "compare"]
AnyPath = str | os.PathLike[str]

OWN = "own"
"""The numbering of a run over the user's own deals."""


@dataclass(frozen=True)
class Settings:
    """What decides the rows of a run. Workers, blocks and clusters decide only how soon."""

    kind: Kind
    game: Game
    numbering: str
    first: Any
    """A number once checked: None becomes the numbering's lowest."""
    max_nodes: int
    seed: int
    score: bool
    """Whether the cards that came home are counted too."""
    features: bool
    """Whether the rows describe each deal too."""
    own: DealList | None = None
    strategies: tuple[str, ...] = ()
    """The name of each strategy that was asked for."""
    solver: int | None = None
    """The solver's index among the players. There is one for each strategy, and a comparison
    that does not list the solver may have one more, to tell which deals can be won."""

    def __post_init__(self) -> None:
        check_game(self.kind, self.game)
        if self.own is None:
            numbering = _numbering(self.numbering, self.game)
            vars(self).update(numbering=numbering.name, first=_first(numbering, self.first))
        else:
            vars(self).update(numbering=OWN, first=0)
        vars(self).update(
            features=true_or_false("features", self.features),
            max_nodes=node_limit(self.max_nodes),
            seed=whole_number("seed", self.seed, 0, 2**64 - 1),
            score=true_or_false("score", self.score),
        )

    @property
    def players(self) -> int:
        return len(self.strategies) + (self.solver == len(self.strategies))

    @property
    def available(self) -> int:
        """How many deals the list has, or the numbering from the first on."""
        if self.own:
            return self.own.count
        return min(NUMBERINGS[self.numbering].last, LAST_DEAL) - int(self.first) + 1

    def is_sample(self, deals: int) -> bool:
        """Whether so many deals are as good as random, without which no interval or test holds."""
        if self.own:
            return deals not in (self.own.too_alike or ())
        return NUMBERINGS[self.numbering].is_shuffled

    @property
    def why_no_sample(self) -> str:
        if self.own:
            return (
                f"too many of the deals from {self.own.name} are repeats, or numbers of "
                f"{' or '.join(UNSHUFFLED)}, which are nearly the same deal"
            )
        return (
            f"consecutive numbers of the {self.numbering} numbering are nearly the same deal, "
            "so they say nothing about the game's win rate"
        )

    def deal_name(self, offset: int) -> str:
        """The name of the numbered deal that comes `offset` after the first."""
        return NUMBERINGS[self.numbering].deal_name(self.first + offset)


@dataclass(frozen=True, kw_only=True)
class Job:
    """All that a worker is told."""

    settings: Settings
    strategies: tuple[Strategy, ...]
    """One for each player."""
    verify: bool

    @property
    def proves(self) -> bool:
        """Whether losses are checked too: those of the solver, if it was asked for."""
        is_asked_for = self.settings.solver in range(len(self.settings.strategies))
        return self.verify and is_asked_for and can_prove(self.settings.game)

    @property
    def users(self) -> list[int]:
        """The indexes of the strategies that the user wrote."""
        return [at for at, each in enumerate(self.strategies) if isinstance(each, UserStrategy)]

    @classmethod
    def of(
        cls,
        settings: Settings,
        wanted: Sequence[Wanted] | Mapping[str, Wanted],
        verify: bool,
        solver: bool = False,
    ) -> Self:
        """The job for strategies as the user gives them."""
        if not wanted:
            raise InputError("name at least one strategy to compare")
        given = wanted.values() if isinstance(wanted, Mapping) else wanted
        strategies = [each if isinstance(each, Strategy) else find_strategy(each) for each in given]
        own_names = _distinct([each.name for each in strategies])
        names = _given_names(wanted) if isinstance(wanted, Mapping) else own_names
        if sum(each.peeks for each in strategies) > 1:
            raise InputError("the strategy perfect is named twice")
        if true_or_false("solver", solver) and not any(each.peeks for each in strategies):
            strategies.append(Perfect())
        index = next((index for index, each in enumerate(strategies) if each.peeks), None)
        return cls(
            settings=replace(settings, strategies=names, solver=index),
            strategies=tuple(strategies),
            verify=true_or_false("verify", verify),
        )


@dataclass(frozen=True)
class RunOptions:
    """How far a run goes, where it is played and where its rows go."""

    deals: int | None
    precision: float | None
    workers: int | None
    scheduler: Any
    csv: Any
    """A Path once checked, or None; so is `out`."""
    out: Any
    retry_unknown: bool
    progress: bool
    own_deals: OwnDeals | None = None

    def __post_init__(self) -> None:
        for name, check, *limits in (
            ("deals", whole_number, 1),
            ("precision", _points),
            ("workers", whole_number, 1, MAX_WORKERS),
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
            keep_out_of_runs(self.csv, planned=[self.out])

    def check_for(self, job: Job) -> None:
        """Raise InputError unless these options suit this job."""
        settings = job.settings
        if self.own_deals:
            self._check_own_deals(job, self.own_deals)
        elif self.deals and self.deals > settings.available:
            raise InputError(
                f"{self.deals:,} deals from {settings.first} go past "
                f"{settings.first + settings.available - 1}, the last deal number "
                f"of the {settings.numbering} numbering that a run can take"
            )
        if self.precision and not settings.is_sample(self.deals or settings.available):
            raise InputError(f"--precision needs an interval, but {settings.why_no_sample}")

    def _check_own_deals(self, job: Job, own: OwnDeals) -> None:
        name, count = own.identity.name, own.identity.count
        if not count:
            raise InputError(f"there are no deals in {name}")
        if self.deals and self.deals > count:
            raise InputError(f"there are only {count:,} deals in {name}, not {self.deals:,}")
        only_solves = all(each.peeks for each in job.strategies) and not job.settings.features
        if own.first_under_way and not only_solves:
            raise InputError(
                f"{name}, line {own.first_under_way}: this is a game under way, or was dealt by "
                "other rules, and only the solver takes those, without --features"
            )


def inputs_of(strategies: Sequence[Strategy], deals_from: Any) -> list[Path]:
    """The files that a run reads."""
    deals = [Path(deals_from).expanduser()] if isinstance(deals_from, str | os.PathLike) else []
    return [*files_of(strategies), *deals]


def check_game(caller: str, game: Any) -> None:
    if not isinstance(game, Game):
        raise InputError(f"{caller} takes a game, such as kabale.Klondike(), not {game!r}")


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


def _given_names(strategies: Mapping[str, Wanted]) -> tuple[str, ...]:
    for name in strategies:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"a strategy's name must be some text, not {name!r}")
    return tuple(strategies)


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
