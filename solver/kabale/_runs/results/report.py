"""Stored runs side by side: tables for a terminal, and one self-contained page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

from kabale._render.tables import Summary, Table, counted, duration, with_interval
from kabale._runs.deal_features import FEATURES
from kabale._runs.results.cards import VEGAS_NOTE
from kabale._runs.results.comparison import Comparison
from kabale._runs.results.difference import (
    DIFFERENCE_NOTE,
    Difference,
    adjusted,
    pairs_remarks,
    pairs_tables,
)
from kabale._runs.results.estimate import Estimate, rates_tables
from kabale._solving.searches import DEFAULT_MAX_NODES
from kabale._solving.solution import VERDICTS
from kabale._statistics import Interval
from kabale._stopping import UNKNOWN
from kabale._version import __version__


class Mark(NamedTuple):
    """One line of a chart of intervals."""

    label: str
    value: float
    interval: Interval
    text: str
    colour: int = 0


@dataclass(frozen=True)
class Entry:
    """One run of a report."""

    name: str
    result: Estimate | Comparison

    @property
    def estimates(self) -> list[Estimate]:
        return [self.result] if isinstance(self.result, Estimate) else self.result.strategies

    @property
    def pairs(self) -> list[Difference]:
        return [] if isinstance(self.result, Estimate) else self.result.pairs

    def label(self, estimate: Estimate) -> str:
        return self.name if estimate is self.result else f"{self.name}: {estimate.strategy}"


class Report:
    def __init__(
        self, results: Mapping[str, Estimate | Comparison], are_paired: bool = True
    ) -> None:
        self.entries = [Entry(name, result) for name, result in results.items()]
        self.pairs = adjusted(list(self._pairs_between_runs())) if are_paired else []

    def text(self) -> str:
        """One run is shown as its command showed it. Several share a table."""
        if len(self.entries) == 1:
            return str(self.entries[0].result)
        rules = [[entry.name, str(entry.result.game)] for entry in self.entries]
        tables = [Table(["Run", "Rules"], rules, words=2), *self._rates_tables()]
        tables += [table for pairs in self._families() for table in pairs_tables(pairs)]
        remarks = pairs_remarks([pair for pairs in self._families() for pair in pairs])
        return Summary([], tables, [*remarks, self._note()]).text()

    def html(self) -> str:
        import jinja2

        from kabale._runs.results import charts

        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("kabale._runs.results"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.globals.update(charts=charts, FEATURES=FEATURES)
        return templates.get_template("report.html").render(
            version=__version__,
            rates=list(self._rate_marks()),
            rates_tables=self._rates_tables(),
            note=self._note(),
            differences=_differences(self.pairs),
            difference_note=DIFFERENCE_NOTE,
            sections=[_section(entry) for entry in self.entries],
        )

    def _pairs_between_runs(self) -> Iterator[Difference]:
        """Any two estimates are paired. A comparison is paired strategy by strategy."""
        for one, other in combinations(self.entries, 2):
            for a, b in product(one.estimates, other.estimates):
                alike = a.strategy == b.strategy or (a is one.result and b is other.result)
                if alike and a._shared_deals(b):
                    yield replace(a.versus(b), a=one.label(a), b=other.label(b))

    def _families(self) -> list[list[Difference]]:
        """The pairs within each comparison, and then those between runs."""
        within = [
            [replace(p, a=f"{e.name}: {p.a}", b=f"{e.name}: {p.b}") for p in e.pairs]
            for e in self.entries
        ]
        return [*within, self.pairs]

    def _rates_tables(self) -> list[Table]:
        runs = [([e.name, each.strategy], each) for e in self.entries for each in e.estimates]
        return rates_tables(["Run", "Strategy"], runs)

    def _rate_marks(self) -> Iterator[Mark]:
        for entry in self.entries:
            for colour, each in enumerate(entry.estimates):
                label = each.strategy if len(self.entries) == 1 else entry.label(each)
                text = with_interval(each.rate, each.interval)[0]
                if each.interval:
                    yield Mark(label, each.rate, each.interval, text, colour)

    def _note(self) -> str:
        estimates = [each for entry in self.entries for each in entry.estimates]
        sentences = {
            "The strategy perfect knows every card.": any(each._peeks for each in estimates),
            "No other peeks at hidden cards.": len({each._peeks for each in estimates}) == 2,
            "No strategy peeks at hidden cards.": not any(each._peeks for each in estimates),
            "Intervals allow for either outcome of an unknown deal.": any(
                each.unknown and each.interval for each in estimates
            ),
            VEGAS_NOTE: any(each.mean_cards is not None for each in estimates),
            **{caveat: True for entry in self.entries for caveat in entry.result._run.caveats()},
        }
        return " ".join(sentence for sentence, holds in sentences.items() if holds)


def _differences(pairs: list[Difference]) -> dict[str, object] | None:
    if not pairs:
        return None
    marks = [
        Mark(
            f"{pair.a} \N{MINUS SIGN} {pair.b}",
            pair.difference,
            pair.interval,
            with_interval(pair.difference, pair.interval, signed=True)[0],
        )
        for pair in pairs
        if pair.interval
    ]
    findings = [pair._in_words for pair in pairs]
    return {"findings": findings, "marks": marks, "tables": pairs_tables(pairs)}


def _section(entry: Entry) -> dict[str, object]:
    """What the page shows about one run."""
    result, run = entry.result, entry.result._run
    settings = run.tally.settings
    facts = [run.which_deals(), duration(run.seconds)]
    if settings.solver is not None:
        facts.append(f"a limit of {counted(settings.max_nodes, 'node')} a deal")
    if not all(each._peeks for each in entry.estimates):
        facts.append(f"seed {settings.seed}")
    return {
        "name": entry.name,
        "rules": str(result.game),
        "who": result._who if isinstance(result, Estimate) else "A comparison",
        "facts": facts,
        "remarks": run.remarks(),
        "tally": run.tally,
        "tables": result._tables() if isinstance(result, Comparison) else [],
        "differences": _differences(entry.pairs),
        "hardest": _hardest(entry),
    }


def _hardest(entry: Entry) -> list[dict[str, str]]:
    tally = entry.result._run.tally
    settings, searched = tally.settings, tally.settings.solver is not None
    found = []
    for deal in tally.players[settings.solver or 0].hardest:
        words = ["kabale", "solve", settings.game.name, deal.name, *settings.game._flags()]
        words += ["--most-cards"] if settings.score else []
        needed = 10 * deal.nodes if deal.verdict == UNKNOWN else deal.nodes
        if searched and needed > DEFAULT_MAX_NODES:
            words += ["--max-nodes", str(max(needed, settings.max_nodes))]
        verdict, nodes = VERDICTS[deal.verdict], f"{deal.nodes:,}"
        command = "" if deal.name.startswith("line") else " ".join(words)
        found.append({"deal": deal.name, "verdict": verdict, "nodes": nodes, "command": command})
    return found
