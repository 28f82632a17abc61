"""Set the master's own estimates beside how its games end, and fit one to the other.

Some chances are rare, such as 80% in Scorpion, and others common. So each tenth of the range gets
at most the same number of views, and the master plays on from each several times, with the unseen
cards shuffled anew. That is fair, since no player's way to a view depends on those cards.
"""

import random
from collections import Counter
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from kabale import Game, Position
from kabale._players.built_in import bot_for
from kabale._players.expert import Expert
from kabale._players.master import KlondikeMaster
from kabale._players.options import PlayerOptions
from kabale._players.trained import AS_IT_IS, calibrated, evidence
from kabale._rules.unseen import completed, is_certain, unseen_cards
from kabale._solving.packing import pack
from kabale._stopping import WON, StopFlag

PLAYERS = {"master": PlayerOptions("master"), "greedy": PlayerOptions("greedy")}
"""Whose games the views come from. Greedy's mistakes are more like a person's."""
_SHARES = {"klondike": 0.05, "scorpion": 0.25}  # of a game's positions, those that are looked at


class Sample(NamedTuple):
    """How much is measured, for each player."""

    deals: int
    views: int
    """The most in each tenth."""
    games: int
    """From each view."""


class Case(NamedTuple):
    """A view in which someone might ask for a hint, and how often the master then won."""

    deal: int
    view: Position
    estimate: float
    win_chance: float
    won: float

    @property
    def tenth(self) -> int:
        return min(int(10 * self.win_chance), 9)


def cases(game: Game, player: str, first: int, sample: Sample) -> list[Case]:
    master = cast(KlondikeMaster | Expert, bot_for(game, PLAYERS["master"], 0, StopFlag()))
    bot = bot_for(game, PLAYERS[player], 0, StopFlag())
    found: list[Case] = []
    taken: Counter[int] = Counter()
    for deal in range(first, first + sample.deals):
        rng, opening = random.Random(deal), game.deal(deal)
        for position in accumulate(bot.moves(opening), Position.play, initial=opening):
            if rng.random() >= _SHARES[game.name] or is_certain(view := position.view()):
                continue
            estimate = master.estimate(view)
            case = Case(deal, view, estimate, calibrated(view, estimate), won=0)
            if taken[case.tenth] < sample.views:
                taken[case.tenth] += 1
                games = pack([_shuffled(view, rng) for _ in range(sample.games)])
                found.append(case._replace(won=fmean(master.play(games)["verdict"] == WON)))
    return found


def _shuffled(view: Position, rng: random.Random) -> Position:
    cards = unseen_cards(view)
    return completed(view, rng.sample(cards, len(cards)))


def fit(cases: list[Case]) -> NDArray[np.float64]:
    """Logistic regression by Newton's method, leaning slightly to the estimate as it is."""
    cases = [case for case in cases if case.estimate > 0]
    inputs = np.array([evidence(case.view, case.estimate) for case in cases])
    won = np.array([case.won for case in cases])
    unit = np.eye(inputs.shape[1])
    weights: NDArray[np.float64] = AS_IT_IS.copy()
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (won - chances) - (weights - AS_IT_IS)
        weights += np.linalg.solve((inputs.T * chances * (1 - chances)) @ inputs + unit, slope)
    return weights
