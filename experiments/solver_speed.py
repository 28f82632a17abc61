"""The rows of against_release.py for the solver: in bulk, call by call, and from the command."""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import kabale
from kabale import Game, Klondike, Position
from peers import FIRST
from study import run_kabale, summary, time_and_memory
from timing import CHECKOUT, GAMES, Row, Work, estimate, scaled

ESTIMATES = {
    "klondike": 200_000,
    "klondike --draw 1": 300_000,
    **{f"klondike --draw {n}": 50_000 for n in (5, 6, 7)},
    "klondike --passes 3": 20_000,
    "klondike --draw 1 --passes 2": 20_000,
    "klondike --no-worry-back": 30_000,
    "klondike --spaces any": 50_000,
    "klondike --verify": 2000,
    "scorpion": 1_000_000,
    "wasp": 50_000,
}
SLOWER_RULES = {
    "no worrying back": Klondike(worry_back=False),
    "3 passes": Klondike(passes=3),
    "draw 1, 2 passes": Klondike(draw=1, passes=2),
}
_A_WON_DEAL = {"klondike": 42, "scorpion": 1}
_A_LARGE_RUN = {"klondike": 100_000, "scorpion": 1_000_000}
_ROUNDS = 5


def rows(scale: float) -> dict[str, Work]:
    found = {
        f"`estimate {rules}`": Work(partial(in_bulk, rules, scaled(deals, scale)))
        for rules, deals in ESTIMATES.items()
    }
    for name, rules in SLOWER_RULES.items():
        found[f"Klondike, {name}"] = Work(partial(beside_default, rules, scaled(50_000, scale)), 0)
    for game in GAMES:
        found |= _rows_of(game, scale)
    return found


def _rows_of(game: Game, scale: float) -> dict[str, Work]:
    title = game.name.title()
    won = f"{game.name} {_A_WON_DEAL[game.name]}"
    some = scaled(3000, scale)
    many = scaled(_A_LARGE_RUN[game.name], scale)
    found = {
        f"{title}, `solve` call by call": Work(partial(calls, _verdict, game, some)),
        f"{title}, `playout` call by call": Work(partial(calls, _play_by_tips, game, some)),
        f"{title}, `generate`": Work(partial(generating, game, scaled(300, scale))),
        f"{title}, two workers": Work(partial(two_workers, game, many), 0),
        f"`solve {won}`": Work(partial(command, f"solve {won}"), 9),
    }
    for words in (f"solve {won}", f"hint {won}"):
        found[f"`{words}` from an empty cache"] = Work(partial(first_time, words), 1)
    if scale == 1 and sys.platform == "linux":
        found[f"{title}, memory"] = Work(partial(hardest_and_ordinary, game, many // 10), 0)
    return found


def in_bulk(rules: str, deals: int) -> Row:
    words = f"estimate {rules} --first {FIRST} --deals {deals} --workers 1 --no-progress --json"
    said, _, megabytes = run_kabale(*words.split(), checkout=CHECKOUT)
    result = json.loads(said)
    return {
        "deals": deals,
        "megabytes": megabytes,
        "times": {"estimate": result["seconds"]},
        "answers": [result["won"], result["lost"], result["unknown"]],
    }


def _verdict(position: Position) -> str:
    return kabale.solve(position).verdict


def _play_by_tips(position: Position) -> None:
    """It gives no answer, since the tips may differ between releases."""
    _ = kabale.playout(position, "tips").verdict


def calls(call: Callable[[Position], Any], game: Game, deals: int) -> Row:
    positions = [game.deal(number) for number in range(FIRST, FIRST + deals)]
    call(game.deal(_A_WON_DEAL[game.name]))
    start = perf_counter()
    answers = list(map(call, positions))
    return {"deals": deals, "times": {"calls": perf_counter() - start}, "answers": answers}


def generating(game: Game, deals: int) -> Row:
    generate = partial(kabale.generate, game, first=FIRST, workers=1, progress=False)
    generate(1)
    start = perf_counter()
    last = generate(deals)[-1].deal
    seconds = perf_counter() - start
    pace = {"milliseconds_each": round(1000 * seconds / deals, 1)}
    return {"deals": deals, **pace, "times": {"generate": seconds}, "answers": [last]}


def command(words: str) -> Row:
    """From start to exit. The first run may have to compile."""
    run_kabale(*words.split(), checkout=CHECKOUT)
    _, seconds, megabytes = run_kabale(*words.split(), checkout=CHECKOUT)
    return {"deals": 1, "megabytes": megabytes, "times": {"command": seconds}}


def first_time(words: str) -> Row:
    with tempfile.TemporaryDirectory() as empty:
        seconds = run_kabale(*words.split(), checkout=CHECKOUT, cache=empty).seconds
    return {"deals": 1, "times": {"command": seconds}}


def beside_default(game: Game, deals: int) -> Row:
    ratio = estimate(game, deals).seconds / estimate(Klondike(), deals).seconds
    return {"deals": deals, "times_default": round(ratio, 1)}


def two_workers(game: Game, deals: int) -> Row:
    """The median of several rounds, since a machine's speed drifts by more than the effect."""
    ratios = [
        round(estimate(game, deals, 1).seconds / estimate(game, deals, 2).seconds, 2)
        for _ in range(_ROUNDS)
    ]
    return {"deals": deals, "ratio": median(ratios), "rounds": ratios}


def hardest_and_ordinary(game: Game, deals: int) -> Row:
    """The hardest deal of the game's largest published run, and a run of ordinary deals."""
    rates = summary(game.name)["rates"]
    largest = max(rates.values(), key=lambda rate: rate["deals"])
    ordinary = f"estimate {game.name} --first {FIRST} --deals {deals} --workers 1 --no-progress"
    return {
        "among": largest["deals"],
        "hardest": time_and_memory("solve", game.name, largest["hardest"]["deal"]),
        "ordinary": time_and_memory(*ordinary.split()),
    }
