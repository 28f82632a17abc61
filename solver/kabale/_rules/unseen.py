"""From what a player has seen to the deals that it could be part of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from kabale._rules.cards import DECK, SUITS, UNSEEN, Card
from kabale._rules.game import Pile, Position
from kabale._rules.games.klondike import KlondikePosition
from kabale._rules.moves import Move


def unseen_cards(view: Position) -> list[Card]:
    """The cards that lie somewhere among the view's `??`, in the order of the deck."""
    placed = [card for pile in (*view.tableau, view._talon) for card in pile]
    missing = [card for card in DECK if card not in placed]
    if isinstance(view, KlondikePosition):
        return [card for card in missing if card.rank > view.foundations[SUITS.index(card.suit)]]
    # A Scorpion suit of which no card shows has left the table, unless the `??` need its cards.
    absent = [suit for suit in SUITS if not any(card.suit == suit for card in placed)]
    gone = absent[: (len(DECK) - len(placed)) // 13]
    return [card for card in missing if card.suit not in gone]


def completed(view: Position, cards: Iterable[Card] | None = None) -> Position:
    """The view with these cards, by default its `unseen_cards`, in the places of its `??`."""
    supply: Iterator[Card] = iter(unseen_cards(view) if cards is None else cards)

    def filled(pile: Pile) -> Pile:
        return tuple(next(supply) if card is UNSEEN else card for card in pile)

    names = ("waste", "stock") if isinstance(view, KlondikePosition) else ("reserve",)
    talon: dict[str, Any] = {name: filled(getattr(view, name)) for name in names}
    return replace(view, tableau=tuple(map(filled, view.tableau)), **talon)


def until_a_card_shows(view: Position, moves: Sequence[Move]) -> list[Move]:
    """The moves up to and including the first that shows an unseen card."""
    for count, move in enumerate(moves, start=1):
        view = view.play(move)
        if view._shows_unseen:
            return list(moves[:count])
    return list(moves)
