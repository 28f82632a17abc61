"""Which of its two parents each loose card lies on. Both fields are sets of classes.

Twins accept the same cards, so it never matters which of them a card lies on until one of them
goes up. Hence a run *shifts* from one to the other only then, and at most once.

Rule *lazy-pairing*, for all variants. For the same reason, a card that lands with both parents
free need not choose. When one of them goes up, the card turns out to have been put on the other.

Rule *pairing-dominance*, for all variants. With all else equal, a position can copy any line from
another for at most one more shift in each class in which it is paired less conveniently.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import card_at
from kabale._engine.klondike.cards import accepted_by, accepting, classes_of, twins
from kabale._engine.packed import COLUMNS, PackedPosition


class Pairing(NamedTuple):
    crossed: int  # each card lies on the parent that is in the other half of the word
    undecided: int  # the choice is still open


@kernel
def pairing_of(packed: PackedPosition) -> Pairing:
    crossed = start = 0
    for column in range(COLUMNS):
        for index in range(start + packed.face_down[column] + 1, start + packed.heights[column]):
            crossed |= _crossing(card_at(packed, index), card_at(packed, index - 1))
        start += packed.heights[column]
    return Pairing(crossed, 0)


@inlined
def after_landing(pairing: Pairing, layout: int, tops: int, card: int) -> Pairing:
    """A card whose twin is on the tableau gets the parent that is left."""
    crossed, undecided = pairing
    parents = accepting(card) & (layout | tops)
    if not parents or twins(card) & layout:
        return pairing
    if parents != lowest(parents):
        return Pairing(crossed, undecided | classes_of(card))
    return Pairing(crossed | _crossing(card, parents), undecided)


@inlined
def after_rising(pairing: Pairing, layout: int, tops: int, card: int) -> tuple[Pairing, int]:
    """The pairing after a card has gone up, and the shifts that it took to bare it: 0 or 1."""
    (crossed, undecided), shifts = pairing, 0
    child = accepted_by(card & (layout | tops)) & layout
    if child:
        wanted, its_class = _crossing(child, twins(card)), classes_of(child)
        shifts = count((crossed ^ wanted) & its_class & ~undecided)
        crossed, undecided = crossed & ~its_class | wanted, undecided & ~its_class
    present = classes_of(layout & ~card)
    return Pairing(crossed & present, undecided & present), shifts


@inlined
def most_shifts_to_copy(pairing: Pairing, other: Pairing) -> int:
    return count(~pairing.undecided & (other.undecided | pairing.crossed ^ other.crossed))


@inlined
def _crossing(card: int, parent: int) -> int:
    """The card's class, if lying on this parent makes it crossed; otherwise 0."""
    return classes_of(card) if (card >> 32 != 0) != (parent >> 32 != 0) else 0
