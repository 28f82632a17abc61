"""Find few cards that doom a game, by leaving out as many as can be."""

import random
from collections.abc import Callable, Sequence

from kabale._rules.cards import Card

_HANDFULS = (12, 4, 1)

Test = Callable[[list[Card]], bool]


def fewest(cards: Sequence[Card], dooms: Test, tries: int, will_do: Test) -> list[Card]:
    """The smallest set of so many tries, each in a new order, or the first that will do."""
    rng, best = random.Random(0), list(cards)
    for _ in range(tries):
        best = min(best, _shrunk(rng.sample(cards, len(cards)), dooms), key=len)
        if will_do(best):
            break
    return best


def _shrunk(kept: list[Card], dooms: Test) -> list[Card]:
    """Leave out each handful that the others can do without, and at last each single card."""
    for size in _HANDFULS:
        start = 0
        while start < len(kept):
            fewer = kept[:start] + kept[start + size :]
            kept, start = (fewer, start) if fewer and dooms(fewer) else (kept, start + size)
    return kept
