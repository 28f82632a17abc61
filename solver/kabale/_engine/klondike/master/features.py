"""A position in which a card is about to show, as rows of the net's tables.

Each card that is not loose picks one row of each table, by how it and its neighbours stand. No
row depends on a suit. Some words recur:

    mode     the redeals that are left: 0, 1, a few, or plenty (3); and 4 more at draw 1
    ease     when a card will have somewhere to go: now (0), soon, ever, or never (3)
    kind     a head on nothing (0), a covering head, unseen, or in reach now, ever or never (5)
    cover    how many cards will lie on a stock card when it has been drawn: 0, 1, or more (2)

Three sweeps look ahead: one in which a card *may* leave, a *greedy* one, and a *hopeful* one, in
which every unseen card is there when it is wanted.
"""

from math import prod
from typing import Annotated, NamedTuple

from kabale._engine.bits import count, extract, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import (
    ALL_CARDS,
    KINGS,
    accepted_by,
    accepting,
    foundation_tops,
    lower_in_suit,
    next_up,
)
from kabale._engine.klondike.master.hidden_cards import BLANK
from kabale._engine.klondike.master.prospects import Cards, Stage, Sweep, sweep, widened
from kabale._engine.klondike.stock import cards_in, stock_with
from kabale._engine.klondike.tableau import Room, room_in
from kabale._engine.klondike.view import Talon, View, in_this_pass, turned
from kabale._engine.memory import Bytes, Shorts, Struct
from kabale._engine.packed import STOCK_SIZE, Draws, Rules

# A card's *status* is what its neighbours are told about it. Aces and kings lack some neighbours.
_UP, _UP_BUT_CAN_RETURN, _LOOSE_AND_BARE, _LOOSE_AND_COVERED = range(4)
_HEAD_ALONE, _HEAD_THAT_MAY_MOVE, _HEAD_STUCK, _UNSEEN = range(4, 8)
_PLAYABLE_NOW, _PLAYABLE_LATER, _IN_REACH_WITHOUT_A_PLACE, _OUT_OF_REACH, _NO_CARD = range(8, 13)
_STATUSES, _KINDS, _MODES, _KING_ROOMS = 13, 6, 8, 12
_PAIRS = _STATUSES * (_STATUSES + 1) // 2
PLENTY, _OPEN_STOCK, _MANY_REDEALS = 3, 7, 6
_NOBODY = 15  # the bit of no card

_sizes: list[int] = []


def _table(**axes: int) -> tuple[int, ...]:
    """A new table: its first row, and how many values each of its indexes takes."""
    _sizes.append(prod(axes.values()))
    return sum(_sizes[:-1]), *axes.values()


# For every card.
_SELF = _table(rank=13, detail_of_kind=12, ease=4)
_TWIN = _table(kind=_KINDS, twin=_STATUSES, quarter_of_ranks=4, has_place=2, is_bare=2)
_PARENTS = _table(kind=_KINDS, has_place=2, parents_or_room=_PAIRS + _KING_ROOMS)
_CHILDREN = _table(kind=_KINDS, is_bare=2, children=_PAIRS)
_SUIT = _table(kind=_KINDS, one_lower=_STATUSES, one_higher=_STATUSES)
_LOWER = _table(kind=_KINDS, unseen=4, in_stock=4, heads=3, loose=3)
_TIME = _table(mode=_MODES, head_unseen_or_stock=3, passes_of_the_sweeps_or_rank=64)
# For a stock card, unless every one is always in reach.
_PLACE = _table(index=STOCK_SIZE, cover_now=4, playable_before=3, ever_taken_before=4)
_ORDER = _table(next_cover=3, ease=4, one_lower=4, parents=10)
_THIS = _table(mode=_OPEN_STOCK, outlook=4, is_passed=2, outlooks_of_the_cover=31)
_NEXT = _table(mode=_OPEN_STOCK, outlook=4, leaving_before=4, outlook_of_the_cover=11)
_UNDER = _table(mode=_OPEN_STOCK, cover_now=4, lower_before=3, lower_after=3, gone=3, to_come=3)
_RANK = _table(mode=_OPEN_STOCK, rank=13, distance=8)
# For the position as a whole.
_RULES = _table(draw=8, redeals=10, worry_back=2)
_HIDDEN = _table(face_down=22, covering=7)
_DEPTH = _table(mode=_MODES, face_down=22)
_STOCK = _table(mode=_MODES, cards=STOCK_SIZE + 1, is_regrouped=2)
_AHEAD = _table(mode=_MODES, cards=STOCK_SIZE + 1, any_unseen=2)
_LEFT = _table(mode=_MODES, by_the_hopeful=4, by_the_other=13)
_SHOWING = _table(face_down=7, king_room=_KING_ROOMS)
_MOBILITY = _table(heads_now=3, heads_later=3, stock_ever_taken=13)
_HOME = _table(cards=53, nothing=1)

