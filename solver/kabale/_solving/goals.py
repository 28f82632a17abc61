"""A challenge's goal: some cards on the foundations, named or as so many of one rank."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import combinations

from kabale._errors import InputError
from kabale._formats.spelling import FLAGS, RANK_WORD, read_card, words_of
from kabale._formats.text import quoted
from kabale._rules.cards import DECK, RANKS, RISING, SUITS, UNSEEN, Card, card_of
from kabale._rules.game import Position, played_out
from kabale._rules.moves import Move

_SO_MANY_OF_A_RANK = re.compile(r"\s*+([0-9]{1,9}+)\s*+[x\u00d7*]\s*+(\S*+)\s*+", FLAGS)
_RANK_WORDS = RANK_WORD.split("|")
_NUMBER_WORDS = "one", "two", "three", "four"
_HOW = "write cards, as in '5H 5S', or a count and a rank, as in 2x5 or 4xA"


class Goal(str):
    """A goal, which is also its own notation: `5H 5S` or `2x5`.

    It is met when `number` of its `cards` are on the foundations at one time.
    """

    cards: tuple[Card, ...]
    """At most one of each suit."""
    number: int
    in_words: str

    def __new__(cls, written: str | Iterable[str]) -> Goal:
        if not isinstance(written, Iterable):
            raise InputError(f"{written!r} is not a goal: {_HOW}")
        text = written if isinstance(written, str) else " ".join(map(str, written))
        match = _SO_MANY_OF_A_RANK.fullmatch(text)
        try:
            return cls._of_rank(int(match[1]), match[2]) if match else cls._of_cards(text)
        except InputError as error:
            raise InputError(f"{quoted(text)} is not a goal: {error}") from None

    @classmethod
    def _of_rank(cls, number: int, written_rank: str) -> Goal:
        rank = written_rank.upper().replace("10", "T")
        if rank not in list(RANKS):
            raise InputError("after the x comes a rank: A, 2 to 10, T, J, Q or K")
        if not 1 <= number <= len(SUITS):
            raise InputError("a rank has four cards, so the count is from 1 to 4")
        goal = str.__new__(cls, f"{number}x{rank}")
        goal.cards = tuple(card_of(RANKS.index(rank) + 1, suit) for suit in SUITS)
        goal.number = number
        noun = _RANK_WORDS[RANKS.index(rank)]
        plural = f"{noun}es" if noun == "six" else f"{noun}s"
        goal.in_words = f"{_NUMBER_WORDS[number - 1]} {plural if number > 1 else noun}"
        return goal

    @classmethod
    def _of_cards(cls, text: str) -> Goal:
        named = _named_cards(text)
        goal = str.__new__(cls, " ".join(named))
        highest = {card.suit: card for card in sorted(named, key=lambda card: card.rank)}
        goal.cards = tuple(highest.values())
        goal.number = len(goal.cards)
        *others, last = named
        goal.in_words = f"{', '.join(others)} and {last}" if others else last
        return goal

    @property
    def ways(self) -> list[list[Card]]:
        """For each choice of the goal's cards, all that must then be on the foundations."""
        return [
            [lower for card in chosen for lower in RISING[card.suit][: card.rank]]
            for chosen in combinations(self.cards, self.number)
        ]

    @property
    def is_win(self) -> bool:
        return len(self.ways[0]) == len(DECK)

    def is_met(self, position: Position) -> bool:
        heights = position._others.heights
        return sum(heights[card.suit] >= card.rank for card in self.cards) >= self.number

    def cut(self, position: Position, moves: list[Move]) -> list[Move]:
        """The moves up to the first that meets the goal; all of them if none does."""
        tables = enumerate(played_out(position, moves))
        return moves[: next((made for made, table in tables if self.is_met(table)), None)]


def _named_cards(text: str) -> list[Card]:
    named: list[Card] = []
    for word in words_of(text):
        try:
            card = read_card(word).card
        except InputError:
            raise InputError(_HOW) from None
        if card is UNSEEN:
            raise InputError(_HOW)
        if card in named:
            raise InputError(f"it names {card} twice")
        named.append(card)
    if not named:
        raise InputError(_HOW)
    return named
