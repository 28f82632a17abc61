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
        written = {"text": _written(given, format)} if format else {}
        print_json(position.game, **json_keys(position), **written)
    elif format is None and sys.stdout.isatty():
        click.echo(given.with_rules(picture(position, Style.of(sys.stdout))))
    else:
        click.echo(_written(given, format or "board"))


def _written(given: deals.Given, format: str) -> str:
    """Other programs' formats have no place for the rules."""
    text = write_position(given.position, format)
    if format == "board":
        return given.with_rules(text)
    if given.states_rules:
        flags = " ".join(given.position.game._flags())
        click.echo(f"The {format} format holds no rules, so give {flags} with it.", err=True)
    return text
