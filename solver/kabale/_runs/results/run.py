"""When a run ends, and what is then said of it whatever its kind."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from kabale._errors import Interrupted
from kabale._losses.proofs import can_prove
from kabale._outputs import WriteError
from kabale._render.tables import counted
from kabale._runs.deals import OwnDeals
from kabale._runs.results.tally import VEGAS_NOTE, Tally
from kabale._runs.rows import Rows, labels, table_of
from kabale._runs.spec import Settings
from kabale._statistics import CONTINUITY, Interval, tango, wilson
from kabale._stopping import WON
from kabale._version import __version__

if TYPE_CHECKING:
    import pandas as pd

RowSource = Callable[[int, int], Rows]
"""Gives the rows of the deals from one offset up to another."""
MIN_DEALS = 100
_MIN_UNKNOWN = 10


@contextmanager
def result_so_far(convert: Callable[[Any], Any]) -> Iterator[None]:
    """If the work within is cut short, convert the result that it hands over."""
    try:
        yield
    except Interrupted as interruption:
        raise Interrupted(convert(interruption.result)) from None
    except WriteError as error:
        if error.result is not None:
            error.result = convert(error.result)
        raise


def half_width(interval: Interval) -> float:
    """In percentage points."""
    return 50 * (interval[1] - interval[0])


class Precision(NamedTuple):
    """That of a rate or, where strategies are compared, of their least precise difference.

    A run asks it only at fixed checkpoints, about the unbroken run of deals from the first.
    Counting whichever deals were done by then would favour the quick ones.
    """

    deals: int
    unknown: int
    reached: float
    sampling: float
    """What it would be if the unknown deals were settled."""

    @classmethod
    def of_rate(cls, deals: int, won: int, unknown: int) -> Precision:
        sampling = max(half_width(wilson(wins, deals)) for wins in (won, won + unknown))
        return cls(deals, unknown, half_width(wilson(won, deals, unknown, CONTINUITY)), sampling)

    @classmethod
    def of(cls, tally: Tally) -> Precision:
        if tally.sums:
            reached = half_width(tally.sums.interval(CONTINUITY))
            return cls(tally.deals, 0, reached, half_width(tally.sums.interval(0)))
        unknown = sum(each.unknown for each in tally.strategies)
        pairs = tally.pairs.values()
        if not pairs:
            return cls.of_rate(tally.deals, tally.strategies[0].won, unknown)
        reached = max(half_width(pair.interval(CONTINUITY)) for pair in pairs)
        sampling = max(half_width(tango(*pair.only([WON], [WON]), tally.deals)) for pair in pairs)
        return cls(tally.deals, unknown, reached, sampling)

    def may_stop(self, points: float) -> bool:
        return self.deals >= MIN_DEALS and (self.reached <= points or self._is_stuck(points))

    def shortfall(self, points: float) -> list[str]:
        """Why a run has ended short of its precision, if it has."""
        if self.reached <= points:
            return []
        if self._is_stuck(points):
            share = self.unknown / self.deals
            return [
                f"A precision of {points:g} points is out of reach: {share:.3%} of the deals "
                "are unknown, and the half-width never falls below half of that."
            ]
        return [
            f"The deals ran out at a precision of {self.reached:.3g} points, short of {points:g}."
        ]

    def _is_stuck(self, points: float) -> bool:
        """Whether unknown deals keep the interval too wide, however many more deals are played.

        The half-width never falls below half their share. That share is either clearly too large,
        or so near the limit that 16 times the deals that would otherwise do have not been enough.
        """
        least = 50 * wilson(self.unknown, self.deals)[0]
        return (self.unknown >= _MIN_UNKNOWN and least >= points) or 4 * self.sampling <= points


@dataclass(frozen=True, kw_only=True)
class Run:
    tally: Tally
    seconds: float
    rows: RowSource
    verified: bool
    unproved: Collection[int] | None = None
    """The offsets of the solver's losses that got no proof; None unless all were tried."""
    precision: float | None = None
    cut_short_by: KeyboardInterrupt | WriteError | None = None
    version: str = __version__
    """Of the release that played it, or that began it if it was loaded."""

    @property
    def settings(self) -> Settings:
        return self.tally.settings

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

        table = pd.DataFrame(table_of(self.rows(0, self.tally.deals), self.settings))
        for name, words in labels(self.settings).items():
            if name in table:
                table[name] = pd.Categorical.from_codes(table[name].to_numpy(), pd.Index(words))
        return table

    def which_deals(self) -> str:
        return self.settings.deals.in_words(self.tally.deals)

    def remarks(self) -> list[str]:
        """What a reader must know besides the figures."""
        tally = self.tally
        settings = self.settings
        found = []
        if isinstance(self.cut_short_by, WriteError):
            found.append("A file could not be written: this is the result so far.")
        elif self.cut_short_by:
            found.append("Interrupted: this is the result so far.")
        if tally.solver and tally.solver.unknown:
            unknown = tally.solver.unknown
            allowed = ", and the intervals allow for either outcome" if tally.is_sample else ""
            found.append(
                f"The solver left {counted(unknown, 'deal')} unknown at the limit of "
                f"{counted(settings.max_nodes, 'node')}{allowed}. "
                "Raise --max-nodes to settle more; for a stored run, add --retry-unknown."
            )
        if tally.solver and tally.solver.cards.open:
            left = tally.solver.cards.open
            found.append(
                f"The most cards were not proved in {counted(left, 'deal')}. The mean counts those "
                "that were reached, and the interval allows for all that might be."
            )
        found += [
            f"{name} went round in circles in {counted(games.circles, 'game')}, counted as lost."
            for name, games in zip(settings.strategies, tally.strategies, strict=True)
            if games.circles
        ]
        if isinstance(settings.deals, OwnDeals) and tally.is_sample:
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
        reason = self.settings.deals.why_no_sample(self.tally.deals)
        if reason:
            return [f"There is no interval or test: {reason}."]
        if self.precision is None or self.cut_short_by:
            return []
        return Precision.of(self.tally).shortfall(self.precision)
