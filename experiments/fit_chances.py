"""Fit the master's estimates to how its games end, and write the file that the package ships.

hints.py then tests the fits on other deals, and under two sets of rules that are not here.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from kabale import Game, Klondike, Scorpion
from kabale._advice.chances import fit_for
from kabale._players.trained import FITS
from study import ROOT
from training.calibration import PLAYERS, Case, Size, fit, measured

FIRST = 7_000_000_000  # nothing is measured on these deals
SIZES: dict[Game, Size] = {
    Klondike(): Size(70, 20),
    Klondike(draw=1): Size(50, 15),
    Klondike(passes=3): Size(100, 20),
    Klondike(draw=1, passes=3): Size(40, 10),
    Klondike(draw=1, passes=1): Size(100, 20),
    Klondike(draw=5): Size(70, 20),
    Klondike(worry_back=False): Size(100, 30),
    Scorpion(): Size(300, 25),
    Scorpion(hidden=(3, 3)): Size(200, 25),
    Scorpion(spaces="any"): Size(120, 30),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=Path, default=ROOT / "runs", help="where cases are kept")
folder = parser.parse_args().runs / "fits"
cases: dict[Any, list[Case]] = defaultdict(list)
for game, size in SIZES.items():
    for player in PLAYERS:
        cases[fit_for(game)] += measured(game, player, FIRST, size, folder)
fits: dict[str, Any] = {name: fit(each) for name, each in cases.items()}
np.savez_compressed(FITS.file, **fits)
for name, weights in fits.items():
    print(f"{name}: {len(cases[name]):,} positions, {weights.round(3)}")
