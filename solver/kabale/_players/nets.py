"""From the files of Klondike's two nets to the structs that their kernels read."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kabale._engine.klondike.master.judge import HIDDEN_SIZE, SAID_SIZE, X_SIZE, Judge
from kabale._engine.klondike.master.net import Net
from kabale._engine.matrices import fill_strip
from kabale._engine.memory import Array
from kabale._engine.vectors import WIDTH


def set_net(net: Net, arrays: Mapping[str, Array]) -> None:
    """`rows` and `gates` are the fields of that name. `layers` has those of `Layers`, in order."""
    record: Any = net
    record.rows[:] = arrays["rows"]
    record.gates[:] = arrays["gates"]
    supply = _Supply(arrays["layers"])
    for name in record.layers.dtype.names:
        record.layers[name][:] = supply.take(*record.layers[name].shape)


def judge_of(arrays: Mapping[str, Array]) -> Any:
    """`weights` has the fields of `Judge`, in order.

    A matrix comes strip by strip, each with a row for every input and then one for the bias.
    """
    judge: Any = Judge.new()
    supply = _Supply(arrays["weights"])

    def fill(matrix: Array, inputs: int) -> None:
        for strip in matrix:
            fill_strip(strip, supply.take(inputs, WIDTH), supply.take(WIDTH))

    judge.rows[:] = supply.take(*judge.rows.shape)
    fill(judge["start"], 2 * WIDTH)
    for layer in judge["layers"]:
        fill(layer["say"], X_SIZE)
        fill(layer["up"], X_SIZE + SAID_SIZE)
        fill(layer["down"], HIDDEN_SIZE)
    fill(judge["pool"], X_SIZE)
    fill(judge["top"], X_SIZE)
    fill(judge["query"], HIDDEN_SIZE)
    judge.win[:] = supply.take(HIDDEN_SIZE)
    return judge


class _Supply:
    """Hands out the numbers of one long array, from its start."""

    def __init__(self, numbers: Array) -> None:
        self._rest = numbers

    def take(self, *shape: int) -> Array:
        taken, self._rest = np.split(self._rest, [np.prod(shape)])
        return taken.reshape(shape)
