"""The moves of the rules. Making one stops when a card is about to show.

    a move:  [ goes up: 1 bit | target: 3 | the worried card's bit: 6 | the card's bit: 6 ]

Bit 15, which is no card, stands for none.
"""

from typing import Annotated, NamedTuple

from kabale._engine.bits import count, lowest, lowest_index, widened, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.cards import ALL_CARDS, KINGS, foundation_tops, next_up, suit_of
from kabale._engine.klondike.view import Talon, can_turn, playable, taken, top_of_waste, turned
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import COLUMNS, NO_LIMIT, Rules
from kabale._engine.table.table import (
    CARDS,
    NOWHERE,
    Table,
    carry,
    children,
    end_of,
    locate,
    mask_of,
    number_of,
    put,
    send_home,
    set_talon,
    settle,
    talon_of,
)

NO_CARD = 15
CARD_BITS = 6
TARGET_BITS = 3
TURN = (NOWHERE << CARD_BITS | NO_CARD) << CARD_BITS | NO_CARD
"""The move that draws, redeals, or deals the reserve."""
MAX_LEGAL_MOVES = CARDS * COLUMNS


class Move(NamedTuple):
    """A move's word, taken apart. The offer has some double moves, which the rules do not."""

    card: int
    goes_up: bool
    target: int  # the column that gets the card or, if that goes up, the run that lay on it
    worried: int  # a card that comes back from its foundation: this one, or one for it to lie on


class Moves(Struct):
    words: Annotated[Ints, MAX_LEGAL_MOVES]
    length: int


class Masks(NamedTuple):
    """The sets of cards that decide what can move."""

    shown: int
    ends: int
    hosts: int  # the ends that can take a card from another column
    unbuilt: int
    covering: int  # those that lie on a face-down card
    bottoms: int
    in_reach: int  # of the stock
    home: int
    spaces: int  # a count, as is the next
    face_down: int


@inlined
def word_of(move: Move) -> int:
    worried = lowest_index(move.worried) if move.worried else NO_CARD
    word = (move.goes_up << TARGET_BITS | move.target) << CARD_BITS | worried
    return word << CARD_BITS | lowest_index(move.card)


@inlined
def move_of(word: int) -> Move:
    card = word & 63
    worried = word >> CARD_BITS & 63
    rest = word >> (2 * CARD_BITS)
    return Move(1 << card & ALL_CARDS, rest > NOWHERE, rest & NOWHERE, 1 << worried & ALL_CARDS)


@inlined
def masks_of(rules: Rules, table: Table) -> Masks:
    shown = ends = hosts = 0
    spaces = face_down = 0
    for column in range(COLUMNS):
        shown |= table.shown[column]
        ends |= end_of(table, column)
        spaces += table.heights[column] == 0
        face_down += table.face_down[column]
    if rules.has_stock:  # every column is then a run, which cannot hold what its end needs
        hosts = ends
        reach = in_reach(rules, table, talon_of(table))
    else:
        reach = 0
        for column in range(COLUMNS):
            hosts |= as_host(rules, end_of(table, column), table.shown[column])
    unbuilt = table.unbuilt
    covering = table.covering
    bottoms = table.bottoms
    home = table.home
    return Masks(shown, ends, hosts, unbuilt, covering, bottoms, reach, home, spaces, face_down)


@inlined
def with_reach(masks: Masks, cards: int) -> Masks:
    shown, ends, hosts, unbuilt, covering, bottoms, _, home, spaces, face_down = masks
    return Masks(shown, ends, hosts, unbuilt, covering, bottoms, cards, home, spaces, face_down)


@inlined
def as_host(rules: Rules, end: int, shown: int) -> int:
    """A column's end, unless the card that it needs lies in the same column."""
    return 0 if children(rules, end) & shown else end


@inlined
def in_reach(rules: Rules, table: Table, talon: Talon) -> int:
    """With limited passes only the top of the waste, since a draw then costs something."""
    if talon.redeals != NO_LIMIT:
        return cards_at(table, top_of_waste(talon))
    return cards_at(table, playable(rules.draws, talon, False))


@inlined
def cards_at(table: Table, places: int) -> int:
    cards = 0
    while places:
        cards |= mask_of(table.talon[lowest_index(places)])
        places = without_lowest(places)
    return cards


