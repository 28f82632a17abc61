"""Whether a game with unknown cards can still be won, and how to win it with undo."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

import numpy as np

from kabale._advice.adviser import Adviser
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT
from kabale._errors import InputError, whole_number
from kabale._formats.checking import Moves, check, follow
from kabale._losses.reasons import Reason, explain
from kabale._players.built_in import player_for
from kabale._players.options import PlayerOptions
from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.checks import check_position
from kabale._rules.game import Position, played_out, replay
from kabale._rules.moves import Move
from kabale._rules.openings import is_opening
from kabale._rules.unseen import completed, is_certain, until_a_card_shows
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.samples import (
    DEFAULT_SAMPLES,
    MAX_GUESSES,
    MAX_SAMPLES,
    Tally,
    packer_after,
    with_order,
)
from kabale._solving.searches import DEFAULT_MAX_NODES, can_shorten, shortener_for
from kabale._solving.solution import Verdict, improvements, solve_with
from kabale._statistics import Interval
from kabale._stopping import LOST, WON

if TYPE_CHECKING:
    from kabale._players.expert import Expert
    from kabale._solving.solver import Shortener

_SAMPLES_WITH_FEW_PASSES = 300  # which take the solver longer
_NODES = 50_000  # for the expert's decisions
_MOVE_PENALTY = 0.02  # the share of a plan's score that each of its moves costs
_WASTED_MOVES = 25  # about how many are made and taken back, before a lost game shows that it is
_PASSES = {1: 2, 2: 3, 3: 4}
"""By draw: how many passes it plans for while that is enough, since every draw is a move."""
_ENOUGH_KEPT = 0.75


@dataclass(frozen=True)
class Exploration(Stepwise):
    """How a game stands, and the next step towards a win for a player who can undo."""

    position: Position = field(repr=False)
    """The table once `undo` moves have been taken back."""
    verdict: Verdict
    """Of the game as it stands, without undo. `lost` if every order of the unknown cards is, `won`
    if the cards are determined and can be won, and otherwise `unknown`."""
    winnable: float
    """The share of those orders that a player who saw every card could win without undo."""
    winnable_interval: Interval | None
    """Its 95% interval, whose high end counts unsettled samples as won. None if it is exact."""
    undo: int
    """How many moves to take back."""
    moves: list[Move]
    """What to play then. They end with a move that shows an unknown card, or in a win."""
    hopeless: bool
    """Whether it is proved that no win can be reached, even with undo. That needs a start which
    is a game's first position. `moves` is then empty."""
    _now: Position = field(repr=False)
    _samples: int = field(repr=False)
    _is_lost_from_start: bool = field(repr=False)
    """Whether the start is proved lost, so that no undo of these moves can help. Unless it is
    `hopeless`, an earlier board of the same game may still be won."""

    @cached_property
    def reason(self) -> Reason | None:
        """Known cards that doom the game as it stands, if it is lost and such cards are found."""
        return explain(self._now) if self.verdict == "lost" else None

    @property
    def _headline(self) -> str:
        return f"{self.standing} {self.advice}".strip()

    @property
    def standing(self) -> str:
        """The verdict and the share, in words."""
        if self.verdict == "lost":
            return "Lost, however the unknown cards lie." if self._now._has_unseen else "Lost."
        if self.verdict == "won":
            return "Won: every card is known, and there is a way."
        if is_certain(self._now):
            return "Unknown: every card is known, but the search reached its limit."
        won = round(self.winnable * self._samples)
        ways = f"{counted(self._samples, 'way')} that the unknown cards may lie"
        if self.winnable_interval is None:
            return f"Still open: there is a win in {won:,} of the {ways}."
        low, high = self.winnable_interval
        return f"Still open: a win was found in {won:,} of {ways} ({low:.1%} to {high:.1%})."

    @property
    def advice(self) -> str:
        """What to do, in words that lead up to `moves`."""
        if self.hopeless:
            return "No win can be reached, even with undo."
        if self._is_lost_from_start:
            return (
                "No win can be reached from the board that was entered, and kabale cannot see "
                "what came before it. Undo further back, or restart the game, and enter that board."
            )
        if not self.moves:
            return "" if self.verdict == "won" else "No way on was found within the search's limit."
        start = f"Take back {counted(self.undo, 'move')}, and play" if self.undo else "Play"
        if is_certain(self._now):
            return f"{start} this to win:"
        return f"{start} this. Then name the card that shows, and ask again:"


