"""Play the Klondike master's real games, and take most of the luck out of each result.

When a card shows, the net's chance moves away from its mean over all the cards that might have
shown. That *luck* averages 0 whatever the weights are. So a result less its luck has the same mean
as the result, and a far smaller spread.
"""

import numpy as np

from kabale._engine.compiler import entry, inlined
from kabale._engine.klondike.master.choice import before_reveal, choose, look_ahead
from kabale._engine.klondike.master.game import KlondikeMaster, play_a_plan
from kabale._engine.klondike.master.hidden_cards import seen_deal, sit_down
from kabale._engine.klondike.view import View, cards_up
from kabale._engine.memory import Array
from kabale._players.bot import Bot


def wins_and_luck(master: Bot, packed: Array) -> tuple[Array, Array]:
    wins, luck = np.zeros(len(packed)), np.zeros(len(packed))
    master.call(_play_all, packed, wins, luck)
    return wins, luck


@entry
def _play_all(master: KlondikeMaster, positions: Array, wins: Array, luck: Array) -> None:
    for index in range(len(positions)):
        wins[index], luck[index] = _play(master, sit_down(master.hidden, positions[index]))


@inlined
def _play(master: KlondikeMaster, view: View) -> tuple[bool, float]:
    thinker, here, luck = master.thinker, master.thinker.levels[0], 0.0
    unseen = seen_deal(master.hidden, view, thinker.search.deal)
    while True:
        view, _, is_over = play_a_plan(master, view)
        if is_over:
            return cards_up(view) == 52, luck
        luck -= look_ahead(thinker, before_reveal(here, here.planner.plans.ends[0], unseen), 1, 1)
        unseen = seen_deal(master.hidden, view, thinker.search.deal)
        luck += choose(thinker, view, unseen, 1, 1).chance
