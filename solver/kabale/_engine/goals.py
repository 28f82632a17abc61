"""The three kinds of goal that the Klondike search and the plain search take, in one word.

    WIN                      0
    so many cards home       that number
    one of a set to move     minus the set's mask, in the search's own numbering of cards

Scorpion's searches take WIN too, or else the kings of the suits that must be finished.
"""

from kabale._engine.compiler import inlined


def to_move_one_of(cards: int) -> int:
    """For Python: the goal that one of these cards comes loose or, in the plain search, shows."""
    return -cards


def cards_home_in(goal: int) -> int:
    """For Python: how many cards a goal wants home. It is 0 for the other two kinds."""
    return max(goal, 0)


@inlined
def wants_cards_home(goal: int) -> bool:
    return goal > 0


@inlined
def wants_a_move(goal: int) -> bool:
    return goal < 0


@inlined
def cards_to_move(goal: int) -> int:
    return -goal
