"""A board for the terminal, which reads back as the same position."""

import os
import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self, TextIO

from kabale._formats.board import GAP
from kabale._formats.spelling import SYMBOLS
from kabale._formats.writing import board_parts
from kabale._rules.cards import Card
from kabale._rules.game import Position
from kabale._rules.moves import COLUMN_NAMES

_CARD = re.compile(r"\b[2-9ATJQK][CDHS]\b")
_PAINTED = re.compile(rf"<\w\w>|{_CARD.pattern}")
_RED = "91"
_DIM = "2"
_BOLD = "1"
_CELL = 6


def spell(text: str) -> str:
    """The text with suit symbols for its cards."""
    return _CARD.sub(lambda card: card[0][0].replace("T", "10") + SYMBOLS[card[0][1]], text)


@dataclass(frozen=True)
class Style:
    """What a stream can show. The default is plain ASCII, for a file or a pipe."""

    symbols: bool = False
    colour: bool = False

    @classmethod
    def of(cls, stream: TextIO) -> Self:
        if not stream.isatty():
            return cls()
        symbols = "".join(SYMBOLS.values())
        encoding = stream.encoding or "ascii"
        return cls(
            symbols=symbols.encode(encoding, "replace").decode(encoding) == symbols,
            colour=not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        )

    def spell(self, text: str) -> str:
        """The text with suit symbols for its cards, if they can be shown."""
        return spell(text) if self.symbols else text

    def paint(self, text: str) -> str:
        """The text with its cards spelled out and in colour."""
        return _PAINTED.sub(self._painted, text)

    def bold(self, text: str) -> str:
        return self._coloured(text, _BOLD)

    def dim(self, text: str) -> str:
        return self._coloured(text, _DIM)

    def _painted(self, card: re.Match[str]) -> str:
        spelled = self.spell(card[0])
        if "<" in card[0]:
            return self.dim(spelled)
        return self._coloured(spelled, _RED if Card(card[0]).is_red else _BOLD)

    def _coloured(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text


def picture(position: Position, style: Style) -> str:
    """The other piles as in the text board, and below them the columns side by side."""
    labelled, columns = board_parts(position)
    heading = "".join(f"{number:>{_CELL - 2}}  " for number in COLUMN_NAMES).rstrip()
    rows = zip_longest(*columns, fillvalue=GAP)
    lines = ["".join(_cell(cell, style) for cell in row).rstrip() for row in rows]
    return "\n".join([*map(style.paint, labelled), "", style.dim(heading), *lines])


def _cell(cell: str, style: Style) -> str:
    """Every suit in a column comes under the one above, with or without a bracket after it."""
    after = "" if cell.endswith(">") else " "
    before = " " * (_CELL - len(style.spell(cell)) - len(after))
    return before + (style.paint(cell) if _CARD.search(cell) else style.dim(cell)) + after
