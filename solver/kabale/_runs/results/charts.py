"""The report's charts, as SVG. Only a page imports this, since matplotlib is slow to load.

The user's names stay out of the pictures: the page sets them as text, which wraps on a phone.
"""

import io
import re
from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from kabale._runs.results.tally import Checkpoint, StrategyTally, Tally
from kabale._solving.solution import VERDICTS
from kabale._statistics import wilson
from kabale._stopping import UNKNOWN, WON

COLOURS = ("#1f8a62", "#d97a29", "#3b78c3", "#c2527f", "#7d62b8", "#8f9aa3")
VERDICT_COLOURS = {"won": COLOURS[0], "lost": COLOURS[-1], "unknown": COLOURS[1]}
_MIN_DEALS = 20
_SHORT_COUNT = EngFormatter(sep="")
_STYLE = {
    **{"svg.fonttype": "none", "svg.hashsalt": "kabale", "font.size": 11},
    **{f"axes.spines.{side}": False for side in ("top", "left", "right")},
    **{"axes.grid": True, "axes.grid.axis": "y", "axes.axisbelow": True, "ytick.left": False},
    **dict.fromkeys(["axes.edgecolor", "xtick.color"], "#888"),
    "grid.color": "#8883",
}
_styled = style.context(["default", _STYLE])


def round_ticks(values: Sequence[float]) -> list[float]:
    """A few round numbers that reach from 0 to all of these."""
    locator = MaxNLocator(5, steps=[1, 2, 5, 10])
    return list(locator.tick_values(min(0, *values), max(1e-7, *values)))


@_styled
def converging(tally: Tally) -> str:
    """The last three decades of a run. Before them the interval would dwarf all the rest."""
    axes = _axes("deals played")
    for each, colour in zip(tally.strategies, cycle(COLOURS)):
        points = [at for at in each.checkpoints if tally.deals / 1000 <= at.deals < tally.deals]
        points.append(Checkpoint(tally.deals, each.won, each.unknown))
        _draw_rates(axes, {at.deals: at for at in points}, tally.correction, colour)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(_SHORT_COUNT)
    return _svg(axes)


@_styled
def by_feature(tally: Tally, feature: str) -> str | None:
    """A value that few deals have is left out, since its interval would dwarf the rest."""
    deals = tally.strategies[0].by_feature[feature].sum(axis=0)
    if not (values := np.flatnonzero(deals >= _MIN_DEALS).tolist()):
        return None
    axes = _axes(feature)
    for each, colour in zip(tally.strategies, cycle(COLOURS)):
        won, unknown = each.by_feature[feature][[WON, UNKNOWN]].tolist()
        points = {n: Checkpoint(int(deals[n]), won[n], unknown[n]) for n in values}
        _draw_rates(axes, points, tally.correction, colour, marker=".")
    axes.set_xlim(values[0] - 0.3, values[-1] + 0.3)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return _svg(axes)


@_styled
def effort(tally: StrategyTally) -> tuple[str, list[str]]:
    """How many deals took how many nodes, and the verdicts that are among them."""
    table = tally.effort[:, 1:].copy()  # column n: from 2**n nodes up to twice that
    table[:, 0] += tally.effort[:, 0]
    counts = {str(verdict): row for verdict, row in zip(VERDICTS, table, strict=True)}
    axes, shown = _axes("nodes"), [each for each in VERDICT_COLOURS if counts[each].any()]
    for order, verdict in enumerate(shown):
        places = np.flatnonzero(counts[verdict])
        left = 2 ** (places + 0.86 * order / len(shown))
        width, colour = left * (2 ** (0.86 / len(shown)) - 1), VERDICT_COLOURS[verdict]
        bars = axes.bar(left, counts[verdict][places], width, align="edge", color=colour)
        for bar, n in zip(bars, places.tolist(), strict=True):
            nodes = f"{n and 1 << n:,} to {(2 << n) - 1:,} nodes"
            bar.set_gid(f"tip {counts[verdict][n]:,} {verdict}: {nodes}")
    axes.set(xscale="log", yscale="log")
    axes.set(xlim=(1, max(16, axes.get_xlim()[1])), ylim=(0.5, None))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(_SHORT_COUNT)
    return _svg(axes), shown


def _axes(x_title: str) -> Axes:
    axes = Figure(figsize=(5, 2.8)).add_axes((0.14, 0.18, 0.82, 0.78))
    axes.set_xlabel(x_title)
    return axes


def _draw_rates(
    axes: Axes, points: Mapping[int, Checkpoint], correction: float, colour: str, marker: str = ""
) -> None:
    bands = np.array([wilson(at.won, at.deals, at.unknown, correction) for at in points.values()])
    axes.fill_between(list(points), *bands.T, color=colour, alpha=0.18, linewidth=0)
    axes.plot(list(points), [at.won / at.deals for at in points.values()], c=colour, marker=marker)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")


def _svg(axes: Axes) -> str:
    """Without the ids that every picture shares, and with a tooltip for each that starts `tip`."""
    axes.minorticks_off()
    file, no_metadata = io.StringIO(), dict.fromkeys(["Creator", "Date", "Format", "Type"])
    axes.figure.savefig(file, format="svg", transparent=True, metadata=no_metadata)  # type: ignore[union-attr]
    text = re.sub(r'<g id="tip (.*?)">', r"<g><title>\1</title>", file.getvalue())
    return re.sub(r'<g id=".*?"', "<g", text[text.index("<svg") :])