def explore(
    start: Position, moves: Moves = (), *, samples: int | None = None, seed: int = 0
) -> Exploration:
    """Whether a game can still be won, how many moves to take back, and what to play next.

    Asking again after each answer always ends, in a win or with no `moves`.

    Args:
        start: Where the moves began, with `??` for each card that is still unknown. It names
            every card that has been learned since, also in moves that were taken back.
        moves: Those that stand. They may name the cards that they showed, as in `KS-1=6D`.
        samples: Orders of the unknown cards. If there are no more than this, each is tried once.
            The default is 1,000, or 300 with limited passes.
    """
    check_position(start, "explore", may_be_view=True)
    start, played = follow(start, moves)
    if played.error:
        raise InputError(played.error)
    return exploration_for(start, played.moves, samples, seed)


def exploration_for(
    start: Position, played: list[Move], samples: int | None = None, seed: int = 0
) -> Exploration:
    """Every card that this start names is known, even if none is left unknown."""
    usual = _SAMPLES_WITH_FEW_PASSES if start.game._traits.limits_passes else DEFAULT_SAMPLES
    samples = whole_number("samples", usual if samples is None else samples, 1, MAX_SAMPLES)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    tables = played_out(completed(start) if is_certain(start) else start, played)
    with borrowed(_Guide, start.game, seed) as guide:
        return stoppably(partial(guide.explore, tables=tables, samples=samples), guide.stop)


