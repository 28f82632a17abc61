"""The plain solver: slow, but with next to no argument to trust."""

from kabale._engine.plain import (
    HOME,
    OPENING,
    PRUNING_RULES,
    TURN,
    PlainSearch,
    solve_all,
    step_back,
)
from kabale._rules.cards import DECK
from kabale._rules.game import Position
from kabale._rules.moves import TO_COLUMN, TO_FOUNDATION, Move
from kabale._solving.klondike_moves import turn_of
from kabale._solving.solver import Solver


class PlainSolver(Solver):
    title = "the plain search"
    struct = PlainSearch
    solve_all = solve_all
    pruning_rules = PRUNING_RULES
    cards_a_step = 1

    def goals(self, cards: int) -> list[int]:
        return [cards]

    def _expand(self, position: Position, search: PlainSearch) -> list[Move]:
        number, steps, moves = int(search.last), [], []
        while number != OPENING:
            number, step = self.call(step_back, number)
            steps.append(step)
        for step in reversed(steps):
            moves.append(_move_of(position, step))
            position = position.play(moves[-1])
        return moves


def _move_of(position: Position, step: int) -> Move:
    if step == TURN:
        return turn_of(position)
    card, pile = DECK[step >> 4], step & 15
    return TO_FOUNDATION[card] if pile == HOME else TO_COLUMN[card][pile]
