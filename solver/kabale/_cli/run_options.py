"""The options that the commands of runs share, and how their results are printed."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

import click

import kabale
from kabale._cli.deals import after_option, numbered_cards_option, order_option, read_given
from kabale._cli.options import (
    Command,
    Count,
    json_option,
    max_nodes_option,
    progress_option,
    seed_option,
    workers_option,
)
from kabale._errors import InputError, Interrupted
from kabale._outputs import WriteError
from kabale._rules.game import Game
from kabale._rules.unseen import as_known
from kabale._version import __version__

if TYPE_CHECKING:
    from kabale import Ceiling, Comparison, Difference, Estimate

Result = TypeVar("Result")

_KEYS = "strategy numbering deals won lost unknown circles rate interval nodes seconds"
_CEILING_KEYS = "bound interval all_seeing deals effort method seconds"
_SCORE_KEYS = "mean_cards cards_interval vegas vegas_interval"
_SHARE_KEYS = "share_of_winnable share_interval"


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda done, add: add(done), options[::-1], command)


csv_option = click.option("--csv", metavar="FILE", help="Write the table of results here.")
deals_from_option = click.option(
    "--deals-from",
    metavar="FILE",
    help="Your own deals: a table, one on each line, or boards with blank lines between.",
)
numbering_option = click.option(
    "--numbering",
    metavar="NAME",
    default="kabale",
    help="Use another program's deal numbers, such as solvitaire.",
)
working_options = together(
    max_nodes_option,
    seed_option,
    workers_option,
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster."),
    csv_option,
    click.option("--out", metavar="DIR", help="Store the run here. The same command resumes it."),
    progress_option,
    json_option,
)
plain_run_options = together(
    click.option("--deals", type=Count(1), help="How many deals, such as 1e6.  [default: 10,000]"),
    click.option(
        "--precision",
        metavar="POINTS",
        type=float,
        help="Go on until the interval's half-width is this many percentage points.",
    ),
    click.option("--first", type=Count(0), help="The first deal number.  [default: 0]"),
    numbering_option,
    working_options,
)
"""Those that suit a run that plays no games too."""
run_options = together(
    plain_run_options,
    deals_from_option,
    order_option,
    numbered_cards_option,
    click.option(
        "--retry-unknown",
        is_flag=True,
        help="Settle a stored run's unknown deals with a larger --max-nodes.",
    ),
    click.option("--verify", is_flag=True, help="Replay every win, and prove the solver's losses."),
    click.option(
        "--score", is_flag=True, help="Also count the cards that come home, and the Vegas return."
    ),
    click.option("--features", is_flag=True, help="Add columns that describe each deal."),
)
"""All but `as_json` are keyword arguments of `kabale.estimate`."""
strategy_option = click.option(
    "--strategy",
    metavar="NAME",
    default="perfect",
    help="Who plays: a built-in name, file.py:name or module:name.  [default: perfect]",
)


def given_options(command: Command) -> Command:
    """Add --given and --after below `game_options`, and hand the command the view as `given`."""

    @click.option(
        "--given",
        "deal",
        metavar="DEAL",
        help="Play the shuffles of a board's ?? cards, or of what has not been seen of a deal.",
    )
    @after_option
    @functools.wraps(command)
    def with_view(game: Game, deal: str | None, after: str | None, **options: Any) -> None:
        if deal is not None:
            notation = options.pop("order"), options.pop("numbered_cards")
            view = read_given(game, deal, after, *notation).view
            options["given"] = view
            if as_known(view) != view:
                raise InputError("--given: no card is left unknown, so ask `kabale solve`")
        elif after is not None:
            raise InputError("--after plays moves on the position of --given: give that too")
        command(game, **options)

    return with_view


def run_and_show(work: Callable[[], Result], show: Callable[[Result], None]) -> None:
    """Show the result of a run, or the result so far after Ctrl-C or a failed write."""
    try:
        with redirect_stdout(sys.stderr):  # a user's strategy may print
            result = work()
    except (Interrupted, WriteError) as stop:
        if stop.result is not None:
            show(stop.result)
        raise
    show(result)


def run_and_print(work: Callable[[], Estimate | Comparison | Ceiling], as_json: bool) -> None:
    def show(result: Estimate | Comparison | Ceiling) -> None:
        if as_json:
            click.echo(json.dumps(run_json(result)))
            for remark in result._run.caveats():
                click.echo(remark, err=True)
        else:
            click.echo(str(result))

    run_and_show(work, show)


def origin_json(first: int, seed: int, version: str = __version__) -> dict[str, Any]:
    """With the rules, these keys trace a run. A deal's number is text, as it may have 64 bits."""
    return {"version": version, "first": str(first), "seed": seed}


def run_json(result: Estimate | Comparison | Ceiling) -> dict[str, Any]:
    settings = result._run.settings
    keys: dict[str, Any] = {"game": result.game.name, "rules": result.game.rules}
    keys |= origin_json(settings.deals.first, settings.seed, result._run.version)
    if isinstance(result, kabale.Comparison):
        strategies = [run_json(each) | _named(each, _SHARE_KEYS) for each in result.strategies]
        return {**keys, "strategies": strategies, "pairs": list(map(pair_json, result.pairs))}
    if isinstance(result, kabale.Ceiling):
        keys |= _named(result, _CEILING_KEYS)
        return keys if result.deals else keys | {"bound": None, "all_seeing": None}
    keys |= _named(result, _KEYS)
    if not result.deals:
        keys["rate"] = None
    if result.certified is not None:
        keys["certified"] = result.certified
    if settings.score:
        keys |= _named(result, _SCORE_KEYS)
    return keys


def _named(result: Estimate | Ceiling, attributes: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in attributes.split()}


def pair_json(pair: Difference) -> dict[str, Any]:
    keys = {**asdict(pair), "difference": pair.difference if pair.deals else None}
    del keys["_has_unknown"]
    if pair.cards_difference is None:
        del keys["cards_difference"], keys["cards_interval"], keys["vegas_difference"]
    return keys
