"""kabale report"""

import json
from pathlib import Path

import click

import kabale
from kabale._cli.options import json_option
from kabale._cli.outputs import claim, write_page
from kabale._cli.review import review_json
from kabale._cli.run_options import pair_json, run_json
from kabale._errors import InputError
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
    runs = {folder: kabale.load(folder) for folder in folders}
    played = {
        name: run
        for name, run in runs.items()
        if isinstance(run, kabale.Estimate | kabale.Comparison)
    }
    others = [name for name in runs if name not in played]
    if page_file and others:
        kind = runs[others[0]]._run.settings.kind
        raise InputError(f"{others[0]} holds a {kind}, which has no page: leave out --html")
    report = Report(played)
    if page_file:
        write_page(page_file, report.html())
    if not as_json:
        texts = [report.text()] if played else []
        click.echo("\n\n".join(texts + [str(runs[name]) for name in others]))
        return
    games = [result.game for result in runs.values()]
    shared = {
        "game": games[0].name if len({game.name for game in games}) == 1 else None,
        "rules": games[0].rules if len(set(games)) == 1 else None,
    }
    rows = [
        {"run": name}
        | (review_json(run) if isinstance(run, kabale.StrategyReview) else run_json(run))
        for name, run in runs.items()
    ]
    click.echo(json.dumps({**shared, "runs": rows, "pairs": list(map(pair_json, report.pairs))}))
