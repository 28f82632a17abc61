"""`kabale deal`: show a position, or write it in another format."""

import sys

import click

from kabale._cli import deals
from kabale._cli.options import game_options, json_option, print_json
from kabale._formats.writing import FORMATS, json_keys, write_position
from kabale._render.terminal import Style, picture


@click.command("deal", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_options
@click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="How to write it.  [default: board, with upright columns on a terminal]",
)
@json_option
def command(given: deals.Given, format: str | None, as_json: bool) -> None:
    """Show a deal, or write it in another format."""
    position = given.position
    if as_json:
        written = {"text": write_position(position, format)} if format else {}
        print_json(position.game, **json_keys(position), **written)
    elif format is None and sys.stdout.isatty():
        click.echo(picture(position, Style.of(sys.stdout)))
    else:
        click.echo(write_position(position, format or "board"))
