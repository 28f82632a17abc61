"""Where each card lies on a drawn table. A card is 100 units wide and 140 high."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kabale._rules.cards import ACE, SUITS, Card, card_of
from kabale._rules.game import Pile, Position
from kabale._rules.moves import COLUMNS

CARD_WIDTH, CARD_HEIGHT = 100, 140
WIDTH = 804

_MARGIN, _PITCH = 16, 112
_COLUMN_TOP = 196
_FIRST_FOUNDATION = 3
_TIGHT, _LOOSE = 28, 38
"""How much of a covered card shows. The tight step just clears its rank and suit."""
_FAN = 56
_FANNED = 3


class Spot(NamedTuple):
    """The top left corner of a card, and how many cards of its pile lie under it."""

    x: int
    y: int
    depth: int
    face_up: bool


class Slot(NamedTuple):
    """The outline of a pile, with the suit that it waits for, if any."""

    x: int
    y: int
    suit: str = ""


class Caption(NamedTuple):
    """A word under the top row of piles, centred on x."""

    x: int
    text: str
    y: int = _COLUMN_TOP - 12


def _left(place: int) -> int:
    return _MARGIN + place * _PITCH


def longest_column(positions: Iterable[Position]) -> int:
    return max(len(column) for position in positions for column in position.tableau)


def height_for(longest: int) -> int:
    """The height of a table on which a column of this many cards fits."""
    fan = max((longest - 1) * _TIGHT, min(longest - 1, 10) * _LOOSE, 0)
    return _COLUMN_TOP + fan + CARD_HEIGHT + _MARGIN


def slots(position: Position) -> list[Slot]:
    outlines = [Slot(_left(0), _MARGIN), *(Slot(_left(n), _COLUMN_TOP) for n in range(COLUMNS))]
    if position.game._traits.keep_suits:
        return outlines
    return outlines + [Slot(_home(suit), _MARGIN, suit) for suit in SUITS]


def column_numbers() -> list[Caption]:
    return [Caption(_left(index) + CARD_WIDTH // 2, str(index + 1)) for index in range(COLUMNS)]


def status(position: Position) -> str:
    """What the picture cannot show: the size of the stock, and which pass this is."""
    traits, (undealt, waste, _, redeals) = position.game._traits, position._others
    if traits.talon == "reserve":
        return f"Reserve: {len(undealt)} cards" if undealt else "Reserve: dealt"
    limit = f" of {traits.passes}" if traits.passes else ""
    return f"Stock {len(undealt)}, waste {len(waste)}, pass {redeals + 1}{limit}"


def spots(position: Position, height: int) -> Iterator[tuple[Card, Spot]]:
    """Every card with its spot, each pile from the bottom up."""
    yield from _TALONS[position.game._traits.talon](position)
    for suit, top in zip(SUITS, position._home, strict=True):
        for rank in range(ACE, top + 1):
            yield card_of(rank, suit), Spot(_home(suit), _MARGIN, rank, True)
    for index, column in enumerate(position.tableau):
        yield from _column(column, position.face_down[index], _left(index), height)


def _home(suit: str) -> int:
    return _left(_FIRST_FOUNDATION + SUITS.index(suit))


def _stock_and_waste(position: Position) -> Iterator[tuple[Card, Spot]]:
    stock, waste, _, _ = position._others
    for depth, card in enumerate(reversed(stock)):
        yield card, Spot(_left(0), _MARGIN, depth, False)
    stacked = max(len(waste) - min(position.game._traits.draw, _FANNED), 0)
    for depth, card in enumerate(waste):
        yield card, Spot(_left(1) + max(depth - stacked, 0) * _FAN, _MARGIN, depth, True)


def _reserve(position: Position) -> Iterator[tuple[Card, Spot]]:
    for depth, card in enumerate(position._talon):
        yield card, Spot(_left(0) + depth * _FAN, _MARGIN, depth, False)


_TALONS = {"stock": _stock_and_waste, "reserve": _reserve}


def _column(column: Pile, hidden: int, x: int, height: int) -> Iterator[tuple[Card, Spot]]:
    room = height - _MARGIN - CARD_HEIGHT - _COLUMN_TOP - hidden * _TIGHT
    step = min(_LOOSE, room // max(len(column) - hidden - 1, 1))
    for depth, card in enumerate(column):
        y = _COLUMN_TOP + min(depth, hidden) * _TIGHT + max(depth - hidden, 0) * step
        yield card, Spot(x, y, depth, depth >= hidden)
