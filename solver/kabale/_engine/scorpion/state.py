"""All that a Scorpion search keeps, and the switches of its pruning rules."""

from enum import IntEnum
from typing import Annotated

from kabale._engine.budget import Budget
from kabale._engine.compiler import inlined, overwrite
from kabale._engine.hash_table import HashTable
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import WIN, Rules
from kabale._engine.scorpion.position import (
    ACE_TO_KING,
    CARDS,
    DECK,
    HAND,
    Position,
    finished_kings,
    is_won,
)

RESERVE_SIZE = 3
DEAL_RESERVE = CARDS
"""The step of a line that deals the reserve. Every other step is the card that moves."""

LONGEST_LINE = 2 * CARDS  # a move for each card and the reserve, and room for shifts
_MAX_DEALINGS = 73  # ways to fill three columns from four kings' piles and any spaces


class Rule(IntEnum):
    """The bits of `pruning`, each with the file that argues its rule."""

    TRANSPOSITIONS = 1 << 0  # memo.py
    DEADLOCK = 1 << 1  # deadlock.py
    SCARCE_SPACES = 1 << 2  # deadlock.py
    EARLIER_MOVES = 1 << 3  # deadlock.py
    CARDS_AT_RISK = 1 << 4  # deadlock.py
    SLEEP = 1 << 5  # sleep.py
    LASTING_SLEEP = 1 << 6  # deadlock.py
    NEVER_STUCK = 1 << 7  # deadlock.py
    EASIER_GAME = 1 << 8  # search.py
    FAILURES_FIRST = 1 << 9  # memo.py
    RESTARTS = 1 << 10  # search.py
    FOLLOWERS = 1 << 11  # in Wasp alone: ../wasp/deadlock.py


class Search(Struct):
    # Set once, by Python.
    budget: Budget
    pruning: int  # the rules that are on
    rules: Rules
    goal: int  # the kings of the suits that must be finished, or WIN
    recalls_wins: bool  # see `_wins_again` in search.py
    last_win: Annotated[Bytes, 64]  # its length, and then its steps

    # The deal.
    reserve_cards: Annotated[Bytes, RESERVE_SIZE]  # HAND if the position has no reserve
    first_bottoms: Annotated[Bytes, RESERVE_SIZE]  # of columns 1 to 3 at the start, or GROUND

    # The line being tried: `line[depth]` leads from `path[depth]` to `path[depth + 1]`.
    path: Annotated[list[Position], LONGEST_LINE + 1]
    line: Annotated[Bytes, LONGEST_LINE]
    line_length: int  # once it has won

    # What has been learnt about the deal.
    memo: HashTable
    failures: Annotated[Ints, CARDS]  # how often each card's move has lost
    failed: int  # the cards for which that is not 0
    run: int  # how many restarts there have been
    run_end: int  # the node at which the next comes
    reserve_is_open: bool

    # Room to work in.
    dealings: Annotated[Bytes, _MAX_DEALINGS, RESERVE_SIZE]  # for reserve.py
    uncovered_by: Annotated[Ints, HAND + 1]  # for deadlock.py


@inlined
def uses(search: Search, rule: Rule) -> bool:
    return search.pruning & rule != 0


@inlined
def ends_at_goal(search: Search, depth: int) -> bool:
    """Whether the line so far will do. If so, it is the search's answer."""
    position = search.path[depth]
    search.line_length = depth
    if search.goal == WIN:
        return is_won(position)
    kept = finished_kings(position.unplaced, position.exposed, position.face_down)
    return not search.goal & ~(position.gone | kept)


@inlined
def cards_of_goal(search: Search) -> int:
    """The cards that must all be placed. A suit may be finished without its king's moving."""
    return DECK if search.goal == WIN else search.goal - (search.goal >> ACE_TO_KING)


@inlined
def reserve_can_interrupt(search: Search, position: Position) -> bool:
    """Whether the reserve may come down on a move that is waiting to be played."""
    return position.reserve != 0 and not search.rules.only_when_stuck


@inlined
def step(search: Search, depth: int, move: int) -> Position:
    """Extend the line, and return the copy of the position on which to make the move."""
    search.line[depth] = move
    overwrite(search.path[depth + 1], search.path[depth])
    return search.path[depth + 1]
