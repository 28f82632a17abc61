"""The win rates of several strategies on the same deals."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from kabale._errors import InputError
from kabale._render.tables import Displayed, Summary, Table, duration
from kabale._rules.game import Game
from kabale._runs.results.difference import Difference, adjusted, pairs_remarks, pairs_tables
from kabale._runs.results.estimate import Estimate, rates_tables
from kabale._runs.results.run import Run

if TYPE_CHECKING:
    import pandas as pd

_EXAMPLES_SHOWN = 5


@dataclass(frozen=True)
class Comparison(Displayed):
    """Several strategies on the same deals. `comparison["tips"]` is the estimate of one."""

    game: Game
    deals: int
    strategies: list[Estimate]
    pairs: list[Difference]
    seconds: float = field(compare=False)
    _run: Run = field(repr=False, compare=False)

    @classmethod
    def _of(cls, run: Run) -> Self:
        tally, names = run.tally, run.tally.settings.strategies
        estimates = [Estimate._of(run, index) for index in range(len(names))]
        pairs = [
            Difference._of(names[a], names[b], pair, tally.is_sample, tally.correction)
            for (a, b), pair in tally.pairs.items()
        ]
        return cls(tally.settings.game, tally.deals, estimates, adjusted(pairs), run.seconds, run)

    def __getitem__(self, strategy: str) -> Estimate:
        return {estimate.strategy: estimate for estimate in self.strategies}[strategy]

    def only_won_by(self, strategy: str, other: str) -> list[int]:
        """The numbers of all the deals that one strategy won and the other did not."""
        names = [each.strategy for each in self.strategies]
        if unknown := [name for name in (strategy, other) if name not in names]:
            raise InputError(f"{unknown[0]!r} did not play: choose from {', '.join(names)}")
        ours, theirs = self[strategy].to_pandas(), self[other].to_pandas()
        return ours["deal"][(ours["verdict"] == "won") & (theirs["verdict"] != "won")].tolist()

    def to_pandas(self) -> pd.DataFrame:
        """A row for each deal and strategy, with the columns of the CSV file."""
        return self._run.to_pandas()

    def _tables(self) -> list[Table]:
        runs = [([each.strategy], each) for each in self.strategies]
        return rates_tables(["Strategy"], runs, ["won"], with_share=bool(self._run.tally.solver))

    def _summary(self) -> Summary:
        heading = [str(self.game), f"{self._run.which_deals()}, in {duration(self.seconds)}"]
        peeking = [each.strategy for each in self.strategies if each._peeks]
        who = f"Only {peeking[0]} peeks" if peeking else "No strategy peeks"
        tally, note = self._run.tally, f"{who} at hidden cards."
        if tally.settings.solver is not None:
            note = f"With every card known, {tally.winnable:,} of the deals are winnable. {note}"
        tables = self._tables() + pairs_tables(self.pairs) + self._examples()
        return Summary(heading, tables, [*pairs_remarks(self.pairs), note, *self._run.remarks()])

    def _examples(self) -> list[Table]:
        rows = [
            [winner, loser, ", ".join(deals[:_EXAMPLES_SHOWN])]
            for pair in self.pairs
            for winner, loser, deals in (
                (pair.a, pair.b, pair.only_a_deals),
                (pair.b, pair.a, pair.only_b_deals),
            )
            if deals
        ]
        return [Table(["Won by", "Not by", "The first such deals"], rows, words=3)] if rows else []
