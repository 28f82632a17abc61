"""Find few cards that doom a game, by leaving out as many as can be."""

import random
from collections.abc import Callable, Iterator, Sequence

from kabale._rules.cards import Card

_HANDFULS = (12, 4, 1)


def shrunk(cards: Sequence[Card], dooms: Callable[[list[Card]], bool]) -> Iterator[list[Card]]:
    """Sets from which no one card can be left out, each found in a new order. It never ends."""
    rng = random.Random(0)
    while True:
        kept = rng.sample(cards, len(cards))
        for size in _HANDFULS:
            start = 0
            while start < len(kept):
                fewer = kept[:start] + kept[start + size :]
                kept, start = (fewer, start) if fewer and dooms(fewer) else (kept, start + size)
        yield kept
