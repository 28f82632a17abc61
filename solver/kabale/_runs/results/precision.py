"""When a run that aims at a precision may stop.

It is asked only at fixed checkpoints, about the unbroken run of deals from the first.
Counting whichever deals were done by then would favour the quick ones.
"""

from kabale._statistics import Interval, wilson

_FEWEST_DEALS = 100
_FEWEST_UNKNOWN = 10


def half_width(interval: Interval) -> float:
    """In percentage points."""
    return 50 * (interval[1] - interval[0])


def may_stop(points: float, deals: int, won: int, unknown: int) -> bool:
    reached = half_width(wilson(won, deals, unknown)) <= points
    return deals >= _FEWEST_DEALS and (reached or out_of_reach(points, deals, won, unknown))


def out_of_reach(points: float, deals: int, won: int, unknown: int) -> bool:
    """Whether unknown deals keep the interval too wide, however many more deals are played.

    The half-width never falls below half their share. That share is either clearly too large,
    or so near the limit that 16 times the deals that would otherwise do have not been enough.
    """
    if half_width(wilson(won, deals, unknown)) <= points:
        return False
    clearly = unknown >= _FEWEST_UNKNOWN and 50 * wilson(unknown, deals)[0] >= points
    sampling = max(half_width(wilson(wins, deals)) for wins in (won, won + unknown))
    return clearly or 4 * sampling <= points


def shortfall(points: float, deals: int, won: int, unknown: int) -> list[str]:
    """Why a run has ended short of its precision, if it has."""
    reached = half_width(wilson(won, deals, unknown))
    if reached <= points:
        return []
    if out_of_reach(points, deals, won, unknown):
        return [
            f"A precision of {points:g} points is out of reach: {unknown / deals:.3%} of the deals "
            "are unknown, and the half-width never falls below half of that."
        ]
    return [f"The deals ran out at a precision of {reached:.3g} points, short of {points:g}."]
