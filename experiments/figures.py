"""The published figures."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from player_tables import LADDER, rungs
from study import summary
from tables import BLAKE_AND_GENT, GAMES, HEADLINE, LAYOUTS, brackets

_GREEN, _PALE, _SAND = "#1b6b4a", "#8fbfa8", "#d9a441"


def _figure(panels: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(7.5, 3.4), layout="constrained")
    axes = [figure.add_subplot(1, panels, index + 1) for index in range(panels)]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
        each.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure, axes


def _bars(axes: Axes, places: Sequence[Any], rows: Sequence[dict[str, Any]], **style: Any) -> None:
    axes.bar_label(axes.bar(places, [row["rate"] for row in rows], **style), fmt="{:.1%}")


def scorpion() -> Figure:
    figure, (axes,) = _figure()
    rates = summary("scorpion")["rates"]
    for shift, rule, label, colour in (
        (-0.2, "anytime", "reserve at any time", _GREEN),
        (0.2, "stuck", "only when stuck", _SAND),
    ):
        rows = [rates[f"{layout} {rule}"] for layout in LAYOUTS]
        _bars(
            axes, [n + shift for n in range(len(rows))], rows, width=0.4, label=label, color=colour
        )
    axes.axhline(0.2, color="grey", linestyle=":", label="the quoted 20%", zorder=0)
    axes.set_xticks(range(len(LAYOUTS)), LAYOUTS)
    axes.set(title="Scorpion, every card known", xlabel="face-down cards: columns x rows")
    axes.legend(frameon=False, loc="upper left")
    return figure


def klondike() -> Figure:
    figure, (axes,) = _figure()
    rates, draws = summary("klondike")["rates"], range(1, 8)
    ours = [rates[f"draw {draw}"]["rate"] for draw in draws]
    axes.plot(draws, ours, color=_GREEN, label="unlimited passes")
    axes.plot(draws, [each / 100 for each in BLAKE_AND_GENT[""]], "kx", label="Blake and Gent")
    for draw in (1, 3):
        for passes in (1, 2, 3):
            rate = rates[f"draw {draw}, passes {passes}"]["rate"]
            label = "1, 2 or 3 passes" if (draw, passes) == (1, 1) else None
            place = draw - 0.15, rate  # a little aside, so as not to hide the cross
            axes.plot(*place, "o", color=_SAND, markersize=11, label=label, zorder=1)
            axes.annotate(str(passes), place, ha="center", va="center", fontsize=8)
    axes.set(title="Klondike, every card known", xlabel="cards to a draw", ylim=(0, 1))
    axes.legend(frameon=False)
    return figure


def strategies() -> Figure:
    figure, panels = _figure(len(GAMES))
    for axes, game in zip(panels, GAMES, strict=True):
        rows = list(rungs(game).values())
        _bars(axes, LADDER, rows, color=[_SAND if name == "perfect" else _GREEN for name in LADDER])
        axes.set(title=game.title(), ymargin=0.1)
        axes.tick_params("x", labelsize=8)
    return figure


def bracket() -> Figure:
    figure, panels = _figure(len(HEADLINE))
    for axes, name in zip(panels, HEADLINE, strict=True):
        rows = [row for row in brackets()[name] if row]
        _bars(axes, ("master", "ceiling", "every card\nknown"), rows, color=(_GREEN, _PALE, _SAND))
        band = axes.axhspan(rows[0]["rate"], rows[1]["rate"], color="grey", alpha=0.15, zorder=0)
        axes.set(title=name, ymargin=0.1)
        axes.tick_params("x", labelsize=8)
    label = "where the best chance without peeking lies"
    figure.legend([band], [label], frameon=False, loc="outside lower center")
    return figure


def hints() -> Figure:
    tested = summary("hints")["games"]
    figure, panels = _figure(len(GAMES))
    for axes, game in zip(panels, GAMES, strict=True):
        axes.plot((0, 1), (0, 1), color="grey", linestyle=":")
        for (player, found), colour in zip(tested[game].items(), (_GREEN, _SAND), strict=True):
            said, won, margins = (
                [each[key] for each in found["fifths"]] for key in ("said", "won", "margin")
            )
            axes.errorbar(said, won, margins, fmt=".", color=colour, label=f"positions of {player}")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set(title=game.title(), xlabel="win_chance", ylabel="won by master")
    panels[0].legend(frameon=False)
    return figure


def shortest() -> Figure:
    games = summary("shortest")["games"]
    figure, panels = _figure(len(games))
    for axes, (label, found) in zip(panels, games.items(), strict=True):
        lengths, deals = list(map(int, found["lengths"])), found["lengths"].values()
        width = 1 if label.startswith("Scorpion") else 4
        edges = [edge - 0.5 for edge in range(min(lengths), max(lengths) + width + 1, width)]
        axes.hist(
            lengths, edges, weights=[n / found["deals"] for n in deals], color=_GREEN, rwidth=0.9
        )
        axes.set(title=label, xlabel="moves of the shortest win")
    return figure


FIGURES = {
    draw.__name__: draw for draw in (scorpion, klondike, strategies, bracket, hints, shortest)
}
