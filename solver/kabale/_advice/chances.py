"""All that is done to the master's own estimate before a hint shows it, in order.

calibrated  makes it the share of games that the master wins from such a view
bounded     holds it to what the samples allow even perfect play
scaled      makes the other moves' chances comparable with it
"""

from collections.abc import Sequence

import numpy as np

from kabale._engine.memory import Array
from kabale._players.trained import FITS
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.games.scorpion import Scorpion
from kabale._rules.moves import Move
from kabale._solving.samples import Samples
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


def is_tested(game: Game) -> bool:
    return fit_for(game) is not None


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
    traits = view.game._traits
    is_one_way = traits.has_stock and not traits.worry_back
    log_odds = np.log(chance / (1 - chance))
    return np.array([log_odds, 1, chance, unseen, unseen * chance, is_one_way])


def bounded(chance: float, line: Sequence[Move], samples: Samples) -> float:
    """A chance of winning after a line, but no more than the samples allow.

    Mostly the first few show that it is far below, and the rest are spared.
    """
    for tally in samples.tallies(line):
        if tally.is_far_above(chance):
            return chance
    return min(chance, tally.ceiling)


def scaled(chances: Sequence[float | None], best: float) -> list[float | None]:
    """The chances after each move's line, times the factor that makes the highest equal to `best`.

    Where they come from a look past the next card, they are more hopeful than the master's figure.
    """
    highest = max(filter(None, chances), default=1)
    return [chance and chance * best / highest for chance in chances]
