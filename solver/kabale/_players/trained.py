"""What the master has learned, and which weights play which rules. This loads no numba."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._rules.game import Game, Position
from kabale._rules.games.klondike import Klondike
from kabale._rules.games.scorpion import Scorpion
from kabale._rules.unseen import unseen_cards

FOLDER = Path(__file__).with_name("trained")
AS_IT_IS = np.array([0.0, 1, 0, 0, 0])
"""The calibration that leaves an estimate as it is: see `evidence`."""
_MANY_PASSES = 10
_SURE = 0.999


@dataclass(frozen=True)
class Trained:
    """One file of weights, and the rules and the manner of play that they were trained for."""

    name: str
    game: Game
    move_penalty: float = 0.0
    """For a net: what each move of a plan costs, in log-odds."""

    @property
    def file(self) -> Path:
        return FOLDER / f"{self.name}.npz"

    @property
    def counts_cards(self) -> bool:
        """Limited passes are Vegas play, which pays for each card on a foundation."""
        return self.game._traits.passes is not None

    @cached_property
    def digest(self) -> str:
        """Of all that decides the play, which the calibration does not."""
        return hashlib.sha256(self.arrays["weights"].astype("<f4").tobytes()).hexdigest()[:16]

    @cached_property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """`weights` for the kernel, and `calibration` for `calibrated`."""
        with np.load(self.file) as file:
            return {name: file[name].astype(np.float32) for name in file}

    def try_out(self, weights: NDArray[Any]) -> None:
        """For training: players that are made from now on get these weights, not the file's."""
        vars(self)["arrays"] = {"weights": weights.astype(np.float32), "calibration": AS_IT_IS}


TRAINED = (
    Trained("draw3", Klondike(), move_penalty=0.04),
    Trained("draw1", Klondike(draw=1), move_penalty=0.04),
    Trained("draw3-passes3", Klondike(draw=3, passes=3), move_penalty=0.015),
    Trained("draw1-passes1", Klondike(draw=1, passes=1), move_penalty=0.01),
    Trained("scorpion", Scorpion()),
)


def nearest(game: Game) -> Trained:
    def family(game: Game) -> tuple[object, ...]:
        traits = game._traits
        are_many = traits.passes is None or (traits.draw > 1 and traits.passes >= _MANY_PASSES)
        return traits.talon, traits.draw == 1, are_many

    return next(each for each in TRAINED if family(each.game) == family(game))


def expert_is_better(game: Game) -> bool:
    """At draw 1 with several passes, the net has seen too few games."""
    traits = game._traits
    return traits.talon == "stock" and traits.draw == 1 and traits.passes not in (None, 1)


def has_tested_chances(game: Game) -> bool:
    """A calibration holds only for the very rules that it was fitted and tested under."""
    return any(each.game == game for each in TRAINED)


def calibrated(view: Position, estimate: float) -> float:
    """How often the master wins from a view that it rates so, by a fit to its games."""
    if estimate == 0:
        return 0.0
    log_odds = float(evidence(view, estimate) @ nearest(view.game).arrays["calibration"])
    return float(1 / (1 + np.exp(-log_odds)))


def evidence(view: Position, estimate: float) -> NDArray[np.float64]:
    """What the calibration weighs."""
    chance, unseen = min(max(estimate, 1 - _SURE), _SURE), len(unseen_cards(view)) / 20
    return np.array([1, np.log(chance / (1 - chance)), chance, unseen, unseen * chance])


def caveat(game: Game) -> str | None:
    """What to tell the user, if the master was not trained for just these rules."""
    if (trained := nearest(game).game) == game:
        return None
    return f"master was not trained for these rules, and uses its weights for {trained}."
