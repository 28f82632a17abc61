"""What both nets do in JAX: add up the rows of each card, and let it hear other cards.

An array's first axis is the sheet, and its second the card. The gradient that JAX gives a gather
is a scatter, which is slow on a GPU. But no two cards hear the same card by the same link, so here
the gradient of hearing is hearing the other way round.
"""

from math import prod
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike

from kabale._engine.klondike.master.features import ROWS, SELF_ROWS
from kabale._engine.memory import Array, dtype_of
from training.klondike.sheets import CARDS, LOOSE, UNSEEN, Sheet

Weights = dict[str, Array]

LANE, RANK = np.divmod(np.arange(CARDS), 13)
# What a card's lane is XORed with, for that of a related card.
OWN_SUIT = 0
TWIN_SUIT = 2
OTHER_COLOUR = (1, 3)
_NOBODY = 1 << 28  # beyond every batch


def on_gpu() -> bool:
    return bool(jax.default_backend() == "gpu")


class Sheets(NamedTuple):
    """The fields of many a `Sheet`."""

    rows: jax.Array
    gate: jax.Array
    stock_gate: jax.Array
    place: jax.Array
    context: jax.Array

    @classmethod
    def of(cls, numbers: Array) -> "Sheets":
        fields = []
        start = 0
        for name in cls._fields:
            shape = dtype_of(Sheet)[name].shape
            field = numbers[:, start : start + prod(shape)]
            fields.append(field.reshape(-1, *shape).astype(jnp.int32))
            start += prod(shape)
        return cls(*fields)

    def present(self, dtype: DTypeLike) -> jax.Array:
        """A factor that is 0 for the vector of a loose card."""
        return (self.place != LOOSE)[..., None].astype(dtype)

    def odds_of_showing(self) -> jax.Array:
        unseen = self.place == UNSEEN
        return unseen / jnp.maximum(unseen.sum(1, keepdims=True), 1)


class Links(NamedTuple):
    """Whom each card hears, as an index into all the cards of the batch."""

    relative: dict[tuple[int, int], jax.Array]  # by its suit, and how many ranks higher it is
    in_stock: dict[int, jax.Array]  # by how many places later it is
    is_earlier: jax.Array  # [sheet, a stock card, another card]

    @classmethod
    def of(cls, sheets: Sheets) -> "Links":
        first = CARDS * jnp.arange(len(sheets.place))[:, None]
        relative = {}
        for suit in range(4):
            for higher in (-1, 0, 1):
                rank = RANK + higher
                card = np.where((rank >= 0) & (rank < 13), 13 * (LANE ^ suit) + rank, _NOBODY)
                relative[suit, higher] = first + card

        own = sheets.place[:, :, None]
        other = sheets.place[:, None, :]
        is_in_stock = own < UNSEEN
        in_stock = {}
        for later in (-2, -1, 1, 2):
            is_there = is_in_stock & (other == own + later)
            in_stock[later] = first + jnp.where(is_there, jnp.arange(CARDS), _NOBODY).min(2)
        return cls(relative, in_stock, is_in_stock & (other < own))


def _rows_at(table: jax.Array, indexes: jax.Array) -> jax.Array:
    return jnp.take(table, indexes, axis=0, mode="fill", fill_value=0)


def said_by(said: jax.Array, speakers: jax.Array) -> jax.Array:
    return _rows_at(said.reshape(-1, said.shape[-1]), speakers)


def _hear(said: jax.Array, speakers: jax.Array, listeners: jax.Array) -> jax.Array:
    """As `said_by`. `listeners` is the same link the other way round, for the gradient."""
    return said_by(said, speakers)


hear = jax.custom_vjp(_hear)
hear.defvjp(
    lambda said, speakers, listeners: (said_by(said, speakers), listeners),
    lambda listeners, slope: (said_by(slope, listeners), None, None),
)


def _add_up(table: jax.Array, rows: jax.Array, dtype: DTypeLike) -> jax.Array:
    """The sum of the rows that the last axis names. They are read as `dtype`, and added in full."""
    table = table.astype(dtype)
    each = (_rows_at(table, rows[..., index]) for index in range(rows.shape[-1]))
    return sum(row.astype(jnp.float32) for row in each)


def _slope_of_table(dtype: DTypeLike, rows: jax.Array, slope: jax.Array) -> tuple[jax.Array, None]:
    """One scatter in float32, where JAX would make one in `dtype` for each row of a card."""
    width = slope.shape[-1]
    of_each_row = jnp.broadcast_to(slope[..., None, :], (*rows.shape, width))
    return jnp.zeros((ROWS, width)).at[rows].add(of_each_row, mode="drop"), None


add_up = jax.custom_vjp(_add_up, nondiff_argnums=(2,))
add_up.defvjp(lambda table, rows, dtype: (_add_up(table, rows, dtype), rows), _slope_of_table)


def fresh_rows(rng: np.random.Generator, width: int, deviation: float) -> Array:
    """Only the first table is random, so that a row which is never picked adds no noise."""
    rows = np.zeros((ROWS, width))
    rows[:SELF_ROWS] = rng.normal(0, deviation, (SELF_ROWS, width))
    return rows


def fresh_matrix(rng: np.random.Generator, *shape: int, gain: float = 1.0) -> Array:
    """Its outputs are `gain` times as large as its inputs. A vector is a matrix of one output."""
    inputs = shape[-2] if len(shape) > 1 else shape[0]
    return rng.normal(0, gain / inputs**0.5, shape)
