"""A plain search over real moves, for either game under any rules.

It shares no argument with the fast searches, and so is their second opinion. A position is ten
piles, and the moves are as the rules give them.

    cards:  [ column 1 | ... | column 7 | waste | stock or reserve | home ]
    a move: [ the card: 6 bits | the pile that it goes to: 4 bits ], or TURN

Cards are numbered as in a `PackedPosition`. *Home* is the foundations, or the suits that have left.
"""

from enum import IntEnum
from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import widened, wrapping_add
from kabale._engine.budget import FULL, Budget, give_up, reset, solve_each, spend
from kabale._engine.compiler import entry, inlined, kernel, overwrite, viewed_as
from kabale._engine.goals import cards_to_move, wants_a_move
from kabale._engine.hash_table import HashTable
from kabale._engine.memory import Array, Buffer, Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, NO_LIMIT, WIN, PackedPosition, Rules
from kabale._engine.random import scramble
from kabale._stopping import LOST, WON

CARDS = 52
SUIT = 13
WASTE, STOCK, HOME = range(COLUMNS, COLUMNS + 3)
TURN = CARDS << 4
"""The move that draws, redeals, or deals the reserve."""
MAX_MOVES = CARDS * (COLUMNS + 1) + 1
_KING = SUIT - 1
_IS_RED = (False, True, True, False)


class Piles(Struct):
    cards: Annotated[Bytes, CARDS]
    starts: Annotated[Bytes, HOME + 2]  # where each pile starts, and the last one ends
    face_down: Annotated[Bytes, COLUMNS]
    redeals: int  # how many are left, or NO_LIMIT


@inlined
def size(piles: Piles, pile: int) -> int:
    return int(widened(piles.starts[pile + 1]) - piles.starts[pile])


@inlined
def card_in(piles: Piles, pile: int, row: int) -> int:
    return widened(piles.cards[piles.starts[pile] + row])


@kernel
def load(piles: Piles, packed: PackedPosition) -> None:
    piles.starts[0] = 0
    for column in range(COLUMNS):
        piles.starts[column + 1] = piles.starts[column] + packed.heights[column]
        piles.face_down[column] = packed.face_down[column]
    end = piles.starts[WASTE] + packed.talon_size
    piles.starts[STOCK] = piles.starts[WASTE] + packed.waste_size
    piles.starts[HOME] = end
    piles.starts[HOME + 1] = CARDS
    piles.redeals = packed.redeals_left
    in_play = 0
    for index in range(end):
        piles.cards[index] = packed.cards[index]
        in_play |= 1 << packed.cards[index]
    for card in range(CARDS):
        if not in_play >> card & 1:
            piles.cards[end] = card
            end += 1


