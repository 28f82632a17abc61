"""kabale report"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import kabale
from kabale._cli.options import json_option
from kabale._cli.outputs import claim, write_page
from kabale._cli.run_options import pair_json, run_json
from kabale._outputs import REPORT

if TYPE_CHECKING:
    from kabale._runs.results.report import Report


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option("--html", "page", metavar="FILE", type=Path, help="Write a page with charts.")
@json_option
def command(folders: tuple[str, ...], page: Path | None, as_json: bool) -> None:
    """Show runs that were stored with --out.

    Runs over the same deals, such as two variants of the rules, get a paired difference.

    \b
    kabale report runs/anytime runs/stuck --html report.html
    """
    from kabale._runs.results.report import Report

    page_file = claim(page, REPORT)
    report = Report({folder: kabale.load(folder) for folder in folders})
    if page_file:
        write_page(page_file, report.html())
    click.echo(json.dumps(_as_json(report)) if as_json else report.text())


def _as_json(report: "Report") -> dict[str, Any]:
    """`game` and `rules` are those that all the runs share, or null."""
    games = [entry.result.game for entry in report.entries]
    return {
        "game": games[0].name if len({game.name for game in games}) == 1 else None,
        "rules": games[0].rules if len(set(games)) == 1 else None,
        "runs": [{"run": entry.name, **run_json(entry.result)} for entry in report.entries],
        "pairs": [pair_json(pair) for pair in report.pairs],
    }
