"""Whether the grades hold for a player that the grader does not use, and how much is chance."""

import argparse

import numpy as np
import pandas as pd

import kabale
from kabale import Klondike, Scorpion
from kabale._runs.grades import Grading, graded
from study import parse_options, save

FIRST = 1_400_000_000
LEVELS = 5
DEALS = 5000
GRADED_TWICE = 1000
GAMES = {"Klondike, draw 1": Klondike(1), "Klondike, draw 3": Klondike(), "Scorpion": Scorpion()}
STAND_INS = {  # for a person: each weighs five features of a move, in order of priority
    "klondike": "weights:allows_moves=1e2,allows_reveal=1e6,blocks_moves=-1e4,reveal_depth=1e8,"
    "stock_place=1e0",
    "scorpion": "weights:allows_moves=1e4,allows_reveal=1e8,cards_moved=1e0,reveal_depth=1e6,"
    "to_space=-1e2",
}


def wins_by_level(game: kabale.Game, deals: list[kabale.GradedDeal]) -> list[dict[str, int]]:
    advice = STAND_INS[game.name]
    played = kabale.estimate(game, deals_from=[each.deal for each in deals], strategy=advice)
    rows = pd.DataFrame({"won": played.to_pandas()["verdict"] == "won"})
    by_level = rows.groupby([each.level for each in deals])["won"].agg(["size", "sum"])
    return [{"deals": size, "won": won} for size, won in by_level.to_numpy().tolist()]


def noise(game: kabale.Game, deals: list[kabale.GradedDeal]) -> dict[str, float]:
    """How far the ratings move when the grading players have other luck in all their tries."""
    grader = Grading(LEVELS, first_try=1000)
    again = graded(game, grader, deals_from=[each.deal for each in deals])
    pairs = list(zip(deals, (row.cells for row in again), strict=True))
    moved = [abs(first.rating - second["rating"]) for first, second in pairs]
    return {
        "deals": len(deals),
        "median": round(float(np.median(moved)), 1),
        "95_percent": round(float(np.quantile(moved, 0.95)), 1),
        "most": round(max(moved), 1),
        "other_level": sum(first.level != second["level"] for first, second in pairs),
    }


options = parse_options(argparse.ArgumentParser(description=__doc__))
games = {}
noises = {}
for name, game in GAMES.items():
    count = 20 if options.quick else DEALS
    deals = kabale.generate(game, count, first=FIRST, levels=LEVELS, solutions=False)
    games[name] = wins_by_level(game, deals)
    noises[name] = noise(game, deals[:GRADED_TWICE])
    save(options.results / "grades.json", first=FIRST, games=games, noise=noises)
