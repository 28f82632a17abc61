"""Whether a hint's `win_chance` is true: how often the master then wins, by tenths of its range.

Name some weights, to measure only their rules again.
"""

import argparse
from typing import Any

import pandas as pd

from kabale._players.trained import TRAINED
from kabale._statistics import Z
from study import parse_options, save, summary
from training.calibration import PLAYERS, Case, Sample, cases

FIRST = 1_200_000_000
SAMPLES = {  # by the weights whose fit is tested
    "draw3": Sample(deals=9000, views=1400, games=4),
    "scorpion": Sample(deals=16_000, views=700, games=10),
    "draw1": Sample(deals=1500, views=400, games=3),
    "draw3-passes3": Sample(deals=5000, views=500, games=4),
    "draw1-passes1": Sample(deals=8000, views=500, games=4),
}


def tenths(found: list[Case]) -> list[dict[str, Any]]:
    """Views of one deal are much alike, so the error is reckoned by deals."""
    rows = pd.DataFrame([(c.deal, c.win_chance, c.won) for c in found])
    rows.columns = pd.Index(["deal", "said", "won"])
    rows["gap"] = rows["won"] - rows["said"]
    figures = []
    for _, tenth in rows.groupby(pd.Series([case.tenth for case in found])):
        by_deal = (tenth["gap"] - tenth["gap"].mean()).groupby(tenth["deal"]).sum()
        means = {
            "said": tenth["said"].mean(),
            "won": tenth["won"].mean(),
            "margin": Z * (by_deal**2).sum() ** 0.5 / len(tenth),
        }
        figures.append(
            {"positions": len(tenth), **{k: round(float(v), 4) for k, v in means.items()}}
        )
    return figures


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"of {', '.join(SAMPLES)} (default: all)")
options = parse_options(parser)
games = summary("hints")["games"]
for trained in TRAINED:
    if trained.name in (options.names or SAMPLES):
        sample = Sample(3, 1, 1) if options.quick else SAMPLES[trained.name]
        found = {player: tenths(cases(trained.game, player, FIRST, sample)) for player in PLAYERS}
        games[trained.name] = {**sample._asdict(), "positions_of": found}
        save(options.results / "hints.json", first=FIRST, games=games)
