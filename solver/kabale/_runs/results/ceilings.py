"""An upper bound on how often anyone wins without peeking."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Self, cast

from kabale._players.ceiling import Bounds, BoundSums, batch_size, is_dealt_by_rows
from kabale._render.tables import Displayed, Summary, Table, counted, duration, with_interval
from kabale._rules.game import Game
from kabale._runs.results.run import Run
from kabale._statistics import Interval

if TYPE_CHECKING:
    import pandas as pd

_METHODS = {
    "all-seeing": "This is the rate with every card known. A higher --effort may lower it.",
    "rows": "The solver sees every card, but the face-down ones are dealt by rows, so it cannot "
    "pick the column that hides the one it wants. A higher --effort lowers the bound.",
    "toll": "The solver sees every card, but each choice costs it the share of the winnable deals "
    "that the choice would lose. A higher --effort lowers the bound.",
}


@dataclass(frozen=True)
class Ceiling(Displayed):
    """No player who does not peek wins more often than the high end of `interval`."""

    game: Game
    effort: int
    method: Literal["all-seeing", "rows", "toll"]
    """What the bound rests on. docs/internals/ceiling.md explains each."""
    deals: int
    """From effort 1 on, each seeds a batch of shuffles."""
    bound: float
    """An estimate of the upper bound, which may be too low by chance."""
    interval: Interval
    """The 95% interval of `bound`. Its high end is the figure to quote."""
    all_seeing: float
    """The share that can be won with every card known. An unknown deal counts as won."""
    seconds: float = field(compare=False)
    _run: Run = field(repr=False, compare=False)

    @classmethod
    def _of(cls, run: Run) -> Self:
        game = run.settings.game
        effort = cast(Bounds, run.settings.findings).effort
        sums = cast(BoundSums, run.tally.sums)
        method: Literal["all-seeing", "rows", "toll"] = "toll"
        if not effort:
            method = "rows" if is_dealt_by_rows(game) else "all-seeing"
        return cls(
            game=game,
            effort=effort,
            method=method,
            deals=run.tally.deals,
            bound=sums.bound,
            interval=sums.interval(run.tally.correction),
            all_seeing=sums.all_seeing,
            seconds=run.seconds,
            _run=run,
        )

    def to_pandas(self) -> pd.DataFrame:
        """A row a deal. `bound` and `all_seeing` are the means of their columns."""
        return self._run.to_pandas()

    def _summary(self) -> Summary:
        if not self.deals:
            return Summary([str(self.game), "No deal was played."], [], self._run.remarks())
        bound, ends = with_interval(self.bound, self.interval)
        size = batch_size(self.game, self.effort)
        batches = f", each seeding {counted(size, 'shuffle')}" if self.effort else ""
        rows = [
            ["Nobody wins more than", with_interval(self.interval[1], self.interval)[0]],
            ["Estimate of the bound", f"{bound}  (95% interval {ends})"],
            ["With every card known", with_interval(self.all_seeing, None)[0]],
            ["Time", duration(self.seconds)],
        ]
        which = f"Without peeking, at effort {self.effort}, on {self._run.which_deals()}{batches}"
        remarks = [_METHODS[self.method], *self._run.remarks()]
        return Summary([str(self.game), which], [Table(None, rows, words=2)], remarks)
