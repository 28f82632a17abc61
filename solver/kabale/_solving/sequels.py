"""Drive the solver over positions and their sequels: see `_engine/sequels.py`."""

from collections.abc import Sequence

import numpy as np

from kabale._engine import sequels
from kabale._engine.memory import Array
from kabale._rules.game import Game
from kabale._solving.kernel import Kernel
from kabale._solving.searches import solver_for
from kabale._stopping import UNKNOWN, StopFlag


class SequelSolver(Kernel):
    title = "the comparison of moves"
    takes = "a few seconds"
    struct = sequels.Sequels

    def __init__(self, game: Game, max_nodes: int, stop: StopFlag) -> None:
        self._solver = solver_for(game, max_nodes, stop)
        super().__init__(game, stop)

    def solve(self, before: Array, after: Sequence[Array]) -> Array:
        """Verdicts: a row for `before`, and one for each of `after`, which has its sequels."""
        positions = np.stack([before, *after], axis=1)
        verdicts = np.empty(positions.shape, np.uint8)
        self.call(sequels.solve_all, positions.ravel(), verdicts.ravel(), len(after))
        in_doubt = verdicts > UNKNOWN  # Wasp's solver settles these in Python
        verdicts[in_doubt] = self._solver.solve_packed(positions[in_doubt])[0]
        return verdicts.T

    def _set_up(self, state: sequels.Sequels) -> None:
        self._solver.serve(state.solver, recalls_wins=True)
