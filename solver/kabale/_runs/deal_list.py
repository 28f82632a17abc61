"""How a run names the user's own deals, and whether they pass for a sample. It loads no numba."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._rules.deals.numberings import NUMBERINGS

NUMBERING_NAMES = ("line", *NUMBERINGS)
"""How a deal may be numbered. One that was given by its cards has the number of its line."""
UNSHUFFLED = [name for name, numbering in NUMBERINGS.items() if not numbering.is_shuffled]

Keys = NDArray[np.uint64]
"""A number for each deal, which it shares with its repeats."""
UNSHUFFLED_KEY = 0
"""The deals of an unshuffled numbering are so nearly the same that they count as repeats."""

_DEALS_FOR_A_PAIR = 50
"""With one pair of equal deals in so many, a rate's variance is 4% larger than its interval
supposes, and the interval's 95% is 94.5%."""


@dataclass(frozen=True)
class DealList:
    """What tells one list of deals from another."""

    name: str = field(compare=False)
    count: int
    digest: str
    too_alike: range | None = field(compare=False)
    """A run of so many deals from the first has too many repeats. None if nobody has counted."""


def keys_of(rows: NDArray[Any]) -> Keys:
    """A hash of the bytes of each row."""
    words = np.ascontiguousarray(rows).view(np.ndarray).view(np.uint32).reshape(len(rows), -1)
    return words @ np.random.default_rng(0).integers(2**64, size=words.shape[1], dtype=np.uint64)


def too_alike(batches: Sequence[Keys]) -> range:
    """From the fewest to the most first deals that have too many repeats for an interval."""
    deals = pairs = 0
    found = range(0)
    for copies in _earlier_copies(batches):
        lengths, pairs_so_far = deals + 1 + np.arange(len(copies)), pairs + copies.cumsum()
        if (unfit := lengths[pairs_so_far > lengths // _DEALS_FOR_A_PAIR]).size:
            found = range(found.start or int(unfit[0]), int(unfit[-1]) + 1)
        deals, pairs = lengths[-1], pairs_so_far[-1]
    return found


def _earlier_copies(batches: Sequence[Keys]) -> Iterator[NDArray[np.int64]]:
    """For each deal, how often it has come before. Yields nothing if no deal is repeated."""
    ordered = np.concatenate([np.zeros(0, np.uint64), *batches])
    ordered.sort()
    if not (ordered[1:] == ordered[:-1]).any():
        return
    seen = np.zeros(len(ordered), np.uint32)  # at the first place of each key in `ordered`
    for keys in batches:
        order = keys.argsort(kind="stable")
        places = ordered.searchsorted(keys[order])
        copies = np.empty(len(keys), np.int64)
        copies[order] = seen[places] + np.arange(len(keys)) - places.searchsorted(places)
        np.add.at(seen, places, np.uint32(1))
        yield copies
