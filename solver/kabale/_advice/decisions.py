"""Split a game's result into what its decisions cost and the luck of its cards.

A decision takes the chance down by its cost, and a card that shows moves it by its luck. So the
chance at the start, less all costs and plus all luck, is the chance at the end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kabale._advice.adviser import advised
from kabale._advice.coaching import rule_broken
from kabale._advice.kinds import NO_MISTAKE, kind_of
from kabale._advice.reviewers import Reviewer, with_reviewer
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, Move

LEAST_MISTAKE = 0.02
"""A smaller cost is within the reviewer's noise."""
_MOVES_TOLD = 6
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Decision:
    """One move of a reviewed game. The figures are fractions."""

    number: int
    """From 1."""
    move: Move | None
    """None where a strategy gave up with a chance left."""
    best: Move | None
    """The reviewer's move, or `move` if that is just as good. None if it sees no way on."""
    cost: float
    """The chance after `best` less that after `move`, before any card shows. The reviewer is not
    perfect, so a small cost is noise, and may be negative."""
    luck: float
    """What the cards that then showed added to the chance."""
    kind: str
    """How `move` differs from the better line, or `no mistake` if it costs nothing."""
    win_chance: float
    """The chance just before the move."""
    line: list[Move]
    """The reviewer's moves from `best` on, up to one that shows a card. Empty with `no mistake`."""
    _view: Position = field(repr=False, compare=False)
    """All that the player knew before the move."""

    @cached_property
    def rule(self) -> str | None:
        """The rule of `coach` that `move` breaks, if any, and if it costs two points or more."""
        if self.move is None or self.cost < LEAST_MISTAKE:
            return None
        return rule_broken(self._view, self.move)

    @property
    def _better(self) -> str:
        """Its line in brief. A card of the stock stands for the draws that lead to it."""
        moves = [move for move in self.line[:-1] if move not in (DRAW, REDEAL)] + self.line[-1:]
        rest = " ..." if len(moves) > _MOVES_TOLD else ""
        return " ".join(moves[:_MOVES_TOLD]) + rest

    @property
    def _chance_after(self) -> float:
        """An estimate may stray a little past 0 or 1."""
        return min(max(self.win_chance - self.cost + self.luck, 0.0), 1.0)


def decisions_of(
    reviewer: Reviewer, views: Sequence[Position], moves: Sequence[Move], gives_up: bool = False
) -> Iterator[Decision]:
    """`views` has the start and the view after each move. In the last, a `??` may lie face up."""
    chance = reviewer.chance(views[0])
    shows = [view.play(move)._shows_unseen for view, move in zip(views, moves, strict=False)]
    is_turn = [move in (DRAW, REDEAL) and not shows[index] for index, move in enumerate(moves)]
    is_turn.append(False)
    free_until = 0
    for index, move in enumerate(moves):
        view = views[index]
        after = views[index + 1]
        if is_turn[index] and index >= free_until:
            # Turning cards that were seen adds no choice. So if all the turns in a row lose
            # nothing, none of them does, and the views between them need no rating.
            end = is_turn.index(False, index)
            if reviewer.chance(views[end]) == reviewer.chance(view):
                free_until = end
        if index < free_until:
            yield _no_mistake(view, move, index + 1, chance)
            continue
        decision = decision_of(reviewer, view, move, index + 1, chance)
        chance -= decision.cost
        if shows[index] and not after._shows_unseen:
            decision = replace(decision, luck=reviewer.chance(after) - chance)
            chance = reviewer.chance(after)
        yield decision
    if gives_up and abs(chance) > _ROUNDING:
        yield decision_of(reviewer, views[-1], None, len(views), chance)


def decision_of(
    reviewer: Reviewer, view: Position, move: Move | None, number: int, chance: float
) -> Decision:
    """Without its luck. `chance` is the game's so far, which the reviewer's own moves leave as it
    is, although it may rate each position along its line a little differently."""
    worth = reviewer.chance_after(view, move) if move else 0.0
    changes_nothing = move is not None and worth == reviewer.chance(view)
    line = [] if changes_nothing else reviewer.line(view)
    if changes_nothing or line[:1] == [move]:
        return _no_mistake(view, move, number, chance)
    if move:
        worth = reviewer.second_look(view, move, worth)
    best = line[0] if line else None
    kind = kind_of(view, move, line).value
    return Decision(number, move, best, chance - worth, 0.0, kind, chance, line, view)


def judged(view: Position, move: Move, number: int) -> Decision:
    """One move by itself. A hint's move is no mistake, even where the hint knows better than the
    master by trying every order of a few cards."""
    decision = with_reviewer(
        view, None, 0, lambda it: decision_of(it, view, move, number, it.chance(view))
    )
    if decision.cost > 0 and advised(view.game, 0, lambda it: it.best_line(view))[:1] == [move]:
        return _no_mistake(view, move, number, decision.win_chance)
    return decision


def _no_mistake(view: Position, move: Move | None, number: int, chance: float) -> Decision:
    return Decision(number, move, move, 0.0, 0.0, NO_MISTAKE, chance, [], view)
