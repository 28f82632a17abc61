"""`kabale solve`: say whether a position can be won, and how."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from kabale._advice.mistakes import Mistake, mistake_in_words, trace_loss
from kabale._cli import deals, outputs
from kabale._cli.options import game_options, json_option, max_nodes_option, print_json
from kabale._render.replay import page
from kabale._render.steps import steps_of, steps_text
from kabale._render.terminal import Style, picture
from kabale._rules.game import Game
from kabale._solving.solution import Solution, solve


@click.command("solve", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_argument
@deals.after_option
@deals.order_option
@max_nodes_option
@outputs.html_option
@json_option
def command(
    game: Game,
    deal: str,
    after: str | None,
    order: str | None,
    max_nodes: int,
    html: Path | None,
    as_json: bool,
) -> None:
    """Find a win, or prove that there is none.

    The solver knows every card. If a move of --after threw a win away, it names that move.
    """
    outputs.check_page_path(html, deal, after)
    given = deals.read_given(game, deal, after, order)
    solution = solve(given.position, max_nodes=max_nodes)
    mistake, remark = _explain(given, solution, max_nodes)
    if html:
        # A lost game has no line to play, so its page plays the moves that led there.
        shown = (given.position, solution.moves) if solution.moves else (given.start, given.played)
        outcome = f"{solution._headline} {remark}".strip()
        outputs.write_page(html, page(*shown, given.title, outcome))
    if not as_json:
        _print(solution, remark)
        return
    print_json(
        game,
        verdict=solution.verdict,
        moves=solution.moves,
        nodes=solution.nodes,
        seconds=solution.seconds,
        mistake=mistake and asdict(mistake),
    )
    if solution.verdict == "unknown":
        click.echo(remark, err=True)


def _explain(given: deals.Given, solution: Solution, max_nodes: int) -> tuple[Mistake | None, str]:
    """The move that lost the game, if there is one, and a remark to go with the verdict."""
    if solution.verdict == "unknown":
        return None, f"Raise the limit to settle it, as in --max-nodes {10 * max_nodes}."
    if solution.verdict == "won" or not given.played:
        return None, ""
    mistake, start = trace_loss(given.start, given.played, max_nodes, end=solution)
    if mistake:
        return mistake, mistake_in_words(mistake)
    if start.verdict == "lost":
        return None, "It was lost before the first move, so no move is to blame."
    return None, "Whether it could be won before these moves is unknown: raise --max-nodes."


def _print(solution: Solution, remark: str) -> None:
    style = Style.of(sys.stdout)
    click.echo(solution.position.game)
    if sys.stdout.isatty():
        click.echo(f"\n{picture(solution.position, style)}\n")
    click.echo(steps_text(solution._headline, steps_of(solution.position, solution.moves), style))
    if remark:
        click.echo(remark)
