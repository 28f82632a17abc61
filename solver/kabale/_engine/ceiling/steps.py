"""What a game supplies to a `Tree`. These versions play every legal move on the players' table.

Each takes the tree and the steps of its own game: here a `TableTree` and `TableStep`.
"""

from typing import Annotated, Any

import numpy as np

from kabale._engine.bits import count, lowest_index, widened, without_lowest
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
_ANY_COLUMN = NUMBERS + COLUMNS
_TALON = NUMBERS + COLUMNS + 1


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
    game = tree.game
    sampler = tree.sampler
    step = items(tree.steps)[FIRST]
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
        tree.moves.words[0] = safe
        tree.moves.length = 1
    for index in range(tree.moves.length):
        overwrite(steps[first + index], steps[number])
        step = steps[first + index]
        step.move = tree.moves.words[index]
        may_show = make(tree.rules, step.table, step.move)
        _finish(tree, step, may_show)
        step.is_safe = safe != NONE
    return int(tree.moves.length)


@inlined
def _safe_move(tree: TableTree, step: TableStep) -> int:
    """Pruning rule *safe-plans*, in Scorpion after the reserve: build on a king's run at once.

    If a column holds nothing else, a pile that lands there buries no card that has still to move.
    It covers only the card that it must lie on in the end, and so spoils no move.
    """
    rules = tree.rules
    table = step.table
    is_due = not (rules.has_stock or rules.any_on_space or table.left) and step.slot == NONE
    if not (is_due and tree.pruning & Rule.SAFE_PLANS):
        return NONE
    for index in range(tree.moves.length):
        shown = table.shown[move_of(tree.moves.words[index]).target]
        bottom_king = shown & table.bottoms & KINGS
        if bottom_king and shown & table.unbuilt == bottom_king:
            return int(tree.moves.words[index])
    return NONE


@replaceable(by="klondike")
def show_slot(tree: Any, step: Any, order: int) -> None:
    """Turn a plan into what follows it in an order. If more cards show at once, that is a plan."""
    card = widened(items(tree.orders)[order].cards[step.slot])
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
        show(tree.rules, step.table, blank, widened(tree.game.known.faces[blank]))
        blank = blank_to_show(step.table)
    step.slot = NONE if blank == NO_BLANK else widened(tree.slot_of[blank])
    step.reach = 0
    step.is_safe = False
    _identify(tree, step)


@inlined
def _identify(tree: TableTree, step: TableStep) -> None:
    """A byte for each card and blank says what it lies on. Only the reserve tells columns apart."""
    table = step.table
    step.identity[:] = 0  # type: ignore[call-overload]
    step.identity[IDENTITY_WORDS - 1] = table.home
    lies_on = step.identity.view(np.uint8)  # type: ignore[attr-defined]
    lies_on[NUMBERS] = table.waste_size
    lies_on[NUMBERS + 1] = table.redeals
    numbered = 0 if tree.rules.has_stock else count(table.left)
    for column in range(COLUMNS):
        under = NUMBERS + column if column < numbered else _ANY_COLUMN
        for row in range(table.heights[column]):
            lies_on[number_in(table, column, row)] = under + 1
            under = number_in(table, column, row)
    places = table.left
    while places:
        lies_on[table.talon[lowest_index(places)]] = _TALON + lowest_index(places) + 1
        places = without_lowest(places)
