"""Train Scorpion's master by self-play, and write the file that the package ships."""

import argparse
from pathlib import Path

import numpy as np

from kabale._players.trained import MARKS
from study import ROOT
from training import scorpion
from training.checkpoints import Checkpoint

SCORPION_DEALS = 120_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--runs", type=Path, default=ROOT / "runs/training", help="for checkpoints")
options = parser.parse_args()
options.runs.mkdir(parents=True, exist_ok=True)
checkpoint = Checkpoint(options.runs / MARKS.file.name, options.seed)
np.savez_compressed(MARKS.file, weights=scorpion.train(SCORPION_DEALS, checkpoint))
