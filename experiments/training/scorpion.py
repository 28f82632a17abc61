"""Learn the Scorpion master's weights, by trying small changes to them on winnable deals.

Each deal is played twice, with a random change and with its opposite. If only one of the games is
won, the weights take a step that way. This is Spall's simultaneous perturbation.
"""

import numpy as np
from numpy.typing import NDArray

from kabale import Scorpion
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._players.trained import nearest
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from kabale._stopping import WON, StopFlag
from training.schedule import FIRST_DEAL, ROUND_DEALS, Checkpoint

CHANGES = np.array([0.012, 0.06, 0.008, 0.04, 0.015, 0.04, 0.02, 0.03])
"""For each of the marks in the expert's race.py, a change that alters some decisions."""
_FIRST_STEP, _HALVED_AFTER = 0.03, 25  # in changes, and in rounds


def train(deals: int, checkpoint: Checkpoint) -> NDArray[np.float64]:
    game, weights = Scorpion(), np.zeros(len(CHANGES))
    nearest(game).try_out(weights)
    player = bot_for(game, PlayerOptions("master", depth=1), 0, StopFlag())
    solver = solver_for(game)
    for index in range(checkpoint.restore(weights=weights), deals // ROUND_DEALS):
        first = FIRST_DEAL + (checkpoint.seed << 32) + index * ROUND_DEALS
        openings = deal(game, numbered_decks(first, ROUND_DEALS))
        rng, results = np.random.default_rng([checkpoint.seed, index]), []
        for row in np.flatnonzero(solver.solve_packed(openings)[0] == WON):
            change = CHANGES * rng.choice([-1, 1], len(CHANGES))
            for sign in (1, -1):
                player.state.race.weights[:] = weights + sign * change
                results.append(int(player.score(openings[row : row + 1])[0][0] == WON))
            weights += (
                change * (results[-2] - results[-1]) * _FIRST_STEP / (1 + index / _HALVED_AFTER)
            )
        checkpoint.save(
            index + 1, f"won {np.mean(results):.1%}, {weights.round(3)}", weights=weights
        )
    return weights
