"""The small net in JAX. The package's net.py has the formulas."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.nn import one_hot, relu
from jax.typing import DTypeLike

from kabale._engine.klondike.master.features import FIRST_STOCK_GATE, GATES, RELATIONS, STOCK_LINKS
from kabale._engine.klondike.master.net import ROUNDS
from kabale._engine.vectors import WIDTH
from training.klondike.cards import (
    OTHER_COLOUR,
    OWN_SUIT,
    TWIN_SUIT,
    Links,
    Sheets,
    Weights,
    add_up,
    fresh_matrix,
    fresh_rows,
    hear,
)

# The kernel's int16 hold a sum of up to 32, and a gate of less than 1.
LARGEST_GATE = 0.97
_SAFE_SUM = 14


def fresh(rng: np.random.Generator) -> Weights:
    return {
        "rows": fresh_rows(rng, 2 * WIDTH, 0.1),
        "gates": rng.normal(0, 0.1, (ROUNDS, GATES, WIDTH)),
        "of_suit": fresh_matrix(rng, WIDTH, WIDTH),
        "of_colour": fresh_matrix(rng, WIDTH, WIDTH, gain=0.5),
        "of_whole": fresh_matrix(rng, WIDTH, WIDTH, gain=0.5),
        "top": fresh_matrix(rng, WIDTH, WIDTH, gain=1.4),
        "query": fresh_matrix(rng, WIDTH, WIDTH, gain=0.1),
        "mixed_bias": np.zeros(WIDTH),
        "top_bias": np.zeros(WIDTH),
        "query_bias": fresh_matrix(rng, WIDTH, gain=0.8),
        "win_of_top": fresh_matrix(rng, WIDTH, gain=1.2),
        "win_of_pooled": fresh_matrix(rng, WIDTH, gain=1.6),
    }


def log_odds(weights: Weights, sheets: Sheets, dtype: DTypeLike) -> tuple[jax.Array, jax.Array]:
    """As the judge's. Also the *excess*: the squares of how far the cards' sums are past safety."""
    present = sheets.present(dtype)
    links = Links.of(sheets)
    first_gates, second_gates = weights["gates"].astype(dtype)

    context = add_up(weights["rows"], sheets.context, dtype)
    sums = (add_up(weights["rows"], sheets.rows, dtype) + context[:, None]).astype(dtype)
    own, first = jnp.split(sums, 2, -1)
    second = first + _heard(relu(first) * present, first_gates, sheets, links)
    last = own + _heard(relu(second) * present, second_gates, sheets, links)
    card = (relu(last) * present).astype(jnp.float32)

    every_sum = (each.astype(jnp.float32) for each in (sums, second, last))
    excess = sum((relu(abs(each) - _SAFE_SUM) ** 2 * present).sum() for each in every_sum)
    return _from_cards(weights, card), excess


def _heard(said: jax.Array, gates: jax.Array, sheets: Sheets, links: Links) -> jax.Array:
    def of_relatives(higher: int, *suits: int) -> jax.Array:
        relative = links.relative
        return sum(hear(said, relative[suit, higher], relative[suit, -higher]) for suit in suits)

    def of_neighbour(later: int) -> jax.Array:
        return hear(said, links.in_stock[later], links.in_stock[-later])

    voices = [
        said,
        of_relatives(0, TWIN_SUIT),
        of_relatives(1, *OTHER_COLOUR),
        of_relatives(-1, *OTHER_COLOUR),
        of_relatives(-1, OWN_SUIT),
        of_relatives(1, OWN_SUIT),
        of_neighbour(-1),
        of_neighbour(1),
        of_neighbour(2),
    ]
    gate_of_each = [
        *_gates_from(gates[:FIRST_STOCK_GATE], sheets.gate, RELATIONS),
        *_gates_from(gates[FIRST_STOCK_GATE:], sheets.stock_gate - FIRST_STOCK_GATE, STOCK_LINKS),
    ]
    return sum(gate * voice for gate, voice in zip(gate_of_each, voices, strict=True))


def _gates_from(gates: jax.Array, first: jax.Array, count: int) -> list[jax.Array]:
    """So many gates in a row, for each card. Unlike a gather, a product has a quick gradient."""
    sets = gates.reshape(-1, count * WIDTH)
    picked = one_hot(first // count, len(sets), dtype=gates.dtype) @ sets
    return list(jnp.split(picked, count, -1))


def _from_cards(weights: Weights, card: jax.Array) -> jax.Array:
    suit = card.reshape(-1, 2, 2, 13, WIDTH).sum(3) / 4  # [sheet, which twin, colour]
    colour = suit.mean(1, keepdims=True)
    whole = colour.mean(2, keepdims=True)
    shared = colour @ weights["of_colour"] + whole @ weights["of_whole"] + weights["mixed_bias"]
    pooled = relu(suit @ weights["of_suit"] + shared).mean((1, 2))
    top = relu(pooled @ weights["top"] + weights["top_bias"])
    query = top @ weights["query"] + weights["query_bias"]
    base = top * weights["win_of_top"] + pooled * weights["win_of_pooled"]
    return base.sum(-1, keepdims=True) + (query[:, None] * card).sum(-1)
