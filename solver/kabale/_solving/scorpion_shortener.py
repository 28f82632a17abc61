"""Drive the search for short Scorpion wins."""

from collections.abc import Iterator

from kabale._engine.packed import PackedPosition
from kabale._engine.scorpion.shortest import ANY_OTHER, Shortening, shorten
from kabale._engine.scorpion.state import DEAL_RESERVE, RULES
from kabale._rules.cards import DECK
from kabale._rules.game import Position
from kabale._rules.moves import TO_COLUMN, Move
from kabale._solving.scorpion import moves_for
from kabale._solving.shortener import Shortener

_SHORT_NODES = 500_000


class ScorpionShortener(Shortener):
    title = "the search for short Scorpion wins"
    struct = Shortening
    pruning_rules = RULES

    def _compile(self) -> None:
        self.compile(shorten, PackedPosition.new())

    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        yield self._max_nodes if to_the_end else min(self._max_nodes, _SHORT_NODES)

    def _attempt(self, packed: PackedPosition, effort: int) -> None:
        self.state.search.budget.limit = effort
        self.call(shorten, packed)

    def _best_line(self, position: Position) -> list[Move]:
        state, moves = self.state, []
        for number, column in zip(state.cards[: state.best], state.columns, strict=False):
            card = None if number == DEAL_RESERVE else DECK[number]
            is_chosen = card and column != ANY_OTHER
            moves.append(
                TO_COLUMN[DECK[number]][column] if is_chosen else moves_for(position, card)[-1]
            )
            position = position.play(moves[-1])
        return moves
