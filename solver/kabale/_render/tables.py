"""Headings, tables and remarks that can be shown both in a terminal and as HTML."""

import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from kabale._statistics import Interval


@dataclass(frozen=True)
class Table:
    header: Sequence[str] | None
    rows: Sequence[Sequence[str]]
    words: int = 1
    """This many columns hold words and are set to the left. The rest hold numbers."""

    def text(self) -> str:
        lines = [self.header, *self.rows] if self.header else self.rows
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "   ".join(
                cell.ljust(width) if index < self.words else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        )

    def html(self) -> str:
        head = f"<thead>{self._html_row(self.header, 'th')}</thead>" if self.header else ""
        body = "".join(self._html_row(row, "td") for row in self.rows)
        return f"<table>{head}<tbody>{body}</tbody></table>"

    def _html_row(self, cells: Sequence[str], tag: str) -> str:
        sides = ["left" if index < self.words else "right" for index in range(len(cells))]
        tagged = (
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(tagged)}</tr>"


@dataclass(frozen=True)
class Summary:
    heading: Sequence[str]
    tables: Sequence[Table]
    remarks: Sequence[str] = ()

    def text(self) -> str:
        remarks = [textwrap.fill(remark, 88, break_on_hyphens=False) for remark in self.remarks]
        paragraphs = ["\n".join(self.heading), *(table.text() for table in self.tables), *remarks]
        return "\n\n".join(filter(None, paragraphs))

    def html(self) -> str:
        title, *rest = map(escape, self.heading)
        heading = "<br>".join([f"<strong>{title}</strong>", *rest])
        tables = "".join(table.html() for table in self.tables)
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self.remarks)
        return f"<div><p>{heading}</p>{tables}{remarks}</div>"


class Displayed(ABC):
    """A result that prints itself, in a terminal and in a notebook."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def __str__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


def with_interval(value: float, interval: Interval | None, signed: bool = False) -> tuple[str, str]:
    """A rate in per cent or a difference in points, and its interval, to the digits that tell."""
    ends = interval or (value, value)
    width = 100 * (ends[1] - ends[0])
    decimals = min(6, max(2, math.ceil(math.log10(10 / width)))) if width > 0 else 2
    form = f"{{:+z.{decimals}f}}" if signed else f"{{:.{decimals}f}}%"
    middle, low, high = (form.format(100 * each) for each in (value, *ends))
    if math.isnan(value):
        middle = "-"
    return middle, f"{low} to {high}" if interval else "-"


def p_value(p: float | None) -> str:
    if p is None:
        return "-"
    return "<0.0001" if p < 0.0001 else f"{p:.2g}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.{2 if seconds < 10 else 1}f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
