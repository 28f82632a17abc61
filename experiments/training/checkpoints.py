"""What a training that is stopped goes on from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

FIRST_DEAL = 2**63  # far above every deal that is tuned or measured on
ROUND_DEALS = 2000


@dataclass(frozen=True)
class Checkpoint:
    file: Path
    seed: int

    def save(self, rounds: int, news: str, **arrays: Any) -> None:
        draft = self.file.with_suffix(".draft.npz")
        np.savez(draft, rounds=rounds, seed=self.seed, **arrays)
        draft.replace(self.file)
        print(f"{self.file.stem}: round {rounds}, {news}", flush=True)

    def restore(self, **arrays: Any) -> int:
        """Fill in the arrays, and return how many rounds are done."""
        if not self.file.exists():
            return 0
        with np.load(self.file) as saved:
            if saved["seed"] != self.seed:
                raise SystemExit(f"{self.file} was made with --seed {saved['seed']}")
            for name, array in arrays.items():
                array[...] = saved[name]
            return int(saved["rounds"])
