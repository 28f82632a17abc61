"""The expert's choices: plans, which are quiet moves and then one that shows a card.

Single moves will not do. A quiet move leaves the solver free to suit the rest to each sample, so
it always looks at least as good as a move that takes a risk, and the player would put risks off.

A plan is left out if a shorter one, and a move after it, give the same table. That move can as
well wait until the card has been seen.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.budget import Budget
from kabale._engine.compiler import inlined, kernel
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.cards import KINGS
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import COLUMNS, Rules
from kabale._engine.random import scramble
from kabale._engine.scorpion.state import RESERVE_SIZE
from kabale._engine.table.moves import Moves, list_legal_moves, make, move_of
from kabale._engine.table.table import Table, locate, number_in

MAX_STEPS = 4096
ROOT = 0
_MAX_BRANCHES = 4 * COLUMNS + 1


class Planner(Struct):
    """A tree of steps, breadth first from the present table. A plan is the path to a step."""

    rules: Rules
    tables: Annotated[list[Table], MAX_STEPS + 1]  # after each step; the last is room to work in
    parents: Annotated[Ints, MAX_STEPS]
    moves: Annotated[Ints, MAX_STEPS]
    shows: Annotated[Ints, MAX_STEPS]  # whether the step shows a card, and so ends a plan
    steps: int

    plans: Annotated[Ints, MAX_STEPS]  # the last step of each, with short plans first
    count: int

    reached: HashTable
    options: Moves
    sequels: Moves


@kernel
def list_plans(planner: Planner, table: Table, breadth: int, budget: Budget) -> None:
    """Look at the moves from at most `breadth` tables. Lines that this cuts short are plans too."""
    hash_table.clear_map(planner.reached)
    planner.tables[ROOT] = table
    _is_new(planner, table, budget)
    planner.shows[ROOT], planner.steps, planner.count = False, 1, 0
    step = ROOT
    while step < planner.steps:
        if planner.shows[step]:
            _keep(planner, step)
        elif breadth > 0 and planner.steps + _MAX_BRANCHES <= MAX_STEPS:
            _branch(planner, step, budget)
            breadth -= 1
        elif _makes_progress(planner, step):
            _keep(planner, step)
        step += 1


@inlined
def length_of(planner: Planner, step: int) -> int:
    length = 0
    while step != ROOT:
        length, step = length + 1, planner.parents[step]
    return length


@inlined
def _keep(planner: Planner, step: int) -> None:
    planner.plans[planner.count] = step
    planner.count += 1


@inlined
def _branch(planner: Planner, parent: int, budget: Budget) -> None:
    list_legal_moves(planner.rules, planner.tables[parent], planner.options)
    for index in range(planner.options.length):
        step, move = planner.steps, planner.options.words[index]
        planner.tables[step] = planner.tables[parent]
        planner.parents[step], planner.moves[step] = parent, move
        planner.shows[step] = make(planner.rules, planner.tables[step], move)
        planner.steps += _is_new(planner, planner.tables[step], budget)
        if planner.shows[step]:
            _rule_out_sequels(planner, planner.tables[step], budget)


@inlined
def _rule_out_sequels(planner: Planner, table: Table, budget: Budget) -> None:
    list_legal_moves(planner.rules, table, planner.sequels)
    for index in range(planner.sequels.length):
        planner.tables[MAX_STEPS] = table
        if not make(planner.rules, planner.tables[MAX_STEPS], planner.sequels.words[index]):
            _is_new(planner, planner.tables[MAX_STEPS], budget)


@kernel
def _is_new(planner: Planner, table: Table, budget: Budget) -> bool:
    """Note a table as reached. Only the reserve tells columns apart."""
    key = fingerprint(table, RESERVE_SIZE if table.left else 0) | 1
    if hash_table.get(planner.reached, key):
        return False
    hash_table.put(planner.reached, key, 1, budget)
    return True


@kernel
def fingerprint(table: Table, numbered: int) -> int:
    """A hash of the columns, which ignores the order of all but the first `numbered`."""
    total = 0
    for column in range(COLUMNS):
        word = column + 1 if column < numbered else 0
        for row in range(table.heights[column]):
            word = scramble(word) ^ number_in(table, column, row) + 1
        total ^= scramble(word)
    return total


@inlined
def _makes_progress(planner: Planner, step: int) -> bool:
    """Whether a line does more than shift kings' columns."""
    while step != ROOT:
        card, step = move_of(planner.moves[step]).card, planner.parents[step]
        if not card & KINGS or locate(planner.tables[step], card)[1] > 0:
            return True
    return False
