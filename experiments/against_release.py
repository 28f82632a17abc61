"""Time kabale's own work: beside another checkout, or alone for the tables of the docs.

    git worktree add ../7de819e 7de819e
    python experiments/against_release.py ../7de819e --only "estimate|hint$" --scale 0.1

The two take turns on the same deals, and each ratio is the other's time over this one's. It fails
if their verdicts differ, or if this checkout is slower than --tolerance allows. Without another
checkout, it writes its figures to results/speed.json.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import median

import line_speed
import solver_speed
import study_speed
import table_speed
from study import ROOT, parse_options
from timing import QUICK_SCALE, Row, Work, save_row


def rows(scale: float) -> dict[str, Work]:
    modules = solver_speed, line_speed, study_speed, table_speed
    return {name: work for module in modules for name, work in module.rows(scale).items()}


def measure_in(checkout: Path, name: str, scale: float) -> Row:
    command = [sys.executable, __file__, "--measure", name, "--scale", str(scale)]
    environment = os.environ | {"PYTHONPATH": str(checkout / "solver")}
    process = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    if process.returncode:
        raise SystemExit(f"{name} failed in {checkout}")
    row: Row = json.loads(process.stdout)
    return row


def race(other: Path, name: str, scale: float, rounds: int) -> Row:
    """The two take turns, since a machine's speed drifts."""
    pairs = [(measure_in(ROOT, name, scale), measure_in(other, name, scale)) for _ in range(rounds)]
    ours, theirs = pairs[-1]
    if ours.get("answers") != theirs.get("answers"):
        raise SystemExit(f"the answers differ in {name}")
    ratios = {
        part: round(median(b["times"][part] / a["times"][part] for a, b in pairs), 2)
        for part in ours["times"]
    }
    found = {"work": name, "deals": ours["deals"], "ratios": ratios}
    return found | {key: [ours[key], theirs[key]] for key in ("megabytes", "won") if key in ours}


def race_all(chosen: dict[str, Work], options: argparse.Namespace) -> None:
    slower = []
    for name, work in chosen.items():
        rounds = options.rounds or (1 if options.quick else work.rounds)
        found = race(options.checkout.resolve(), name, options.scale, rounds)
        print(json.dumps(found), flush=True)
        if min(found["ratios"].values()) < 1 / (1 + options.tolerance):
            slower.append(name)
    if slower and not options.quick:
        raise SystemExit(f"more than {options.tolerance:.0%} slower: {'; '.join(slower)}")


def publish(names: Iterable[str], options: argparse.Namespace) -> None:
    for name in names:
        row = measure_in(ROOT, name, options.scale)
        row.pop("answers", None)
        save_row(options.results / "speed.json", name, row)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path, nargs="?")
    parser.add_argument("--only", default="", help="measure just the rows that match this pattern")
    parser.add_argument("--list", action="store_true", help="name those rows, and measure none")
    parser.add_argument("--scale", type=float, default=1, help="the share of the deals to use")
    parser.add_argument("--rounds", type=int, help="of each race (default: 3 for most rows)")
    parser.add_argument("--tolerance", type=float, default=0.05, help="default: %(default)s")
    parser.add_argument("--measure", help=argparse.SUPPRESS)  # one row, in this very process
    options = parse_options(parser)
    # Python would import the installed kabale in its place, and the race would prove nothing.
    if options.checkout and not (options.checkout / "solver/kabale").is_dir():
        parser.error(f"{options.checkout} is no checkout of kabale")
    if options.quick:
        options.scale = QUICK_SCALE
    return options


def main() -> None:
    options = read_options()
    every_row = rows(options.scale)
    if options.measure:
        print(json.dumps(every_row[options.measure].measure()))
        return
    chosen = {
        name: work
        for name, work in every_row.items()
        if re.search(options.only, name) and (work.rounds or not options.checkout)
    }
    if not chosen:
        raise SystemExit(f"no row matches {options.only}: --list names them")
    if options.list:
        print(*chosen, sep="\n")
    elif options.checkout:
        race_all(chosen, options)
    else:
        publish(chosen, options)


if __name__ == "__main__":
    main()
