"""Drive Klondike's searches: for a verdict, and for a short win."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import ClassVar, NamedTuple

from kabale._engine.klondike import house
from kabale._engine.klondike.line import Line, find_line
from kabale._engine.klondike.search import solve_all
from kabale._engine.klondike.shortest import beam
from kabale._engine.klondike.state import PRUNING_RULES, STRICTER_GAME, KlondikeSearch
from kabale._engine.packed import PackedPosition, Rules
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, each_in_each_place, until_a_card_shows
from kabale._solving.kernel import Kernel
from kabale._solving.klondike_moves import mask_of, real_moves
from kabale._solving.packing import pack, result_arrays
from kabale._solving.solver import Shortener, Solver
from kabale._stopping import LOST, WON

_FEW_REDEALS = 4
_NODES_TO_SHORTEN = 10_000
_SHORT_LENGTHS = {2: 6, 3: 6, 4: 8}  # by draw; at the others a short stock costs more than it saves


class _Pace(NamedTuple):
    """The fields of these names in `KlondikeSearch`. None of them can change a verdict."""

    first_run_length: int = 100
    tighter_after: int = 20_000
    bonus: int = 0


def _pace(rules: Rules) -> _Pace:
    """The less the stock is in the way, the more the games with a free stock have to say."""
    if rules.limits_passes:
        return _Pace(tighter_after=200_000) if rules.draws.cards > 1 else _Pace()
    if rules.draws.cards <= 2 and rules.worry_back:
        return _Pace(first_run_length=60, tighter_after=1000, bonus=100)
    return _Pace()


class _LineBuilder(Kernel):
    title, takes = "the Klondike line builder", "a few seconds"
    struct = Line
    buffer_words = 1 << 24


class KlondikeSolver(Solver):
    title = "the Klondike search"
    struct = KlondikeSearch
    solve_all = solve_all
    find_line: ClassVar[Callable[..., int]] = find_line
    pruning_rules = PRUNING_RULES
    cards_a_step = 1

    @classmethod
    def configure(cls, search: KlondikeSearch) -> None:
        super().configure(search)
        rules = search.rules
        search.short_after, search.short_length = 10_000, _SHORT_LENGTHS.get(rules.draws.cards, 0)
        search.first_run_length, search.tighter_after, search.bonus = _pace(rules)

    def goals(self, cards: int) -> list[int]:
        return [cards]

    def way_on(self, view: Position) -> tuple[int, list[Move]]:
        """A win must move a card that covers a face-down one, or else an unseen card of the stock.

        Until the first such move, it matters nowhere what the other unseen cards are. So if no deal
        of `each_in_each_place` has a way to make one, the game is lost however they lie.
        """
        deals = each_in_each_place(view) if UNSEEN in view._talon else [completed(view)]
        columns = zip(view.tableau, view.face_down, strict=True)
        covering, verdict = [column[hidden] for column, hidden in columns if hidden], LOST
        for deal in deals:
            cards = {*covering, *deal._talon}.difference(view._talon)
            found, _, moves = self.solve_position(deal, -mask_of(cards))
            if found == WON:
                return WON, until_a_card_shows(view, moves)
            verdict = verdict if found == LOST else found
        return verdict, []

    @cached_property
    def _line_builder(self) -> _LineBuilder:
        return _LineBuilder(self.game, self.stop)

    def _expand(self, position: Position, search: KlondikeSearch) -> list[Move]:
        builder, order = self._line_builder, copy(search.loosened_at)
        if self._wins_in_few_passes(position, search):
            order = search.loosened_at
        builder.state.cards_up = max(search.goal, 0)
        length = builder.call(type(self).find_line, search.deal, pack([position])[0], order)
        assert length >= 0, "the search found a win that has no line"
        return real_moves(position, builder.state.steps[:length].tolist(), foresee=True)

    def _wins_in_few_passes(self, position: Position, search: KlondikeSearch) -> bool:
        """Look briefly for a line that a person can follow: the first may take twenty redeals."""
        packed, (verdicts, nodes), limit = pack([position]), result_arrays(1), search.budget.limit
        if packed.redeals_left[0] <= _FEW_REDEALS:
            return False
        packed.redeals_left, search.budget.limit = _FEW_REDEALS, _NODES_TO_SHORTEN
        self.call(type(self).solve_all, packed, verdicts, nodes)
        search.budget.limit = limit
        return bool(verdicts[0] == WON)


_RULES = {name: bit for name, bit in PRUNING_RULES.items() if bit != STRICTER_GAME}


class HouseKlondikeSolver(KlondikeSolver):
    title = "the Klondike search for house rules"
    struct = house.HouseSearch
    solve_all = house.solve_all
    find_line = house.find_line
    pruning_rules = _RULES


_FIRST_WIDTH, _WIDENING = 100, 4
_SHORT_WIDTHS = (1600, 25_600)
"""A short line's last sweep: if a sweep has found a win, and if none has."""
_NEARLY_SURE = 6400
_NODES_A_WIDTH = 400  # so the node limit bounds the memory too


class KlondikeShortener(Shortener):
    title = "the search for short Klondike wins"
    struct = beam.Beam
    pruning_rules = beam.PRUNING_RULES
    buffer_words = 1 << 25

    def _compile(self) -> None:
        self.compile(beam.sweep, PackedPosition.new(), 0)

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

    def _attempt(self, packed: PackedPosition, effort: int) -> None:
        self.call(beam.sweep, packed, effort)

    def _best_line(self, position: Position) -> list[Move]:
        return real_moves(
            position, self.state.steps[: self.state.line_length].tolist(), foresee=True
        )
