"""The judge: a deep net that rates again the few plans that the small net likes best.

It reads the same rows as the small net. Each card that is not loose has a vector x:

    x       = (the sum of its rows) Cards + (the sum of the context's rows) Context + bias
    in each layer:
      h     = x / rms(x)
      said  = relu(h Say + bias)
      x    += relu([h, heard] Up + bias) Down
    h       = x / rms(x)
    pooled  = the sum of relu(h Pool + bias) / 16
    top     = relu(pooled Top + bias)

The log-odds of a win, if card c is the one that shows, are top.win + (top Query + bias).h[c] / 8.
`said` is twelve groups of 16 numbers, and `_hear` says from whom a card hears each group.

The judge is an entry of its own, which the master calls by its address. So a command that does not
use it neither compiles nor loads it.
"""

import math
from typing import Annotated

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.master.features import (
    CARD_ROWS,
    CONTEXT_ROWS,
    NEIGHBOURS,
    ROWS,
    STOCK_LINKS,
    STOCK_ROWS,
    Description,
    Notes,
)
from kabale._engine.klondike.master.net import LARGEST_LOG_ODDS, to_chances
from kabale._engine.matrices import AT_ONCE, Rounded, Strip, dot, multiply, round_rows
from kabale._engine.memory import Array, Ints, Singles, Struct
from kabale._engine.packed import STOCK_SIZE
from kabale._engine.vectors import WIDTH, filled, load, store

LAYERS = 6
X_SIZE = 128
SAID_SIZE = 192
HIDDEN_SIZE = 256

_GROUP = 16
_TWIN = 0
_PARENTS = 1  # and 2
_CHILDREN = 3
_ONE_LOWER = 4
_ONE_HIGHER = 5
_BESIDE_IN_STOCK = 6  # the card before, and in 7 and 8 the next two
_ALL_LOWER = 9
_ALL_EARLIER = 10
_EVERYONE = 11

_SEATS = 52
_SILENT = _SEATS  # the seat of every loose card, whose `said` is always 0
assert _SEATS % AT_ONCE == 0


