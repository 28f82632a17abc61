"""`review`, of one game or of many."""

from __future__ import annotations

from typing import Any, cast, overload

from kabale._advice.review_findings import Reviews
from kabale._advice.reviewers import QUICK, checked_depth
from kabale._advice.reviews import Review, review_moves, review_playout, reviewable
from kabale._errors import InputError
from kabale._formats.checking import Moves, legal_line
from kabale._players.registry import Wanted, find_strategy
from kabale._rules.checks import check_position
from kabale._rules.game import Game, Position
from kabale._runs.api import DealSource, carry_out, numbered_deals
from kabale._runs.results.reviews import StrategyReview
from kabale._runs.spec import AnyPath, Job, RunOptions, Settings


@overload
def review(
    start: Position,
    moves: Moves | None = None,
    *,
    strategy: Wanted | None = None,
    depth: int | None = None,
    seed: int = 0,
) -> Review: ...
@overload
def review(
    start: Game,
    *,
    strategy: Wanted,
    depth: int | None = None,
    seed: int = 0,
    deals: int | None = None,
    precision: float | None = None,
    first: int | None = None,
    numbering: str = "kabale",
    workers: int | None = None,
    scheduler: Any = None,
    csv: AnyPath | None = None,
    out: AnyPath | None = None,
    given: Position | None = None,
    deals_from: DealSource | None = None,
    order: str | None = None,
    numbered_cards: str | None = None,
    progress: bool = True,
) -> StrategyReview: ...
def review(
    start: Position | Game,
    moves: Moves | None = None,
    *,
    strategy: Wanted | None = None,
    depth: int | None = None,
    seed: int = 0,
    deals: int | None = None,
    precision: float | None = None,
    first: int | None = None,
    numbering: str = "kabale",
    workers: int | None = None,
    scheduler: Any = None,
    csv: AnyPath | None = None,
    out: AnyPath | None = None,
    given: Position | None = None,
    deals_from: DealSource | None = None,
    order: str | None = None,
    numbered_cards: str | None = None,
    progress: bool = True,
) -> Review | StrategyReview:
    """Find what each decision cost and the luck of each card, without peeking.

    Args:
        start: A position, for the `Review` of one game. Or a game, such as `Klondike()`, for the
            `StrategyReview` of many.
        moves: Those of one game, as for `check`. On a view, they name the cards that they show.
        strategy: Who plays, in place of `moves`.
        depth: That of the reviewing master. By default it is 2 for one game, as in hints, and 1,
            which is quicker, for many.
        deals: How many games: by default 1,000, or all in `deals_from` or `out`.
        precision: Stop once the half-width of the cost's interval is this many points.

    The other arguments are those of `estimate`. All from `deals` on are for many games.
    """
    if not isinstance(start, Game):
        of_a_run = [deals, precision, first, scheduler, csv, out, given, deals_from]
        of_a_run += [order, numbered_cards]
        if numbering != "kabale" or any(each is not None for each in of_a_run):
            raise InputError("the options of a run are for many games: leave out the deal")
        return _review_one(start, moves, strategy, depth, seed)
    if moves is not None or strategy is None:
        raise InputError("give a strategy to review many games, or a deal and the moves of one")
    played = reviewable(find_strategy(strategy))
    depth = checked_depth(depth, QUICK)
    played.findings = Reviews.of(start, depth, has_own_deals=deals_from is not None)
    numbered = numbered_deals(start, numbering, first, given)
    settings = Settings(kind="review", game=start, deals=numbered, seed=seed)
    options = RunOptions(
        deals=deals,
        precision=precision,
        workers=workers,
        scheduler=scheduler,
        csv=csv,
        out=out,
        progress=progress,
    )
    job = Job.of(settings, [played])
    return cast(StrategyReview, carry_out(job, options, deals_from, order, numbered_cards))


def _review_one(
    start: Position, moves: Moves | None, strategy: Wanted | None, depth: int | None, seed: int
) -> Review:
    check_position(start, "review", may_be_view=strategy is None)
    if moves is not None and strategy is None:
        line, tables = legal_line(start, moves)
        return review_moves(start, tables[0], line, depth, seed)
    if moves is None and strategy is not None:
        return review_playout(start, strategy, depth, seed)
    raise InputError("give either the moves of the game to review, or a strategy to play it")
