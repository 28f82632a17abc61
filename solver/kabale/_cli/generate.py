"""`kabale generate`: winnable deals, with solutions and grades."""

from typing import Any

import click

from kabale._advice.grading import DIFFICULTIES
from kabale._cli.grade import grade_options, grades_text, warn_of_high_par
from kabale._cli.options import (
    Count,
    game_options,
    json_option,
    print_json,
    progress_option,
    workers_option,
)
from kabale._cli.run_options import csv_option, origin_json, run_and_show
from kabale._formats.writing import json_keys
from kabale._rules.game import Game
from kabale._runs.grades import GradedDeal, Record, generate

_KEYS = "difficulty", "level", "player_rate", "rating", "par", "moves"


@click.command("generate")
@game_options
@click.option("--count", type=Count(1), default=10, help="How many deals.  [default: 10]")
@click.option("--first", type=Count(0), default=0, help="The first number to try.  [default: 0]")
@click.option(
    "--difficulty",
    type=click.Choice(DIFFICULTIES, case_sensitive=False),
    help="Keep only deals of this third of the scale.",
)
@click.option("--level", type=Count(1), help="Keep only deals of this one of the --levels.")
@grade_options
@csv_option
@workers_option
@progress_option
@json_option
def command(game: Game, as_json: bool, **options: Any) -> None:
    """List winnable deals, each with its cards, its grade and a short solution.

    GAME is klondike, scorpion or wasp. They are graded as by `kabale grade`, and --fair keeps only
    those that the hints win.
    """

    def record(graded: GradedDeal) -> Record:
        keys: Record = {"deal": str(graded.deal), "verdict": "won"}
        keys |= {name: getattr(graded, name) for name in _KEYS}
        if options["fair"]:
            keys |= {"fair": True, "fair_moves": graded.fair_moves}
            keys["least_chance"] = graded.least_chance
        if not as_json:
            return keys | {"board": str(graded.position)}
        keys |= json_keys(graded.position) | {"steps": graded.steps}
        return keys | {"fair_steps": graded.fair_steps} if options["fair"] else keys

    def show(found: list[GradedDeal]) -> None:
        records = list(map(record, found))
        if as_json:
            print_json(game, **origin_json(options["first"], seed=0), deals=records)
        else:
            click.echo(grades_text(game, records, options["levels"], is_brief=bool(options["csv"])))
        warn_of_high_par(game, records)

    run_and_show(lambda: generate(game, **options), show)
