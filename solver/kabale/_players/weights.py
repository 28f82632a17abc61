"""What the master has learned, and how its own estimates become chances. This loads no numba."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kabale._engine.memory import Array
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position

FOLDER = Path(__file__).with_name("trained")
_SURE = 0.999


@dataclass(frozen=True)
class Trained:
    """One file of arrays. For training, `vars(trained)["arrays"]` may be given others."""

    file: Path

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.file.read_bytes()).hexdigest()[:16]

    @cached_property
    def arrays(self) -> dict[str, Array]:
        with np.load(self.file) as file:
            return dict(file)


NET, MARKS, FITS = (Trained(FOLDER / f"{name}.npz") for name in ("klondike", "scorpion", "fits"))


def family_of(game: Game) -> str:
    """Rules of one family share a master, and the fit of its chances."""
    return f"{game.name}, {game._traits.build}, {game._traits.spaces}"


def calibrated(view: Position, estimate: float) -> float:
    """How often the master wins from a view that it rates so, by a fit to its games."""
    if estimate == 0:
        return 0.0
    log_odds = float(evidence(view, estimate) @ FITS.arrays[family_of(view.game)])
    return float(1 / (1 + np.exp(-log_odds)))


def evidence(view: Position, estimate: float) -> Array:
    """What the fit weighs: five terms, the first being the log-odds, times four of the talon."""
    chance, unseen = min(max(estimate, 1 - _SURE), _SURE), view._cards.count(UNSEEN) / 20
    traits, redeals, talon = view.game._traits, view._redeals_left, view._talon
    if traits.has_stock:
        scarcity = 0 if redeals is None else 1 / (1 + redeals)
        of_talon = 1, scarcity, scarcity * talon.count(UNSEEN) / 20, 1 / traits.draw
    else:
        of_talon = 1, bool(talon), bool(talon) * traits.only_when_stuck, max(view.face_down) / 4
    terms = np.log(chance / (1 - chance)), 1, chance, unseen, unseen * chance
    return np.outer(of_talon, terms).ravel()
