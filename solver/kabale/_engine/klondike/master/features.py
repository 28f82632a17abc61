"""A position in which a card is about to show, as rows of the net's tables.

Each card that is not loose picks one row of each table, by how it and its neighbours stand. No
row depends on a suit. Some words recur:

    mode     the redeals that are left: 0, 1, a few, or plenty (3); and 4 more at draw 1
    ease     when a card will have somewhere to go: now (0), soon, ever, or never (3)
    kind     a head on nothing (0), a covering head, unseen, or in reach now, ever or never (5)
    detail   the cards under a head; unseen (7); or in reach now, in this pass, ever or never (11)
    outlook  a stock card fits now (0), ever, if one more card shows, or not; there is no card (4)
    cover    how many cards will lie on a stock card when it has been drawn: 0, 1, or more (2)

Three sweeps look ahead: one in which a card *may* leave, a *greedy* one, and a *hopeful* one, in
which every unseen card is there when it is wanted.
"""

from math import prod
from typing import Annotated, NamedTuple

from kabale._engine.bits import count, extract, lowest_index, widened, without_lowest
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
from kabale._engine.klondike.master.prospects import (
    Cards,
    Stage,
    Sweep,
    all_that_fits,
    cards_home,
    stops_of_a_new_pass,
    sweep,
)
from kabale._engine.klondike.stock import cards_in, stock_with
from kabale._engine.klondike.tableau import Room, room_in
from kabale._engine.klondike.view import Talon, View, in_this_pass, turned
from kabale._engine.memory import Bytes, Shorts, Struct
from kabale._engine.packed import STOCK_SIZE, Draws, Rules

# A card's *status* is what its neighbours are told about it. Aces and kings lack some neighbours.
_UP, _UP_BUT_CAN_RETURN, _LOOSE_AND_BARE, _LOOSE_AND_COVERED = range(4)
_HEAD_ALONE, _HEAD_THAT_MAY_MOVE, _HEAD_STUCK, _UNSEEN = range(4, 8)
_PLAYABLE_NOW, _PLAYABLE_LATER, _IN_REACH_WITHOUT_A_PLACE, _OUT_OF_REACH, _NO_CARD = range(8, 13)
_STATUSES = 13
_PAIRS = _STATUSES * (_STATUSES + 1) // 2

_UNSEEN_KIND = 2
_FIRST_STOCK_KIND = 3
_KINDS = 6
_UNSEEN_DETAIL = 7
_FIRST_STOCK_DETAIL = 8
_NO_OUTLOOK = 4
_OUTLOOKS = 5
_KING_ROOMS = 12  # by the empty columns, up to 2, and the heads on nothing, up to 3

PLENTY = 3
_MANY_REDEALS = 6  # are always plenty
_OPEN_STOCK = 7  # the mode in which every stock card is always in reach
_MODES = 8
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

ROWS = sum(_sizes)
SELF_ROWS = _sizes[0]  # the size of the first table
# How many rows each picks.
CARD_ROWS = 7
STOCK_ROWS = 13
CONTEXT_ROWS = 9

# After its rows a card has its first gate, and in the stock another, and its neighbours' bits.
GATE, STOCK_GATE, NEIGHBOURS = range(STOCK_ROWS, STOCK_ROWS + 3)
RELATIONS = 6  # itself, its twin, its parents, its children, one lower and one higher in its suit
STOCK_LINKS = 3  # the card before it, and the next two
FIRST_STOCK_GATE = 2 * _KINDS * RELATIONS
GATES = FIRST_STOCK_GATE + _OPEN_STOCK * 4 * 3 * STOCK_LINKS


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
    outlook: Annotated[Bytes, 64]


class Prospects(NamedTuple):
    mode: int
    now: Stage
    soon: int  # the cards that fit once those that can be played now have been
    may: Sweep
    greedy: Sweep
    hopeful: Sweep


class Covers(NamedTuple):
    """Of one stock card."""

    in_this_pass: int
    now: int  # the same, or 3 if it is buried in the waste
    in_next_pass: int


@inlined
def redeals_class(talon: Talon) -> int:
    enough = _MANY_REDEALS if talon.unseen else min(_MANY_REDEALS, count(talon.left))
    return PLENTY if talon.redeals >= enough else min(talon.redeals, 2)


