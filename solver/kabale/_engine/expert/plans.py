"""The expert's choices: plans, which are quiet moves and then one that shows a card.

Single moves will not do. A quiet move leaves the solver free to suit the rest to each sample, so
it always looks at least as good as a move that takes a risk, and the player would put risks off.

A plan is left out if a shorter one, and a move after it, give the same table. That move can as
well wait until the card has been seen. The list is no complete one, and proves nothing.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import count, lowest
from kabale._engine.budget import Budget
from kabale._engine.compiler import inlined, kernel, overwrite
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.cards import KINGS, safe_up
from kabale._engine.klondike.view import ahead, in_this_pass, playable
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import COLUMNS, NO_LIMIT, Rules
from kabale._engine.random import scramble
from kabale._engine.table.moves import (
    MAX_LEGAL_MOVES,
    TURN,
    Masks,
    Moves,
    add_each,
    add_returns,
    cards_at,
    fillers,
    list_legal_moves,
    make,
    masks_of,
    move_of,
    returning,
    rising,
    with_reach,
)
from kabale._engine.table.offer import list_offer
from kabale._engine.table.table import (
    NO_BLANK,
    NOWHERE,
    Table,
    blank_to_show,
    children,
    end_of,
    locate,
    number_in,
    talon_of,
)

MAX_STEPS = 4096
ROOT = 0


class Step(Struct):
    table: Table  # after it
    parent: int
    word: int  # its move
    depth: int  # the steps from the root
    cost: int  # those that move a card for the first time, or build it for the first time
    length: int  # the real moves from the root: one step may take many draws
    shows: bool  # a card, so it ends a plan


class Planner(Struct):
    """A tree of steps, breadth first from the present table. A plan is the path to a step."""

    # Set by Python.
    rules: Rules
    budget: Budget
    breadth: int  # the most tables whose moves are listed
    max_plans: int
    slack: int  # by how much a plan may cost more than the first

    steps: Annotated[list[Step], MAX_STEPS + 1]  # the last is room to work in
    size: int
    plans: Annotated[Ints, MAX_STEPS]  # the last step of each, with short plans first
    count: int

    reached: HashTable
    options: Moves
    sequels: Moves


@kernel
def list_plans(planner: Planner, table: Table, any_gain: bool) -> None:
    """A line that gets somewhere is a plan too, if the breadth cuts it short, or for `any_gain`."""
    _begin(planner, table)
    breadth = planner.breadth
    index = ROOT
    while index < planner.size and planner.count < planner.max_plans:
        step = planner.steps[index]
        if step.shows or (any_gain and _is_for_good(planner.rules, table, step.table)):
            _keep(planner, index)
        elif not _is_too_deep(planner, step):
            if breadth > 0 and planner.size + MAX_LEGAL_MOVES <= MAX_STEPS:
                _branch(planner, index)
                breadth -= 1
            elif _work_left(step.table) < _work_left(table):
                _keep(planner, index)
        index += 1


@inlined
def _begin(planner: Planner, table: Table) -> None:
    root = planner.steps[ROOT]
    overwrite(root.table, table)
    root.depth = 0
    root.cost = 0
    root.length = 0
    root.shows = False
    planner.size = 1
    planner.count = 0
    hash_table.clear_map(planner.reached)
    _is_new(planner, table)


@inlined
def _keep(planner: Planner, index: int) -> None:
    planner.plans[planner.count] = index
    planner.count += 1


@inlined
def _is_too_deep(planner: Planner, step: Step) -> bool:
    return planner.count > 0 and step.cost >= planner.steps[planner.plans[0]].cost + planner.slack


@inlined
def _built(table: Table) -> int:
    cards = table.bottoms & KINGS
    for column in range(COLUMNS):
        cards |= table.shown[column] & ~table.unbuilt
    return cards


@inlined
def _work_left(table: Table) -> int:
    """Each move that takes a card from the stock, builds it or gives it a space lowers this."""
    to_build = count(table.unbuilt) + count(table.unbuilt & ~table.bottoms)
    return to_build + 3 * count(table.left)


@inlined
def _is_for_good(rules: Rules, before: Table, after: Table) -> bool:
    """Whether a line has done something that no later plan will undo, besides showing a card."""
    if not rules.has_stock:
        return _work_left(after) < _work_left(before)
    if before.left or before.covering:
        return after.left != before.left
    return count(after.home) > count(before.home)


@inlined
def _branch(planner: Planner, index: int) -> None:
    rules = planner.rules
    parent = planner.steps[index]
    _list_moves(rules, parent.table, planner.options)
    for option in range(planner.options.length):
        word = planner.options.words[option]
        step = planner.steps[planner.size]
        overwrite(step, parent)
        step.parent = index
        step.word = word
        step.depth += 1
        if not move_of(word).card & (parent.table.home | _built(parent.table)):
            step.cost += 1
        step.length += _real_moves(rules, parent.table, word)
        step.shows = make(rules, step.table, word) and blank_to_show(step.table) != NO_BLANK
        if _is_new(planner, step.table):
            planner.size += 1
        if step.shows:
            _rule_out_sequels(planner, step)


@inlined
def _rule_out_sequels(planner: Planner, step: Step) -> None:
    table = planner.steps[MAX_STEPS].table
    _list_moves(planner.rules, step.table, planner.sequels)
    for sequel in range(planner.sequels.length):
        overwrite(planner.steps[MAX_STEPS], step)
        if not make(planner.rules, table, planner.sequels.words[sequel]):
            _is_new(planner, table)


@kernel
def _list_moves(rules: Rules, table: Table, moves: Moves) -> None:
    """Scorpion has few enough for all to be listed, even those that only steer the reserve."""
    if not (rules.has_stock or rules.any_on_space):
        list_legal_moves(rules, table, moves)
        return
    masks = masks_of(rules, table)
    safe = rising(rules, masks) & masks.ends
    if not rules.by_suit:
        safe &= safe_up(table.home)
    if safe:
        moves.length = 0
        add_each(moves, lowest(safe), True, NOWHERE, 0)
    elif rules.has_stock:
        _list_klondike_moves(rules, table, masks, moves)
    else:
        list_offer(rules, table, masks, moves)


@inlined
def _list_klondike_moves(rules: Rules, table: Table, masks: Masks, moves: Moves) -> None:
    """A move takes the draws that it needs, even with limited passes. Any card may come back."""
    reach = cards_at(table, playable(rules.draws, talon_of(table), True))
    list_offer(rules, table, with_reach(masks, reach), moves)
    ends_with_a_turn = moves.length > 0 and moves.words[moves.length - 1] == TURN
    if ends_with_a_turn and not table.unseen:
        moves.length -= 1
    for column in range(COLUMNS):
        end = end_of(table, column)
        wanted = children(rules, end) if table.heights[column] else fillers(rules, masks)
        add_returns(moves, wanted & returning(rules, masks), column)


@inlined
def _real_moves(rules: Rules, table: Table, word: int) -> int:
    card, goes_up, target, worried = move_of(word)
    source, place = locate(table, card)
    if not card or source != NOWHERE or worried:
        brings_its_parent_back = (worried & ~card) != 0
        moves_its_child_off = goes_up and target != NOWHERE
        return 2 if brings_its_parent_back or moves_its_child_off else 1
    talon = talon_of(table)
    draws = rules.draws.needed_for
    waste_size = count(talon.left & ((2 << place) - 1))  # when the card is on top
    if (1 << place) & in_this_pass(rules.draws, talon):
        return int(1 + draws[waste_size - talon.waste_size])
    return int(2 + draws[count(ahead(talon))] + draws[waste_size])


@kernel
def _is_new(planner: Planner, table: Table) -> bool:
    """Note a table as reached."""
    key = fingerprint(planner.rules, table) | 1
    if hash_table.get(planner.reached, key):
        return False
    hash_table.put(planner.reached, key, 1, planner.budget)
    return True


@kernel
def fingerprint(rules: Rules, table: Table) -> int:
    """A hash that is the same for tables with the same future."""
    if rules.has_stock:  # it does not matter which of two twins a run lies on
        talon = talon_of(table)
        reach = playable(rules.draws, talon, True) if talon.redeals == NO_LIMIT else 0
        word = (table.left << 32) | table.unseen
        word = scramble(word) ^ ((reach or talon.waste_size) << 5) ^ talon.redeals
        word = scramble(word) ^ table.home
        word = scramble(word) ^ table.unbuilt
        for column in range(COLUMNS):
            word = scramble(word) ^ table.face_down[column]
        return scramble(word)
    total = 0
    for column in range(COLUMNS):  # only the reserve tells columns apart
        word = column + 1 if column < count(table.left) else 0
        for row in range(table.heights[column]):
            word = scramble(word) ^ (number_in(table, column, row) + 1)
        total ^= scramble(word)
    return total
