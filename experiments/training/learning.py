"""Move the weights towards the lessons: AdamW on the cross-entropy. net.py names the parts."""

import math
from typing import Annotated

import numpy as np

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import entry, inlined, kernel, overwrite
from kabale._engine.klondike.master.features import (
    CARD_ROWS,
    CONTEXT_ROWS,
    GATES,
    ROWS,
    STOCK_LINKS,
    STOCK_ROWS,
    Description,
)
from kabale._engine.klondike.master.net import (
    FIXED_ONE,
    LINKS,
    ROUNDS,
    SUITS,
    Activations,
    Layers,
    Net,
    activate,
    apply,
    chance_of,
    link_of,
    nonzero,
)
from kabale._engine.memory import Array, Bytes, Floats, Singles, Struct
from kabale._engine.random import Random
from kabale._engine.vectors import WIDTH, Vector, as_floats, filled, load, store, where_positive
from training.self_play import MAX_RIVALS, Lesson, uniform

_MEAN_RATE, _SQUARE_RATE = 0.1, 0.001
_WARM_UP = 200  # steps
_SMALL_ERROR = 0.05  # a smaller one is rounded at random to this or to 0, which spares its work
GATE_ONE, _GATE_SHARE, _LAYER_SHARE = 1 << 15, 0.3, 0.2  # the last two of the learning rate
_FIRST_GATE = 2 * ROWS
_FIRST_LAYER = _FIRST_GATE + ROUNDS * GATES


class Weights(Struct):
    """Those of a `Net`, as floats."""

    rows: Annotated[Singles, ROWS, 2, WIDTH]
    gates: Annotated[Singles, ROUNDS, GATES, WIDTH]
    layers: Layers


class Learner(Struct):
    weights: Weights
    gradient: Weights
    net: Net
    backwards: Layers  # the matrices, transposed
    outputs: Annotated[list[Activations], MAX_RIVALS]
    slopes: Activations  # of the loss, by each activation before its relu
    said_slopes: Annotated[Singles, ROUNDS, 64, WIDTH]  # and after it
    first_slopes: Annotated[Singles, 64, WIDTH]
    activity: Annotated[Singles, 3, WIDTH]  # the sums of `whole`, `pooled` and `top`
    errors: Annotated[Floats, MAX_RIVALS]
    is_touched: Annotated[Bytes, ROWS]

    # Set by Python.
    batch: int  # lessons to a step
    rate: float
    decay: float
    contrast: float  # how much more the errors count by which rivals differ
    random: Random

    steps: int
    squared_errors: Annotated[Floats, 2]  # of what rivals share, and of the rest


@entry
def study(
    learner: Learner, lessons: Array, order: Array, vectors: tuple[Array, ...], fixed: Array
) -> None:
    """Take the lessons in this order. `vectors` has the weights, their gradient and Adam's two
    averages, and `fixed` the net's int16, each as rows of WIDTH."""
    for start in range(0, len(order), learner.batch):
        _transpose(learner.weights.layers, learner.backwards)
        for index in order[start : start + learner.batch]:
            _learn(learner, lessons[index])
        _step(learner, vectors, fixed)


@kernel
def _learn(learner: Learner, lesson: Lesson) -> None:
    """An error that the rivals share changes no decision, so the rest counts for more."""
    errors, common, shown = learner.errors, 0.0, lowest_index(lesson.shown)
    for rival in range(lesson.size):
        activate(learner.net, learner.outputs[rival], lesson.positions[rival])
        chance = chance_of(learner.net.layers, learner.outputs[rival], lesson.shown)
        errors[rival] = chance - (0.0002 + 0.9996 * lesson.chances[rival])
        common += errors[rival] / lesson.size
    learner.squared_errors[0] += common**2
    for rival in range(lesson.size):
        learner.squared_errors[1] += (errors[rival] - common) ** 2 / lesson.size
        error, out = common + learner.contrast * (errors[rival] - common), learner.outputs[rival]
        if abs(error) > _SMALL_ERROR * uniform(learner.random):
            error = math.copysign(max(abs(error), _SMALL_ERROR), error)
            _back_to_pooled(learner, out, shown, error)
            _back_to_suits(learner, out)
            _back_to_rows(learner, out, lesson.positions[rival], shown, error)


