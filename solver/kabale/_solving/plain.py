"""The plain solver: slow, but with next to no argument to trust."""

from kabale._engine import plain
from kabale._rules.cards import DECK
from kabale._rules.game import Position
from kabale._rules.moves import TO_COLUMN, TO_FOUNDATION, Move
from kabale._solving.klondike_moves import turn_of
from kabale._solving.solver import Solver, by_name


class PlainSolver(Solver):
    title = "the plain search"
    struct = plain.PlainSearch
    entry = plain.solve_all
    pruning_rules = by_name(plain.Rule)

    def _line(self, position: Position, search: plain.PlainSearch) -> list[Move]:
        number = int(search.last)
        steps = []
        moves = []
        while number != plain.OPENING:
            number, step = self.call(plain.step_back, number)
            steps.append(step)
        for step in reversed(steps):
            moves.append(_move_of(position, step))
            position = position.play(moves[-1])
        return moves


def _move_of(position: Position, step: int) -> Move:
    if step == plain.TURN:
        return turn_of(position)
    card, pile = DECK[step >> 4], step & 15
    return TO_FOUNDATION[card] if pile == plain.HOME else TO_COLUMN[card][pile]
