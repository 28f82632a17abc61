"""The rows of against_release.py for short wins, shortest wins and the most cards.

Each time is that of the whole call: the verdict, the search, and the referee's replay.
"""

import resource
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import fmean
from typing import TypeVar

import kabale
from kabale import Game, Klondike, Position, Scorpion
from peers import FIRST
from study import deals_with
from timing import Row, Work, scaled

Answer = TypeVar("Answer")


def rows(scale: float) -> dict[str, Work]:
    found = {
        "Klondike, draw 3, lines": (in_own_process, Klondike(), 150),
        "Scorpion, lines": (in_own_process, Scorpion(), 500),
        "Klondike, draw 3, most cards": (most_cards, Klondike(), 300),
        "Klondike, 3 passes, most cards": (most_cards, Klondike(passes=3), 500),
        "Klondike, draw 1, 1 pass, most cards": (most_cards, Klondike(1, 1), 500),
        "Scorpion, most cards": (most_cards, Scorpion(), 1000),
    }
    return {
        name: Work(partial(measure, game, scaled(deals, scale)))
        for name, (measure, game, deals) in found.items()
    }


def timed(
    work: Callable[[Position], Answer], game: Game, deals: Iterable[int]
) -> tuple[list[Answer], float]:
    """The answers, and the mean milliseconds."""
    positions = list(map(game.deal, deals))
    work(positions[0])
    start = time.perf_counter()
    answers = list(map(work, positions))
    return answers, 1000 * (time.perf_counter() - start) / len(positions)


def in_own_process(game: Game, count: int) -> Row:
    """So that the peak of memory is this work's alone, without that of compiling.

    A spawned process would inherit its parent's peak, which a server's fork does not.
    """
    kabale.solve(game.deal(deals_with("won", game, 1, FIRST)[0]), line="short")
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(lines, game, deals_with("won", game, count, FIRST)).result()


def lines(game: Game, deals: list[int]) -> Row:
    short, short_time = timed(partial(kabale.solve, line="short"), game, deals)
    best, best_time = timed(partial(kabale.solve, line="shortest"), game, deals)
    pairs = zip(short, best, strict=True)
    return {
        "deals": len(deals),
        "short_milliseconds": round(short_time, 1),
        "excess": round(fmean((a.length or 0) / (b.lower_bound or 1) - 1 for a, b in pairs), 5),
        "shortest_milliseconds": round(best_time, 1),
        "unproved": sum(not each.shortest for each in best),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "times": {"short": short_time, "shortest": best_time},
    }


def most_cards(game: Game, count: int) -> Row:
    found, milliseconds = timed(kabale.most_cards, game, deals_with("lost", game, count, FIRST))
    unproved = sum(each.cards < each.upper_bound for each in found)
    return {
        "deals": count,
        "milliseconds_a_lost_deal": round(milliseconds, 1),
        "unproved": unproved,
        "times": {"most cards": milliseconds},
    }
