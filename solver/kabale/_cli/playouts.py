"""`kabale solve --strategy`: the game that a strategy plays."""

import sys
import time
from contextlib import redirect_stdout

import click

from kabale._advice.answers import answer
from kabale._advice.playouts import Playout, playout
from kabale._cli import deals, outputs
from kabale._cli.options import print_json
from kabale._outputs import Output
from kabale._players.registry import find_strategy
from kabale._players.user import files_of
from kabale._render.replay import page
from kabale._render.steps import steps_text
from kabale._render.terminal import Style
from kabale._rules.transfers import transfers
from kabale._solving.solution import Solution


def show_game(
    given: deals.Given, strategy: str, seed: int, max_nodes: int, html: Output | None, as_json: bool
) -> None:
    game = given.position.game
    began = time.perf_counter()
    with redirect_stdout(sys.stderr):  # a user's strategy may print
        found = find_strategy(strategy)
        if html:
            html.keep_off(files_of([found]))
        played = playout(given.position, strategy, seed, max_nodes=max_nodes)
    end = answer(given.position, played.moves, max_nodes=max_nodes)
    assert end.solution
    loss = end.loss
    remarks = [
        *loss.remarks[:1],
        *loss.fairness,
        *loss.remarks[1:],
        *_what_was_left(played, end.solution),
    ]
    if html:
        outcome = " ".join([played._headline, *remarks, *loss.marks_in_words()])
        title = f"{given.title}, played by {played.strategy}"
        shown = page(given.position, played.moves, title, outcome, loss.marks(), loss.losing_moves)
        outputs.write_page(html, shown)
    if as_json:
        win = played.moves if played.verdict == "won" else []
        print_json(
            game,
            strategy=played.strategy,
            verdict=played.verdict,
            moves=win,
            steps=transfers(given.position, win),
            played=played.moves,
            ending=played.ending,
            mistake=loss.mistake_keys(),
            was_best=loss.was_best,
            nodes=end.solution.nodes,
            seconds=time.perf_counter() - began,
        )
        return
    style = Style.of(sys.stdout)
    click.echo(game)
    click.echo(steps_text(played._headline, played._steps, style))
    for line in (*map(style.spell, remarks), *loss.picture(style)):
        click.echo(f"# {line}".rstrip())


def _what_was_left(played: Playout, end: Solution) -> list[str]:
    if played.verdict != "lost" or end.verdict == "lost":
        return []
    if end.verdict == "won":
        return [f"The game could still be won when it stopped, beginning with {end.moves[0]}."]
    return ["Whether it could still be won is unknown: raise --max-nodes."]
