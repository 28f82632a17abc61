"""The judge in JAX. The package's judge.py has the formulas."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.nn import relu
from jax.typing import DTypeLike

from kabale._engine.klondike.master.judge import HIDDEN_SIZE, LAYERS, SAID_SIZE, X_SIZE
from kabale._engine.memory import Array
from kabale._engine.vectors import WIDTH
from training.klondike.cards import (
    LANE,
    OTHER_COLOUR,
    OWN_SUIT,
    RANK,
    TWIN_SUIT,
    Links,
    Sheets,
    Weights,
    add_up,
    fresh_matrix,
    fresh_rows,
    on_gpu,
    said_by,
)

_OF_EACH_LAYER = ("say", "say_bias", "up", "up_bias", "down")
_HEARD_FROM = {
    "twin": 16,
    "parents": 32,
    "children": 16,
    "one lower": 16,
    "one higher": 16,
    "before": 16,  # in the stock, as are the next two
    "next": 16,
    "next but one": 16,
    "all lower": 16,
    "all earlier": 16,
    "everyone": 16,
}
"""What a card says, in order: so many numbers for each card to which it is such a one."""
assert sum(_HEARD_FROM.values()) == SAID_SIZE
_IS_LOWER = (LANE[:, None] == LANE) & (RANK[:, None] > RANK)  # [a card, another]


def fresh(rng: np.random.Generator) -> Weights:
    return {
        "rows": fresh_rows(rng, WIDTH, 0.2),
        "cards": fresh_matrix(rng, WIDTH, X_SIZE, gain=2),
        "context": fresh_matrix(rng, WIDTH, X_SIZE),
        "start_bias": np.zeros(X_SIZE),
        "say": fresh_matrix(rng, LAYERS, X_SIZE, SAID_SIZE),
        "say_bias": np.zeros((LAYERS, SAID_SIZE)),
        "up": fresh_matrix(rng, LAYERS, X_SIZE + SAID_SIZE, HIDDEN_SIZE),
        "up_bias": np.zeros((LAYERS, HIDDEN_SIZE)),
        "down": fresh_matrix(rng, LAYERS, HIDDEN_SIZE, X_SIZE, gain=0.3),
        "pool": fresh_matrix(rng, X_SIZE, X_SIZE),
        "pool_bias": np.zeros(X_SIZE),
        "top": fresh_matrix(rng, X_SIZE, HIDDEN_SIZE),
        "top_bias": np.zeros(HIDDEN_SIZE),
        "query": fresh_matrix(rng, HIDDEN_SIZE, X_SIZE, gain=0.1),
        "query_bias": np.zeros(X_SIZE),
        "win": fresh_matrix(rng, HIDDEN_SIZE, gain=0.3),
    }


def _chances(weights: Weights, numbers: Array) -> tuple[jax.Array, jax.Array]:
    """For each sheet: the chance of a win if each card shows, and their mean."""
    sheets = Sheets.of(numbers)
    each = jax.nn.sigmoid(log_odds(weights, sheets, jnp.float16 if on_gpu() else jnp.float32))
    return each, (each * sheets.odds_of_showing()).sum(1)


chances = jax.jit(_chances)


def log_odds(weights: Weights, sheets: Sheets, dtype: DTypeLike) -> jax.Array:
    """Of a win, for each card being the one that shows. The cards' vectors are of `dtype`."""
    short = {name: array.astype(dtype) for name, array in weights.items()}
    present = sheets.present(dtype)
    links = Links.of(sheets)

    own = add_up(weights["rows"], sheets.rows, dtype).astype(dtype)
    context = add_up(weights["rows"], sheets.context, dtype).astype(dtype)
    x = own @ short["cards"] + (context @ short["context"] + short["start_bias"])[:, None]

    def apply_layer(x: jax.Array, layer: Weights) -> tuple[jax.Array, None]:
        h = _normalised(x) * present
        said = relu(h @ layer["say"] + layer["say_bias"]) * present
        both = jnp.concatenate([h, hear_all(said, links)], -1)
        return x + relu(both @ layer["up"] + layer["up_bias"]) @ layer["down"], None

    layers = {name: short[name] for name in _OF_EACH_LAYER}
    x, _ = jax.lax.scan(apply_layer, x, layers, unroll=on_gpu())  # a loop compiles sooner

    h = _normalised(x) * present
    each = relu(h @ short["pool"] + short["pool_bias"]) * present
    pooled = each.sum(1, dtype=jnp.float32) / 16
    top = relu(pooled @ weights["top"] + weights["top_bias"])
    query = top @ weights["query"] + weights["query_bias"]
    base = (top * weights["win"]).sum(-1, keepdims=True)
    return base + (query[:, None] * h.astype(jnp.float32)).sum(-1) / 8


def _normalised(x: jax.Array) -> jax.Array:
    full = x.astype(jnp.float32)
    return (full * jax.lax.rsqrt((full * full).mean(-1, keepdims=True) + 1e-4)).astype(x.dtype)


def _heard(said: jax.Array, links: Links, way: int = 1) -> jax.Array:
    """With `way` -1, every link is turned round."""
    ends = np.cumsum(list(_HEARD_FROM.values()))
    said_as = dict(zip(_HEARD_FROM, jnp.split(said, ends[:-1], -1), strict=True))

    def of_relatives(group: str, higher: int, *suits: int) -> jax.Array:
        return sum(said_by(said_as[group], links.relative[suit, way * higher]) for suit in suits)

    def of_neighbour(group: str, later: int) -> jax.Array:
        return said_by(said_as[group], links.in_stock[way * later])

    def of_all(group: str, is_heard: Array, scale: float) -> jax.Array:
        shares = jnp.broadcast_to(is_heard, links.is_earlier.shape).astype(said.dtype) * scale
        return (shares if way == 1 else shares.mT) @ said_as[group]

    everyone = said_as["everyone"].sum(1, keepdims=True, dtype=jnp.float32) / 16
    groups = [
        of_relatives("twin", 0, TWIN_SUIT),
        of_relatives("parents", 1, *OTHER_COLOUR),
        of_relatives("children", -1, *OTHER_COLOUR),
        of_relatives("one lower", -1, OWN_SUIT),
        of_relatives("one higher", 1, OWN_SUIT),
        of_neighbour("before", -1),
        of_neighbour("next", 1),
        of_neighbour("next but one", 2),
        of_all("all lower", _IS_LOWER, 1 / 4),
        of_all("all earlier", links.is_earlier, 1 / 8),
        jnp.broadcast_to(everyone.astype(said.dtype), said_as["everyone"].shape),
    ]
    return jnp.concatenate(groups, -1)


def _slope_of_said(links: Links, slope: jax.Array) -> tuple[jax.Array, None]:
    """Without the barrier, XLA fuses this into a sum that takes five times as long on a GPU."""
    return jax.lax.optimization_barrier(_heard(slope, links, -1)), None


hear_all = jax.custom_vjp(lambda said, links: _heard(said, links))
hear_all.defvjp(lambda said, links: (_heard(said, links), links), _slope_of_said)
