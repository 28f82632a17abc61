"""Results in words and tables."""

from collections.abc import Sequence

from kabale._render.tables import Summary, Table, counted, duration, p_value, with_interval
from kabale._runs.results.estimate import Comparison, Difference, Estimate, Run
from kabale._runs.results.precision import half_width, out_of_reach

DIFFERENCE_NOTE = "A difference is a's rate less b's on the same deals, in percentage points."


def summarise(result: object) -> Summary:
    if isinstance(result, Estimate):
        return _estimate(result)
    if isinstance(result, Comparison):
        return _comparison(result)
    assert isinstance(result, Difference)
    return Summary(["Paired difference"], [pairs_table([result])], [DIFFERENCE_NOTE])


def who_played(estimate: Estimate) -> str:
    if estimate._peeks:
        return "Perfect play with every card known"
    return f"{estimate.strategy}, which does not peek at hidden cards"


def which_deals(run: Run) -> str:
    settings, deals = run.tally.settings, run.tally.deals
    if deals < 2:
        return f"deal {settings.deal_name(0)}" if deals else "no deals"
    return f"{deals:,} deals ({settings.deal_name(0)} to {settings.deal_name(deals - 1)})"


def strategies_table(comparison: Comparison) -> Table:
    header = ["Strategy", "Won", "Win rate", "95% interval", "Of winnable", "95% interval"]
    rows = [
        [each.strategy, f"{each.won:,}", *with_interval(each.rate, each.interval), *_share(each)]
        for each in comparison.strategies
    ]
    return Table(header, rows)


def pairs_table(pairs: Sequence[Difference]) -> Table:
    header = ["a", "b", "Deals", "Only a", "Only b", "Difference", "95% interval", "p", "Holm p"]
    rows = [
        [
            pair.a,
            pair.b,
            *(f"{count:,}" for count in (pair.deals, pair.only_a, pair.only_b)),
            *with_interval(pair.difference, pair.interval, signed=True),
            p_value(pair.p_value),
            p_value(pair.adjusted_p_value),
        ]
        for pair in pairs
    ]
    shown = slice(None if len(pairs) > 1 else -1)
    return Table(header[shown], [row[shown] for row in rows], words=2)


def remarks(run: Run) -> list[str]:
    """What a reader must know besides the figures."""
    tally, settings = run.tally, run.tally.settings
    found = ["Interrupted: this is the result so far."] if run.interrupted else []
    if settings.solver is not None and (unknown := tally.tracks[settings.solver].unknown):
        found.append(
            f"The solver left {counted(unknown, 'deal')} unknown at the limit of "
            f"{counted(settings.max_nodes, 'node')}, and the intervals allow for either outcome. "
            "Raise --max-nodes to settle more; for a stored run, add --retry-unknown."
        )
    if run.verified and tally.deals:
        found.append("Every win was replayed on the plain rules.")
    return found


def _estimate(estimate: Estimate) -> Summary:
    rate, interval = with_interval(estimate.rate, estimate.interval)
    rows = [
        ["Win rate", f"{rate}  (95% interval {interval})"],
        ["Won", f"{estimate.won:,}"],
        ["Lost", f"{estimate.lost:,}"],
        *([["Unknown", f"{estimate.unknown:,}"]] if estimate._peeks else []),
        ["Nodes", f"{estimate.nodes:,}"],
        ["Time", duration(estimate.seconds)],
    ]
    heading = [str(estimate.game), f"{who_played(estimate)}, on {which_deals(estimate._run)}"]
    notes = remarks(estimate._run) + precision_remarks(estimate)
    return Summary(heading, [Table(None, rows, words=2)], notes)


def precision_remarks(estimate: Estimate) -> list[str]:
    points, reached = estimate._run.precision, half_width(estimate.interval)
    if points is None or reached <= points or estimate._run.interrupted:
        return []
    if out_of_reach(points, estimate.deals, estimate.won, estimate.unknown):
        return [
            f"A precision of {points:g} points is out of reach: "
            f"{estimate.unknown / estimate.deals:.3%} of the deals are unknown, "
            "and the half-width never falls below half of that."
        ]
    return [f"The deals ran out at a precision of {reached:.3g} points, short of {points:g}."]


def _comparison(comparison: Comparison) -> Summary:
    run = comparison._run
    heading = [str(comparison.game), f"{which_deals(run)}, in {duration(run.seconds)}"]
    tables = [strategies_table(comparison)]
    notes = [comparison_note(comparison)]
    if comparison.pairs:
        tables.append(pairs_table(comparison.pairs))
        notes[0] += f" {DIFFERENCE_NOTE}"
    return Summary(heading, tables, notes + remarks(run))


def comparison_note(comparison: Comparison) -> str:
    peeking = [each.strategy for each in comparison.strategies if each._peeks]
    who = f"Only {peeking[0]} peeks" if peeking else "No strategy peeks"
    winnable = comparison._run.tally.winnable
    return f"With every card known, {winnable:,} of the deals are winnable. {who} at hidden cards."


def _share(estimate: Estimate) -> tuple[str, str]:
    if estimate.share_of_winnable is None or estimate.share_interval is None:
        return "-", "-"
    rate, interval = with_interval(estimate.share_of_winnable, estimate.share_interval)
    return rate, "" if estimate._peeks and not estimate.unknown else interval
