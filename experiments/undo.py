"""How many moves and undos it takes to win with `explore`, for a player told only what shows.

Name some rules, to measure only those again.
"""

import argparse
import time
from itertools import count, islice
from typing import NamedTuple

import numpy as np

import kabale
from kabale import Game, Klondike, Position, Scorpion
from study import mean_and_tail, parse_options, save, summary

FIRST = 1_300_000_000  # nothing was tuned on these deals
DEALS = 200
GAMES: dict[str, Game] = {
    "Klondike, draw 1": Klondike(draw=1),
    "Klondike, draw 3": Klondike(),
    "Klondike, draw 3, three passes": Klondike(passes=3),
    "Scorpion": Scorpion(),
    "Wasp": Scorpion(spaces="any"),
}


class Outcome(NamedTuple):
    won: bool
    moves: int
    undos: int
    milliseconds: list[float]
    """For each answer, on a clock that runs only while this process does."""


def play(deal: Position) -> Outcome:
    """`explore` takes a whole deal for what its moves have shown of it, undone or not."""
    words: list[str] = []
    times = []
    table = deal
    while not table.is_won:
        began = time.process_time()
        step = kabale.explore(deal, words)
        times.append(1000 * (time.process_time() - began))
        assert step.verdict != "lost" or kabale.solve(table).verdict == "lost"
        if not step.moves:
            break
        words += ["undo"] * step.undo
        words += step.moves
        table = kabale.check(deal, words).position
    undos = words.count("undo")
    return Outcome(table.is_won, len(words) - undos, undos, times)


def measure(game: Game, first: int, deals: int) -> dict[str, object]:
    winnable = (d for d in map(game.deal, count(first)) if kabale.solve(d).verdict == "won")
    chosen = list(islice(winnable, deals))
    play(chosen[0])  # which loads all that is needed
    outcomes = list(map(play, chosen))
    totals = [each.moves + each.undos for each in outcomes]
    return {
        "deals": deals,
        "won": sum(each.won for each in outcomes),
        "moves": float(np.mean([each.moves for each in outcomes])),
        "undos": float(np.mean([each.undos for each in outcomes])),
        "margin": round(1.96 * float(np.std(totals)) / deals**0.5, 1),
        "median": float(np.median(totals)),
        "without_undo": sum(not each.undos for each in outcomes),
        "answer_ms": mean_and_tail([ms for each in outcomes for ms in each.milliseconds]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {'; '.join(GAMES)} (default: all)")
    options = parse_options(parser)
    games = summary("undo")["games"] if options.names else {}
    for name in options.names or GAMES:
        figures = measure(GAMES[name], FIRST, 1 if options.quick else DEALS)
        print(name, figures)
        games[name] = figures
        save(options.results / "undo.json", first=FIRST, games=games)
