"""The geometry of the report's charts. templates/charts.html draws it as SVG."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kabale._players.protocol import LOST, UNKNOWN, WON
from kabale._runs.results.estimate import Estimate
from kabale._runs.results.tally import Checkpoint, StrategyTally
from kabale._solving.solution import VERDICTS
from kabale._statistics import Interval, wilson

# The plotting area, within a picture of 480 by 270.
LEFT, RIGHT, TOP, BOTTOM = 52, 462, 12, 226
_MIN_DEALS = 20


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` onto places from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    ticks: Sequence[tuple[float, str]]
    scale: Callable[[float], float] = float

    def place(self, value: float) -> float:
        low, high = self.scale(self.low), self.scale(self.high)
        share = (self.scale(min(max(value, self.low), self.high)) - low) / (high - low)
        return round(self.start + share * (self.end - self.start), 2)


def percent_axis(low: float, high: float, start: float, end: float, unit: str = "%") -> Axis:
    """An axis of fractions that covers this range, and ends on round percentages."""
    least = max(high - low, 1e-7) / 5
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999)
    first = math.floor(low / step + 1e-9)
    values = [step * n for n in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]
    return Axis(values[0], values[-1], start, end, [(v, f"{100 * v:g}{unit}") for v in values])


def count_axis(low: float, high: float, start: float, end: float) -> Axis:
    """A logarithmic axis, with a tick at each power of ten."""
    powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
    ticks = [(10.0**power, _short(power)) for power in powers[:: 1 + len(powers) // 11]]
    return Axis(low, high, start, end, ticks, math.log)


def _short(power: int) -> str:
    return f"{10 ** (power % 3)}{['', 'k', 'M', 'G', 'T', 'P', 'E'][power // 3]}"


@dataclass(frozen=True)
class Mark:
    """One line of a chart of intervals."""

    label: str
    value: float
    interval: Interval
    text: str
    colour: int = 0


@dataclass(frozen=True)
class Intervals:
    """Values with their intervals, one under another. Places are percentages of the width."""

    axis: Axis
    marks: Sequence[Mark]

    @classmethod
    def of(cls, marks: Sequence[Mark], unit: str) -> Self:
        ends = [0, *(end for mark in marks for end in mark.interval)]
        return cls(percent_axis(min(ends), max(ends), 0, 100, unit), marks)


@dataclass(frozen=True)
class Curve:
    line: str
    """The points of the rate, as SVG lists them."""
    band: str
    """The outline of its interval."""


@dataclass(frozen=True)
class Curves:
    """A win rate for each strategy, against the deals played or against a feature of the deal."""

    x: Axis
    y: Axis
    curves: Sequence[Curve]

    @classmethod
    def converging(cls, estimates: Sequence[Estimate]) -> Self:
        lines = [{at.deals: at for at in _history(estimate)} for estimate in estimates]
        return cls._through(count_axis(min(lines[0]), max(lines[0]), LEFT, RIGHT), lines)

    @classmethod
    def by_feature(cls, tallies: Sequence[StrategyTally], feature: str) -> Self | None:
        """A value that few deals have is left out, since its interval would dwarf the rest."""
        tables = [tally.by_feature[feature] for tally in tallies]
        deals = tables[0].sum(axis=0)
        if not (values := np.flatnonzero(deals >= _MIN_DEALS).tolist()):
            return None
        lines = [
            {n: Checkpoint(*map(int, (deals[n], table[WON, n], table[UNKNOWN, n]))) for n in values}
            for table in tables
        ]
        ticks = range(values[0], values[-1] + 1, 1 + (values[-1] - values[0]) // 12)
        x = Axis(values[0] - 0.3, values[-1] + 0.3, LEFT, RIGHT, [(n, str(n)) for n in ticks])
        return cls._through(x, lines)

    @classmethod
    def _through(cls, x: Axis, lines: Sequence[Mapping[int, Checkpoint]]) -> Self:
        bands = [[wilson(at.won, at.deals, at.unknown) for at in line.values()] for line in lines]
        y = percent_axis(float(np.min(bands)), float(np.max(bands)), BOTTOM, TOP)

        def points(places: Iterable[int], values: Iterable[float]) -> list[str]:
            return [f"{x.place(a)},{y.place(b)}" for a, b in zip(places, values, strict=True)]

        def curve(line: Mapping[int, Checkpoint], band: Sequence[Interval]) -> Curve:
            lows, highs = (points(line, ends) for ends in zip(*band, strict=True))
            rates = points(line, (at.won / at.deals for at in line.values()))
            return Curve(" ".join(rates), " ".join(lows + highs[::-1]))

        return cls(x, y, list(map(curve, lines, bands)))


def _history(estimate: Estimate) -> list[Checkpoint]:
    """The last three decades of a run. Before them the interval would dwarf all the rest."""
    checkpoints = estimate._tally.checkpoints
    recent = [at for at in checkpoints if estimate.deals / 1000 <= at.deals < estimate.deals]
    return [*recent, Checkpoint(estimate.deals, estimate.won, estimate.unknown)]


@dataclass(frozen=True)
class Column:
    left: float
    width: float
    top: float
    verdict: str
    title: str


@dataclass(frozen=True)
class Effort:
    """How many deals took how many nodes, with both on logarithmic axes."""

    x: Axis
    y: Axis
    columns: Sequence[Column]
    verdicts: Sequence[str]

    @classmethod
    def of(cls, tally: StrategyTally) -> Self:
        counts = tally.effort[:, 1:].copy()  # column n: from 2**n nodes up to twice that
        counts[:, 0] += tally.effort[:, 0]
        shown = [verdict for verdict in (WON, LOST, UNKNOWN) if counts[verdict].any()]
        bins = int(np.flatnonzero(counts.any(axis=0))[-1]) + 1
        x = count_axis(1, 2 ** max(bins, 4), LEFT, RIGHT)
        y = count_axis(0.5, 1.5 * int(counts.max()), BOTTOM, TOP)
        width = round(0.86 * (x.place(2) - x.place(1)) / len(shown), 2)
        columns = [
            Column(
                left=round(x.place(2**n) + order * width + 1, 2),
                width=width,
                top=y.place(count),
                verdict=VERDICTS[verdict],
                title=f"{count:,} {VERDICTS[verdict]}: {n and 1 << n:,} to {(2 << n) - 1:,} nodes",
            )
            for order, verdict in enumerate(shown)
            for n, count in enumerate(counts[verdict].tolist())
            if count
        ]
        return cls(x, y, columns, [VERDICTS[verdict] for verdict in shown])
