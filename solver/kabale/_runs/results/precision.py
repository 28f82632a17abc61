"""When a run that aims at a precision may stop.

It is asked only at fixed checkpoints, about the unbroken run of deals from the first.
Counting whichever deals were done by then would favour the quick ones.
"""

from typing import NamedTuple, Self

from kabale._runs.results.cards import CardSums
from kabale._runs.results.difference import Difference
from kabale._runs.results.tally import Tally
from kabale._statistics import CONTINUITY, Interval, tango, wilson

FEWEST_DEALS = 100
_FEWEST_UNKNOWN = 10


def half_width(interval: Interval | None) -> float:
    """In percentage points."""
    assert interval, "a run without intervals cannot be given a precision"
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
        listed = tally.tracks[: len(tally.settings.strategies)]
        unknown = sum(track.unknown for track in listed)
        if not tally.pairs:
            return cls.of_rate(tally.deals, listed[0].won, unknown)
        no_cards = CardSums(is_difference=True)
        pairs = [
            Difference._of("a", "b", each, no_cards, CONTINUITY) for each in tally.pairs.values()
        ]
        sampling = max(half_width(tango(pair.only_a, pair.only_b, pair.deals)) for pair in pairs)
        return cls(tally.deals, unknown, max(half_width(pair.interval) for pair in pairs), sampling)

    def may_stop(self, points: float) -> bool:
        return self.deals >= FEWEST_DEALS and (self.reached <= points or self._is_stuck(points))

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
        return (self.unknown >= _FEWEST_UNKNOWN and least >= points) or 4 * self.sampling <= points
