"""Drive the compiled shuffle."""

import numpy as np
from numpy.typing import NDArray

from kabale._engine.compiler import prepare
from kabale._engine.random import Random, shuffle_decks


def shuffled(numbers: NDArray[np.uint64]) -> NDArray[np.uint8]:
    arguments = Random.new(), numbers.astype(np.int64), np.empty((len(numbers), 52), np.uint8)
    prepare(shuffle_decks, *arguments, title="the shuffle", takes="a few seconds")
    shuffle_decks(*arguments)
    return arguments[-1]
