"""The players that rate a review's positions. They are given views, and so cannot peek."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, cast

from kabale._advice.chances import calibrated, is_tested
from kabale._errors import whole_number
from kabale._players.built_in import EXPERT, player_for
from kabale._players.options import PlayerOptions
from kabale._rules.checks import checked_seed
from kabale._rules.circles import turned_to_the_start
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, is_certain, names_face_down
from kabale._solving.borrowing import Result, borrowed, stoppably
from kabale._solving.methods import load
from kabale._solving.packing import pack
from kabale._solving.searches import KLONDIKE_RULES, solver_for
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._players.expert import Expert
    from kabale._players.master import KlondikeMaster
    from kabale._solving.solver import Solver

QUICK = 1
"""The depth of the master that reviews many games."""
AS_IN_HINTS = PlayerOptions("master").depth
_VIEWS_KEPT = 256


class Reviewer(ABC):
    """Each chance is that of a line which ends by showing a card, before that card shows."""

    def __init__(
        self, game: Game, gives_chances: bool, depth: int, seed: int, stop: StopFlag
    ) -> None:
        self.game = game
        self.gives_chances = gives_chances
        """If not, its figures are the shares of samples that a short search wins."""
        self.depth = depth
        self.stop = stop
        self._settings = game, PlayerOptions("master", depth=depth), seed, stop
        self._rate_once = lru_cache(_VIEWS_KEPT)(self._rate)

    @abstractmethod
    def _line(self, view: Position) -> list[Move]: ...

    @abstractmethod
    def _chance(self, view: Position) -> float: ...

    @abstractmethod
    def _chance_before_showing(self, view: Position, move: Move) -> float: ...

    def line(self, view: Position) -> list[Move]:
        """The best moves, up to one that shows a card or to a win. It is empty if it gives up."""
        if is_certain(view):
            return self._solver.solve_position(completed(view))[2]
        return self._line(view)

    def chance(self, view: Position) -> float:
        """That of its line. With every card known, the solver has the answer."""
        return self._rate_once(turned_to_the_start(view))

    def chance_after(self, view: Position, move: Move) -> float:
        """After a move, but before any card that it turns has shown."""
        after = (completed(view) if is_certain(view) else view).play(move)
        if after._shows_unseen:
            return self._chance_before_showing(view, move)
        return self.chance(after)

    def second_look(self, view: Position, move: Move, chance: float) -> float:
        """A fairer figure than `chance_after`, for a move that it rates below its own."""
        return chance

    def compile(self) -> None:
        """Load or compile all that it may use."""
        deal = self.game.deal(0)
        self._solver.solve_packed(pack([]))
        self.chance(deal.view())
        for move in deal.legal_moves()[-1:]:
            self.second_look(deal.view(), move, self.chance_after(deal.view(), move))

    def _rate(self, view: Position) -> float:
        if is_certain(view):
            return float(self._solver.can_win(completed(view)))
        return self._chance(view)

    @cached_property
    def _solver(self) -> Solver:
        return solver_for(self.game, stop=self.stop)


class _Nets(Reviewer):
    """Klondike's master. Only the default depth has a fit to its games, as hints show it."""

    @cached_property
    def _master(self) -> KlondikeMaster:
        return cast("KlondikeMaster", player_for(self.game, "master").load()(*self._settings))

    def _line(self, view: Position) -> list[Move]:
        return self._master.advise(view)

    def _chance(self, view: Position) -> float:
        return self._fitted(view, self._master.estimate(view))

    def _chance_before_showing(self, view: Position, move: Move) -> float:
        return self._fitted(view, self._master.estimate_move(view, move))

    def second_look(self, view: Position, move: Move, chance: float) -> float:
        """The moves that the small net turns down are partly those that it rates too low, by two
        points on average. A look past the card that shows has no such bias.
        """
        if self.depth == QUICK and not is_certain(view) and view.play(move)._shows_unseen:
            return self._master.estimate_move(view, move, looks_past=True)
        return chance

    def _fitted(self, view: Position, estimate: float) -> float:
        return calibrated(view, estimate) if self.depth == AS_IN_HINTS else estimate


class _Sampler(Reviewer):
    """The expert. It rates a position after its line, since before it the solver would suit the
    line to each sample, and every move that shows a card would seem to cost something."""

    @cached_property
    def _expert(self) -> Expert:
        return cast("Expert", load(EXPERT)(*self._settings))

    @cached_property
    def _advise_once(self) -> Callable[[Position], list[Move]]:
        return lru_cache(_VIEWS_KEPT)(self._expert.advise)

    def _line(self, view: Position) -> list[Move]:
        return self._advise_once(view)

    def _chance(self, view: Position) -> float:
        line = self._line(view)
        return self._chance_of(view, line) if line else 0.0

    def _chance_before_showing(self, view: Position, move: Move) -> float:
        return self._chance_of(view, [move])

    def _chance_of(self, view: Position, line: list[Move]) -> float:
        share = self._expert.estimate(view, line)
        return calibrated(view, share) if self.gives_chances else share


def reviewer_for(
    game: Game, knows_face_down: bool, depth: int, seed: int, stop: StopFlag | None = None
) -> Reviewer:
    """The master, which in Klondike has no use for face-down cards that are known."""
    has_nets = KLONDIKE_RULES.covers(game._traits) and not knows_face_down
    kind = _Nets if has_nets else _Sampler
    return kind(game, is_tested(game) and not knows_face_down, depth, seed, stop or StopFlag())


def with_reviewer(
    start: Position, depth: int | None, seed: int, work: Callable[[Reviewer], Result]
) -> Result:
    """Review the game that starts with this view, in a way that Ctrl-C can stop."""
    settings = names_face_down(start), checked_depth(depth, AS_IN_HINTS), checked_seed(seed)
    with borrowed(reviewer_for, start.game, *settings) as reviewer:
        return stoppably(lambda: work(reviewer), reviewer.stop)


def checked_depth(depth: int | None, default: int) -> int:
    return default if depth is None else whole_number("depth", depth, QUICK, AS_IN_HINTS)


def seconds_a_review(game: Game, depth: int) -> float:
    """A guess, good to a factor of ten."""
    return 3 * depth * player_for(game, "master").seconds_a_deal
