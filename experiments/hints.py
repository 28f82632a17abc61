"""Whether a hint's `win_chance` is true: how often the master then wins, by tenths of its range.

The positions come from the master's own games, and from those of `greedy`, whose mistakes are more
like a person's.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd

from kabale import Game, Klondike, Scorpion
from kabale._statistics import Z
from study import parse_options, save
from training.calibration import Case, Cases

FIRST = 1_100_000_000
DEALS: dict[Game, int] = {Klondike(): 5000, Scorpion(): 600}


def tenths(cases: list[Case], chances: list[float]) -> list[dict[str, Any]]:
    """Positions of one deal share much of their luck, so the error is reckoned by deals."""
    rows = pd.DataFrame({"deal": [c.deal for c in cases], "won": [c.won for c in cases]})
    rows["said"] = chances
    rows["gap"] = rows["won"] - rows["said"]
    found = []
    for _, tenth in rows.groupby(np.minimum(rows["said"] * 10 // 1, 9)):
        by_deal = (tenth["gap"] - tenth["gap"].mean()).groupby(tenth["deal"]).sum()
        figures = {
            "said": tenth["said"].mean(),
            "won": tenth["won"].mean(),
            "margin": Z * (by_deal**2).sum() ** 0.5 / len(tenth),
        }
        found.append(
            {"positions": len(tenth), **{k: round(float(v), 4) for k, v in figures.items()}}
        )
    return found


def measure(game: Game, deals: int) -> dict[str, Any]:
    source, found = Cases(game), {}
    for name, cases_of in (("master", source.own), ("greedy", source.after_greedy)):
        cases = [case for deal in range(FIRST, FIRST + deals) for case in cases_of(deal)]
        found[name] = tenths(cases, [source.master.win_chance(c.view, c.estimate) for c in cases])
        print(f"{game}, {name}: {found[name]}", flush=True)
    return {"deals": deals, "positions_of": found}


options = parse_options(argparse.ArgumentParser(description=__doc__))
games = {}
for game, deals in DEALS.items():
    games[game.name] = measure(game, 10 if options.quick else deals)
    save(options.results / "hints.json", first=FIRST, games=games)
