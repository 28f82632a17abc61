"""Moves in words: numbered steps that `read_moves` reads back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from kabale._render.tables import counted
from kabale._render.terminal import Style, spell
from kabale._rules.cards import SUIT_NAMES, UNSEEN, Card
from kabale._rules.game import Pile, Position, played_out
from kabale._rules.moves import REDEAL, RESERVE, Move


class Step(NamedTuple):
    """One move, for a person with the cards in front of them."""

    action: str
    """What to do: `9C to column 4`."""
    note: str
    """Where to look, and what comes of it: `from the waste, onto TD`."""
    cards: Pile
    """The cards that move."""


def steps_of(position: Position, moves: Iterable[str]) -> list[Step]:
    line = list(map(Move, moves))
    positions = played_out(position, line)
    return list(map(describe, positions, line, positions[1:]))


def describe(before: Position, move: Move, after: Position) -> Step:
    step = _card_step(before, move, move.card) if move.card else _talon_step(before, move)
    notes = [step.note]
    for column, was, now in zip(before.tableau, before.face_down, after.face_down, strict=True):
        if now < was and column[now] is not UNSEEN:
            notes.append(f"turns up {column[now]}")
    notes += [leaving(suit) for _, suit in before._departures(move, after)]
    if after.is_won:
        notes.append("the game is won")
    return Step(step.action, "; ".join(notes), step.cards)


def leaving(suit: Pile) -> str:
    return f"the {SUIT_NAMES[suit[0].suit]} leave"


def _talon_step(before: Position, move: Move) -> Step:
    undealt, waste, _, redeals = before._others
    if move is RESERVE:
        return Step(move, f"{', '.join(undealt)} onto columns 1, 2, 3", undealt)
    if move is REDEAL:
        return Step(move, f"starts pass {redeals + 2}", waste)
    drawn = undealt[: before.game._traits.draw]
    return Step(move, f"shows {drawn[-1]}", drawn)


def _card_step(before: Position, move: Move, card: Card) -> Step:
    run: Pile = (card,)
    if place := before._locate(card):
        index, row = place
        run = before.tableau[index][row:]
        note = f"from column {index + 1}"
    else:
        note = "from the waste" if card in before._talon else "back from its foundation"
    if len(run) > 1:
        note += f" with {counted(len(run) - 1, 'card')} on it"
    if move.column is None:
        return Step(f"{card} to foundation", note, run)
    target = before.tableau[move.column - 1]
    note += f", onto {target[-1]}" if target else ", into the empty space"
    return Step(f"{card} to column {move.column}", note, run)


def steps_text(heading: str, steps: Sequence[Step], style: Style) -> str:
    lines = [style.bold(heading), *([""] if steps else [])]
    for number, step in enumerate(steps, start=1):
        gap = " " * (19 - len(style.spell(step.action)))
        note = style.dim(f"({style.spell(step.note)})")
        lines.append(f"{number:>3}. {style.paint(step.action)}{gap}{note}")
    return "\n".join(lines)


class Stepwise(ABC):
    """A result that prints itself as a headline and the numbered steps of its moves."""

    position: Position
    moves: list[Move]

    @property
    @abstractmethod
    def _headline(self) -> str: ...

    @property
    def _steps(self) -> list[Step]:
        return steps_of(self.position, self.moves)

    def __str__(self) -> str:
        return steps_text(self._headline, self._steps, Style())

    def _repr_html_(self) -> str:
        """For a notebook. A long list of steps scrolls."""
        cell = '<td style="text-align:left;white-space:nowrap">'
        rows = "".join(
            f"<tr><td>{number}</td>{cell}<b>{spell(action)}</b></td>{cell}{spell(note)}</td></tr>"
            for number, (action, note, _) in enumerate(self._steps, start=1)
        )
        top = f"<p><b>{escape(self._headline)}</b><br>{escape(str(self.position.game))}</p>"
        table = f'<div style="max-height:24em;overflow:auto"><table>{rows}</table></div>'
        return top + table if rows else top
