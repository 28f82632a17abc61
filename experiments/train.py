"""Train the master by self-play, and write the weights that the package ships.

The same seed gives the same weights, on any number of threads. A run that is stopped goes on from
its last checkpoint. Run one at a time if you like: `python experiments/train.py draw3`.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._players.trained import TRAINED, Trained
from study import ROOT
from training import scorpion
from training.calibration import PLAYERS, Sample, cases, fit
from training.schedule import FIRST_DEAL, ROUND_DEALS, Checkpoint, Recipe, Stage, Training


def stages(deals: int) -> tuple[Stage, ...]:
    """A cheap start, and then the main work."""
    return (
        Stage(60_000, rates=(0.003, 0.001), rivals=1, plans=24, branched=50, batch=256),
        Stage(deals, rates=(0.002, 0.00002), rivals=3, plans=48, branched=150, batch=340),
    )


RECIPES = {
    recipe.trained.name: recipe
    for recipe in (
        Recipe(TRAINED[0], stages(1_200_000)),
        Recipe(TRAINED[1], stages(200_000)),
        Recipe(TRAINED[2], stages(700_000)[1:], other_passes=(2,), parent=TRAINED[0]),
        Recipe(TRAINED[3], stages(500_000), other_passes=(2, 3)),
    )
}
SCORPION_DEALS = 60_000
CALIBRATIONS = {
    "draw3": Sample(deals=3000, views=500, games=3),
    "draw1": Sample(deals=1200, views=350, games=3),
    "draw3-passes3": Sample(deals=4000, views=400, games=4),
    "draw1-passes1": Sample(deals=6000, views=400, games=4),
    "scorpion": Sample(deals=6000, views=400, games=8),
}


def learn(trained: Trained, checkpoint: Checkpoint, workers: int, quick: bool) -> NDArray[Any]:
    if trained.name not in RECIPES:
        return scorpion.train(ROUND_DEALS if quick else SCORPION_DEALS, checkpoint)
    recipe = RECIPES[trained.name]
    if quick:
        recipe = replace(recipe, stages=tuple(replace(s, deals=ROUND_DEALS) for s in recipe.stages))
    return Training(recipe, checkpoint.seed, workers).run(checkpoint)


def calibrate(trained: Trained, first: int, sample: Sample) -> NDArray[np.float64]:
    return fit([case for player in PLAYERS for case in cases(trained.game, player, first, sample)])


def main() -> None:
    known = {each.name: each for each in TRAINED}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(known)} (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=Path, default=ROOT / "runs/training", help="for checkpoints")
    parser.add_argument("--quick", action="store_true", help="a few deals, with no weights shipped")
    parser.add_argument(
        "--refit", action="store_true", help="keep the weights; fit win_chance anew"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"there are no weights called {min(unknown)}")
    runs = options.runs / "quick" if options.quick else options.runs
    runs.mkdir(parents=True, exist_ok=True)
    for name in options.names or known:
        trained, checkpoint = known[name], Checkpoint(runs / f"{name}.npz", options.seed)
        if options.refit:
            learned = trained.arrays["weights"].astype(np.float16)
        else:
            learned = learn(trained, checkpoint, options.workers, options.quick).astype(np.float16)
        trained.try_out(learned)
        first = FIRST_DEAL + (options.seed << 32) + 2**31
        sample = Sample(5, 2, 1) if options.quick else CALIBRATIONS[name]
        calibration = calibrate(trained, first, sample)
        file = runs / f"{name}-weights.npz" if options.quick else trained.file
        np.savez_compressed(file, weights=learned, calibration=calibration)
        print(f"Wrote {file}.")


if __name__ == "__main__":
    main()
