"""The published tables of the timings and the pruning study, as Markdown."""

from collections.abc import Callable

from cells import Row, first_deal, start, table
from study import summary
from tables import GAMES


def _time(side: Row) -> str:
    micros = side["microseconds_a_deal"]
    return f"{micros:.3g} µs" if micros < 1000 else f"{micros / 1000:.3g} ms"


def _ratio(row: Row) -> str:
    bound = "at least " if row.get("peer_gave_up") else ""
    return f"{bound}{row['ratio']:,.{0 if row['ratio'] >= 20 else 1}f}"


def _both(row: Row, show: Callable[[Row], str]) -> str:
    return " / ".join(show(row[side]) for side in ("kabale", "peer") if side in row)


def _effort(row: Row) -> tuple[str, ...]:
    return (
        f"{row['deals']:,}",
        _both(row, _time),
        _both(row, lambda side: f"{side['nodes_a_second'] / 1e6:.1f}"),
        _both(row, lambda side: f"{side['share_in_hardest_1_percent']:.0%}"),
    )


def races() -> str:
    benchmark = summary("benchmark")
    rows = [
        (*name.split(" against "), f"**{_ratio(row)}**", *_effort(row))
        for name, row in sorted(benchmark["rows"].items())
        if "peer" in row
    ]
    header = (
        "Work",
        "Peer",
        "Ratio",
        "Deals",
        "A deal",
        "Million nodes a second",
        "Time in the hardest 1%",
    )
    machines = sorted({row["hardware"] for row in benchmark["rows"].values()})
    measured = f"Measured on {'; and on '.join(machines)}."
    note = f"Pairs are kabale / the peer. {start(benchmark)} {measured}"
    return table(header, rows, words=2, note=note)


def _wait(times: Row) -> str:
    return f"{times['mean']} ms on average; 99% within {times['99_percent']} ms"


def _timings() -> list[tuple[str, Row]]:
    """Work that was raced against a peer has the figures of that race."""
    return sorted((summary("speed")["rows"] | summary("benchmark")["rows"]).items())


def _start_of_timings() -> str:
    return start(summary("speed"), summary("benchmark"))


def own_speed() -> str:
    lines = []
    for name, row in _timings():
        if "times_default" in row:
            found = f"{row['times_default']} times as long as the default rules on the same deals"
        elif name.endswith(", two workers"):
            found = (
                f"{row['ratio']} times as fast as one, the median of {len(row['rounds'])} rounds"
            )
        elif name.endswith(" on two workers"):
            found = f"{row['seconds']} s"
        elif "milliseconds_a_game" in row:
            found = f"{row['milliseconds_a_game']} ms a game"
        elif "milliseconds_each" in row:
            found = f"{row['milliseconds_each']} ms each"
        elif name.endswith(", hint"):
            found = _wait(row)
        elif name.endswith(", at the table"):
            found = f"A move: {_wait(row['move'])}. A hint: {_wait(row['hint'])}"
        elif name.endswith(", heuristics"):
            found = (
                "{weights} µs a game by weights, {looking_ahead} µs with a feature that looks "
                "ahead and {function} µs by a function; `greedy` takes {greedy} µs"
            ).format(**row["microseconds_a_game"])
        elif name.endswith(", environments"):
            speeds = row["steps_a_second"]
            found = "{many:,} steps a second for many games at once, and {one:,} for one".format(
                **speeds
            )
            if peer := speeds.get("OpenSpiel"):
                ratio = speeds["many"] / peer
                found += f". OpenSpiel makes {peer:,}, so many are **{ratio:.0f} times as fast**"
        elif name.endswith(", own deals"):
            found = f"{row['times_numbered']} times as long as numbered ones, from lists of cards"
        elif name.endswith(", memory of own deals"):
            found = "{megabytes} MB, and {megabytes_at_tenfold} MB for ten times as many".format(
                **row
            )
        else:
            continue
        lines.append((name, found, f"{row['deals']:,}"))
    return table(("Work", "Result", "Deals"), lines, words=2, note=_start_of_timings())


def hardest() -> str:
    rows = []
    for game in GAMES:
        memory = summary("speed")["rows"][f"{game.title()}, memory"]
        first = first_deal(summary(game)["rates"].values())
        for what, run in (
            (f"The hardest of {memory['among']:,} from number {first}", memory["hardest"]),
            ("Ordinary ones", memory["ordinary"]),
        ):
            command = f"`kabale {run['run'].removesuffix(' --no-progress')}`"
            rows.append((what, command, f"{run['nodes']:,}", run["seconds"], run["megabytes"]))
    return table(("Deals", "Command", "Nodes", "Seconds", "Peak MB of the process"), rows, words=2)


def pruning() -> str:
    def worth(rule: Row) -> str:
        bound = "at least " if rule["capped"] else ""
        rounded = float(f"{rule['ratio']:.3g}")
        return f"{bound}{rounded:,g}"

    study = summary("pruning")
    variants = study["variants"]
    tables = []
    for rules in dict.fromkeys(tuple(each["rules"]) for each in variants.values()):
        own = {name: each for name, each in variants.items() if tuple(each["rules"]) == rules}
        worths = {rule: [worth(each["rules"][rule]) for each in own.values()] for rule in rules}
        rows = [[f"`{rule}`", *cells] for rule, cells in worths.items() if set(cells) != {"1"}]
        rows += [
            [f"({key})", *(f"{each[key]:,}" for each in own.values())] for key in ("deals", "cap")
        ]
        tables.append(table(("Rule", *own), rows))
    return "\n\n".join([*tables, start(study)])


def lines() -> str:
    found = []
    for name, row in _timings():
        if name.endswith(", lines"):
            name = name.removesuffix(", lines")
            excess = f"{row['excess']:.2%} longer than the shortest"
            memory = f"the process peaks at {row['megabytes']} MB"
            found.append((f"{name}, a short win", row["short_milliseconds"], row["deals"], excess))
            found.append(
                (
                    f"{name}, the shortest",
                    row["shortest_milliseconds"],
                    row["deals"],
                    f"{row['unproved']} unproved; {memory}",
                )
            )
        elif name.endswith(", most cards"):
            found.append(
                (
                    f"{name} of a lost deal",
                    row["milliseconds_a_lost_deal"],
                    row["deals"],
                    f"{row['unproved']} unproved",
                )
            )
        elif name.endswith("against KSolve"):
            race = f"**{row['ratio']:.0f} times as fast**; KSolve gave up on {row['peer_gave_up']}"
            found.append((name, row["milliseconds"], row["deals"], race))
    rows = ((work, result, time, f"{deals:,}") for work, time, deals, result in found)
    return table(("Work", "Result", "Mean ms", "Deals"), rows, words=2, note=_start_of_timings())


SPEED_TABLES = (races, own_speed, lines, hardest, pruning)
