"""What a training that is stopped goes on from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np


@dataclass(frozen=True)
class Checkpoint:
    """The weights, the seed, and how many steps or rounds are done."""

    file: Path
    seed: int
    start: Path | None = None
    """Another training's checkpoint, whose weights this one begins with."""

    def save(self, done: int, **weights: Any) -> None:
        draft = self.file.with_suffix(".draft.npz")
        np.savez(draft, done=done, seed=self.seed, **weights)
        draft.replace(self.file)

    def restore(self, **weights: Any) -> int:
        """Fill in the arrays, if there is anything to go on from, and return how much is done."""
        if not self.file.exists():
            if self.start:
                _read_into(self.start, **weights)
            return 0
        if self.start:
            raise SystemExit(
                f"{self.file} exists: leave out --start to go on from it, or name another --out"
            )
        done = np.array(0)
        seed = np.array(0)
        _read_into(self.file, done=done, seed=seed, **weights)
        if seed != self.seed:
            raise SystemExit(f"{self.file} was made with --seed {seed}")
        return int(done)


def _read_into(file: Path, **arrays: Any) -> None:
    try:
        with np.load(file) as opened:
            saved = dict(opened)
    except OSError as error:
        raise SystemExit(f"cannot read {file}: {error.strerror}") from None
    except (BadZipFile, EOFError, TypeError, ValueError):
        raise SystemExit(f"{file} is damaged, or no .npz file") from None
    for name, array in arrays.items():
        if name not in saved or saved[name].shape != array.shape:
            raise SystemExit(f"{file} has no array {name} of the shape {array.shape}")
        array[...] = saved[name]
