"""The paired difference of two win rates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from kabale._render.tables import Displayed, Summary, Table, p_value, with_interval
from kabale._runs.results.tally import SCORE_HEADER, PairTally, Score
from kabale._statistics import Interval, holm, mcnemar
from kabale._stopping import UNKNOWN, WON

DIFFERENCE_NOTE = (
    "A difference is a's rate less b's on the same deals, in percentage points. "
    '"Only a" counts the deals that a won and b did not. p is the chance of so uneven a split '
    'if the two were equally good, and "Holm p" allows for testing several pairs at once.'
)
_SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Difference(Displayed):
    """The rate of `a` less that of `b`, on the same deals.

    The interval and the p-values are None where `Estimate.interval` is.
    """

    a: str
    b: str
    deals: int
    only_a: int
    """The deals that a won and b did not."""
    only_b: int
    difference: float
    interval: Interval | None
    """Tango's 95% interval, widened to hold however the unknown deals turn out."""
    p_value: float | None
    """McNemar's exact test."""
    adjusted_p_value: float | None
    """By Holm's method, over all the pairs of one comparison."""
    cards_difference: float | None
    """If both were scored, a's mean cards less b's."""
    cards_interval: Interval | None
    vegas_difference: float | None
    """The same in dollars a deal."""
    only_a_deals: tuple[str, ...] = field(compare=False, repr=False)
    """The first ten of the deals that only a won, as `solve` takes them."""
    only_b_deals: tuple[str, ...] = field(compare=False, repr=False)
    _has_unknown: bool = field(compare=False, repr=False)

    @classmethod
    def _of(cls, a: str, b: str, pair: PairTally, is_sample: bool, correction: float) -> Self:
        deals = int(pair.table.sum())
        only_a, only_b = pair.only([WON], [WON])
        p = mcnemar(only_a, only_b) if is_sample else None
        score = pair.cards.score(is_sample)
        return cls(
            a=a,
            b=b,
            deals=deals,
            only_a=only_a,
            only_b=only_b,
            difference=(only_a - only_b) / deals if deals else math.nan,
            interval=pair.interval(correction) if is_sample else None,
            p_value=p,
            adjusted_p_value=p,
            cards_difference=score.cards,
            cards_interval=score.interval,
            vegas_difference=score.dollars,
            only_a_deals=tuple(pair.examples[0]),
            only_b_deals=tuple(pair.examples[1]),
            _has_unknown=bool(pair.table[UNKNOWN].any() or pair.table[:, UNKNOWN].any()),
        )

    @property
    def _spans_zero(self) -> bool:
        return self.interval is not None and self.interval[0] <= 0 <= self.interval[1]

    @property
    def _hangs_on_unknown_deals(self) -> bool:
        """Whether the test tells the two apart only because it counts unknown deals as not won."""
        return self._has_unknown and self._spans_zero and (self.p_value or 0) < _SIGNIFICANT

    @property
    def _in_words(self) -> str:
        """Which is better, if both the interval and the test say so."""
        both = f"{self.a} and {self.b}"
        if self.interval is None or self.adjusted_p_value is None:
            return f"There is no interval or test for {both}: the deals are too alike."
        if self._hangs_on_unknown_deals:
            return f"Too many deals are unknown to tell {both} apart, so no p is given."
        if self._spans_zero or self.adjusted_p_value >= _SIGNIFICANT:
            return f"These deals do not tell {both} apart."
        better, worse = (self.a, self.b) if self.difference > 0 else (self.b, self.a)
        points = with_interval(self.difference, self.interval, signed=True)[0].lstrip("+-")
        return f"{better} wins more often than {worse}, by {points} points."

    def _cells(self) -> list[str]:
        counts = (f"{count:,}" for count in (self.deals, self.only_a, self.only_b))
        points = with_interval(self.difference, self.interval, signed=True)
        tests = self.p_value, self.adjusted_p_value
        p_values = (p_value(None if self._hangs_on_unknown_deals else p) for p in tests)
        return [self.a, self.b, *counts, *points, *p_values]

    def _summary(self) -> Summary:
        heading = ["Paired difference", self._in_words]
        return Summary(heading, pairs_tables([self]), [DIFFERENCE_NOTE])


def adjusted(pairs: Sequence[Difference]) -> list[Difference]:
    """The pairs, with their p-values adjusted as one family."""
    p_values = iter(holm([pair.p_value for pair in pairs if pair.p_value is not None]))
    return [
        pair if pair.p_value is None else replace(pair, adjusted_p_value=next(p_values))
        for pair in pairs
    ]


def pairs_remarks(pairs: Sequence[Difference]) -> list[str]:
    """What the tables of these pairs come to, and how to read them."""
    return [" ".join(pair._in_words for pair in pairs), DIFFERENCE_NOTE] if pairs else []


def pairs_tables(pairs: Sequence[Difference]) -> list[Table]:
    """The differences in wins and, if there are any, those in cards."""
    header = ["a", "b", "Deals", "Only a", "Only b", "Difference", "95% interval", "p"]
    if len(pairs) > 1:
        header.append("Holm p")
    wins = [pair._cells()[: len(header)] for pair in pairs]
    cards = [
        [pair.a, pair.b, *Score(pair.cards_difference, pair.cards_interval, stake=0).cells()]
        for pair in pairs
        if pair.cards_difference is not None
    ]
    tables = Table(header, wins, words=2), Table(["a", "b", *SCORE_HEADER], cards, words=2)
    return [table for table in tables if table.rows]
