"""A Scorpion position as masks of cards, and the moves of cards.

A mask has a bit a card, so that a card's successor is the next bit up:

    bit  51 ...... 39  38 ...... 26  25 ...... 13  12 ....... 0
         KS QS ... AS  KH QH ... AH  KD QD ... AD  KC QC ... AC

A card is *placed* when it lies on its successor or, if it is a king, at the bottom of a column.
A placed card has nowhere else to go. So each card moves by itself at most once, a move is named
by its card alone, and no position can recur.

Columns have no numbers here. Only the reserve tells them apart, and `reserve.py` sees to that.
"""

from typing import Annotated

from kabale._engine.bits import lowest_index
from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, PackedPosition

CARDS = 52
ACE_TO_KING = 12
ACES = 1 | 1 << 13 | 1 << 26 | 1 << 39
KINGS = ACES << ACE_TO_KING
DECK = (1 << CARDS) - 1
NON_KINGS = DECK & ~KINGS

# What a card lies on, if not on another card.
GROUND = 52  # it is the bottom card of a column
HAND = 53  # it is a reserve card that has not been dealt


class Position(Struct):
    unplaced: int
    exposed: int  # the end of each column, and the cards in hand
    face_down: int
    buried: int  # the cards whose successors lie above them in the same column
    spaces: int  # how many columns are empty
    reserve: int  # the cards that are out of play until they are dealt
    gone: int  # the kings whose suits have left the table
    shiftable: int  # the kings whose columns could have changed places: see reserve.py
    asleep: int  # legal moves that are known not to win: see sleep.py
    at_risk: int  # the cards that must move in the next relaxation: see deadlock.py
    support: Annotated[Bytes, HAND + 1]  # what each card lies on
    beneath: Annotated[Ints, HAND + 1]  # each card with all that lies under it


@inlined
def load(position: Position, packed: PackedPosition) -> None:
    """Unpack a position."""
    position.unplaced = position.exposed = position.face_down = position.spaces = 0
    position.buried = position.reserve = position.shiftable = position.asleep = 0
    position.gone = KINGS
    start = 0
    for column in range(COLUMNS):
        _load_column(position, packed, column, start)
        start += packed.heights[column]
    for index in range(start, start + packed.talon_size):
        card = int(packed.cards[index])
        position.support[card] = HAND
        position.beneath[card] = 1 << card
        position.reserve |= 1 << card
    position.gone &= ~position.reserve
    position.unplaced |= position.reserve
    position.exposed |= position.reserve
    _note_shiftable(position)


@inlined
def _load_column(position: Position, packed: PackedPosition, column: int, start: int) -> None:
    support = GROUND
    pile = 0
    placed = 0
    buried = 0
    for index in range(start, start + packed.heights[column]):
        card = int(packed.cards[index])
        buried |= pile & 1 << card >> 1
        pile |= 1 << card
        placed |= int(support == destination(card)) << card
        position.support[card] = support
        position.beneath[card] = pile
        support = card
    position.unplaced |= pile & ~placed
    position.buried |= buried & NON_KINGS
    position.gone &= ~pile
    position.exposed |= 1 << support & DECK
    position.spaces += support == GROUND
    if packed.face_down[column]:
        position.face_down |= position.beneath[packed.cards[start + packed.face_down[column] - 1]]


@inlined
def destination(card: int) -> int:
    """What a card lies on once it is placed."""
    return GROUND if KINGS >> card & 1 else card + 1


@inlined
def is_won(position: Position) -> bool:
    return position.unplaced | position.face_down == 0


@inlined
def legal_moves(position: Position) -> int:
    """The cards that can move."""
    free = position.unplaced & ~position.face_down & ~position.reserve
    wanted = NON_KINGS & ~position.buried & (position.exposed & ~position.reserve) >> 1
    return free & (wanted | KINGS if position.spaces else wanted)


@kernel
def play(position: Position, card: int, keep_suits: bool) -> int:
    """Move a card, with all that lies on it, to its destination. Returns that pile."""
    uncover(position, position.support[card])
    pile = put_on(position, card, destination(card))
    if KINGS >> card & 1:
        position.shiftable |= 1 << card
        if position.spaces == 0:  # wake the kings now, for a finished suit may yet leave a space
            position.asleep &= NON_KINGS
    if not keep_suits:
        lift_suits(position)
    _note_shiftable(position)
    return pile


@inlined
def put_on(position: Position, card: int, target: int) -> int:
    """Lay a card, with all that lies on it, on an exposed card or in a space. Returns that pile."""
    old_base = position.beneath[position.support[card]]
    new_base = position.beneath[target]
    pile = 0
    for other in range(CARDS):
        is_carried = position.beneath[other] & 1 << card
        position.beneath[other] ^= old_base ^ new_base if is_carried else 0
        pile |= 1 << other if is_carried else 0
    position.buried ^= pile >> 1 & NON_KINGS & (old_base ^ new_base)
    position.support[card] = target
    position.exposed &= ~(1 << target)
    position.spaces -= target == GROUND
    if target == destination(card):
        position.unplaced &= ~(1 << card)
    return pile


@inlined
def finished_kings(unplaced: int, exposed: int, face_down: int) -> int:
    """The kings whose whole suit lies face up, in order, at the end of a column."""
    # One added at an exposed ace carries through twelve placed cards, into the king's bit.
    return ((NON_KINGS & ~unplaced) + (ACES & exposed)) & KINGS & ~face_down


@inlined
def lift_suits(position: Position) -> None:
    """Take finished suits off the table. Their cards count as placed from then on."""
    while True:
        kings = finished_kings(position.unplaced, position.exposed, position.face_down)
        if not kings:
            return
        king = lowest_index(kings)
        position.gone |= 1 << king
        position.unplaced &= ~(1 << king)
        position.exposed &= ~(1 << (king - ACE_TO_KING))
        uncover(position, position.support[king])
        position.support[king] = GROUND


@inlined
def uncover(position: Position, support: int) -> None:
    position.exposed |= 1 << support & DECK
    position.face_down &= ~(1 << support)
    position.spaces += support == GROUND


@inlined
def _note_shiftable(position: Position) -> None:
    if position.spaces:
        position.shiftable = KINGS & ~position.unplaced & ~position.face_down
