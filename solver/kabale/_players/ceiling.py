"""The ceiling as a strategy of a run: each deal gives an estimate of it. This loads no numba."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import whole_number
from kabale._players.protocol import Strategy
from kabale._rules.game import Game
from kabale._solving.methods import load
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import KLONDIKE_RULES, search_for, solver_for
from kabale._stopping import LOST, StopFlag

if TYPE_CHECKING:
    from kabale._players.chance_searches import Trees

USUAL_DEALS = (10_000, 1000, 200, 50, 20, 10)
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


_BY_ROWS, _FREE_STOCK = Ladder(80, 3.5, 350_000, 32), Ladder(160, 6, 400_000, 256)
_AT_TABLE = Ladder(32, 6, 120_000, 512)


def is_dealt_by_rows(game: Game) -> bool:
    return KLONDIKE_RULES.covers(game._traits)


def trees_for(game: Game, stop: StopFlag, by_rows: bool) -> Trees:
    trees: Trees = load(f"_players.chance_searches:{'RowTrees' if by_rows else 'Trees'}")(
        game, stop
    )
    return trees


def batch_size(game: Game, effort: int) -> int:
    return int(_ladder(game).deals * 8 ** (effort - 1)) if effort else 1


def _ladder(game: Game) -> Ladder:
    if not game._traits.has_stock:
        return _AT_TABLE
    return _FREE_STOCK if game._traits.draw == 1 and game._traits.passes is None else _BY_ROWS


class CeilingStrategy(Strategy):
    name = "ceiling"

    def __init__(self, effort: int) -> None:
        self.effort = whole_number("effort", effort, 0, len(USUAL_DEALS) - 1)
        self.fewest_at_once = 1 if effort else 250

    def source(self, game: Game) -> str:
        return f"search {search_for(game).version}, ceiling {_VERSION}"

    def seconds_a_deal(self, game: Game) -> float:
        return 0.005 * 10.0**self.effort if self.effort else 5 * search_for(game).seconds_a_deal

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Any:
        return _Estimator(game, self.effort, max_nodes, seed, stop)


class _Estimator:
    """A player that has only `play`, and adds a bound and an all-seeing rate to its outcomes."""

    def __init__(self, game: Game, effort: int, max_nodes: int, seed: int, stop: StopFlag) -> None:
        self.game, self._effort, self._max_nodes, self._seed = game, effort, max_nodes, seed
        self._solver, self._by_rows = solver_for(game, max_nodes, stop), is_dealt_by_rows(game)
        if effort or self._by_rows:
            self._trees = trees_for(game, stop, self._by_rows)
            self._trees.grow(2**effort)
            self._pays(deal(game, numbered_decks(0, 0)), 0)

    def play(self, packed: Array) -> Any:
        verdicts, nodes = self._solver.solve_packed(packed)
        if not self._effort:
            return verdicts, nodes, self._are_alive(packed, verdicts), verdicts != LOST
        return verdicts, nodes, *np.array([self._estimate(start) for start in packed]).T

    def _estimate(self, start: Any) -> tuple[float, float]:
        """From a batch of shuffles that the deal seeds. A high effort can be afforded for few, so
        each effort only adds its difference from the one below, on the same shuffles."""
        digest = hashlib.sha256(start.cards.tobytes() + str(self._seed).encode()).digest()
        decks = numbered_decks(int.from_bytes(digest[:8]), batch_size(self.game, self._effort))
        verdicts = self._solver.solve_packed(batch := deal(self.game, decks))[0]
        are_alive = self._are_alive(batch, verdicts)
        alive, pays, share = batch[are_alive], np.ones(are_alive.sum()), 1.0
        for effort in range(1, self._effort + 1 if len(alive) else 0):
            alive = alive[: _FAN ** (self._effort - effort)]
            below, pays = pays[: len(alive)], self._pays(alive, effort)
            share += (pays - below).mean()
        return share * are_alive.mean(), (verdicts != LOST).mean()

    def _are_alive(self, packed: Array, verdicts: Array) -> Array:
        return self._pays(packed, 0) > 0 if self._by_rows else verdicts != LOST

    def _pays(self, packed: Array, effort: int) -> Array:
        samples, more_samples, work, _ = _ladder(self.game)
        samples = int(samples * more_samples ** (effort - 1)) if effort else 0
        work = min(work * 8 ** (effort - 1) if effort else _OPENING_NODES, self._max_nodes)
        return self._trees.pays(packed, samples, work, min(3000 << effort, work), self._seed)
