"""Drive the learned Klondike player."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from kabale._engine.klondike.players.master import game
from kabale._engine.klondike.players.master.choice import Thinker
from kabale._engine.klondike.players.master.net import FIXED_ONE
from kabale._players.klondike import KlondikeBot
from kabale._players.master import Advice, Master
from kabale._players.weights import Trained
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Position, replay
from kabale._rules.unseen import completed, unseen_cards, until_a_card_shows

_GUESSES = 8


def flat(weights: Any) -> NDArray[np.float32]:
    """A `Weights` struct as one array, in place. `rows` is its first field."""
    return as_strided(weights.rows.ravel(), shape=[weights.nbytes // weights.rows.itemsize])


def set_weights(thinker: Thinker, weights: NDArray[np.floating]) -> None:
    net: Any = thinker.net
    flat(net.weights)[:] = weights
    net.fixed_rows[:] = np.rint(net.weights.rows * FIXED_ONE)


def configure(thinker: Thinker, trained: Trained) -> None:
    """With limited passes the net is rougher, so the search counts for more."""
    root, below, thinker.toll = thinker.at_root, thinker.below_root, trained.toll
    if trained.counts_cards:
        thinker.card_value, thinker.margin, thinker.blend, root.deepened = 0.25, 0.6, 0.0, 6
    else:
        thinker.card_value, thinker.margin, thinker.blend, root.deepened = 0.0, 0.25, 0.25, 5
    root.plans, root.branched = 200, 600
    below.plans, below.branched, below.deepened = 48, 150, 2


class KlondikeMaster(KlondikeBot, Master):
    struct = game.KlondikeMaster
    play_all = game.play_all
    title = "the Klondike master"

    def _configure(self, master: game.KlondikeMaster) -> None:
        configure(master.thinker, self.trained)
        set_weights(master.thinker, self.trained.arrays["weights"])
        master.depth = self.options.depth

    def advise(self, view: Position) -> Advice:
        guesses = list(map(self._advise, _with_drawn_cards_known(view)))
        lines = (until_a_card_shows(view, guess.line) for guess in guesses)
        line = next((line for line in lines if _gets_on(replay(view, line))), [])
        return Advice(line, fmean(guess.estimate for guess in guesses))

    def estimate(self, view: Position) -> float:
        return fmean(map(self._decide, _with_drawn_cards_known(view)))

    def _advise(self, view: Position) -> Advice:
        chance = self._decide(view)
        return Advice(self._moves_played(completed(view)), chance)

    def _decide(self, view: Position) -> float:
        self._consider(view, one_plan=True)
        return float(self._state.chance)


def _gets_on(end: Position) -> bool:
    return end.is_won or end._shows_unseen


def _with_drawn_cards_known(view: Position) -> Iterator[Position]:
    """The net expects to know every card that was drawn. If it does not, here are some guesses."""
    stock, waste, _, redeals = view._others
    if UNSEEN not in (waste + stock if redeals else waste):
        yield view
        return
    cards = unseen_cards(view)
    for seed in range(_GUESSES):
        guessed = completed(view, random.Random(seed).sample(cards, len(cards)))._others
        others = guessed if redeals else guessed._replace(undealt=stock)
        yield view.game._position(view.tableau, view.face_down, others)