class _Guide(Adviser):
    """No move that stands has shown an unknown card, so an order of those suits all the tables.

    It judges undos and lines by *guesses*: orders in which the game can be won.
    """

    def explore(self, tables: list[Position], samples: int) -> Exploration:
        self._tables, self._now, now = tables, len(tables) - 1, tables[-1]
        tally = self.samples(now, samples).tally()
        is_lost = not tally.won and (tally.is_exact or self._is_lost(now))
        verdict: Verdict = "won" if tally.won and is_certain(now) else "unknown"
        back_to, line = self._step(tally)
        while line and back_to < self._now and tables[back_to].play(line[0]) == tables[back_to + 1]:
            back_to, line = back_to + 1, line[1:]
        return Exploration(
            self._tables[back_to],
            "lost" if is_lost or line is None else verdict,
            tally.share,
            None if tally.is_exact or is_lost or line is None else tally.interval,
            self._now - back_to,
            line or [],
            hopeless=line is None and is_opening(tables[0]),
            _now=now,
            _samples=tally.samples,
            _is_lost_from_start=line is None,
        )

    def _is_lost(self, view: Position) -> bool:
        return self.is_proved_lost(view) or (not is_certain(view) and self._way(view)[0] == LOST)

    def _way(self, view: Position) -> tuple[int, list[Move]]:
        """As `Solver.way_on`, but the expert knows better ways."""
        return (WON, line) if (line := self._plan(view)) else self.patient_solver.way_on(view)

    def _step(self, tally: Tally) -> tuple[int, list[Move] | None]:
        """The table to go on from, and the line. It is None if the start is proved lost."""
        start = self._tables[0]
        if tally.won:
            return self._now, self._line(self._tables[-1], tally.guesses)
        for tally in self.samples(start, DEFAULT_SAMPLES).tallies():
            if tally.won >= MAX_GUESSES:
                break
        if tally.won:
            lasts = self._last_winnable(tally.guesses, 0, self._now + 1)
            back_to = int(min(sorted(set(lasts), reverse=True), key=lambda at: _waste(lasts, at)))
            return back_to, self._line(self._tables[back_to], tally.guesses[lasts >= back_to])
        if self.is_proved_lost(start):
            return self._now, None
        return (self._now, []) if is_certain(start) else self._way_to_any_card()

    def _can_win(self, view: Position, line: list[Move], orders: Array) -> Array:
        packed = packer_after(view, line)(orders)
        return self.solver_of_samples(view).solve_packed(packed)[0] == WON

    def _last_winnable(self, orders: Array, low: int, high: int) -> Array:
        """For each order, the last table from which it can be won: `low` can, and `high` not."""
        lasts = np.full(len(orders), low)
        if len(orders) and high - low > 1:
            can_win = self._can_win(self._tables[middle := (low + high) // 2], [], orders)
            lasts[can_win] = self._last_winnable(orders[can_win], middle, high)
            lasts[~can_win] = self._last_winnable(orders[~can_win], low, middle)
        return lasts

    def _line(self, view: Position, guesses: Array) -> list[Move]:
        """The first line on offer that keeps enough of the guesses winnable, or else the best."""
        if is_certain(view):
            return self._short_win(view)
        best, most = list[Move](), -1.0
        for line in filter(None, self._lines(view, guesses)):
            kept = self._can_win(view, line, guesses).mean()
            best, most = (line, kept) if kept > most else (best, most)
            if most >= _ENOUGH_KEPT:
                break
        return _without_haste(view, best)

    def _lines(self, view: Position, guesses: Array) -> Iterator[list[Move]]:
        passes = _PASSES.get(self.game._traits.draw)
        if passes and passes < (self.game._traits.passes or NO_LIMIT):
            yield self._plan(view, max(passes - 1 - view._others.redeals, 1))
        yield self._plan(view)
        yield until_a_card_shows(view, self._short_win(with_order(view, guesses[0])))

    def _plan(self, view: Position, redeals: int = NO_LIMIT) -> list[Move]:
        """The expert's line, if it gets to an unknown card."""
        line = self._expert.plan(view, redeals)
        return line if replay(view, line)._shows_unseen else []

    def _short_win(self, deal: Position) -> list[Move]:
        solution = solve_with(self.solver, deal)
        if can_shorten(self.game):
            *_, solution = solution, *improvements(self._shortener, solution, to_the_end=False)
            return solution.moves
        line = self._expert.plan(deal)
        wins = solution.moves, line + solve_with(self.solver, replay(deal, line)).moves
        return min(wins, key=len)

    def _way_to_any_card(self) -> tuple[int, list[Move] | None]:
        """No guess wins, but the real deal may. A win shows every card, so look at one more."""
        ways: dict[int, tuple[int, list[Move]]] = {}

        def has_way(undo: int) -> bool:
            ways[undo] = self._way(self._tables[self._now - undo])
            return ways[undo][0] == WON

        undo = 0 if has_way(0) else bisect_left(range(self._now + 1), True, key=has_way)
        if undo > self._now:
            return self._now, None if ways[self._now][0] == LOST else []
        return self._now - undo, ways[undo][1]

    @cached_property
    def _shortener(self) -> Shortener:
        return shortener_for(self.game, DEFAULT_MAX_NODES, self.stop)

    @cached_property
    def _expert(self) -> Expert:
        options = PlayerOptions("expert", nodes=_NODES)
        kind = player_for(self.game, "expert").load()
        expert = cast("Expert", kind(self.game, options, self.seed, self.stop))
        expert.mind_moves(_MOVE_PENALTY)
        return expert


def _without_haste(view: Position, line: list[Move]) -> list[Move]:
    """A card that need not go up yet can wait, and then is not taken back if the line fails."""
    for at in reversed(range(len(line) - 1)):
        rest = line[:at] + line[at + 1 :]
        if line[at].to_foundation and line[at].card not in replay(view, line[:at])._talon:
            played = check(view, rest)
            line = rest if played.legal and played.position._shows_unseen else line
    return line


def _waste(lasts: Array, back_to: int) -> int:
    """Going back too far takes back moves that are then made again. Too short a way leads on in a
    lost game."""
    return int(np.where(lasts >= back_to, 2 * (lasts - back_to), _WASTED_MOVES).sum())
