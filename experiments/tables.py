"""The published tables, as Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from kabale import Game, Klondike, Scorpion
from study import summary

# Blake and Gent, "The Winnability of Klondike Solitaire and Many Other Patience Games", JAIR 85,
# 2026: the middle of each interval in per cent, for draws 1 to 7.
BLAKE_AND_GENT = {
    "": (90.480, 88.620, 81.945, 69.337, 53.434, 35.854, 23.779),
    ", no worrying back": (90.204, 88.289, 81.524, 68.723, 52.638, 34.982, 22.952),
}
LAYOUTS = ("4x3", "3x4", "3x3", "0x0")
LADDER = ("random", "greedy", "tips", "expert", "master", "perfect")
GAMES = ("klondike", "scorpion")
DEFAULT_RULES = {"klondike": "draw 3", "scorpion": "4x3"}
HEADLINE = ("Scorpion", "Klondike, draw 1", "Klondike, draw 3")
REVIEWED = {"Klondike, draw 3": "Draw 3", "Klondike, draw 1": "Draw 1", "Scorpion": "Scorpion"}

Row = dict[str, Any]


def table(header: Sequence[object], rows: Iterable[Sequence[object]], words: int = 1) -> str:
    """The first `words` columns are set to the left."""
    sides = ["---" if index < words else "--:" for index in range(len(header))]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, sides, *rows))


def rate(row: Row) -> str:
    low, high = row["interval"]
    decimals = 3 if high - low < 0.001 else 2
    unknown = f"; {row['unknown']:,} unknown" if row["unknown"] else ""
    interval = f"{100 * low:.{decimals}f} to {100 * high:.{decimals}f}"
    return f"{row['rate']:.{decimals}%} ({interval}{unknown})"


def points(row: Row) -> str:
    low, high = row["interval"]
    return f"{100 * row['difference']:+.2f} ({100 * low:+.2f} to {100 * high:+.2f})"


def p_value(row: Row) -> str:
    return "< 0.001" if row["p_value"] < 0.001 else f"{row['p_value']:.2g}"


class Bracket(NamedTuple):
    """The best chance without peeking lies between the first two."""

    master: Row | None
    ceiling: Row
    all_seeing: Row


def brackets() -> dict[str, Bracket]:
    """Each set of rules has the ceiling of its highest effort, be that the lowest or not."""

    def like(ceiling: Row, strategy: str, *studies: str) -> Iterator[Row]:
        for row in (row for name in studies for row in summary(name)["rates"].values()):
            if (_game(row), row["strategy"]) == (_game(ceiling), strategy):
                yield row

    found = {}
    for name, efforts in _ceilings().items():
        row = efforts[max(efforts)]
        master = next(like(row, "master", "master"), None)
        found[name] = Bracket(master, row, next(like(row, "perfect", *GAMES)))
    return found


def _game(row: Row) -> Game:
    game: Game = {"klondike": Klondike, "scorpion": Scorpion}[row["game"]](**row["rules"])
    return game


def _ceilings() -> dict[str, dict[int, Row]]:
    found: dict[str, dict[int, Row]] = {}
    for label, row in summary("ceiling")["rates"].items():
        row |= {"rate": row["bound"], "unknown": 0}
        found.setdefault(label.rpartition(", effort")[0], {})[row["effort"]] = row
    return found


def _bracket_table(names: Iterable[str]) -> str:
    header = (
        "Game",
        "Won by `master`",
        "Ceiling without peeking",
        "Winnable with every card known",
    )
    found = brackets()
    return table(header, ((name, *(rate(r) if r else "" for r in found[name])) for name in names))


def headline() -> str:
    return _bracket_table(HEADLINE)


def bracket() -> str:
    return _bracket_table(brackets())


def efforts() -> str:
    rows = (
        (name, effort, f"`{row['method']}`", f"{row['deals']:,}", rate(row))
        for name, found in _ceilings().items()
        for effort, row in sorted(found.items())
    )
    return table(("Game", "Effort", "Method", "Deals", "Ceiling"), rows)


def scorpion() -> str:
    study = summary("scorpion")
    rates, differences = study["rates"], study["differences"]
    rows = [
        (
            f"`{layout}`",
            rate(rates[f"{layout} anytime"]),
            rate(rates[f"{layout} stuck"]),
            points(differences[f"choosing the reserve's moment at {layout}"]),
        )
        for layout in LAYOUTS
    ]
    kept, paired = rates["4x3 anytime, keep suits"], differences["removing finished suits"]
    return (
        table(("Hidden", "Reserve at any time", "Only when stuck", "Difference, in points"), rows)
        + f"\n\nThe default rules have {rates['4x3 anytime']['deals']:,} deals, and the others "
        f"{kept['deals']:,} each.\nWith `--keep-suits`, the default rules give {rate(kept)}: "
        f"on the same deals, {paired['only_a']:,} are won only\nif finished suits leave, and "
        f"{paired['only_b']:,} only if they stay."
    )


def draws() -> str:
    study = summary("klondike")
    rows = []
    for draw in range(1, 8):
        row: list[object] = [draw]
        for rule, published in BLAKE_AND_GENT.items():
            row += [rate(study["rates"][f"draw {draw}{rule}"]), f"{published[draw - 1]:.3f}"]
        rows.append([*row, points(study["differences"][f"worrying back at draw {draw}"])])
    theirs = "Blake and Gent"
    return table(("Draw", "With worrying back", theirs, "Without", theirs, "Difference"), rows)


def passes() -> str:
    rates = summary("klondike")["rates"]
    rows = (
        [draw, *(rate(rates[f"draw {draw}, passes {n}"]) for n in (1, 2, 3))] for draw in (1, 3)
    )
    return table(("Draw", "One pass", "Two passes", "Three passes"), rows)


def house_rules() -> str:
    rates = summary("house_rules")["rates"]
    rows = []
    for label, row in rates.items():
        if row["strategy"] == "perfect":
            rules, counts = label.removesuffix(" perfect"), (f"{row['deals']:,}", row["unknown"])
            rows.append((rules, *counts, rate(row), rate(rates[f"{rules} tips"])))
    return table(("Rules", "Deals", "Unknown", "Winnable", "Won by `tips`"), rows)


def rungs(game: str) -> dict[str, tuple[Row, Row | None]]:
    """Each strategy's rate, and its gain over the one before."""
    rules, simple, best = DEFAULT_RULES[game], summary("strategies"), summary("master")
    found = {}
    for weaker, name in zip((None, *LADDER), LADDER, strict=False):
        study, label = (best, rules) if name in ("master", "perfect") else (simple, game)
        gain = study["differences"].get(f"{label} {name} over {weaker}")
        found[name] = study["rates"][f"{label} {name}"], gain
    return found


