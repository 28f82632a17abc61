"""The way back from what the engine takes to the plain rules."""

from collections.abc import Iterator
from itertools import islice

from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT
from kabale._rules.cards import DECK, KING, SUITS
from kabale._rules.game import Game, OtherPiles, Position


def unpack(game: Game, packed: Array) -> Iterator[Position]:
    """Redeals that cannot run out are not packed, and come back as none."""
    traits = game._traits
    for numbers, heights, face_down, talon_size, waste_size, redeals_left, _ in packed.tolist():
        cards = [DECK[number] for number in numbers[: heights.sum() + talon_size].tolist()]
        supply = iter(cards)
        tableau = tuple(tuple(islice(supply, height)) for height in heights.tolist())
        others = OtherPiles(waste=tuple(islice(supply, waste_size)), undealt=tuple(supply))
        if traits.goal == "foundations" and len(cards) < len(DECK):
            home = tuple(KING - sum(card.suit == suit for card in cards) for suit in SUITS)
            others = others._replace(foundations=home)
        if traits.passes and redeals_left < NO_LIMIT:
            others = others._replace(redeals=traits.passes - 1 - redeals_left)
        yield game._position(tableau, tuple(face_down.tolist()), others)
