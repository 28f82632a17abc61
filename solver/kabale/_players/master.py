"""What the master can do in either game, besides playing: advise on a game under way."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from kabale._players.bot import Bot
from kabale._players.protocol import Way
from kabale._players.weights import nearest
from kabale._rules.game import Position
from kabale._rules.unseen import unseen_cards

_SURE = 0.999


class Master(Bot):
    """In a view that it is given, every face-down card is `??`."""

    @abstractmethod
    def advise(self, view: Position) -> Way:
        """What it would play next. The line is empty if it sees no way, which proves nothing."""

    @abstractmethod
    def estimate(self, view: Position) -> float:
        """Its own idea of its chance, before calibration."""

    def win_chance(self, view: Position, estimate: float) -> float:
        """How often the master wins from views like this one, by a fit to its games."""
        if estimate == 0 or not view._has_unseen:
            return estimate
        log_odds = float(evidence(view, estimate) @ nearest(self.game).arrays["calibration"])
        return float(1 / (1 + np.exp(-log_odds)))


def evidence(view: Position, estimate: float) -> NDArray[np.float64]:
    """What the calibration weighs."""
    chance, unseen = min(max(estimate, 1 - _SURE), _SURE), len(unseen_cards(view)) / 20
    return np.array([1, np.log(chance / (1 - chance)), chance, unseen, unseen * chance])
