"""Recognise a fresh deal, and find the deck that it came from."""

from dataclasses import replace

from kabale._rules.cards import CARD_NUMBERS, DECK, Card
from kabale._rules.game import Game, Position


def deck_of(position: Position) -> list[Card]:
    """The deck, in dealing order, of a position that has the shape of an opening one."""
    # Dealing the unshuffled deck shows when each place on the table gets its card.
    turns = [CARD_NUMBERS[card] for card in position.game._lay_out(DECK)._cards]
    return [card for _, card in sorted(zip(turns, position._cards, strict=True))]


def dealt_heights(game: Game) -> list[int]:
    """How many cards each column is dealt."""
    return [len(column) for column in game._lay_out(DECK).tableau]


def has_opening_shape(position: Position) -> bool:
    """Whether every pile is as it is in a fresh deal, whichever cards are face down."""
    if len(position._cards) != len(DECK):
        return False
    opening = position.game._lay_out(tuple(deck_of(position)))
    return replace(position, face_down=opening.face_down) == opening


def is_opening(position: Position) -> bool:
    """Whether this is a fresh deal."""
    return position.face_down == position.game._traits.face_down and has_opening_shape(position)