@inlined
def fillers(rules: Rules, masks: Masks) -> int:
    """The cards that a space would take, without those that would only shift a whole column."""
    return (ALL_CARDS if rules.any_on_space else KINGS) & ~masks.bottoms if masks.spaces else 0


@inlined
def rising(rules: Rules, masks: Masks) -> int:
    return next_up(masks.home) if rules.has_foundations else 0


@inlined
def returning(rules: Rules, masks: Masks) -> int:
    return foundation_tops(masks.home) if rules.worry_back else 0


@inlined
def movable(rules: Rules, masks: Masks) -> int:
    """The cards that can be built, fill a space or go up, with no other card's move first."""
    wanted = children(rules, masks.hosts) | fillers(rules, masks)
    to_columns = (masks.unbuilt | masks.in_reach) & wanted
    return to_columns | (masks.ends | masks.in_reach) & rising(rules, masks)


@inlined
def may_turn(rules: Rules, table: Table, masks: Masks) -> bool:
    if rules.has_stock:
        return can_turn(talon_of(table))
    can_move = movable(rules, masks) | fillers(rules, masks) & masks.shown
    return table.left != 0 and not (rules.only_when_stuck and can_move)


@kernel
def list_legal_moves(rules: Rules, table: Table, moves: Moves) -> None:
    """Column by column, each in the order of the deck; then those that go up; then the turn."""
    masks = masks_of(rules, table)
    moves.length = 0
    on_waste = cards_at(table, top_of_waste(talon_of(table)))
    for column in range(COLUMNS):
        wanted = ALL_CARDS if rules.any_on_space else KINGS
        if table.heights[column]:
            wanted = children(rules, end_of(table, column) & masks.hosts)
        for ace in range(0, CARDS, 13):
            cards = wanted & suit_of(mask_of(ace))
            add_each(moves, cards & (masks.shown | on_waste), False, column, 0)
            add_returns(moves, cards & returning(rules, masks), column)
    add_each(moves, rising(rules, masks) & (masks.ends | on_waste), True, NOWHERE, 0)
    if may_turn(rules, table, masks):
        add(moves, TURN)


@inlined
def add(moves: Moves, word: int) -> None:
    moves.words[moves.length] = word
    moves.length += 1


@inlined
def add_each(moves: Moves, cards: int, goes_up: bool, target: int, worried: int) -> None:
    while cards:
        add(moves, word_of(Move(lowest(cards), goes_up, target, worried)))
        cards = without_lowest(cards)


@inlined
def add_returns(moves: Moves, cards: int, target: int) -> None:
    """Each of these comes back from its foundation."""
    while cards:
        add(moves, word_of(Move(lowest(cards), False, target, lowest(cards))))
        cards = without_lowest(cards)


@kernel
def make(rules: Rules, table: Table, word: int) -> bool:
    """Make a move, and say whether it is the turn or turns up a card. The caller shows those."""
    if word == TURN:
        _turn(rules, table)
        return True
    card, goes_up, target, worried = move_of(word)
    source, row = locate(table, card)
    if worried:
        table.home &= ~worried
        put(rules, table, target, number_of(worried))
    if source == NOWHERE:
        if not worried:
            return _play_from_stock(rules, table, card, row, target)
        return False
    if target != NOWHERE:
        carry(rules, table, source, row + goes_up, target)
    if goes_up:
        send_home(table, source, card)
    turns_up = settle(rules, table, source)
    if not rules.has_foundations:
        turns_up |= settle(rules, table, target)
    return turns_up


@inlined
def _play_from_stock(rules: Rules, table: Table, card: int, place: int, target: int) -> bool:
    """The card under it shows, if that was drawn unseen."""
    after = taken(rules.draws, talon_of(table), 1 << place)
    left, waste_size, redeals, unseen = after
    shown = unseen & top_of_waste(after)
    table.left, table.waste_size, table.redeals = left, waste_size, redeals
    table.unseen = unseen ^ shown
    table.drawn |= shown
    if target == NOWHERE:
        table.home |= card
    else:
        put(rules, table, target, number_of(card))
    return shown != 0


@inlined
def _turn(rules: Rules, table: Table) -> None:
    if rules.has_stock:
        set_talon(table, turned(rules.draws, talon_of(table)))
        return
    for column in range(count(table.left)):
        put(rules, table, column, widened(table.talon[column]))
        settle(rules, table, column)
    table.left = table.unseen = 0
