"""Set the master's own estimates beside how its games end, and fit one to the other.

Some chances are rare, such as 80% in Scorpion, and others common. So each tenth of the estimate's
range gets at most the same number of views, and the master plays on from each with the unseen
cards shuffled anew. That is fair, since no player's way to a view depends on those cards.
"""

import hashlib
import pickle
import random
from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from kabale import Game, Position, sample
from kabale._advice.chances import evidence
from kabale._engine.memory import Array
from kabale._players.built_in import BuiltIn, bot_for
from kabale._players.expert import Expert
from kabale._players.master import KlondikeMaster
from kabale._players.options import Kind, PlayerOptions
from kabale._rules.unseen import is_certain
from kabale._solving.packing import pack
from kabale._stopping import WON, StopFlag
from training.luck import cards_and_luck
from training.scorpion import shares

PLAYERS: tuple[Kind, ...] = ("master", "greedy")
"""Whose games the views come from. Greedy's mistakes are more like a person's."""
_VIEWS_A_GAME = 6
_SHUFFLES = 100


class Size(NamedTuple):
    """How much is measured, for each player."""

    deals: int
    views: int
    """The most in each tenth."""


class Case(NamedTuple):
    """A view in which someone might ask for a hint, and how often the master then wins."""

    deal: int
    view: Position
    estimate: float
    won: float


def measured(game: Game, player: Kind, first: int, size: Size, folder: Path) -> list[Case]:
    """The folder keeps the cases, for as long as the master stays the same."""
    name = repr((game, player, first, size, BuiltIn("master", "").source(game)))
    file = folder / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.pickle"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(_cases(game, player, first, size)))
        draft.replace(file)
    return cast(list[Case], pickle.loads(file.read_bytes()))


def _cases(game: Game, player: Kind, first: int, size: Size) -> list[Case]:
    master = cast(KlondikeMaster | Expert, bot_for(game, PlayerOptions("master"), 0, StopFlag()))
    bot = bot_for(game, PlayerOptions(player), 0, StopFlag())
    found = []
    taken = Counter[int]()
    for deal in range(first, first + size.deals):
        rng = random.Random(deal)
        opening = game.deal(deal)
        positions = accumulate(bot.moves(opening), Position.play, initial=opening)
        views = [each.view() for each in positions if not is_certain(each.view())]
        for view in rng.sample(views, min(len(views), _VIEWS_A_GAME)):
            estimate = master.estimate(view)
            tenth = min(int(10 * estimate), 9)
            if estimate and taken[tenth] < size.views:
                taken[tenth] += 1
                found.append(Case(deal, view, estimate, _won(master, view, rng.getrandbits(64))))
    return found


def _won(master: KlondikeMaster | Expert, view: Position, seed: int) -> float:
    """One game, with most of its luck taken out: see luck.py and scorpion.py."""
    if isinstance(master, KlondikeMaster):
        cards, luck = cards_and_luck(master, pack(sample(view, 1, seed)))
        return float((cards[0] == 52) - luck[0])
    games = pack(sample(view, _SHUFFLES, seed))
    winnable = games[master.solver.solve_packed(games)[0] == WON]
    if not len(winnable):
        return 0.0
    return len(winnable) / _SHUFFLES * float(shares(master, winnable[:1])[0])


def fit(cases: list[Case]) -> Array:
    """Logistic regression by Newton's method, leaning slightly to the estimate as it is."""
    inputs = np.array([evidence(case.view, case.estimate) for case in cases])
    won = np.array([case.won for case in cases])
    unit = np.eye(inputs.shape[1])
    weights = np.zeros(len(unit))  # from further away, the method may not converge
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (won - chances) - (weights - unit[0])
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + unit
        weights += np.linalg.solve(curvature, slope)
    return weights
