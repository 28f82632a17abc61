"""Decks of the numbers 0 to 51 or 1 to 52, whose cards only a scheme can tell."""

import re
from collections import Counter
from collections.abc import Iterable

from kabale._errors import InputError
from kabale._formats.text import Line, quoted
from kabale._rules.cards import ACE, DECK, KING, SUITS, Card, card_of

Scheme = tuple[Card, ...]
"""The card of each number, from the lowest."""

SCHEMES = (
    "suits:CDHS if they go suit by suit, or ranks:CDHS if the four aces come first, "
    "with the suits in your order"
)
_SCHEME = re.compile(r"(suits|ranks) *: *([a-z]{4})")
_NUMBER = re.compile(r"([0-9]{1,3})(?:\.0++)?")
_BETWEEN = r"""[\s,;|"'()\[\]]"""
_ONLY_NUMBERS = re.compile(rf"(?:{_BETWEEN}++|{_NUMBER.pattern}(?![0-9]))++")
_WHOLE_DECKS = [list(range(first, first + len(DECK))) for first in (0, 1)]


def scheme_of(name: str | None) -> Scheme | None:
    if name is None:
        return None
    match = _SCHEME.fullmatch(str(name).strip().lower())
    if not match or sorted(match[2].upper()) != sorted(SUITS):
        raise InputError(
            f"{quoted(str(name))} is no scheme of numbered cards: write {SCHEMES}, each once"
        )
    suits = match[2].upper()
    ranks = range(ACE, KING + 1)
    if match[1] == "suits":
        return tuple(card_of(rank, suit) for suit in suits for rank in ranks)
    return tuple(card_of(rank, suit) for rank in ranks for suit in suits)


def numbers_in(text: str) -> list[int]:
    """None of them, unless the text has nothing else."""
    return list(map(int, _NUMBER.findall(text))) if _ONLY_NUMBERS.fullmatch(text) else []


def is_whole_deck(numbers: Iterable[int]) -> bool:
    return sorted(numbers) in _WHOLE_DECKS


def seems_numbered(text: str) -> bool:
    """Whether it is meant as such a deck, even a faulty one.

    A deck string may have spaces too, but then has only 13 different numbers, or many over 52.
    """
    numbers = numbers_in(text) if len(text) > len(DECK) else []
    return len({number for number in numbers if number <= len(DECK)}) > len(DECK) // 2


def as_cards(lines: list[Line], scheme: Scheme | None) -> list[Line]:
    """The lines of a numbered deck, with each number's card in its place."""
    if scheme is None:
        raise lines[0].error(
            "these cards are numbers, which programs count in different ways: "
            f"use --numbered-cards {SCHEMES}"
        )
    by_line = {line: numbers_in(line.text) for line in lines}
    numbers = [number for line in lines for number in by_line[line]]
    if not is_whole_deck(numbers):
        raise lines[0].error(f"{_fault(numbers)}: a deck has each of 0 to 51, or of 1 to 52, once")
    card_at = dict(enumerate(scheme, start=min(numbers)))
    return [
        line.saying(" ".join(map(card_at.__getitem__, by_line[line])))
        for line in lines
        if by_line[line]
    ]


def _fault(numbers: list[int]) -> str:
    if len(numbers) != len(DECK):
        return f"there are {len(numbers):,} numbers"
    commonest, count = Counter(numbers).most_common(1)[0]
    if count > 1:
        return f"the number {commonest} is repeated"
    if max(numbers) > len(DECK):
        return f"the number {max(numbers)} is too high"
    return "there is both a 0 and a 52"
