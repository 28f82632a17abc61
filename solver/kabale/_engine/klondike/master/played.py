"""Rate a move that somebody else chose and that shows a card, before the card shows.

The move is that of a head, which lands or goes up. With no head, it is a draw.
"""

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import entry, inlined
from kabale._engine.klondike.master.choice import ask_judge, choose, rate
from kabale._engine.klondike.master.game import KlondikeMaster
from kabale._engine.klondike.master.hidden_cards import seen_deal, sit_down
from kabale._engine.klondike.master.plans import moved, standard
from kabale._engine.klondike.master.reveals import BeforeReveal, any_of, show
from kabale._engine.packed import PackedPosition
from kabale._engine.random import scramble

_CARDS_TRIED = 3


@entry
def rate_move(master: KlondikeMaster, packed: PackedPosition, head: int, goes_up: bool) -> float:
    """As the master would rate a plan that ended with it."""
    reveal = _before_reveal(master, packed, head, goes_up)
    return (
        ask_judge(master.thinker, reveal) if master.thinker.judge else rate(master.thinker, reveal)
    )


@entry
def look_past(master: KlondikeMaster, packed: PackedPosition, head: int, goes_up: bool) -> float:
    """The small net's chance, corrected by how the best plan after a card differs from the net's
    chance for that card. A few cards are tried, so this is right on average for little work."""
    thinker = master.thinker
    reveal = _before_reveal(master, packed, head, goes_up)
    tries = min(_CARDS_TRIED, count(reveal.unseen))
    thinker.random.state = scramble(reveal.unseen ^ scramble(reveal.position.board.loose))
    cards = 0
    for _ in range(tries):
        cards |= any_of(thinker.random, reveal.unseen ^ cards)

    chance = rate(thinker, reveal)
    untried = cards
    while untried:
        chance -= thinker.activations.chances[lowest_index(untried)] / tries
        untried = without_lowest(untried)
    thinker.wants_chance = True
    while cards:
        view, unseen = show(thinker.search, thinker.random, reveal, lowest(cards))
        chance += choose(thinker, view, unseen).chance / tries
        cards = without_lowest(cards)
    return chance


@inlined
def _before_reveal(
    master: KlondikeMaster, packed: PackedPosition, head: int, goes_up: bool
) -> BeforeReveal:
    search = master.thinker.search
    view = sit_down(master.hidden, packed)
    unseen = seen_deal(master.hidden, view, search.deal)
    if not head:
        return BeforeReveal(standard(search, view), head, unseen)
    cards_down = view.cards_down if goes_up else view.cards_down | head
    return BeforeReveal(moved(search, view, head, cards_down), head, unseen)
