"""`kabale check`: referee a list of moves."""

from pathlib import Path

import click

from kabale._cli import deals, outputs
from kabale._cli.options import game_options, json_option, print_json
from kabale._formats.checking import Check
from kabale._losses.proofs import fault_in
from kabale._outputs import REPLAY
from kabale._render.replay import page
from kabale._render.tables import counted
from kabale._rules.game import Position

NOT_SHOWN = 1


@click.command("check", epilog=f'{deals.DEAL_HELP}\nMOVES is text ("draw 9C-4 AS-F"), a file or -.')
@game_options
@deals.deal_options
@click.argument("moves", required=False)
@click.option(
    "--proof", metavar="FILE", type=Path, help="In place of MOVES: check this proof of a loss."
)
@outputs.html_option
@json_option
def command(
    given: deals.Given, moves: str | None, proof: Path | None, html: Path | None, as_json: bool
) -> None:
    """Check that moves are legal and win, or that a proof shows the deal lost.

    The exit status is 0 if so, and 1 if not.
    """
    if proof and moves is None and not html:
        return _check_proof(given.in_full("--proof").position, proof, as_json)
    if proof or moves is None:
        raise click.UsageError("give either MOVES, or --proof FILE without --html")
    game = given.start.game
    page_file = outputs.claim(html, REPLAY, given.deal, moves, given.after)
    start, result = deals.follow_moves(given.position, moves, "the moves")
    if page_file:
        outputs.write_page(page_file, page(start, result.moves, given.title, _in_words(result)))
    if as_json:
        print_json(game, legal=result.legal, won=result.won, error=result.error)
    else:
        click.echo(f"{game}\n{_in_words(result)}")
    if not result.won:
        click.get_current_context().exit(NOT_SHOWN)


def _check_proof(position: Position, proof: Path, as_json: bool) -> None:
    fault = fault_in(proof, position)
    if as_json:
        print_json(position.game, proved=fault is None, error=fault)
    else:
        click.echo(position.game)
        click.echo(f"Not proved: {fault}." if fault else "Proved lost.")
    if fault:
        click.get_current_context().exit(NOT_SHOWN)


def _in_words(result: Check) -> str:
    if result.error:
        return f"Stopped at {result.error}."
    played = counted(len(result.moves), "move")
    if result.won:
        return f"Legal, and won after {played}."
    stuck = "" if result.position.legal_moves() else " No move is left."
    return f"Legal, but not won after {played}.{stuck}"
