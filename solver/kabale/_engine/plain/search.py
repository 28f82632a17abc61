"""Visit every position that can be reached, the most promising first.

Each position is kept, so none is visited twice and no circle of moves can trap the search. It has
one pruning rule. Rule `symmetry`, for every variant: the order of the columns does not tell
positions apart, but for those that a reserve is still to be dealt on. No other rule reads it.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import wrapping_add
from kabale._engine.budget import FULL, Budget, give_up, reset, solve_each, spend
from kabale._engine.buffers import viewed_as
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.hash_table import HashTable
from kabale._engine.memory import Array, Buffer, Ints, Struct
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.plain.piles import (
    CARDS,
    HOME,
    MAX_MOVES,
    STOCK,
    Piles,
    card_in,
    is_built,
    list_moves,
    load,
    play,
    score,
    size,
)
from kabale._engine.random import scramble
from kabale._engine.rules import Rules
from kabale._stopping import LOST, WON

SYMMETRY = 1
PRUNING_RULES = {"symmetry": SYMMETRY}

OPENING = 1
"""The number of the first node. 0 stands for none."""
_WORDS = 7  # of an identity
_FACE_DOWN = 64
_ANY_COLUMN = CARDS + HOME + 1
_MAX_WORK = 5 * CARDS


class Node(Struct):
    piles: Piles
    identity: Annotated[Ints, _WORDS]
    parent: int
    move: int  # that led here from the parent
    next: int  # in its list of `waiting`


class PlainSearch(Struct):
    # Set by Python.
    rules: Rules
    pruning: int
    goal: int  # how many cards must come home, or 0 for a win
    budget: Budget

    nodes: Buffer
    last: int  # the newest node, which after a win ends the line
    seen: HashTable  # a hash of its identity -> a node; if that key is taken, the next key
    waiting: Annotated[Ints, _MAX_WORK + 1]  # by `_work_left`, lists of nodes to move from
    moves: Annotated[Ints, MAX_MOVES]


_nodes = viewed_as(Node)


@entry
def solve_all(search: PlainSearch, positions: Array, verdicts: Array, nodes: Array) -> int:
    return solve_each(_solve, search, positions, verdicts, nodes)


@entry
def step_back(search: PlainSearch, number: int) -> tuple[int, int]:
    """The parent of a node, and the move from there."""
    return _nodes(search.nodes)[number].parent, _nodes(search.nodes)[number].move


@inlined
def _solve(search: PlainSearch, packed: PackedPosition) -> int:
    nodes = _nodes(search.nodes)
    reset(search.budget)
    hash_table.clear_map(search.seen)
    search.waiting[:] = search.last = 0  # type: ignore[call-overload]
    load(nodes[OPENING].piles, packed)
    is_won = _arrive(search, nodes[OPENING])
    while not (is_won or search.budget.halt):
        parent = _most_promising(search)
        if not parent:
            return LOST
        for index in range(list_moves(search.rules, nodes[parent].piles, search.moves)):
            nodes[search.last + 1] = nodes[parent]
            child = nodes[search.last + 1]
            child.parent, child.move = parent, search.moves[index]
            play(search.rules, child.piles, child.move)
            is_won = _arrive(search, child)
            if is_won or search.budget.halt:
                break
    return WON if is_won else search.budget.halt


@kernel
def _arrive(search: PlainSearch, node: Node) -> bool:
    """Keep the node after the last, if its position is new. Returns whether it is at the goal."""
    key = _identify(search, node) | 1
    while hash_table.get(search.seen, key):
        if _is_same(node, _nodes(search.nodes)[hash_table.get(search.seen, key)]):
            return False
        key = wrapping_add(key, 2)
    if not spend(search.budget):
        return False
    search.last += 1
    hash_table.put(search.seen, key, search.last, search.budget)
    work = _work_left(search.rules, node.piles)
    node.next, search.waiting[work] = search.waiting[work], search.last
    if search.last + 1 == len(_nodes(search.nodes)):
        give_up(search.budget, FULL)
    return score(search.rules, node.piles) >= (search.goal or CARDS)


@inlined
def _most_promising(search: PlainSearch) -> int:
    for work in range(len(search.waiting)):
        number: int = search.waiting[work]
        if number:
            search.waiting[work] = _nodes(search.nodes)[number].next
            return number
    return 0


@inlined
def _work_left(rules: Rules, piles: Piles) -> int:
    """One for each card that is not home, and two more each for being face down and unbuilt."""
    work = 3 * (CARDS - size(piles, HOME))
    for column in range(COLUMNS):
        work += 2 * piles.face_down[column]
        for row in range(piles.face_down[column] + 1, size(piles, column)):
            card, below = card_in(piles, column, row), card_in(piles, column, row - 1)
            work -= 2 * is_built(rules, card, below)
    return work


@inlined
def _identify(search: PlainSearch, node: Node) -> int:
    """Fill in the node's identity, and return a hash of it.

    It has a byte for each card: [ face down | the card under it, or 52 + its pile ]. Then come the
    redeals. The order within the stock and the waste never changes, so it is left out.
    """
    piles, identity = node.piles, node.identity
    identity[:] = 0  # type: ignore[call-overload]
    identity[_WORDS - 1] = piles.redeals << 32
    numbered = 0 if search.rules.has_stock else size(piles, STOCK)
    for pile in range(HOME + 1):
        is_alike = search.pruning & SYMMETRY and numbered <= pile < COLUMNS
        place = _ANY_COLUMN if is_alike else CARDS + pile
        for row in range(size(piles, pile)):
            card = card_in(piles, pile, row)
            is_hidden = pile < COLUMNS and row < piles.face_down[pile]
            identity[card >> 3] |= (place | _FACE_DOWN * is_hidden) << 8 * (card & 7)
            place = card if pile < COLUMNS else place
    mixed = 0
    for word in range(_WORDS):
        mixed = scramble(mixed ^ identity[word])
    return mixed


@inlined
def _is_same(node: Node, other: Node) -> bool:
    difference = 0
    for word in range(_WORDS):
        difference |= node.identity[word] ^ other.identity[word]
    return difference == 0
