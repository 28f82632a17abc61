"""Time this checkout beside another, on one thread, on the same deals and in the same run.

git worktree add ../336adfd 336adfd
python experiments/against_release.py ../336adfd
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from peers import FIRST
from study import ROOT, parse_options, run_kabale, save

ESTIMATES = {
    "Klondike, draw 1": ("klondike --draw 1", 300_000),
    "Klondike, draw 3": ("klondike", 200_000),
    **{f"Klondike, draw {n}": (f"klondike --draw {n}", 50_000) for n in (5, 6, 7)},
    "Klondike, 3 passes": ("klondike --passes 3", 20_000),
    "Klondike, draw 1, 1 pass": ("klondike --draw 1 --passes 1", 10_000),
    "Scorpion": ("scorpion", 1_000_000),
}
SOLVE = "solve klondike 42"
Timing = dict[str, Any]


def run(checkout: Path, words: str) -> Timing:
    """A command's seconds and peak memory. The seconds in its JSON, if any, leave out start-up."""
    said, seconds, megabytes = run_kabale(*words.split(), checkout=checkout)
    answer = json.loads(said) if "--json" in words else {}
    return {"seconds": seconds, "megabytes": megabytes, **answer}


def race(other: Path, measure: Callable[[Path], Timing], rounds: int) -> dict[str, Any]:
    """The two take turns, since a machine's speed drifts."""
    pairs = [(measure(ROOT), measure(other)) for _ in range(rounds)]
    ours, theirs = pairs[-1]
    if any(ours.get(count) != theirs.get(count) for count in ("won", "lost", "unknown")):
        raise SystemExit(f"the verdicts differ: {ours} against {theirs}")
    return {
        "ratio": round(median(b["seconds"] / a["seconds"] for a, b in pairs), 2),
        "megabytes": [ours["megabytes"], theirs["megabytes"]],
    }


def estimate(rules: str, deals: int) -> Callable[[Path], Timing]:
    words = f"estimate {rules} --first {FIRST} --deals {deals} --workers 1 --no-progress --json"
    return lambda checkout: run(checkout, words)


parser = argparse.ArgumentParser(
    description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
)
parser.add_argument("checkout", type=Path, help="in a folder that is named after the release")
options = parse_options(parser)
other, rows = options.checkout.resolve(), {}
for words in (SOLVE, *(f"estimate {game} --deals 1" for game in ("klondike", "scorpion"))):
    run(ROOT, words), run(other, words)  # so that compiling does not count
for name, (rules, deals) in ESTIMATES.items():
    deals, rounds = (10, 1) if options.quick else (deals, 3)
    rows[name] = {"deals": deals, **race(other, estimate(rules, deals), rounds)}
rows[f"`kabale {SOLVE}`, as a whole process"] = {
    "deals": 1,
    **race(other, lambda checkout: run(checkout, SOLVE), 1 if options.quick else 15),
}
save(options.results / "against_release.json", first=FIRST, release=other.name, rows=rows)
