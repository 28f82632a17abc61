"""Where each card lies on a drawn table. A card is 100 units wide and 140 high.

A pile goes by a column's number, a suit, `stock`, `waste` or `reserve`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kabale._rules.cards import RISING, SUITS, Card
from kabale._rules.game import Position
from kabale._rules.moves import COLUMN_NAMES

CARD_WIDTH, CARD_HEIGHT = 100, 140
WIDTH = 804
COLUMN_TOP = 216
FANNED = 3
"""How many cards of the waste are spread out."""

_MARGIN = 16
_PITCH = 112
_TOP = 38
_FAN = 56
_TIGHT, _LOOSE = 28, 38
"""How much of a covered card shows. The tight step just clears its rank and suit."""


class Spot(NamedTuple):
    """The top left corner of a card, and how many cards of its pile lie under it."""

    x: int
    y: int
    depth: int
    face_up: bool
    pile: str


def height_for(longest: int) -> int:
    """The height of a table on which a column of this many cards fits."""
    fan = max((longest - 1) * _TIGHT, min(longest - 1, 10) * _LOOSE, 0)
    return COLUMN_TOP + fan + CARD_HEIGHT + _MARGIN


def slots(position: Position) -> dict[str, tuple[int, int]]:
    """The top left corner of each pile's outline."""
    traits = position.game._traits
    waste = "waste" if traits.has_stock else None
    homes = () if traits.keep_suits else SUITS
    above = [traits.talon, waste, None, *homes]
    return {
        pile: (_MARGIN + place * _PITCH, y)
        for y, row in ((_TOP, above), (COLUMN_TOP, COLUMN_NAMES))
        for place, pile in enumerate(row)
        if pile
    }


def spots(position: Position, height: int) -> Iterator[tuple[Card, Spot]]:
    """Every card with its spot, each pile from the bottom up."""
    traits = position.game._traits
    others = position._others
    corners = slots(position)
    undealt = others.undealt[::-1] if traits.has_stock else others.undealt
    above = {traits.talon: undealt, "waste": others.waste}
    above |= {suit: RISING[suit][:top] for suit, top in zip(SUITS, position._home, strict=True)}
    spread = {"waste": min(traits.draw, FANNED), "reserve": FANNED}
    for pile, cards in above.items():
        squared_up = max(len(cards) - spread.get(pile, 1), 0)
        for depth, card in enumerate(cards):
            x = corners[pile][0] + max(depth - squared_up, 0) * _FAN
            yield card, Spot(x, _TOP, depth, pile != traits.talon, pile)
    for pile, cards, hidden in zip(COLUMN_NAMES, position.tableau, position.face_down, strict=True):
        room = height - _MARGIN - CARD_HEIGHT - COLUMN_TOP - hidden * _TIGHT
        step = min(_LOOSE, room // max(len(cards) - hidden - 1, 1))
        for depth, card in enumerate(cards):
            y = COLUMN_TOP + min(depth, hidden) * _TIGHT + max(depth - hidden, 0) * step
            yield card, Spot(corners[pile][0], y, depth, depth >= hidden, pile)


def status(position: Position) -> str:
    """What the picture cannot show: the size of the stock, and which pass this is."""
    traits = position.game._traits
    undealt, waste, _, redeals = position._others
    if not traits.has_stock:
        return f"Reserve: {len(undealt)} cards" if undealt else "Reserve: dealt"
    limit = f" of {traits.passes}" if traits.passes else ""
    return f"Stock {len(undealt)}, waste {len(waste)}, pass {redeals + 1}{limit}"
