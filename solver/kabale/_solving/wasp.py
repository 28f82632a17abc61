"""The Wasp solver."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kabale._engine.memory import Array
from kabale._engine.scorpion.position import GROUND
from kabale._engine.scorpion.state import DEAL_RESERVE
from kabale._engine.wasp.search import IN_DOUBT, solve_all
from kabale._engine.wasp.state import REARRANGE, RULES, WaspSearch
from kabale._rules.cards import DECK, KING
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._solving.packing import WIN
from kabale._solving.plain import PlainSolver
from kabale._solving.scorpion import suits_for
from kabale._solving.solver import Solver
from kabale._solving.wasp_moves import Dealing, real_moves

_MAX_PLAIN_NODES = 2_000_000  # each takes some 200 bytes


class WaspSolver(Solver):
    """What its search leaves in doubt, it hands to the plain search."""

    title = "the Wasp search"
    struct = WaspSearch
    solve_all = solve_all
    pruning_rules = RULES
    cards_a_step = KING
    first_run_length = 100
    easier_after = 1000

    @classmethod
    def configure(cls, search: WaspSearch) -> None:
        super().configure(search)
        search.first_run_length, search.easier_after = cls.first_run_length, cls.easier_after

    def goals(self, cards: int) -> list[int]:
        return suits_for(cards)

    def solve_packed(
        self, packed: Array, goal: int = WIN
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        verdicts, nodes = super().solve_packed(packed, goal)
        for row in np.flatnonzero(verdicts == IN_DOUBT):
            verdict, more = self._plain.solve_packed(packed[row : row + 1], KING * goal.bit_count())
            verdicts[row], nodes[row] = verdict[0], nodes[row] + more[0]
        return verdicts, nodes

    def solve_position(self, position: Position, goal: int = WIN) -> tuple[int, int, list[Move]]:
        verdict, nodes, moves = super().solve_position(position, goal)
        if verdict != IN_DOUBT:
            return verdict, nodes, moves
        verdict, more, moves = self._plain.solve_position(position, KING * goal.bit_count())
        return verdict, nodes + more, moves

    @cached_property
    def _plain(self) -> PlainSolver:
        return PlainSolver(self.game, min(self._max_nodes, _MAX_PLAIN_NODES), self.stop)

    def _expand(self, position: Position, search: WaspSearch) -> list[Move]:
        steps = [int(step) for step in search.line[: search.line_length] if step != REARRANGE]
        dealing = None
        if DEAL_RESERVE in steps:
            dealing = Dealing(
                steps.index(DEAL_RESERVE),
                {card for bit, card in enumerate(DECK) if search.bottoms_at_deal >> bit & 1},
                [None if bit == GROUND else DECK[bit] for bit in search.dealt_onto],
            )
        return real_moves(position, [DECK[step] for step in steps if step != DEAL_RESERVE], dealing)
