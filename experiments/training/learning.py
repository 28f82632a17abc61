"""Move the weights towards the lessons: AdamW on the cross-entropy. net.py names the parts."""

import math
from typing import Annotated

import numpy as np

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.master.features import (
    CARD_ROWS,
    CONTEXT_ROWS,
    ROWS,
    Description,
)
from kabale._engine.klondike.master.net import (
    FIXED_ONE,
    SUITS,
    Activations,
    Layers,
    Net,
    Weights,
    activate,
    apply,
    nonzero,
    worth_of,
)
from kabale._engine.memory import Array, Floats, Singles, Struct
from kabale._engine.vectors import WIDTH, Vector, as_floats, filled, load, store, where_positive
from training.self_play import MAX_RIVALS, Lesson

_MEAN_RATE, _SQUARE_RATE = 0.1, 0.001
_WARM_UP = 200  # steps


class Learner(Struct):
    net: Net
    gradient: Weights
    backwards: Layers  # the matrices, transposed
    outputs: Annotated[list[Activations], MAX_RIVALS]
    slopes: Activations  # of the loss, by each activation before its relu
    errors: Annotated[Floats, MAX_RIVALS, 2]

    # Set by Python.
    batch: int  # lessons to a step
    rate: float
    decay: float
    contrast: float  # how much more the errors count by which rivals differ
    card_value: float

    steps: int
    squared_error: float


@entry
def study(learner: Learner, lessons: Array, order: Array, flat: tuple[Array, ...]) -> None:
    """Take the lessons in this order. `flat` has the weights, their gradient and Adam's two
    averages, each as one array."""
    for start in range(0, len(order), learner.batch):
        _refresh(learner.net)
        _transpose(learner.net.weights.layers, learner.backwards)
        for index in order[start : start + learner.batch]:
            _learn(learner, lessons[index])
        _step(learner, flat)


@kernel
def _learn(learner: Learner, lesson: Lesson) -> None:
    """An error that the rivals share changes no decision, so the rest counts for more."""
    weights, errors, common_chance, common_cards = learner.net.weights, learner.errors, 0.0, 0.0
    for rival in range(lesson.size):
        out, position = _outputs(learner, rival), _position(lesson, rival)
        activate(learner.net, out, position)
        chance, cards = worth_of(weights, out, lesson.shown)
        errors[rival][0] = chance - lesson.chances[rival]
        errors[rival][1] = (cards - lesson.cards[rival]) * learner.card_value
        common_chance += errors[rival][0] / lesson.size
        common_cards += errors[rival][1] / lesson.size
    learner.squared_error += errors[0][0] ** 2
    for rival in range(lesson.size):
        out, position = _outputs(learner, rival), _position(lesson, rival)
        chance = common_chance + learner.contrast * (errors[rival][0] - common_chance)
        cards = common_cards + learner.contrast * (errors[rival][1] - common_cards)
        _back_to_pooled(learner, out, lowest_index(lesson.shown), chance, cards)
        _back_to_suits(learner, out)
        _back_to_rows(learner, out, position, lowest_index(lesson.shown), chance)


@inlined
def _outputs(learner: Learner, rival: int) -> Activations:
    out: Activations = learner.outputs[rival]
    return out


@inlined
def _position(lesson: Lesson, rival: int) -> Description:
    position: Description = lesson.positions[rival]
    return position


@kernel
def _back_to_pooled(
    learner: Learner, out: Activations, shown: int, chance_error: float, cards_error: float
) -> None:
    weights, gradient, slopes = learner.net.weights, learner.gradient, learner.slopes
    _add(gradient.win_of_top, load(out.top) * chance_error)
    _add(gradient.win_of_pooled, load(out.pooled) * chance_error)
    _add(gradient.cards_of_top, load(out.top) * cards_error)
    store(slopes.query, as_floats(load(out.card[shown])) * (chance_error / FIXED_ONE))
    _add(gradient.query_bias, load(slopes.query))
    _add_outer(gradient.layers.query, out.top, slopes.query)

    top = load(weights.win_of_top) * chance_error + load(weights.cards_of_top) * cards_error
    top = where_positive(load(out.top), apply(learner.backwards.query, slopes.query, top))
    _add(gradient.top_bias, store(slopes.top, top))
    _add_outer(gradient.layers.top, out.pooled, slopes.top)
    pooled = load(weights.win_of_pooled) * chance_error
    store(slopes.pooled, apply(learner.backwards.top, slopes.top, pooled))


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
    _add(learner.gradient.mixed_bias, load(slopes.whole))
    _add_outer(layers.of_whole, out.whole, slopes.whole)

    by_whole = apply(backwards.of_whole, slopes.whole, filled(0.0)) * 0.5
    for colour in range(2):
        by_colour = apply(backwards.of_colour, slopes.colour[colour], by_whole) * 0.5
        for suit in (colour, colour + 2):
            store(slopes.suit[suit], apply(backwards.of_suit, slopes.mixed[suit], by_colour))


@kernel
def _back_to_rows(
    learner: Learner, out: Activations, position: Description, shown: int, chance_error: float
) -> None:
    rows, cards, context = learner.gradient.rows, position.cards, filled(0.0)
    while cards:
        bit, cards = lowest_index(cards), without_lowest(cards)
        slope = load(learner.slopes.suit[bit >> 4]) * 0.25
        if bit == shown:
            slope += load(out.query) * chance_error
        slope = where_positive(load(out.card[bit]), slope)
        context += slope
        for index in range(position.stock_rows if position.stock >> bit & 1 else CARD_ROWS):
            _add(rows[position.rows[bit][index]], slope)
    for index in range(CONTEXT_ROWS):
        _add(rows[position.context[index]], context)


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
def _step(learner: Learner, flat: tuple[Array, ...]) -> None:
    """The small constants keep the averages of unused rows away from slow, denormal numbers."""
    weights, gradient, mean, square = flat
    learner.steps += 1
    unbias = math.sqrt(1 - (1 - _SQUARE_RATE) ** learner.steps) / (
        1 - (1 - _MEAN_RATE) ** learner.steps
    )
    single = np.float32
    rate = single(learner.rate * unbias * min(learner.steps / _WARM_UP, 1.0))
    decay = single(learner.decay)
    for i in range(len(weights)):
        slope, gradient[i] = gradient[i] + single(1e-15), 0
        mean[i] += single(_MEAN_RATE) * (slope - mean[i])
        square[i] += single(_SQUARE_RATE) * (slope * slope - square[i])
        weights[i] -= rate * (mean[i] / math.sqrt(square[i] + single(1e-7)) + decay * weights[i])


@kernel
def _refresh(net: Net) -> None:
    for row in range(ROWS):
        for lane in range(WIDTH):
            net.fixed_rows[row][lane] = np.rint(net.weights.rows[row][lane] * np.float32(FIXED_ONE))