@kernel
def describe(
    out: Description, notes: Notes, deal: Deal, rules: Rules, view: View, unseen: int, showing: int
) -> None:
    """`showing` counts the face-down cards of the column that is to show one; 0 for the stock."""
    board, down, talon = view
    if not showing:
        waste_size = turned(rules.draws, talon).waste_size
        talon = Talon(talon.left, waste_size, talon.redeals, talon.unseen)
    heads = board.heads & ~BLANK
    covering, face_down = covering_of(deal, heads)
    stock = ALL_CARDS & ~(board.loose | heads | unseen)
    cards = Cards(board.loose, down, covering, heads ^ covering, stock, unseen)
    room = room_in(down, heads, board.spaces)
    ahead = _prospects(deal, rules.draws, cards, talon, room)
    empty_columns = board.spaces - count(down & KINGS)
    king_room = 4 * min(empty_columns, 2) + min(count(cards.alone), 3)
    in_reach = cards_in(deal, ahead.may.ever.reach & ~talon.unseen) | ahead.now.got
    _note_statuses(notes, cards, room, ahead, in_reach, rules.worry_back)

    out.cards = ALL_CARDS & ~board.loose
    out.stock = 0 if ahead.mode == _OPEN_STOCK else stock
    _describe_cards(out, notes, deal, cards, talon, room, king_room, ahead)
    if out.stock:
        _note_stock(notes, deal, cards, talon, ahead)
        _describe_stock(out, notes, rules.draws, cards, talon, ahead)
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
    larger = max(a, b)
    return ((larger * (larger + 1)) >> 1) + min(a, b)


@inlined
def _has(mask: int, bit: int) -> int:
    """1 or 0."""
    return (mask >> bit) & 1


@inlined
def _lacking(bit: int, first: int, second: int, third: int) -> int:
    """How many of three sets lack a bit."""
    return 3 - _has(first, bit) - _has(second, bit) - _has(third, bit)


@inlined
def _rank(bit: int) -> int:
    return bit & 15


@inlined
def _has_plenty(mode: int) -> bool:
    return (mode & PLENTY) == PLENTY


@inlined
def covering_of(deal: Deal, heads: int) -> tuple[int, int]:
    """The heads that cover cards, and how many cards they cover."""
    covering = 0
    face_down = 0
    while heads:
        bit = lowest_index(heads)
        covering |= min(deal.row[bit], 1) << bit
        face_down += deal.row[bit]
        heads = without_lowest(heads)
    return covering, face_down


@inlined
def _prospects(deal: Deal, draws: Draws, cards: Cards, talon: Talon, room: Room) -> Prospects:
    mode = redeals_class(talon) + (4 if draws.cards == 1 else 0)
    fits = room.place | next_up(cards_home(cards))
    stock = stock_with(draws, talon.left, talon.waste_size, talon.redeals)
    reach = (stock.now | stock.later) if _has_plenty(mode) else stock.now
    reach &= ~talon.unseen
    now = Stage(fits, fits & cards_in(deal, reach), reach, 0)

    start = Stage(fits, 0, 0, 0)
    may = sweep(deal, draws, cards, talon, start, False)
    greedy = may
    if draws.cards > 1 and talon.redeals:
        greedy = sweep(deal, draws, cards, talon, start, True)
    kings = KINGS if cards.covering else 0  # a column may yet be cleared
    hopeful_start = Stage(fits | kings, cards.unseen, 0, talon.unseen)
    hopeful = sweep(deal, draws, cards, talon, hopeful_start, False)
    return Prospects(mode, now, all_that_fits(cards, fits, now.got), may, greedy, hopeful)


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
def _passes(may: int, greedy: int, hopeful: int) -> int:
    """[ may: 2 bits | greedy: 2 bits | hopeful: 2 bits ]"""
    return (may << 4) | (greedy << 2) | hopeful


