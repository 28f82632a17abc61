"""The small net: cards, messages between related cards, then suits, then the position.

    own[c], first[c] = the two halves of the sum of its rows and the context's
    said[0][c]  = relu(first[c]);  heard(r) is the sum of its relations' said[r], each times a gate
    said[1][c]  = relu(first[c] + heard(0))
    card[c]     = relu(own[c] + heard(1))
    suit[s]     = the sum of its cards / 4;  colour and whole are means of suits
    mixed[s]    = relu(suit[s] A + colour[s] B + whole C + a)
    pooled      = the mean of mixed
    top         = relu(pooled D + d)

The log-odds of a win, if card c is the one that shows, are top.u + pooled.v + (top Q + q).card[c].
Twins and colours share their weights, so exchanging them changes nothing.
"""

from typing import Annotated

import numpy as np

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.cards import LANE
from kabale._engine.klondike.master.features import (
    CARD_ROWS,
    CONTEXT_ROWS,
    GATE,
    GATES,
    NEIGHBOURS,
    ROWS,
    STOCK_GATE,
    STOCK_LINKS,
    STOCK_ROWS,
    Description,
)
from kabale._engine.memory import Shorts, Singles, Struct
from kabale._engine.vectors import (
    WIDTH,
    Vector,
    as_floats,
    filled,
    load,
    positive_lanes,
    relu,
    store,
    total,
)

SUITS = 4
ROUNDS = 2
LARGEST_LOG_ODDS = 64.0
FIXED_ONE = 1024
"""The cards' layers add int16, in which this stands for 1."""
GATE_ONE = 2**15
"""The same, in a gate."""

# A card hears itself, its twin, its parents, its children, and the cards beside it in its suit.
_LINKS = 8
_LANE_OF_LINK = np.array([0, 32, 16, 48, 16, 48, 0, 0])
_RANK_OF_LINK = np.array([0, 0, 1, 1, -1, -1, -1, 1])
_GATE_OF_LINK = np.array([0, 1, 2, 2, 3, 3, 4, 5])


class Layers(Struct):
    """Row i of a matrix is what input i adds to the outputs."""

    of_suit: Annotated[Singles, WIDTH, WIDTH]  # A
    of_colour: Annotated[Singles, WIDTH, WIDTH]  # B
    of_whole: Annotated[Singles, WIDTH, WIDTH]  # C
    top: Annotated[Singles, WIDTH, WIDTH]  # D
    query: Annotated[Singles, WIDTH, WIDTH]  # Q
    mixed_bias: Annotated[Singles, WIDTH]  # a
    top_bias: Annotated[Singles, WIDTH]  # d
    query_bias: Annotated[Singles, WIDTH]  # q
    win_of_top: Annotated[Singles, WIDTH]  # u
    win_of_pooled: Annotated[Singles, WIDTH]  # v


class Net(Struct):
    rows: Annotated[Shorts, ROWS, 2, WIDTH]
    gates: Annotated[Shorts, ROUNDS, GATES, WIDTH]
    layers: Layers
    nothing: Annotated[Shorts, WIDTH]  # all zero


class Activations(Struct):
    """The arrays of 64 vectors are indexed by a card's bit."""

    sums: Annotated[Shorts, 64, 2, WIDTH]  # own and first
    said: Annotated[Shorts, ROUNDS, 64, WIDTH]
    card: Annotated[Singles, 64, WIDTH]
    suit: Annotated[Singles, SUITS, WIDTH]  # by its lane, so that suit s has colour s % 2
    colour: Annotated[Singles, 2, WIDTH]
    whole: Annotated[Singles, WIDTH]
    pooled: Annotated[Singles, WIDTH]
    top: Annotated[Singles, WIDTH]
    query: Annotated[Singles, WIDTH]
    chances: Annotated[Singles, WIDTH]  # by the bit of the card that shows
    speakers: int  # the cards whose `said` may not be 0
    padding: Annotated[Singles, 14]  # to a whole cache line


@kernel
def activate(net: Net, out: Activations, position: Description) -> None:
    _add_up_rows(net, out, position)
    _silence_loose_cards(net, out, position)
    _pass_messages(net, out, position)
    layers = net.layers
    for colour in range(2):
        store(out.colour[colour], (load(out.suit[colour]) + load(out.suit[colour + 2])) * 0.5)
    store(out.whole, (load(out.colour[0]) + load(out.colour[1])) * 0.5)
    shared = _apply(layers.of_whole, out.whole, load(layers.mixed_bias))
    pooled = filled(0.0)
    for colour in range(2):
        of_colour = _apply(layers.of_colour, out.colour[colour], shared)
        for suit in (colour, colour + 2):
            pooled += relu(_apply(layers.of_suit, out.suit[suit], of_colour))
    store(out.pooled, pooled * 0.25)
    store(out.top, relu(_apply(layers.top, out.pooled, load(layers.top_bias))))
    store(out.query, _apply(layers.query, out.top, load(layers.query_bias)))


