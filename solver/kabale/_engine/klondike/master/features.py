"""A position in which a card is about to show, as rows of the net's tables.

Each card that is not loose picks one row of each table, by how it and its neighbours stand. No
row depends on a suit. Three words recur:

    ease     when a card will have somewhere to go: now (0), soon, ever, or never (3)
    access   the same for a stock card coming to the top of the waste
    kind     a head on nothing (0), a covering head, unseen, or in reach now, ever or never (5)
"""

from math import prod
from typing import Annotated

from kabale._engine.bits import count, deposit, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import ALL_CARDS, KINGS, foundation_tops, lower_in_suit
from kabale._engine.klondike.master.hidden_cards import BLANK
from kabale._engine.klondike.master.prospects import (
    Known,
    Prospects,
    indexes_of,
    prospects_of,
)
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.tableau import Room, room_in
from kabale._engine.klondike.view import Talon, View
from kabale._engine.memory import Bytes, Shorts, Struct
from kabale._engine.packed import NO_LIMIT, STOCK_SIZE, Draws

# A card's *status* is what its neighbours are told about it. Aces and kings lack some neighbours.
(
    _UP,
    _UP_BUT_CAN_RETURN,
    _LOOSE_AND_BARE,
    _LOOSE_AND_COVERED,
    _TOP_ALONE,
    _TOP_THAT_MAY_MOVE,
    _TOP_STUCK,
    _UNSEEN,
    _PLAYABLE_NOW,
    _PLAYABLE_LATER,
    _IN_REACH_WITHOUT_A_PLACE,
    _OUT_OF_REACH,
    _NO_CARD,
) = range(13)
_STATUSES, _KINDS, _LEVELS, _KING_ROOMS = 13, 6, 4, 12
_PAIRS = _STATUSES * (_STATUSES + 1) // 2
_NOT_IN_STOCK = 4  # as an ease
_FAR = 8  # cards from the top of the waste

_sizes: list[int] = []


def _table(**axes: int) -> tuple[int, ...]:
    """A new table: its first row, and how many values each of its indexes takes."""
    _sizes.append(prod(axes.values()))
    return sum(_sizes[:-1]), *axes.values()


# For every card.
_SELF = _table(rank=13, detail_of_kind=12, ease=_LEVELS)
_TWIN = _table(kind=_KINDS, twin=_STATUSES, quarter_of_ranks=4, has_place=2, is_bare=2)
_PARENTS = _table(kind=_KINDS, has_place=2, parents_or_room=_PAIRS + _KING_ROOMS)
_CHILDREN = _table(kind=_KINDS, is_bare=2, children=_PAIRS)
_LOWER = _table(kind=_KINDS, unseen=4, in_stock=4, heads=3, loose=3)
_SUIT = _table(kind=_KINDS, one_lower=_STATUSES, one_higher=_STATUSES)
# For a stock card.
_NEAR = _table(phase=3, in_reach=2, ease_before=5, ease_after=5, ease_two_after=5)
_PLACE = _table(index=STOCK_SIZE, phase_of_waste=3, playable_before=3, ever_taken_before=4)
_ORDER = _table(phase=3, ease=_LEVELS, one_lower=4, parents=10)
_WASTE = _table(distance=2 * _FAR + 1, redeals=3, phase=3, ease=_LEVELS)
# For the position as a whole.
_HIDDEN = _table(face_down=22, covering=7)
_STOCK = _table(cards=STOCK_SIZE + 1, phase_of_waste=3)
_PASS = _table(unseen=STOCK_SIZE + 1, redeals=3)
_SHOWING = _table(face_down=7, king_room=_KING_ROOMS)
_MOBILITY = _table(tops_now=3, tops_later=3, stock_ever_taken=13)
_HOME = _table(cards=53, nothing=1)

# Where a card keeps its row of each table.
_IN_SELF, _IN_TWIN, _IN_PARENTS, _IN_CHILDREN, _IN_SUIT, _IN_LOWER = range(6)
_IN_NEAR, _IN_PLACE, _IN_ORDER, _IN_WASTE = range(6, 10)

ROWS = sum(_sizes)
CARD_ROWS, CONTEXT_ROWS = 6, 6


class Description(Struct):
    """All that the net is told."""

    cards: int  # those that are not loose
    stock: int  # those of them that are known to be in the stock, and so have more rows
    stock_rows: int  # how many in all
    rows: Annotated[Shorts, 64, CARD_ROWS + 4]  # by a card's bit
    context: Annotated[Shorts, CONTEXT_ROWS]


class Notes(Struct):
    """Room to work in. The arrays of 64 are indexed by a card's bit."""

    status: Annotated[Bytes, 64]
    index: Annotated[Bytes, 64]  # of a stock card
    ease_at: Annotated[Bytes, STOCK_SIZE + 3]  # of the card at each index, from -1 on