@kernel
def _back_to_pooled(learner: Learner, out: Activations, shown: int, error: float) -> None:
    layers, gradient, slopes = learner.weights.layers, learner.gradient.layers, learner.slopes
    _add(learner.activity[0], load(out.whole))
    _add(learner.activity[1], load(out.pooled))
    _add(learner.activity[2], load(out.top))
    _add(gradient.win_of_top, load(out.top) * error)
    _add(gradient.win_of_pooled, load(out.pooled) * error)
    _add(gradient.query_bias, store(slopes.query, load(out.card[shown]) * error))
    _add_outer(gradient.query, out.top, slopes.query)

    top = apply(learner.backwards.query, slopes.query, load(layers.win_of_top) * error)
    _add(gradient.top_bias, store(slopes.top, where_positive(load(out.top), top)))
    _add_outer(gradient.top, out.pooled, slopes.top)
    store(
        slopes.pooled, apply(learner.backwards.top, slopes.top, load(layers.win_of_pooled) * error)
    )


@kernel
def _back_to_suits(learner: Learner, out: Activations) -> None:
    """Here `slopes.colour` and `slopes.whole` are sums of `slopes.mixed`."""
    layers, backwards, slopes = learner.gradient.layers, learner.backwards, learner.slopes
    for suit in range(SUITS):
        store(slopes.mixed[suit], where_positive(load(out.mixed[suit]), load(slopes.pooled) * 0.25))
        _add_outer(layers.of_suit, out.suit[suit], slopes.mixed[suit])
    for colour in range(2):
        store(slopes.colour[colour], load(slopes.mixed[colour]) + load(slopes.mixed[colour + 2]))
        _add_outer(layers.of_colour, out.colour[colour], slopes.colour[colour])
    store(slopes.whole, load(slopes.colour[0]) + load(slopes.colour[1]))
    _add(layers.mixed_bias, load(slopes.whole))
    _add_outer(layers.of_whole, out.whole, slopes.whole)

    by_whole = apply(backwards.of_whole, slopes.whole, filled(0.0)) * 0.5
    for colour in range(2):
        by_colour = apply(backwards.of_colour, slopes.colour[colour], by_whole) * 0.5
        for suit in (colour, colour + 2):
            store(slopes.suit[suit], apply(backwards.of_suit, slopes.mixed[suit], by_colour))


@kernel
def _back_to_rows(
    learner: Learner, out: Activations, position: Description, shown: int, error: float
) -> None:
    own_slopes, first_slopes, cards = learner.slopes.card, learner.first_slopes, position.cards
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        slope = load(learner.slopes.suit[bit >> 4]) * 0.25 + load(out.query) * (
            error * (bit == shown)
        )
        store(own_slopes[bit], where_positive(load(out.card[bit]), slope))
        store(first_slopes[bit], filled(0.0))
    _back_through_gates(learner, out, position, ROUNDS - 1, own_slopes)
    for round_ in range(ROUNDS - 2, -1, -1):
        _back_through_gates(learner, out, position, round_, learner.said_slopes[round_ + 1])
    own_context = first_context = filled(0.0)
    cards = position.cards
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        rows = position.rows[bit][: STOCK_ROWS if position.stock >> bit & 1 else CARD_ROWS]
        _add_to_rows(learner, rows, load(own_slopes[bit]), load(first_slopes[bit]))
        own_context += load(own_slopes[bit])
        first_context += load(first_slopes[bit])
    _add_to_rows(learner, position.context[:CONTEXT_ROWS], own_context, first_context)


