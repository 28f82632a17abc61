"""What a game supplies to a `Tree`. These versions play every legal move on the players' table.

Each takes the tree and the steps of its own game: here a `TableTree` and `TableStep`.
"""

from typing import Annotated, Any

import numpy as np

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.ceiling.tree import FIRST, IDENTITY_WORDS, NONE, Rule, Step, Tree
from kabale._engine.compiler import inlined, items, kernel, overwrite, replaceable
from kabale._engine.klondike.cards import KINGS
from kabale._engine.memory import Bytes, Store
from kabale._engine.oracle import Oracle, ask_again, forget_win
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.table.dealer import Game, lay_out
from kabale._engine.table.moves import Moves, list_legal_moves, make, move_of
from kabale._engine.table.samples import Sampler, deal_order, start_sampling
from kabale._engine.table.table import (
    NO_BLANK,
    NUMBERS,
    Table,
    blank_to_show,
    number_in,
    show,
)

_NODES_TO_ASK = 4  # what a question costs in time, besides its search
_ANY_COLUMN, _TALON = NUMBERS + COLUMNS, NUMBERS + COLUMNS + 1


class TableStep(Step):
    table: Table


class TableTree(Tree):
    steps: Annotated[Store, TableStep]
    solver: Oracle  # set by Python
    game: Game
    sampler: Sampler  # its blanks are the slots
    slot_of: Annotated[Bytes, NUMBERS]
    moves: Moves


@replaceable(by="klondike")
def sit_down(tree: Any, packed: PackedPosition) -> int:
    """Fill in the first step and the first order, and count the slots."""
    game, sampler, step = tree.game, tree.sampler, items(tree.steps)[FIRST]
    forget_win(tree.solver)
    lay_out(tree.rules, game, packed)
    start_sampling(sampler, game.table, game.known, 0)
    for slot in range(sampler.count):
        tree.slot_of[sampler.blanks[slot]] = slot
        items(tree.orders)[FIRST].cards[slot] = game.dealer.faces[sampler.blanks[slot]]
    overwrite(step.table, game.table)
    _finish(tree, step, True)
    return int(sampler.count)


@replaceable(by="klondike")
def add_sequels(tree: Any, number: int, guide: int, first: int) -> int:
    """Write the steps that one move makes of a step, from `first` on, and count them.

    A plan has them too, without the use of its card. Only a move that shows one has a slot.
    """
    steps = items(tree.steps)
    list_legal_moves(tree.rules, steps[number].table, tree.moves)
    safe = _safe_move(tree, steps[number])
    if safe != NONE:
        tree.moves.words[0], tree.moves.length = safe, 1
    for index in range(tree.moves.length):
        overwrite(steps[first + index], steps[number])
        step = steps[first + index]
        step.move = tree.moves.words[index]
        _finish(tree, step, make(tree.rules, step.table, step.move))
        step.is_safe = safe != NONE
    return int(tree.moves.length)


@inlined
def _safe_move(tree: TableTree, step: TableStep) -> int:
    """Pruning rule *safe-plans*, in Scorpion after the reserve: build on a king's run at once.

    If a column holds nothing else, a pile that lands there buries no card that has still to move.
    It covers only the card that it must lie on in the end, and so spoils no move.
    """
    rules, table = tree.rules, step.table
    is_due = not (rules.has_stock or rules.any_on_space or table.left) and step.slot == NONE
    for index in range(tree.moves.length if is_due and tree.pruning & Rule.SAFE_PLANS else 0):
        target = move_of(tree.moves.words[index]).target
        if table.shown[target] & table.unbuilt == table.shown[target] & table.bottoms & KINGS != 0:
            return int(tree.moves.words[index])
    return NONE


@replaceable(by="klondike")
def show_slot(tree: Any, step: Any, order: int) -> None:
    """Turn a plan into what follows it in an order. If more cards show at once, that is a plan."""
    card = items(tree.orders)[order].cards[step.slot] + 0
    show(tree.rules, step.table, tree.sampler.blanks[step.slot], card)
    _finish(tree, step, True)


@replaceable(by="klondike")
def verdict_on(tree: Any, step: Any, order: int, limit: int) -> int:
    """Ask the solver, and count its nodes."""
    cards = items(tree.orders)[order].cards
    deal_order(tree.rules, tree.sampler, step.table, cards, tree.solver.positions[0])
    verdict = ask_again(tree.solver, items(tree.orders)[order].last_win, limit)
    tree.budget.nodes += tree.solver.nodes[0] + _NODES_TO_ASK
    return verdict


@kernel
def _finish(tree: TableTree, step: TableStep, may_show: bool) -> None:
    """A face-down card that is known turns up at once."""
    blank = blank_to_show(step.table) if may_show else NO_BLANK
    while blank != NO_BLANK and tree.game.known.faces[blank] != blank:
        show(tree.rules, step.table, blank, tree.game.known.faces[blank] + 0)
        blank = blank_to_show(step.table)
    step.slot = NONE if blank == NO_BLANK else tree.slot_of[blank] + 0
    step.reach, step.is_safe = 0, False
    _identify(tree, step)


@inlined
def _identify(tree: TableTree, step: TableStep) -> None:
    """A byte for each card and blank says what it lies on. Only the reserve tells columns apart."""
    table = step.table
    step.identity[:] = 0  # type: ignore[call-overload]
    step.identity[IDENTITY_WORDS - 1] = table.home
    lies_on, places = step.identity.view(np.uint8), table.left  # type: ignore[attr-defined]
    lies_on[NUMBERS], lies_on[NUMBERS + 1] = table.waste_size, table.redeals
    numbered = 0 if tree.rules.has_stock else count(table.left)
    for column in range(COLUMNS):
        under = NUMBERS + column if column < numbered else _ANY_COLUMN
        for row in range(table.heights[column]):
            lies_on[number_in(table, column, row)] = under + 1
            under = number_in(table, column, row)
    while places:
        lies_on[table.talon[lowest_index(places)]] = _TALON + lowest_index(places) + 1
        places = without_lowest(places)
