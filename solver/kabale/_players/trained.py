"""The files of what the master has learned. This loads no numba."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kabale._engine.memory import Array

FOLDER = Path(__file__).with_name("trained")


@dataclass(frozen=True)
class Trained:
    """One file of arrays."""

    file: Path

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.file.read_bytes()).hexdigest()[:16]

    @cached_property
    def arrays(self) -> dict[str, Array]:
        with np.load(self.file) as file:
            return dict(file)


NET = Trained(FOLDER / "klondike.npz")
"""Klondike's small net."""
JUDGE = Trained(FOLDER / "judge.npz")
"""Klondike's deep net."""
MARKS = Trained(FOLDER / "scorpion.npz")
"""What the marks of a plan count for, in Scorpion."""
FITS = Trained(FOLDER / "fits.npz")
"""From the master's own estimates to chances of winning."""
