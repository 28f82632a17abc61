"""The ceiling as a strategy of a run: each deal gives an estimate of it. This loads no numba."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import whole_number
from kabale._players.findings import Column, Columns, Findings, Sums
from kabale._players.protocol import Strategy
from kabale._rules.game import Game
from kabale._solving.methods import load
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import KLONDIKE_RULES, search_for, solver_for
from kabale._statistics import Interval, student, wilson
from kabale._stopping import LOST, StopFlag

if TYPE_CHECKING:
    from kabale._players.chance_searches import Trees

_USUAL_DEALS = (10_000, 1000, 200, 50, 20, 10)
"""By effort."""
_VERSION = 1
_FAN = 5  # each effort is tried on so many times the deals of the next
_OPENING_NODES = 2_000_000


class Ladder(NamedTuple):
    """The settings at effort 1. All but the samples grow eightfold with each effort."""

    samples: int
    more_samples: float  # times as many
    work: int
    deals: int  # in a batch


_BY_ROWS = Ladder(80, 3.5, 350_000, 32)
_FREE_STOCK = Ladder(160, 6, 400_000, 256)
_AT_TABLE = Ladder(32, 6, 120_000, 512)


def is_dealt_by_rows(game: Game) -> bool:
    return KLONDIKE_RULES.covers(game._traits)


def trees_for(game: Game, stop: StopFlag, by_rows: bool) -> Trees:
    name = "RowTrees" if by_rows else "Trees"
    trees: Trees = load(f"_players.chance_searches:{name}")(game, stop)
    return trees


def batch_size(game: Game, effort: int) -> int:
    return int(_ladder(game).deals * 8 ** (effort - 1)) if effort else 1


def _ladder(game: Game) -> Ladder:
    if not game._traits.has_stock:
        return _AT_TABLE
    return _FREE_STOCK if game._traits.draw == 1 and game._traits.passes is None else _BY_ROWS


class BoundSums(Sums):
    """Each deal gives an estimate, from a batch of so many shuffles."""

    def __init__(self, batch: int) -> None:
        self._batch = batch
        self._deals = 0
        self._sums = np.zeros(3)
        """Of the bounds, of their squares, and of the rates with every card known."""

    def add(self, games: Columns, start: int) -> None:
        """One by one, so that the sums do not depend on how the deals were cut into blocks."""
        terms = np.array([games["bound"], games["bound"] ** 2, games["all_seeing"]]).T
        self._sums = np.vstack([self._sums, terms]).cumsum(0)[-1]
        self._deals += len(terms)

    @property
    def bound(self) -> float:
        return float(np.clip(self._sums[0] / self._deals, 0, 1)) if self._deals else math.nan

    @property
    def all_seeing(self) -> float:
        return float(self._sums[2] / self._deals) if self._deals else math.nan

    def interval(self, correction: float) -> Interval:
        """No narrower than Wilson's for as many shuffles, which matters if wins are rare."""
        if not self._deals:
            return 0.0, 1.0
        shuffles = self._deals * self._batch
        low, high = wilson(self.bound * shuffles, shuffles, correction=correction)
        if self._batch > 1:
            least, most = student(self._sums[0], self._sums[1], self._deals)
            low = min(low, least - correction / shuffles)
            high = max(high, most + correction / shuffles)
        return float(max(low, 0)), float(min(high, 1))

    def in_brief(self, correction: float) -> str:
        return f"at most {self.interval(correction)[1]:.2%}"


@dataclass(frozen=True)
class Bounds(Findings):
    """Each deal's estimates of the ceiling, and of the rate with every card known."""

    effort: int
    COLUMNS: ClassVar[Mapping[str, Column]] = {"bound": Column("f8"), "all_seeing": Column("f8")}

    @classmethod
    def of(cls, effort: int) -> Self:
        return cls(whole_number("effort", effort, 0, len(_USUAL_DEALS) - 1))

    @property
    def usual_deals(self) -> int:
        return _USUAL_DEALS[self.effort]

    def sums(self, game: Game) -> BoundSums:
        return BoundSums(batch_size(game, self.effort))

    def flags(self) -> dict[str, Any]:
        return {"--effort": self.effort}

    def keys(self) -> dict[str, Any]:
        return {"effort": self.effort}

    @classmethod
    def from_keys(cls, keys: Mapping[str, Any]) -> Self | None:
        return cls.of(keys["effort"]) if keys["command"] == "ceiling" else None


class CeilingStrategy(Strategy):
    name = "ceiling"

    def __init__(self, effort: int) -> None:
        self.findings = Bounds.of(effort)
        self.effort = self.findings.effort
        self.fewest_at_once = 1 if effort else 250

    def source(self, game: Game) -> str:
        return f"search {search_for(game).version}, ceiling {_VERSION}"

    def seconds_a_deal(self, game: Game) -> float:
        return 0.005 * 10.0**self.effort if self.effort else 5 * search_for(game).seconds_a_deal

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Any:
        return _Estimator(game, self.effort, max_nodes, seed, stop)


class _Estimator:
    """A player that has only `play`, since it plays no games."""

    def __init__(self, game: Game, effort: int, max_nodes: int, seed: int, stop: StopFlag) -> None:
        self.game = game
        self._effort = effort
        self._max_nodes = max_nodes
        self._seed = seed
        self._solver = solver_for(game, max_nodes, stop)
        self._by_rows = is_dealt_by_rows(game)
        if effort or self._by_rows:
            self._trees = trees_for(game, stop, self._by_rows)
            self._trees.grow(2**effort)
            self._pays(deal(game, numbered_decks(0, 0)), 0)

    def play(self, packed: Array) -> Columns:
        verdicts, nodes = self._solver.solve_packed(packed)
        if self._effort:
            bounds, all_seeing = np.array([self._estimate(start) for start in packed]).T
        else:
            bounds = self._are_alive(packed, verdicts)
            all_seeing = verdicts != LOST
        return {"verdict": verdicts, "nodes": nodes, "bound": bounds, "all_seeing": all_seeing}

    def _estimate(self, start: Any) -> tuple[float, float]:
        """From a batch of shuffles that the deal seeds. A high effort can be afforded for few, so
        each effort only adds its difference from the one below, on the same shuffles."""
        digest = hashlib.sha256(start.cards.tobytes() + str(self._seed).encode()).digest()
        decks = numbered_decks(int.from_bytes(digest[:8]), batch_size(self.game, self._effort))
        batch = deal(self.game, decks)
        verdicts = self._solver.solve_packed(batch)[0]
        all_seeing = (verdicts != LOST).mean()
        are_alive = self._are_alive(batch, verdicts)
        alive = batch[are_alive]
        if not len(alive):
            return 0.0, all_seeing
        pays = np.ones(len(alive))
        share = 1.0
        for effort in range(1, self._effort + 1):
            alive = alive[: _FAN ** (self._effort - effort)]
            below = pays[: len(alive)]
            pays = self._pays(alive, effort)
            share += (pays - below).mean()
        return share * are_alive.mean(), all_seeing

    def _are_alive(self, packed: Array, verdicts: Array) -> Array:
        return self._pays(packed, 0) > 0 if self._by_rows else verdicts != LOST

    def _pays(self, packed: Array, effort: int) -> Array:
        if effort:
            ladder = _ladder(self.game)
            samples = int(ladder.samples * ladder.more_samples ** (effort - 1))
            work = ladder.work * 8 ** (effort - 1)
        else:
            samples = 0
            work = _OPENING_NODES
        work = min(work, self._max_nodes)
        return self._trees.pays(packed, samples, work, min(3000 << effort, work), self._seed)