ROWS, CARD_ROWS, STOCK_ROWS, CONTEXT_ROWS = sum(_sizes), 7, 13, 9
# Besides its rows, a card has the first of its gates, and in the stock those of three neighbours.
GATE, STOCK_GATE, NEIGHBOURS = range(STOCK_ROWS, STOCK_ROWS + 3)
RELATIONS, STOCK_LINKS = 6, 3
_FIRST_STOCK_GATE = 2 * _KINDS * RELATIONS
GATES = _FIRST_STOCK_GATE + _OPEN_STOCK * 4 * 3 * STOCK_LINKS


class Description(Struct):
    """All that the net is told."""

    cards: int  # those that are not loose
    stock: int  # those of them that have the rows of a stock card
    rows: Annotated[Shorts, 64, NEIGHBOURS + STOCK_LINKS]  # by a card's bit
    context: Annotated[Shorts, CONTEXT_ROWS]


class Notes(Struct):
    """Room to work in. The arrays of 64 are indexed by a card's bit."""

    status: Annotated[Bytes, 64]
    index: Annotated[Bytes, 64]  # of a stock card, among those that are left
    bit_at: Annotated[Bytes, STOCK_SIZE + 3]  # of the card at each index, from -1 on
    outlook: Annotated[
        Bytes, 64
    ]  # it fits now (0), ever, if one more card shows, or not; no card (4)


class Prospects(NamedTuple):
    mode: int
    now: Stage
    soon: int  # the cards that fit once those that can be played now have been
    may: Sweep
    greedy: Sweep
    hopeful: Sweep


@inlined
def redeals_class(talon: Talon) -> int:
    is_plenty = talon.redeals >= (
        _MANY_REDEALS if talon.unseen else min(_MANY_REDEALS, count(talon.left))
    )
    return PLENTY if is_plenty else min(talon.redeals, 2)


