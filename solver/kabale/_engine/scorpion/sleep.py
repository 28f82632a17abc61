"""Rule `sleep`: do not try a failed move again just because other moves came first.

Most moves commute, and a plain search tries every subset of them. So a move that has lost
falls asleep in the branches after it, and wakes only once it has been illegal. For suppose
that a win played it, and it had been legal all along. Playing it first would spoil none of the
moves between: the only moves it can spoil are those that bring its successor on top of it, or
that take the last space, and those would have made it illegal. So it would have won then too.

A sleeper is thus a true fact about the position, and a loss found with its help is a real one.
This holds under every variant, with the two cares for the reserve that are taken below.
"""

from kabale._engine.bits import lowest_index
from kabale._engine.compiler import inlined
from kabale._engine.scorpion.position import KINGS, NON_KINGS, Position
from kabale._engine.scorpion.state import Rule, Search, uses


@inlined
def put_to_sleep(search: Search, position: Position, card: int) -> None:
    """Note that this card's move has lost."""
    sleeper = 1 << card if uses(search, Rule.SLEEP) else 0
    # A space that is filled later may first let a bottom king, now face down, shift. Before the
    # reserve that can matter, so then a king's move does not commute.
    if position.reserve and KINGS & position.face_down & ~position.unplaced:
        sleeper &= ~KINGS
    position.asleep |= sleeper


@inlined
def wake_illegal(position: Position, legal_moves: int) -> None:
    position.asleep &= legal_moves


@inlined
def wake_for_reserve(position: Position, pile: int) -> None:
    """Wake what does not commute with a card dealt on this pile: moves from or to it, and kings."""
    position.asleep &= ~(pile | pile >> 1 | KINGS)


@inlined
def can_be_spoilt(position: Position, card: int, movers: int) -> bool:
    """Whether moves of the `movers` might carry this card's successor on top of the card.

    Gather all that could ever lie under the successor: what does now, and for each mover among
    those, what could lie under its own successor. A king goes to a space, which adds nothing.
    """
    movers &= NON_KINGS
    under: int = position.beneath[card + 1]
    while under & movers and not under >> card & 1:
        mover = lowest_index(under & movers)
        movers ^= 1 << mover
        under |= position.beneath[mover + 1]
    return under >> card & 1 != 0
