"""Drive the Klondike searches for cores and for dead ends."""

from collections.abc import Collection, Iterator
from functools import cache

import numpy as np

from kabale._engine.klondike.proofs import list_dead_ends, solve_kept
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.packed import PackedPosition
from kabale._losses.checker import MAX_STATES
from kabale._rules.cards import Card
from kabale._rules.game import Game, Position
from kabale._solving.kernel import Kernel
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.klondike_moves import mask_of
from kabale._solving.packing import pack
from kabale._stopping import LOST, StopFlag

_MAX_NODES = 20_000_000


class _Search(Kernel):
    struct = KlondikeSearch
    buffer_words = 1 << 25  # enough for the most nodes that either search is given

    def _set_up(self, search: KlondikeSearch) -> None:
        KlondikeSolver.configure(search)


class Cores(_Search):
    """Tests whether some cards doom a game. `nodes` counts all its work."""

    title = "the search for reasons"

    def __init__(self, position: Position, stop: StopFlag) -> None:
        super().__init__(position.game, stop)
        self._packed = pack([position])[0]
        self.nodes = 0

    def is_core(self, cards: Collection[Card], max_nodes: int) -> bool:
        self.state.budget.limit = min(max_nodes, _MAX_NODES)
        verdict = self.call(solve_kept, self._packed, mask_of(cards))
        self.nodes += int(self.state.budget.nodes)
        return verdict == LOST


class DeadEnds(_Search):
    title = "the search for proofs"

    def __init__(self, game: Game, stop: StopFlag) -> None:
        super().__init__(game, stop)
        self._rows = np.empty((MAX_STATES + 1, 2), np.int64)
        self.compile(list_dead_ends, PackedPosition.new(), self._rows)

    def lines(self, position: Position, max_nodes: int) -> list[str] | None:
        """More than the proof needs. None if there is no proof within the limits."""
        self.state.budget.limit = min(max_nodes, _MAX_NODES)
        size = self.call(list_dead_ends, pack([position])[0], self._rows)
        if not 0 < size <= MAX_STATES:
            return None
        return list(_written(position, self._rows[:size].tolist()))


def _written(position: Position, rows: list[list[int]]) -> Iterator[str]:
    """The engine's proofs.py has a picture of the key."""
    columns = [c[: n + 1] for c, n in zip(position.tableau, position.face_down, strict=True)]

    @cache
    def in_columns(column_code: int) -> int:
        cards: list[Card] = []
        for column in columns:
            column_code, height = divmod(column_code, len(column) + 1)
            cards += column[:height]
        return mask_of(cards)

    @cache
    def in_stock(places: int) -> int:
        return mask_of([card for place, card in enumerate(position._talon) if places >> place & 1])

    for key, loose in rows:
        dealt = in_columns((key >> 24) & 0xFFFF) | in_stock(key & 0xFF_FFFF)
        has_whole_stock = key >> 50
        if has_whole_stock:
            waste = (key >> 40) & 31
            redeals = (key >> 45) & 31
            yield f"{dealt:x} {loose:x} {waste:x} {redeals:x}"
        else:
            yield f"{dealt:x} {loose:x}"
