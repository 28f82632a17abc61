"""`kabale generate`: winnable deals, with solutions and grades."""

import textwrap
from typing import Any

import click

from kabale._advice.graded_deals import DIFFICULTIES, GradedDeal, generate
from kabale._cli.options import (
    Count,
    game_options,
    json_option,
    print_json,
    progress_option,
    workers_option,
)
from kabale._cli.run_options import run_and_show
from kabale._formats.writing import json_keys
from kabale._rules.game import Game
from kabale._solving.searches import can_shorten


@click.command("generate")
@game_options
@click.option("--count", type=Count(1), default=10, help="How many deals.  [default: 10]")
@click.option("--first", type=Count(0), default=0, help="The first number to try.  [default: 0]")
@click.option(
    "--difficulty",
    type=click.Choice(DIFFICULTIES, case_sensitive=False),
    help="Keep only deals of this grade.",
)
@workers_option
@progress_option
@json_option
def command(game: Game, as_json: bool, **options: Any) -> None:
    """List winnable deals, each with its cards, a short solution, a par and a grade.

    GAME is klondike, scorpion or wasp. The grade says how often a fallible player who does not peek
    wins the deal. The rating ranks deals more finely, and higher is harder.
    """
    run_and_show(lambda: generate(game, **options), lambda found: _show(game, found, as_json))


def _show(game: Game, found: list[GradedDeal], as_json: bool) -> None:
    if not can_shorten(game):
        click.echo(
            "Under these rules, each solution is the first found, and par is high.", err=True
        )
    if as_json:
        print_json(game, deals=[_keys(each) for each in found])
    else:
        click.echo("\n\n".join([str(game), *map(_text, found)]))


def _keys(graded: GradedDeal) -> dict[str, object]:
    return {
        "deal": str(graded.deal),
        "difficulty": graded.difficulty,
        "player_rate": graded.player_rate,
        "rating": graded.rating,
        "par": graded.par,
        "moves": graded.moves,
        **json_keys(graded.position),
    }


def _text(graded: GradedDeal) -> str:
    grade = f"{graded.difficulty} (the grading player wins it {graded.player_rate:.0%} of the time)"
    solution = textwrap.fill(f"Solution: {' '.join(graded.moves)}", 88, break_on_hyphens=False)
    heading = f"Deal {graded.deal}: {grade}, rating {graded.rating:.1f}, par {graded.par}"
    return f"{heading}\n{graded.position}\n{solution}"
