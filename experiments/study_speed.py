"""The benchmark's rows for heuristics, for agents and for a file of one's own deals."""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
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

Row = dict[str, Any]
WEIGHTS = {"reveals": 10, "reveal_depth": 1, "to_foundation": 2, "from_stock": -1}
_BLOCK, _GAMES = 100_000, 1024


def rows(open_spiel: str | None, scale: float) -> dict[str, Callable[[], Row]]:
    found: dict[str, Callable[[], Row]] = {}
    for game, own in ((Klondike(), 100_000), (Scorpion(), 1_000_000)):
        title = game.name.title()
        found[f"{title}, heuristics"] = partial(heuristics, game, int(200_000 * scale))
        peer = open_spiel if game == Klondike() else None
        found[f"{title}, environments"] = partial(environments, game, int(2000 * scale), peer)
        found[f"{title}, own deals"] = partial(own_deals, game, int(own * scale))
    if scale == 1 and sys.platform == "linux":
        found["Scorpion, memory of own deals"] = partial(memory, Scorpion(), 1_000_000)
    return found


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
    micros = {}
    for name, strategy in strategies.items():
        seconds_of(game, 1, strategy=strategy)
        micros[name] = round(
            1e6 * seconds_of(game, deals, strategy=strategy, first=FIRST) / deals, 1
        )
    return {"deals": deals, "microseconds_a_game": micros}


def environments(game: Game, steps: int, peer: str | None) -> Row:
    """Steps a second, with observations. The clock stands while random actions are drawn."""
    name, speeds = f"kabale.environments:{game.name.title()}-v0", {}
    one: Any = gymnasium.make(name)
    for kind, env in (("one", one), ("many", gymnasium.make_vec(name, _GAMES))):
        env.reset(seed=FIRST)
        env.step(env.action_space.sample())
        seconds, made, was_over = 0.0, 0, np.False_
        for _ in range(steps * (10 if env is one else 1)):
            actions, start = env.action_space.sample(), perf_counter()
            is_over = env.step(actions)[2]
            if env is one and is_over:
                env.reset()
            seconds += perf_counter() - start
            made += np.size(actions) - int(was_over.sum())  # a step that only deals is no move
            was_over = np.False_ if env is one else is_over
        speeds[kind] = round(made / seconds)
    if peer:
        speeds["OpenSpiel"] = round(float(subprocess.check_output(shlex.split(peer))))
    return {"deals": _GAMES, "steps_a_second": speeds}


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
    return {"deals": deals, "times_numbered": round(own / seconds_of(game, deals, first=FIRST), 2)}


def memory(game: Game, deals: int) -> Row:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (deals, 10 * deals):
            path = write_decks(Path(folder, "deals.txt"), count)
            options = ["--deals-from", str(path), "--order", "dealt", "--no-progress"]
            command = ["estimate", game.name, *options]
            peaks.append(time_and_memory(*command)["megabytes"])
    return {"deals": deals, "megabytes": peaks[0], "megabytes_at_tenfold": peaks[1]}
