"""What the published tables share: their Markdown, and how they write a figure."""

from collections.abc import Iterable, Sequence
from typing import Any

from kabale._statistics import wilson

Row = dict[str, Any]


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], words: int = 1, note: str = ""
) -> str:
    """The first `words` columns are set to the left. The note stands below."""
    sides = ["---" if index < words else "--:" for index in range(len(header))]
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, sides, *rows)]
    return "\n".join([*lines, "", note] if note else lines)


def first_deal(rows: Iterable[Row]) -> str:
    """The number at which all these runs or studies start."""
    firsts = {row["first"] for row in rows}
    if len(firsts) != 1:
        raise ValueError(f"one table has runs that start at {sorted(firsts)}")
    return f"{firsts.pop():,}"


def start(*rows: Row) -> str:
    return f"The deals start at number {first_deal(rows)}."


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


def paired(a: Row, b: Row, difference: Row) -> tuple[Row, Row]:
    """The rates of two runs on just the deals of their difference, which is `a` less `b`.

    One run may go on beyond those deals. What it won of them follows exactly from what the other
    won, and from the deals that only one of them won.
    """
    deals = difference["deals"]
    if a["first"] != b["first"] or deals != min(a["deals"], b["deals"]):
        raise ValueError("the difference is not on the deals of the shorter run")
    if a["deals"] == b["deals"]:
        return a, b
    if a["unknown"] or b["unknown"]:
        raise ValueError("with unknown deals, the wins of the longer run do not follow")
    lead = difference["only_a"] - difference["only_b"]
    if a["deals"] > deals:
        return _shortened(a, b["won"] + lead, deals), b
    return a, _shortened(b, a["won"] - lead, deals)


def _shortened(run: Row, won: int, deals: int) -> Row:
    figures = {"won": won, "deals": deals, "rate": won / deals, "interval": wilson(won, deals)}
    return {"first": run["first"], "unknown": 0, **figures}
