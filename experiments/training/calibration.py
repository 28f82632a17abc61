"""Set the master's own estimates beside how its games ended, and fit one to the other."""

import random
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from kabale import Game, Position
from kabale._advice.adviser import MASTER
from kabale._advice.perfect_play import is_certain
from kabale._engine.budget import StopFlag
from kabale._players.built_in import bot_for
from kabale._players.driver import Bot
from kabale._players.master import Master, evidence
from kabale._players.options import PlayerOptions

_SHARES = {"klondike": (0.06, 0.02), "scorpion": (0.25, 0.12)}
"""Of the positions in the master's games and in greedy's, the shares that become cases."""


class Case(NamedTuple):
    """A position in which someone might ask for a hint, and whether the master then won."""

    deal: int
    view: Position
    estimate: float
    won: bool


class Cases:
    def __init__(self, game: Game) -> None:
        stop = StopFlag()
        self.master = cast(Master, bot_for(game, MASTER, 0, stop))
        self._greedy = bot_for(game, PlayerOptions("greedy"), 0, stop)
        self._game = game
        self._own_share, self._greedy_share = _SHARES[game.name]

    def own(self, deal: int) -> Iterator[Case]:
        """A few positions of the master's own game."""
        positions = self._positions(self.master, deal)
        for position in _some(positions, self._own_share, deal):
            view = position.view()
            yield Case(deal, view, self.master.estimate(view), positions[-1].is_won)

    def after_greedy(self, deal: int) -> Iterator[Case]:
        """A few positions of greedy's game, from which the master plays on."""
        for position in _some(self._positions(self._greedy, deal), self._greedy_share, deal):
            estimate = self.master.estimate(position.view())
            yield Case(deal, position.view(), estimate, self.master.wins_from(position))

    def _positions(self, player: Bot, deal: int) -> list[Position]:
        opening = self._game.deal(deal)
        return list(accumulate(player.moves(opening), Position.play, initial=opening))


def _some(positions: list[Position], share: float, seed: int) -> list[Position]:
    """Each position of a game is as likely as any other, however long the game turned out.

    A fixed number from each game would give those of short, lost games more than their share.
    """
    rng = random.Random(seed)
    return [p for p in positions if rng.random() < share and not is_certain(p.view())]


def fit(cases: list[Case]) -> NDArray[np.float64]:
    """Logistic regression by Newton's method, leaning slightly to the estimate as it is."""
    cases = [case for case in cases if case.estimate > 0]
    inputs = np.array([evidence(case.view, case.estimate) for case in cases])
    won = np.array([case.won for case in cases])
    unit = np.eye(inputs.shape[1])
    weights: NDArray[np.float64] = unit[1].copy()
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (won - chances) - (weights - unit[1])
        weights += np.linalg.solve((inputs.T * chances * (1 - chances)) @ inputs + unit, slope)
    return weights
