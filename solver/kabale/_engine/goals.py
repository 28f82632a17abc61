"""The kinds of goal that the Klondike search and the plain search take, in one word.

    WIN                      0
    so many cards home       that number
    one of a set to move     minus the set's mask, in the search's own numbering of cards
    so many of a set home    the set's mask, with that number in bits 13 to 15; only in Klondike's

Scorpion's searches take WIN too, or else the kings of the suits that must be finished.
"""

from kabale._engine.bits import count
from kabale._engine.compiler import inlined

_NUMBER_AT = 13  # bits that are no card in klondike/cards.py, and above any plain count of cards


def to_move_one_of(cards: int) -> int:
    """For Python: the goal that one of these cards comes loose or, in the plain search, shows."""
    return -cards


def to_bring_home(number: int, cards: int) -> int:
    """For Python: the goal that so many of these cards, from 1 to 4, are home at one time."""
    return cards | number << _NUMBER_AT


def cards_home_in(goal: int) -> int:
    """For Python: the goal itself if it wants cards home, and otherwise 0."""
    return max(goal, 0)


@inlined
def wants_cards_home(goal: int) -> bool:
    return goal > 0


@inlined
def is_met_by(goal: int, home: int) -> bool:
    """Whether these cards are enough for a goal that wants cards home. Any are enough for 0."""
    number = goal >> _NUMBER_AT & 7
    return count(home & goal) >= number if number else count(home) >= goal


@inlined
def wants_a_move(goal: int) -> bool:
    return goal < 0


@inlined
def cards_to_move(goal: int) -> int:
    return -goal
