"""Drive the games of one thread, under a mixture of rules."""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from kabale import Klondike
from kabale._engine.compiler import prepare
from kabale._engine.memory import Array
from kabale._engine.packed import set_rules
from kabale._players.nets import set_net
from kabale._solving.kernel import Kernel
from kabale._solving.packing import pack
from kabale._stopping import StopFlag
from training.klondike.choosing import choose_all
from training.klondike.games import MAX_LESSONS, Game, Plan, Tally, Variant
from training.klondike.listing import MAX_LISTING, Lister, fill_batch
from training.klondike.sheets import RIVALS, Lesson, Sheet, as_numbers

MAIN_RULES = {
    Klondike(draw=3): 54,
    Klondike(draw=1): 11,
    Klondike(draw=3, passes=3): 11,
    Klondike(draw=1, passes=3): 5,
    Klondike(draw=1, passes=1): 4,
}
"""Of 100 games. The rest have rules that are drawn at random, by the next three."""
_DRAWS = {1: 3, 2: 4, 3: 4, 4: 3, 5: 2, 6: 1, 7: 2, 10: 1}
_PASSES = {None: 5, 1: 1, 2: 3, 3: 2, 4: 1, 5: 1, 6: 1, 7: 1, 9: 2, 12: 1}
_WITHOUT_WORRYING_BACK = 0.3
_MIXTURE_SIZE = 2000

FEWEST_SLOTS = RIVALS * MAX_LISTING
_SLOTS_A_GAME = 5  # on average


def mixture(seed: int) -> list[Klondike]:
    """Each set of rules, as often as it is to be played."""
    games = []
    for game, percent in MAIN_RULES.items():
        games += [game] * (percent * _MIXTURE_SIZE // 100)
    rng = random.Random(seed)
    while len(games) < _MIXTURE_SIZE:
        [draw] = rng.choices(list(_DRAWS), list(_DRAWS.values()))
        [passes] = rng.choices(list(_PASSES), list(_PASSES.values()))
        games.append(Klondike(draw, passes, worry_back=rng.random() >= _WITHOUT_WORRYING_BACK))
    return games


def variants_of(games: Sequence[Klondike]) -> Array:
    """Each of the main rules has a tally, and all the others share one more."""
    distinct = list(dict.fromkeys(games))
    variants = Variant.array(len(distinct))
    variants["opening"] = pack([game.deal(0) for game in distinct])
    for variant, game in zip(variants, distinct, strict=True):
        set_rules(variant.rules, game._traits)
        variant.tally = [*MAIN_RULES, game].index(game)
    return variants[[distinct.index(game) for game in games]]


class SelfPlay(Kernel):
    """Give it a small net. Then call `list_plans` and `choose` in turn."""

    title = "self-play"
    struct = Lister
    buffer_words = 1 << 20

    def __init__(self, variants: Array, slots: int, seed: int) -> None:
        super().__init__(Klondike(), StopFlag())
        self.state.dice.state = seed
        self.tallies = Tally.array(len(MAIN_RULES) + 1)
        self.used = 0
        """How many of the last sheets were new."""
        self._variants = variants
        self._games = Game.array(slots // _SLOTS_A_GAME)
        self._plans = Plan.array(slots)
        self._sheets = Sheet.array(slots)
        self._lessons = Lesson.array(len(self._games) * MAX_LESSONS)

    def use(self, small_net: Mapping[str, Array]) -> None:
        """It is given as the package ships it."""
        set_net(self.state.thinker.net, small_net)

    def list_plans(self) -> Array:
        """A sheet for every slot, as numbers."""
        self.used = self.call(fill_batch, self._variants, self._games, self._plans, self._sheets)
        return as_numbers(self._sheets)

    def choose(self, chances: Array, means: Array) -> Array:
        """Take the judge's figures for those sheets. The new lessons hold until the next call."""
        figures = np.array(chances, np.float32), np.array(means, np.float32)
        arguments = self._games, self._plans, self._sheets, *figures, self.tallies, self._lessons
        choose = prepare(choose_all, *arguments, title="the lessons", takes="a few seconds")
        return self._lessons[: choose.call(*arguments)]