@inlined
def is_built(rules: Rules, card: int, on: int) -> bool:
    if card % SUIT + 1 != on % SUIT:
        return False
    return card + 1 == on if rules.by_suit else _IS_RED[card // SUIT] != _IS_RED[on // SUIT]


@kernel
def list_moves(rules: Rules, piles: Piles, moves: Ints) -> int:
    """Fill in every legal move, and count them."""
    home = 0
    for row in range(size(piles, HOME)):
        home |= 1 << card_in(piles, HOME, row)
    total = 0
    is_stuck = True
    for pile in range(HOME + 1):
        for row in range(size(piles, pile)):
            card = card_in(piles, pile, row)
            if not _may_leave(rules, piles, pile, row, home):
                continue
            for target in range(COLUMNS):
                if target != pile and _accepts(rules, piles, target, card):
                    moves[total] = card << 4 | target
                    total += 1
                    is_stuck &= row == 0 and size(piles, target) == 0  # a shift does not count
            is_bare = pile != HOME and row == size(piles, pile) - 1
            if rules.has_foundations and is_bare and (card % SUIT == 0 or home >> (card - 1) & 1):
                moves[total] = card << 4 | HOME
                total += 1
    can_turn = size(piles, STOCK) > 0 or (size(piles, WASTE) > 0 and piles.redeals > 0)
    if can_turn and (is_stuck or not rules.only_when_stuck):
        moves[total] = TURN
        total += 1
    return total


@inlined
def _may_leave(rules: Rules, piles: Piles, pile: int, row: int, home: int) -> bool:
    if pile == HOME:
        card = card_in(piles, pile, row)
        return rules.worry_back and (card % SUIT == _KING or not home >> (card + 1) & 1)
    if pile < COLUMNS:
        return bool(row >= piles.face_down[pile])
    return pile == WASTE and row == size(piles, WASTE) - 1


@inlined
def _accepts(rules: Rules, piles: Piles, column: int, card: int) -> bool:
    if size(piles, column):
        return is_built(rules, card, card_in(piles, column, size(piles, column) - 1))
    return rules.any_on_space or card % SUIT == _KING


@kernel
def play(rules: Rules, piles: Piles, move: int) -> None:
    if move != TURN:
        _move_card(piles, move >> 4, move & 15)
    elif not rules.has_stock:
        for column in range(size(piles, STOCK)):
            _carry(piles, STOCK, 0, 1, column)
    elif size(piles, STOCK):
        piles.starts[STOCK] += min(rules.draws.cards, size(piles, STOCK))
    else:
        piles.starts[STOCK] = piles.starts[WASTE]
        if piles.redeals != NO_LIMIT:
            piles.redeals -= 1
    suits_leave = not (rules.has_foundations or rules.keep_suits)
    for column in range(COLUMNS):
        while suits_leave and _ends_in_suit(piles, column):
            _carry(piles, column, size(piles, column) - SUIT, SUIT, HOME)
        covered = max(size(piles, column) - 1, 0)
        piles.face_down[column] = min(widened(piles.face_down[column]), covered)


@inlined
def _move_card(piles: Piles, card: int, target: int) -> None:
    for pile in range(HOME + 1):
        for row in range(size(piles, pile)):
            if card_in(piles, pile, row) == card:
                _carry(piles, pile, row, 1 if pile == HOME else size(piles, pile) - row, target)
                return


@kernel
def _carry(piles: Piles, source: int, row: int, length: int, target: int) -> None:
    """Take so many cards from a row on, and put them on the end of another pile."""
    step = 1 if source < target else -1
    for _ in range(length):
        start = piles.starts[source] + row
        end = piles.starts[target + 1] - (source < target)
        card = piles.cards[start]
        for index in range(start, end, step):
            piles.cards[index] = piles.cards[index + step]
        piles.cards[end] = card
        for pile in range(min(source, target), max(source, target)):
            piles.starts[pile + 1] -= step


@kernel
def _ends_in_suit(piles: Piles, column: int) -> bool:
    first = size(piles, column) - SUIT
    if first < piles.face_down[column] or card_in(piles, column, first) % SUIT != _KING:
        return False
    for row in range(first + 1, first + SUIT):
        if card_in(piles, column, row) != card_in(piles, column, row - 1) - 1:
            return False
    return True


@inlined
def score(rules: Rules, piles: Piles) -> int:
    """The cards that are home, or in finished suits that are kept. With all of them it is won."""
    cards = size(piles, HOME)
    if rules.keep_suits:
        for column in range(COLUMNS):
            cards += SUIT * _ends_in_suit(piles, column)
    return cards


# Visit every position that can be reached, the most promising first.
#
# Each position is kept, so none is visited twice and no circle of moves can trap the search. It has
# one pruning rule. Rule `symmetry`, for every variant: the order of the columns does not tell
# positions apart, but for those that a reserve is still to be dealt on. No other rule reads it.


OPENING = 1
"""The number of the first node. 0 stands for none."""
_WORDS = 7  # of an identity
_FACE_DOWN = 64
_ANY_COLUMN = CARDS + HOME + 1
_MAX_WORK = 5 * CARDS


class Rule(IntEnum):
    SYMMETRY = 1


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
    goal: int  # WIN, or one of goals.py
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
    search.waiting[:] = 0  # type: ignore[call-overload]
    search.last = 0
    load(nodes[OPENING].piles, packed)
    is_won = _arrive(search, nodes[OPENING])
    while not (is_won or search.budget.halt):
        parent = _most_promising(search)
        if not parent:
            return LOST
        for index in range(list_moves(search.rules, nodes[parent].piles, search.moves)):
            overwrite(nodes[search.last + 1], nodes[parent])
            child = nodes[search.last + 1]
            child.parent = parent
            child.move = search.moves[index]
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
    node.next = search.waiting[work]
    search.waiting[work] = search.last
    if search.last + 1 == len(_nodes(search.nodes)):
        give_up(search.budget, FULL)
    if wants_a_move(search.goal):
        return cards_to_move(search.goal) & _shown(node.piles) != 0
    return score(search.rules, node.piles) >= (CARDS if search.goal == WIN else search.goal)


@inlined
def _shown(piles: Piles) -> int:
    """A bit for each card that is face up in a column, on top of the waste, or home."""
    cards = 0
    for pile in range(HOME + 1):
        first = widened(piles.face_down[pile]) if pile < COLUMNS else 0
        if pile in (WASTE, STOCK):
            first = max(size(piles, pile) - (pile == WASTE), 0)
        for row in range(first, size(piles, pile)):
            cards |= 1 << card_in(piles, pile, row)
    return cards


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
            card = card_in(piles, column, row)
            below = card_in(piles, column, row - 1)
            work -= 2 * is_built(rules, card, below)
    return work


@inlined
def _identify(search: PlainSearch, node: Node) -> int:
    """Fill in the node's identity, and return a hash of it.

    It has a byte for each card: [ face down | the card under it, or 52 + its pile ]. Then come the
    redeals. The order within the stock and the waste never changes, so it is left out.
    """
    piles = node.piles
    identity = node.identity
    identity[:] = 0  # type: ignore[call-overload]
    identity[_WORDS - 1] = piles.redeals << 32
    numbered = 0 if search.rules.has_stock else size(piles, STOCK)
    for pile in range(HOME + 1):
        is_alike = search.pruning & Rule.SYMMETRY and numbered <= pile < COLUMNS
        place = _ANY_COLUMN if is_alike else CARDS + pile
        for row in range(size(piles, pile)):
            card = card_in(piles, pile, row)
            is_hidden = pile < COLUMNS and row < piles.face_down[pile]
            identity[card >> 3] |= (place | _FACE_DOWN * is_hidden) << (8 * (card & 7))
            if pile < COLUMNS:
                place = card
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
