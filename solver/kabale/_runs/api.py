"""`estimate`, `compare` and `load`: check what was asked for, and set it going."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, cast

from kabale._errors import InputError, KabaleError, true_or_false, whole_number
from kabale._players.perfect import Perfect
from kabale._players.protocol import Strategy
from kabale._players.python_player import Chooser
from kabale._players.registry import USUAL_COMPARISON, find_strategy
from kabale._rules.cards import LAST_DEAL
from kabale._rules.deals.numberings import NUMBERINGS, Numbering
from kabale._rules.game import Game
from kabale._runs.results.estimate import Comparison, Estimate, Interrupted, Run
from kabale._runs.results.tally import Tally
from kabale._runs.runner import Plan, Runner
from kabale._runs.spec import Kind, RunIdentity
from kabale._runs.store.manifest import Manifest
from kabale._runs.workers.worker import Job
from kabale._solving.searches import DEFAULT_MAX_NODES

AnyPath = str | os.PathLike[str]

_MOST_WORKERS = 1024


def estimate(
    game: Game,
    deals: int | None = None,
    *,
    strategy: str | Chooser = "perfect",
    precision: float | None = None,
    first: int | None = None,
    numbering: str = "kabale",
    max_nodes: int = DEFAULT_MAX_NODES,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
    csv: AnyPath | None = None,
    out: AnyPath | None = None,
    retry_unknown: bool = False,
    verify: bool = False,
    progress: bool = True,
) -> Estimate:
    """Measure how often a strategy wins. The default is the solver, which sees every card.

    Args:
        game: The rules, such as `Scorpion()` or `Klondike(draw=1)`.
        deals: How many deals to play: by default 10,000, or those of the run in `out`.
        strategy: A built-in name, `file.py:name`, `module:name`, or a function (view, rng).
        precision: Stop once the interval's half-width is this many percentage points.
        first: The first deal number; by default the numbering's lowest.
        numbering: Whose deal numbers these are, such as "solvitaire".
        max_nodes: The solver calls a deal unknown after this many nodes.
        seed: For strategies that use chance.
        workers: How many cores to use; by default all. The result does not depend on it.
        scheduler: A Dask cluster to play on, as an address or a Client.
        csv: A file to write a row a deal to.
        out: A folder to store the run in. The same call resumes it.
        retry_unknown: Let a larger `max_nodes` settle the unknown deals in `out`.
        verify: Replay every win on the plain rules.
        progress: Show a bar on standard error.

    Ctrl-C raises a KeyboardInterrupt whose attribute `result` is the estimate so far.
    """
    job = _job("estimate", game, [strategy], numbering, first, max_nodes, seed, verify)
    plan = _plan(job, deals, precision, workers, scheduler, csv, out, retry_unknown, progress)
    return cast(Estimate, _finish(Runner(job, plan).run()))


def compare(
    game: Game,
    strategies: Iterable[str | Chooser] = USUAL_COMPARISON,
    deals: int | None = None,
    *,
    first: int | None = None,
    numbering: str = "kabale",
    max_nodes: int = DEFAULT_MAX_NODES,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
    csv: AnyPath | None = None,
    out: AnyPath | None = None,
    retry_unknown: bool = False,
    verify: bool = False,
    progress: bool = True,
) -> Comparison:
    """Play the same deals with each strategy, and test the difference of every pair.

    The other arguments are those of `estimate`.
    """
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        raise InputError(f'strategies must be a list, such as ["perfect"], not {strategies!r}')
    job = _job("compare", game, list(strategies), numbering, first, max_nodes, seed, verify)
    plan = _plan(job, deals, None, workers, scheduler, csv, out, retry_unknown, progress)
    return cast(Comparison, _finish(Runner(job, plan).run()))


def load(folder: AnyPath) -> Estimate | Comparison:
    """The result of a run that was stored with `out`, or of as much of it as is done."""
    from kabale._runs.store.folder import Store

    path = _path("folder", folder)
    manifest = Manifest.read(path)
    tally = Tally(manifest.settings)
    for rows in Store(path, manifest).unbroken():
        tally.add(rows)
    if not tally.deals:
        raise KabaleError(f"{path} holds no deals that can be counted: run its command again")
    rows_again = Store(path.absolute(), manifest).read
    return Run(tally, manifest.seconds, rows_again, manifest.verified >= tally.deals).result()


def _finish(run: Run) -> Estimate | Comparison:
    if run.interrupted:
        raise Interrupted(run.result())
    return run.result()


def _job(
    kind: Kind,
    game: Game,
    wanted: Sequence[str | Chooser],
    numbering: str,
    first: int | None,
    max_nodes: int,
    seed: int,
    verify: bool,
) -> Job:
    if not isinstance(game, Game):
        raise InputError(f"{kind} takes a game, such as kabale.Klondike(), not {game!r}")
    if not wanted:
        raise InputError("name at least one strategy to compare")
    strategies = [find_strategy(each) for each in wanted]
    names = _distinct_names(strategies)
    if sum(each.peeks for each in strategies) > 1:
        raise InputError("the strategy perfect is named twice")
    if kind == "compare" and not any(each.peeks for each in strategies):
        strategies.append(Perfect())
    scheme = _numbering(numbering, game)
    settings = RunIdentity(
        kind=kind,
        game=game,
        numbering=scheme.name,
        first=_first(scheme, first),
        max_nodes=min(whole_number("max_nodes", max_nodes, 1), 2**62),
        seed=whole_number("seed", seed, 0, 2**64 - 1),
        strategies=names,
        solver=next((track for track, each in enumerate(strategies) if each.peeks), None),
    )
    return Job(settings, tuple(strategies), true_or_false("verify", verify))


def _distinct_names(strategies: Sequence[Strategy]) -> tuple[str, ...]:
    """Two lambdas become `<lambda>` and `<lambda> #2`."""
    names = [each.name for each in strategies]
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


def _plan(
    job: Job,
    deals: int | None,
    precision: float | None,
    workers: int | None,
    scheduler: Any,
    csv: AnyPath | None,
    out: AnyPath | None,
    retry_unknown: bool,
    progress: bool,
) -> Plan:
    settings = job.settings
    last = min(NUMBERINGS[settings.numbering].last, LAST_DEAL)
    plan = Plan(
        deals=None if deals is None else whole_number("deals", deals, 1),
        available=last - settings.first + 1,
        precision=None if precision is None else _points(precision),
        workers=None if workers is None else whole_number("workers", workers, 1, _MOST_WORKERS),
        scheduler=scheduler,
        csv=None if csv is None else _path("csv", csv),
        out=None if out is None else _path("out", out),
        retry_unknown=true_or_false("retry_unknown", retry_unknown),
        progress=true_or_false("progress", progress),
    )
    if plan.deals and plan.deals > plan.available:
        raise InputError(
            f"{plan.deals:,} deals from {settings.first} go past {last}, "
            f"the last deal number of the {settings.numbering} numbering that a run can take"
        )
    if plan.retry_unknown and not plan.out:
        raise InputError("--retry-unknown works on a stored run: name its folder with --out")
    if plan.csv and plan.out and plan.csv.resolve().is_relative_to(plan.out.resolve()):
        raise InputError(f"keep the CSV file out of {plan.out}, or pandas cannot read that folder")
    return plan


def _points(precision: Any) -> float:
    if (
        isinstance(precision, bool)
        or not isinstance(precision, Real)
        or not 0 < float(precision) <= 50
    ):
        raise InputError(
            f"precision is in percentage points, above 0 and at most 50, not {precision!r}"
        )
    return float(precision)


def _path(name: str, path: Any) -> Path:
    if not isinstance(path, str | os.PathLike) or os.fspath(path) in ("", "-"):
        raise InputError(f"{name} must be a path, not {path!r}")
    return Path(path).expanduser()
