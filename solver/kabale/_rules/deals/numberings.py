"""Deal numbers: ours, such as `42`, and other programs', such as `greenfelt:815`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import factorial

from kabale._errors import InputError, whole_number
from kabale._rules.cards import LAST_DEAL, Card, shuffled_deck
from kabale._rules.deals import shuffles


@dataclass(frozen=True)
class Numbering:
    """One program's way to name a deal by a number."""

    name: str
    first: int
    last: int
    klondike: Callable[[int], list[Card]]
    scorpion: Callable[[int], list[Card]] | None = None
    is_shuffled: bool = True
    """False if the numbers count through the decks, so that neighbours are nearly the same deal."""

    def deck(self, game: str, number: int) -> list[Card]:
        """For the game of this name, the cards that `deal_cards` lays out as the program does."""
        if self.name == "kabale":  # one deck for every game
            return shuffled_deck(number)
        shuffle = {"klondike": self.klondike, "scorpion": self.scorpion}.get(game)
        if not shuffle:
            raise InputError(f"the {self.name} numbering has no {game.title()} deals")
        return shuffle(whole_number(f"a deal number of {self.name}", number, self.first, self.last))

    def deal_name(self, number: int) -> str:
        """What to give as DEAL to get this deal: `42`, `solvitaire:42` or `pysol:ms42`."""
        if self.name == "kabale":
            return str(number)
        return f"{self.name}{'' if ':' in self.name else ':'}{number}"


NUMBERINGS: dict[str, Numbering] = {
    numbering.name: numbering
    for numbering in (
        Numbering("kabale", 0, LAST_DEAL, shuffled_deck),
        Numbering("solvitaire", 0, 2**31 - 1, shuffles.solvitaire),
        Numbering("shootme", 0, 2**31 - 1, shuffles.shootme),
        Numbering("greenfelt", 1, 2**31 - 2, shuffles.greenfelt),
        Numbering("kpat", 1, 2**31 - 1, shuffles.freecell),
        Numbering("microsoft", 0, factorial(52) - 1, shuffles.microsoft, is_shuffled=False),
        Numbering("exact", 0, factorial(52) - 1, shuffles.exact, is_shuffled=False),
        Numbering("pysol", 1, 10**20, shuffles.pysol_klondike, shuffles.pysol),
        Numbering("pysol:ms", 1, 2**33 - 1, shuffles.freecell_klondike, shuffles.freecell),
    )
}

_NAME = re.compile(r"(?:(?P<program>[a-z][a-z-]+) ?: ?(?P<ms>ms)?)?#?(?P<number>[-+]?[0-9][^ ]*)")
_DIGITS = re.compile(r"[-+]?([0-9]{1,80}|[0-9]{1,3}([_,][0-9]{3}){1,26})")
_DECIMAL = re.compile(r"[0-9]{1,16}[.,](?!000$)(0{1,20}|[0-9]{1,20}[eE]\+[0-9]{1,2})")


def without_decimals(text: str) -> str:
    """`42` for `42.0`, as a spreadsheet may save it. Any other text is left as it is.

    So is `1.000`, which may be a thousand, and a number whose last digits may have been rounded.
    """
    if not _DECIMAL.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    is_exact = number == int(number) < 2**53 and int(number.as_tuple().exponent) <= 0
    return str(int(number)) if is_exact else text


def is_deal_name(text: str) -> bool:
    """Whether the text is meant as a deal number, with or without a program's name."""
    match = _NAME.fullmatch(text.strip().lower())
    return bool(match and (match["program"] or re.fullmatch(r"[-+0-9.,_e]+", match["number"])))


def named_deck(game: str, name: int | str) -> list[Card]:
    """For the game of this name, the deck of `42` or `greenfelt:815`."""
    if not isinstance(name, str):
        return shuffled_deck(name)
    match = _NAME.fullmatch(name.strip().lower())
    if not match:
        raise InputError(f"{name!r} is not a deal number, such as 42 or greenfelt:815")
    program = (match["program"] or "kabale") + (":ms" if match["ms"] else "")
    if program not in NUMBERINGS:
        raise InputError(f"{program!r} is not a numbering: choose {', '.join(NUMBERINGS)}")
    digits = match["number"] if "," in name else without_decimals(match["number"])
    if program == "pysol":  # PySolFC shows its long numbers in groups
        digits = re.sub(r"(?<=[0-9])[-_.,]", "", digits)
    if not _DIGITS.fullmatch(digits):
        raise InputError(
            f"a deal number is a whole number with all its digits, and {digits[:90]!r} is not"
        )
    return NUMBERINGS[program].deck(game, int(re.sub("[_,]", "", digits)))
