"""The searches and the player that hints ask, and what each can say of a view."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, cast

from kabale._advice.chances import calibrated, is_tested
from kabale._losses.reasons import is_doomed
from kabale._players.built_in import player_for
from kabale._players.ceiling import is_dealt_by_rows, trees_for
from kabale._players.options import PlayerOptions
from kabale._rules.cards import UNSEEN
from kabale._rules.circles import can_be_taken_back
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import DRAW, REDEAL, Move
from kabale._rules.unseen import (
    completed,
    each_in_each_place,
    is_certain,
    names_face_down,
    until_a_card_shows,
)
from kabale._solving.borrowing import Result, borrowed, stoppably
from kabale._solving.methods import load
from kabale._solving.samples import DEFAULT_SAMPLES, Samples, Tally
from kabale._solving.searches import solver_for
from kabale._stopping import UNKNOWN, StopFlag

if TYPE_CHECKING:
    from kabale._players.chance_searches import BestWins, Trees
    from kabale._players.expert import Expert
    from kabale._players.master import KlondikeMaster
    from kabale._solving.sequels import SequelSolver
    from kabale._solving.solver import Solver

_NODES_A_SAMPLE = 20_000
_PATIENT_NODES = 500_000
_FEW_SAMPLES = 24
_FEW_CARDS = 5
_MAX_UNKNOWN_IN_A_HINT = 6
_NODES_A_HINT = 130_000
_VIEWS_KEPT = 1000


class Adviser:
    """It makes its searches and players, and compiles them, when they are first needed."""

    def __init__(self, game: Game, seed: int, stop: StopFlag | None = None) -> None:
        self.game = game
        self.seed = seed
        self.stop = stop or StopFlag()
        self._exact: dict[Position, BestWins | None] = {}

    @cached_property
    def solver(self) -> Solver:
        return solver_for(self.game, stop=self.stop)

    @cached_property
    def quick_solver(self) -> Solver:
        return solver_for(self.game, _NODES_A_SAMPLE, self.stop)

    @cached_property
    def patient_solver(self) -> Solver:
        return solver_for(self.game, _PATIENT_NODES, self.stop)

    @cached_property
    def _sequel_solver(self) -> SequelSolver:
        driver = load("_solving.sequels:SequelSolver")
        return cast("SequelSolver", driver(self.game, _NODES_A_SAMPLE, self.stop))

    @cached_property
    def master(self) -> KlondikeMaster | Expert:
        kind = player_for(self.game, "master").load()
        master = kind(self.game, PlayerOptions("master"), self.seed, self.stop)
        return cast("KlondikeMaster | Expert", master)

    @cached_property
    def _by_rows(self) -> Trees:
        return trees_for(self.game, self.stop, by_rows=True)

    @cached_property
    def _at_table(self) -> Trees:
        return trees_for(self.game, self.stop, by_rows=False)

    def best_wins(self, view: Position, max_nodes: int) -> BestWins:
        """The view must have from two to nine unknown cards."""
        is_usual = UNSEEN not in view._talon and not names_face_down(view)
        trees = self._by_rows if is_usual and is_dealt_by_rows(self.game) else self._at_table
        return trees.best(view, max_nodes)

    def exact(self, view: Position) -> BestWins | None:
        """The best chance, if it is found in the time of a hint and following it never circles.

        After a move that can be undone, it must be found again, with a shorter line.
        """
        if view not in self._exact:
            if len(self._exact) > _VIEWS_KEPT:
                self._exact.clear()
            self._exact[view] = None  # in case its line leads back here
            self._exact[view] = self._find_exact(view)
        return self._exact[view]

    def _find_exact(self, view: Position) -> BestWins | None:
        if not 2 <= view._cards.count(UNSEEN) <= _MAX_UNKNOWN_IN_A_HINT or view._shows_unseen:
            return None
        found = self.best_wins(view, _NODES_A_HINT)
        if found.low < found.high:
            return None
        if not (found.may_circle and found.line[1:] and _can_be_undone(view, found.line[0])):
            return found
        later = self.exact(view.play(found.line[0]))
        return found if later and len(later.line) < len(found.line) else None

    def solver_of_samples(self, view: Position) -> Solver:
        """The fewer orders the unknown cards have, the more nodes each can get."""
        if is_certain(view):
            return self.solver
        return self.patient_solver if view._cards.count(UNSEEN) <= _FEW_CARDS else self.quick_solver

    def samples(self, view: Position, count: int) -> Samples:
        return Samples(view, count, self.seed, self.solver_of_samples(view))

    def tallies(self, view: Position, count: int, lines: Sequence[Sequence[Move]]) -> list[Tally]:
        """How so many samples fare before any move, and then after each line."""
        samples = self.samples(view, count)
        if view._cards.count(UNSEEN) <= _FEW_CARDS:
            return [samples.tally(line) for line in [(), *lines]]
        return samples.compared(lines, self._sequel_solver)

    def is_proved_lost(self, view: Position) -> bool:
        """Whether every order of a few unknown cards is lost, or the known cards doom the game."""
        samples = self.samples(view, DEFAULT_SAMPLES)
        for tally in samples.tallies():
            if tally.won:
                return False
            if tally.samples >= _FEW_SAMPLES and samples.count == DEFAULT_SAMPLES:
                break
        return tally.is_exact or is_doomed(view, self.stop)

    def exact_line(self, view: Position) -> list[Move] | None:
        """The best moves up to the next that shows a card, if all orders of the cards are tried."""
        if is_certain(view):
            return self._winning_line(view)
        exact = self.exact(view)
        return exact.line if exact else None

    def _winning_line(self, view: Position) -> list[Move]:
        """The master's moves if they keep the win, and then the solver's."""
        deal = completed(view)
        line = self.master.advise(view)
        if not self.solver.can_win(replay(deal, line)):
            line = []
        verdict, _, rest = self.solver.solve_position(replay(deal, line))
        return [_any_move(view)] if verdict == UNKNOWN else until_a_card_shows(view, line + rest)

    def exact_chance(self, view: Position) -> float | None:
        """The chance that goes with `exact_line`."""
        if is_certain(view):
            return float(self.solver.can_win(completed(view)))
        exact = self.exact(view)
        return exact.low / exact.orders if exact else None

    def masters_line(self, view: Position) -> list[Move]:
        """Its plans may miss a way, so where it gives up, the solver has the last word."""
        line = self.master.advise(view)
        if line:
            return line
        verdict, line = self.patient_solver.way_on(view)
        return [_any_move(view)] if verdict == UNKNOWN else line

    def masters_chance(self, view: Position) -> float | None:
        """None under rules for which it is not tested, or if a face-down card is known."""
        if names_face_down(view) or not is_tested(self.game):
            return None
        return calibrated(view, self.master.estimate(view))

    def best_line(self, view: Position) -> list[Move]:
        """A hint's moves, up to the next that shows a card, or to a win.

        Asked again after each move, it never comes back to a position. The line is empty only if
        the game is proved lost.
        """
        line = self.exact_line(view)
        return self.masters_line(view) if line is None else line

    def line_from(self, view: Position, move: Move) -> list[Move]:
        """A move and the master's way on. It is empty for a move made only to be taken back."""
        is_reversible = can_be_taken_back(view, move)
        if is_reversible and not (move.to_foundation or _builds(view, move)):
            return []
        after = view.play(move)
        rest = [] if after.is_won or after._shows_unseen else self.best_line(after)
        comes_back = any(later.card is move.card and later.column for later in rest)
        return [] if is_reversible and comes_back else [move, *rest]

    def chance(self, view: Position, line: Sequence[Move], is_exact: bool) -> float | None:
        """After a line: the best chance if that is wanted and found, or else the master's."""
        end = replay(view, line)
        if end._shows_unseen and self._rates_before_showing(view):
            before = replay(view, line[:-1])
            return calibrated(before, self.master.estimate_move(before, line[-1]))
        if end._shows_unseen:
            deals = (replay(deal, line) for deal in each_in_each_place(view))
            chances = [self.chance(_as_seen(deal, view), (), is_exact) for deal in deals]
            return None if None in chances else fmean(cast(list[float], chances))
        best = self.exact_chance(end) if is_exact or is_certain(end) else None
        return self.masters_chance(end) if best is None else best

    def _rates_before_showing(self, view: Position) -> bool:
        """With few unknown cards, a look past each is cheap, and surer."""
        has_chance = is_tested(self.game) and not names_face_down(view)
        return has_chance and view._cards.count(UNSEEN) > _MAX_UNKNOWN_IN_A_HINT


def advised(game: Game, seed: int, work: Callable[[Adviser], Result]) -> Result:
    """Do some work that Ctrl-C can stop."""
    with borrowed(Adviser, game, seed) as adviser:
        return stoppably(lambda: work(adviser), adviser.stop)


def _any_move(view: Position) -> Move:
    """For when the solver cannot tell: if possible, a move that cannot be taken back."""
    return min(view.legal_moves(), key=lambda move: can_be_taken_back(view, move))


def _can_be_undone(view: Position, move: Move) -> bool:
    return can_be_taken_back(view, move) or (move in (DRAW, REDEAL) and view._redeals_left is None)


def _builds(view: Position, move: Move) -> bool:
    """Whether a whole column goes onto another. If any card may fill a space, it can return."""
    return not view._is_shift(move) and any(pile[:1] == (move.card,) for pile in view.tableau)


def _as_seen(position: Position, before: Position) -> Position:
    known = {*before._cards, *position.view()._cards}
    return position._with_cards(lambda card: card if card in known else UNSEEN)
