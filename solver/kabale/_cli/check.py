"""`kabale check`: referee a list of moves."""

from pathlib import Path

import click

from kabale._cli import deals, outputs
from kabale._cli.options import game_options, json_option, print_json
from kabale._render.replay import page
from kabale._render.tables import counted
from kabale._rules.game import Game
from kabale._rules.referee import Check

NOT_A_WIN = 1


@click.command("check", epilog=f'{deals.DEAL_HELP}\nMOVES is text ("draw 9C-4 AS-F"), a file or -.')
@game_options
@deals.deal_argument
@click.argument("moves")
@deals.after_option
@deals.order_option
@outputs.html_option
@json_option
def command(
    game: Game,
    deal: str,
    moves: str,
    after: str | None,
    order: str | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Check that moves are legal and win.

    The exit status is 0 if they do, and 1 if they do not.
    """
    deals.one_standard_input(deal, moves, after)
    outputs.check_page_path(html, deal, moves, after)
    given = deals.read_given(game, deal, after, order, allow_unseen=True)
    start, result = deals.follow_moves(given.position, moves, "the moves")
    if html:
        outputs.write_page(html, page(start, result.moves, given.title, _in_words(result)))
    if as_json:
        print_json(game, legal=result.legal, won=result.won, error=result.error)
    else:
        click.echo(f"{game}\n{_in_words(result)}")
    if not result.won:
        click.get_current_context().exit(NOT_A_WIN)


def _in_words(result: Check) -> str:
    if result.error:
        return f"Stopped at {result.error}."
    played = counted(len(result.moves), "move")
    if result.won:
        return f"Legal, and won after {played}."
    stuck = "" if result.position.legal_moves() else " No move is left."
    return f"Legal, but not won after {played}.{stuck}"
