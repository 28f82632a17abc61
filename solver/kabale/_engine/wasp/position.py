"""A Wasp position, described by which cards are still dealt.

A card is *dealt* while it lies on what the deal or the reserve put it on, unless that is its
face-up successor. Any other card is *loose*: it is placed, or is the bottom card of a column. A
*join* puts a card on its successor, and a *cut* takes it to a space.

The join of a bottom card makes a space, so a cut can undo it. A position is *settled* when all such
joins are made, and the search sees no others. What is left at the bottom is a king, a card whose
successor is covered, or a card whose successor ends its own column. That column is a *ring*. It
offers no other card a join, so it makes no difference which of its loose cards is at the bottom.

So the dealt cards say what a position is, and there is one kind of move: a card comes loose. With a
space any face-up card can, and without one it must join. No position recurs.

A finished suit leaves as soon as it can. That only uncovers a card or makes a space, which never
hurts once the reserve is down; the last part of this file has what else is different before then.
"""

from collections.abc import Callable
from typing import Annotated, cast

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Bytes, Ints
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.random import Random
from kabale._engine.scorpion import position as scorpion
from kabale._engine.scorpion import reserve, state
from kabale._engine.scorpion.position import ACE_TO_KING, GROUND, NON_KINGS, Position
from kabale._engine.scorpion.state import LONGEST_LINE, RESERVE_SIZE, Search

REARRANGE = 255
"""A step of a line that only prepares the table for the reserve."""
_MAX_DEALINGS = 7 * 6 * 5
_MAX_BRANCHES = 64


class WaspPosition(Position):
    bottoms: int
    turnable: int  # before the reserve, the cards of the rings that could have had another bottom


class WaspSearch(Search):
    # Set by Python.
    first_run_length: int  # nodes before the first restart
    open_reserve_after: int  # nodes spent on a deal before the open-reserve game joins in

    # In place of Scorpion's.
    path: Annotated[list[WaspPosition], LONGEST_LINE + 1]  # type: ignore[assignment]
    dealings: Annotated[Bytes, _MAX_DEALINGS, RESERVE_SIZE]

    # The table on which the line deals the reserve.
    bottoms_at_deal: int
    dealt_onto: Annotated[Bytes, RESERVE_SIZE]  # the bottom cards of columns 1 to 3, or GROUND

    gone_at_start: int  # the kings whose suits had left by then
    is_in_doubt: bool  # see `search._note_doubt`

    random: Random

    branches: Annotated[Ints, _MAX_BRANCHES]  # for deadlock.py
    branches_tried: int


step = cast(Callable[[WaspSearch, int, int], WaspPosition], state.step)


@inlined
def load(position: WaspPosition, packed: PackedPosition, keep_suits: bool) -> int:
    """Unpack and settle a position. Returns the kings whose suits had left before that."""
    scorpion.load(position, packed)
    gone = position.gone
    position.bottoms = position.shiftable = position.turnable = 0
    start = 0
    for column in range(COLUMNS):
        if packed.heights[column]:
            position.bottoms |= 1 << packed.cards[start]
        start += packed.heights[column]
    settle(position, keep_suits)
    return gone


@inlined
def dealt(position: WaspPosition) -> int:
    on_hidden_successor = position.face_down >> 1 & NON_KINGS & ~position.unplaced
    return position.unplaced & ~position.bottoms | on_hidden_successor


@inlined
def joins(position: WaspPosition) -> int:
    return scorpion.legal_moves(position) & NON_KINGS


@inlined
def cuts(position: WaspPosition) -> int:
    """The cards that can come loose by way of a space."""
    return dealt(position) & ~position.face_down & ~position.reserve if position.spaces else 0


@kernel
def loosen(position: WaspPosition, card: int, is_join: bool, keep_suits: bool) -> None:
    had_space = position.spaces
    was_hidden = position.face_down
    support = position.support[card]
    move(position, card, card + 1 if is_join else GROUND)
    settle(position, keep_suits)
    if position.reserve and had_space and not position.spaces:
        # What this move turned up, or closed into a ring beneath it, has never seen a space.
        _note_freedom(position)
        position.shiftable &= ~was_hidden
        position.turnable &= ~position.beneath[support]


@kernel
def move(position: WaspPosition, card: int, target: int) -> None:
    """Move a card, with all that lies on it, to its successor or to a space."""
    scorpion.uncover(position, position.support[card])
    position.unplaced |= 1 << card
    scorpion.put_on(position, card, target)
    position.bottoms = position.bottoms & ~(1 << card) | int(target == GROUND) << card


@kernel
def settle(position: WaspPosition, keep_suits: bool) -> None:
    while True:
        if not keep_suits:
            scorpion.lift_suits(position)
            position.bottoms &= ~position.gone
        ready = position.bottoms & position.exposed >> 1 and position.bottoms & joins(position)
        if not ready:
            break
        move(position, lowest_index(ready), lowest_index(ready) + 1)
    if position.reserve and position.spaces:
        _note_freedom(position)


@inlined
def _note_freedom(position: WaspPosition) -> None:
    """One space is enough to put the face-up columns in any order, and to turn any ring."""
    position.shiftable = (position.bottoms | position.gone) & ~position.face_down
    position.turnable = 0
    ends = (position.bottoms & position.shiftable & NON_KINGS) << 1 & position.exposed
    ends &= ~position.reserve
    while ends:
        position.turnable |= position.beneath[lowest_index(ends)]
        ends = without_lowest(ends)


# The tables on which the reserve can be dealt.
#
# The search sees only settled positions, but the reserve may come down on any other that has the
# same dealt cards. Those differ in three ways, each of which takes a space to bring about:
#
# - The columns lie in another order. scorpion/reserve.py tries those that `shiftable` allows.
# - A ring is *turned*, so that another of its loose cards is at the bottom.
# - A placed card is *split* off its successor, and holds a space.
#
# Once the last space is filled, only dealt cards can join, and the first to break a ring or to free
# a bottom card makes a space again. So the order and the turns that could be chosen with the last
# space are still there when the reserve comes down, and nothing else is.


@inlined
def splittable(position: WaspPosition) -> int:
    """The placed cards that are loose."""
    gone = position.gone - (position.gone >> ACE_TO_KING)
    return NON_KINGS & ~(position.unplaced | dealt(position) | gone)


@kernel
def split(position: WaspPosition, card: int, turns_ring: bool) -> None:
    """Take a placed card to a space. To turn a ring, its old bottom card then joins."""
    bottom = lowest_index(position.beneath[card] & position.bottoms)
    if position.turnable >> card & 1:
        position.turnable &= ~position.beneath[bottom + 1]
    move(position, card, GROUND)
    position.shiftable |= 1 << card
    if turns_ring:
        move(position, bottom, bottom + 1)


@kernel
def deal_reserve(search: WaspSearch, position: WaspPosition, dealing: int) -> None:
    """Deal the reserve in one of the ways that `list_dealings` has just found."""
    search.bottoms_at_deal = position.bottoms
    for column in range(RESERVE_SIZE):
        bottom = position.beneath[search.dealings[dealing][column]] & position.bottoms
        search.dealt_onto[column] = lowest_index(bottom) if bottom else GROUND
        position.bottoms |= int(not bottom) << search.reserve_cards[column]
    reserve.deal_reserve(search, position, dealing)
    settle(position, search.rules.keep_suits)
