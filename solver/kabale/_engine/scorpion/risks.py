"""Rule `cards-at-risk`: daydream only about what may have gone wrong since the last daydream.

A card that lands on its successor covers nothing that another card wants. So a daydream that passed
will mostly pass again, and only the cards *at risk* have to move in the next. Asking less of a
daydream can only delay a loss, so this changes no verdict, under any variant.
"""

from kabale._engine.compiler import inlined
from kabale._engine.scorpion.deadlock import is_deadlocked
from kabale._engine.scorpion.position import DECK, KINGS, NON_KINGS, Position
from kabale._engine.scorpion.state import CARDS_AT_RISK, Search, reserve_can_interrupt, uses


@inlined
def risk_all(position: Position) -> None:
    """At the opening, after the reserve, and after a move has lost."""
    position.at_risk = DECK


@inlined
def note_risks(search: Search, position: Position, card: int, pile: int) -> None:
    """After a card has moved with this pile.

    A king takes a space, on which any card may depend. Another pile endangers the cards whose
    successors are in it, if it has buried them or they sleep. Before the reserve that is so seldom
    fatal that it does not pay to look.
    """
    if KINGS >> card & 1 or not uses(search, CARDS_AT_RISK):
        risk_all(position)
    elif not reserve_can_interrupt(search, position):
        position.at_risk |= pile >> 1 & NON_KINGS & (position.beneath[card + 1] | position.asleep)


@inlined
def finds_deadlock(search: Search, position: Position) -> bool:
    cards, position.at_risk = position.at_risk, 0
    return cards != 0 and is_deadlocked(search, position, cards)
