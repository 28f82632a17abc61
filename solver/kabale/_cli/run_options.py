"""The options that `estimate` and `compare` share, and how their results are printed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import kabale
from kabale._cli.options import Command, Count, json_option, max_nodes_option, print_json
from kabale._errors import Interrupted

if TYPE_CHECKING:
    from kabale import Comparison, Difference, Estimate

_SCORE_KEYS = ("mean_cards", "cards_interval", "vegas", "vegas_interval")
_RUN_OPTIONS = [
    click.option("--deals", type=Count(1), help="How many deals, such as 1e6.  [default: 10,000]"),
    click.option("--first", type=Count(0), help="The first deal number.  [default: 0]"),
    click.option(
        "--numbering",
        metavar="NAME",
        default="kabale",
        help="Use another program's deal numbers, such as solvitaire.",
    ),
    max_nodes_option,
    click.option(
        "--seed", type=Count(0), default=0, help="For strategies that use chance.  [default: 0]"
    ),
    click.option("--workers", type=Count(1), help="How many cores to use.  [default: all]"),
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster."),
    click.option("--csv", metavar="FILE", help="Write a row a deal to this file."),
    click.option("--out", metavar="DIR", help="Store the run here. The same command resumes it."),
    click.option(
        "--retry-unknown",
        is_flag=True,
        help="Settle a stored run's unknown deals with a larger --max-nodes.",
    ),
    click.option("--verify", is_flag=True, help="Replay every win, and prove the solver's losses."),
    click.option(
        "--score", is_flag=True, help="Also count the cards that come home, and the Vegas return."
    ),
    click.option("--no-progress", "progress", flag_value=False, default=True, help="Hide the bar."),
    json_option,
]


def run_options(command: Command) -> Command:
    """Add the options. All but `as_json` are keyword arguments of `kabale.estimate`."""
    for option in reversed(_RUN_OPTIONS):
        command = option(command)
    return command


def run_and_print(work: Callable[[], Estimate | Comparison], as_json: bool) -> None:
    """Print the result of a run, or after Ctrl-C the result so far."""
    try:
        with redirect_stdout(sys.stderr):  # a user's strategy may print
            result = work()
    except Interrupted as interruption:
        _print(interruption.result, as_json)
        raise
    _print(result, as_json)


def _print(result: Estimate | Comparison, as_json: bool) -> None:
    if not as_json:
        click.echo(str(result))
        return
    print_json(result.game, **result_json(result))
    for remark in result._run.caveats():
        click.echo(remark, err=True)


def result_json(result: Estimate | Comparison) -> dict[str, Any]:
    """The keys of a result, besides `game` and `rules`."""
    if isinstance(result, kabale.Estimate):
        return {
            "strategy": result.strategy,
            "numbering": result.numbering,
            "first": str(result.first),
            "deals": result.deals,
            "won": result.won,
            "lost": result.lost,
            "unknown": result.unknown,
            "rate": result.rate if result.deals else None,
            "interval": result.interval,
            "nodes": result.nodes,
            "seconds": result.seconds,
            **({} if result.certified is None else {"certified": result.certified}),
            **{
                key: getattr(result, key) for key in _SCORE_KEYS if result._run.tally.settings.score
            },
        }
    strategies = [
        {
            "game": each.game.name,
            "rules": each.game.rules,
            **result_json(each),
            "share_of_winnable": each.share_of_winnable,
            "share_interval": each.share_interval,
        }
        for each in result.strategies
    ]
    return {"strategies": strategies, "pairs": [pair_json(pair) for pair in result.pairs]}


def pair_json(pair: Difference) -> dict[str, Any]:
    keys = {**asdict(pair), "difference": pair.difference if pair.deals else None}
    if pair.cards_difference is None:
        del keys["cards_difference"], keys["cards_interval"], keys["vegas_difference"]
    return keys
