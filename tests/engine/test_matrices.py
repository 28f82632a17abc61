"""The judge's products in whole numbers, and its chances, which every processor must agree on."""

import numpy as np
import pytest

from kabale._engine.compiler import entry, prepare
from kabale._engine.klondike.master.features import ROWS, Description, Notes
from kabale._engine.klondike.master.judge import Hearing, judge
from kabale._engine.matrices import MAX_INPUTS, Rounded, Strip, fill_strip, multiply, round_rows
from kabale._players.nets import judge_of
from kabale._players.trained import JUDGE


@entry
def product(inputs, rounded, matrix, outputs):
    round_rows(inputs, len(inputs), MAX_INPUTS, rounded)
    multiply(rounded, len(inputs), MAX_INPUTS, matrix, outputs, False)


@pytest.mark.parametrize("kind", ["random", "parallel", "one input", "zero"])
def test_a_product_is_close_to_that_of_floats_and_never_overflows(kind):
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(MAX_INPUTS, 64))
    bias = rng.normal(size=64)
    inputs = {
        "random": rng.normal(size=(8, MAX_INPUTS)),
        "parallel": 1000 * weights.T[:8],
        "one input": np.eye(8, MAX_INPUTS),
        "zero": np.zeros((8, MAX_INPUTS)),
    }[kind].astype(np.float32, order="C")
    matrix = Strip.array(1)
    fill_strip(matrix[0], weights, bias)
    arguments = inputs, Rounded.array(8), matrix, np.zeros((8, 64), np.float32)
    prepare(product, *arguments, title="a test").call(*arguments)
    expected = inputs @ weights + bias
    assert np.abs(arguments[-1] - expected).max() < 1e-3 * np.abs(expected).max()


def test_the_judge_gives_these_very_chances():
    position = Description.new()
    position.cards = sum(1 << (16 * suit + rank) for suit in range(4) for rank in range(4, 13))
    position.rows[:] = (np.arange(position.rows.size) * 37 % ROWS).reshape(64, -1)
    position.context[:] = np.arange(len(position.context)) * 1009
    structs = judge_of(JUDGE.arrays), Hearing.new(), position, Notes.new()
    unseen = 0b111 << 5
    call = prepare(judge, *structs, unseen, title="a test").call
    call(*(np.frombuffer(each, np.uint8) for each in structs), unseen)
    assert structs[1].chances[5:8].tolist() == [
        0.7029433846473694,
        0.685470700263977,
        0.6890236735343933,
    ]
