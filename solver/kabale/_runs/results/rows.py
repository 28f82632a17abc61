"""The outcomes of consecutive deals, as compact arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._runs.spec import RunIdentity
from kabale._solving.solution import VERDICTS

SCORES = ("cards", "upper_bound")


@dataclass(frozen=True)
class Rows:
    start: int
    """The offset of the first of these deals from the run's first deal."""
    verdicts: NDArray[np.uint8]
    """Indexed by track, then by deal."""
    nodes: NDArray[np.int64]
    scores: NDArray[np.uint8]
    """The cards that came home and their upper bounds, each like `verdicts`; or empty."""
    unproved: tuple[int, ...] = ()
    """From a worker that verifies: the offsets of the solver's losses that got no proof."""

    @classmethod
    def blank(cls, start: int, settings: RunIdentity, deals: int) -> Rows:
        shape = settings.tracks, deals
        scores = np.zeros((len(SCORES) * settings.score, *shape), np.uint8)
        return cls(start, np.zeros(shape, np.uint8), np.zeros(shape, np.int64), scores)

    @classmethod
    def joined(cls, pieces: Sequence[Rows]) -> Rows:
        kinds = zip(*(piece.arrays for piece in pieces), strict=True)
        verdicts, nodes, scores = (np.concatenate(arrays, axis=-1) for arrays in kinds)
        return cls(pieces[0].start, verdicts, nodes, scores)

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self.verdicts, self.nodes, self.scores

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        """Views of the arrays by track and deal, under the names that users see."""
        scores = dict(zip(SCORES, self.scores, strict=False))
        return {"verdict": self.verdicts, "nodes": self.nodes, **scores}

    def __len__(self) -> int:
        return int(self.verdicts.shape[1])

    @property
    def stop(self) -> int:
        return self.start + len(self)

    def between(self, start: int, stop: int) -> Rows:
        """A view of those deals whose offsets are from `start` up to `stop`."""
        span = slice(max(start - self.start, 0), max(stop - self.start, 0))
        verdicts, nodes, scores = (array[..., span] for array in self.arrays)
        return Rows(self.start + span.start, verdicts, nodes, scores)

    def paste(self, rows: Rows) -> None:
        """Overwrite the deals that `rows` has too."""
        source = rows.between(self.start, self.stop)
        target = self.between(source.start, source.stop)
        for old, new in zip(target.arrays, source.arrays, strict=True):
            old[:] = new


def columns(rows: Rows, settings: RunIdentity) -> dict[str, NDArray[Any]]:
    """The table that users get, with a row for each deal and strategy.

    A verdict is an index into VERDICTS, and a strategy an index into `settings.strategies`.
    """
    listed = len(settings.strategies)
    deals = np.arange(rows.start, rows.stop, dtype=np.uint64) + np.uint64(settings.first)
    table: dict[str, NDArray[Any]] = {
        "deal": deals.repeat(listed),
        **{name: array[:listed].T.ravel() for name, array in rows.columns.items()},
    }
    if settings.kind == "compare":
        table["strategy"] = np.tile(np.arange(listed, dtype=np.int16), len(rows))
        table["solver_verdict"] = rows.verdicts[settings.solver].repeat(listed)
        table["solver_nodes"] = rows.nodes[settings.solver].repeat(listed)
    return table


def labels(settings: RunIdentity) -> dict[str, Sequence[str]]:
    """For each column that holds indexes, the words that they stand for."""
    return {"verdict": VERDICTS, "strategy": settings.strategies, "solver_verdict": VERDICTS}
