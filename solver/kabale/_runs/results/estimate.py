"""What `estimate`, `compare` and `load` give back."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from kabale._errors import InputError
from kabale._players.protocol import LOST, UNKNOWN, WON
from kabale._rules.game import Game
from kabale._runs.results.rows import Rows, columns, labels
from kabale._runs.results.tally import CrossTable, Tally, cross_table
from kabale._statistics import Interval, holm, mcnemar, tango, wilson

if TYPE_CHECKING:
    import pandas as pd

RowSource = Callable[[int, int], Rows]
"""Gives the rows of the deals from one offset up to another."""

_DEALS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Run:
    """All that is known about a run that has ended."""

    tally: Tally
    seconds: float
    rows: RowSource
    verified: bool
    precision: float | None = None
    interrupted: bool = False

    def result(self) -> Estimate | Comparison:
        settings = self.tally.settings
        estimates = [self._estimate(track) for track in range(len(settings.strategies))]
        if settings.kind == "estimate":
            return estimates[0]
        pairs = [
            _difference(settings.strategies[a], settings.strategies[b], table)
            for (a, b), table in self.tally.pairs.items()
        ]
        return Comparison(
            settings.game, self.tally.deals, estimates, adjusted(pairs), self.seconds, self
        )

    def _estimate(self, index: int) -> Estimate:
        settings, track = self.tally.settings, self.tally.tracks[index]
        return Estimate(
            game=settings.game,
            strategy=settings.strategies[index],
            numbering=settings.numbering,
            first=settings.first,
            deals=self.tally.deals,
            won=track.won,
            lost=self.tally.deals - track.won - track.unknown,
            unknown=track.unknown,
            nodes=track.nodes,
            seconds=self.seconds,
            _run=self,
            _track=index,
        )


class _Displayed:
    def __str__(self) -> str:
        from kabale._runs.results.summaries import summarise

        return summarise(self).text()

    def _repr_html_(self) -> str:
        from kabale._runs.results.summaries import summarise

        return summarise(self).html()


@dataclass(frozen=True)
class Estimate(_Displayed):
    """How often one strategy won a range of deals."""

    game: Game
    strategy: str
    numbering: str
    first: int
    deals: int
    won: int
    lost: int
    unknown: int
    nodes: int
    seconds: float = field(compare=False)
    """The wall time of the whole run, without start-up or compiling."""
    _run: Run = field(repr=False, compare=False)
    _track: int = field(repr=False, compare=False)

    @property
    def rate(self) -> float:
        """won / deals."""
        return self.won / self.deals if self.deals else math.nan

    @property
    def interval(self) -> Interval:
        """Wilson's 95% interval. The low end counts unknown deals as lost, the high end as won."""
        return wilson(self.won, self.deals, self.unknown)

    @property
    def share_of_winnable(self) -> float | None:
        """In a comparison, won / the deals known to be winnable; otherwise None."""
        winnable = self._run.tally.winnable
        return self.won / winnable if winnable else None

    @property
    def share_interval(self) -> Interval | None:
        """The 95% interval of `share_of_winnable`, however the unknown deals turn out."""
        tally = self._run.tally
        if not tally.winnable:
            return None
        return wilson(self.won, tally.winnable + tally.open, self.unknown or tally.open)

    def versus(self, other: Estimate) -> Difference:
        """This rate less another, such as that of other rules, on the deals that both played."""
        if not isinstance(other, Estimate):
            raise InputError(f"versus takes another estimate, not a {type(other).__name__}")
        shared = self._shared_deals(other)
        if not shared:
            raise InputError(
                "these results cannot be paired: they need the same game and numbering, "
                "and some deal numbers in common"
            )
        table = np.zeros((3, 3), np.int64)
        for start in shared[::_DEALS_AT_ONCE]:
            stop = min(start + _DEALS_AT_ONCE, shared.stop)
            a, b = (e._rows(start, stop).verdicts[e._track] for e in (self, other))
            table += cross_table(a, b)
        a, b = (e.strategy if self.game == other.game else e._title for e in (self, other))
        return _difference(a, b, table)

    def to_pandas(self) -> pd.DataFrame:
        """A row a deal, with the columns deal, verdict and nodes."""
        table = _frame(self._run)
        listed = len(self._run.tally.settings.strategies)
        table = table[["deal", "verdict", "nodes"]].iloc[self._track :: listed]
        return table.reset_index(drop=True)

    @property
    def _peeks(self) -> bool:
        return self._track == self._run.tally.settings.solver

    @property
    def _title(self) -> str:
        return f"{self.strategy} in {self.game}"

    def _shared_deals(self, other: Estimate) -> range:
        if (self.game.name, self.numbering) != (other.game.name, other.numbering):
            return range(0)
        stop = min(self.first + self.deals, other.first + other.deals)
        return range(max(self.first, other.first), stop)

    def _rows(self, start: int, stop: int) -> Rows:
        return self._run.rows(start - self.first, stop - self.first)


@dataclass(frozen=True)
class Difference(_Displayed):
    """The rate of `a` less that of `b`, on the same deals."""

    a: str
    b: str
    deals: int
    only_a: int
    """The deals that a won and b did not."""
    only_b: int
    difference: float
    interval: Interval
    """Tango's 95% interval, widened to hold however the unknown deals turn out."""
    p_value: float
    """McNemar's exact test."""
    adjusted_p_value: float
    """By Holm's method, over all the pairs of one comparison."""


@dataclass(frozen=True)
class Comparison(_Displayed):
    """Several strategies on the same deals. `comparison["tips"]` is the estimate of one."""

    game: Game
    deals: int
    strategies: list[Estimate]
    pairs: list[Difference]
    seconds: float = field(compare=False)
    _run: Run = field(repr=False, compare=False)

    def __getitem__(self, strategy: str) -> Estimate:
        return {estimate.strategy: estimate for estimate in self.strategies}[strategy]

    def to_pandas(self) -> pd.DataFrame:
        """A row for each deal and strategy, with the columns of the CSV file."""
        return _frame(self._run)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` covers the deals from the first up to that moment."""

    def __init__(self, result: Estimate | Comparison) -> None:
        super().__init__(result)
        self.result = result


def adjusted(pairs: Sequence[Difference]) -> list[Difference]:
    """The pairs, with their p-values adjusted as one family."""
    p_values = holm([pair.p_value for pair in pairs])
    return [replace(pair, adjusted_p_value=p) for pair, p in zip(pairs, p_values, strict=True)]


def _difference(a: str, b: str, table: CrossTable) -> Difference:
    def count(of_a: list[int], of_b: list[int]) -> int:
        return int(table[np.ix_(of_a, of_b)].sum())

    deals, not_won, not_lost = int(table.sum()), [LOST, UNKNOWN], [WON, UNKNOWN]
    only_a, only_b = count([WON], not_won), count(not_won, [WON])
    worst = tango(count([WON], [LOST]), count(not_won, not_lost), deals)
    best = tango(count(not_lost, not_won), count([LOST], [WON]), deals)
    difference = (only_a - only_b) / deals if deals else math.nan
    p_value = mcnemar(only_a, only_b)
    return Difference(
        a, b, deals, only_a, only_b, difference, (worst[0], best[1]), p_value, p_value
    )


def _frame(run: Run) -> pd.DataFrame:
    import pandas as pd

    settings = run.tally.settings
    words = labels(settings)
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(values, pd.Index(words[name]))
            if name in words
            else values
            for name, values in columns(run.rows(0, run.tally.deals), settings).items()
        }
    )