@kernel
def describe(
    out: Description, notes: Notes, deal: Deal, rules: Rules, view: View, unseen: int, showing: int
) -> None:
    """`showing` counts the face-down cards of the column that is to show one; 0 for the stock."""
    (board, down, talon), draws, heads = view, rules.draws, view.board.heads & ~BLANK
    if not showing:
        talon = Talon(talon.left, turned(draws, talon).waste_size, talon.redeals, talon.unseen)
    covering, face_down = covering_of(deal, heads)
    stock = ALL_CARDS & ~(board.loose | heads | unseen)
    cards, room = (
        Cards(board.loose, down, covering, heads ^ covering, stock, unseen),
        room_in(down, heads, board.spaces),
    )
    ahead = _prospects(deal, draws, cards, talon, room)
    king_room = min(board.spaces - count(down & KINGS), 2) * 4 + min(count(cards.alone), 3)
    in_reach = cards_in(deal, ahead.may.ever.reach & ~talon.unseen) | ahead.now.got
    _note_statuses(notes, cards, room, ahead, in_reach, rules.worry_back)

    out.cards, out.stock = ALL_CARDS & ~board.loose, 0 if ahead.mode == _OPEN_STOCK else stock
    in_stock, rest = (
        min((4 * count(talon.unseen) + count(unseen) - 1) // count(unseen), 3),
        out.cards,
    )
    while rest:
        bit, rest = lowest_index(rest), without_lowest(rest)
        kind, detail, time = _kind(deal, cards, ahead, bit, in_stock)
        rows = out.rows[bit]
        rows[0] = _row(_SELF, (bit & 15, detail, _ease(ahead, bit)))
        rows[1] = _row(_TIME, (ahead.mode, (kind >= 2) + (kind >= 3), time))
        _describe_neighbours(rows, notes, cards, room, king_room, bit, kind)
        rows[GATE] = ((ahead.mode & PLENTY == PLENTY) * _KINDS + kind) * RELATIONS
    if out.stock:
        _describe_stock(out, notes, deal, draws, cards, talon, ahead)
    _describe_context(out.context, rules, cards, talon, ahead, face_down + showing)
    out.context[CONTEXT_ROWS - 1] = _row(_SHOWING, (showing, king_room))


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
def _lacking(bit: int, first: int, second: int, third: int) -> int:
    """How many of three sets lack a bit."""
    return 3 - (first >> bit & 1) - (second >> bit & 1) - (third >> bit & 1)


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
def _prospects(deal: Deal, draws: Draws, cards: Cards, talon: Talon, room: Room) -> Prospects:
    mode, fits = (
        redeals_class(talon) + 4 * (draws.cards == 1),
        room.place | next_up(cards.loose & ~cards.down),
    )
    stock = stock_with(draws, talon.left, talon.waste_size, talon.redeals)
    reach = (stock.now | stock.later if mode & PLENTY == PLENTY else stock.now) & ~talon.unseen
    now, start = Stage(fits, fits & cards_in(deal, reach), reach, 0), Stage(fits, 0, 0, 0)
    may = greedy = sweep(deal, draws, cards, talon, start, False)
    if draws.cards > 1 and talon.redeals:
        greedy = sweep(deal, draws, cards, talon, start, True)
    start = Stage(fits | KINGS * (cards.covering != 0), cards.unseen, 0, talon.unseen)
    hopeful = sweep(deal, draws, cards, talon, start, False)
    return Prospects(mode, now, widened(cards, fits, now.got), may, greedy, hopeful)


@inlined
def _ease(ahead: Prospects, bit: int) -> int:
    return _lacking(bit, ahead.now.fits, ahead.soon, ahead.soon | ahead.may.ever.fits)


@inlined
def _pass_that_takes(found: Sweep, place: int) -> int:
    return _lacking(place, found.this_pass.taken, found.next_pass.taken, found.ever.taken)


@inlined
def _pass_that_frees(found: Sweep, bit: int) -> int:
    return _lacking(bit, found.this_pass.fits, found.next_pass.fits, found.ever.fits)


@inlined
def _kind(
    deal: Deal, cards: Cards, ahead: Prospects, bit: int, in_stock: int
) -> tuple[int, int, int]:
    """A card's kind; in more detail, the cards under a head, unseen (7), or when it is in reach
    (8 to 11); and its index in `_TIME`. An unseen card's has the share of them `in_stock`."""
    _, now, _, may, greedy, hopeful = ahead
    if cards.unseen >> bit & 1:
        return 2, 7, (bit & 15) << 2 | in_stock
    if not cards.stock >> bit & 1:
        time = _pass_that_frees(may, bit) << 4 | _pass_that_frees(greedy, bit) << 2
        return cards.covering >> bit & 1, deal.row[bit], time | _pass_that_frees(hopeful, bit)
    place = lowest_index(deal.place[bit])
    access = _lacking(place, now.reach, now.reach | may.this_pass.reach, now.reach | may.ever.reach)
    time = _pass_that_takes(may, place) << 4 | _pass_that_takes(greedy, place) << 2
    return 3 + (access + 1 >> 1), 8 + access, time | _pass_that_takes(hopeful, place)


@inlined
def _note_statuses(
    notes: Notes, cards: Cards, room: Room, ahead: Prospects, in_reach: int, worry_back: bool
) -> None:
    fits, playable = ahead.may.ever.fits, ahead.now.got
    notes.status[:] = _UP  # type: ignore[call-overload]
    _mark(
        notes,
        foundation_tops(cards.loose & ~cards.down) & room.place * worry_back,
        _UP_BUT_CAN_RETURN,
    )
    _mark(notes, cards.down & room.bare, _LOOSE_AND_BARE)
    _mark(notes, cards.down & ~room.bare, _LOOSE_AND_COVERED)
    _mark(notes, cards.alone, _HEAD_ALONE)
    _mark(notes, cards.covering & fits, _HEAD_THAT_MAY_MOVE)
    _mark(notes, cards.covering & ~fits, _HEAD_STUCK)
    _mark(notes, cards.unseen, _UNSEEN)
    _mark(notes, playable, _PLAYABLE_NOW)
    _mark(notes, in_reach & fits & ~playable, _PLAYABLE_LATER)
    _mark(notes, in_reach & ~fits, _IN_REACH_WITHOUT_A_PLACE)
    _mark(notes, cards.stock & ~in_reach, _OUT_OF_REACH)
    for lane in range(0, 64, 16):
        notes.status[lane + 13] = notes.status[lane + 15] = _NO_CARD


@inlined
def _mark(notes: Notes, cards: int, status: int) -> None:
    while cards:
        notes.status[lowest_index(cards)] = status
        cards = without_lowest(cards)


@inlined
def _status(notes: Notes, bit: int) -> int:
    return int(notes.status[bit & 63] + 0)


@inlined
def _describe_neighbours(
    rows: Shorts, notes: Notes, cards: Cards, room: Room, king_room: int, bit: int, kind: int
) -> None:
    place, bare, lower = room.place >> bit & 1, room.bare >> bit & 1, lower_in_suit(1 << bit)
    parents = _unordered(_status(notes, (bit ^ 16) + 1), _status(notes, (bit ^ 48) + 1))
    children = _unordered(_status(notes, (bit ^ 16) - 1), _status(notes, (bit ^ 48) - 1))
    hidden = min(count(lower & cards.unseen), 3), min(count(lower & cards.stock), 3)
    shown = min(count(lower & (cards.covering | cards.alone)), 2), min(count(lower & cards.down), 2)
    rows[2] = _row(_TWIN, (kind, _status(notes, bit ^ 32), (bit & 15) >> 2, place, bare))
    rows[3] = _row(_PARENTS, (kind, place, _PAIRS + king_room if KINGS >> bit & 1 else parents))
    rows[4] = _row(_CHILDREN, (kind, bare, children))
    rows[5] = _row(_SUIT, (kind, _status(notes, bit - 1), _status(notes, bit + 1)))
    rows[6] = _row(_LOWER, (kind, *hidden, *shown))


@inlined
def _note_stock(notes: Notes, deal: Deal, cards: Cards, talon: Talon, ahead: Prospects) -> None:
    next_unseen = next_up(cards.loose & ~cards.down) & cards.unseen
    fits, places = ahead.now.fits | ahead.may.ever.fits, talon.left & ~talon.unseen
    one_away = fits | accepted_by(cards.unseen) | next_unseen << 1
    notes.bit_at[:], notes.outlook[_NOBODY] = _NOBODY, 4  # type: ignore[call-overload]
    while places:
        place, places = lowest_index(places), without_lowest(places)
        bit, index = lowest_index(deal.card_at[place]), count(talon.left & (1 << place) - 1)
        notes.index[bit], notes.bit_at[index + 1] = index, bit
        notes.outlook[bit] = _lacking(bit, ahead.now.fits, fits, one_away)


@inlined
def _describe_stock(
    out: Description,
    notes: Notes,
    deal: Deal,
    draws: Draws,
    cards: Cards,
    talon: Talon,
    ahead: Prospects,
) -> None:
    """Here a set of stock cards is a mask of indexes."""
    _note_stock(notes, deal, cards, talon, ahead)
    left, waste, mode, earlier_cards = talon.left, talon.waste_size, ahead.mode, 0
    stops, next_stops = (
        extract(in_this_pass(draws, talon), left),
        draws.stops[0] | 1 << count(left) >> 1,
    )
    leaving, taken = extract(ahead.may.this_pass.taken, left), extract(ahead.may.ever.taken, left)
    for index in range(count(left)):
        bit, earlier, is_passed = notes.bit_at[index + 1] + 0, (1 << index) - 1, int(index < waste)
        if bit == _NOBODY:
            continue
        rows, outlook = out.rows[bit], notes.outlook[bit] + 0
        before, first, second = (
            notes.bit_at[index],
            notes.bit_at[index + 2],
            notes.bit_at[index + 3],
        )
        on_top, above = notes.outlook[first] + 0, notes.outlook[second] + 0
        cover, next_cover = (
            min(lowest_index(stops >> index), 2),
            min(lowest_index(next_stops >> index), 2),
        )
        cover_now = 3 if index < waste - 1 else cover
        lower, parents = lower_in_suit(1 << bit), accepting(1 << bit)
        lower_cards = (
            min(count(lower & earlier_cards), 2),
            min(count(lower & cards.stock & ~earlier_cards), 2),
        )
        gone = count(parents & (earlier_cards | cards.loose & ~cards.down))
        where = (
            _whereabouts(notes, cards, next_stops, bit - 1, index),
            _unordered(
                _whereabouts(notes, cards, next_stops, (bit ^ 16) + 1, index),
                _whereabouts(notes, cards, next_stops, (bit ^ 48) + 1, index),
            ),
        )
        played = min(count(earlier_cards & ahead.now.got), 2), min(count(taken & earlier), 3)
        covers = (cover > 0) * (1 + on_top) + (cover > 1) * (5 + 5 * above)
        hardest = (next_cover > 0) * (1 + (max(on_top, above) + 5 if next_cover > 1 else on_top))
        regrouping = (1 - is_passed) * (1 + min(count(leaving & earlier), 2))
        rows[7] = _row(_PLACE, (index, cover_now, *played))
        rows[8] = _row(_ORDER, (next_cover, _ease(ahead, bit), *where))
        rows[9] = _row(_THIS, (mode, outlook, is_passed, covers))
        rows[10] = _row(_NEXT, (mode, outlook, regrouping, hardest))
        rows[11] = _row(
            _UNDER,
            (mode, cover_now, *lower_cards, gone, count(parents & cards.stock & ~earlier_cards)),
        )
        rows[12] = _row(_RANK, (mode, bit & 15, _distance(index - waste)))
        rows[STOCK_GATE] = (
            _FIRST_STOCK_GATE + ((mode * 4 + cover_now) * 3 + next_cover) * STOCK_LINKS
        )
        rows[NEIGHBOURS], rows[NEIGHBOURS + 1], rows[NEIGHBOURS + 2] = before, first, second
        earlier_cards |= 1 << bit


@inlined
def _distance(ahead: int) -> int:
    """Of a card from the front of the stock, in eight steps. The top of the waste is at -1."""
    behind = (ahead >= -7) + (ahead >= -3) + (ahead >= -1)
    return behind + (ahead >= 0) + (ahead >= 3) + (ahead >= 6) + (ahead >= 12)


@inlined
def _whereabouts(notes: Notes, cards: Cards, stops: int, other: int, index: int) -> int:
    """Of a related card: not in the stock (0), earlier in the same draw, earlier, or later (3)."""
    at: int = notes.index[other & 63] + 0
    is_in_earlier_draw = (stops & (1 << index) - 1) >> at != 0
    return (cards.stock >> (other & 63) & 1) * (1 + is_in_earlier_draw + 2 * (at > index))


@inlined
def _describe_context(
    rows: Shorts, rules: Rules, cards: Cards, talon: Talon, ahead: Prospects, face_down: int
) -> None:
    mode, size, ever = ahead.mode, count(talon.left), ahead.may.ever
    now, later = cards.covering & ahead.now.fits, cards.covering & ever.fits & ~ahead.now.fits
    is_open = mode == _OPEN_STOCK and not talon.unseen  # so that the waste makes no difference
    waste = talon.waste_size * (not is_open)
    is_regrouped = int((rules.draws.stops[0] << 1 | 1) >> waste & 1 == 0)
    untaken = min(size - count(ahead.hopeful.ever.taken), 3), size - count(ever.taken) + 1 >> 1
    rows[0] = _row(
        _RULES, (min(rules.draws.cards, 8) - 1, min(talon.redeals, 9), int(rules.worry_back))
    )
    rows[1] = _row(_HIDDEN, (face_down, count(cards.covering)))
    rows[2] = _row(_DEPTH, (mode, face_down))
    rows[3] = _row(_STOCK, (mode, size, is_regrouped))
    rows[4] = _row(_AHEAD, (mode, size - waste, int(talon.unseen != 0)))
    rows[5] = _row(_LEFT, (mode, *untaken))
    rows[6] = _row(
        _MOBILITY, (min(count(now), 2), min(count(later), 2), min(count(ever.taken), 12))
    )
    rows[7] = _row(_HOME, (count(cards.loose & ~cards.down), 0))
