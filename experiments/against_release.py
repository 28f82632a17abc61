"""Time this checkout beside another, on one thread, on the same deals and in the same run.

git worktree add ../7f83a80 7f83a80
python experiments/against_release.py ../7f83a80
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from peers import FIRST
from study import ROOT, run_kabale

ESTIMATES = {
    "klondike": 200_000,
    "klondike --draw 1": 300_000,
    **{f"klondike --draw {n}": 50_000 for n in (5, 6, 7)},
    "klondike --passes 3": 20_000,
    "klondike --no-worry-back": 30_000,
    "klondike --verify": 2000,
    "scorpion": 1_000_000,
    "wasp": 50_000,
}
CALLS = {
    "solve(position).verdict": 3000,
    'playout(position, "tips").verdict': 3000,
    "generate(game, 100, first=100 * number)[-1].deal": 3,
}
_LOOP = """
import json, time
from kabale import *

def call(game, number, position):
    return {call}

game = {game}()
deals = [(game, number, game.deal(number)) for number in range({first} - 1, {first} + {deals})]
call(*deals[0]), solve(game.deal(1)).moves
start = time.perf_counter()
answers = [call(*each) for each in deals[1:]]
print(json.dumps({{"seconds": time.perf_counter() - start, "answers": answers}}))
"""
Timing = dict[str, Any]
Measure = Callable[[Path], Timing]


def command(words: str, checkout: Path) -> Timing:
    """Its seconds and peak memory. The seconds in its JSON, if any, leave out start-up."""
    said, seconds, megabytes = run_kabale(*words.split(), checkout=checkout)
    answer = json.loads(said) if "--json" in words else {}
    return {"seconds": seconds, "megabytes": megabytes, **answer}


def first_time(words: str, checkout: Path) -> Timing:
    with tempfile.TemporaryDirectory() as empty:
        return {"seconds": run_kabale(*words.split(), checkout=checkout, cache=empty).seconds}


def loop(script: str, checkout: Path) -> Timing:
    environment = os.environ | {"PYTHONPATH": str(checkout / "solver")}
    found: Timing = json.loads(
        subprocess.check_output([sys.executable, "-c", script], env=environment)
    )
    return found if "playout" not in script else {"seconds": found["seconds"]}  # `tips` may differ


def race(other: Path, measure: Measure, rounds: int) -> dict[str, Any]:
    """The two take turns, since a machine's speed drifts."""
    pairs = [(measure(ROOT), measure(other)) for _ in range(rounds)]
    ours, theirs = pairs[-1]
    if any(ours.get(key) != theirs.get(key) for key in ("won", "lost", "unknown", "answers")):
        raise SystemExit(f"the verdicts differ: {ours} against {theirs}")
    ratio = round(median(b["seconds"] / a["seconds"] for a, b in pairs), 2)
    return {"ratio": ratio, "megabytes": [each.get("megabytes") for each in (ours, theirs)]}


def rows(is_quick: bool) -> Iterator[tuple[str, int, Measure, int]]:
    """Each has its name, its deals, what measures it, and its rounds."""
    for rules, deals in ESTIMATES.items():
        deals = 10 if is_quick else deals
        words = f"estimate {rules} --first {FIRST} --deals {deals} --workers 1 --no-progress --json"
        yield f"`estimate {rules}`", deals, partial(command, words), 3
    for game, won in ("klondike", 42), ("scorpion", 1):
        for call, deals in CALLS.items():
            deals, name = 1 if is_quick else deals, call.removesuffix("[-1].deal")
            call = call.replace("number)", "number, workers=1, progress=False)")
            script = _LOOP.format(call=call, game=game.title(), first=FIRST, deals=deals)
            yield f"`{name}` in {game.title()}", deals, partial(loop, script), 3
        yield f"`solve {game} {won}`", 1, partial(command, f"solve {game} {won}"), 9
        for words in (f"solve {game} {won}", f"hint {game} {won}"):
            yield f"`{words}` from an empty cache, on two cores", 1, partial(first_time, words), 1


parser = argparse.ArgumentParser(
    description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
)
parser.add_argument("checkout", type=Path)
parser.add_argument("--only", default="", help="measure just the rows that match this pattern")
parser.add_argument("--quick", action="store_true", help="a few deals, to see that it works")
options = parser.parse_args()
for name, deals, measure, rounds in rows(options.quick):
    if re.search(options.only, name):
        found = race(options.checkout.resolve(), measure, 1 if options.quick else rounds)
        print(json.dumps({"work": name, "deals": deals, **found}), flush=True)
