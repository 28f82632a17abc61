"""Time kabale on one thread beside other solvers, on the same deals and in the same run.

A peer is a command of your own that prints `deal verdict positions microseconds`, a line a deal,
in order. The verdict is won, lost or unknown. In the command, {first}, {count} and {draw} are
filled in. Comparisons without their peer are left out.

The peer KSolve gets won deals, as {deals} with commas between them. In place of the verdict it
prints the least length, or 0 if it gave up. The peer OpenSpiel prints one number: its steps a
second in random games, each with its observation.

    python experiments/benchmark.py --peer "lonelybot=./my-driver {draw} {first} {count}"
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import kabale
import line_speed
import study_speed
import table_speed
from kabale import Game, Klondike, Scorpion
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from peers import FIRST, ask_peer
from study import hardware, mean_and_tail, parse_options, save, summary, time_and_memory

ROUNDS = 5
DRAWS = {1: 3000, 2: 1000, 3: 10_000, 4: 3000, 5: 10_000, 6: 20_000, 7: 20_000}  # and their deals
MASTER_DEALS = {"master:depth=1": 3000, "master": 600}


class Race(NamedTuple):
    name: str
    game: Game
    deals: int
    peer: str | None = None


RACES = [
    *(Race(f"Klondike, draw {n}", Klondike(n), deals, "lonelybot") for n, deals in DRAWS.items()),
    Race("Scorpion, 4x3", Scorpion(), 50_000, "baseline"),
    Race("Klondike, any card on a space", Klondike(spaces="any"), 500, "Solvitaire"),
    Race("Wasp, 4x3", Scorpion(spaces="any"), 50_000, "wasp-prototype"),
    Race("Klondike, no worrying back", Klondike(worry_back=False), 50_000),
    Race("Klondike, 3 passes", Klondike(passes=3), 50_000),
]


def estimate(
    game: Game, deals: int, workers: int = 1, strategy: str = "perfect"
) -> kabale.Estimate:
    return kabale.estimate(
        game, deals, first=FIRST, workers=workers, strategy=strategy, progress=False
    )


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


def run_race(race: Race, deals: int, command: str | None) -> dict[str, Any]:
    ours, verdicts = time_kabale(race.game, deals)
    row: dict[str, Any] = {"deals": deals, "kabale": ours}
    if command:
        theirs, their_verdicts = time_peer(command, race.game, deals)
        for offset, pair in enumerate(zip(verdicts, their_verdicts, strict=True)):
            if set(pair) == {"won", "lost"}:
                raise SystemExit(f"{race.peer} disagrees on deal {FIRST + offset}: {pair}")
        ratio = theirs["microseconds_a_deal"] / ours["microseconds_a_deal"]
        row |= {"peer": theirs, "ratio": round(ratio, 1)}
        row["peer_gave_up"] = their_verdicts.count("unknown")
    else:
        row["times_default"] = round(
            ours["microseconds_a_deal"] / 1e6 * deals / estimate(Klondike(), deals).seconds, 1
        )
    return row


def two_workers(game: Game, deals: int) -> dict[str, Any]:
    """The median of several rounds, since a machine's speed drifts by more than the effect."""
    ratios = [
        round(estimate(game, deals, 1).seconds / estimate(game, deals, 2).seconds, 2)
        for _ in range(ROUNDS)
    ]
    return {"deals": deals, "ratio": median(ratios), "rounds": ratios}


def player_speed(game: Game, deals: int, strategy: str) -> dict[str, Any]:
    return {"deals": deals, "seconds": round(estimate(game, deals, 2, strategy).seconds, 2)}


def time_a_game(game: Game, deals: int, strategy: str) -> dict[str, Any]:
    seconds = estimate(game, deals, 1, strategy).seconds
    return {"deals": deals, "milliseconds_a_game": round(1000 * seconds / deals, 2)}


def time_a_hint(game: Game, deals: int) -> dict[str, Any]:
    """Of the best move and its chance, in every position of games that follow the hints."""
    kabale.hint(game.deal(0))
    times = []
    for number in range(FIRST, FIRST + deals):
        position: kabale.Position | None = game.deal(number)
        while position:
            start = time.perf_counter()
            hint = kabale.hint(position)
            best, _ = hint.best, hint.win_chance
            times.append(1000 * (time.perf_counter() - start))
            position = position.play(best) if best else None
    return {"deals": deals, **mean_and_tail(times)}


def hardest_and_ordinary(game: Game, deals: int) -> dict[str, Any]:
    """The hardest deal of the game's largest published run, and a run of ordinary deals."""
    rates = summary(game.name)["rates"]
    largest = max(rates.values(), key=lambda rate: rate["deals"])
    ordinary = f"estimate {game.name} --first {FIRST} --deals {deals} --workers 1 --no-progress"
    return {
        "among": largest["deals"],
        "hardest": time_and_memory("solve", game.name, largest["hardest"]["deal"]),
        "ordinary": time_and_memory(*ordinary.split()),
    }


def measure(
    peers: dict[str, str], wanted: re.Pattern[str], scale: float
) -> Iterator[tuple[str, Any]]:
    for race in RACES:
        name = f"{race.name} against {race.peer}" if race.peer else race.name
        if wanted.search(name) and race.peer in (None, *peers):
            yield name, run_race(race, int(race.deals * scale), peers.get(race.peer or ""))
    others = line_speed.rows(peers.get("KSolve"), scale)
    others |= study_speed.rows(peers.get("OpenSpiel"), scale)
    for name, row_of in (others | table_speed.rows(scale)).items():
        if wanted.search(name):
            yield name, row_of()
    for game, deals in ((Klondike(), 100_000), (Scorpion(), 1_000_000)):
        name = f"{game.name.title()}, two workers"
        if wanted.search(name):
            yield name, two_workers(game, int(deals * scale))
        name = f"{game.name.title()}, memory"
        if wanted.search(name) and scale == 1 and sys.platform == "linux":
            yield name, hardest_and_ordinary(game, deals // 10)
        for strategy in ("random", "greedy", "tips"):
            name = f"{game.name.title()}, {strategy} on two workers"
            if wanted.search(name):
                yield name, player_speed(game, int(1_000_000 * scale), strategy)
        for strategy, deals in MASTER_DEALS.items():
            name = f"{game.name.title()}, {strategy}"
            if wanted.search(name):
                yield name, time_a_game(game, max(int(deals * scale), 1), strategy)
        name = f"{game.name.title()}, hint"
        if wanted.search(name):
            yield name, time_a_hint(game, max(int(20 * scale), 1))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = sorted({"KSolve", "OpenSpiel", *(race.peer for race in RACES if race.peer)})
    parser.add_argument(
        "--peer", action="append", default=[], metavar="NAME=COMMAND", help=f"one of {names}"
    )
    parser.add_argument("--only", default="", help="measure just the rows that match this pattern")
    options = parse_options(parser)
    peers = {name: command for name, _, command in (peer.partition("=") for peer in options.peer)}
    if set(peers) - set(names) or not all(peers.values()):
        parser.error(f"write each peer as NAME=COMMAND, with a NAME from {', '.join(names)}")
    path = options.results / "benchmark.json"
    rows = json.loads(path.read_text("utf-8"))["rows"] if path.exists() else {}
    for name, row in measure(peers, re.compile(options.only), 0.004 if options.quick else 1):
        print(f"{name}: {json.dumps(row)}", flush=True)
        rows[name] = row | {"hardware": hardware()}
        save(path, first=FIRST, rows=rows)


if __name__ == "__main__":
    main()
