"""The mean of the cards that came home, or of their difference between two strategies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kabale._runs.results.rows import SCORES, Rows
from kabale._statistics import Interval, mean_interval

STAKE, PRIZE = 52, 5
"""Vegas play: dollars for the deck, and for each card on a foundation."""


class CardSums:
    """Of one strategy's cards, or of a's less b's. Deals left open count both ways."""

    def __init__(self, is_difference: bool) -> None:
        self._range = -52 if is_difference else 0, 52
        self._stake = 0 if is_difference else STAKE
        self._sums = np.zeros((3, 2), np.int64)
        """For the cards as found, at their least and most: the sum, and that of squares."""
        self.deals = self.open = 0

    def add(self, a: Rows, b: Rows | None = None) -> None:
        """Games that were not scored are passed over."""
        if any("cards" not in games.columns for games in (a, b) if games is not None):
            return
        cards, bound = (a[name].astype(np.int64) for name in SCORES)
        other, other_bound = (0 if b is None else b[name] for name in SCORES)
        for sums, values in zip(
            self._sums, (cards - other, cards - other_bound, bound - other), strict=True
        ):
            sums += values.sum(), values @ values
        self.deals += len(cards)
        self.open += int((cards < bound).sum())

    def score(self, is_sample: bool) -> Score:
        if not self.deals:
            return Score(None, None, self._stake)
        least, most = (
            mean_interval(total, squares, self.deals, *self._range)
            for total, squares in self._sums[1:].tolist()
        )
        interval = (least[0], most[1]) if is_sample else None
        return Score(int(self._sums[0, 0]) / self.deals, interval, self._stake)


class Score(NamedTuple):
    """A mean number of cards or a difference of two, and what it is worth."""

    cards: float | None
    interval: Interval | None
    stake: int

    @property
    def dollars(self) -> float | None:
        return None if self.cards is None else PRIZE * self.cards - self.stake

    @property
    def dollars_interval(self) -> Interval | None:
        if self.interval is None:
            return None
        return PRIZE * self.interval[0] - self.stake, PRIZE * self.interval[1] - self.stake

    def cells(self) -> Sequence[str]:
        """Under SCORE_HEADER."""
        sign = "" if self.stake else "+"
        return (
            *_cells(self.cards, self.interval, f"{sign}z.2f"),
            *_cells(self.dollars, self.dollars_interval, "+z.2f"),
        )


SCORE_HEADER = ("Mean cards", "95% interval", "Vegas, $", "95% interval")
VEGAS_NOTE = f"Vegas play pays ${PRIZE} for each card that comes home, less ${STAKE} for the deck."


def _cells(value: float | None, interval: Interval | None, form: str) -> tuple[str, str]:
    ends = " to ".join(format(end, form) for end in interval or ())
    return "-" if value is None else format(value, form), ends or "-"
