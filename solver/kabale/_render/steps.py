"""A solution in words: a verdict, and numbered steps that `read_moves` reads back."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from kabale._advice.mistakes import Mistake
from kabale._render.tables import counted
from kabale._render.terminal import Style
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.games.klondike import KlondikePosition
from kabale._rules.moves import DRAW, REDEAL, Move
from kabale._rules.referee import played_out
from kabale._solving.solution import Solution

_PLAIN = Style()
_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


class Step(NamedTuple):
    """One move, for a person with the cards in front of them."""

    action: str
    """What to do: `9C to column 4`."""
    note: str
    """Where to look, and what comes of it: `from the waste, onto TD`."""
    cards: tuple[Card, ...]
    """The cards that move."""


def steps_of(position: Position, moves: Iterable[str]) -> list[Step]:
    line, positions = played_out(position, moves)
    return list(map(describe, positions, line, positions[1:]))


def describe(before: Position, move: Move, after: Position) -> Step:
    step = _card_step(before, move, move.card) if move.card else _talon_step(before, move)
    notes = [step.note]
    for column, was, now in zip(before.tableau, before.face_down, after.face_down, strict=True):
        if now < was and column[now] is not UNSEEN:
            notes.append(f"turns up {column[now]}")
    if not isinstance(before, KlondikePosition):
        notes += [
            f"the {_SUIT_NAMES[suit]} leave" for suit in sorted(_suits(before) - _suits(after))
        ]
    if after.is_won:
        notes.append("the game is won")
    return step._replace(note="; ".join(notes))


def _suits(position: Position) -> set[str]:
    piles = (*position.tableau, position._talon)
    return {card.suit for pile in piles for card in pile} & _SUIT_NAMES.keys()


def _talon_step(before: Position, move: Move) -> Step:
    if not isinstance(before, KlondikePosition):
        return Step(move, f"{', '.join(before._talon)} onto columns 1, 2, 3", before._talon)
    if move is REDEAL:
        return Step(move, f"starts pass {before.redeals + 2}", before.waste)
    assert move is DRAW
    drawn = before.stock[: before.game.draw]
    return Step(move, f"shows {drawn[-1]}", drawn)


def _card_step(before: Position, move: Move, card: Card) -> Step:
    run: tuple[Card, ...] = (card,)
    if place := before._locate(card):
        run, note = before.tableau[place[0]][place[1] :], f"from column {place[0] + 1}"
    else:
        note = "from the waste" if card in before._talon else "back from its foundation"
    if len(run) > 1:
        note += f" with {counted(len(run) - 1, 'card')} on it"
    if move.column is None:
        return Step(f"{card} to foundation", note, run)
    target = before.tableau[move.column - 1]
    note += f", onto {target[-1]}" if target else ", into the empty space"
    return Step(f"{card} to column {move.column}", note, run)


def verdict_in_words(solution: Solution) -> str:
    """One sentence, which starts with the verdict."""
    if solution.verdict == "lost":
        return "Lost: no line of play wins, even with every card known."
    if solution.verdict == "unknown":
        return f"Unknown: the search reached its limit after {counted(solution.nodes, 'node')}."
    if not solution.moves:
        return "Won: the game is over already."
    return f"Won in {counted(len(solution.moves), 'move')}, with every card known."


def mistake_in_words(mistake: Mistake) -> str:
    if mistake.earliest == mistake.number:
        culprit = f"Move {mistake.number}, {mistake.move}, lost the game."
    else:
        culprit = (
            f"One of moves {mistake.earliest} to {mistake.number} lost the game; "
            "a higher --max-nodes may tell which."
        )
    if not mistake.instead:
        return f"{culprit} It was won already."
    return f"{culprit} As move {mistake.earliest}, {mistake.instead[0]} would have kept a win."


def solution_text(solution: Solution, style: Style = _PLAIN) -> str:
    """The verdict, and for a win its numbered steps."""
    steps = steps_of(solution.position, solution.moves)
    lines = [style.bold(verdict_in_words(solution)), *([""] if steps else [])]
    for number, step in enumerate(steps, start=1):
        gap = " " * (19 - len(style.spell(step.action)))
        note = style.dim(f"({style.spell(step.note)})")
        lines.append(f"{number:>3}. {style.paint(step.action)}{gap}{note}")
    return "\n".join(lines)


def solution_table(solution: Solution) -> str:
    """The same as HTML, for a notebook. A long list of steps scrolls."""
    cell, spell = '<td style="text-align:left;white-space:nowrap">', Style(symbols=True).spell
    rows = "".join(
        f"<tr><td>{number}</td>{cell}<b>{spell(step.action)}</b></td>"
        f"{cell}{spell(step.note)}</td></tr>"
        for number, step in enumerate(steps_of(solution.position, solution.moves), start=1)
    )
    heading = f"<p><b>{verdict_in_words(solution)}</b><br>{escape(str(solution.position.game))}</p>"
    table = f'<div style="max-height:24em;overflow:auto"><table>{rows}</table></div>'
    return heading + table if rows else heading
