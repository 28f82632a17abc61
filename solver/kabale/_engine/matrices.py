"""Rows of numbers times a matrix, in whole numbers.

Processors multiply int16 several times as fast as floats, and all of them get the same sums. Each
row of inputs, and each column of a matrix, is scaled to a length of LENGTH and rounded. No number
then leaves int16, and by the inequality of Cauchy and Schwarz no sum of products leaves int32.
The rounding changes a result by about a ten-thousandth of its usual size.
"""

import math
from typing import Annotated

import numpy as np

from kabale._engine.compiler import inlined
from kabale._engine.memory import Array, Shorts, Singles, Struct
from kabale._engine.vectors import (
    WIDTH,
    Vector,
    as_floats,
    as_shorts,
    filled,
    load,
    paired_products,
    relu,
    store,
    total,
)

MAX_INPUTS = 320
AT_ONCE = 4
"""Rows that share each load of the weights. Arrays of rows need room for a multiple of it."""
_LENGTH = 32_000


class Strip(Struct):
    """WIDTH columns of a matrix, and their bias. A matrix is a list of strips.

    weights[pair]:  [ column 0: input 2 pair, input 2 pair + 1 | column 1: the same | ... ]
    """

    weights: Annotated[Shorts, MAX_INPUTS // 2, 2 * WIDTH]
    scales: Annotated[Singles, WIDTH]  # what 1 stands for, in each column
    bias: Annotated[Singles, WIDTH]


class Rounded(Struct):
    """A row of inputs."""

    numbers: Annotated[Shorts, MAX_INPUTS]
    scale: float  # what 1 stands for
    padding: Annotated[Singles, 14]  # to a whole cache line


def fill_strip(strip: Array, columns: Array, bias: Array) -> None:
    """For Python. `columns` has a row for each input."""
    columns = columns.astype(np.float64)
    scales = np.sqrt((columns * columns).sum(axis=0) + 1e-20) / _LENGTH
    pairs = np.rint(columns / scales).reshape(-1, 2, WIDTH)
    strip["weights"][: len(pairs)] = pairs.transpose(0, 2, 1).reshape(len(pairs), -1)
    strip["scales"][:] = scales
    strip["bias"][:] = bias


@inlined
def dot(a: Array, b: Array, size: int) -> float:
    products = filled(0.0)
    for at in range(0, size, WIDTH):
        products += load(a[at:]) * load(b[at:])
    return total(products)


@inlined
def round_rows(inputs: Array, rows: int, size: int, rounded: list[Rounded]) -> None:
    for row in range(rows):
        scale = math.sqrt(dot(inputs[row], inputs[row], size) + 1e-20) / _LENGTH
        rounded[row].scale = scale
        for at in range(0, size, WIDTH):
            store(rounded[row].numbers[at:], as_shorts(load(inputs[row][at:]) * (1 / scale)))


@inlined
def multiply(
    inputs: list[Rounded], rows: int, size: int, matrix: list[Strip], outputs: Array, has_relu: bool
) -> None:
    """The rows after the last, up to a multiple of AT_ONCE, get outputs that mean nothing."""
    for index in range(len(matrix)):
        strip = matrix[index]
        at = index * WIDTH
        for row in range(0, rows, AT_ONCE):
            sums = _sums_of_four(inputs[row:], size, strip)
            _finish(sums[0], inputs[row], strip, outputs[row][at:], has_relu)
            _finish(sums[1], inputs[row + 1], strip, outputs[row + 1][at:], has_relu)
            _finish(sums[2], inputs[row + 2], strip, outputs[row + 2][at:], has_relu)
            _finish(sums[3], inputs[row + 3], strip, outputs[row + 3][at:], has_relu)


@inlined
def _sums_of_four(
    inputs: list[Rounded], size: int, strip: Strip
) -> tuple[Vector, Vector, Vector, Vector]:
    first = paired_products(strip.weights[0], inputs[0].numbers, 0)
    second = paired_products(strip.weights[0], inputs[1].numbers, 0)
    third = paired_products(strip.weights[0], inputs[2].numbers, 0)
    fourth = paired_products(strip.weights[0], inputs[3].numbers, 0)
    for pair in range(1, size // 2):
        weights = strip.weights[pair]
        first += paired_products(weights, inputs[0].numbers, pair)
        second += paired_products(weights, inputs[1].numbers, pair)
        third += paired_products(weights, inputs[2].numbers, pair)
        fourth += paired_products(weights, inputs[3].numbers, pair)
    return first, second, third, fourth


@inlined
def _finish(sums: Vector, row: Rounded, strip: Strip, outputs: Array, has_relu: bool) -> None:
    result = as_floats(sums) * load(strip.scales) * row.scale + load(strip.bias)
    store(outputs, relu(result) if has_relu else result)
