"""The shortest Scorpion win: a depth-first search for a line of at most so many moves.

Every card but a king moves exactly once, if it is not placed, and the reserve is dealt once. Those
moves are *certain*. Only the others vary: moves of kings, and of reserve cards that miss their
successors. Here a shift is a move like any other, so the search keeps track of columns 1 to 3.

    fronts:  [ the bottom card of column 3 | column 2 | column 1 ]     6 bits each; GROUND if empty

These rules of state.py keep the length, under every variant:

- `deadlock` and its helpers, with only as many kings moving as there are moves to spare.
- `sleep`, which only reorders a line. No king sleeps, since it has a choice of spaces.
- `transpositions`, with the moves to spare as part of the position.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.budget import spend
from kabale._engine.compiler import entry, inlined, kernel, spliced
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import PackedPosition
from kabale._engine.scorpion import memo
from kabale._engine.scorpion import position as scorpion
from kabale._engine.scorpion.deadlock import needs_more_kings
from kabale._engine.scorpion.memo import ANY_CARDS
from kabale._engine.scorpion.position import GROUND, KINGS, NON_KINGS, Position
from kabale._engine.scorpion.reserve import deal_reserve, load_reserve
from kabale._engine.scorpion.sleep import put_to_sleep, wake_illegal
from kabale._engine.scorpion.state import (
    DEAL_RESERVE,
    LONGEST_LINE,
    RESERVE_SIZE,
    Rule,
    Search,
    step,
    uses,
)
from kabale._stopping import LOST, WON

ANY_OTHER = RESERVE_SIZE
"""In place of a column: one that the reserve will not reach, or wherever the card fits."""


class Shortening(Struct):
    # Set by Python.
    search: Search
    pruning: int
    best: int  # the length to beat. An attempt lowers it

    lower_bound: int  # the attempt has proved that no win is shorter
    cards: Annotated[Ints, LONGEST_LINE]  # of the best line, as in `Search.line`
    columns: Annotated[Ints, LONGEST_LINE]  # where each goes
    trying: Annotated[Ints, LONGEST_LINE]  # the columns of the line being tried


@entry
def shorten(state: Shortening, packed: PackedPosition, max_nodes: int) -> None:
    """Look for ever shorter wins, until there is none or the budget ends."""
    search = state.search
    fronts = 0
    search.pruning = state.pruning
    search.budget.limit = max_nodes
    root = search.path[0]
    load_reserve(search, packed)
    for column in range(RESERVE_SIZE):
        fronts |= search.first_bottoms[column] << (6 * column)
    memo.forget(search)
    while True:
        scorpion.load(root, packed)
        verdict = _search(state, 0, fronts, min(state.best, LONGEST_LINE) - 1)
        if verdict != WON:
            break
        state.best = search.line_length
        for index in range(state.best):
            state.cards[index] = search.line[index]
            state.columns[index] = state.trying[index]
    state.lower_bound = min(state.best, LONGEST_LINE) if verdict == LOST else _certain(root)


@kernel
def _search(state: Shortening, depth: int, fronts: int, max_moves: int) -> int:
    """Whether the line so far can be made a win of at most `max_moves` in all."""
    search = state.search
    position = search.path[depth]
    spare = max_moves - depth - _certain(position)
    if spare < 0:
        return LOST
    if scorpion.is_won(position):
        search.line_length = depth
        return WON
    if not spend(search.budget):
        return search.budget.halt
    where = fronts << 1 | 1 if position.reserve else memo.reserve_supports(search, position) << 1
    key = position.unplaced | ANY_CARDS
    second = where << 7 | spare
    if hash_table.contains(search.memo, key, second):
        return LOST
    verdict = _try_moves(state, depth, fronts, max_moves, spare)
    if verdict == LOST and uses(search, Rule.TRANSPOSITIONS):
        hash_table.add(search.memo, key, second, search.budget)
    return verdict


@spliced
def _try_moves(state: Shortening, depth: int, fronts: int, max_moves: int, spare: int) -> int:
    search = state.search
    position = search.path[depth]
    legal = scorpion.legal_moves(position)
    wake_illegal(position, legal)
    moves = (legal | _kings_that_can_shift(position)) & ~position.asleep
    if position.reserve and not (search.rules.only_when_stuck and legal):
        moves |= 1 << DEAL_RESERVE
    while moves and not needs_more_kings(search, position, spare):
        cards = moves & NON_KINGS
        card = memo.first_choice(search, cards) if cards else _reserve_or_king(moves)
        moves ^= 1 << card
        columns = _columns_for(position, fronts, card)
        while columns:
            state.trying[depth] = lowest_index(columns)
            columns = without_lowest(columns)
            fronts_after = _play(search, depth, fronts, card, state.trying[depth])
            verdict = _search(state, depth + 1, fronts_after, max_moves)
            if verdict != LOST:
                return verdict
        if cards:
            put_to_sleep(search, position, card)
            memo.count_failure(search, card)
    return LOST


@inlined
def _certain(position: Position) -> int:
    """Of two reserve cards that follow each other in a suit, the lower is sure to miss."""
    waiting = position.reserve & ~(position.reserve >> 1)
    return count(position.unplaced & NON_KINGS & ~waiting) + (position.reserve != 0)


@inlined
def _reserve_or_king(moves: int) -> int:
    return DEAL_RESERVE if moves >> DEAL_RESERVE else lowest_index(moves)


@inlined
def _kings_that_can_shift(position: Position) -> int:
    placed = KINGS & ~(position.unplaced | position.face_down | position.gone)
    return placed if position.reserve and position.spaces else 0


@inlined
def _columns_for(position: Position, fronts: int, card: int) -> int:
    """A bit for each column that the card may go to."""
    if not (position.reserve and KINGS >> card & 1):
        return 1 << ANY_OTHER
    empty = 0
    may_leave = position.unplaced >> card & 1 != 0
    for column in range(RESERVE_SIZE):
        empty |= 1 << column if _front(fronts, column) == GROUND else 0
        may_leave |= _front(fronts, column) == card
    return empty | 1 << ANY_OTHER if may_leave and position.spaces > count(empty) else empty


@kernel
def _play(search: Search, depth: int, fronts: int, card: int, to: int) -> int:
    """Extend the line, and return the fronts after the move."""
    position = step(search, depth, card)
    if card == DEAL_RESERVE:
        for column in range(RESERVE_SIZE):
            search.dealings[0][column] = _end_above(position, _front(fronts, column))
        deal_reserve(search, position, 0)
        return 0
    scorpion.play(position, card, search.rules.keep_suits)
    if not position.reserve:
        return 0
    after = 0
    for column in range(RESERVE_SIZE):
        front = _front(fronts, column)
        if column == to:
            front = card
        elif front == card:
            front = GROUND
        after |= (GROUND if position.gone >> front & 1 else front) << (6 * column)
    return after


@inlined
def _front(fronts: int, column: int) -> int:
    return fronts >> (6 * column) & 63


@inlined
def _end_above(position: Position, bottom: int) -> int:
    """The exposed card of the column that has this bottom card, or GROUND."""
    ends = position.exposed & ~position.reserve
    while ends and not position.beneath[lowest_index(ends)] >> bottom & 1:
        ends = without_lowest(ends)
    return lowest_index(ends) if ends else GROUND
