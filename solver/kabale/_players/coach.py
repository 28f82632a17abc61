"""Drive the coach."""

from abc import abstractmethod
from typing import Any, NamedTuple

from kabale._engine.coach import at_table, klondike
from kabale._engine.coach.counts import Count
from kabale._engine.coach.points import MAX_WAYS
from kabale._players.bot import Bot, moves_at_table
from kabale._players.coach_rules import card_for, points_of
from kabale._rules.cards import Card
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, until_a_card_shows
from kabale._solving.klondike_moves import CARD_OF_BIT, real_moves
from kabale._solving.packing import pack_view


class Way(NamedTuple):
    cards: set[Card]
    """Those that it moves."""
    counts: dict[Count, int]

    @classmethod
    def of(cls, record: Any) -> "Way":
        mask = int(record["cards"])
        cards = {card for bit, card in CARD_OF_BIT.items() if mask >> bit & 1}
        return cls(cards, dict(zip(Count, record["counts"].tolist(), strict=True)))


class Advice(NamedTuple):
    line: list[Move]
    """What the coach plays before it thinks again. It is empty if it gives up."""
    ways: list[Way]
    """Those that it chose from or, if it saw no way, the single moves."""


class Coach(Bot):
    title = "the coach"
    buffer_words = 1 << 20

    def advise(self, view: Position) -> Advice:
        self._play_a_way(view)
        ways = self.state.ways
        listed = list(map(Way.of, ways["listed"][: ways["size"]]))
        return Advice(until_a_card_shows(view, self._moves_played(completed(view), 0)), listed)

    @abstractmethod
    def _play_a_way(self, view: Position) -> None: ...

    def _set_up(self, state: Any) -> None:
        for count, points in points_of(self.game, self.options).items():
            state.ways.points[count] = points
        state.ways.sight = self.options.sees or 0


class KlondikeCoach(Coach):
    struct = klondike.KlondikeCoach
    play_all = klondike.play_all

    def _play_a_way(self, view: Position) -> None:
        self.call(klondike.advise, pack_view(view)[0])

    def _set_up(self, state: klondike.KlondikeCoach) -> None:
        super()._set_up(state)
        state.breadth = card_for(self.game).breadth

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        hidden = self.state.hidden
        return real_moves(start, hidden.steps[: hidden.length].tolist(), foresee=False)


class TableCoach(Coach):
    struct = at_table.TableCoach
    play_all = at_table.play_all

    def _play_a_way(self, view: Position) -> None:
        self.call(at_table.advise, pack_view(view)[0])

    def _set_up(self, state: at_table.TableCoach) -> None:
        super()._set_up(state)
        state.planner.breadth = card_for(self.game).breadth
        state.planner.max_plans = MAX_WAYS
        state.planner.slack = 1
        if not self.options.sees:
            self.solver.serve(state.solver)

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        moves = moves_at_table(start, self.state.game)
        end = replay(start, moves)
        return moves + (self.solver.solve_position(end)[2] if cards > end._score else [])
