"""Tables as the data that templates/felt.js draws, for the replay and for `kabale play`."""

from collections.abc import Collection, Iterator
from typing import Any

from kabale._render import geometry
from kabale._render.steps import Step, describe, leaving
from kabale._render.terminal import spell
from kabale._rules.cards import DECK, UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.moves import Move

Frame = dict[str, Any]

_ROOM_FOR = (13, 20, 27, 35, 43, 52)
"""The table grows for a long column in coarse steps, to stay calm."""


def key_of(card: Card, pile: str, depth: int) -> str:
    """What the page calls a card. An unseen one goes by its place."""
    return f"??{pile}:{depth}" if card is UNSEEN else card


def frame(position: Position, shown: Collection[Card] = DECK) -> Frame:
    """A face-down card goes as unseen, unless it is one of those `shown`."""
    longest = max(map(len, position.tableau))
    height = geometry.height_for(next(room for room in _ROOM_FOR if room >= longest))
    spots = {
        key_of(card if spot.face_up or card in shown else UNSEEN, spot.pile, spot.depth): spot
        for card, spot in geometry.spots(position, height)
    }
    status = "Won" if position.is_won else geometry.status(position)
    return {"spots": spots, "height": height, "moving": [], "status": status}


def frames_of_move(
    before: Position, move: Move, after: Position, shown: Collection[Card] = DECK
) -> Iterator[Frame]:
    """The move, and then each suit that it sends off."""
    step = describe(before, move, after)
    for table, suit in before._departures(move, after):
        told = {"moving": step.cards, "status": geometry.status(table), **in_words(step)}
        yield frame(table, shown) | told
        step = Step(leaving(suit).capitalize(), "", suit)
    yield frame(after, shown) | {"moving": step.cards, **in_words(step)}


def in_words(step: Step) -> dict[str, str]:
    note = step.note.replace(", ".join([UNSEEN] * 3), "three new cards")
    return {"action": spell(step.action), "note": spell(note.replace(UNSEEN, "a new card"))}
