"""`kabale solve`: say whether a position can be won, and how."""

from collections.abc import Callable
from pathlib import Path

import click
from click.core import ParameterSource

from kabale._advice.answers import Answer, answer
from kabale._cli import answers, deals, outputs
from kabale._cli.options import (
    Count,
    game_options,
    json_option,
    max_nodes_option,
    print_json,
    samples_option,
    seed_option,
)
from kabale._errors import InputError, Interrupted
from kabale._losses.proofs import check_provable
from kabale._outputs import PROOF, REPLAY, Output
from kabale._solving.searches import shortening_for
from kabale._solving.solution import Solution


@click.command("solve", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_options
@click.option(
    "--goal",
    metavar="GOAL",
    help="In Klondike, aim only to bring some cards to the foundations: all of '5H 5S', "
    "or a count of one rank, as in 2x5 or 4xA.",
)
@click.option(
    "--within",
    type=Count(0),
    help="Allow at most N moves, besides those of --after. A draw counts, and a redeal does not.",
)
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
    goal: str | None,
    within: int | None,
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

    It says why a game is lost, and which move of --after lost it. For a challenge, give its
    cards with --goal, and its limit on moves with --within.

    On a board with ?? for each card that you do not know, it says whether the game can still be
    won, how many moves to take back, and what to play up to the next unknown card. It ends with
    the --after to ask again with, once you have put that card in its blank.
    """
    game = given.start.game
    page_file = outputs.claim(html, REPLAY, given.deal, given.after)
    proof_file = outputs.claim(proof, PROOF, given.deal, given.after)
    if strategy is not None and (shortest or wants_cards or proof):
        raise InputError("--strategy goes with none of --shortest, --most-cards and --proof")
    is_challenge = goal is not None or within is not None
    if is_challenge and (strategy is not None or wants_cards or proof):
        raise InputError(
            "--goal and --within go with none of --strategy, --most-cards and --proof, "
            "which are about the whole game, in any number of moves"
        )
    if shortest:
        shortening_for(game)  # which refuses other rules before any work is done
    if proof:
        check_provable(game)
    need_every_card = {
        "--goal": goal is not None,
        "--within": within is not None,
        "--strategy": strategy is not None,
        "--shortest": shortest,
        "--most-cards": wants_cards,
        "--proof": proof,
        "--html": html,
    }
    for flag in filter(need_every_card.get, need_every_card):
        given = given.in_full(flag)

    if strategy is not None:
        from kabale._cli.playouts import show_game

        show_game(given, strategy, seed, max_nodes, page_file, as_json)
        return

    is_interrupted = False
    try:
        found = answer(
            given.start,
            given.played,
            max_nodes=max_nodes if _is_typed("max_nodes") else None,
            line="shortest" if shortest else "short",
            goal=goal,
            within=within,
            wants_most_cards=wants_cards,
            wants_proof=bool(proof),
            can_undo=given.typed._has_unseen and not is_challenge,
            samples=samples,
            seed=seed,
            report=_reporter() if shortest else lambda _: None,
        )
    except Interrupted as error:
        found = error.result
        is_interrupted = True

    notes = []
    if not is_interrupted and _is_left_open(found, shortest):
        notes = [f"Raise the limit to settle it, as in --max-nodes {10 * max_nodes}."]
    if page_file:
        outputs.write_page(page_file, answers.page_of(given, found, notes))
    if proof_file:
        _write_proof(proof_file, found)
    if as_json:
        print_json(game, **answers.keys_of(given, found, wants_cards, bool(proof)))
        for note in notes:
            click.echo(note, err=True)
    else:
        answers.print_text(given, found, notes)
    if is_interrupted:
        raise KeyboardInterrupt


def _is_typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _reporter() -> Callable[[Solution], None]:
    """A proof may take long, so it says at once that the deal is won, and then how it is going."""
    said = set()

    def report(so_far: Solution) -> None:
        kind = so_far._kind_of_line
        bound = so_far.lower_bound
        news = f"Best so far: {so_far.length} moves. No {kind} takes fewer than {bound}."
        if bound is None:
            news = f"Won. Looking for a {kind} of fewer than {so_far.length} moves."
        if not so_far.shortest and news not in said:
            click.echo(news, err=True)
            said.add(news)

    return report


def _is_left_open(found: Answer, wants_shortest: bool) -> bool:
    """Whether the node limit came before all that was asked of a whole deal was settled."""
    if found.most_cards:
        return found.most_cards.cards < found.most_cards.upper_bound
    if not found.solution:
        return False
    if found.verdict == "won":
        return wants_shortest and not found.solution.shortest
    return found.verdict == "unknown"


def _write_proof(output: Output, found: Answer) -> None:
    if found.proof:
        outputs.write(output, "\n".join([*found.proof, ""]), "`kabale check --proof` verifies it")
        return
    why = f"the verdict is {found.verdict}"
    if found.verdict == "lost":
        why = "the loss is beyond the checker's lemmas or its limit"
    click.echo(f"No proof was written: {why}.", err=True)