@inlined
def _add_up_rows(net: Net, out: Activations, position: Description) -> None:
    own_context = first_context = load(net.nothing)
    for index in range(CONTEXT_ROWS):
        own_context += load(net.rows[position.context[index]][0])
        first_context += load(net.rows[position.context[index]][1])
    cards = position.cards
    while cards:
        bit = lowest_index(cards)
        own = own_context
        first = first_context
        rows = position.rows[bit]
        for index in range(STOCK_ROWS if (position.stock >> bit) & 1 else CARD_ROWS):
            halves = net.rows[_unsigned(rows[index])]
            own += load(halves[0])
            first += load(halves[1])
        store(out.sums[bit][0], own)
        store(out.sums[bit][1], first)
        store(out.said[0][bit], relu(first))
        cards = without_lowest(cards)


@inlined
def _unsigned(index: int) -> int:
    """An int16 that is not negative. This spares numba its test for an index from the end."""
    return index & 0x7FFF


@inlined
def _silence_loose_cards(net: Net, out: Activations, position: Description) -> None:
    silent = out.speakers & ~position.cards
    out.speakers = position.cards
    while silent:
        for round_ in range(ROUNDS):
            store(out.said[round_][lowest_index(silent)], load(net.nothing))
        silent = without_lowest(silent)


@inlined
def _pass_messages(net: Net, out: Activations, position: Description) -> None:
    for round_ in range(ROUNDS - 1):
        cards = position.cards
        while cards:
            bit = lowest_index(cards)
            heard = _heard(net, out, position, round_, bit)
            store(out.said[round_ + 1][bit], relu(load(out.sums[bit][1]) + heard))
            cards = without_lowest(cards)
    for suit in range(SUITS):
        cards = position.cards & (LANE << (16 * suit))
        summed = filled(0.0)
        while cards:
            bit = lowest_index(cards)
            heard = _heard(net, out, position, ROUNDS - 1, bit)
            card = as_floats(relu(load(out.sums[bit][0]) + heard)) * (1 / FIXED_ONE)
            store(out.card[bit], card)
            summed += card
            cards = without_lowest(cards)
        store(out.suit[suit], summed * 0.25)


@inlined
def _heard(net: Net, out: Activations, position: Description, round_: int, bit: int) -> Vector:
    """A product of int16 keeps its high half, and so the sum is doubled."""
    rows = position.rows[bit]
    half = load(net.nothing)
    for link in range(_LINKS):
        speaker = ((bit ^ _LANE_OF_LINK[link]) + _RANK_OF_LINK[link]) & 63
        gate = _unsigned(rows[GATE]) + _GATE_OF_LINK[link]
        half += load(out.said[round_][speaker]) * load(net.gates[round_][gate])
    if (position.stock >> bit) & 1:
        for link in range(STOCK_LINKS):
            speaker = rows[NEIGHBOURS + link] & 63
            gate = _unsigned(rows[STOCK_GATE]) + link
            half += load(out.said[round_][speaker]) * load(net.gates[round_][gate])
    return half + half


@inlined
def _apply(matrix: Singles, inputs: Singles, start: Vector) -> Vector:
    """Add the inputs times a matrix. After a relu many are 0, and can be passed over."""
    lanes = positive_lanes(load(inputs) * load(inputs))
    while lanes:
        start += load(matrix[lowest_index(lanes)]) * inputs[lowest_index(lanes)]
        lanes = without_lowest(lanes)
    return start


@kernel
def chance_of(layers: Layers, out: Activations, cards: int) -> float:
    """The mean over these cards, each being the one that shows. `out.chances` gets each."""
    query = load(out.query)
    of_top = load(out.top) * load(layers.win_of_top)
    of_pooled = load(out.pooled) * load(layers.win_of_pooled)
    base = total(of_top + of_pooled)
    store(out.chances, filled(-LARGEST_LOG_ODDS))
    rest = cards
    while rest:
        bit = lowest_index(rest)
        out.chances[bit] = base + total(query * load(out.card[bit]))
        rest = without_lowest(rest)
    return total(to_chances(out.chances)) / count(cards)


@inlined
def to_chances(log_odds: Singles) -> Vector:
    """In place. exp(-x) is taken as the 64th power of three terms of exp(-x / 64)."""
    for lane in range(WIDTH):
        log_odds[lane] = max(-LARGEST_LOG_ODDS, min(log_odds[lane], LARGEST_LOG_ODDS))
    small = load(log_odds) * (-1 / LARGEST_LOG_ODDS)
    power = (small * 0.5 + 1.0) * small + 1.0
    for _ in range(6):
        power = power * power
    return store(log_odds, filled(1.0) / (power + 1.0))
