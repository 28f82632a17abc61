"""What each pruning rule is worth: the nodes without it, over the nodes with all of them.

The switches are not public, since they change nothing but speed. Each deal is capped, so that a
search without its best rule still ends; a ratio is then a lower bound. For that, the cap must
let every deal finish with all the rules.
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from kabale import Game, Klondike, Scorpion, __version__
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import solver_for
from kabale._stopping import UNKNOWN
from study import parse_options, save

FIRST = 400_000_000
VARIANTS: dict[str, tuple[Game, int, int]] = {  # the rules, the deals, and the cap on a deal
    "Klondike": (Klondike(), 5000, 3_000_000),
    "Klondike, draw 1": (Klondike(draw=1), 20_000, 1_000_000),
    "Klondike, no worrying back": (Klondike(worry_back=False), 5000, 20_000_000),
    "Klondike, 3 passes": (Klondike(passes=3), 1000, 1_000_000),
    "Klondike, draw 1, 2 passes": (Klondike(draw=1, passes=2), 1000, 1_000_000),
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
    effort = {"deals": deals, "cap": cap, "nodes": int(nodes.sum())}
    return {"version": __version__, **effort, "rules": rules}


def measured_before(path: Path) -> dict[str, Any]:
    """Each variant keeps the version that measured it."""
    if not path.exists():
        return {}
    study = json.loads(path.read_text("utf-8"))
    return {name: {"version": study["version"]} | each for name, each in study["variants"].items()}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--only", default="", help="measure the variants that match this pattern, and keep the others"
)
options = parse_options(parser)
chosen = [name for name in VARIANTS if re.search(options.only, name)]
if not chosen:
    parser.error(f"--only matches none of: {'; '.join(VARIANTS)}")
path = options.results / "pruning.json"
found = measured_before(path)
shrink = 100 if options.quick else 1
for name in chosen:
    game, deals, cap = VARIANTS[name]
    found[name] = worth(game, deals // shrink, cap // shrink)
    save(path, first=FIRST, variants={each: found[each] for each in VARIANTS if each in found})
