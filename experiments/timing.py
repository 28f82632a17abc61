"""What benchmark.py and the rows of against_release.py have in common.

The second measures a row in a process of its own, which imports kabale from the checkout in
question. So a row may use only what both checkouts have.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import kabale
from peers import FIRST
from study import hardware, save

Row = dict[str, Any]
"""The `deals`, and any figures to publish. To be raced, it has `times`, by a name for each part of
the work. Any `answers` must be the same in both checkouts."""
CHECKOUT = Path(kabale.__file__).resolve().parents[2]
QUICK_SCALE = 0.004
GAMES = kabale.Klondike(), kabale.Scorpion()


class Work(NamedTuple):
    measure: Callable[[], Row]
    rounds: int = 3
    """Of a race. With 0 it is only measured for publishing."""


def scaled(deals: int, scale: float) -> int:
    return max(int(deals * scale), 1)


def save_row(path: Path, name: str, row: Row) -> None:
    """Print a row, and put it among those that a summary has already."""
    print(f"{name}: {json.dumps(row)}", flush=True)
    rows = json.loads(path.read_text("utf-8"))["rows"] if path.exists() else {}
    rows[name] = row | {"hardware": hardware()}
    save(path, first=FIRST, rows=rows)


def estimate(
    game: kabale.Game, deals: int, workers: int = 1, strategy: str = "perfect"
) -> kabale.Estimate:
    """Its `seconds` leave out start-up and compiling."""
    return kabale.estimate(
        game, deals, first=FIRST, workers=workers, strategy=strategy, progress=False
    )
