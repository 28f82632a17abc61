"""Drive the Klondike search, under the usual rules and the house rules."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np

from kabale._engine.goals import cards_home_in, to_bring_home, to_move_one_of
from kabale._engine.klondike import house
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.line import Line, find_line
from kabale._engine.klondike.search import solve_all
from kabale._engine.klondike.state import NEVER_LOOSE, KlondikeSearch, Rule
from kabale._engine.memory import Array
from kabale._rules.cards import DECK, KING, UNSEEN
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, each_in_each_place, until_a_card_shows
from kabale._solving.goals import Goal
from kabale._solving.kernel import Kernel
from kabale._solving.klondike_moves import mask_of, real_moves
from kabale._solving.packing import pack, result_arrays
from kabale._solving.solver import Solver, by_name
from kabale._stopping import LOST, WON

_FEW_REDEALS = 4
_NODES_TO_SHORTEN = 10_000
_SHORT_LENGTHS = {2: 6, 3: 6, 4: 8}  # by draw; at the others a short stock costs more than it saves


class LineBuilder(Kernel):
    title = "the Klondike line builder"
    takes = "a few seconds"
    struct = Line
    buffer_words = 1 << 24

    def loosening(self, position: Position, bits: Array, cards_down: int) -> list[Move]:
        """Moves that make these cards loose in turn, and end with `cards_down` on the tableau."""
        packed = pack([position])[0]
        order = np.full(64, NEVER_LOOSE)
        dealt = len(position._talon) + sum(position.face_down)
        for pile, face_down in zip(position.tableau, position.face_down, strict=True):
            dealt += bool(face_down or (pile and pile[0].rank != KING))
        order[bits] = len(DECK) - dealt + np.arange(len(bits))
        self.state.goal = cards_down
        length = self.call(find_line, Deal.new(), packed, order)
        assert length >= 0, "the search found a plan that has no line"
        return real_moves(position, self.state.steps[:length].tolist(), foresee=False)


class KlondikeSolver(Solver):
    title = "the Klondike search"
    struct = KlondikeSearch
    entry = solve_all
    find_line: ClassVar[Callable[..., int]] = find_line
    pruning_rules = by_name(rule for rule in Rule if rule != Rule.SKETCH)

    @classmethod
    def configure(cls, search: KlondikeSearch) -> None:
        """The less the stock is in the way, the more the relaxations have to say.

        None of these settings can change a verdict.
        """
        super().configure(search)
        rules = search.rules
        search.short_after = 10_000
        search.short_length = _SHORT_LENGTHS.get(rules.draws.cards, 0)
        search.first_run_length = 100
        search.tighter_after = 20_000
        if rules.limits_passes and rules.draws.cards > 1:
            search.tighter_after = 200_000
        elif not rules.limits_passes and rules.draws.cards <= 2:
            search.first_run_length = 60
            search.tighter_after = 1000
            search.bonus = 100

    @classmethod
    def word_of(cls, goal: Goal) -> int:
        return to_bring_home(goal.number, mask_of(goal.cards))

    def way_on(self, view: Position) -> tuple[int, list[Move]]:
        """A win must move a card that covers an unknown one, or else an unknown card of the stock.

        Until the first such move, the other unknown cards do not matter. So if no deal
        of `each_in_each_place` has a way to make one, the game is lost however they lie.
        """
        deals = each_in_each_place(view) if UNSEEN in view._talon else [completed(view)]
        pairs = (pair for column in view.tableau for pair in pairwise(column))
        covering = [card for under, card in pairs if under is UNSEEN and card is not UNSEEN]
        verdict = LOST
        for deal in deals:
            cards = {*covering, *deal._talon}.difference(view._talon)
            found, _, moves = self.solve_position(deal, to_move_one_of(mask_of(cards)))
            if found == WON:
                return WON, until_a_card_shows(view, moves)
            if found != LOST:
                verdict = found
        return verdict, []

    @cached_property
    def _line_builder(self) -> LineBuilder:
        return LineBuilder(self.game, self.stop)

    def _line(self, position: Position, search: KlondikeSearch) -> list[Move]:
        builder = self._line_builder
        order = copy(search.loosened_at)
        if self._wins_in_few_passes(position, search):
            order = search.loosened_at
        builder.state.cards_up = cards_home_in(search.goal)
        length = builder.call(type(self).find_line, search.deal, pack([position])[0], order)
        assert length >= 0, "the search found a win that has no line"
        return real_moves(position, builder.state.steps[:length].tolist(), foresee=True)

    def _wins_in_few_passes(self, position: Position, search: KlondikeSearch) -> bool:
        """Look briefly for a line that a person can follow: the first may take twenty redeals."""
        packed = pack([position])
        verdicts, nodes = result_arrays(1)
        limit = search.budget.limit
        if packed.redeals_left[0] <= _FEW_REDEALS:
            return False
        packed.redeals_left = _FEW_REDEALS
        search.budget.limit = _NODES_TO_SHORTEN
        self.call(type(self).entry, packed, verdicts, nodes)
        search.budget.limit = limit
        return bool(verdicts[0] == WON)


class HouseKlondikeSolver(KlondikeSolver):
    title = "the Klondike search for house rules"
    struct = house.HouseSearch
    entry = house.solve_all
    find_line = house.find_line
    pruning_rules = by_name(rule for rule in Rule if rule != Rule.STRICTER_GAME)
