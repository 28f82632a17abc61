"""kabale sweep"""

import json
import re
from itertools import product
from pathlib import Path
from typing import Any

import click

from kabale._cli.options import RULE_OPTIONS, make_game, rule_help, rule_type, usual_value
from kabale._cli.outputs import claim, write_page
from kabale._cli.run_options import (
    origin_json,
    run_and_show,
    run_json,
    run_options,
    strategy_option,
)
from kabale._outputs import REPORT
from kabale._rules.options import Option

_RANGE = re.compile(r"([0-9]{1,2}) *(?:-|\.\.) *([0-9]{1,2})")
_NO_LIMIT = ("none", "unlimited", "inf")


class _Values(click.ParamType):  # type: ignore[type-arg]
    """The values of one rule, with commas between them. For a switch, whether it is given."""

    name = "list"

    def __init__(self, rule: str, option: Option) -> None:
        self._option = option
        self._usual = usual_value(rule)

    def convert(self, value: Any, param: Any, ctx: Any) -> tuple[Any, ...]:
        values: list[Any] = []
        for word in (each.strip().lower() for each in value.split(",")):
            ends = _RANGE.fullmatch(word) if self._option.takes == "count" else None
            if ends and int(ends[1]) <= int(ends[2]):
                values += range(int(ends[1]), int(ends[2]) + 1)
            elif word in _NO_LIMIT and self._usual is None:
                values.append(None)
            elif self._option.takes == "nothing":
                values.append(click.BOOL.convert(word, param, ctx) != self._usual)
            else:
                values.append(rule_type(self._option).convert(word, param, ctx))
        return tuple(dict.fromkeys(values))


def _rule_lists(command: Any) -> Any:
    for rule, option in reversed(RULE_OPTIONS.items()):
        form: dict[str, Any] = {"metavar": "LIST"}
        if option.takes == "nothing":
            form = {"metavar": "[yes,no]", "is_flag": False, "flag_value": "yes"}
        add = click.option(
            option.flag, rule, type=_Values(rule, option), help=rule_help(rule), **form
        )
        command = add(command)
    return command


@click.command()
@click.argument("game")
@_rule_lists
@strategy_option
@click.option("--html", metavar="FILE", type=Path, help="Write a page with a chart.")
@run_options
def command(game: str, html: Path | None, as_json: bool, **options: Any) -> None:
    """Estimate the win rate under every combination of some rules.

    GAME is klondike, scorpion or wasp. Each rule takes a list with commas, in which 1-7 is a
    range and none is no limit. All the runs play the same deals. --out gets a folder for each.

    \b
    kabale sweep klondike --draw 1,3 --passes 1,3,none --csv rates.csv
    kabale sweep scorpion --hidden 4x3,3x3 --keep-suits yes,no --html chart.html
    """
    from kabale._runs.results.report import Report
    from kabale._runs.sweeps import Sweep

    flags = {rule: options.pop(rule) for rule in RULE_OPTIONS}
    lists = {rule: values for rule, values in flags.items() if values}
    games = [
        make_game(game, dict(zip(lists, each, strict=True))) for each in product(*lists.values())
    ]
    page = claim(html, REPORT)

    def show(sweep: Sweep) -> None:
        runs = list(map(run_json, sweep.runs))
        keys: dict[str, Any] = {
            "game": games[0].name,
            "rules": games[0].rules if len(games) == 1 else None,
        }
        keys |= origin_json(sweep.runs[0].first, options["seed"])
        if as_json:
            click.echo(json.dumps({**keys, "runs": runs}))
            for remark in sweep.remarks():
                click.echo(remark, err=True)
        else:
            click.echo(str(sweep))
        played = {sweep.label(run.game): run for run in sweep.runs if run.deals}
        if page and played:
            write_page(page, Report(played, are_paired=False).html())

    run_and_show(lambda: Sweep.run(games, page, **options), show)
