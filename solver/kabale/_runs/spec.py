"""What a run is asked to do. Each part checks itself when it is made."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Self

from kabale._advice.grading import Grades
from kabale._advice.review_findings import Reviews
from kabale._errors import InputError, true_or_false, whole_number
from kabale._losses.proofs import can_prove
from kabale._outputs import keep_out_of_runs
from kabale._players.ceiling import Bounds
from kabale._players.findings import Findings
from kabale._players.perfect import Perfect
from kabale._players.protocol import Strategy
from kabale._players.registry import Wanted, find_strategy
from kabale._players.threads import MAX_WORKERS
from kabale._players.user import UserStrategy, files_of
from kabale._rules.game import Game
from kabale._runs.deals import Deals
from kabale._runs.own_deals import Spool
from kabale._solving.searches import DEFAULT_MAX_NODES, node_limit

AnyPath = str | os.PathLike[str]
Command = Literal["estimate", "compare", "ceiling", "review"]
"""What a run is. `api` has a class of result for each."""
FINDINGS: tuple[type[Findings], ...] = (Bounds, Grades, Reviews)
"""Every kind that a run may store."""


@dataclass(kw_only=True)
class Settings:
    """What decides the rows of a run. Workers, blocks and clusters decide only how soon."""

    kind: Command
    game: Game
    deals: Deals
    max_nodes: int = DEFAULT_MAX_NODES
    seed: int = 0
    score: bool = False
    features: bool = False
    strategies: tuple[str, ...] = ()
    """The name of each strategy that was asked for."""
    solver: int | None = None
    """The solver's index among the players. There is one for each strategy, and a comparison
    that does not list the solver may have one more, to tell which deals can be won."""
    findings: Findings = field(default_factory=Findings)
    """Those of the first strategy. One that has any plays alone."""

    def __post_init__(self) -> None:
        check_game(self.kind, self.game)
        self.max_nodes = node_limit(self.max_nodes)
        self.seed = whole_number("seed", self.seed, 0, 2**64 - 1)
        self.score = true_or_false("score", self.score)
        self.features = true_or_false("features", self.features)

    @property
    def players(self) -> int:
        return len(self.strategies) + (self.solver == len(self.strategies))


@dataclass(frozen=True)
class Job:
    """All that a worker is told."""

    settings: Settings
    strategies: list[Strategy]
    """One for each player."""
    verify: bool

    @classmethod
    def of(
        cls,
        settings: Settings,
        wanted: Sequence[Wanted | Strategy] | Mapping[str, Wanted],
        *,
        verify: bool = False,
        solver: bool = False,
    ) -> Self:
        """The job for strategies as the user gives them."""
        if not wanted:
            raise InputError("name at least one strategy to compare")
        given = wanted.values() if isinstance(wanted, Mapping) else wanted
        strategies = [each if isinstance(each, Strategy) else find_strategy(each) for each in given]
        names = tuple(wanted) if isinstance(wanted, Mapping) else _distinct_names(strategies)
        for name in names:
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"a strategy's name must be some text, not {name!r}")
        if sum(each.peeks for each in strategies) > 1:
            raise InputError("the strategy perfect is named twice")
        if true_or_false("solver", solver) and not any(each.peeks for each in strategies):
            strategies.append(Perfect())
        index = next((index for index, each in enumerate(strategies) if each.peeks), None)
        findings = strategies[0].findings
        settings = replace(settings, strategies=names, solver=index, findings=findings)
        return cls(settings, strategies, true_or_false("verify", verify))

    @property
    def proves(self) -> bool:
        """Whether losses are checked too: those of the solver, if it was asked for."""
        is_asked_for = self.settings.solver in range(len(self.settings.strategies))
        return self.verify and is_asked_for and can_prove(self.settings.game)

    @property
    def users(self) -> list[int]:
        """The indexes of the strategies that the user wrote."""
        return [at for at, each in enumerate(self.strategies) if isinstance(each, UserStrategy)]


@dataclass(kw_only=True)
class RunOptions:
    """How far a run goes, where it is played and where its rows go."""

    deals: int | None = None
    precision: float | None = None
    workers: int | None = None
    scheduler: Any = None
    csv: Any = None
    """A Path once checked, or None; so is `out`."""
    out: Any = None
    retry_unknown: bool = False
    progress: bool = True
    spool: Spool | None = None
    """The user's own deals. They are not in the settings, which a result keeps."""

    def __post_init__(self) -> None:
        if self.deals is not None:
            self.deals = whole_number("deals", self.deals, 1)
        if self.precision is not None:
            self.precision = _points(self.precision)
        if self.workers is not None:
            self.workers = whole_number("workers", self.workers, 1, MAX_WORKERS)
        self.csv = None if self.csv is None else as_path("csv", self.csv)
        self.out = None if self.out is None else as_path("out", self.out)
        self.progress = true_or_false("progress", self.progress)
        if true_or_false("retry_unknown", self.retry_unknown) and not self.out:
            raise InputError("--retry-unknown works on a stored run: name its folder with --out")
        if self.csv and self.out:
            keep_out_of_runs(self.csv, planned=[self.out])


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


def _points(value: Any) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) <= 50:
        return float(value)
    raise InputError(f"precision is in percentage points, above 0 and at most 50, not {value!r}")


def _distinct_names(strategies: Sequence[Strategy]) -> tuple[str, ...]:
    """Two lambdas become `<lambda>` and `<lambda> #2`."""
    names = [each.name for each in strategies]
    distinct = []
    for index, name in enumerate(names):
        earlier = names[:index].count(name)
        distinct.append(f"{name} #{earlier + 1}" if earlier else name)
    return tuple(distinct)
