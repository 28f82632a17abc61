"""`estimate`, `compare` and `load`: check what was asked for, and set it going."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, cast

from kabale._errors import InputError, Interrupted, KabaleError
from kabale._players.python_player import Chooser
from kabale._players.registry import USUAL_COMPARISON
from kabale._rules.game import Game
from kabale._runs.results.comparison import Comparison
from kabale._runs.results.estimate import Estimate
from kabale._runs.results.run import Run
from kabale._runs.results.tally import Tally
from kabale._runs.runner import Runner
from kabale._runs.spec import AnyPath, Job, RunOptions, as_path
from kabale._runs.store.manifest import Manifest
from kabale._solving.searches import DEFAULT_MAX_NODES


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
    score: bool = False,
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
        retry_unknown: Let a larger `max_nodes` settle the deals in `out` that were left open.
        verify: Replay every win on the plain rules (with `score`, every game), and check the
            solver's losses by their proofs.
        score: Also count the cards that reach the foundations, and what Vegas play pays.
        progress: Show a bar on standard error.

    Ctrl-C raises a KeyboardInterrupt whose attribute `result` is the estimate so far.
    """
    job = Job.of(
        "estimate",
        [strategy],
        game=game,
        numbering=numbering,
        first=first,
        max_nodes=max_nodes,
        seed=seed,
        verify=verify,
        score=score,
    )
    options = RunOptions(
        deals=deals,
        precision=precision,
        workers=workers,
        scheduler=scheduler,
        csv=csv,
        out=out,
        retry_unknown=retry_unknown,
        progress=progress,
    )
    return cast(Estimate, _result(Runner(job, options).run()))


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
    score: bool = False,
    progress: bool = True,
) -> Comparison:
    """Play the same deals with each strategy, and test the difference of every pair.

    The other arguments are those of `estimate`.
    """
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        raise InputError(f'strategies must be a list, such as ["perfect"], not {strategies!r}')
    job = Job.of(
        "compare",
        list(strategies),
        game=game,
        numbering=numbering,
        first=first,
        max_nodes=max_nodes,
        seed=seed,
        verify=verify,
        score=score,
    )
    options = RunOptions(
        deals=deals,
        workers=workers,
        scheduler=scheduler,
        csv=csv,
        out=out,
        retry_unknown=retry_unknown,
        progress=progress,
    )
    return cast(Comparison, _result(Runner(job, options).run()))


def load(folder: AnyPath) -> Estimate | Comparison:
    """The result of a run that was stored with `out`, or of as much of it as is done."""
    from kabale._runs.store.folder import Store

    path = as_path("folder", folder)
    manifest = Manifest.read(path)
    tally = Tally(manifest.settings)
    for rows in Store(path, manifest).unbroken():
        tally.add(rows)
    if not tally.deals:
        raise KabaleError(f"{path} holds no deals that can be counted: run its command again")
    rows_again = Store(path.absolute(), manifest).read
    verified = manifest.verified >= tally.deals
    unproved = manifest.unproved if manifest.proved >= tally.deals else None
    return _result(Run(tally, manifest.seconds, rows_again, verified, unproved))


def _result(run: Run) -> Estimate | Comparison:
    result = Comparison._of(run) if run.tally.settings.kind == "compare" else Estimate._of(run, 0)
    if run.interrupted:
        raise Interrupted(result)
    return result
