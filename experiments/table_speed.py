"""The rows of against_release.py for hints, and for what the page of `kabale play` waits for."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from statistics import fmean
from time import perf_counter
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import kabale
from kabale import Game
from peers import FIRST
from study import mean_and_tail
from timing import GAMES, Row, Work, scaled


def rows(scale: float) -> dict[str, Work]:
    return {
        f"{game.name.title()}, {name}": Work(partial(measure, game, scaled(20, scale)))
        for game in GAMES
        for name, measure in (("hint", hints), ("a hint's moves", tables), ("at the table", waits))
    }


def hints(game: Game, deals: int) -> Row:
    """Of the best move and its chance, in every position of games that follow the hints."""
    _follow_hints(game.deal(1))
    numbers = range(FIRST, FIRST + deals)
    times = [each for number in numbers for each in _follow_hints(game.deal(number))]
    return {"deals": deals, **mean_and_tail(times), "times": {"hint": fmean(times)}}


def tables(game: Game, deals: int) -> Row:
    """Of the whole table of moves, in each opening."""
    _ = kabale.hint(game.deal(1)).moves
    start = perf_counter()
    for number in range(FIRST, FIRST + deals):
        _ = kabale.hint(game.deal(number)).moves
    seconds = (perf_counter() - start) / deals
    return {"deals": deals, "milliseconds_each": round(1000 * seconds), "times": {"moves": seconds}}


def _follow_hints(position: kabale.Position) -> list[float]:
    """The milliseconds of each."""
    times = []
    while True:
        start = perf_counter()
        hint = kabale.hint(position)
        _ = hint.best, hint.win_chance
        times.append(1000 * (perf_counter() - start))
        if not hint.best:
            return times
        position = position.play(hint.best)


@contextmanager
def open_table(*words: str) -> Iterator[str]:
    """Run `kabale play`, and give its address."""
    command = [sys.executable, "-m", "kabale", "play", *words, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


class Page:
    """Asks as the table's page does, and notes how long each answer takes."""

    def __init__(self, address: str) -> None:
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self._address = address
        self._opener = build_opener(ProxyHandler({}))

    def ask(self, path: str, **fields: Any) -> Any:
        body = json.dumps(fields).encode()
        headers = {"Content-Type": "application/json"}
        start = perf_counter()
        with self._opener.open(Request(self._address + path, body, headers)) as response:
            answer = json.load(response)
        self.milliseconds[path].append(1000 * (perf_counter() - start))
        return answer

    def follow_hints(self, game: Game, number: int) -> None:
        scene = self.ask("new/numbered", game=game.name, rules=game.rules, number=str(number))
        while best := self.ask("hint", saved=scene["saved"])["best"]:
            scene = self.ask("move", saved=scene["saved"], move=best["move"])


def waits(game: Game, deals: int) -> Row:
    """In every position of games that follow the hints, after one such game for compiling."""
    with open_table() as address:
        Page(address).follow_hints(game, 1)
        page = Page(address)
        for number in range(FIRST, FIRST + deals):
            page.follow_hints(game, number)
    waited = {path: page.milliseconds[path] for path in ("move", "hint")}
    figures = {path: mean_and_tail(each) for path, each in waited.items()}
    means = {path: fmean(each) for path, each in waited.items()}
    return {"deals": deals, **figures, "times": means}
