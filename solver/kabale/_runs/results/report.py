"""Stored runs side by side: tables for a terminal, and one self-contained page."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product

from kabale._render.tables import Summary, Table, counted, duration, with_interval
from kabale._runs.deal_features import FEATURES
from kabale._runs.results.difference import (
    DIFFERENCE_NOTE,
    Difference,
    adjusted,
    pairs_remarks,
    pairs_tables,
)
from kabale._runs.results.estimates import Comparison, Estimate, conclusion, rates_tables
from kabale._runs.results.tally import VEGAS_NOTE, Tally
from kabale._solving.searches import DEFAULT_MAX_NODES
from kabale._solving.solution import VERDICTS
from kabale._stopping import UNKNOWN
from kabale._version import __version__


class Report:
    def __init__(self, runs: Mapping[str, Estimate | Comparison], are_paired: bool = True) -> None:
        self.runs = runs
        self.estimates = {
            name: result.strategies if isinstance(result, Comparison) else [result]
            for name, result in runs.items()
        }
        self.pairs = adjusted(list(self._pairs_between_runs())) if are_paired else []

    def label(self, run: str, strategy: str) -> str:
        return f"{run}: {strategy}" if isinstance(self.runs[run], Comparison) else run

    def conclusion(self) -> str:
        is_one = len(self.runs) == 1
        found = self.estimates.items()
        return conclusion(
            {
                each.strategy if is_one else self.label(name, each.strategy): each
                for name, estimates in found
                for each in estimates
            }
        )

    def text(self) -> str:
        """One run is shown as its command showed it. Several share a table."""
        if len(self.runs) == 1:
            return str(*self.runs.values())
        families = [
            [replace(p, a=self.label(name, p.a), b=self.label(name, p.b)) for p in result.pairs]
            for name, result in self.runs.items()
            if isinstance(result, Comparison)
        ] + [self.pairs]
        rules = [[name, str(result.game)] for name, result in self.runs.items()]
        tables = [Table(["Run", "Rules"], rules, words=2), *self.rates_tables()]
        tables += [table for pairs in families for table in pairs_tables(pairs)]
        remarks = pairs_remarks([pair for pairs in families for pair in pairs])
        return Summary([self.conclusion()], tables, [*remarks, self.note()]).text()

    def html(self) -> str:
        import jinja2

        # A notebook hands its backend down to commands, and matplotlib fails to load if it lacks
        # that one. The charts need none.
        os.environ.pop("MPLBACKEND", None)
        from kabale._runs.results.charts import drawing

        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("kabale._runs.results"),
            extensions=["jinja2.ext.do"],
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        helpers = counted, duration, hardest_table, pairs_tables, with_interval
        templates.globals.update({helper.__name__: helper for helper in helpers})
        templates.globals.update(FEATURES=FEATURES, DIFFERENCE_NOTE=DIFFERENCE_NOTE)
        with drawing() as charts:
            page = templates.get_template("report.html")
            return page.render(report=self, charts=charts, version=__version__)

    def rates_tables(self) -> list[Table]:
        rows = [([name, e.strategy], e) for name, found in self.estimates.items() for e in found]
        return rates_tables(["Run", "Strategy"], rows)

    def note(self) -> str:
        estimates = [each for found in self.estimates.values() for each in found]
        peeks = {each._peeks for each in estimates}
        sentences = []
        if True in peeks:
            sentences.append("The strategy perfect knows every card.")
        if False in peeks:
            who = "other" if True in peeks else "strategy"
            sentences.append(f"No {who} peeks at hidden cards.")
        if any(each.unknown and each.interval for each in estimates):
            sentences.append("Intervals allow for either outcome of an unknown deal.")
        if any(each.mean_cards is not None for each in estimates):
            sentences.append(VEGAS_NOTE)
        sentences += [caveat for each in estimates for caveat in each._run.caveats()]
        return " ".join(dict.fromkeys(sentences))

    def _pairs_between_runs(self) -> Iterator[Difference]:
        """Any two estimates are paired. A comparison is paired strategy by strategy."""
        for one, other in combinations(self.runs, 2):
            for a, b in product(self.estimates[one], self.estimates[other]):
                alike = a.strategy == b.strategy or (a is self.runs[one] and b is self.runs[other])
                if alike and a._shared_deals(b):
                    labels = self.label(one, a.strategy), self.label(other, b.strategy)
                    yield replace(a.versus(b), a=labels[0], b=labels[1])


def hardest_table(tally: Tally) -> Table:
    settings = tally.settings
    rows = []
    for deal in (tally.solver or tally.strategies[0]).hardest:
        words = ["kabale", "solve", settings.game.name, deal.name, *settings.game._flags()]
        if settings.score:
            words.append("--most-cards")
        needed = 10 * deal.nodes if deal.verdict == UNKNOWN else deal.nodes
        if tally.solver and needed > DEFAULT_MAX_NODES:
            words += ["--max-nodes", str(max(needed, settings.max_nodes))]
        command = "" if deal.name.startswith("line") else " ".join(words)
        rows.append([deal.name, VERDICTS[deal.verdict], f"{deal.nodes:,}", command])
    return Table(["Deal", "Verdict", "Nodes", "To solve it"], rows, words=2)
