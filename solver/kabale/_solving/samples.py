"""Shuffle a view's unknown cards, and see how many of the deals can be won. This loads no numba."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, permutations, repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import whole_number
from kabale._rules.cards import ACES, CARD_NUMBERS, DECK, FULL_SUITS, KING, UNSEEN
from kabale._rules.checks import check_position, checked_seed
from kabale._rules.game import OtherPiles, Pile, Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import as_known, completed, unseen_cards
from kabale._solving.packing import Decks, numbered_decks, pack, packer_of
from kabale._statistics import Interval, wilson
from kabale._stopping import UNKNOWN, WON

if TYPE_CHECKING:
    from kabale._solving.sequels import SequelSolver
    from kabale._solving.solver import Solver

DEFAULT_SAMPLES = 1000
MAX_SAMPLES = 10**7
MAX_GUESSES = 32
_ALL_BUT_NEVER = 1e-6
_FIRST_AT_ONCE = 8
_MAX_AT_ONCE = 1024
_SEED_STRIDE = 0x9E3779B97F4A7C15  # odd, and it keeps the deal numbers of small seeds far apart


def sample(view: Position, count: int, seed: int = 0) -> list[Position]:
    """Positions that fit a view: its unknown cards take the places of its `??` at random.

    With seed 0 they are the deals from number 0 on of a run that is `given` this view.
    """
    check_position(view, "sample", may_be_view=True)
    view = as_known(view)
    count = whole_number("count", count, 0, MAX_SAMPLES)
    orders = _random_orders(view, checked_seed(seed), 0, count)
    for_each_place = iter(np.array(DECK, object)[orders.T].tolist())

    def filled(pile: Pile) -> Iterable[Pile]:
        places = [next(for_each_place) if card is UNSEEN else repeat(card) for card in pile]
        return zip(*places, strict=False) if UNSEEN in pile else repeat(pile, count)

    undealt, waste, home, redeals = view._others
    tableaus = zip(*map(filled, view.tableau), strict=True)
    talons = zip(filled(waste), filled(undealt), strict=True)
    return [
        view.game._position(tableau, view.face_down, OtherPiles(undealt, waste, home, redeals))
        for tableau, (waste, undealt) in zip(tableaus, talons, strict=True)
    ]


def orders_of(view: Position, decks: Decks) -> Array:
    """For each deck, the view's unknown cards in the order in which they lie there."""
    is_unknown = np.zeros(len(DECK), bool)
    is_unknown[[CARD_NUMBERS[card] for card in unseen_cards(view)]] = True
    return decks[is_unknown[decks]].reshape(len(decks), is_unknown.sum())


def _random_orders(view: Position, seed: int, first: int, count: int) -> Array:
    return orders_of(view, numbered_decks((seed * _SEED_STRIDE + first) % 2**64, count))


class Tally(NamedTuple):
    """How some samples fare with perfect play."""

    samples: int
    won: int
    unknown: int
    is_every_order: bool
    guesses: Array
    """The first orders that can be won."""

    @property
    def share(self) -> float:
        return self.won / self.samples

    @property
    def interval(self) -> Interval:
        """Its high end counts the unsettled samples as won."""
        if self.is_every_order:
            return self.share, (self.won + self.unknown) / self.samples
        return wilson(self.won, self.samples, self.unknown)

    @property
    def is_exact(self) -> bool:
        return self.is_every_order and not self.unknown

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


_NO_SAMPLES = Tally(0, 0, 0, False, np.array([]))


class Samples:
    """Orders of a view's unknown cards: every one if there are no more than `count`.

    They suit any position of the same game, earlier or later, in which those cards are unknown.
    """

    def __init__(self, view: Position, count: int, seed: int, solver: Solver) -> None:
        self._view = view
        self._seed = seed
        self._solver = solver
        self._cards = [CARD_NUMBERS[card] for card in unseen_cards(view)]
        orders = math.factorial(len(self._cards))
        self.count = min(count, orders)
        self._is_every_order = orders <= count

    def _batches(self) -> Iterator[Array]:
        """A row for each order. The first batches are small."""
        every = permutations(self._cards)
        done = 0
        at_once = _FIRST_AT_ONCE
        while done < self.count:
            size = min(at_once, self.count - done)
            if self._is_every_order:
                yield np.array(list(islice(every, size)), np.uint8)
            else:
                yield _random_orders(self._view, self._seed, done, size)
            done += size
            at_once = min(2 * at_once, _MAX_AT_ONCE)

    def tallies(self, line: Sequence[Move] = ()) -> Iterator[Tally]:
        """After a line of moves: of the first few samples, then of more, and so on."""
        tally = _NO_SAMPLES
        pack_orders = packer_after(self._view, line)
        for orders in self._batches():
            tally = self._added(tally, orders, self._solver.solve_packed(pack_orders(orders))[0])
            yield tally

    def compared(self, lines: Sequence[Sequence[Move]], solver: SequelSolver) -> list[Tally]:
        """The tally before any move, and then that after each line, for less work than apart."""
        tallies = [_NO_SAMPLES] * (1 + len(lines))
        packers = [packer_after(self._view, line) for line in [(), *lines]]
        for orders in self._batches():
            before, *after = (pack_orders(orders) for pack_orders in packers)
            rows = zip(tallies, solver.solve(before, after), strict=True)
            tallies = [self._added(tally, orders, verdicts) for tally, verdicts in rows]
        return tallies

    def _added(self, tally: Tally, orders: Array, verdicts: Array) -> Tally:
        wins = orders[verdicts == WON]
        samples = tally.samples + len(orders)
        unknown = tally.unknown + int((verdicts == UNKNOWN).sum())
        guesses = np.array([*tally.guesses, *wins[: MAX_GUESSES - len(tally.guesses)]])
        is_whole = self._is_every_order and samples == self.count
        return Tally(samples, tally.won + len(wins), unknown, is_whole, guesses)

    def tally(self, line: Sequence[Move] = ()) -> Tally:
        *_, whole = self.tallies(line)
        return whole


def packer_after(view: Position, line: Sequence[Move]) -> Callable[[Array], Array]:
    """What packs the table after a line, once for each order of the view's unknown cards."""
    end = replay(view, line)
    if not any((*pile[-KING:-1], ace) in FULL_SUITS for pile in end.tableau for ace in ACES):
        return packer_of(end)
    # A card that is dealt on a suit may finish it, and so change the table.
    return lambda orders: pack([replay(with_order(view, order), line) for order in orders])


def with_order(view: Position, order: Array) -> Position:
    return completed(view, (DECK[card] for card in order))
