"""Show the answer of `kabale solve`: as text, as JSON keys, or as a page."""

import sys

import click

from kabale._advice.answers import Answer
from kabale._advice.exploring import Exploration
from kabale._advice.losses import reason_keys
from kabale._cli.deals import Given
from kabale._formats.move_lists import ASK_AGAIN, BLANK, UNDO, Turn
from kabale._formats.move_writing import write_turns, write_with_blanks
from kabale._render.replay import page
from kabale._render.steps import steps_text
from kabale._render.tables import counted
from kabale._render.terminal import Style, picture
from kabale._rules.transfers import transfers
from kabale._solving.scores import ALL


def print_text(given: Given, found: Answer, notes: list[str]) -> None:
    """Below a line of moves, the remarks are comments, so that it can still be pasted."""
    style = Style.of(sys.stdout)
    click.echo(given.start.game)
    if line := found.most_cards or found.solution:
        if sys.stdout.isatty():
            click.echo(f"\n{picture(line.position, style)}\n")
        click.echo(steps_text(line._headline, line._steps, style))
        for remark in (*map(style.spell, found.loss.remarks), *found.loss.picture(style), *notes):
            click.echo(f"# {remark}".rstrip() if line.moves else remark)
    step = found.exploration
    if not step:
        return
    if not found.solution:
        reason = step.reason._plain if step.reason else ""
        headline = " ".join(filter(None, [step.standing, reason, step.advice]))
        click.echo(steps_text(style.spell(headline), step._steps, style))
    elif found.verdict == "lost":
        click.echo(steps_text(style.spell(step.advice), step._steps, style))
    if step.moves:
        lead = f"Put what you see for each {BLANK}, and" if step._shown else "To check the win,"
        click.echo(f'\n# {lead} {ASK_AGAIN}\n--after "{_next_after(given, step)}"')


def keys_of(given: Given, found: Answer, with_cards: bool, with_proof: bool) -> dict[str, object]:
    keys: dict[str, object] = {"verdict": found.verdict}
    if solution := found.solution:
        keys |= _attributes(solution, "moves", "nodes", "seconds")
        keys["steps"] = transfers(solution.position, solution.moves)
        if _is_challenge(found):
            keys |= _attributes(solution, "goal", "within")
        if found.verdict == "won":
            keys |= _attributes(solution, "length", "lower_bound", "shortest")
        keys["mistake"] = found.loss.mistake_keys()
        if found.verdict == "lost":
            keys["reason"] = reason_keys(found.loss.reason)
        if best := found.most_cards:
            keys |= {"cards": best.cards, "upper_bound": best.upper_bound, "best_line": best.moves}
        elif with_cards:
            keys |= {"cards": ALL, "upper_bound": ALL, "best_line": solution.moves}
        if with_proof:
            keys["proved"] = found.proof is not None
    if step := found.exploration:
        keys |= _attributes(step, "winnable", "winnable_interval", "undo", "moves", "hopeless")
        keys["steps"] = transfers(step.position, step.moves)
        keys["lost_from_start"] = step._is_lost_from_start
        keys["after"] = write_turns(_turns_so_far(given, step))
        keys["next"] = _next_after(given, step) if step.moves else None
        keys["board"] = given.with_rules(str(found.loss.start))
        if not solution:
            keys["reason"] = reason_keys(step.reason)
    return keys


def page_of(given: Given, found: Answer, notes: list[str]) -> str:
    """With no line to play, the page plays the moves that led there. It needs every card."""
    line = found.most_cards or found.solution
    assert line
    loss = found.loss
    title = given.title
    headline = line._headline
    if given.played:
        title += f", after {counted(len(given.played), 'move')}"
        subject = "challenge" if _is_challenge(found) else "game"
        lowered = f"{headline[0].lower()}{headline[1:]}"
        headline = f"The {subject} after move {len(given.played)} is {lowered}"
    outcome = " ".join([headline, *loss.remarks, *loss.marks_in_words(), *notes])
    if line.moves:
        marks = {0: loss.reason.cards} if loss.reason else {}
        return page(line.position, line.moves, title, outcome, marks)
    return page(loss.start, loss.played, title, outcome, loss.marks(), loss.losing_moves)


def _is_challenge(found: Answer) -> bool:
    solution = found.solution
    return solution is not None and (solution.goal is not None or solution.within is not None)


def _attributes(result: object, *names: str) -> dict[str, object]:
    return {name: getattr(result, name) for name in names}


def _turns_so_far(given: Given, step: Exploration) -> list[Turn]:
    """Those of --after, and then the undos that are advised."""
    return given.followed._turns + [UNDO] * step.undo


def _next_after(given: Given, step: Exploration) -> str:
    return write_with_blanks(_turns_so_far(given, step), step.moves, step._shown)
