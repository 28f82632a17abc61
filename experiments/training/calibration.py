"""Set the master's own estimates beside how its games end, and fit one to the other.

Some chances are rare, such as 80% in Scorpion, and others common. So each tenth of the estimate's
range gets at most the same number of views, and the master plays on from each with the unseen
cards shuffled anew. That is fair, since no player's way to a view depends on those cards.
"""

import hashlib
import pickle
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from kabale import Game, Klondike, Position, Scorpion, sample
from kabale._engine.memory import Array
from kabale._players.built_in import BuiltIn, bot_for
from kabale._players.expert import Expert
from kabale._players.master import KlondikeMaster
from kabale._players.options import Kind, PlayerOptions
from kabale._players.weights import evidence
from kabale._rules.unseen import is_certain
from kabale._solving.packing import pack
from kabale._stopping import LOST, WON, StopFlag
from training.luck import wins_and_luck

PLAYERS: tuple[Kind, ...] = ("master", "greedy")
"""Whose games the views come from. Greedy's mistakes are more like a person's."""
_SHARES = {"klondike": 0.1, "scorpion": 0.25}  # of a game's positions, those that are looked at
_SHUFFLES = 40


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


def measured(
    sizes: Mapping[Game, Size], first: int, folder: Path
) -> Iterator[tuple[Game, Kind, list[Case]]]:
    """On every core. The folder keeps the cases, for as long as the master stays the same."""
    folder.mkdir(parents=True, exist_ok=True)
    jobs = list(product(sizes, PLAYERS))
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(_kept, sizes, first, folder), jobs)
        yield from ((*job, each) for job, each in zip(jobs, found, strict=True))


def _kept(
    sizes: Mapping[Game, Size], first: int, folder: Path, job: tuple[Game, Kind]
) -> list[Case]:
    name = repr((job, first, sizes[job[0]], BuiltIn("master", "").source(job[0])))
    file = folder / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.pickle"
    if not file.exists():
        file.with_suffix(".draft").write_bytes(pickle.dumps(_cases(*job, first, sizes[job[0]])))
        file.with_suffix(".draft").replace(file)
    return cast(list[Case], pickle.loads(file.read_bytes()))


def _cases(game: Game, player: Kind, first: int, size: Size) -> list[Case]:
    master = cast(KlondikeMaster | Expert, bot_for(game, PlayerOptions("master"), 0, StopFlag()))
    bot, found, taken = bot_for(game, PlayerOptions(player), 0, StopFlag()), [], Counter[int]()
    for deal in range(first, first + size.deals):
        rng, opening = random.Random(deal), game.deal(deal)
        for position in accumulate(bot.moves(opening), Position.play, initial=opening):
            if rng.random() >= _SHARES[game.name] or is_certain(view := position.view()):
                continue
            tenth = min(int(10 * (estimate := master.estimate(view))), 9)
            if estimate and taken[tenth] < size.views:
                taken[tenth] += 1
                found.append(Case(deal, view, estimate, _won(master, view, rng.getrandbits(64))))
    return found


def _won(master: KlondikeMaster | Expert, view: Position, seed: int) -> float:
    """One game, less its luck: see luck.py. The expert's luck is whether a shuffle can be won."""
    if isinstance(master, KlondikeMaster):
        return float(np.subtract(*wins_and_luck(master, pack(sample(view, 1, seed))))[0])
    games = pack(sample(view, _SHUFFLES, seed))
    games = games[master.solver.solve_packed(games)[0] != LOST]
    return len(games) / _SHUFFLES * bool(len(games) and master.play(games[:1])[0][0] == WON)


def fit(cases: list[Case]) -> Array:
    """Logistic regression by Newton's method, leaning slightly to the estimate as it is."""
    inputs = np.array([evidence(case.view, case.estimate) for case in cases])
    won, unit = np.array([case.won for case in cases]), np.eye(inputs.shape[1])
    weights = unit[0].copy()
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (won - chances) - (weights - unit[0])
        weights += np.linalg.solve((inputs.T * chances * (1 - chances)) @ inputs + unit, slope)
    return weights


def every_rule(share: float = 1) -> dict[Game, Size]:
    """The rules under which chances are fitted and tested, with a share of the test's sizes."""
    sizes: dict[Game, tuple[int, int]] = {}
    for draw, passes in product(range(1, 8), (None, 1, 2, 3, 9)):
        sizes[Klondike(draw, passes)] = (150 if passes in (None, 9) else 600, 150)
    sizes |= {Klondike(draw, worry_back=False): (150, 150) for draw in (1, 3)}
    sizes |= {Scorpion(hidden=each): (2000, 300) for each in ((4, 3), (3, 4), (3, 3), (0, 0))}
    sizes |= {Scorpion(reserve="stuck"): (2000, 300), Scorpion(spaces="any"): (600, 300)}
    for draw, passes in ((3, None), (1, 2)):
        sizes[Klondike(draw, passes, spaces="any")] = (200, 200)
        sizes[Klondike(draw, passes, build="suit")] = (600, 200)
        sizes[Klondike(draw, passes, spaces="any", build="suit")] = (300, 200)
    return {game: Size(*(max(int(share * n), 1) for n in size)) for game, size in sizes.items()}
