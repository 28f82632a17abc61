"""From what a player has seen to the deals that it could be part of."""

import random
from collections.abc import Iterable, Iterator, Sequence

from kabale._rules.cards import DECK, SUITS, UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.moves import Move


def unseen_cards(view: Position) -> list[Card]:
    """The cards that lie somewhere among the view's `??`, in the order of the deck."""
    placed = set(view._cards)
    home = dict(zip(SUITS, view._home, strict=True))
    return [card for card in DECK if card not in placed and card.rank > home[card.suit]]


def hidden_cards(position: Position) -> set[Card]:
    """Those of a whole position that a player has not seen."""
    return set(position._cards) - set(position.view()._cards)


def is_certain(view: Position) -> bool:
    """Whether every card is known, the last perhaps by elimination."""
    return view._cards.count(UNSEEN) <= 1


def names_face_down(view: Position) -> bool:
    return view.tableau != view._seen_tableau()


def as_known(position: Position) -> Position:
    """A position with `??` says what is known. A whole one stands for what has been seen of it."""
    return position if position._has_unseen else position.view()


def completed(view: Position, cards: Iterable[Card] | None = None) -> Position:
    """The view with these cards, by default its `unseen_cards`, in the places of its `??`."""
    supply: Iterator[Card] = iter(unseen_cards(view) if cards is None else cards)
    return view._with_cards(lambda card: next(supply) if card is UNSEEN else card)


def each_in_each_place(view: Position) -> Iterator[Position]:
    """As many deals as there are unseen cards, in which each takes each place of a `??` once."""
    cards = unseen_cards(view)
    random.Random(0).shuffle(cards)
    return (completed(view, cards[turn:] + cards[:turn]) for turn in range(len(cards)))


def until_a_card_shows(view: Position, moves: Sequence[Move]) -> list[Move]:
    """The moves up to and including the first that shows an unseen card."""
    for count, move in enumerate(moves, start=1):
        view = view.play(move)
        if view._shows_unseen:
            return list(moves[:count])
    return list(moves)
