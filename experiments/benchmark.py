"""Time kabale on one thread beside other solvers, on the same deals and in the same run.

A peer is a command of your own that prints `deal verdict positions microseconds`, a line a deal,
in order. The verdict is won, lost or unknown. In the command, {first}, {count} and {draw} are
filled in. Comparisons without their peer are left out. against_release.py times kabale alone.

The peer KSolve gets won deals, as {deals} with commas between them. In place of the verdict it
prints the least length, or 0 if it gave up. The peer OpenSpiel prints one number: its steps a
second in random games, each with its observation.

    python experiments/benchmark.py --peer "lonelybot=./my-driver {draw} {first} {count}"
"""

import argparse
import re
import shlex
import subprocess
import time
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import kabale
from kabale import Game, Klondike, Scorpion
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from line_speed import timed
from peers import FIRST, ask_peer
from study import deals_with, parse_options
from study_speed import environments
from timing import QUICK_SCALE, Row, estimate, save_row, scaled

DRAWS = {1: 3000, 2: 1000, 3: 10_000, 4: 3000, 5: 10_000, 6: 20_000, 7: 20_000}  # and their deals
FIXED_DRAWS = {3: 300, 6: 5000, 7: 10_000}  # the same, for lonelybot with its fixes


class Race(NamedTuple):
    name: str
    game: Game
    deals: int
    peer: str


RACES = [
    *(Race(f"Klondike, draw {n}", Klondike(n), deals, "lonelybot") for n, deals in DRAWS.items()),
    *(
        Race(f"Klondike, draw {n}", Klondike(n), deals, "lonelybot-fixed")
        for n, deals in FIXED_DRAWS.items()
    ),
    Race("Scorpion, 4x3", Scorpion(), 50_000, "baseline"),
    Race("Klondike, any card on a space", Klondike(spaces="any"), 500, "Solvitaire"),
    Race("Wasp, 4x3", Scorpion(spaces="any"), 50_000, "wasp-prototype"),
]


def hardest_hundredth(cost: NDArray[Any]) -> NDArray[np.intp]:
    return np.argsort(cost)[-max(len(cost) // 100, 1) :]


def time_kabale(game: Game, deals: int) -> tuple[dict[str, float], list[str]]:
    result = estimate(game, deals)
    rows = result.to_pandas()
    # Rows hold no timings, so the hardest deals are solved again against the clock.
    decks = numbered_decks(FIRST, deals)[hardest_hundredth(rows["nodes"].to_numpy())]
    solver, packed = solver_for(game), deal(game, decks)
    start = time.perf_counter()
    solver.solve_packed(packed)
    share = (time.perf_counter() - start) / result.seconds
    return _figures(result.seconds, result.nodes, share, deals), rows["verdict"].tolist()


def time_peer(command: str, game: Game, deals: int) -> tuple[dict[str, float], list[str]]:
    """By the peer's own clock, so that its start-up and compiling do not count either."""
    verdicts, nodes, micros = ask_peer(
        command, game, range(FIRST, FIRST + deals), "won|lost|unknown"
    )
    return _timed_singly(np.array(micros, float) / 1e6, sum(map(int, nodes))), list(verdicts)


def _timed_singly(seconds: NDArray[np.float64], nodes: int) -> dict[str, float]:
    share = float(seconds[hardest_hundredth(seconds)].sum() / seconds.sum())
    return _figures(seconds.sum(), nodes, share, len(seconds))


def _figures(seconds: float, nodes: int, hardest_share: float, deals: int) -> dict[str, float]:
    return {
        "microseconds_a_deal": round(seconds / deals * 1e6, 2),
        "nodes_a_second": round(nodes / seconds),
        "share_in_hardest_1_percent": round(hardest_share, 3),
    }


def run_race(race: Race, deals: int, command: str) -> Row:
    ours, verdicts = time_kabale(race.game, deals)
    theirs, their_verdicts = time_peer(command, race.game, deals)
    for offset, pair in enumerate(zip(verdicts, their_verdicts, strict=True)):
        if set(pair) == {"won", "lost"}:
            raise SystemExit(f"{race.peer} disagrees on deal {FIRST + offset}: {pair}")
    return {
        "deals": deals,
        "kabale": ours,
        "peer": theirs,
        "ratio": round(theirs["microseconds_a_deal"] / ours["microseconds_a_deal"], 1),
        "peer_gave_up": their_verdicts.count("unknown"),
    }


def race_ksolve(count: int, command: str) -> Row:
    game = Klondike()
    deals = deals_with("won", game, count, FIRST)
    ours, milliseconds = timed(partial(kabale.solve, line="shortest"), game, deals)
    lengths, _, micros = ask_peer(command, game, deals, r"\d+")
    for number, solution, length in zip(deals, ours, map(int, lengths), strict=True):
        if length and (length != solution.length or not solution.shortest):
            raise SystemExit(f"KSolve disagrees on deal {number}: {length}, not {solution.length}")
    theirs = fmean(map(float, micros)) / 1000
    return {
        "deals": count,
        "milliseconds": round(milliseconds, 1),
        "peer_milliseconds": round(theirs, 1),
        "peer_gave_up": lengths.count("0"),
        "ratio": round(theirs / milliseconds, 1),
    }


def race_open_spiel(steps: int, command: str) -> Row:
    row = environments(Klondike(), steps)
    theirs = subprocess.check_output(shlex.split(command))
    row["steps_a_second"]["OpenSpiel"] = round(float(theirs))
    return row


def rows(scale: float) -> list[tuple[str, str, Callable[[str], Row]]]:
    """Each has its name, its peer, and what measures it with that peer's command."""
    found: list[tuple[str, str, Callable[[str], Row]]] = []
    for race in RACES:
        measure = partial(run_race, race, scaled(race.deals, scale))
        found.append((f"{race.name} against {race.peer}", race.peer, measure))
    shortest = partial(race_ksolve, scaled(15, scale))
    steps = partial(race_open_spiel, scaled(2000, scale))
    found.append(("Klondike, draw 3, shortest against KSolve", "KSolve", shortest))
    found.append(("Klondike, environments", "OpenSpiel", steps))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = sorted({peer for _, peer, _ in rows(1)})
    parser.add_argument(
        "--peer", action="append", required=True, metavar="NAME=COMMAND", help=f"one of {names}"
    )
    parser.add_argument("--only", default="", help="measure just the rows that match this pattern")
    options = parse_options(parser)
    peers = {name: command for name, _, command in (peer.partition("=") for peer in options.peer)}
    if set(peers) - set(names) or not all(peers.values()):
        parser.error(f"write each peer as NAME=COMMAND, with a NAME from {', '.join(names)}")
    for name, peer, measure in rows(QUICK_SCALE if options.quick else 1):
        if peer in peers and re.search(options.only, name):
            save_row(options.results / "benchmark.json", name, measure(peers[peer]))


if __name__ == "__main__":
    main()
