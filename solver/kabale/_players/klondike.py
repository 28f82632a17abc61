"""Drive Klondike's expert and its master."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from kabale._engine.klondike.players import expert
from kabale._engine.klondike.players.master import game
from kabale._engine.klondike.players.master.choice import Thinker
from kabale._engine.klondike.players.master.net import FIXED_ONE
from kabale._players.bot import Bot
from kabale._players.master import Master
from kabale._players.protocol import Way
from kabale._players.weights import Trained, nearest
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, unseen_cards, until_a_card_shows
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.klondike_moves import real_moves
from kabale._solving.packing import pack_view

_EXPERT_NODES = 200_000
_GUESSES = 8


class KlondikeExpert(Bot):
    title = "the Klondike expert"
    struct = expert.KlondikeExpert
    play_all = expert.play_all
    skips_lost_games = True

    def _set_up(self, state: expert.KlondikeExpert) -> None:
        state.effort = self.options.nodes or _EXPERT_NODES
        KlondikeSolver.configure(state.search)

    def _moves_played(self, start: Position) -> list[Move]:
        return _moves_of(start, self.state.hidden)


class KlondikeMaster(Master):
    title = "the Klondike master"
    struct = game.KlondikeMaster
    play_all = game.play_all

    def advise(self, view: Position) -> Way:
        line, estimates = list[Move](), []
        for guess in _with_drawn_cards_known(view):
            estimates.append(self._play_a_plan(guess))
            line = line or _if_it_gets_on(view, self._moves_played(completed(guess)))
        return Way(line, self.win_chance(view, fmean(estimates)))

    def estimate(self, view: Position) -> float:
        return fmean(map(self._play_a_plan, _with_drawn_cards_known(view)))

    def _play_a_plan(self, view: Position) -> float:
        return self.call(game.advise, pack_view(view)[0])

    def _set_up(self, state: game.KlondikeMaster) -> None:
        trained, state.depth = nearest(self.game), self.options.depth
        configure(state.thinker, trained)
        set_weights(state.thinker, trained.arrays["weights"])

    def _moves_played(self, start: Position) -> list[Move]:
        return _moves_of(start, self.state.hidden)


def _moves_of(start: Position, hidden: Any) -> list[Move]:
    return real_moves(start, hidden.steps[: hidden.length].tolist(), foresee=False)


def _if_it_gets_on(view: Position, moves: list[Move]) -> list[Move]:
    """A game that the master gives up ends in moves that lead nowhere."""
    end = replay(view, line := until_a_card_shows(view, moves))
    return line if end.is_won or end._shows_unseen else []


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