@kernel
def describe(
    out: Description, notes: Notes, deal: Deal, draws: Draws, view: View, unseen: int, showing: int
) -> None:
    """`showing` counts the face-down cards of the column that is to show one; 0 for the stock."""
    board, cards_down, talon = view
    heads = board.heads & ~BLANK
    covering, face_down = covering_of(deal, heads)
    known = Known(covering, heads & ~covering, ALL_CARDS & ~(board.loose | heads | unseen))
    room = room_in(cards_down, heads, board.spaces)
    prospects = prospects_of(deal, draws, view, known, room)
    king_room = min(board.spaces - count(cards_down & KINGS), 2) * 4 + min(count(known.alone), 3)
    _note_statuses(notes, deal, view, known, room, prospects, unseen)
    _note_stock(notes, deal, talon, prospects)

    cards = out.cards = ALL_CARDS & ~board.loose
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        kind, detail = _kind(notes, deal, known, prospects, bit)
        out.rows[bit][_IN_SELF] = _row(_SELF, (bit & 15, detail, _ease(prospects, bit)))
        _describe_neighbours(out.rows[bit], notes, room, king_room, bit, kind)
        out.rows[bit][_IN_LOWER] = _lower_row(
            1 << bit, kind, unseen, known.stock, heads, cards_down
        )

    order_matters = draws.cards > 1 or talon.redeals != NO_LIMIT
    out.stock = known.stock if order_matters else 0
    out.stock_rows = CARD_ROWS + (3 if talon.redeals == NO_LIMIT else 4)
    _describe_stock(out, notes, deal, draws, talon, prospects)

    now, ever = prospects.now.fits & covering, prospects.ever.fits & covering
    mobility = min(count(now), 2), min(count(ever & ~now), 2), min(count(prospects.ever.taken), 12)
    out.context[0] = _row(_HIDDEN, (face_down + showing, count(covering)))
    out.context[1] = _row(_STOCK, (count(talon.left), _phase(draws, talon.waste_size)))
    out.context[2] = _row(_PASS, (count(talon.unseen), min(talon.redeals, 2)))
    out.context[3] = _row(_SHOWING, (showing, king_room))
    out.context[4] = _row(_MOBILITY, mobility)
    out.context[5] = _row(_HOME, (count(board.loose & ~cards_down), 0))


@inlined
def _row(table: tuple[int, ...], indexes: tuple[int, ...]) -> int:
    row = 0
    for axis in range(len(indexes)):
        row = row * table[axis + 1] + indexes[axis]
    return table[0] + row


@inlined
def _unordered(a: int, b: int) -> int:
    """One number for a pair, whichever way round it is."""
    return (max(a, b) * (max(a, b) + 1) >> 1) + min(a, b)


@inlined
def covering_of(deal: Deal, heads: int) -> tuple[int, int]:
    """The heads that cover cards, and how many cards they cover."""
    covering = face_down = 0
    while heads:
        bit, heads = lowest_index(heads), without_lowest(heads)
        covering |= min(deal.row[bit], 1) << bit
        face_down += deal.row[bit]
    return covering, face_down


@inlined
def _ease(prospects: Prospects, bit: int) -> int:
    now, soon, ever = prospects
    return 3 - (now.fits >> bit & 1) - (soon.fits >> bit & 1) - (ever.fits >> bit & 1)


@inlined
def _access(prospects: Prospects, index: int) -> int:
    now, soon, ever = prospects
    return 3 - (now.reach >> index & 1) - (soon.reach >> index & 1) - (ever.reach >> index & 1)


@inlined
def _kind(
    notes: Notes, deal: Deal, known: Known, prospects: Prospects, bit: int
) -> tuple[int, int]:
    """A card's kind, and in more detail: the cards under a head, unseen (7), or 8 + its access."""
    if known.stock >> bit & 1:
        access = _access(prospects, notes.index[bit] + 0)
        return 3 + (access + 1 >> 1), 8 + access
    if (known.covering | known.alone) >> bit & 1:
        return known.covering >> bit & 1, deal.row[bit]
    return 2, 7


@inlined
def _note_statuses(
    notes: Notes,
    deal: Deal,
    view: View,
    known: Known,
    room: Room,
    prospects: Prospects,
    unseen: int,
) -> None:
    board, cards_down, talon = view
    now, _, ever = prospects
    playable = cards_in(deal, deposit(now.reach, talon.left)) & now.fits
    in_reach = cards_in(deal, deposit(ever.reach, talon.left))
    notes.status[:] = _UP  # type: ignore[call-overload]
    _mark(notes, foundation_tops(board.loose & ~cards_down) & room.place, _UP_BUT_CAN_RETURN)
    _mark(notes, cards_down & room.bare, _LOOSE_AND_BARE)
    _mark(notes, cards_down & ~room.bare, _LOOSE_AND_COVERED)
    _mark(notes, known.alone, _TOP_ALONE)
    _mark(notes, known.covering & ever.fits, _TOP_THAT_MAY_MOVE)
    _mark(notes, known.covering & ~ever.fits, _TOP_STUCK)
    _mark(notes, unseen, _UNSEEN)
    _mark(notes, playable, _PLAYABLE_NOW)
    _mark(notes, in_reach & ever.fits & ~playable, _PLAYABLE_LATER)
    _mark(notes, in_reach & ~ever.fits, _IN_REACH_WITHOUT_A_PLACE)
    _mark(notes, known.stock & ~in_reach, _OUT_OF_REACH)
    for lane in range(0, 64, 16):
        notes.status[lane + 13] = notes.status[lane + 15] = _NO_CARD


