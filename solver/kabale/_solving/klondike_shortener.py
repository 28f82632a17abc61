"""Drive the search for short Klondike wins, which a mere verdict should not have to load."""

from collections.abc import Iterator

from kabale._engine.klondike.shortest.beam import Beam, Rule, sweep
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.klondike_moves import real_moves
from kabale._solving.solver import Shortener, by_name

_FIRST_WIDTH = 100
_WIDENING = 4
_LAST_WIDTH_AFTER_A_WIN = 1600  # for a line that need only be short
_LAST_WIDTH_WITHOUT = 25_600  # if no sweep has found a win
_NEARLY_SURE = 6400
_NODES_A_WIDTH = 400  # so the node limit bounds the memory too


class KlondikeShortener(Shortener):
    title = "the search for short Klondike wins"
    struct = Beam
    entry = sweep
    pruning_rules = by_name(Rule)
    buffer_words = 1 << 25
    glances = 200, 800

    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        """Once widening has stopped helping, the widest sweep costs no more than the proof does."""
        widest = max(self._max_nodes // _NODES_A_WIDTH, _LAST_WIDTH_WITHOUT)
        width = _FIRST_WIDTH
        first = self.state.best
        while width < widest:
            before = self.state.best
            yield width
            has_won = self.state.best < first
            last_width = _LAST_WIDTH_AFTER_A_WIN if has_won else _LAST_WIDTH_WITHOUT
            if not to_the_end and width >= last_width:
                return
            if has_won and width >= _NEARLY_SURE and self.state.best == before:
                break
            width *= _WIDENING
        yield widest

    def _restart(self, best: int, nodes: int) -> None:
        super()._restart(best, nodes)
        KlondikeSolver.configure(self.state.search)
        self.state.is_under_way = False

    def _line(self, position: Position, state: Beam) -> list[Move]:
        return real_moves(position, list(map(int, state.steps[: state.line_length])), foresee=True)
