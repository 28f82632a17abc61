"""The vectors of the master's net, which must work on any processor."""

import numba
import numpy as np

from kabale._engine.vectors import as_floats, filled, load, positive_lanes, relu, store, total


def test_vectors_agree_with_numpy():
    @numba.njit
    def work(floats, shorts, out):
        store(out, relu(load(floats) * 2.0 + as_floats(load(shorts) + load(shorts))) / filled(4))
        return total(load(out)), positive_lanes(load(out))

    rng, out = np.random.default_rng(0), np.zeros(64, np.float32)
    floats = rng.integers(-9000, 9000, 64).astype(np.float32)
    shorts = rng.integers(-(2**15), 2**15, 64).astype(np.int16)
    summed, lanes = work(floats, shorts, out)
    expected = np.maximum(2 * floats + np.clip(2.0 * shorts, -(2**15), 2**15 - 1), 0) / 4
    assert out.tolist() == expected.tolist()
    assert summed == expected.sum()
    assert [lanes >> lane & 1 for lane in range(64)] == (expected > 0).tolist()
