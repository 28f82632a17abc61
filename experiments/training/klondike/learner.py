"""One step of learning: the judge from the lessons' targets, and the small net from the judge."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.lax import stop_gradient
from jax.nn import one_hot, sigmoid
from jax.typing import DTypeLike

from training.klondike import judge, small_net
from training.klondike.cards import Sheets, Weights, on_gpu
from training.klondike.sheets import CARDS
from training.klondike.store import Batch

Nets = dict[str, Weights]
"""Under "judge" and "small"."""

_NEVER_CERTAIN = 0.0002  # how far a target is kept from 0 and 1
# How many times more an error counts, so far as it tells rivals apart.
_JUDGE_CONTRAST = 3
_SMALL_CONTRAST = 16
_COST_OF_EXCESS = 1e-3

_BY_MUON = {"say", "up", "down"}
_ADAM_PACE = {
    "rows": 1.5,
    **dict.fromkeys(("cards", "context", "pool", "top", "query"), 0.25),
    **dict.fromkeys(("of_suit", "of_colour", "of_whole"), 0.25),
}
"""As a share of the rate."""
_ADAM_PACE_OF_THE_REST = 0.5


class Errors(NamedTuple):
    """Mean squares of errors in a chance, and of the part of them in which rivals differ."""

    judge: jax.Array
    judge_among_rivals: jax.Array
    small: jax.Array
    small_among_rivals: jax.Array


class Learning(NamedTuple):
    """One array of weights, and running means."""

    weights: jax.Array
    average: jax.Array  # of the weights
    slope: jax.Array
    square: jax.Array  # of the slope


class Learner(NamedTuple):
    arrays: dict[str, dict[str, Learning]]
    steps: jax.Array

    @classmethod
    def of(cls, nets: Nets) -> "Learner":
        def begin(weights: jax.Array) -> Learning:
            return Learning(weights, weights, np.zeros_like(weights), np.zeros_like(weights))

        return cls(jax.tree.map(begin, nets), np.float32(0))

    @property
    def latest(self) -> Nets:
        return self._each("weights")

    @property
    def average(self) -> Nets:
        """These are the nets that play, and that are kept."""
        return self._each("average")

    def _each(self, field: str) -> Nets:
        return {
            net: {name: getattr(array, field) for name, array in arrays.items()}
            for net, arrays in self.arrays.items()
        }


def fresh_nets(rng: np.random.Generator) -> Nets:
    nets = {"judge": judge.fresh(rng), "small": small_net.fresh(rng)}
    return dict(jax.tree.map(np.float32, nets))


def _dtype() -> DTypeLike:
    """Of the large products. Unlike float16, bfloat16 has the range for gradients."""
    return jnp.bfloat16 if on_gpu() else jnp.float32


def _learn(learner: Learner, batch: Batch, rate: float) -> tuple[Learner, Errors]:
    """The errors are those from before the step."""
    slopes, errors = jax.grad(_loss, has_aux=True)(learner.latest, batch)
    steps = learner.steps + 1
    arrays = {
        net: {name: _moved(name, old, slopes[net][name], rate, steps) for name, old in each.items()}
        for net, each in learner.arrays.items()
    }
    return Learner(arrays, steps), errors


learn = jax.jit(_learn)


def _loss(nets: Nets, batch: Batch) -> tuple[jax.Array, Errors]:
    """Only its gradient means anything.

    That of the cross-entropy, by the log-odds, is the error in the chance. So each net's log-odds
    are multiplied by its errors, with more weight on what tells rivals apart.
    """
    sheets = Sheets.of(batch.sheets)
    judged = judge.log_odds(nets["judge"], sheets, _dtype())
    if_shown = (judged * one_hot(batch.shown, CARDS)).sum(1)
    target = _NEVER_CERTAIN + (1 - 2 * _NEVER_CERTAIN) * batch.target
    error = stop_gradient(sigmoid(if_shown) - target) * batch.in_use
    contrast = _among_rivals(error, batch)
    of_judge = ((error + _JUDGE_CONTRAST * contrast) * if_shown).sum()

    rated, excess = small_net.log_odds(nets["small"], sheets, _dtype())
    odds = sheets.odds_of_showing() * batch.in_use[:, None]
    gaps = stop_gradient(sigmoid(rated) - sigmoid(judged))
    gap = (gaps * odds).sum(1)
    gap_contrast = _among_rivals(gap, batch)
    of_small = ((gaps + _SMALL_CONTRAST * gap_contrast[:, None]) * odds * rated).sum()

    errors = Errors(*((each**2).mean() for each in (error, contrast, gap, gap_contrast)))
    return of_judge + of_small + _COST_OF_EXCESS * excess, errors


def _among_rivals(errors: jax.Array, batch: Batch) -> jax.Array:
    """Each error, less the mean of its lesson."""
    total = jax.ops.segment_sum(errors, batch.lesson, len(errors))
    size = jax.ops.segment_sum(batch.in_use, batch.lesson, len(errors))
    mean = total / jnp.maximum(size, 1)
    return (errors - mean[batch.lesson]) * batch.in_use


def _moved(name: str, old: Learning, slope: jax.Array, rate: float, steps: jax.Array) -> Learning:
    slope = jnp.nan_to_num(slope, nan=0, posinf=0, neginf=0)
    if name in _BY_MUON:
        new = _muon(old, slope, rate)
    else:
        new = _adamw(old, slope, rate * _ADAM_PACE.get(name, _ADAM_PACE_OF_THE_REST), steps)
    weights = new.weights
    if name == "gates":
        weights = weights.clip(-small_net.LARGEST_GATE, small_net.LARGEST_GATE)
    span = jnp.minimum(10 + steps / 10, 200)  # of the average, in steps
    return new._replace(weights=weights, average=old.average + (weights - old.average) / span)


def _adamw(old: Learning, slope: jax.Array, rate: float, steps: jax.Array) -> Learning:
    mean = 0.9 * old.slope + 0.1 * slope
    square = 0.998 * old.square + 0.002 * slope**2
    usual_size = jnp.sqrt(square / (1 - 0.998**steps))
    move = mean / (usual_size + 1e-3) + 0.03 * old.weights
    return old._replace(weights=old.weights - rate * move, slope=mean, square=square)


def _muon(old: Learning, slope: jax.Array, rate: float) -> Learning:
    """Muon moves a matrix as far in each direction as in any other, and about as far as Adam."""
    mean = 0.95 * old.slope + 0.05 * slope
    direction = _orthogonal(0.95 * mean + 0.05 * slope)
    move = 0.2 * max(slope.shape[-2:]) ** 0.5 * direction + 0.05 * old.weights
    return old._replace(weights=old.weights - rate * move, slope=mean)


def _orthogonal(matrices: jax.Array) -> jax.Array:
    """Five rounds of a Newton-Schulz iteration, which bring each singular value near 1."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return _orthogonal(matrices.mT).mT
    size = jnp.linalg.norm(matrices, axis=(-2, -1), keepdims=True)
    x = (matrices / (size + 1e-12)).astype(_dtype())
    for _ in range(5):
        square = x @ x.mT
        x = 3.4445 * x + (-4.775 * square + 2.0315 * square @ square) @ x
    return x.astype(jnp.float32)
