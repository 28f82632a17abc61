"""What perfect play could still win, on deals that agree with all that has been seen."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._rules.cards import ACES, CARD_NUMBERS, DECK, FULL_SUITS, KING
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.packing import pack, pack_orders
from kabale._solving.searches import DEFAULT_MAX_NODES, solver_for
from kabale._statistics import Interval, wilson
from kabale._stopping import LOST, UNKNOWN, WON, StopFlag

_FEW_UNSEEN = 6  # 720 orders
_FIRST_SAMPLES, _MAX_SAMPLES_AT_ONCE = 32, 256
_NODES_A_SAMPLE = 20_000
_ALL_BUT_NEVER = 1e-6


class Tally(NamedTuple):
    """How some samples fare with perfect play."""

    samples: int
    won: int
    unknown: int
    is_exact: bool
    """Whether the one sample is the deal itself."""

    @property
    def share(self) -> float:
        return self.won / self.samples

    @property
    def interval(self) -> Interval:
        if self.is_exact:
            return float(self.won), float(self.won + self.unknown)
        return wilson(self.won, self.samples, self.unknown)

    @property
    def ceiling(self) -> float:
        """The most that they allow a player, who will not win what the solver finds too hard."""
        return self._replace(unknown=0).interval[1]

    def is_far_above(self, chance: float) -> bool:
        """Whether a share as low as `chance` would all but never give so many wins."""
        if not 0 < chance < self.share:
            return chance == 0
        counts = (self.won, chance), (self.samples - self.won, 1 - chance)
        surprise = sum(n * math.log(n / (self.samples * share)) for n, share in counts if n)
        return math.exp(-surprise) < _ALL_BUT_NEVER  # Chernoff's bound


def is_certain(view: Position) -> bool:
    """Whether every card is known, the last perhaps by elimination."""
    return len(unseen_cards(view)) <= 1


def is_proved_lost(view: Position, stop: StopFlag) -> bool:
    """Whether few cards are unseen, and the game is lost in every order of them."""
    if len(cards := unseen_cards(view)) > _FEW_UNSEEN:
        return False
    solver, orders, size = solver_for(view.game, _node_limit(view), stop), permutations(cards), 1
    while deals := [completed(view, order) for order in islice(orders, size)]:
        if (solver.solve_packed(pack(deals))[0] != LOST).any():
            return False
        size *= 2
    return True


class Samples:
    """Shuffles of a view's unseen cards. Each line of moves meets the same ones."""

    def __init__(self, view: Position, count: int, seed: int, stop: StopFlag) -> None:
        self._view, self._count, self._seed = view, count, seed
        self._solver = solver_for(view.game, _node_limit(view), stop)

    def tally(self, line: list[Move]) -> Tally:
        *_, whole = self._tallies(line)
        return whole

    def cut(self, chance: float, line: list[Move]) -> float:
        """A chance of winning after a line, but no more than the samples allow.

        Mostly the first few show that it is far below, and the rest are spared.
        """
        for tally in self._tallies(line):
            if tally.is_far_above(chance):
                return chance
        return min(chance, tally.ceiling)

    def _tallies(self, line: list[Move]) -> Iterator[Tally]:
        """Of the first few samples, then of more, and so on."""
        samples = won = unknown = 0
        for verdicts in self._verdicts(line):
            samples += len(verdicts)
            won += int((verdicts == WON).sum())
            unknown += int((verdicts == UNKNOWN).sum())
            yield Tally(samples, won, unknown, is_certain(self._view))

    def _verdicts(self, line: list[Move]) -> Iterator[Array]:
        rng = np.random.default_rng(self._seed)
        cards = np.array([CARD_NUMBERS[card] for card in unseen_cards(self._view)], np.uint8)
        done, size = 0, _FIRST_SAMPLES
        while done < self._count:
            size = min(size, self._count - done)
            orders = rng.permuted(np.tile(cards, (size, 1)), axis=1)
            yield self._solver.solve_packed(_deals_after(self._view, line, orders))[0]
            done, size = done + size, min(2 * size, _MAX_SAMPLES_AT_ONCE)


def _deals_after(view: Position, line: list[Move], orders: Array) -> Array:
    """For each order of the unseen cards, the packed position after the line."""
    end = replay(view, line)
    if any((*column[-KING:-1], ace) in FULL_SUITS for column in end.tableau for ace in ACES):
        # The card that has been dealt on a suit may finish it, and so change the table.
        deals = (completed(view, (DECK[card] for card in order)) for order in orders)
        return pack([replay(deal, line) for deal in deals])
    return pack_orders(end, orders)


def _node_limit(view: Position) -> int:
    return DEFAULT_MAX_NODES if is_certain(view) else _NODES_A_SAMPLE
