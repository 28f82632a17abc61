"""The best chance that anyone has who does not peek, when few cards are unknown."""

from dataclasses import dataclass, field
from fractions import Fraction

from kabale._advice.adviser import Adviser, advised
from kabale._render.tables import Displayed, Summary
from kabale._rules.cards import UNSEEN
from kabale._rules.checks import check_position
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.unseen import as_known, completed, is_certain
from kabale._solving.searches import node_limit, solver_for
from kabale._solving.solution import solve_with

MAX_UNKNOWN = 9


@dataclass(frozen=True)
class BestChance(Displayed):
    """The best chance lies between `low` and `high`, which are equal if it is exact."""

    view: Position = field(repr=False)
    low: Fraction
    """A way of playing wins this share of all the orders of the unknown cards."""
    high: Fraction
    """None wins more."""
    moves: list[Move]
    """That way, up to the next unknown card or to a win. If `low` is 0 they are the hint's, and
    there are none only if the game is won or lost."""

    def _summary(self) -> Summary:
        chance = f"exactly {self.low} ({float(self.low):.1%})"
        if self.low < self.high:
            chance = f"from {float(self.low):.1%} to {float(self.high):.1%}"
        heading = [str(self.view.game), f"The best chance without peeking is {chance}."]
        return Summary(heading, [], [f"Play {' '.join(self.moves)}"] if self.moves else [])


def best_chance(view: Position, *, max_nodes: int = 50_000_000) -> BestChance:
    """The best chance of winning without peeking, and how to play for it.

    Every order of the unknown cards is tried, so each card more costs about ten times as much.
    With more than nine, or once `max_nodes` are spent, the two ends do not meet.
    """
    check_position(view, "best_chance", may_be_view=True)
    view = as_known(view)
    limit = node_limit(max_nodes)

    def find(adviser: Adviser) -> BestChance:
        low, high = Fraction(0), Fraction(1)
        line: list[Move] = []
        if is_certain(view):
            solution = solve_with(solver_for(view.game, limit, adviser.stop), completed(view))
            low, high = Fraction(solution.verdict == "won"), Fraction(solution.verdict != "lost")
        elif view._cards.count(UNSEEN) <= MAX_UNKNOWN:
            orders, least, most, line, _ = adviser.best_wins(view, limit)
            low, high = Fraction(least, orders), Fraction(most, orders)
        if high and not (line or view.is_won):
            line = [] if adviser.is_proved_lost(view) else adviser.best_line(view)
        return BestChance(view, low, high if line or view.is_won else low, line)

    return advised(view.game, 0, find)
