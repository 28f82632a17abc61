"""Whether a hint's `win_chance` is true: how often the master then wins, by fifths of its range."""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

from kabale import Game, Klondike, Scorpion
from kabale._advice.chances import calibrated
from kabale._statistics import Z
from study import ROOT, parse_options, save
from training.calibration import PLAYERS, Case, Size, measured

FIRST = 1_200_000_000
SIZES: dict[Game, Size] = {
    Klondike(): Size(250, 70),
    Klondike(draw=1): Size(250, 70),
    Klondike(passes=3): Size(250, 70),
    Klondike(draw=1, passes=3): Size(200, 50),
    Klondike(draw=1, passes=1): Size(300, 70),
    Klondike(draw=5): Size(250, 70),
    Klondike(draw=2, passes=9, worry_back=False): Size(200, 70),
    Klondike(draw=4, passes=2): Size(400, 70),
    Scorpion(): Size(500, 40),
    Scorpion(hidden=(3, 3)): Size(300, 40),
    Scorpion(spaces="any"): Size(150, 30),
}
QUICK = Size(2, 1)


def figures_of(rows: pd.DataFrame) -> dict[str, Any]:
    """Views of one deal are much alike, so the margin is reckoned by deals."""
    gaps = rows["won"] - rows["said"]
    by_deal = (gaps - gaps.mean()).groupby(rows["deal"]).sum()
    return {
        "positions": len(rows),
        "said": round(float(rows["said"].mean()), 4),
        "won": round(float(rows["won"].mean()), 4),
        "margin": round(float(Z * (by_deal**2).sum() ** 0.5 / len(rows)), 4),
    }


def tested(cases: list[Case]) -> dict[str, Any]:
    cells = [(case.deal, calibrated(case.view, case.estimate), case.won) for case in cases]
    rows = pd.DataFrame(cells, columns=["deal", "said", "won"])
    fifths = rows.groupby((5 * rows["said"] // 1).clip(upper=4))
    return {**figures_of(rows), "fifths": [figures_of(fifth) for _, fifth in fifths]}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=Path, default=ROOT / "runs", help="where cases are kept")
options = parse_options(parser)
games: dict[str, Any] = {}
for game, size in SIZES.items():
    name = " ".join([game.name, *game._flags()])
    size = QUICK if options.quick else size
    games[name] = {}
    for player in PLAYERS:
        cases = measured(game, player, FIRST, size, options.runs / "hints")
        games[name][player] = tested(cases) if cases else None
    save(options.results / "hints.json", first=FIRST, games=games)
