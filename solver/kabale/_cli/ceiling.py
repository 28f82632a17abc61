"""kabale ceiling"""

from typing import Any

import click

import kabale
from kabale._cli.options import Count, game_options
from kabale._cli.run_options import plain_run_options, run_and_print
from kabale._rules.game import Game


@click.command()
@game_options
@click.option(
    "--effort",
    type=Count(0),
    default=1,
    help="From 0 to 5. Each lowers the bound, and costs ten times as much a deal.  [default: 1]",
)
@plain_run_options
def command(game: Game, as_json: bool, **options: Any) -> None:
    """Bound how often anyone can win without peeking.

    No player who does not see the face-down cards wins more often. Unless --deals says otherwise,
    it takes 10,000 deals at effort 0, then 1,000, 200, 50, 20 and 10.

    \b
    kabale ceiling klondike
    kabale ceiling scorpion --effort 2 --out runs/ceiling
    """
    run_and_print(lambda: kabale.ceiling(game, **options), as_json)
