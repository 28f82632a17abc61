"""From the master's own estimate to the chance of winning that a hint gives."""

import numpy as np

from kabale._engine.memory import Array
from kabale._players.trained import FITS
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.games.scorpion import Scorpion
from kabale._solving.searches import KLONDIKE_RULES

_SURE = 0.999
_FIT_OF_SCORPION = {
    Scorpion(): "scorpion",
    Scorpion(hidden=(3, 3)): "scorpion",
    Scorpion(spaces="any"): "wasp",
}


def fit_for(game: Game) -> str | None:
    """The name of the fit that has been tested for these rules, if there is one."""
    if KLONDIKE_RULES.covers(game._traits):
        return "klondike"
    return _FIT_OF_SCORPION.get(game) if isinstance(game, Scorpion) else None


def calibrated(view: Position, estimate: float) -> float:
    """How often the master wins from a view that it rates so, by a fit to its games."""
    fit = fit_for(view.game)
    assert fit, "the caller has asked `fit_for`"
    if estimate == 0:
        return 0.0
    log_odds = evidence(view, estimate) @ FITS.arrays[fit]
    return float(1 / (1 + np.exp(-log_odds)))


def evidence(view: Position, estimate: float) -> Array:
    """What a fit weighs. The first term is the estimate as it is, in log-odds."""
    chance = min(max(estimate, 1 - _SURE), _SURE)
    unseen = view._cards.count(UNSEEN) / 20
    return np.array([np.log(chance / (1 - chance)), 1, chance, unseen, unseen * chance])
