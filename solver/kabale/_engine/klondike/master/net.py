"""The net: cards, then suits, then the position.

    card[c]   = relu(the sum of its rows and the context's)
    suit[s]   = the sum of its cards / 4;  colour and whole are means of suits
    mixed[s]  = relu(suit[s] A + colour[s] B + whole C + a)
    pooled    = the mean of mixed
    top       = relu(pooled D + d)

Twins and colours share their weights, so exchanging them changes nothing. There are two outputs:

    the log-odds of a win, if card c is the one that shows:  top.u + pooled.v + (top Q + q).card[c]
    the log-odds of the cards that a lost game will have up, as a share of 52:  top.w
"""

import math
from typing import Annotated, NamedTuple

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.cards import LANE
from kabale._engine.klondike.master.features import (
    CARD_ROWS,
    CONTEXT_ROWS,
    ROWS,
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
_LARGEST = 64.0  # log-odds
FIXED_ONE = 512
"""The first layer adds int16, in which this stands for 1. That halves the memory that it reads."""


class Layers(Struct):
    """Row i of a matrix is what input i adds to the outputs."""

    of_suit: Annotated[Singles, WIDTH, WIDTH]  # A
    of_colour: Annotated[Singles, WIDTH, WIDTH]  # B
    of_whole: Annotated[Singles, WIDTH, WIDTH]  # C
    top: Annotated[Singles, WIDTH, WIDTH]  # D
    query: Annotated[Singles, WIDTH, WIDTH]  # Q


class Weights(Struct):
    rows: Annotated[Singles, ROWS, WIDTH]
    layers: Layers
    mixed_bias: Annotated[Singles, WIDTH]  # a
    top_bias: Annotated[Singles, WIDTH]  # d
    query_bias: Annotated[Singles, WIDTH]  # q
    win_of_top: Annotated[Singles, WIDTH]  # u
    win_of_pooled: Annotated[Singles, WIDTH]  # v
    cards_of_top: Annotated[Singles, WIDTH]  # w


class Net(Struct):
    weights: Weights
    fixed_rows: Annotated[Shorts, ROWS, WIDTH]  # the rows, times FIXED_ONE
    nothing: Annotated[Shorts, WIDTH]  # all zero


class Activations(Struct):
    card: Annotated[Shorts, 64, WIDTH]  # by its bit
    suit: Annotated[Singles, SUITS, WIDTH]  # by its lane, so that suit s has colour s % 2
    colour: Annotated[Singles, 2, WIDTH]
    whole: Annotated[Singles, WIDTH]
    mixed: Annotated[Singles, SUITS, WIDTH]
    pooled: Annotated[Singles, WIDTH]
    top: Annotated[Singles, WIDTH]
    query: Annotated[Singles, WIDTH]
    log_odds: Annotated[Singles, WIDTH]  # by the bit of the card that shows


class Worth(NamedTuple):
    chance: float  # of a win
    cards: float  # the cards that lost games end with, as a share of 52, times their chance


@kernel
def activate(net: Net, out: Activations, position: Description) -> None:
    _activate_cards(net, out, position)
    weights, layers = net.weights, net.weights.layers
    for colour in range(2):
        store(out.colour[colour], (load(out.suit[colour]) + load(out.suit[colour + 2])) * 0.5)
    store(out.whole, (load(out.colour[0]) + load(out.colour[1])) * 0.5)
    shared, pooled = apply(layers.of_whole, out.whole, load(weights.mixed_bias)), filled(0.0)
    for colour in range(2):
        of_colour = apply(layers.of_colour, out.colour[colour], shared)
        for suit in (colour, colour + 2):
            pooled += store(out.mixed[suit], relu(apply(layers.of_suit, out.suit[suit], of_colour)))
    store(out.pooled, pooled * 0.25)
    store(out.top, relu(apply(layers.top, out.pooled, load(weights.top_bias))))
    store(out.query, apply(layers.query, out.top, load(weights.query_bias)))


@inlined
def _activate_cards(net: Net, out: Activations, position: Description) -> None:
    context = load(net.nothing)
    for index in range(CONTEXT_ROWS):
        context += load(net.fixed_rows[position.context[index]])
    for suit in range(SUITS):
        cards, summed = position.cards & LANE << 16 * suit, load(net.nothing)
        while cards:
            bit, cards = lowest_index(cards), without_lowest(cards)
            card, rows = context, position.rows[bit]
            for index in range(CARD_ROWS):
                card += load(net.fixed_rows[rows[index]])
            if position.stock >> bit & 1:
                for index in range(CARD_ROWS, position.stock_rows):
                    card += load(net.fixed_rows[rows[index]])
            summed += store(out.card[bit], relu(card))
        store(out.suit[suit], as_floats(summed) * (0.25 / FIXED_ONE))


@inlined
def nonzero(inputs: Singles) -> int:
    """After a relu many inputs are 0, and can be passed over."""
    return positive_lanes(load(inputs) * load(inputs))


@inlined
def apply(matrix: Singles, inputs: Singles, start: Vector) -> Vector:
    lanes = nonzero(inputs)
    while lanes:
        start += load(matrix[lowest_index(lanes)]) * inputs[lowest_index(lanes)]
        lanes = without_lowest(lanes)
    return start


@kernel
def worth_of(weights: Weights, out: Activations, cards: int) -> Worth:
    """The mean over these cards, each being the one that shows."""
    top, query, number = load(out.top), load(out.query) * (1 / FIXED_ONE), count(cards)
    base = total(top * load(weights.win_of_top) + load(out.pooled) * load(weights.win_of_pooled))
    store(out.log_odds, filled(-_LARGEST))
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        out.log_odds[bit] = base + total(query * as_floats(load(out.card[bit])))
    cards_odds = math.exp(total(top * load(weights.cards_of_top)))
    return Worth(total(_sigmoid(load(out.log_odds))) / number, cards_odds / (1 + cards_odds))


@inlined
def _sigmoid(log_odds: Vector) -> Vector:
    """exp(-x) is taken as the 64th power of three terms of exp(-x / 64)."""
    small = log_odds * (-1 / _LARGEST)
    power = (small * 0.5 + 1.0) * small + 1.0
    for _ in range(6):
        power = power * power
    return filled(1.0) / (power + 1.0)
