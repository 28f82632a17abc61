"""From the order in which cards come loose to a line of single moves.

The search moves between arrangements in leaps, and sends cards up and down freely. This finds a
way through the same order of cards one move at a time, worrying back as seldom as that order
allows. A *step* is [ the card's bit | 1 if it goes up, 0 if to the tableau ].
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.budget import Budget
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.goals import is_met_by
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.board import Board, Deal, bared_king, load, loosen
from kabale._engine.klondike.cards import (
    ALL_CARDS,
    foundation_tops,
    heights,
    lower_in_suit,
    lowest_ranked,
    next_up,
    runs_from_aces,
    safe_up,
)
from kabale._engine.klondike.state import NEVER_LOOSE
from kabale._engine.klondike.tableau import is_step
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import PackedPosition

_MAX_RETURNS = 256  # cards worried back in one game; a line has two steps for each, and 104 more
FAILED = -1


class Line(Struct):
    card_due: Annotated[Ints, 53]  # for each count of loose cards, the next to come loose, or 0
    # How it ends. With every card loose, it always plays on to the win.
    goal: int  # the cards that must be on the tableau
    cards_up: int  # or else how many must be on the foundations, as a goal of ../goals.py
    steps: Annotated[Ints, 2 * _MAX_RETURNS + 104]
    dead_ends: HashTable  # [ 1 | returns allowed: 9 bits | loose cards: 6 | foundations: 16 ] -> 1
    budget: Budget  # only to hear that the table is full


@inlined
def step_of(card: int, goes_up: bool) -> int:
    return lowest_index(card) << 1 | goes_up


@entry
def find_line(line: Line, deal: Deal, packed: PackedPosition, loosened_at: Ints) -> int:
    """Fill in the steps of the win that the search has found, and return how many there are."""
    return steps_of_win(line, deal, packed, loosened_at)


@inlined
def steps_of_win(line: Line, deal: Deal, packed: PackedPosition, loosened_at: Ints) -> int:
    board, cards_down = load(deal, packed)
    follow_search(line, deal, board, loosened_at)
    return find_steps(line, deal, board, cards_down)


@inlined
def follow_search(line: Line, deal: Deal, board: Board, loosened_at: Ints) -> None:
    """Set the line's order of cards to that of the search's winning line."""
    cards = ALL_CARDS & ~board.loose & ~deal.bottom_kings
    line.card_due[:] = 0  # type: ignore[call-overload]
    while cards:
        line.card_due[loosened_at[lowest_index(cards)]] = lowest(cards)
        cards = without_lowest(cards)
    line.card_due[NEVER_LOOSE] = 0


@inlined
def find_steps(line: Line, deal: Deal, board: Board, cards_down: int) -> int:
    """Fill in the steps and return how many there are, or FAILED if memory ran out."""
    hash_table.clear_map(line.dead_ends)
    line.budget.halt = 0
    for returns in range(_MAX_RETURNS):
        length = _extend(line, deal, board, cards_down, returns, 0)
        if length != FAILED:
            return length
    return FAILED


@kernel
def _extend(
    line: Line, deal: Deal, board: Board, cards_down: int, returns: int, length: int
) -> int:
    """Finish the line, worrying back at most `returns` cards. Returns its length, or FAILED."""
    foundations = board.loose & ~cards_down
    due = line.card_due[count(board.loose)]
    cards_up = 52 if board.loose == ALL_CARDS else line.cards_up
    is_as_wanted = is_met_by(cards_up, foundations) if cards_up else not line.goal & foundations
    if not due and is_as_wanted:
        return length
    key = 1 << 31 | returns << 22 | count(board.loose) << 16 | heights(foundations)
    if line.budget.halt or hash_table.get(line.dead_ends, key) or not (due or cards_up):
        return FAILED
    for cards, goes_up in _options(board, cards_down, due, returns):
        while cards:
            card = lowest_ranked(cards)  # so that a card goes up before the one it lies on
            cards ^= card
            if not is_step(deal, board, cards_down, card, goes_up):
                continue
            line.steps[length] = step_of(card, goes_up)
            after = board
            down_after = cards_down & ~card if goes_up else cards_down | card
            if card == due:
                after = loosen(deal, board, card)
                down_after |= bared_king(board, card, after)
            returns_left = returns - 1 if card & foundations else returns
            total = _extend(line, deal, after, down_after, returns_left, length + 1)
            if total != FAILED:
                return total
    hash_table.put(line.dead_ends, key, 1, line.budget)
    return FAILED


@inlined
def _options(board: Board, cards_down: int, due: int, returns: int) -> tuple[tuple[int, bool], ...]:
    """Sets of cards, and whether they are to go up, in the order that makes a natural line."""
    foundations = board.loose & ~cards_down
    ready = next_up(foundations)
    before_due = lower_in_suit(due) if due & next_up(runs_from_aces(board.loose)) else 0
    return (
        (cards_down & safe_up(foundations), True),
        (ready & (due | cards_down & before_due), True),
        (due, False),
        (ready & cards_down, True),
        (foundation_tops(foundations) if returns else 0, False),
    )
