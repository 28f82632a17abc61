"""kabale compare"""

from typing import Any

import click

import kabale
from kabale._cli.options import game_options
from kabale._cli.run_options import given_options, run_and_print, run_options
from kabale._rules.game import Game


@click.command()
@game_options
@click.argument("strategies", metavar="[STRATEGY]...", nargs=-1)
@click.option(
    "--no-solver",
    "solver",
    flag_value=False,
    default=True,
    help="Do not find out which deals can be won, which takes longer than quick strategies do.",
)
@given_options
@run_options
def command(game: Game, strategies: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Play the same deals with several strategies.

    GAME is klondike, scorpion or wasp. A STRATEGY is a built-in name, or a function of your own as
    file.py:name or module:name. The default is greedy, tips and perfect. --precision is that of
    the differences.

    \b
    kabale compare scorpion --deals 1e5
    kabale compare klondike greedy mine.py:careful
    kabale compare klondike tips weights:reveals=10,to_foundation=1 --no-solver
    """
    if strategies:
        options["strategies"] = strategies
    run_and_print(lambda: kabale.compare(game, **options), as_json)
