"""The moves on offer. A move that could be taken back comes only with one that makes use of it.

So no game goes round in circles. Each move turns up a card, or takes one from the stock or the
reserve, or uses up part of a pass. Or else it leaves those as they are, and brings a card home; or
leaves that too, and builds a card that was unbuilt, or takes an unbuilt one to a column's bottom.

`worry_freely` widens the offer for the aimless players, and stops their circles in another way.
"""

from typing import Annotated

from kabale._engine.bits import highest_index, lowest, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.cards import accepting
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import COLUMNS, NO_LIMIT, Rules
from kabale._engine.table.moves import (
    TURN,
    Masks,
    Move,
    Moves,
    add,
    add_each,
    add_returns,
    fillers,
    may_turn,
    move_of,
    returning,
    rising,
    word_of,
)
from kabale._engine.table.table import NOWHERE, Table, card_in, children, end_of, locate

MAX_ON_OFFER = 96
_MAX_HOMES = 128


@inlined
def list_offer(rules: Rules, table: Table, masks: Masks, offer: Moves) -> None:
    offer.length = 0
    add_each(offer, rising(rules, masks) & (masks.ends | masks.in_reach), True, NOWHERE, 0)
    covered = rising(rules, masks) & masks.shown & ~masks.ends
    at_hand = masks.unbuilt | masks.in_reach | children(rules, covered) & masks.shown
    columns = _columns_for(rules, table, masks, at_hand | returning(rules, masks))
    while columns:
        column = highest_index(columns)
        end = end_of(table, column)
        columns ^= 1 << column
        wanted = children(rules, end) if end else fillers(rules, masks)
        add_each(offer, wanted & (masks.unbuilt | masks.in_reach), False, column, 0)
        if wanted & children(rules, covered):
            _add_splits(table, offer, covered, wanted, column)
        if wanted & returning(rules, masks):
            _add_worries(rules, offer, wanted & returning(rules, masks), masks.covering, column)
    is_idle = rules.has_stock and not table.unseen and table.redeals == NO_LIMIT
    if not is_idle and may_turn(rules, table, masks):
        add(offer, TURN)


@inlined
def _columns_for(rules: Rules, table: Table, masks: Masks, cards: int) -> int:
    """A bit for each column that takes one of these. Of several spaces, only the last counts."""
    hosts = masks.hosts & (cards << 1 if rules.by_suit else accepting(cards))
    columns = spaces = 0
    for column in range(COLUMNS):
        columns |= (end_of(table, column) & hosts != 0) << column
        spaces |= (table.heights[column] == 0) << column
    return columns | 1 << highest_index(spaces) if cards & fillers(rules, masks) else columns


@kernel
def _add_splits(table: Table, offer: Moves, covered: int, wanted: int, target: int) -> None:
    """Part of a run moves, so that the card under it can go up."""
    while covered:
        card, covered = lowest(covered), without_lowest(covered)
        column, row = locate(table, card)
        if card_in(table, column, row + 1) & wanted:
            add(offer, word_of(Move(card, True, target, 0)))


@inlined
def _add_worries(rules: Rules, offer: Moves, cards: int, covering: int, target: int) -> None:
    """A card comes back from its foundation, to take one that covers a face-down card."""
    while cards:
        worried, cards = lowest(cards), without_lowest(cards)
        add_each(offer, children(rules, worried) & covering, False, target, worried)


class Trail(Struct):
    """How the foundations have stood since the last turn, or the last first move of a card."""

    moved: int  # the cards that have moved in this game
    homes: Annotated[Ints, _MAX_HOMES]
    length: int


@inlined
def extend(trail: Trail, home: int, word: int) -> None:
    """Note a move, and the foundations from which it is made."""
    card = move_of(word).card
    if not card & trail.moved:
        trail.moved |= card
        trail.length = 0
    elif trail.length < _MAX_HOMES:
        trail.homes[trail.length] = home
        trail.length += 1


@inlined
def worry_freely(rules: Rules, table: Table, masks: Masks, trail: Trail, offer: Moves) -> None:
    """Let any card come back as a move of its own, but none go down or up to a home on the trail.

    Once the trail is full, the offer is the usual one again.
    """
    if trail.length == _MAX_HOMES:
        return
    listed = offer.length
    offer.length = 0
    for index in range(listed):
        card, goes_up, _, worried = move_of(offer.words[index])
        if not (worried or (goes_up and _is_on(trail, masks.home | card))):
            add(offer, offer.words[index])
    cards = returning(rules, masks) & (children(rules, masks.hosts) | fillers(rules, masks))
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        if not _is_on(trail, masks.home ^ card):
            add_returns(offer, card, highest_index(_columns_for(rules, table, masks, card)))


@inlined
def _is_on(trail: Trail, home: int) -> bool:
    for index in range(trail.length):
        if trail.homes[index] == home:
            return True
    return False
