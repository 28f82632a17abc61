"""Drive Klondike's master."""

import random
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kabale._engine.compiler import prepare
from kabale._engine.klondike.master import game, played
from kabale._engine.klondike.master.judge import judge
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition
from kabale._players.bot import Bot
from kabale._players.built_in import EXPERT
from kabale._players.nets import judge_of, set_net
from kabale._players.protocol import Ending
from kabale._players.trained import JUDGE, NET
from kabale._rules.cards import UNSEEN
from kabale._rules.circles import turned_to_the_start
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, names_face_down, unseen_cards, until_a_card_shows
from kabale._solving.klondike_moves import mask_of, real_moves
from kabale._solving.methods import load
from kabale._solving.packing import knows_face_down, pack_view
from kabale._solving.scores import Scores

if TYPE_CHECKING:
    from kabale._players.expert import Expert

_GUESSES = 8
_PLANS_KEPT = 16
_PACKED = PackedPosition.array(0).dtype
_CARD_BONUS = 0.1  # with more passes it gains nothing


class _Plan(NamedTuple):
    chance: float
    steps: list[int]


class KlondikeMaster(Bot):
    """Its nets have no use for face-down cards that are known, so the expert plays such games."""

    title = "the Klondike master"
    struct = game.KlondikeMaster
    play_all = game.play_all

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
        steps = self._plan(turned_to_the_start(guess)).steps
        line = until_a_card_shows(view, real_moves(completed(guess), steps, foresee=False))
        end = replay(view, line)
        return line if end.is_won or end._shows_unseen else []

    def estimate(self, view: Position) -> float:
        """The chance that it gives its best plan."""
        guesses = _with_drawn_cards_known(view)
        return fmean([self._plan(turned_to_the_start(guess)).chance for guess in guesses])

    def estimate_move(self, view: Position, move: Move, looks_past: bool = False) -> float:
        """The chance that it gives a move which shows an unknown card, before that card shows."""
        entry = played.look_past if looks_past else played.rate_move
        head = mask_of([move.card] if move.card else [])
        chances = []
        for guess in _with_drawn_cards_known(view):
            after = guess.play(move)
            if after._shows_unseen:
                chances.append(self.call(entry, _packed(guess), head, move.to_foundation))
            else:
                chances.append(self.estimate(after))
        return fmean(chances)

    @cached_property
    def _plan(self) -> Callable[[Position], _Plan]:
        """The last few are kept, since hints and reviews want both the chance and the moves."""

        def plan(view: Position) -> _Plan:
            chance = self.call(game.advise, _packed(view))
            return _Plan(chance, self._steps())

        return lru_cache(_PLANS_KEPT)(plan)

    @cached_property
    def _expert(self) -> "Expert":
        expert: Expert = load(EXPERT)(self.game, self.options, self.seed, self.stop)
        return expert

    def _set_up(self, state: game.KlondikeMaster) -> None:
        thinker = state.thinker
        set_net(thinker.net, NET.arrays)
        thinker.card_bonus = _CARD_BONUS if self.game._traits.passes == 1 else 0.0
        thinker.looks_ahead = self.options.depth >= 3
        if self.options.depth >= 2:
            # The kernel has only their address, and two threads may each have made a copy.
            weights = self._judge_weights = _shipped_judge()
            arguments = weights, thinker.hearing, thinker.description, thinker.notes, 0
            thinker.judge = prepare(judge, *arguments, title="the master's judge").address
            thinker.judge_weights = weights.rows.ctypes.data

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        return real_moves(start, self._steps(), foresee=False)

    def _steps(self) -> list[int]:
        hidden = self.state["hidden"]
        steps: list[int] = hidden["steps"][: hidden["length"]].tolist()
        return steps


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


@lru_cache(4)
def _packed(view: Position) -> Any:
    """Packing takes as long as rating, and a review asks several things of each view.

    An entry is found far sooner for a record whose dtype is the very one that it had before.
    """
    return np.frombuffer(pack_view(view), _PACKED)[0]


@cache
def _shipped_judge() -> Any:
    return judge_of(JUDGE.arrays)
