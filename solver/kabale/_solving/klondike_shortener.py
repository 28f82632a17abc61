"""Drive the search for short Klondike wins, which a mere verdict should not have to load."""

from collections.abc import Iterator

from kabale._engine.klondike.shortest.beam import Beam, Rule, sweep
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.klondike_moves import real_moves
from kabale._solving.solver import Shortener, by_name

_FIRST_WIDTH, _WIDENING = 100, 4
_SHORT_WIDTHS = (1600, 25_600)
"""A short line's last sweep: if a sweep has found a win, and if none has."""
_NEARLY_SURE = 6400
_NODES_A_WIDTH = 400  # so the node limit bounds the memory too


class KlondikeShortener(Shortener):
    title = "the search for short Klondike wins"
    struct = Beam
    entry = sweep
    pruning_rules = by_name(Rule)
    buffer_words = 1 << 25

    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        """Once widening has stopped helping, the widest sweep costs no more than the proof does."""
        widest = max(self._max_nodes // _NODES_A_WIDTH, _SHORT_WIDTHS[1])
        width, first = _FIRST_WIDTH, self.state.best
        while width < widest:
            before = self.state.best
            yield width
            has_won = self.state.best < first
            if not to_the_end and width >= _SHORT_WIDTHS[not has_won]:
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