class Layer(Struct):
    say: Annotated[list[Strip], SAID_SIZE // WIDTH]
    up: Annotated[list[Strip], HIDDEN_SIZE // WIDTH]
    down: Annotated[list[Strip], X_SIZE // WIDTH]


class Judge(Struct):
    """Its weights, which all threads share."""

    rows: Annotated[Singles, ROWS, WIDTH]
    start: Annotated[list[Strip], X_SIZE // WIDTH]  # Cards, and then Context
    layers: Annotated[list[Layer], LAYERS]
    pool: Annotated[list[Strip], X_SIZE // WIDTH]
    top: Annotated[list[Strip], HIDDEN_SIZE // WIDTH]
    query: Annotated[list[Strip], X_SIZE // WIDTH]
    win: Annotated[Singles, HIDDEN_SIZE]


class Hearing(Struct):
    """Room to work in. The cards that are not loose have *seats* from 0, in order of their bits."""

    x: Annotated[Singles, _SEATS, X_SIZE]
    both: Annotated[Singles, _SEATS, X_SIZE + SAID_SIZE]  # h, and then what is heard
    said: Annotated[Singles, _SEATS + 1, SAID_SIZE]
    hidden: Annotated[Singles, _SEATS, HIDDEN_SIZE]
    change: Annotated[Singles, _SEATS, X_SIZE]
    rounded: Annotated[list[Rounded], _SEATS]
    sums: Annotated[Singles, WIDTH]
    chances: Annotated[Singles, WIDTH]  # the result, by the bit of the card that shows
    seat: Annotated[Ints, 64]  # by a card's bit


@entry
def judge(net: Judge, room: Hearing, position: Description, notes: Notes, unseen: int) -> int:
    """Fill `room.chances`: for each unseen card, the chance of a win if that one shows."""
    cards = _read_rows(net, room, position)
    _times(room, room.both, cards, 2 * WIDTH, net.start, room.x, False)
    for index in range(LAYERS):
        _apply_layer(net.layers[index], room, position, notes, cards)
    _normalise(room, cards)
    _pool(net, room, cards)
    _times(room, room.x, 1, X_SIZE, net.top, room.hidden, True)
    _times(room, room.hidden, 1, HIDDEN_SIZE, net.query, room.change, False)

    base = dot(room.hidden[0], net.win, HIDDEN_SIZE)
    store(room.chances, filled(-LARGEST_LOG_ODDS))
    while unseen:
        bit = lowest_index(unseen)
        room.chances[bit] = base + dot(room.change[0], room.both[room.seat[bit]], X_SIZE) / 8
        unseen = without_lowest(unseen)
    to_chances(room.chances)
    return 0


@inlined
def _read_rows(net: Judge, room: Hearing, position: Description) -> int:
    """Seat the cards, put each one's rows and the context's in `both`, and count them."""
    context = filled(0.0)
    for index in range(CONTEXT_ROWS):
        context += load(net.rows[position.context[index]])
    seat = 0
    for bit in range(64):
        if not (position.cards >> bit) & 1:
            room.seat[bit] = _SILENT
            continue
        own = filled(0.0)
        for index in range(STOCK_ROWS if (position.stock >> bit) & 1 else CARD_ROWS):
            own += load(net.rows[position.rows[bit][index]])
        store(room.both[seat], own)
        store(room.both[seat][WIDTH:], context)
        room.seat[bit] = seat
        seat += 1
    return seat


@inlined
def _apply_layer(
    layer: Layer, room: Hearing, position: Description, notes: Notes, cards: int
) -> None:
    _normalise(room, cards)
    _times(room, room.both, cards, X_SIZE, layer.say, room.said, True)
    _hear(room, position, notes)
    _times(room, room.both, cards, X_SIZE + SAID_SIZE, layer.up, room.hidden, True)
    _times(room, room.hidden, cards, HIDDEN_SIZE, layer.down, room.change, False)
    for seat in range(cards):
        for at in range(0, X_SIZE, WIDTH):
            store(room.x[seat][at:], load(room.x[seat][at:]) + load(room.change[seat][at:]))


@inlined
def _pool(net: Judge, room: Hearing, cards: int) -> None:
    """`pooled` takes the place of the first card's x."""
    _times(room, room.both, cards, X_SIZE, net.pool, room.change, True)
    for at in range(0, X_SIZE, WIDTH):
        pooled = filled(0.0)
        for seat in range(cards):
            pooled += load(room.change[seat][at:])
        store(room.x[0][at:], pooled * (1 / 16))


@kernel
def _normalise(room: Hearing, cards: int) -> None:
    for seat in range(cards):
        scale = 1 / math.sqrt(dot(room.x[seat], room.x[seat], X_SIZE) / X_SIZE + 1e-4)
        for at in range(0, X_SIZE, WIDTH):
            store(room.both[seat][at:], load(room.x[seat][at:]) * scale)


@kernel
def _times(
    room: Hearing,
    inputs: Array,
    cards: int,
    size: int,
    matrix: Array,
    outputs: Array,
    has_relu: bool,
) -> None:
    """For the first cards: their first `size` inputs, times a matrix."""
    round_rows(inputs, cards, size, room.rounded)
    multiply(room.rounded, cards, size, matrix, outputs, has_relu)


@kernel
def _hear(room: Hearing, position: Description, notes: Notes) -> None:
    cards = position.cards
    while cards:
        _hear_relations(room, position, lowest_index(cards))
        cards = without_lowest(cards)

    for ace in range(0, 64, 16):
        store(room.sums, filled(0.0))
        for bit in range(ace, ace + 13):
            _pass_on(room, _ALL_LOWER, bit, 1 / 4)

    if position.stock:
        store(room.sums, filled(0.0))
        for index in range(STOCK_SIZE):
            _pass_on(room, _ALL_EARLIER, notes.bit_at[index + 1], 1 / 8)

    _hear_everyone(room, count(position.cards))


@inlined
def _hear_relations(room: Hearing, position: Description, bit: int) -> None:
    heard = room.both[room.seat[bit]][X_SIZE:]
    for at in range(0, SAID_SIZE, WIDTH):
        store(heard[at:], filled(0.0))
    _listen(room, heard, _TWIN, bit ^ 32)
    for other_colour in (bit ^ 16, bit ^ 48):
        _listen(room, heard, _PARENTS, other_colour + 1)
        _listen(room, heard, _PARENTS + 1, other_colour + 1)
        _listen(room, heard, _CHILDREN, other_colour - 1)
    _listen(room, heard, _ONE_LOWER, bit - 1)
    _listen(room, heard, _ONE_HIGHER, bit + 1)
    if (position.stock >> bit) & 1:
        for link in range(STOCK_LINKS):
            _listen(room, heard, _BESIDE_IN_STOCK + link, position.rows[bit][NEIGHBOURS + link])


@inlined
def _listen(room: Hearing, heard: Array, group: int, speaker: int) -> None:
    said = room.said[room.seat[speaker & 63]]
    for lane in range(_GROUP):
        heard[group * _GROUP + lane] += said[group * _GROUP + lane]


@inlined
def _pass_on(room: Hearing, group: int, bit: int, scale: float) -> None:
    """A card hears the running sum of those before it, and adds what it says itself."""
    seat = room.seat[bit]
    if seat == _SILENT:
        return
    for lane in range(_GROUP):
        room.both[seat][X_SIZE + group * _GROUP + lane] = room.sums[lane] * scale
        room.sums[lane] += room.said[seat][group * _GROUP + lane]


@inlined
def _hear_everyone(room: Hearing, cards: int) -> None:
    """That group ends the last vector of `said`."""
    summed = filled(0.0)
    for seat in range(cards):
        summed += load(room.said[seat][SAID_SIZE - WIDTH :])
    store(room.sums, summed * (1 / 16))
    for seat in range(cards):
        for lane in range(_GROUP):
            room.both[seat][X_SIZE + _EVERYONE * _GROUP + lane] = room.sums[WIDTH - _GROUP + lane]
