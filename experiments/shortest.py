"""How long the shortest wins are, and how much longer the quick ones."""

import argparse
from collections import Counter
from typing import Any

import kabale
from kabale import Game, Klondike, Scorpion
from study import MAX_NODES, deals_with, parse_options, save

FIRST = 1_200_000_000
GAMES: dict[str, tuple[Game, int]] = {
    "Scorpion, 4x3": (Scorpion(), 2000),
    "Klondike, draw 3": (Klondike(), 300),
    "Klondike, draw 1": (Klondike(draw=1), 60),
}


def measure(game: Game, count: int, max_nodes: int) -> dict[str, Any]:
    """Where the proof is not finished, the best line that was found stands in."""
    positions = list(map(game.deal, deals_with("won", game, count, FIRST)))
    best = [kabale.solve(each, line="shortest", max_nodes=max_nodes) for each in positions]
    return {
        "deals": count,
        "unproved": sum(not each.shortest for each in best),
        "quick_mean": sum(kabale.solve(each).length or 0 for each in positions) / count,
        "lengths": dict(sorted(Counter(each.length or 0 for each in best).items())),
    }


options = parse_options(argparse.ArgumentParser(description=__doc__))
found = {}
for label, (game, count) in GAMES.items():
    found[label] = measure(game, *((2, 100_000) if options.quick else (count, MAX_NODES)))
    print(f"{label}: {found[label]}", flush=True)
    save(options.results / "shortest.json", first=FIRST, games=found)
