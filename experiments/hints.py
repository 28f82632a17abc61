"""Whether a hint's `win_chance` is true: how often the master then wins, by fifths of its range."""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from kabale._players.weights import calibrated
from kabale._statistics import Z
from study import ROOT, parse_options, save
from training.calibration import Case, every_rule, measured

FIRST = 1_200_000_000


def fifths(found: list[Case]) -> list[dict[str, Any]]:
    """Views of one deal are much alike, so the error is reckoned by deals."""
    cells = [(case.deal, calibrated(case.view, case.estimate), case.won) for case in found]
    rows = pd.DataFrame(cells, columns=["deal", "said", "won"])
    rows["gap"] = rows["won"] - rows["said"]
    figures = []
    for _, fifth in rows.groupby(5 * rows["said"] // 1):
        by_deal = (fifth["gap"] - fifth["gap"].mean()).groupby(fifth["deal"]).sum()
        means = {
            "said": fifth["said"].mean(),
            "won": fifth["won"].mean(),
            "margin": Z * (by_deal**2).sum() ** 0.5 / len(fifth),
        }
        figures.append(
            {"positions": len(fifth), **{k: round(float(v), 4) for k, v in means.items()}}
        )
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, default=ROOT / "runs", help="where cases are kept")
    options, games = parse_options(parser), defaultdict[str, dict[str, Any]](dict)
    sizes = every_rule(0 if options.quick else 1)
    for game, player, cases in measured(sizes, FIRST, options.runs / "hints"):
        games[" ".join([game.name, *game._flags()])][player] = fifths(cases)
        save(options.results / "hints.json", first=FIRST, games=games)
