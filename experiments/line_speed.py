"""The benchmark's rows for short wins, shortest wins and the most cards.

Each time is that of the whole call: the verdict, the search, and the referee's replay.
"""

import resource
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import fmean
from typing import Any, TypeVar

import kabale
from kabale import Game, Klondike, Position, Scorpion
from peers import FIRST, ask_peer
from study import deals_with

Row = dict[str, Any]
Answer = TypeVar("Answer")


def rows(ksolve: str | None, scale: float) -> dict[str, Callable[[], Row]]:
    def some(deals: int) -> int:
        return max(int(deals * scale), 1)

    found: dict[str, Callable[[], Row]] = {
        "Klondike, draw 3, lines": partial(in_own_process, Klondike(), some(150)),
        "Scorpion, lines": partial(in_own_process, Scorpion(), some(500)),
        "Klondike, draw 3, most cards": partial(most_cards, Klondike(), some(300)),
        "Klondike, 3 passes, most cards": partial(most_cards, Klondike(passes=3), some(500)),
        "Klondike, draw 1, 1 pass, most cards": partial(most_cards, Klondike(1, 1), some(500)),
        "Scorpion, most cards": partial(most_cards, Scorpion(), some(1000)),
    }
    if ksolve:
        found["Klondike, draw 3, shortest against KSolve"] = partial(race, ksolve, some(15))
    return found


def timed(
    work: Callable[[Position], Answer], game: Game, deals: Iterable[int]
) -> tuple[list[Answer], float]:
    """The answers, and the mean milliseconds."""
    positions = list(map(game.deal, deals))
    work(positions[0])
    start = time.perf_counter()
    answers = list(map(work, positions))
    return answers, round(1000 * (time.perf_counter() - start) / len(positions), 1)


def in_own_process(game: Game, count: int) -> Row:
    """So that the peak of memory is this work's alone, without that of compiling.

    A spawned process would inherit the benchmark's peak, which a server's fork does not.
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
        "short_milliseconds": short_time,
        "excess": round(fmean((a.length or 0) / (b.lower_bound or 1) - 1 for a, b in pairs), 5),
        "shortest_milliseconds": best_time,
        "unproved": sum(not each.shortest for each in best),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def most_cards(game: Game, count: int) -> Row:
    found, milliseconds = timed(kabale.most_cards, game, deals_with("lost", game, count, FIRST))
    unproved = sum(each.cards < each.upper_bound for each in found)
    return {"deals": count, "milliseconds_a_lost_deal": milliseconds, "unproved": unproved}


def race(command: str, count: int) -> Row:
    game = Klondike()
    deals = deals_with("won", game, count, FIRST)
    ours, milliseconds = timed(partial(kabale.solve, line="shortest"), game, deals)
    lengths, _, micros = ask_peer(command, game, deals, r"\d+")
    for number, solution, length in zip(deals, ours, map(int, lengths), strict=True):
        if length and (length != solution.length or not solution.shortest):
            raise SystemExit(f"KSolve disagrees on deal {number}: {length}, not {solution.length}")
    theirs = round(fmean(map(float, micros)) / 1000, 1)
    return {
        "deals": count,
        "milliseconds": milliseconds,
        "peer_milliseconds": theirs,
        "peer_gave_up": lengths.count("0"),
        "ratio": round(theirs / milliseconds, 1),
    }
