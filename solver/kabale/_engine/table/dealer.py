"""A game in progress: a table, and the dealer, who alone has the other cards."""

from typing import Annotated

from kabale._engine.bits import count, extract, lowest_index, widened, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, NO_LIMIT, PackedPosition, Rules
from kabale._engine.table.moves import TURN, make
from kabale._engine.table.table import (
    CARDS,
    FIRST_BLANK,
    FIRST_IN_TALON,
    NO_BLANK,
    NOWHERE,
    NUMBERS,
    Table,
    blank_to_show,
    mask_of,
    number_in,
    put,
    put_in_talon,
    show,
)

MAX_GAME_LENGTH = 1536  # 31 passes at draw 1, and more moves of cards than a sane game has


class Dealer(Struct):
    faces: Annotated[Bytes, NUMBERS]  # the card that each blank is; a card is itself


class Game(Struct):
    table: Table
    dealer: Dealer
    known: Dealer  # what the player knows of the face-down cards; any other blank is itself
    played: Annotated[Ints, MAX_GAME_LENGTH]
    length: int


@kernel
def lay_out(rules: Rules, game: Game, packed: PackedPosition) -> None:
    """A blank depends on its place alone, so equal views give equal tables."""
    table = game.table
    index = 0
    game.length = 0
    table.home = ALL_CARDS
    table.drawn = 0
    table.unbuilt = table.covering = table.bottoms = 0
    table.column_of[:] = NOWHERE  # type: ignore[call-overload]
    for card in range(CARDS):
        game.dealer.faces[card] = card
    for column in range(COLUMNS):
        table.heights[column] = table.shown[column] = table.ends[column] = 0
        table.face_down[column] = packed.face_down[column]
        for row in range(packed.heights[column]):
            blank = FIRST_BLANK + COLUMNS * row + column
            card = widened(packed.cards[index])
            is_seen = row >= table.face_down[column]
            put(rules, table, column, _dealt(game, card, blank, is_seen))
            if packed.known >> (packed.talon_size + index) & 1:
                game.known.faces[blank] = card
            index += 1
    table.left = (1 << packed.talon_size) - 1
    table.waste_size = packed.waste_size
    table.redeals = packed.redeals_left
    table.unseen = table.left & ~packed.known
    for place in range(packed.talon_size):
        card = widened(packed.cards[index + place])
        is_seen = packed.known >> place & 1 != 0
        put_in_talon(table, place, _dealt(game, card, FIRST_IN_TALON + place, is_seen))


@inlined
def _dealt(game: Game, card: int, blank: int, is_seen: bool) -> int:
    """What the player gets for a card."""
    game.table.home &= ~mask_of(card)
    if not is_seen:
        game.dealer.faces[blank] = card
        game.known.faces[blank] = blank
    return card if is_seen else blank


@inlined
def play(rules: Rules, game: Game, word: int) -> bool:
    """Make a move for real, and say whether it was the turn or turned up a card."""
    game.played[game.length] = word
    game.length += 1
    shows = make(rules, game.table, word)
    if shows:
        show_all(rules, game.table, game.dealer)
    return shows


@kernel
def show_all(rules: Rules, table: Table, dealer: Dealer) -> None:
    blank = blank_to_show(table)
    while blank != NO_BLANK:
        show(rules, table, blank, widened(dealer.faces[blank]))
        blank = blank_to_show(table)


@inlined
def look_through_stock(rules: Rules, game: Game) -> None:
    """With unlimited passes and no waste, that costs nothing."""
    is_free = rules.has_stock and game.table.redeals == NO_LIMIT and not game.table.waste_size
    while is_free and game.table.unseen:
        play(rules, game, TURN)


@inlined
def pack_into(packed: PackedPosition, table: Table, dealer: Dealer) -> None:
    """The position that a table is, if the dealer is right."""
    index = 0
    places = table.left
    for column in range(COLUMNS):
        packed.heights[column] = table.heights[column]
        packed.face_down[column] = table.face_down[column]
        for row in range(table.heights[column]):
            packed.cards[index] = dealer.faces[number_in(table, column, row)]
            index += 1
    packed.talon_size = count(places)
    packed.waste_size = table.waste_size
    packed.redeals_left = table.redeals
    packed.known = extract(~table.unseen, places)
    while places:
        packed.cards[index] = dealer.faces[table.talon[lowest_index(places)]]
        index += 1
        places = without_lowest(places)
