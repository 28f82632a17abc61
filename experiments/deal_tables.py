"""The published tables of grades, shortest wins and reasons for losses, as Markdown."""

from statistics import fmean, median

from cells import Row, start, table
from study import summary

_FEWEST_LOSSES = 100  # a share of fewer can be over ten points off


def grades() -> str:
    study = summary("grades")
    rows = [
        (name, *(f"{each['won'] / each['deals']:.1%} of {each['deals']:,}" for each in levels))
        for name, levels in study["games"].items()
    ]
    header = "Game", *(f"Level {n}" for n in range(1, len(rows[0])))
    return table(header, rows, note=start(study))


def grade_noise() -> str:
    study = summary("grades")
    rows = [
        (
            name,
            f"{noise['deals']:,}",
            *(f"{noise[key]:.1f}" for key in ("median", "95_percent", "most")),
            f"{noise['other_level'] / noise['deals']:.0%}",
        )
        for name, noise in study["noise"].items()
    ]
    header = "Game", "Deals", "Median", "95% within", "Most", "Changed level"
    return table(header, rows, note=start(study))


def shortest() -> str:
    study = summary("shortest")
    rows = []
    for label, found in study["games"].items():
        lengths = [int(n) for n, deals in found["lengths"].items() for _ in range(deals)]
        counts = f"{found['deals']:,}", found["unproved"]
        spread = f"{fmean(lengths):.1f}", min(lengths), f"{median(lengths):g}", max(lengths)
        rows.append((label, *counts, *spread, f"{found['quick_mean']:.1f}"))
    header = ("Game", "Won deals", "Unproved", "Mean", "Least", "Median", "Most", "Quick line")
    return table(header, rows, note=start(study))


def _losses() -> dict[str, Row]:
    games = summary("losses")["games"]
    return {label: found for label, found in games.items() if found["deals"] >= _FEWEST_LOSSES}


def reasons() -> str:
    rows = []
    for label, found in _losses().items():
        sizes, deals = {int(size): n for size, n in found["sizes"].items()}, found["deals"]
        up_to = (sum(n for size, n in sizes.items() if size <= most) for most in (2, 4, 8, 12, 52))
        shares = (f"{n / deals:.1%}" for n in up_to)
        rows.append((label, f"{deals:,}", *shares, f"{found['milliseconds_a_reason']:.0f}"))
    header = "Rules", "Lost deals", "2 cards", "Up to 4", "8", "12", "Any", "Mean ms"
    return table(header, rows, note=start(summary("losses")))


def kinds() -> str:
    games = _losses()
    rows = [
        (label, kind, f"{deals / games[label]['deals']:.1%}")
        for label in ("Scorpion, 4x3", "Klondike, draw 3")
        for kind, deals in games[label]["kinds"].items()
    ]
    header = "Rules", "Reason", "Of the lost deals"
    return table(header, rows, words=2, note=start(summary("losses")))


def proofs() -> str:
    rows = [
        (
            label,
            f"{found['certified']:,} of {found['deals']:,}",
            f"{found['certified'] / found['deals']:.2%}",
            f"{found['median_dead_ends']:,.0f}" if found["median_dead_ends"] else "",
            f"{found['milliseconds_a_proof']:,.0f}",
        )
        for label, found in _losses().items()
    ]
    header = "Rules", "Certified", "Share", "Median dead ends", "Mean ms"
    return table(header, rows, note=start(summary("losses")))


DEAL_TABLES = (grades, grade_noise, shortest, reasons, kinds, proofs)
