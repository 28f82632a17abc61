"""Drive Klondike's master."""

import random
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from kabale._engine.klondike.master import game
from kabale._engine.klondike.master.choice import Thinker
from kabale._engine.klondike.master.net import FIXED_ONE
from kabale._engine.memory import Array
from kabale._players.bot import Bot
from kabale._players.built_in import EXPERT
from kabale._players.protocol import Ending
from kabale._players.trained import Trained, nearest
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, names_face_down, unseen_cards, until_a_card_shows
from kabale._solving.klondike_moves import real_moves
from kabale._solving.methods import load
from kabale._solving.packing import knows_face_down, pack_view
from kabale._solving.scores import Scores

if TYPE_CHECKING:
    from kabale._players.expert import Expert

_GUESSES = 8


class KlondikeMaster(Bot):
    """Its net has no use for face-down cards that are known, so the expert plays such games."""

    title = "the Klondike master"
    struct = game.KlondikeMaster
    play_all = game.play_all
    _rated: tuple[Position, float] | None = None

    def score(self, packed: Array) -> Scores:
        return self._expert.score(packed) if knows_face_down(packed) else super().score(packed)

    def whole_game(self, start: Position, packed: Array) -> tuple[list[Move], Ending]:
        play = self._expert.whole_game if knows_face_down(packed) else super().whole_game
        return play(start, packed)

    def advise(self, view: Position) -> list[Move]:
        """What it plays, until an unknown card shows. It is empty if it gives up.

        No decision depends on how the loose cards lie, so single moves never undo each other.
        """
        if names_face_down(view):
            return self._expert.advise(view)
        guess = next(_with_drawn_cards_known(view))
        self._rated = guess, self.call(game.advise, pack_view(guess)[0])
        line = until_a_card_shows(view, self._moves_played(completed(guess), 0))
        return line if (end := replay(view, line)).is_won or end._shows_unseen else []

    def estimate(self, view: Position) -> float:
        """The net's rating."""
        if self._rated and self._rated[0] == view:
            return self._rated[1]
        guesses = _with_drawn_cards_known(view)
        return fmean(self.call(game.advise, pack_view(guess)[0]) for guess in guesses)

    @cached_property
    def _expert(self) -> "Expert":
        expert: Expert = load(EXPERT)(self.game, self.options, self.seed, self.stop)
        return expert

    def _set_up(self, state: game.KlondikeMaster) -> None:
        trained, state.depth = nearest(self.game), self.options.depth
        configure(state.thinker, trained)
        set_weights(state.thinker, trained.arrays["weights"])

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        hidden = self.state.hidden
        return real_moves(start, hidden.steps[: hidden.length].tolist(), foresee=False)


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


def flat(weights: Any) -> NDArray[np.float32]:
    """A `Weights` struct as one array, in place. `rows` is its first field."""
    return as_strided(weights.rows.ravel(), shape=[weights.nbytes // weights.rows.itemsize])


def set_weights(thinker: Thinker, weights: NDArray[np.floating]) -> None:
    net: Any = thinker.net
    flat(net.weights)[:] = weights
    net.fixed_rows[:] = np.rint(net.weights.rows * FIXED_ONE)


def configure(thinker: Thinker, trained: Trained) -> None:
    """With limited passes the net is rougher, so the search counts for more."""
    root, below, thinker.move_penalty = thinker.at_root, thinker.below_root, trained.move_penalty
    if trained.counts_cards:
        thinker.card_value, thinker.margin, thinker.blend, root.deepened = 0.25, 0.6, 0.0, 6
    else:
        thinker.card_value, thinker.margin, thinker.blend, root.deepened = 0.0, 0.25, 0.25, 5
    root.plans, root.branched = 200, 600
    below.plans, below.branched, below.deepened = 48, 150, 2
