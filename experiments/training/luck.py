"""Play the Klondike master's real games, and take most of the luck out of each result.

Before a card shows, the judge has a chance for each card that it might be. The *luck* of the one
that does show is its chance less their mean. That averages 0 whatever the weights are. So a result
less its luck has the same mean as the result, and under half of its spread.
"""

import numpy as np

from kabale._engine.bits import highest_index, lowest_index
from kabale._engine.compiler import entry, inlined
from kabale._engine.klondike.master.choice import ask_judge, rate
from kabale._engine.klondike.master.game import KlondikeMaster, play_a_plan
from kabale._engine.klondike.master.hidden_cards import seen_deal, sit_down
from kabale._engine.klondike.master.reveals import BeforeReveal, before_reveal
from kabale._engine.klondike.view import View, cards_up
from kabale._engine.memory import Array
from kabale._players.bot import Bot


def cards_and_luck(master: Bot, packed: Array) -> tuple[Array, Array]:
    """For each position, the cards that the master brings home and the luck of that game."""
    cards = np.zeros(len(packed), np.int64)
    luck = np.zeros(len(packed))
    master.call(_play_all, packed, cards, luck)
    return cards, luck


@entry
def _play_all(master: KlondikeMaster, positions: Array, cards: Array, luck: Array) -> None:
    master.thinker.wants_chance = False
    for index in range(len(positions)):
        cards[index], luck[index] = _play(master, sit_down(master.hidden, positions[index]))


@inlined
def _play(master: KlondikeMaster, view: View) -> tuple[int, float]:
    plans = master.thinker.now.planner.plans
    luck = 0.0
    while True:
        unseen = seen_deal(master.hidden, view, master.thinker.search.deal)
        after, _, is_over = play_a_plan(master, view)
        if is_over:
            return cards_up(after), luck
        reveal = before_reveal(plans.nodes[plans.ends[0]], unseen)
        luck += _luck_of(master, reveal, _card_shown(master, reveal, view, after))
        view = after


@inlined
def _card_shown(master: KlondikeMaster, reveal: BeforeReveal, before: View, after: View) -> int:
    """Of a draw it is the top card. It is 0 if a turn of the stock showed none."""
    truth = master.hidden.truth
    if reveal.head:
        return int(truth.beneath[lowest_index(reveal.head)])
    drawn = before.talon.unseen & ~after.talon.unseen
    return int(truth.card_at[highest_index(drawn)]) if drawn else 0


@inlined
def _luck_of(master: KlondikeMaster, reveal: BeforeReveal, card: int) -> float:
    thinker = master.thinker
    if not card:
        return 0.0
    if thinker.judge:
        mean = ask_judge(thinker, reveal)
        return float(thinker.hearing.chances[lowest_index(card)] - mean)
    mean = rate(thinker, reveal)
    return float(thinker.activations.chances[lowest_index(card)] - mean)
