"""`kabale solve`: say whether a position can be won, and how."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import click

from kabale._advice.exploring import Exploration, explore
from kabale._advice.losses import Loss, reason_keys
from kabale._cli import deals, outputs
from kabale._cli.options import (
    game_options,
    json_option,
    max_nodes_option,
    print_json,
    samples_option,
    seed_option,
)
from kabale._errors import InputError, Interrupted
from kabale._losses.proofs import Prover, check_provable
from kabale._outputs import PROOF, REPLAY, Output
from kabale._render.replay import page
from kabale._render.steps import steps_of, steps_text
from kabale._render.tables import counted
from kabale._render.terminal import Style, picture
from kabale._rules.game import Game
from kabale._rules.unseen import is_certain
from kabale._solving.borrowing import stoppably
from kabale._solving.methods import load
from kabale._solving.scores import MostCards, most_cards
from kabale._solving.searches import can_shorten, search_for, shortening_for
from kabale._solving.solution import Solution, shorten, solve
from kabale._stopping import StopFlag


@click.command("solve", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_options
@click.option("--shortest", is_flag=True, help="Go on until the win is proved to be the shortest.")
@click.option(
    "--most-cards",
    "wants_cards",
    is_flag=True,
    help="If there is no win, find the most cards that can reach the foundations.",
)
@click.option("--strategy", metavar="NAME", help="Show the game that this strategy plays.")
@samples_option
@seed_option
@max_nodes_option
@outputs.html_option
@click.option(
    "--proof",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="If the game is lost, write a proof that a small program can check.",
)
@json_option
def command(
    given: deals.Given,
    shortest: bool,
    wants_cards: bool,
    strategy: str | None,
    samples: int | None,
    seed: int,
    max_nodes: int,
    html: Path | None,
    proof: Path | None,
    as_json: bool,
) -> None:
    """Find a short win, or prove that there is none.

    It says why a game is lost, and which move of --after lost it.

    On a board with ?? for each card that you do not know, it says whether the game can still be
    won, how many moves to take back, and what to play up to the next unknown card. Name that
    card, and ask again.
    """
    game = given.start.game
    page_file = outputs.claim(html, REPLAY, given.deal, given.after)
    proof_file = outputs.claim(proof, PROOF, given.deal, given.after)
    if strategy is not None and (shortest or wants_cards or proof):
        raise InputError("--strategy goes with none of --shortest, --most-cards and --proof")
    if shortest:
        shortening_for(game)  # which refuses other rules before any work is done
    if proof:
        check_provable(game)
    flags = {"--strategy": strategy, "--shortest": shortest, "--most-cards": wants_cards}
    flags |= {"--proof": bool(proof), "--html": bool(html)}
    if not (is_certain(given.start) or any(flags.values())):
        return _explore(given, samples, seed, as_json)
    given = given.in_full(next(filter(flags.get, flags), "solve"))
    if strategy is not None:
        from kabale._cli.playouts import show_game

        return show_game(given, strategy, seed, max_nodes, page_file, as_json)
    _compile_beside(game)
    solution, cards = solve(given.position, max_nodes=max_nodes), None
    if wants_cards and solution.verdict != "won":
        cards = most_cards(given.position, max_nodes=max_nodes)
        moves = cards.moves if cards.verdict == "won" else []
        solution = replace(solution, verdict=cards.verdict, moves=moves)
    loss, interruption = Loss.of(given.start, given.played, solution, max_nodes), None
    try:
        solution = _shortened(solution, max_nodes, shortest)
    except Interrupted as error:
        solution, interruption = error.result, error
    shown = cards if cards and solution.verdict != "won" else solution
    advice = [] if interruption else _advice(shown, shortest, max_nodes)
    if page_file:
        outputs.write_page(page_file, _page(given, shown, loss, advice))
    keys = _keys(solution) | loss.keys() | (_cards_keys(shown) if wants_cards else {})
    if proof_file:
        keys["proved"] = _write_proof(proof_file, solution, max_nodes)
    is_view = given.typed._has_unseen and solution.verdict != "unknown"
    step = explore(given.start, given.played) if is_view and not interruption else None
    if step:
        keys = _step_keys(given, step) | keys | ({"moves": step.moves} if step.undo else {})
    if as_json:
        print_json(game, **keys)
        for line in advice:
            click.echo(line, err=True)
    else:
        _print(shown, loss, advice)
        if step and step.undo:
            _print_step(given, step, step.advice)
    if interruption:
        raise interruption


def _compile_beside(game: Game) -> None:
    """While the search is first compiled, another core compiles that for short wins."""
    is_first = load("_engine.compiler:will_be_kept")(search_for(game).load().entry)
    if is_first and can_shorten(game) and (os.cpu_count() or 1) > 1:
        script = "import kabale, kabale._solving.searches as s\n"
        script += f"s.shortener_for(kabale.{game!r}, 1, None)"
        helper = subprocess.Popen([sys.executable, "-Pc", script], stderr=subprocess.DEVNULL)
        click.get_current_context().with_resource(helper)
        click.get_current_context().call_on_close(helper.kill)


def _explore(given: deals.Given, samples: int | None, seed: int, as_json: bool) -> None:
    step = explore(given.start, given.played, samples=samples, seed=seed)
    if as_json:
        print_json(given.start.game, **_step_keys(given, step), reason=reason_keys(step.reason))
        return
    click.echo(given.start.game)
    reason = step.reason._plain if step.reason else ""
    _print_step(given, step, " ".join(filter(None, [step.standing, reason, step.advice])))


def _step_keys(given: deals.Given, step: Exploration) -> dict[str, object]:
    names = "verdict", "winnable", "winnable_interval", "undo", "moves", "hopeless"
    keys = {name: getattr(step, name) for name in names}
    return keys | {"lost_from_start": step._is_lost_from_start, "board": str(given.start)}


def _print_step(given: deals.Given, step: Exploration, headline: str) -> None:
    style = Style.of(sys.stdout)
    click.echo(steps_text(style.spell(headline), steps_of(step.position, step.moves), style))
    if step.undo and given.start != given.typed and not is_certain(given.start):
        note = "So that the cards you have seen stay known, start from this board next time:"
        click.echo(f"\n{note}\n\n{given.start}", err=True)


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


def _advice(found: Solution | MostCards, wants_shortest: bool, max_nodes: int) -> list[str]:
    """What to do if the node limit has left the question open."""
    if isinstance(found, MostCards):
        is_settled = found.cards == found.upper_bound
    else:
        is_proved = found.shortest or not wants_shortest
        is_settled = is_proved if found.verdict == "won" else found.verdict == "lost"
    return (
        [] if is_settled else [f"Raise the limit to settle it, as in --max-nodes {10 * max_nodes}."]
    )


def _keys(solution: Solution) -> dict[str, object]:
    names = ["verdict", "moves", "nodes", "seconds"]
    names += ["length", "lower_bound", "shortest"] if solution.verdict == "won" else []
    return {name: getattr(solution, name) for name in names}


def _cards_keys(best: Solution | MostCards) -> dict[str, object]:
    cards, upper_bound = (best.cards, best.upper_bound) if isinstance(best, MostCards) else (52, 52)
    return {"cards": cards, "upper_bound": upper_bound, "best_line": best.moves}


def _page(given: deals.Given, found: Solution | MostCards, loss: Loss, advice: list[str]) -> str:
    """With no line to play, the page plays the moves that led there."""
    title, headline = given.title, found._headline
    if given.played:
        title += f", after {counted(len(given.played), 'move')}"
        headline = f"The game after move {len(given.played)} is {headline[0].lower()}{headline[1:]}"
    outcome = " ".join([headline, *loss.remarks, *loss.marks_in_words(), *advice])
    if found.moves:
        marks = {0: loss.reason.cards} if loss.reason else {}
        return page(given.position, found.moves, title, outcome, marks)
    return page(given.start, given.played, title, outcome, loss.marks(), loss.losing_moves)


def _print(found: Solution | MostCards, loss: Loss, advice: list[str]) -> None:
    """Below a line of moves, the remarks are comments, so that it can still be pasted."""
    style, position = Style.of(sys.stdout), found.position
    click.echo(position.game)
    if sys.stdout.isatty():
        click.echo(f"\n{picture(position, style)}\n")
    click.echo(steps_text(found._headline, steps_of(position, found.moves), style))
    for line in (*map(style.spell, loss.remarks), *loss.picture(style), *advice):
        click.echo(f"# {line}".rstrip() if found.moves else line)


def _write_proof(output: Output, solution: Solution, max_nodes: int) -> bool:
    """Whether there was one to write."""
    lines, why = None, f"the verdict is {solution.verdict}"
    if solution.verdict == "lost":
        stop, why = StopFlag(), "the loss is beyond the checker's lemmas or its limit"
        prover = Prover(solution.position.game, max_nodes, stop)
        lines = stoppably(lambda: prover.prove(solution.position), stop)
    if lines is None:
        click.echo(f"No proof was written: {why}.", err=True)
        return False
    outputs.write(output, "\n".join([*lines, ""]), "`kabale check --proof` verifies it")
    return True
