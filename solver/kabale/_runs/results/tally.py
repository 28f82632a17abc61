"""All that is remembered of a run's rows. Its size does not grow with the number of deals."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabale._players.protocol import LOST, UNKNOWN, WON
from kabale._runs.deal_features import FEATURES
from kabale._runs.results.cards import CardSums
from kabale._runs.results.rows import UNCOUNTED, Rows
from kabale._runs.spec import RunIdentity
from kabale._statistics import CONTINUITY

_HARDEST_KEPT = 10
_EXAMPLES_KEPT = 10
_FEATURE_VALUES = 256

CrossTable = NDArray[np.int64]
"""How many deals had each pair of verdicts: `table[WON, LOST]` were won by a and lost by b."""


class Checkpoint(NamedTuple):
    deals: int
    won: int
    unknown: int


class HardDeal(NamedTuple):
    nodes: int
    offset: int
    verdict: int
    name: str


def checkpoints(start: int, stop: int) -> Iterator[int]:
    """The round numbers above `start` and up to `stop`, one to two per cent apart:
    10, 11, ... 100, 102, ... 200, 205, ... 500, 510, ... 1000, 1020, ...
    """
    deals = max(start, 9)
    while True:
        unit = 10 ** (len(str(deals)) - 1)
        step = max(1, unit // {1: 50, 2: 20, 3: 20, 4: 20}.get(deals // unit, 10))
        if (deals := (deals // step + 1) * step) > stop:
            return
        yield deals


def cross_table(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> CrossTable:
    return np.bincount(3 * a + b, minlength=9).reshape(3, 3)


class Track:
    """The summary of one strategy."""

    def __init__(self, settings: RunIdentity, index: int) -> None:
        self._settings, self._index = settings, index
        self.won = self.unknown = self.nodes = 0
        self.circles: int | None = 0
        """The games that went round in circles; None if some stored rows do not say."""
        self.effort = np.zeros((3, 65), np.int64)
        """Deals, by verdict and by the bit length of their node count."""
        self.by_feature = {
            name: np.zeros((3, _FEATURE_VALUES), np.int64) for name in FEATURES if settings.features
        }
        """Deals, by verdict and by the feature's value."""
        self.cards = CardSums(is_difference=False)
        self.hardest: list[HardDeal] = []
        self.checkpoints: list[Checkpoint] = []

    def add(self, rows: Rows) -> None:
        verdicts, nodes = rows.verdicts[self._index], rows.nodes[self._index]
        self._note_checkpoints(rows.start, verdicts)
        _count(self.effort, verdicts, np.frexp(nodes)[1])
        for table, values in zip(self.by_feature.values(), rows.features, strict=True):
            _count(table, verdicts, values)
        self.won, self.unknown = int(self.effort[WON].sum()), int(self.effort[UNKNOWN].sum())
        self.nodes += int(nodes.sum())
        if self.circles is not None:
            circled = rows.circled[self._index]
            self.circles = None if UNCOUNTED in circled else self.circles + int(circled.sum())

        to_beat = self.hardest[-1].nodes if len(self.hardest) == _HARDEST_KEPT else -1
        hard = np.flatnonzero(nodes > to_beat)
        for row in hard[np.argsort(-nodes[hard], kind="stable")[:_HARDEST_KEPT]].tolist():
            name = rows.deal_name(row, self._settings)
            self.hardest.append(
                HardDeal(int(nodes[row]), rows.start + row, int(verdicts[row]), name)
            )
        self.hardest.sort(key=lambda deal: (-deal.nodes, deal.offset))
        del self.hardest[_HARDEST_KEPT:]

    def _note_checkpoints(self, start: int, verdicts: NDArray[np.uint8]) -> None:
        if due := list(checkpoints(start, start + len(verdicts))):
            last = np.array(due) - start - 1
            won = self.won + (verdicts == WON).cumsum()[last]
            unknown = self.unknown + (verdicts == UNKNOWN).cumsum()[last]
            self.checkpoints += map(Checkpoint, due, won.tolist(), unknown.tolist())


def _count(table: NDArray[np.int64], verdicts: NDArray[np.uint8], values: NDArray[Any]) -> None:
    cells = table.shape[1] * verdicts.astype(np.int64) + values
    table += np.bincount(cells, minlength=table.size).reshape(table.shape)


class Tally:
    """The summary of a run's first `deals` deals."""

    def __init__(self, settings: RunIdentity, precision: float | None) -> None:
        self.settings = settings
        self.correction = CONTINUITY if precision else 0
        """For the intervals, if the run has ever been told to stop at a precision."""
        self.deals = 0
        self.tracks = [Track(settings, index) for index in range(settings.tracks)]
        self.pairs: dict[tuple[int, int], CrossTable] = {
            pair: np.zeros((3, 3), np.int64)
            for pair in combinations(range(len(settings.strategies)), 2)
        }
        self.card_pairs = {pair: CardSums(is_difference=True) for pair in self.pairs}
        self.only_won: dict[tuple[int, int], list[str]] = {
            pair: [] for pair in permutations(range(len(settings.strategies)), 2)
        }
        """The first few deals that one strategy won and another did not."""
        self.winnable = 0
        """In a comparison with the solver, the deals that it or any strategy has won."""
        self.open = 0
        """In a comparison, the deals that nobody has won and the solver left unknown."""

    def add(self, rows: Rows) -> None:
        assert rows.start == self.deals, "rows must come in deal order"
        if self.settings.kind == "compare":
            self._compare(rows)
        if self.settings.score:
            self._count_cards(rows)
        for track in self.tracks:
            track.add(rows)
        self.deals = rows.stop

    @property
    def is_sample(self) -> bool:
        return self.settings.is_sample(self.deals)

    def _count_cards(self, rows: Rows) -> None:
        for index in range(len(self.settings.strategies)):
            self.tracks[index].cards.add(rows.scores[:, index])
        for (a, b), sums in self.card_pairs.items():
            sums.add(rows.scores[:, a], rows.scores[:, b])

    def _compare(self, rows: Rows) -> None:
        wins = rows.verdicts == WON
        for (a, b), table in self.pairs.items():
            table += cross_table(rows.verdicts[a], rows.verdicts[b])
        for (a, b), names in self.only_won.items():
            if room := _EXAMPLES_KEPT - len(names):
                found = np.flatnonzero(wins[a] & ~wins[b])[:room].tolist()
                names += [rows.deal_name(row, self.settings) for row in found]
        if self.settings.solver is None:
            return
        solver, won = rows.verdicts[self.settings.solver], wins.any(axis=0)
        if (impossible := np.flatnonzero(won & (solver == LOST))).size:
            deal = rows.deal_name(int(impossible[0]), self.settings)
            raise AssertionError(f"a strategy won deal {deal}, which the solver calls lost")
        self.winnable += int(won.sum())
        self.open += int((~won & (solver == UNKNOWN)).sum())
