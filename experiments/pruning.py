"""What each pruning rule is worth: the nodes without it, over the nodes with all of them.

The switches are not public, since they change nothing but speed. Each deal is capped, so that a
search without its best rule still ends; a ratio is then a lower bound. For that, the cap must
let every deal finish with all the rules.
"""

import argparse
from typing import Any

from kabale import Game, Klondike, Scorpion
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from kabale._stopping import UNKNOWN
from study import parse_options, save

FIRST = 400_000_000
VARIANTS: dict[str, tuple[Game, int, int]] = {  # the rules, the deals, and the cap on a deal
    "Klondike": (Klondike(), 5000, 3_000_000),
    "Klondike, draw 1": (Klondike(draw=1), 20_000, 1_000_000),
    "Scorpion": (Scorpion(), 20_000, 100_000),
    "Scorpion, stuck": (Scorpion(reserve="stuck"), 20_000, 100_000),
    "Klondike, any card on a space": (Klondike(spaces="any"), 3000, 300_000),
    "Klondike, building by suit": (Klondike(build="suit"), 3000, 300_000),
    "Wasp": (Scorpion(spaces="any"), 3000, 1_000_000),
}


def worth(game: Game, deals: int, cap: int) -> dict[str, Any]:
    packed, solver = deal(game, numbered_decks(FIRST, deals)), solver_for(game, cap)
    verdicts, nodes = solver.solve_packed(packed)
    rules = {}
    for rule in solver.pruning_rules:
        others, other_nodes = solver_for(game, cap, without=[rule]).solve_packed(packed)
        if ((verdicts != others) & (verdicts != UNKNOWN) & (others != UNKNOWN)).any():
            raise SystemExit(f"{rule} changes a verdict in {game}")
        ratio = round(int(other_nodes.sum()) / int(nodes.sum()), 2)
        rules[rule] = {"ratio": ratio, "capped": int((others == UNKNOWN).sum())}
        print(f"{game}, {rule}: {rules[rule]}", flush=True)
    return {"deals": deals, "cap": cap, "nodes": int(nodes.sum()), "rules": rules}


options = parse_options(argparse.ArgumentParser(description=__doc__))
shrink = 100 if options.quick else 1
variants = {
    name: worth(game, deals // shrink, cap // shrink)
    for name, (game, deals, cap) in VARIANTS.items()
}
save(options.results / "pruning.json", first=FIRST, variants=variants)
