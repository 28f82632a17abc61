"""`kabale hint`: the best move for a player who does not peek."""

from dataclasses import asdict

import click

from kabale._advice.hints import hint_for
from kabale._cli import deals
from kabale._cli.options import game_options, json_option, print_json, samples_option, seed_option
from kabale._errors import InputError
from kabale._solving.samples import DEFAULT_SAMPLES

_KEYS = ("win_chance", "exact", "winnable", "best", "why", "samples", "outlook")


@click.command("hint", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_options
@samples_option
@seed_option
@click.option("--goal", hidden=True)
@json_option
def command(
    given: deals.Given, samples: int | None, seed: int, goal: str | None, as_json: bool
) -> None:
    """Find the best move and the chance of winning, without peeking.

    A board may have ?? for each card that you do not know. To follow a real game, name the
    cards that each move shows: --after "KS-1=6D draw=4H/9H/3C".
    """
    if goal is not None:
        raise InputError("a hint plays only for a win: solve takes --goal, and needs every card")
    hint = hint_for(given.view, samples or DEFAULT_SAMPLES, seed)
    if as_json:
        moves = list(map(asdict, hint.moves))
        print_json(hint.view.game, **{name: getattr(hint, name) for name in _KEYS}, moves=moves)
    else:
        click.echo(hint)
