"""Drive the Klondike searches for cores and for dead ends."""

from collections.abc import Collection, Iterator
from functools import cache

import numpy as np

from kabale._engine.budget import LOST, STOPPED, StopFlag
from kabale._engine.compiler import prepare
from kabale._engine.klondike.cores import solve_kept
from kabale._engine.klondike.dead_ends import list_dead_ends
from kabale._engine.klondike.state import KlondikeSearch
from kabale._losses.checker import CARDS, MOST_STATES
from kabale._rules.cards import Card
from kabale._rules.game import Game, Position
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.packing import pack, workspace_for
from kabale._solving.solver import Stopped

_WORDS = 1 << 25  # enough for the most nodes that either search is given
_MOST_NODES = 20_000_000


class _Search:
    def __init__(self, game: Game, stop: StopFlag) -> None:
        self._stop = stop  # the kernel holds only its address
        self._workspace = workspace_for(KlondikeSearch, game, stop, _WORDS)
        self._search = self._workspace.root
        KlondikeSolver.configure(self._search)

    def _heed_stop(self) -> None:
        if self._search.budget.halt == STOPPED:
            raise Stopped


class Cores(_Search):
    """Tests sets of one position's cards. `nodes` counts all its work."""

    def __init__(self, position: Position, stop: StopFlag) -> None:
        super().__init__(position.game, stop)
        self._packed, self.nodes = pack([position])[0], 0
        prepare(solve_kept, self._search, self._packed, 0, title="the search for reasons")

    def is_core(self, cards: Collection[Card], max_nodes: int) -> bool:
        self._search.budget.limit = min(max_nodes, _MOST_NODES)
        verdict = solve_kept(self._search, self._packed, _mask(cards))
        self._heed_stop()
        self.nodes += int(self._search.budget.nodes)
        return verdict == LOST


class DeadEnds(_Search):
    def __init__(self, game: Game, stop: StopFlag) -> None:
        super().__init__(game, stop)
        self._rows = np.empty((MOST_STATES + 1, 2), np.int64)
        arguments = self._search, pack([game.deal(0)])[0], self._rows
        prepare(list_dead_ends, *arguments, title="the search for proofs")

    def lines(self, position: Position, max_nodes: int) -> list[str] | None:
        """More than the proof needs. None if there is no proof within the limits."""
        self._search.budget.limit = min(max_nodes, _MOST_NODES)
        size = list_dead_ends(self._search, pack([position])[0], self._rows)
        self._heed_stop()
        if not 0 < size <= MOST_STATES:
            return None
        return list(_written(position, self._rows[:size].tolist()))


def _written(position: Position, rows: list[list[int]]) -> Iterator[str]:
    """dead_ends.py has a picture of the key."""
    columns = [c[: n + 1] for c, n in zip(position.tableau, position.face_down, strict=True)]

    @cache
    def in_columns(point: int) -> int:
        cards: list[Card] = []
        for column in columns:
            point, height = divmod(point, len(column) + 1)
            cards += column[:height]
        return _mask(cards)

    @cache
    def in_stock(places: int) -> int:
        return _mask([card for place, card in enumerate(position._talon) if places >> place & 1])

    for key, loose in rows:
        line = f"{in_columns(key >> 24 & 0xFFFF) | in_stock(key & 0xFF_FFFF):x} {loose:x}"
        yield f"{line} {key >> 40 & 31:x} {key >> 45 & 31:x}" if key >> 50 else line


def _mask(cards: Collection[Card]) -> int:
    """The checker and the engine give each card the same bit."""
    return sum(1 << CARDS[card] for card in cards)
