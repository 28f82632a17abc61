"""The rows of against_release.py for players, agents, ceilings, reviews and own deals."""

import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import gymnasium
import numpy as np

import kabale
from kabale import Game, Heuristic, Klondike, Scorpion
from kabale._rules.cards import DECK
from kabale._solving.packing import numbered_decks
from peers import FIRST
from study import time_and_memory
from timing import GAMES, Row, Work, estimate, scaled

WEIGHTS = {"reveals": 10, "reveal_depth": 1, "to_foundation": 2, "from_stock": -1}
MASTER_DEALS = {"master:depth=1": 3000, "master": 600}
HOUSE_DEALS = {
    "any card on a space": (Klondike(spaces="any"), 300),
    "building by suit": (Klondike(build="suit"), 3000),
    "both house rules": (Klondike(spaces="any", build="suit"), 1500),
}
_OWN_DEALS = {"klondike": 100_000, "scorpion": 1_000_000}
_CEILING_DEALS = {"klondike": 100, "scorpion": 300}
_BLOCK = 100_000
_AT_ONCE = 1024  # games of a vector environment


def rows(scale: float) -> dict[str, Work]:
    found: dict[str, Work] = {}
    for game in GAMES:
        works = {
            "heuristics": partial(heuristics, game, scaled(200_000, scale)),
            "environments": partial(environments, game, scaled(2000, scale)),
            "own deals": partial(own_deals, game, scaled(_OWN_DEALS[game.name], scale)),
            "ceiling": partial(ceiling, game, scaled(_CEILING_DEALS[game.name], scale)),
        }
        for player in ("random", "greedy", "tips"):
            many = scaled(1_000_000, scale)
            works[f"{player} on two workers"] = partial(on_two_workers, game, many, player)
        for player, deals in MASTER_DEALS.items():
            works[player] = partial(time_a_game, game, scaled(deals, scale), player)
        found |= {f"{game.name.title()}, {name}": Work(work) for name, work in works.items()}
    for name, (rules, deals) in HOUSE_DEALS.items():
        work = partial(time_a_game, rules, scaled(deals, scale), "master")
        found[f"Klondike, master, {name}"] = Work(work, 1)
    # No earlier release reviews, so these are not raced.
    found["Klondike, review of tips"] = Work(partial(review_many, scaled(2000, scale)), 0)
    found["Klondike, review of one game"] = Work(partial(review_one, scaled(50, scale)), 0)
    if scale == 1 and sys.platform == "linux":
        found["Scorpion, memory of own deals"] = Work(partial(memory, Scorpion(), 1_000_000), 0)
    return found


def on_two_workers(game: Game, deals: int, player: str) -> Row:
    seconds = estimate(game, deals, 2, player).seconds
    return {"deals": deals, "seconds": round(seconds, 2), "times": {"games": seconds}}


def time_a_game(game: Game, deals: int, player: str) -> Row:
    result = estimate(game, deals, 1, player)
    pace = {"milliseconds_a_game": round(1000 * result.seconds / deals, 2)}
    return {"deals": deals, "won": result.won, **pace, "times": {"games": result.seconds}}


def ceiling(game: Game, deals: int) -> Row:
    bound = partial(kabale.ceiling, game, first=FIRST, workers=1, progress=False)
    bound(1)
    start = perf_counter()
    answer = bound(deals).bound
    return {"deals": deals, "times": {"ceiling": perf_counter() - start}, "answers": [answer]}


def review_many(deals: int) -> Row:
    found = kabale.review(
        Klondike(), strategy="tips", deals=deals, first=FIRST, workers=1, progress=False
    )
    return {"deals": deals, "milliseconds_a_game": round(1000 * found.seconds / deals, 1)}


def review_one(deals: int) -> Row:
    """Games of `tips`, by the master of hints. The first, which compiles, is not counted."""
    times = []
    for number in range(FIRST, FIRST + deals + 1):
        start = perf_counter()
        kabale.review(Klondike().deal(number), strategy="tips")
        times.append(1000 * (perf_counter() - start))
    milliseconds = round(fmean(times[1:]))
    return {"deals": deals, "milliseconds_a_game": milliseconds, "most": round(max(times[1:]))}


def seconds_of(game: Game, deals: int, **options: Any) -> float:
    """Of the whole call, and so of reading a file too."""
    start = perf_counter()
    kabale.estimate(game, deals, workers=1, progress=False, **options)
    return perf_counter() - start


def heuristics(game: Game, deals: int) -> Row:
    strategies: dict[str, Any] = {
        "greedy": "greedy",
        "weights": Heuristic(WEIGHTS),
        "looking_ahead": Heuristic(WEIGHTS | {"allows_reveal": 3}),
        "function": Heuristic(lambda f: sum(each * f[name] for name, each in WEIGHTS.items())),
    }
    times = {}
    for name, strategy in strategies.items():
        seconds_of(game, 1, strategy=strategy)
        times[name] = seconds_of(game, deals, strategy=strategy, first=FIRST)
    micros = {name: round(1e6 * seconds / deals, 1) for name, seconds in times.items()}
    return {"deals": deals, "microseconds_a_game": micros, "times": times}


def environments(game: Game, steps: int) -> Row:
    name = f"kabale.environments:{game.name.title()}-v0"
    times = {
        "one": _seconds_a_step(gymnasium.make(name), 10 * steps),
        "many": _seconds_a_step(gymnasium.make_vec(name, _AT_ONCE), steps),
    }
    speeds = {kind: round(1 / seconds) for kind, seconds in times.items()}
    return {"deals": _AT_ONCE, "steps_a_second": speeds, "times": times}


def _seconds_a_step(env: Any, calls: int) -> float:
    """With its observation. The clock stands while random actions are drawn."""
    is_one = isinstance(env, gymnasium.Env)
    env.reset(seed=FIRST)
    env.step(env.action_space.sample())
    seconds = 0.0
    steps = 0
    ended = 0
    for _ in range(calls):
        actions = env.action_space.sample()
        start = perf_counter()
        is_over = env.step(actions)[2]
        if is_one and is_over:
            env.reset()
        seconds += perf_counter() - start
        steps += np.size(actions) - ended  # a step that only deals is no move
        ended = 0 if is_one else int(is_over.sum())
    return seconds / steps


def write_decks(path: Path, deals: int) -> Path:
    """The numbered deals, as 52 cards on each line."""
    words = np.array([f"{card} " for card in DECK], "S3")
    with path.open("wb") as file:
        for done in range(0, deals, _BLOCK):
            text = words[numbered_decks(FIRST + done, min(_BLOCK, deals - done))].view("S1")
            text[:, -1] = b"\n"
            file.write(text.tobytes())
    return path


def own_deals(game: Game, deals: int) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path = write_decks(Path(folder, "deals.txt"), deals)
        seconds_of(game, 1, deals_from=[1])
        own = seconds_of(game, deals, deals_from=path, order="dealt")
    ratio = own / seconds_of(game, deals, first=FIRST)
    return {"deals": deals, "times_numbered": round(ratio, 2), "times": {"own deals": own}}


def memory(game: Game, deals: int) -> Row:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (deals, 10 * deals):
            path = write_decks(Path(folder, "deals.txt"), count)
            options = ["--deals-from", str(path), "--order", "dealt", "--no-progress"]
            command = ["estimate", game.name, *options]
            peaks.append(time_and_memory(*command)["megabytes"])
    return {"deals": deals, "megabytes": peaks[0], "megabytes_at_tenfold": peaks[1]}