@inlined
def _mark(notes: Notes, cards: int, status: int) -> None:
    while cards:
        notes.status[lowest_index(cards)] = status
        cards = without_lowest(cards)


@inlined
def _note_stock(notes: Notes, deal: Deal, talon: Talon, prospects: Prospects) -> None:
    notes.ease_at[:] = _NOT_IN_STOCK  # type: ignore[call-overload]
    places = talon.left & ~talon.unseen
    while places:
        place, places = lowest_index(places), without_lowest(places)
        bit, index = lowest_index(deal.card_at[place]), count(talon.left & (1 << place) - 1)
        notes.index[bit], notes.ease_at[index + 1] = index, _ease(prospects, bit)


@inlined
def _status(notes: Notes, bit: int) -> int:
    status: int = notes.status[bit & 63] + 0  # the sum is an int64
    return status


@inlined
def _describe_neighbours(
    rows: Shorts, notes: Notes, room: Room, king_room: int, bit: int, kind: int
) -> None:
    place, bare, rank = room.place >> bit & 1, room.bare >> bit & 1, bit & 15
    parents = _unordered(_status(notes, (bit ^ 16) + 1), _status(notes, (bit ^ 48) + 1))
    children = _unordered(_status(notes, (bit ^ 16) - 1), _status(notes, (bit ^ 48) - 1))
    rows[_IN_TWIN] = _row(_TWIN, (kind, _status(notes, bit ^ 32), rank >> 2, place, bare))
    rows[_IN_PARENTS] = _row(
        _PARENTS, (kind, place, _PAIRS + king_room if KINGS >> bit & 1 else parents)
    )
    rows[_IN_CHILDREN] = _row(_CHILDREN, (kind, bare, children))
    rows[_IN_SUIT] = _row(_SUIT, (kind, _status(notes, bit - 1), _status(notes, bit + 1)))


@inlined
def _lower_row(card: int, kind: int, unseen: int, stock: int, heads: int, cards_down: int) -> int:
    """Where the cards are that must go up before this one."""
    lower = lower_in_suit(card)
    hidden = min(count(lower & unseen), 3), min(count(lower & stock), 3)
    return _row(
        _LOWER, (kind, *hidden, min(count(lower & heads), 2), min(count(lower & cards_down), 2))
    )


@inlined
def _describe_stock(
    out: Description, notes: Notes, deal: Deal, draws: Draws, talon: Talon, prospects: Prospects
) -> None:
    now, _, ever = prospects
    playable = indexes_of(deal, talon.left, now.fits & out.stock) & now.reach
    cards, top, regrouping = out.stock, talon.waste_size - 1, _phase(draws, talon.waste_size)
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        index, rows = notes.index[bit] + 0, out.rows[bit]
        phase, ease, earlier = _phase(draws, index), _ease(prospects, bit), (1 << index) - 1
        near = notes.ease_at[index] + 0, notes.ease_at[index + 2] + 0, notes.ease_at[index + 3] + 0
        before = min(count(playable & earlier), 2), min(count(ever.taken & earlier), 3)
        previous = _whereabouts(notes, out.stock, bit - 1, index, phase)
        parents = _unordered(
            _whereabouts(notes, out.stock, (bit ^ 16) + 1, index, phase),
            _whereabouts(notes, out.stock, (bit ^ 48) + 1, index, phase),
        )
        distance = _FAR + max(-_FAR, min(index - top, _FAR))
        rows[_IN_NEAR] = _row(_NEAR, (phase, now.reach >> index & 1, *near))
        rows[_IN_PLACE] = _row(_PLACE, (index, regrouping if index >= top else 0, *before))
        rows[_IN_ORDER] = _row(_ORDER, (phase, ease, previous, parents))
        rows[_IN_WASTE] = _row(_WASTE, (distance, min(talon.redeals, 2), phase, ease))


@inlined
def _phase(draws: Draws, index: int) -> int:
    """Where a pass from the start has this index: first in its draw (0), within, or last (2)."""
    stops: int = draws.stops[0]
    return 0 if (stops << 1 | 1) >> index & 1 else 1 + (stops >> index & 1)


@inlined
def _whereabouts(notes: Notes, stock: int, other: int, index: int, phase: int) -> int:
    """Of a related card: not in the stock (0), earlier in the same draw, earlier, or later (3)."""
    at: int = notes.index[other & 63] + 0
    return (stock >> (other & 63) & 1) * (1 + (at < index - phase) + 2 * (at > index))
