"""Choose how far a player who can undo goes back, and what to play from there."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from kabale._advice.adviser import Adviser
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT
from kabale._formats.checking import check
from kabale._players.built_in import player_for
from kabale._players.options import PlayerOptions
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import is_certain, until_a_card_shows
from kabale._solving.samples import DEFAULT_SAMPLES, MAX_GUESSES, Tally, packer_after, with_order
from kabale._solving.searches import DEFAULT_MAX_NODES, can_shorten, shortener_for, solver_for
from kabale._solving.solution import Solution, improvements, solve_with
from kabale._stopping import LOST, WON

if TYPE_CHECKING:
    from kabale._players.expert import Expert
    from kabale._solving.solver import Shortener

_NODES = 50_000  # for the expert's decisions
_MOVE_PENALTY = 0.02  # the share of a plan's score that each of its moves costs
_WASTED_MOVES = 25  # about how many are made and taken back, before a lost game shows that it is
_PASSES = {1: 2, 2: 3, 3: 4}
"""By draw: how many passes it plans for while that is enough, since every draw is a move."""
_ENOUGH_KEPT = 0.75


class WayOn(NamedTuple):
    """Where to go on from, and how."""

    back_to: int
    """How many of the moves so far stand."""
    line: list[Move]
    """It is empty if the game is won, or if no way was found."""
    is_lost_from_start: bool = False


class Guide(Adviser):
    """It is given `tables`: the start of a game, and the table after each move that stands.

    No such move has shown an unknown card, so an order of those suits all the tables. It judges
    undos and lines by *guesses*: orders in which the game can be won.
    """

    def __init__(self, game: Game, seed: int, max_nodes: int | None) -> None:
        """`max_nodes` replaces the limit of each solver, and that for shortening a win."""
        super().__init__(game, seed)
        self._max_nodes = max_nodes or DEFAULT_MAX_NODES
        if max_nodes:
            self.solver = solver_for(game, max_nodes, self.stop)
            self.quick_solver = self.solver
            self.patient_solver = self.solver

    def is_lost(self, view: Position, tally: Tally) -> bool:
        """Whether it is proved lost without undo. `tally` is that of the view's samples."""
        if tally.won:
            return False
        if tally.is_exact or self.is_proved_lost(view):
            return True
        return not is_certain(view) and self._way_to_a_card(view)[0] == LOST

    def way_on(self, tables: list[Position], tally: Tally) -> WayOn:
        """`tally` is that of the last table's samples."""
        now = len(tables) - 1
        if tally.won:
            return WayOn(now, self._line(tables[now], tally.guesses))
        guesses = self._guesses(tables[0])
        if len(guesses):
            return _with_fewest_undos(tables, self._way_back(tables, guesses))
        if self.is_proved_lost(tables[0]):
            return WayOn(now, [], is_lost_from_start=True)
        if is_certain(tables[0]):
            return WayOn(now, [])
        return _with_fewest_undos(tables, self._way_back_to_any_card(tables))

    def short_win(self, won: Solution) -> list[Move]:
        """Where no search shortens a win, the expert's opening often does."""
        if can_shorten(self.game):
            steps = [won, *improvements(self._shortener, won, to_the_end=False)]
            return steps[-1].moves
        opening = self._expert.plan(won.position)
        rest = solve_with(self.solver, replay(won.position, opening))
        if rest.verdict != "won":
            return won.moves
        return min(won.moves, opening + rest.moves, key=len)

    # Going back.

    def _guesses(self, view: Position) -> Array:
        for tally in self.samples(view, DEFAULT_SAMPLES).tallies():
            if tally.won >= MAX_GUESSES:
                break
        return tally.guesses

    def _way_back(self, tables: list[Position], guesses: Array) -> WayOn:
        """To where the fewest moves are likely to be wasted. The guesses are the start's."""
        lasts = self._last_winnable(tables, guesses, 0, len(tables))
        latest_first = sorted(set(lasts.tolist()), reverse=True)
        back_to = min(latest_first, key=lambda table: _waste(lasts, table))
        return WayOn(back_to, self._line(tables[back_to], guesses[lasts >= back_to]))

    def _last_winnable(self, tables: list[Position], orders: Array, low: int, high: int) -> Array:
        """For each order, the last table from which it can be won: `low` can, and `high` not."""
        lasts = np.full(len(orders), low)
        if len(orders) and high - low > 1:
            middle = (low + high) // 2
            can_win = self._can_win(tables[middle], [], orders)
            lasts[can_win] = self._last_winnable(tables, orders[can_win], middle, high)
            lasts[~can_win] = self._last_winnable(tables, orders[~can_win], low, middle)
        return lasts

    def _way_back_to_any_card(self, tables: list[Position]) -> WayOn:
        """No guess wins, but the real deal may. A win shows every card, so look at one more."""
        now = len(tables) - 1

        @cache
        def way_after(undo: int) -> tuple[int, list[Move]]:
            return self._way_to_a_card(tables[now - undo])

        def has_way(undo: int) -> bool:
            return way_after(undo)[0] == WON

        undo = 0 if has_way(0) else bisect_left(range(now + 1), True, key=has_way)
        if undo > now:
            return WayOn(now, [], is_lost_from_start=way_after(now)[0] == LOST)
        return WayOn(now - undo, way_after(undo)[1])

    # Going on.

    def _way_to_a_card(self, view: Position) -> tuple[int, list[Move]]:
        """As `Solver.way_on`, but the expert knows better ways."""
        if line := self._plan(view):
            return WON, line
        return self.patient_solver.way_on(view)

    def _line(self, view: Position, guesses: Array) -> list[Move]:
        """The first line on offer that keeps enough of the guesses winnable, or else the best."""
        if is_certain(view):
            return self.short_win(solve_with(self.solver, view))
        best: list[Move] = []
        most_kept = -1.0
        for line in filter(None, self._lines(view, guesses)):
            kept = self._can_win(view, line, guesses).mean()
            if kept > most_kept:
                best = line
                most_kept = kept
            if most_kept >= _ENOUGH_KEPT:
                break
        return _without_haste(view, best)

    def _lines(self, view: Position, guesses: Array) -> Iterator[list[Move]]:
        passes = _PASSES.get(self.game._traits.draw)
        if passes and passes < (self.game._traits.passes or NO_LIMIT):
            yield self._plan(view, max(passes - 1 - view._others.redeals, 1))
        yield self._plan(view)
        won = solve_with(self.solver, with_order(view, guesses[0]))
        yield until_a_card_shows(view, self.short_win(won))

    def _plan(self, view: Position, redeals: int = NO_LIMIT) -> list[Move]:
        """The expert's line, if it gets to an unknown card."""
        line = self._expert.plan(view, redeals)
        return line if replay(view, line)._shows_unseen else []

    def _can_win(self, view: Position, line: list[Move], orders: Array) -> Array:
        packed = packer_after(view, line)(orders)
        return self.solver_of_samples(view).solve_packed(packed)[0] == WON

    @cached_property
    def _shortener(self) -> Shortener:
        return shortener_for(self.game, self._max_nodes, self.stop)

    @cached_property
    def _expert(self) -> Expert:
        options = PlayerOptions("expert", nodes=_NODES)
        kind = player_for(self.game, "expert").load()
        expert = cast("Expert", kind(self.game, options, self.seed, self.stop))
        expert.mind_moves(_MOVE_PENALTY)
        return expert


def _with_fewest_undos(tables: list[Position], way: WayOn) -> WayOn:
    """A move that the line would only make again is not taken back."""
    for table in tables[way.back_to + 1 :]:
        if not way.line or tables[way.back_to].play(way.line[0]) != table:
            break
        way = WayOn(way.back_to + 1, way.line[1:])
    return way


def _without_haste(view: Position, line: list[Move]) -> list[Move]:
    """A card that need not go up yet can wait, and then is not taken back if the line fails."""
    for at in reversed(range(len(line) - 1)):
        if not line[at].to_foundation or line[at].card in replay(view, line[:at])._talon:
            continue
        rest = line[:at] + line[at + 1 :]
        played = check(view, rest)
        if played.legal and played.position._shows_unseen:
            line = rest
    return line


def _waste(lasts: Array, back_to: int) -> int:
    """Going back too far takes back moves that are then made again. Too short a way leads on in a
    lost game."""
    return int(np.where(lasts >= back_to, 2 * (lasts - back_to), _WASTED_MOVES).sum())
