"""The games of one thread. In turn they have their plans listed, and one of them chosen.

A game has no face-down cards. Each is drawn from the unseen ones when it shows, which comes to the
same as dealing it first, since no player peeks.
"""

from typing import Annotated

from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.master.plan_tree import PlanNode
from kabale._engine.memory import Struct
from kabale._engine.packed import PackedPosition, Rules
from training.klondike.sheets import RIVALS, Lesson

MAX_LESSONS = 45  # each shows one of the cards that a deal hides


class Variant(Struct):
    """One set of rules."""

    rules: Rules
    opening: PackedPosition  # of any deal
    tally: int  # the one that its games count in


class Tally(Struct):
    games: int
    won: float  # less their luck: see luck.py


class Plan(Struct):
    """One that has gone to the judge. Its *slot* is its index, and that of its sheet."""

    node: PlanNode
    penalty: float  # in log-odds, as are the next two
    noise: float
    score: float


class Listing(Struct):
    """The plans of one position that have gone to the judge."""

    first: int  # slot
    size: int
    has_stray: bool  # the last was picked almost at random, so that poor plans are learned too
    chance: float  # of the best; if there are none, the result of the game


class Game(Struct):
    is_under_way: bool
    is_listed: bool
    variant: int
    tally: int
    blunders: int  # poor plans that are still to be played
    counts: bool  # in its tally
    may_stop: bool  # once its result is all but certain
    luck: float

    deal: Deal  # as far as it has been seen
    unseen: int
    followed: Annotated[list[PlanNode], RIVALS]  # the plan that was played, and then its rivals
    followed_count: int
    shown: int  # the card that shows after each of them; 0 before the first plan
    listings: Annotated[list[Listing], RIVALS]  # of what follows each
    next_shown: int

    lessons: Annotated[list[Lesson], MAX_LESSONS]
    lesson_count: int
