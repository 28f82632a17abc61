"""When a run that aims at a precision may stop.

It is asked only at fixed checkpoints, about the unbroken run of deals from the first.
Counting whichever deals were done by then would favour the quick ones.
"""

from typing import NamedTuple, Self

from kabale._runs.results.tally import Tally
from kabale._statistics import CONTINUITY, Interval, tango, wilson

MIN_DEALS = 100
_MIN_UNKNOWN = 10


def half_width(interval: Interval) -> float:
    """In percentage points."""
    return 50 * (interval[1] - interval[0])


class Precision(NamedTuple):
    """That of a rate or, where strategies are compared, of their least precise difference."""

    deals: int
    unknown: int
    reached: float
    sampling: float
    """What it would be if the unknown deals were settled."""

    @classmethod
    def of_rate(cls, deals: int, won: int, unknown: int) -> Self:
        sampling = max(half_width(wilson(wins, deals)) for wins in (won, won + unknown))
        return cls(deals, unknown, half_width(wilson(won, deals, unknown, CONTINUITY)), sampling)

    @classmethod
    def of(cls, tally: Tally) -> Self:
        unknown = sum(each.unknown for each in tally.strategies)
        if not (pairs := tally.pairs.values()):
            return cls.of_rate(tally.deals, tally.strategies[0].won, unknown)
        reached = max(half_width(pair.interval(CONTINUITY)) for pair in pairs)
        sampling = max(half_width(tango(*pair.only(), tally.deals)) for pair in pairs)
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