def ladder() -> str:
    rows = []
    for game in GAMES:
        for name, (row, gain) in rungs(game).items():
            paired = (points(gain), p_value(gain)) if gain else ("", "")
            rows.append((game.title(), f"`{name}`", f"{row['deals']:,}", rate(row), *paired))
    header = ("Game", "Strategy", "Deals", "Wins", "Over the one before, in points", "p")
    return table(header, rows, words=2)


def master() -> str:
    rates = summary("master")["rates"]
    rows = []
    for label, row in rates.items():
        if row["strategy"] == "master" and row["game"] == "klondike":
            rules = label.removesuffix(" master")
            rows.append((rules, f"{row['deals']:,}", rate(row), rate(rates[f"{rules} tips"])))
    return table(("Klondike", "Deals", "Won by `master`", "By `tips`, of 100,000"), rows)


def depths() -> str:
    study = summary("master")
    rows = []
    for name in ("master:depth=1", "master:depth=3"):
        row = study["rates"][f"draw 3 {name}"]
        gain = study["differences"][f"draw 3 {name} over master"]
        rows.append((f"`{name}`", f"{row['deals']:,}", rate(row), points(gain)))
    return table(("At draw 3", "Deals", "Wins", "Over `master` on the same deals, in points"), rows)


def hints() -> str:
    def gap(row: Row) -> str:
        return f"{100 * (row['won'] - row['said']):+.1f} ± {100 * row['margin']:.1f}"

    rows = []
    for game, players in summary("hints")["games"].items():
        for player, found in players.items():
            fifths = found["fifths"]
            sizes = [each["positions"] for each in fifths]
            mean = fmean([abs(each["won"] - each["said"]) for each in fifths], sizes)
            counts = f"{found['positions']:,}", gap(found), f"{100 * mean:.1f}"
            rows.append((f"`{game}`", f"`{player}`", *counts))
    header = ("Game", "Positions of", "Positions", "Won less said", "Mean gap of a fifth")
    return table(header, rows, words=2)


def shortest() -> str:
    rows = []
    for label, found in summary("shortest")["games"].items():
        lengths = [int(n) for n, deals in found["lengths"].items() for _ in range(deals)]
        counts = f"{found['deals']:,}", found["unproved"]
        spread = f"{fmean(lengths):.1f}", min(lengths), f"{median(lengths):g}", max(lengths)
        rows.append((label, *counts, *spread, f"{found['quick_mean']:.1f}"))
    header = ("Game", "Won deals", "Unproved", "Mean", "Least", "Median", "Most", "Quick line")
    return table(header, rows)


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
    return table(
        ("Klondike", "Strategy", "Deals", "Mean cards", "Net dollars a deal"), rows, words=2
    )


