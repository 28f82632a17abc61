"""`kabale play`: a card table in the browser."""

import os
import threading
import webbrowser
from functools import partial

import click
from click.core import ParameterSource

from kabale._cli import deals
from kabale._cli.options import game_options, json_option, print_json
from kabale._errors import InputError
from kabale._rules.game import Game

PORT = 5252


@click.command("play", epilog=deals.DEAL_HELP)
@partial(game_options, default="klondike")
@click.argument("deal", required=False)
@deals.after_option
@deals.order_option
@deals.numbered_cards_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    metavar="N",
    help=f"0 takes a free one. The browser keeps your games by port.  [default: {PORT}]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@json_option
def command(
    game: Game,
    deal: str | None,
    after: str | None,
    order: str | None,
    numbered_cards: str | None,
    port: int,
    no_browser: bool,
    as_json: bool,
) -> None:
    """Play in the browser, with hints, or follow a real game.

    Without DEAL, the table takes up your unfinished game or deals a new one. Ctrl-C closes it.
    """
    from kabale._web import dealing, server

    if deal is not None:
        given = deals.read_given(game, deal, after, order, numbered_cards)
        played = dealing.taken_up(deal, given.typed, given.start, given.played)
        app = server.application(lambda: played, "deal")
    elif after or order or numbered_cards:
        raise InputError("--numbered-cards, --after and --order need a DEAL")
    else:
        source = click.get_current_context().get_parameter_source("game")
        is_chosen = source is not ParameterSource.DEFAULT or game._flags()
        resumes: server.Resumes = "rules" if is_chosen else "any"
        app = server.application(partial(dealing.at_random, game), resumes)
    listener = server.listen(app, port)
    address = f"http://{server.HOST}:{listener.port}/"
    if as_json:
        print_json(game, address=address)
    else:
        click.echo(address)
    click.echo("The table is open. Ctrl-C closes it, and the browser keeps the game.", err=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    listener.serve_forever()
    os._exit(0)  # there is nothing to save, so wait for no search or compiler
