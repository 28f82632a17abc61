"""`kabale solve`: say whether a position can be won, and how."""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from kabale._advice.mistakes import Mistake, mistake_in_words, trace_loss
from kabale._cli import deals, outputs
from kabale._cli.options import game_options, json_option, max_nodes_option, print_json
from kabale._errors import Interrupted
from kabale._render.replay import page
from kabale._render.steps import steps_of, steps_text
from kabale._render.terminal import Style, picture
from kabale._rules.game import Game
from kabale._solving.most_cards import MostCards, most_cards
from kabale._solving.solution import Solution, shorten, solve


@click.command("solve", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_argument
@deals.after_option
@deals.order_option
@click.option("--shortest", is_flag=True, help="Go on until the win is proved to be the shortest.")
@click.option(
    "--most-cards",
    "wants_cards",
    is_flag=True,
    help="If there is no win, find the most cards that can reach the foundations.",
)
@max_nodes_option
@outputs.html_option
@json_option
def command(
    game: Game,
    deal: str,
    after: str | None,
    order: str | None,
    shortest: bool,
    wants_cards: bool,
    max_nodes: int,
    html: Path | None,
    as_json: bool,
) -> None:
    """Find a short win, or prove that there is none.

    The solver knows every card. If a move of --after threw a win away, it names that move.
    """
    outputs.check_page_path(html, deal, after)
    given = deals.read_given(game, deal, after, order)
    solution = solve(given.position, max_nodes=max_nodes)
    cards = None
    if wants_cards and solution.verdict != "won":
        cards = most_cards(given.position, max_nodes=max_nodes)
        moves = cards.moves if cards.verdict == "won" else []
        solution = replace(solution, verdict=cards.verdict, moves=moves)
    mistake, remark = _explain(given, solution, max_nodes)
    interruption = None
    try:
        solution = _shortened(solution, max_nodes, shortest)
    except Interrupted as error:
        solution, interruption = error.result, error
    shown = cards if cards and solution.verdict != "won" else solution
    advice = "" if interruption else _advice(shown, shortest, max_nodes)
    remark = f"{remark} {advice}".strip()
    if html:
        # With no line to play, the page plays the moves that led there.
        line = (given.position, shown.moves) if shown.moves else (given.start, given.played)
        outputs.write_page(html, page(*line, given.title, f"{shown._headline} {remark}".strip()))
    if as_json:
        print_json(game, **_keys(solution, mistake), **(_cards_keys(shown) if wants_cards else {}))
        if advice:
            click.echo(advice, err=True)
    else:
        _print(shown, remark)
    if interruption:
        raise interruption


def _shortened(solution: Solution, max_nodes: int, to_the_end: bool) -> Solution:
    """A proof may take long, so it says at once that the deal is won, and then how it is going."""
    said = ""

    def report(so_far: Solution) -> None:
        nonlocal said
        news = f"Best so far: {so_far.length} moves. No win takes fewer than {so_far.lower_bound}."
        if to_the_end and not so_far.shortest and news != said:
            click.echo(said := news, err=True)

    if to_the_end and solution.verdict == "won":
        click.echo(f"Won. Looking for a win of fewer than {solution.length} moves.", err=True)
    return shorten(solution, max_nodes, to_the_end, report)


def _advice(found: Solution | MostCards, wants_shortest: bool, max_nodes: int) -> str:
    """What to do if the node limit has left the question open."""
    if isinstance(found, MostCards):
        is_settled = found.cards == found.upper_bound
    else:
        is_proved = found.shortest or not wants_shortest
        is_settled = is_proved if found.verdict == "won" else found.verdict == "lost"
    return (
        "" if is_settled else f"Raise the limit to settle it, as in --max-nodes {10 * max_nodes}."
    )


def _keys(solution: Solution, mistake: Mistake | None) -> dict[str, object]:
    names = ["verdict", "moves", "nodes", "seconds"]
    names += ["length", "lower_bound", "shortest"] if solution.verdict == "won" else []
    keys = {name: getattr(solution, name) for name in names}
    return {**keys, "mistake": mistake and asdict(mistake)}


def _cards_keys(best: Solution | MostCards) -> dict[str, object]:
    cards, upper_bound = (best.cards, best.upper_bound) if isinstance(best, MostCards) else (52, 52)
    return {"cards": cards, "upper_bound": upper_bound, "best_line": best.moves}


def _explain(given: deals.Given, solution: Solution, max_nodes: int) -> tuple[Mistake | None, str]:
    """The move that lost the game, if there is one, and a remark to go with the verdict."""
    if solution.verdict != "lost" or not given.played:
        return None, ""
    mistake, start = trace_loss(given.start, given.played, max_nodes, end=solution)
    if mistake:
        return mistake, mistake_in_words(mistake)
    if start.verdict == "lost":
        return None, "It was lost before the first move, so no move is to blame."
    return None, "Whether it could be won before these moves is unknown: raise --max-nodes."


def _print(solution: Solution | MostCards, remark: str) -> None:
    style = Style.of(sys.stdout)
    click.echo(solution.position.game)
    if sys.stdout.isatty():
        click.echo(f"\n{picture(solution.position, style)}\n")
    click.echo(steps_text(solution._headline, steps_of(solution.position, solution.moves), style))
    if remark:
        click.echo(remark)