@inlined
def _back_through_gates(
    learner: Learner, out: Activations, position: Description, round_: int, hearers: Singles
) -> None:
    """Fill in this round's `said_slopes`, from the slopes of what heard it."""
    speakers, said, cards = learner.said_slopes[round_], out.said[round_], position.cards
    while cards:
        store(speakers[lowest_index(cards)], filled(0.0))
        cards = without_lowest(cards)
    cards = position.cards
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        for link in range(LINKS + STOCK_LINKS * (position.stock >> bit & 1)):
            speaker, gate = link_of(position, bit, link)
            if position.cards >> speaker & 1:
                slope = load(hearers[bit])
                _add(learner.gradient.gates[round_][gate], slope * as_floats(load(said[speaker])))
                _add(speakers[speaker], slope * load(learner.weights.gates[round_][gate]))
    cards = position.cards
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        slope = where_positive(load(said[bit]), load(speakers[bit]))
        _add(learner.first_slopes[bit], store(speakers[bit], slope))


@inlined
def _add_to_rows(learner: Learner, rows: Array, own: Vector, first: Vector) -> None:
    for row in rows:
        _add(learner.gradient.rows[row][0], own)
        learner.is_touched[row] = True
    for row in rows:
        _add(learner.gradient.rows[row][1], first)


@inlined
def _add(sums: Singles, vector: Vector) -> None:
    store(sums, load(sums) + vector)


@inlined
def _add_outer(matrix: Singles, inputs: Singles, slopes: Singles) -> None:
    vector, lanes = load(slopes), nonzero(inputs)
    while lanes:
        _add(matrix[lowest_index(lanes)], vector * inputs[lowest_index(lanes)])
        lanes = without_lowest(lanes)


@kernel
def _transpose(layers: Layers, backwards: Layers) -> None:
    for i in range(WIDTH):
        for j in range(WIDTH):
            backwards.of_suit[i][j] = layers.of_suit[j][i]
            backwards.of_colour[i][j] = layers.of_colour[j][i]
            backwards.of_whole[i][j] = layers.of_whole[j][i]
            backwards.top[i][j] = layers.top[j][i]
            backwards.query[i][j] = layers.query[j][i]


@kernel
def _step(learner: Learner, vectors: tuple[Array, ...], fixed: Array) -> None:
    """A row that the batch did not touch is left alone. Adam undoes the scale of a gate's slope."""
    learner.steps += 1
    unbias = math.sqrt(1 - (1 - _SQUARE_RATE) ** learner.steps) / (
        1 - (1 - _MEAN_RATE) ** learner.steps
    )
    rate = learner.rate * unbias * min(learner.steps / _WARM_UP, 1.0)
    weights = vectors[0]
    for index in range(len(weights)):
        if index >= _FIRST_LAYER:
            _move(vectors, index, rate * _LAYER_SHARE, learner.decay, 1e6)
        elif index >= _FIRST_GATE or learner.is_touched[index >> 1]:
            one = np.float32(FIXED_ONE if index < _FIRST_GATE else GATE_ONE)
            share = 1.0 if index < _FIRST_GATE else _GATE_SHARE
            _move(vectors, index, rate * share, learner.decay, 32_000 / float(one))
            for lane in range(WIDTH):
                fixed[index, lane] = np.int32(np.rint(weights[index, lane] * one))
    overwrite(learner.net.layers, learner.weights.layers)
    learner.is_touched[:] = False  # type: ignore[call-overload]


@inlined
def _move(vectors: tuple[Array, ...], index: int, rate: float, decay: float, most: float) -> None:
    """The small constants keep the averages away from slow, denormal numbers."""
    weights, gradient, mean, square = (
        vectors[0][index],
        vectors[1][index],
        vectors[2][index],
        vectors[3][index],
    )
    single = np.float32
    for i in range(len(weights)):
        slope, gradient[i] = gradient[i] + single(1e-15), 0
        mean[i] += single(_MEAN_RATE) * (slope - mean[i])
        square[i] += single(_SQUARE_RATE) * (slope * slope - square[i])
        change = mean[i] / math.sqrt(square[i] + single(1e-7)) + single(decay) * weights[i]
        weights[i] = min(max(weights[i] - single(rate) * change, single(-most)), single(most))
