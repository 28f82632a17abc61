"""A position as ten piles, and the moves as the rules give them.

    cards:  [ column 1 | ... | column 7 | waste | stock or reserve | home ]
    a move: [ the card: 6 bits | the pile that it goes to: 4 bits ], or TURN

Cards are numbered as in a `PackedPosition`. *Home* is the foundations, or the suits that have left.
"""

from typing import Annotated

from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, NO_LIMIT, PackedPosition
from kabale._engine.rules import Rules

CARDS, SUIT = 52, 13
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
    return int(piles.starts[pile + 1] + 0 - piles.starts[pile])


@inlined
def card_in(piles: Piles, pile: int, row: int) -> int:
    return int(piles.cards[piles.starts[pile] + row] + 0)


@kernel
def load(piles: Piles, packed: PackedPosition) -> None:
    piles.starts[0] = 0
    for column in range(COLUMNS):
        piles.starts[column + 1] = piles.starts[column] + packed.heights[column]
        piles.face_down[column] = packed.face_down[column]
    end = piles.starts[WASTE] + packed.talon_size
    piles.starts[STOCK] = piles.starts[WASTE] + packed.waste_size
    piles.starts[HOME], piles.starts[HOME + 1], piles.redeals = end, CARDS, packed.redeals_left
    in_play = 0
    for index in range(end):
        piles.cards[index] = packed.cards[index]
        in_play |= 1 << packed.cards[index]
    for card in range(CARDS):
        if not in_play >> card & 1:
            piles.cards[end], end = card, end + 1


@inlined
def is_built(rules: Rules, card: int, on: int) -> bool:
    if card % SUIT + 1 != on % SUIT:
        return False
    return card + 1 == on if rules.by_suit else _IS_RED[card // SUIT] != _IS_RED[on // SUIT]


@kernel
def list_moves(rules: Rules, piles: Piles, moves: Ints) -> int:
    """Fill in every legal move, and count them."""
    home = total = 0
    for row in range(size(piles, HOME)):
        home |= 1 << card_in(piles, HOME, row)
    is_stuck = True
    for pile in range(HOME + 1):
        for row in range(size(piles, pile)):
            card = card_in(piles, pile, row)
            if not _may_leave(rules, piles, pile, row, home):
                continue
            for target in range(COLUMNS):
                if target != pile and _accepts(rules, piles, target, card):
                    moves[total], total = card << 4 | target, total + 1
                    is_stuck &= row == 0 and size(piles, target) == 0  # a shift does not count
            is_bare = pile != HOME and row == size(piles, pile) - 1
            if rules.has_foundations and is_bare and (card % SUIT == 0 or home >> card - 1 & 1):
                moves[total], total = card << 4 | HOME, total + 1
    can_turn = size(piles, STOCK) > 0 or (size(piles, WASTE) > 0 and piles.redeals > 0)
    if can_turn and (is_stuck or not rules.only_when_stuck):
        moves[total], total = TURN, total + 1
    return total


@inlined
def _may_leave(rules: Rules, piles: Piles, pile: int, row: int, home: int) -> bool:
    if pile == HOME:
        card = card_in(piles, pile, row)
        return rules.worry_back and (card % SUIT == _KING or not home >> card + 1 & 1)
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
        piles.redeals -= piles.redeals != NO_LIMIT
    suits_leave = not (rules.has_foundations or rules.keep_suits)
    for column in range(COLUMNS):
        while suits_leave and _ends_in_suit(piles, column):
            _carry(piles, column, size(piles, column) - SUIT, SUIT, HOME)
        piles.face_down[column] = max(min(piles.face_down[column] + 0, size(piles, column) - 1), 0)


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
        start, end = piles.starts[source] + row, piles.starts[target + 1] - (source < target)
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
    for column in range(COLUMNS if rules.keep_suits else 0):
        cards += SUIT * _ends_in_suit(piles, column)
    return cards
