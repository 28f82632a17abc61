"""kabale report"""

import json
from pathlib import Path

import click

import kabale
from kabale._cli.options import json_option
from kabale._cli.outputs import claim, write_page
from kabale._cli.run_options import pair_json, run_json
from kabale._outputs import REPORT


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
    if not as_json:
        click.echo(report.text())
        return
    games = [result.game for result in report.runs.values()]
    shared = {
        "game": games[0].name if len({game.name for game in games}) == 1 else None,
        "rules": games[0].rules if len(set(games)) == 1 else None,
    }
    runs = [{"run": name, **run_json(result)} for name, result in report.runs.items()]
    click.echo(json.dumps({**shared, "runs": runs, "pairs": list(map(pair_json, report.pairs))}))
