"""What the master can do in either game, besides playing: advise on a game under way."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabale._players.driver import Bot
from kabale._players.weights import Trained, nearest
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.unseen import unseen_cards
from kabale._solving.packing import pack_view

_SURE = 0.999


class Advice(NamedTuple):
    line: list[Move]
    """The moves up to the next that shows a card, or to a win. Empty if it sees no such way,
    which proves nothing."""
    estimate: float
    """The master's own idea of its chance, before calibration."""


class Master(Bot):
    """In a view that it is given, every face-down card is `??`."""

    @property
    def trained(self) -> Trained:
        return nearest(self.game)

    @abstractmethod
    def advise(self, view: Position) -> Advice:
        """What it would play next."""

    @abstractmethod
    def estimate(self, view: Position) -> float:
        """That of `advise`, without the work of writing out a line."""

    def win_chance(self, view: Position, estimate: float) -> float:
        """How often the master wins from views like this one, by a fit to its games."""
        if estimate == 0 or not view._has_unseen:
            return estimate
        log_odds = float(evidence(view, estimate) @ self.trained.arrays["calibration"])
        return float(1 / (1 + np.exp(-log_odds)))

    def _consider(self, view: Position, **settings: int) -> None:
        """Play from a view, with these fields of the struct set for the while."""
        usual = {name: self._state[name] for name in settings}
        try:
            for name, value in settings.items():
                self._state[name] = value
            self.score(pack_view(view))
        finally:
            for name, value in usual.items():
                self._state[name] = value


def evidence(view: Position, estimate: float) -> NDArray[np.float64]:
    """What the calibration weighs."""
    chance, unseen = min(max(estimate, 1 - _SURE), _SURE), len(unseen_cards(view)) / 20
    return np.array([1, np.log(chance / (1 - chance)), chance, unseen, unseen * chance])
