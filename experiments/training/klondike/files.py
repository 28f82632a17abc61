"""The weights as named floats, for a checkpoint, and as the package ships them.

`_players/nets.py` reads the shipped files, and says what they hold.
"""

import numpy as np

from kabale._engine.klondike.master.judge import LAYERS
from kabale._engine.klondike.master.net import FIXED_ONE, GATE_ONE, Layers
from kabale._engine.memory import Array, dtype_of
from kabale._engine.vectors import WIDTH
from training.klondike.cards import Weights
from training.klondike.learner import Nets


def named(nets: Nets) -> dict[str, Array]:
    """The same arrays, with names such as "judge.rows"."""
    return {f"{net}.{name}": array for net in nets for name, array in nets[net].items()}


def shipped_small_net(weights: Weights) -> dict[str, Array]:
    weights = {name: np.asarray(array) for name, array in weights.items()}
    layers = [weights[name].ravel() for name in dtype_of(Layers).names or ()]
    return {
        "rows": np.rint(weights["rows"] * FIXED_ONE).astype(np.int16).reshape(-1, 2, WIDTH),
        "gates": np.rint(weights["gates"] * GATE_ONE).astype(np.int16),
        "layers": np.concatenate(layers).astype(np.float32),
    }


def shipped_judge(weights: Weights) -> dict[str, Array]:
    weights = {name: np.asarray(array) for name, array in weights.items()}
    start = np.vstack([weights["cards"], weights["context"]])
    parts = [weights["rows"], _strips(start, weights["start_bias"])]
    for layer in range(LAYERS):
        parts.append(_strips(weights["say"][layer], weights["say_bias"][layer]))
        parts.append(_strips(weights["up"][layer], weights["up_bias"][layer]))
        parts.append(_strips(weights["down"][layer], 0))
    for name in ("pool", "top", "query"):
        parts.append(_strips(weights[name], weights[f"{name}_bias"]))
    parts.append(weights["win"])
    return {"weights": np.concatenate([part.ravel() for part in parts]).astype(np.float16)}


def _strips(matrix: Array, bias: Array) -> Array:
    rows = np.vstack([matrix, np.broadcast_to(bias, matrix.shape[1])])
    return rows.reshape(len(rows), -1, WIDTH).transpose(1, 0, 2)
