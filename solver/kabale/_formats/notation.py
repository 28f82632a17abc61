"""What a user says of how the deals of a file or a list are written."""

from __future__ import annotations

from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.decks import bare
from kabale._formats.numbered_cards import Scheme, scheme_of
from kabale._formats.reading import check_order, read_deal
from kabale._formats.text import lines_of, text_of
from kabale._rules.deals.numberings import NUMBERINGS, is_deal_name
from kabale._rules.game import Game, Position

_LONGEST_NUMBER = 110
"""In characters, with separators. A deck string is longer."""


class Notation(NamedTuple):
    order: str | None = None
    numbering: str = "kabale"
    """That of the numbers that do not name their own."""
    scheme: Scheme | None = None

    @classmethod
    def of(cls, order: str | None, numbering: str, numbered_cards: str | None) -> Notation:
        """From the options of those names."""
        check_order(order)
        name = str(numbering).lower()
        if name not in NUMBERINGS:
            raise InputError(f"{numbering!r} is not a numbering: choose {', '.join(NUMBERINGS)}")
        return cls(order, name, scheme_of(numbered_cards))

    def named(self, deal: str) -> str:
        """`pysol:24` for `24`, if that is the numbering. Any other deal is left as it is."""
        if self.numbering == "kabale":
            return deal
        words = [bare(line.text) for line in lines_of(text_of(deal))]
        number = words[0] if len(words) == 1 else ""
        if ":" in number or len(number) > _LONGEST_NUMBER or not is_deal_name(number):
            return deal
        return f"{self.numbering}:{number}".replace(":ms:", ":ms")

    def read(self, game: Game, deal: str, first_line: int = 1) -> Position:
        return read_deal(game, text_of(deal), self.order, first_line, self.scheme)
