"""The published tables of the strategies, hints and reviews, as Markdown."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from cells import Row, p_value, paired, points, rate, start, table
from study import summary
from tables import GAMES

LADDER = ("random", "greedy", "tips", "expert", "master", "perfect")
DEFAULT_RULES = {"klondike": "draw 3", "scorpion": "4x3"}
REVIEWED = {"Klondike, draw 3": "Draw 3", "Klondike, draw 1": "Draw 1", "Scorpion": "Scorpion"}


def rungs(game: str) -> dict[str, Row]:
    """Each strategy's rate. The best two are from the master's study."""
    simple, best = summary("strategies")["rates"], summary("master")["rates"]
    rules = DEFAULT_RULES[game]
    return {
        name: best[f"{rules} {name}"] if name in ("master", "perfect") else simple[f"{game} {name}"]
        for name in LADDER
    }


def ladder() -> str:
    differences = summary("strategies")["differences"]
    rows, runs = [], list[Row]()
    for game in GAMES:
        found = rungs(game)
        runs += found.values()
        for weaker, name in pairwise(("", *LADDER)):
            row, beside = found[name], ("", "")
            if gain := differences.get(f"{game} {name} over {weaker}"):
                row, before = paired(row, found[weaker], gain)
                beside = f"{before['rate']:.2%}", points(gain)
            rows.append((game.title(), f"`{name}`", f"{row['deals']:,}", rate(row), *beside))
    pair = "The one before, on these deals", "Difference, in points"
    return table(("Game", "Strategy", "Deals", "Wins", *pair), rows, words=2, note=start(*runs))


def master() -> str:
    rates = summary("master")["rates"]
    rows = []
    for label, row in rates.items():
        if row["strategy"] == "master" and row["game"] == "klondike":
            rules = label.removesuffix(" master")
            rows.append((rules, f"{row['deals']:,}", rate(row), rate(rates[f"{rules} tips"])))
    header = "Klondike", "Deals", "Won by `master`", "By `tips`, of 100,000"
    return table(header, rows, note=start(*rates.values()))


def depths() -> str:
    study = summary("master")
    rows = []
    for name in ("master:depth=1", "master:depth=3"):
        row = study["rates"][f"draw 3 {name}"]
        gain = study["differences"][f"draw 3 {name} over master"]
        usual = row["rate"] - gain["difference"]  # the difference is on all the deals of this row
        rows.append((f"`{name}`", f"{row['deals']:,}", rate(row), f"{usual:.2%}", points(gain)))
    header = "At draw 3", "Deals", "Wins", "`master`, on these deals", "Difference, in points"
    return table(header, rows, note=start(*study["rates"].values()))


def hints() -> str:
    def gap(row: Row) -> str:
        return f"{100 * (row['won'] - row['said']):+.1f} ± {100 * row['margin']:.1f}"

    study = summary("hints")
    rows = []
    for game, players in study["games"].items():
        for player, found in players.items():
            fifths = found["fifths"]
            sizes = [each["positions"] for each in fifths]
            mean = fmean([abs(each["won"] - each["said"]) for each in fifths], sizes)
            shares = f"{found['said']:.1%}", f"{found['won']:.1%}"
            figures = f"{found['positions']:,}", *shares, gap(found), f"{100 * mean:.1f}"
            rows.append((f"`{game}`", f"`{player}`", *figures))
    gaps = "Won less said", "Mean gap of a fifth"
    header = "Game", "Positions of", "Positions", "Said", "Won", *gaps
    return table(header, rows, words=2, note=start(study))


def undo() -> str:
    study = summary("undo")
    rows = []
    for rules, row in study["games"].items():
        total = f"{row['moves'] + row['undos']:.1f} ± {row['margin']}"
        counts = row["won"], total, f"{row['undos']:.1f}", f"{row['median']:g}", row["without_undo"]
        rows.append((rules, *counts, f"{row['answer_ms']['mean']:.0f}"))
    header = "Won", "Moves and undos", "Undos", "Median", "Won with no undo", "An answer, in ms"
    return table(("Rules", *header), rows, note=start(study))


def vegas() -> str:
    rows = []
    scored = {label: row for label, row in summary("master")["rates"].items() if "vegas" in row}
    for label, row in sorted(
        scored.items(), key=lambda pair: (-pair[1]["rules"]["draw"], pair[1]["vegas"])
    ):
        rules, _, name = label.rpartition(" ")
        cards = "{:.2f} ({:.2f} to {:.2f})".format(row["mean_cards"], *row["cards_interval"])
        dollars = "{:+.2f} ({:+.2f} to {:+.2f})".format(row["vegas"], *row["vegas_interval"])
        rows.append((rules, f"`{name}`", f"{row['deals']:,}", cards, dollars))
    header = "Klondike", "Strategy", "Deals", "Mean cards", "Net dollars a deal"
    return table(header, rows, words=2, note=start(*scored.values()))


def tips() -> str:
    study = summary("strategies")
    rates = study["rates"]
    rows = []
    for label, gain in study["differences"].items():
        game, is_tip, tip = label.partition(" tip ")
        if is_tip:
            both = paired(rates[f"{game} tips"], rates[f"{game} tips:no-{tip}"], gain)
            shares = (f"{row['rate']:.2%}" for row in both)
            rows.append((game.title(), f"`{tip}`", *shares, points(gain), p_value(gain)))
    header = "Game", "Tip", "With it", "Without", "Worth, in points", "p"
    return table(header, rows, words=2, note=start(*rates.values()))


def costs() -> str:
    """Each kind that costs some strategy a tenth of a point, the costliest at draw 3 first."""
    rates = summary("review")["rates"]
    labels = [f"{game}, {strategy}" for game in REVIEWED for strategy in ("tips", "greedy")]
    columns = [{each["kind"]: each for each in rates[label]["kinds"]} for label in labels]
    names = dict.fromkeys(
        name for column in columns for name, each in column.items() if each["cost"] >= 0.001
    )
    rows = [
        (name.capitalize(), *(_cost(column[name]) if name in column else "" for column in columns))
        for name in names
    ]
    rows.append(("**All**", *(f"**{_cost(rates[label])}**" for label in labels)))
    header = [
        f"{game} `{strategy}`" for game in REVIEWED.values() for strategy in ("tips", "greedy")
    ]
    return table(("Kind of decision", *header), rows, note=start(*rates.values()))


def cost_sums() -> str:
    study = summary("review")
    rates = study["rates"]
    rows = []
    for label, gap in study["differences"].items():
        found = rates[label]
        game, _, strategy = label.rpartition(", ")
        luck = _give_or_take(found["luck"], found["luck_interval"])
        reviewed = f"{found['deals']:,}", luck, _cost(found)
        both = paired(rates[f"{game}, reviewer"], rates[f"{label}, played"], gap)
        shares = (f"{row['rate']:.1%}" for row in both)
        more = _give_or_take(gap["difference"], gap["interval"])
        rows.append((game, f"`{strategy}`", *reviewed, *shares, more))
    played = "The reviewer wins", "The strategy wins", "Difference"
    header = "Rules", "Strategy", "Games reviewed", "Luck", "Cost", *played
    return table(header, rows, words=2, note=start(*rates.values()))


def _cost(row: Row) -> str:
    return _give_or_take(row["cost"], row["interval"])


def _give_or_take(mean: float, interval: Sequence[float]) -> str:
    return f"{100 * mean:z.1f} ± {50 * (interval[1] - interval[0]):.1f}"


PLAYER_TABLES = (ladder, master, depths, hints, undo, vegas, tips, costs, cost_sums)
