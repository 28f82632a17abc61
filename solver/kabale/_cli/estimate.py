"""kabale estimate"""

from typing import Any

import click

import kabale
from kabale._cli.options import game_options
from kabale._cli.run_options import given_options, run_and_print, run_options, strategy_option
from kabale._rules.game import Game


@click.command()
@game_options
@strategy_option
@given_options
@run_options
def command(game: Game, as_json: bool, **options: Any) -> None:
    """Measure how often a game can be won.

    GAME is klondike, scorpion or wasp. Unless --strategy says otherwise, the solver plays, and it
    knows every card. Ctrl-C prints the result so far.

    \b
    kabale estimate scorpion --deals 1e6
    kabale estimate klondike --draw 1 --precision 0.5 --out runs/draw1
    kabale estimate klondike --given 42 --after 5S-7 --strategy master
    """
    run_and_print(lambda: kabale.estimate(game, **options), as_json)
