"""Train the master by self-play, and write the files that the package ships.

The same seed gives the same weights, on any number of threads. A run that is stopped goes on from
its last checkpoint. `fits` turns the master's estimates into chances, and so must come last.
"""

import argparse
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kabale._players.weights import FITS, MARKS, NET, family_of
from study import ROOT
from training import scorpion
from training.calibration import Case, every_rule, fit, measured
from training.schedule import FIRST_DEAL, ROUND_DEALS, Checkpoint, Stage, Training

STAGES = (
    Stage(200_000, rates=(0.003, 0.001), rivals=1, plans=24, branched=50, batch=256, revives=True),
    Stage(800_000, rates=(0.001, 0.0009), revives=True),
    Stage(3_400_000, rates=(0.0009, 0.0005), revives=True),
    Stage(3_600_000, rates=(0.0005, 0)),
)
SCORPION_DEALS = 120_000


def net(checkpoint: Checkpoint, options: argparse.Namespace) -> dict[str, Any]:
    stages = [replace(each, deals=ROUND_DEALS) if options.quick else each for each in STAGES]
    return Training(stages, checkpoint.seed, options.workers).run(checkpoint)


def marks(checkpoint: Checkpoint, options: argparse.Namespace) -> dict[str, Any]:
    return {"weights": scorpion.train(ROUND_DEALS if options.quick else SCORPION_DEALS, checkpoint)}


def fits(checkpoint: Checkpoint, options: argparse.Namespace) -> dict[str, Any]:
    first, families = (
        FIRST_DEAL + (checkpoint.seed << 32) + 2**31,
        defaultdict[str, list[Case]](list),
    )
    sizes = every_rule(0.01 if options.quick else 0.6)
    for game, _, cases in measured(sizes, first, checkpoint.file.with_suffix("")):
        families[family_of(game)] += cases
    return {family: fit(cases) for family, cases in families.items()}


def main() -> None:
    steps = {
        each.file.stem: (each, step) for each, step in ((NET, net), (MARKS, marks), (FITS, fits))
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=steps)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=Path, default=ROOT / "runs/training", help="for checkpoints")
    parser.add_argument("--quick", action="store_true", help="a few deals, with nothing shipped")
    options = parser.parse_args()
    runs, (trained, step) = options.runs / ("quick" * options.quick), steps[options.name]
    runs.mkdir(parents=True, exist_ok=True)
    file = runs / f"{options.name}-weights.npz" if options.quick else trained.file
    np.savez_compressed(file, **step(Checkpoint(runs / trained.file.name, options.seed), options))
    print(f"Wrote {file}.")


if __name__ == "__main__":
    main()
