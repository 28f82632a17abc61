"""The report's charts, as SVG. Only a page imports this, since matplotlib is slow to load.

The user's names stay out of the pictures: the page sets them as text, which wraps on a phone.
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle

import numpy as np
from matplotlib import style
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import EngFormatter, MaxNLocator

from kabale._runs.deal_features import FEATURES
from kabale._runs.results.tally import Checkpoint, StrategyTally, Tally
from kabale._solving.solution import VERDICTS
from kabale._statistics import wilson
from kabale._stopping import UNKNOWN, WON

_MIN_DEALS = 20
_SHORT_COUNT = EngFormatter(sep="")
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_STYLE = {
    **{"svg.fonttype": "none", "svg.hashsalt": "kabale", "font.size": 11},
    **{f"axes.spines.{side}": False for side in ("top", "left", "right")},
    **{"axes.grid": True, "axes.grid.axis": "y", "axes.axisbelow": True, "ytick.left": False},
    **dict.fromkeys(["axes.edgecolor", "xtick.color"], "#888"),
    **{"grid.color": "#8883", "axes.titley": 1},
}


class Charts:
    """Axes are slow to make, and so are their ticks and their logarithmic scales. So all the
    charts of a page are drawn in turn on the same linear axes, and take logarithms themselves.
    """

    COLOURS = ("#1f8a62", "#d97a29", "#3b78c3", "#c2527f", "#7d62b8", "#8f9aa3")
    VERDICT_COLOURS: Mapping[str, str] = {"won": "#1f8a62", "lost": "#8f9aa3", "unknown": "#d97a29"}

    def __init__(self) -> None:
        figure = Figure(figsize=(5, 2.8), frameon=False)
        self._canvas = FigureCanvasSVG(figure)
        self._axes = axes = figure.add_axes((0.14, 0.18, 0.82, 0.78), facecolor="none")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.xaxis.set_label_coords(0.5, -0.14)  # or every label would be measured to place these
        axes.yaxis.set_label_coords(0, 0)

    @staticmethod
    def round_ticks(values: Sequence[float]) -> list[float]:
        """A few round numbers that reach from 0 to all of these."""
        locator = MaxNLocator(5, steps=[1, 2, 5, 10])
        return list(locator.tick_values(min(0, *values), max(1e-7, *values)))

    def converging(self, tally: Tally) -> str:
        """The last three decades of a run. Before them the interval would dwarf all the rest."""
        for each, colour in zip(tally.strategies, cycle(self.COLOURS)):
            points = [at for at in each.checkpoints if tally.deals / 1000 <= at.deals]
            points.append(Checkpoint(tally.deals, each.won, each.unknown))
            self._draw_rates({np.log10(at.deals): at for at in points}, tally, colour)
        self._axes.xaxis.set_major_formatter(_power_of_ten)
        return self._svg("deals played")

    def by_feature(self, tally: Tally, feature: str) -> str | None:
        """A value that few deals have is left out, since its interval would dwarf the rest."""
        deals = tally.strategies[0].by_feature[feature].sum(axis=0)
        values = np.flatnonzero(deals >= _MIN_DEALS).tolist()
        if not values:
            return None
        for each, colour in zip(tally.strategies, cycle(self.COLOURS)):
            won, unknown = each.by_feature[feature][[WON, UNKNOWN]].tolist()
            points = {float(n): Checkpoint(int(deals[n]), won[n], unknown[n]) for n in values}
            self._draw_rates(points, tally, colour, marker=".")
        self._axes.set_xlim(values[0] - 0.3, values[-1] + 0.3)
        self._axes.xaxis.set_major_formatter("{x:g}")
        return self._svg(FEATURES[feature])

    def effort(self, tally: StrategyTally) -> tuple[str, list[str]]:
        """How many deals took how many nodes, and the verdicts that are among them."""
        table = tally.effort[:, 1:].copy()  # column n: from 2**n nodes up to twice that
        table[:, 0] += tally.effort[:, 0]
        counts = {str(verdict): row for verdict, row in zip(VERDICTS, table, strict=True)}
        shown = [verdict for verdict in self.VERDICT_COLOURS if counts[verdict].any()]
        axes = self._axes
        twice = np.log10(2)
        for order, verdict in enumerate(shown):
            width = 0.86 * twice / len(shown)
            colour = self.VERDICT_COLOURS[verdict]
            for n in np.flatnonzero(counts[verdict]).tolist():
                deals = counts[verdict][n]
                corner = (n * twice + order * width, -twice)
                fewest = 1 << n if n else 0
                tip = f"tip {deals:,} {verdict}: {fewest:,} to {(2 << n) - 1:,} nodes"
                axes.add_artist(Rectangle(corner, width, np.log10(2 * deals), fc=colour, gid=tip))
        columns = np.flatnonzero(table.any(axis=0)).max(initial=3) + 1
        axes.set(xlim=(0, columns * twice), ylim=(-twice, np.log10(1.5 * table.max())))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_formatter(_power_of_ten)
        return self._svg("positions looked at"), shown

    def _draw_rates(
        self, points: Mapping[float, Checkpoint], tally: Tally, colour: str, marker: str = ""
    ) -> None:
        axes = self._axes
        counts = points.values()
        bands = np.array([wilson(at.won, at.deals, at.unknown, tally.correction) for at in counts])
        axes.fill_between(list(points), *bands.T, color=colour, alpha=0.18, linewidth=0)
        axes.plot(list(points), [at.won / at.deals for at in counts], c=colour, marker=marker)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")

    def _svg(self, x_title: str) -> str:
        """Without the ids that pictures share, and with a tooltip for each that starts `tip`."""
        axes = self._axes
        file = io.StringIO()
        axes.set_xlabel(x_title)
        self._canvas.print_svg(file, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
        for artist in *axes.lines, *axes.collections, *axes.patches:
            artist.remove()
        axes.relim()
        axes.set_autoscale_on(True)
        text = re.sub(r'<g id="tip (.*?)">', r"<g><title>\1</title>", file.getvalue())
        return re.sub(r'<g id=".*?"', "<g", text[text.index("<svg") :])


def _power_of_ten(exponent: float, _: object) -> str:
    return _SHORT_COUNT(10**exponent)


@contextmanager
def drawing() -> Iterator[Charts]:
    """In kabale's style, whatever the user's is."""
    with style.context(["default", _STYLE]):
        yield Charts()