def reasons() -> str:
    rows = []
    for label, found in summary("losses")["games"].items():
        sizes, deals = {int(size): n for size, n in found["sizes"].items()}, found["deals"]
        up_to = (sum(n for size, n in sizes.items() if size <= most) for most in (2, 4, 8, 12, 52))
        shares = (f"{n / deals:.1%}" for n in up_to)
        rows.append((label, f"{deals:,}", *shares, f"{found['milliseconds_a_reason']:.0f}"))
    return table(("Rules", "Lost deals", "2 cards", "Up to 4", "8", "12", "Any", "Mean ms"), rows)


def kinds() -> str:
    games = summary("losses")["games"]
    rows = [
        (label, kind, f"{deals / games[label]['deals']:.1%}")
        for label in ("Scorpion, 4x3", "Klondike, draw 3")
        for kind, deals in games[label]["kinds"].items()
    ]
    return table(("Rules", "Reason", "Of the lost deals"), rows, words=2)


def proofs() -> str:
    rows = [
        (
            label,
            f"{found['certified']:,} of {found['deals']:,}",
            f"{found['certified'] / found['deals']:.2%}",
            f"{found['median_dead_ends']:,.0f}" if found["median_dead_ends"] else "",
            f"{found['milliseconds_a_proof']:,.0f}",
        )
        for label, found in summary("losses")["games"].items()
    ]
    return table(("Rules", "Certified", "Share", "Median dead ends", "Mean ms"), rows)


def tips() -> str:
    rows = []
    for label, gain in summary("strategies")["differences"].items():
        game, is_tip, tip = label.partition(" tip ")
        if is_tip:
            rows.append((game.title(), f"`{tip}`", points(gain), p_value(gain)))
    return table(("Game", "Tip", "Worth, in points", "p"), rows, words=2)


def undo() -> str:
    rows = []
    for rules, row in summary("undo")["games"].items():
        total = f"{row['moves'] + row['undos']:.1f} ± {row['margin']}"
        counts = row["won"], total, f"{row['undos']:.1f}", f"{row['median']:g}", row["without_undo"]
        rows.append((rules, *counts, f"{row['answer_ms']['mean']:.0f}"))
    header = "Won", "Moves and undos", "Undos", "Median", "Won with no undo", "An answer, in ms"
    return table(("Rules", *header), rows)


def grades() -> str:
    rows = [
        (name, *(f"{each['won'] / each['deals']:.1%} of {each['deals']:,}" for each in levels))
        for name, levels in summary("grades")["games"].items()
    ]
    return table(("Game", *(f"Level {n}" for n in range(1, len(rows[0])))), rows)


def grade_noise() -> str:
    rows = [
        (
            name,
            f"{noise['deals']:,}",
            *(f"{noise[key]:.1f}" for key in ("median", "95_percent", "most")),
            f"{noise['other_level'] / noise['deals']:.0%}",
        )
        for name, noise in summary("grades")["noise"].items()
    ]
    return table(("Game", "Deals", "Median", "95% within", "Most", "Changed level"), rows)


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
    return table(("Kind of decision", *header), rows)


def cost_sums() -> str:
    study = summary("review")
    rows = []
    for label, gap in study["differences"].items():
        found = study["rates"][label]
        game, _, strategy = label.rpartition(", ")
        luck = _give_or_take(found["luck"], found["luck_interval"])
        more = _give_or_take(gap["difference"], gap["interval"])
        rows.append((game, f"`{strategy}`", f"{found['deals']:,}", _cost(found), more, luck))
    header = "Rules", "Strategy", "Games reviewed", "Cost", "The reviewer wins more", "Luck"
    return table(header, rows, words=2)


def _cost(row: Row) -> str:
    return _give_or_take(row["cost"], row["interval"])


def _give_or_take(mean: float, interval: Sequence[float]) -> str:
    return f"{100 * mean:z.1f} ± {50 * (interval[1] - interval[0]):.1f}"


def provenance() -> str:
    rows = []
    for name in ("scorpion", "klondike", "house_rules", "strategies", "advice", "master"):
        study = summary(name)
        minutes = sum(row["seconds"] for row in study["rates"].values()) / 60
        rows.append(
            (f"`{study['command']}`", study["version"], study["hardware"], f"{minutes:.0f}")
        )
    return table(("Command", "Version", "Hardware", "Minutes"), rows, words=3)


RESULT_TABLES = (
    *(headline, scorpion, draws, passes, house_rules, ladder, tips, provenance, grades),
    *(bracket, efforts, depths, master, hints, undo, shortest, vegas, reasons, kinds, proofs),
    *(grade_noise, costs, cost_sums),
)
