"""`estimate`, `compare`, `ceiling`, `solve_many` and `load`: check a request, and set it going."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

from kabale._errors import InputError, Interrupted, KabaleError
from kabale._formats.notation import Notation
from kabale._outputs import WriteError
from kabale._players.ceiling import CeilingStrategy
from kabale._players.registry import USUAL_COMPARISON, Wanted
from kabale._rules.checks import check_position, of_one_game
from kabale._rules.deals.numberings import NUMBERINGS
from kabale._rules.game import Game, Position
from kabale._rules.openings import is_opening
from kabale._rules.unseen import as_known, completed
from kabale._runs.deals import ORIGINS, NumberedDeals, Shuffles
from kabale._runs.own_deals import CheckedDeals, read_deals
from kabale._runs.results.ceilings import Ceiling
from kabale._runs.results.estimates import Comparison, Estimate
from kabale._runs.results.reviews import StrategyReview
from kabale._runs.results.run import Run
from kabale._runs.results.tally import Tally
from kabale._runs.rows import ROWS, csv_output, taken_names
from kabale._runs.runner import Runner
from kabale._runs.spec import AnyPath, Command, Job, RunOptions, Settings, as_path, inputs_of
from kabale._solving.searches import DEFAULT_MAX_NODES
from kabale._solving.solution import VERDICTS

if TYPE_CHECKING:
    import pandas as pd

DealSource = AnyPath | Iterable[int | str | Position | Sequence[int]]
Result = Estimate | Comparison | Ceiling | StrategyReview
_RESULTS: dict[Command, Callable[[Run], Result]] = {
    "estimate": Estimate._of,
    "compare": Comparison._of,
    "ceiling": Ceiling._of,
    "review": StrategyReview._of,
}


def estimate(
    game: Game,
    deals: int | None = None,
    *,
    strategy: Wanted = "perfect",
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
    features: bool = False,
    given: Position | None = None,
    deals_from: DealSource | None = None,
    order: str | None = None,
    numbered_cards: str | None = None,
    progress: bool = True,
) -> Estimate:
    """Measure how often a strategy wins. The default is the solver, which sees every card.

    Args:
        game: The rules, such as `Scorpion()` or `Klondike(draw=1)`.
        deals: How many deals to play: by default 10,000, or all in `deals_from` or `out`.
        strategy: A built-in name, `file.py:name`, `module:name`, a function (view, rng), a
            `Heuristic` or a `Policy`.
        precision: Stop once the interval's half-width is this many percentage points.
        first: The first deal number; by default the numbering's lowest.
        numbering: Whose deal numbers these are, such as "solvitaire"; in `deals_from` too.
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
        features: Add columns that describe each deal, such as the depth of its aces.
        given: Play the shuffles of this view's unknown cards, which the deal numbers seed.
        deals_from: Your own deals: a file, or a list of numbers, texts, decks or positions. The
            rows keep a table's other columns.
        order: How the cards in `deals_from` are arranged, as for `read_position`.
        numbered_cards: How they are numbered, if they are, as for `read_position`.
        progress: Show a bar on standard error.

    Ctrl-C raises a KeyboardInterrupt whose attribute `result` is the estimate so far.
    """
    numbered = numbered_deals(game, numbering, first, given)
    settings = Settings(
        kind="estimate",
        game=game,
        deals=numbered,
        max_nodes=max_nodes,
        seed=seed,
        score=score,
        features=features,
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
    job = Job.of(settings, [strategy], verify=verify)
    return cast(Estimate, carry_out(job, options, deals_from, order, numbered_cards))


def compare(
    game: Game,
    strategies: Iterable[Wanted] | Mapping[str, Wanted] = USUAL_COMPARISON,
    deals: int | None = None,
    *,
    precision: float | None = None,
    solver: bool = True,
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
    features: bool = False,
    given: Position | None = None,
    deals_from: DealSource | None = None,
    order: str | None = None,
    numbered_cards: str | None = None,
    progress: bool = True,
) -> Comparison:
    """Play the same deals with each strategy, and test the difference of every pair.

    Args:
        strategies: A list, or a dict that gives each its name.
        precision: Stop once every difference's half-width is this many percentage points.
        solver: Also solve each deal, for the share of the winnable ones. Beside quick
            strategies, that takes most of the time.

    The other arguments are those of `estimate`.
    """
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        raise InputError(f'strategies must be a list, such as ["perfect"], not {strategies!r}')
    wanted = strategies if isinstance(strategies, Mapping) else list(strategies)
    numbered = numbered_deals(game, numbering, first, given)
    settings = Settings(
        kind="compare",
        game=game,
        deals=numbered,
        max_nodes=max_nodes,
        seed=seed,
        score=score,
        features=features,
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
    job = Job.of(settings, wanted, verify=verify, solver=solver)
    return cast(Comparison, carry_out(job, options, deals_from, order, numbered_cards))


def ceiling(
    game: Game,
    deals: int | None = None,
    *,
    effort: int = 1,
    precision: float | None = None,
    first: int | None = None,
    numbering: str = "kabale",
    max_nodes: int = DEFAULT_MAX_NODES,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
    csv: AnyPath | None = None,
    out: AnyPath | None = None,
    progress: bool = True,
) -> Ceiling:
    """Bound from above how often any player can win who does not see the face-down cards.

    Args:
        deals: By default 10,000 at effort 0, then 1,000, 200, 50, 20 and 10.
        effort: From 0 to 5. Each tightens the bound, and costs about ten times as much a deal.
        max_nodes: No search takes more. A lower limit can only raise the bound.

    The other arguments are those of `estimate`.
    """
    numbered = NumberedDeals.of(numbering, first)
    strategy = CeilingStrategy(effort)
    reason = numbered.why_no_sample(1)
    if reason:
        raise InputError(f"a ceiling needs random deals, but {reason}")
    settings = Settings(kind="ceiling", game=game, deals=numbered, max_nodes=max_nodes, seed=seed)
    options = RunOptions(
        deals=deals,
        precision=precision,
        workers=workers,
        scheduler=scheduler,
        csv=csv,
        out=out,
        progress=progress,
    )
    return cast(Ceiling, carry_out(Job.of(settings, [strategy]), options))


def solve_many(positions: Iterable[Position], **options: Any) -> pd.DataFrame:
    """Solve deals, or games under way, on every core. They must all have the same rules.

    The table has a row for each, in order, with its `verdict` and `nodes`. The options are those
    of `estimate`, such as `max_nodes`, `workers` and `out`.
    """
    import pandas as pd

    checked = of_one_game(positions, "solve_many")
    first = next(checked, None)
    if first is None:
        return pd.DataFrame({"verdict": pd.Categorical([], VERDICTS), "nodes": pd.Index([], int)})
    result = estimate(first.game, strategy="perfect", deals_from=chain([first], checked), **options)
    return result.to_pandas().drop(columns=list(ORIGINS))


def numbered_deals(
    game: Game, numbering: str, first: int | None, given: Position | None
) -> NumberedDeals:
    numbered = NumberedDeals.of(numbering, first)
    if given is None:
        return numbered
    check_position(given, "given", may_be_view=True)
    if numbered.numbering != "kabale":
        raise InputError("--given shuffles by kabale's own deal numbers: leave out --numbering")
    return Shuffles.of_view(game, as_known(given), numbered.first)


def carry_out(
    job: Job,
    options: RunOptions,
    deals_from: DealSource | CheckedDeals | None = None,
    order: str | None = None,
    numbered_cards: str | None = None,
) -> Result:
    """Reading the user's deals may take long, so all else is checked first."""
    settings = job.settings
    numbered = job.settings.deals
    if deals_from is not None and numbered.first != NUMBERINGS[numbered.numbering].first:
        raise InputError("--first chooses deals, and so does --deals-from")
    if isinstance(numbered, Shuffles):
        if deals_from is not None:
            raise InputError("--given chooses deals, and so does --deals-from")
        if settings.features and not is_opening(completed(numbered.view)):
            raise InputError("--features describes fresh deals, and the given game is under way")
    if order is not None and deals_from is None:
        raise InputError("--order says how the cards in --deals-from are arranged: give that too")
    if numbered_cards is not None and deals_from is None:
        raise InputError("--numbered-cards is for the cards in --deals-from: give that too")
    notation = Notation.of(order, numbered.numbering, numbered_cards)
    source = deals_from.source if isinstance(deals_from, CheckedDeals) else deals_from
    result = None
    try:
        with csv_output(options.csv, ROWS, inputs_of(job.strategies, source)) as csv:
            if deals_from is not None:
                own = _checked(deals_from, settings, notation)
                settings.deals = own.for_a_run(taken_names(settings))
                options.spool = own.spool
            job.strategies[0].get_ready(settings.game, options.workers, options.progress)
            run = Runner(job, options, csv).run()
            result = _result(run)
            if isinstance(run.cut_short_by, WriteError):
                raise run.cut_short_by
            if run.cut_short_by:
                raise Interrupted(result)
    except WriteError as error:
        error.result = result
        raise
    return result


def _checked(
    deals_from: DealSource | CheckedDeals, settings: Settings, notation: Notation
) -> CheckedDeals:
    if isinstance(deals_from, CheckedDeals):
        return deals_from
    (own,) = read_deals(settings.game, deals_from, notation, allow_under_way=not settings.features)
    return own


def load(folder: AnyPath) -> Estimate | Comparison | Ceiling | StrategyReview:
    """The result of a run that was stored with `out`, or of as much of it as is done."""
    from kabale._runs.store.folder import Store

    store = Store.open(as_path("folder", folder))
    manifest = store.manifest
    tally = Tally(manifest.settings, manifest.precision)
    for rows in store.unbroken():
        tally.add(rows)
    if not tally.deals:
        raise KabaleError(f"{folder} holds no deals that can be counted: run its command again")
    verified = manifest.verified >= tally.deals
    unproved = manifest.unproved if manifest.proved >= tally.deals else None
    run = Run(
        tally=tally,
        seconds=manifest.seconds,
        rows=store.reader(),
        verified=verified,
        unproved=unproved,
        version=manifest.version,
    )
    return _result(run)


def _result(run: Run) -> Result:
    return _RESULTS[run.settings.kind](run)
