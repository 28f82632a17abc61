"""A run that has ended, and what is said of it whatever its kind."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kabale._losses.proofs import can_prove
from kabale._render.tables import counted
from kabale._runs.results.cards import VEGAS_NOTE
from kabale._runs.results.precision import Precision
from kabale._runs.results.rows import Rows, labels, table_of
from kabale._runs.results.tally import Tally

if TYPE_CHECKING:
    import pandas as pd

RowSource = Callable[[int, int], Rows]
"""Gives the rows of the deals from one offset up to another."""


@dataclass(frozen=True)
class Run:
    tally: Tally
    seconds: float
    rows: RowSource
    verified: bool
    unproved: Collection[int] | None = None
    """The offsets of the solver's losses that got no proof; None unless all were tried."""
    precision: float | None = None
    interrupted: bool = False

    @property
    def certified(self) -> int | None:
        """How many of the solver's losses have a proof that the checker accepted."""
        if self.unproved is None:
            return None
        return self._losses - sum(offset < self.tally.deals for offset in self.unproved)

    @property
    def _losses(self) -> int:
        solver = self.tally.solver
        return self.tally.deals - solver.won - solver.unknown if solver else 0

    def to_pandas(self) -> pd.DataFrame:
        import pandas as pd

        table = pd.DataFrame(table_of(self.rows(0, self.tally.deals), self.tally.settings))
        for name, words in labels(self.tally.settings).items():
            if name in table:
                table[name] = pd.Categorical.from_codes(table[name].to_numpy(), pd.Index(words))
        return table

    def which_deals(self) -> str:
        settings, deals = self.tally.settings, self.tally.deals
        if settings.own:
            return f"{counted(deals, 'deal')} from {settings.own.name}"
        if deals < 2:
            return f"deal {settings.deal_name(0)}" if deals else "no deals"
        return f"{deals:,} deals ({settings.deal_name(0)} to {settings.deal_name(deals - 1)})"

    def remarks(self) -> list[str]:
        """What a reader must know besides the figures."""
        tally, settings = self.tally, self.tally.settings
        found = ["Interrupted: this is the result so far."] if self.interrupted else []
        if tally.solver and (unknown := tally.solver.unknown):
            allowed = ", and the intervals allow for either outcome" if tally.is_sample else ""
            found.append(
                f"The solver left {counted(unknown, 'deal')} unknown at the limit of "
                f"{counted(settings.max_nodes, 'node')}{allowed}. "
                "Raise --max-nodes to settle more; for a stored run, add --retry-unknown."
            )
        if tally.solver and (left := tally.solver.cards.open):
            found.append(
                f"The most cards were not proved in {counted(left, 'deal')}. The mean counts those "
                "that were reached, and the interval allows for all that might be."
            )
        found += [
            f"{name} went round in circles in {counted(games.circles, 'game')}, counted as lost."
            for name, games in zip(settings.strategies, tally.strategies, strict=True)
            if games.circles
        ]
        if settings.own and tally.is_sample:
            found.append("An interval holds for whatever these deals are a random sample of.")
        if settings.score:
            found.append(VEGAS_NOTE)
        if self.verified and tally.deals:
            which = "game" if settings.score else "win"
            found.append(f"Every {which} was replayed on the plain rules.")
            if settings.solver is not None and not can_prove(settings.game):
                found.append("No loss was checked, since proofs do not cover these rules.")
        if self.certified is not None and self._losses:
            found.append(
                f"The checker accepted a proof for {self.certified:,} of the solver's "
                f"{counted(self._losses, 'lost deal')}."
            )
        return found + self.caveats()

    def caveats(self) -> list[str]:
        """Why there is no interval, or not the one that was asked for."""
        if not self.tally.is_sample:
            return [f"There is no interval or test: {self.tally.settings.why_no_sample}."]
        if self.precision is None or self.interrupted:
            return []
        return Precision.of(self.tally).shortfall(self.precision)