@inlined
def _describe_cards(
    out: Description,
    notes: Notes,
    deal: Deal,
    cards: Cards,
    talon: Talon,
    room: Room,
    king_room: int,
    ahead: Prospects,
) -> None:
    unseen = count(cards.unseen)
    quarters_in_stock = min((4 * count(talon.unseen) + unseen - 1) // unseen, 3)
    first_kind_gates = _KINDS if _has_plenty(ahead.mode) else 0
    rest = out.cards
    while rest:
        bit = lowest_index(rest)
        kind, detail, time = _kind(deal, cards, ahead, bit, quarters_in_stock)
        head_unseen_or_stock = (kind >= _UNSEEN_KIND) + (kind >= _FIRST_STOCK_KIND)
        rows = out.rows[bit]
        rows[0] = _row(_SELF, (_rank(bit), detail, _ease(ahead, bit)))
        rows[1] = _row(_TIME, (ahead.mode, head_unseen_or_stock, time))
        _describe_neighbours(rows, notes, cards, room, king_room, bit, kind)
        rows[GATE] = (first_kind_gates + kind) * RELATIONS
        rest = without_lowest(rest)


@inlined
def _kind(
    deal: Deal, cards: Cards, ahead: Prospects, bit: int, quarters_in_stock: int
) -> tuple[int, int, int]:
    """A card's kind, its detail, and its last index in `_TIME`.

    That of an unseen card has its rank, and the share of the unseen cards that are in the stock.
    """
    _, now, _, may, greedy, hopeful = ahead
    if _has(cards.unseen, bit):
        return _UNSEEN_KIND, _UNSEEN_DETAIL, (_rank(bit) << 2) | quarters_in_stock
    if not _has(cards.stock, bit):
        time = _passes(
            _pass_that_frees(may, bit),
            _pass_that_frees(greedy, bit),
            _pass_that_frees(hopeful, bit),
        )
        return _has(cards.covering, bit), deal.row[bit], time
    place = lowest_index(deal.place[bit])
    access = _lacking(place, now.reach, now.reach | may.this_pass.reach, now.reach | may.ever.reach)
    time = _passes(
        _pass_that_takes(may, place),
        _pass_that_takes(greedy, place),
        _pass_that_takes(hopeful, place),
    )
    return _FIRST_STOCK_KIND + ((access + 1) >> 1), _FIRST_STOCK_DETAIL + access, time


@inlined
def _note_statuses(
    notes: Notes, cards: Cards, room: Room, ahead: Prospects, in_reach: int, worry_back: bool
) -> None:
    fits = ahead.may.ever.fits
    playable = ahead.now.got
    notes.status[:] = _UP  # type: ignore[call-overload]
    if worry_back:
        _mark(notes, foundation_tops(cards_home(cards)) & room.place, _UP_BUT_CAN_RETURN)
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
        notes.status[lane + 13] = _NO_CARD  # above a king
        notes.status[lane + 15] = _NO_CARD  # below an ace


@inlined
def _mark(notes: Notes, cards: int, status: int) -> None:
    while cards:
        notes.status[lowest_index(cards)] = status
        cards = without_lowest(cards)


@inlined
def _status(notes: Notes, bit: int) -> int:
    return widened(notes.status[bit & 63])


@inlined
def _describe_neighbours(
    rows: Shorts, notes: Notes, cards: Cards, room: Room, king_room: int, bit: int, kind: int
) -> None:
    has_place = _has(room.place, bit)
    is_bare = _has(room.bare, bit)
    rows[2] = _row(_TWIN, (kind, _status(notes, bit ^ 32), _rank(bit) >> 2, has_place, is_bare))

    parents = _unordered(_status(notes, (bit ^ 16) + 1), _status(notes, (bit ^ 48) + 1))
    parents_or_room = _PAIRS + king_room if _has(KINGS, bit) else parents
    rows[3] = _row(_PARENTS, (kind, has_place, parents_or_room))

    children = _unordered(_status(notes, (bit ^ 16) - 1), _status(notes, (bit ^ 48) - 1))
    rows[4] = _row(_CHILDREN, (kind, is_bare, children))
    rows[5] = _row(_SUIT, (kind, _status(notes, bit - 1), _status(notes, bit + 1)))

    lower = lower_in_suit(1 << bit)
    unseen = min(count(lower & cards.unseen), 3)
    in_stock = min(count(lower & cards.stock), 3)
    heads = min(count(lower & (cards.covering | cards.alone)), 2)
    loose = min(count(lower & cards.down), 2)
    rows[6] = _row(_LOWER, (kind, unseen, in_stock, heads, loose))


@inlined
def _note_stock(notes: Notes, deal: Deal, cards: Cards, talon: Talon, ahead: Prospects) -> None:
    next_unseen = next_up(cards_home(cards)) & cards.unseen
    fits = ahead.now.fits | ahead.may.ever.fits
    one_away = fits | accepted_by(cards.unseen) | (next_unseen << 1)
    notes.bit_at[:] = _NOBODY  # type: ignore[call-overload]
    notes.outlook[_NOBODY] = _NO_OUTLOOK
    places = talon.left & ~talon.unseen
    while places:
        place = lowest_index(places)
        bit = lowest_index(deal.card_at[place])
        index = count(talon.left & ((1 << place) - 1))
        notes.index[bit] = index
        notes.bit_at[index + 1] = bit
        notes.outlook[bit] = _lacking(bit, ahead.now.fits, fits, one_away)
        places = without_lowest(places)


@inlined
def _outlook_at(notes: Notes, index: int) -> int:
    return widened(notes.outlook[notes.bit_at[index + 1]])


@inlined
def _describe_stock(
    out: Description, notes: Notes, draws: Draws, cards: Cards, talon: Talon, ahead: Prospects
) -> None:
    """From here on, a set of the stock's places is a mask of indexes."""
    stops = extract(in_this_pass(draws, talon), talon.left)
    next_stops = stops_of_a_new_pass(draws, talon.left)
    leaving = extract(ahead.may.this_pass.taken, talon.left)
    ever_taken = extract(ahead.may.ever.taken, talon.left)
    earlier_cards = 0
    for index in range(count(talon.left)):
        bit = widened(notes.bit_at[index + 1])
        if bit == _NOBODY:
            continue
        rows = out.rows[bit]
        covers = _covers(stops, next_stops, talon.waste_size, index)
        earlier = (1 << index) - 1

        playable_before = min(count(earlier_cards & ahead.now.got), 2)
        ever_taken_before = min(count(ever_taken & earlier), 3)
        rows[7] = _row(_PLACE, (index, covers.now, playable_before, ever_taken_before))

        one_lower, parents = _relatives_in_stock(notes, cards, next_stops, bit, index)
        rows[8] = _row(_ORDER, (covers.in_next_pass, _ease(ahead, bit), one_lower, parents))

        is_passed = index < talon.waste_size
        leaving_before = 0 if is_passed else 1 + min(count(leaving & earlier), 2)
        rows[9] = _this_pass_row(notes, ahead.mode, index, covers.in_this_pass, is_passed)
        rows[10] = _next_pass_row(notes, ahead.mode, index, covers.in_next_pass, leaving_before)
        rows[11] = _under_row(cards, ahead.mode, bit, covers.now, earlier_cards)
        rows[12] = _row(_RANK, (ahead.mode, _rank(bit), _distance(index - talon.waste_size)))

        gates = (ahead.mode * 4 + covers.now) * 3 + covers.in_next_pass
        rows[STOCK_GATE] = FIRST_STOCK_GATE + gates * STOCK_LINKS
        rows[NEIGHBOURS] = notes.bit_at[index]
        rows[NEIGHBOURS + 1] = notes.bit_at[index + 2]
        rows[NEIGHBOURS + 2] = notes.bit_at[index + 3]
        earlier_cards |= 1 << bit


@inlined
def _covers(stops: int, next_stops: int, waste_size: int, index: int) -> Covers:
    in_this = min(lowest_index(stops >> index), 2)
    in_next = min(lowest_index(next_stops >> index), 2)
    is_buried = index < waste_size - 1
    return Covers(in_this, 3 if is_buried else in_this, in_next)


@inlined
def _this_pass_row(notes: Notes, mode: int, index: int, cover: int, is_passed: bool) -> int:
    first = 1 + _outlook_at(notes, index + 1)
    second = _OUTLOOKS * (1 + _outlook_at(notes, index + 2))
    outlooks = (first if cover > 0 else 0) + (second if cover > 1 else 0)
    return _row(_THIS, (mode, _outlook_at(notes, index), int(is_passed), outlooks))


@inlined
def _next_pass_row(notes: Notes, mode: int, index: int, cover: int, leaving_before: int) -> int:
    """Of a cover of two cards it tells the worse outlook."""
    first = _outlook_at(notes, index + 1)
    second = _outlook_at(notes, index + 2)
    worst = _OUTLOOKS + max(first, second) if cover > 1 else first
    of_the_cover = 1 + worst if cover > 0 else 0
    return _row(_NEXT, (mode, _outlook_at(notes, index), leaving_before, of_the_cover))


@inlined
def _under_row(cards: Cards, mode: int, bit: int, cover_now: int, earlier_cards: int) -> int:
    later_cards = cards.stock & ~earlier_cards
    lower = lower_in_suit(1 << bit)
    lower_before = min(count(lower & earlier_cards), 2)
    lower_after = min(count(lower & later_cards), 2)
    parents = accepting(1 << bit)
    gone = count(parents & (earlier_cards | cards_home(cards)))
    to_come = count(parents & later_cards)
    return _row(_UNDER, (mode, cover_now, lower_before, lower_after, gone, to_come))


@inlined
def _distance(ahead: int) -> int:
    """Of a card from the front of the stock, in eight steps. The top of the waste is at -1."""
    behind = (ahead >= -7) + (ahead >= -3) + (ahead >= -1)
    return behind + (ahead >= 0) + (ahead >= 3) + (ahead >= 6) + (ahead >= 12)


@inlined
def _relatives_in_stock(
    notes: Notes, cards: Cards, stops: int, bit: int, index: int
) -> tuple[int, int]:
    """The whereabouts of the card below this one in its suit, and those of its two parents."""
    one_lower = _whereabouts(notes, cards, stops, bit - 1, index)
    parent = _whereabouts(notes, cards, stops, (bit ^ 16) + 1, index)
    other_parent = _whereabouts(notes, cards, stops, (bit ^ 48) + 1, index)
    return one_lower, _unordered(parent, other_parent)


@inlined
def _whereabouts(notes: Notes, cards: Cards, stops: int, other: int, index: int) -> int:
    """Of a related card: not in the stock (0), earlier in the same draw, earlier, or later (3)."""
    at = widened(notes.index[other & 63])
    earlier_stops = stops & ((1 << index) - 1)
    is_in_earlier_draw = (earlier_stops >> at) != 0
    is_later = at > index
    return _has(cards.stock, other & 63) * (1 + is_in_earlier_draw + 2 * is_later)


@inlined
def _describe_context(
    rows: Shorts, rules: Rules, cards: Cards, talon: Talon, ahead: Prospects, face_down: int
) -> None:
    mode = ahead.mode
    draw = min(rules.draws.cards, 8) - 1
    rows[0] = _row(_RULES, (draw, min(talon.redeals, 9), int(rules.worry_back)))
    rows[1] = _row(_HIDDEN, (face_down, count(cards.covering)))
    rows[2] = _row(_DEPTH, (mode, face_down))

    size = count(talon.left)
    is_open = mode == _OPEN_STOCK and not talon.unseen  # so that the waste makes no difference
    waste_size = 0 if is_open else talon.waste_size
    sizes_in_step = (rules.draws.stops[0] << 1) | 1  # that the waste has if no card leaves it
    is_regrouped = 1 - _has(sizes_in_step, waste_size)
    rows[3] = _row(_STOCK, (mode, size, is_regrouped))
    rows[4] = _row(_AHEAD, (mode, size - waste_size, int(talon.unseen != 0)))

    taken = count(ahead.may.ever.taken)
    left_by_the_hopeful = min(size - count(ahead.hopeful.ever.taken), 3)
    pairs_left = (size - taken + 1) >> 1
    rows[5] = _row(_LEFT, (mode, left_by_the_hopeful, pairs_left))

    heads_now = count(cards.covering & ahead.now.fits)
    heads_later = count(cards.covering & ahead.may.ever.fits & ~ahead.now.fits)
    rows[6] = _row(_MOBILITY, (min(heads_now, 2), min(heads_later, 2), min(taken, 12)))
    rows[7] = _row(_HOME, (count(cards_home(cards)), 0))
