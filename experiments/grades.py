"""Whether the grades hold for a player that the grader does not use."""

import argparse

import pandas as pd

import kabale
from kabale import Klondike, Scorpion
from study import parse_options, save, summary

FIRST, LEVELS, DEALS = 1_400_000_000, 5, 5000
GAMES = {"Klondike, draw 1": Klondike(1), "Klondike, draw 3": Klondike(), "Scorpion": Scorpion()}

options, games = parse_options(argparse.ArgumentParser(description=__doc__)), {}
for name, game in GAMES.items():
    count = 20 if options.quick else DEALS
    graded = kabale.generate(game, count, first=FIRST, levels=LEVELS, solutions=False)
    advice = summary("advice")["rates"][f"{game.name} advice"]["strategy"]
    played = kabale.estimate(game, deals_from=[each.deal for each in graded], strategy=advice)
    rows = pd.DataFrame({"won": played.to_pandas()["verdict"] == "won"})
    by_level = rows.groupby([each.level for each in graded])["won"].agg(["size", "sum"])
    games[name] = [{"deals": deals, "won": won} for deals, won in by_level.to_numpy().tolist()]
    save(options.results / "grades.json", first=FIRST, games=games)
