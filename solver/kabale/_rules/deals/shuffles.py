"""How other programs turn a number into a deal. Each function gives the deck in our order.

docs/deals.md names the programs, and says which of these have been confirmed against them.
"""

import random
import threading
from collections.abc import Callable, Iterator
from itertools import islice

from kabale._rules.cards import RANKS, Card
from kabale._rules.moves import COLUMNS

# The orders in which programs deal Klondike's tableau. A place is a column and a row, from 0.
_BY_ROWS = [(column, row) for row in range(COLUMNS) for column in range(row, COLUMNS)]  # ours
_BY_ROWS_LEFTWARD = sorted(_BY_ROWS, key=lambda place: (place[1], -place[0]))
_FACE_DOWN_FIRST = [(column, row) for column, row in _BY_ROWS_LEFTWARD if row < column]
_FACE_DOWN_FIRST += [(column, column) for column in reversed(range(COLUMNS))]
_TABLEAU_CARDS = len(_BY_ROWS)

_WORD = 2**32
_FIRST_MERSENNE_PYSOL_GAME = 32_000
_per_thread = threading.local()


def _by_suit(suits: str) -> tuple[Card, ...]:
    return tuple(Card(rank + suit) for suit in suits for rank in RANKS)


def _by_rank(suits: str) -> tuple[Card, ...]:
    return tuple(Card(rank + suit) for rank in RANKS for suit in suits)


_SOLVITAIRE_DECK = _by_rank("CHSD")


def _shuffled(cards: tuple[Card, ...], pick_below: Callable[[int], int]) -> list[Card]:
    """Fisher and Yates's shuffle, from the last card down."""
    deck = list(cards)
    for i in range(51, 0, -1):
        j = pick_below(i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    return deck


def _redealt(cards: list[Card], places: list[tuple[int, int]]) -> list[Card]:
    """Our dealing order for a Klondike deal whose cards go to `places`, and then to the stock."""
    card_at = dict(zip(places, cards, strict=False))
    return [card_at[place] for place in _BY_ROWS] + cards[_TABLEAU_CARDS:]


def solvitaire(number: int) -> list[Card]:
    outputs = _mersenne_twister(number)

    def pick_below(limit: int) -> int:
        while True:
            pick = next(outputs) // (_WORD // limit)
            if pick < limit:
                return pick

    deck = _shuffled(_SOLVITAIRE_DECK, pick_below)
    return _redealt(deck[_TABLEAU_CARDS - 1 :: -1] + deck[_TABLEAU_CARDS:], _BY_ROWS_LEFTWARD)


def _mersenne_twister(seed: int) -> Iterator[int]:
    """MT19937 seeded from one word, as in C++. NumPy promises never to change RandomState."""
    import numpy as np

    if not hasattr(_per_thread, "twister"):  # making one costs more than the whole shuffle
        _per_thread.twister = np.random.RandomState()
    _per_thread.twister.seed(seed)
    while True:
        yield from _per_thread.twister.randint(_WORD, size=52, dtype=np.uint32).tolist()


def shootme(number: int) -> list[Card]:
    deck = list(_by_suit("CDSH"))
    outputs = _shootme_generator(number)
    for _ in range(269):
        i = next(outputs) % 52
        j = next(outputs) % 52
        deck[i], deck[j] = deck[j], deck[i]
    return deck


def _shootme_generator(seed: int) -> Iterator[int]:
    """Three words that stir one another. The first is seeded twice while the generator warms up."""
    a, b, c = seed, 51_651_237, 895_213_268

    def steps() -> Iterator[int]:
        nonlocal a, b, c
        while True:
            t = (c - b) ^ a ^ b ^ c
            b = a ^ b ^ c
            a ^= c - b
            c = _signed(c ^ a ^ t)
            a = _signed(a ^ (c << 7) ^ (b >> 16) ^ (t << 8))
            yield a % 2**31

    list(islice(steps(), 50))
    a = _signed(0x9417B3AF ^ seed ^ (seed >> 15))
    return islice(steps(), 950, None)


def _signed(word: int) -> int:
    return (word + 2**31) % _WORD - 2**31


def greenfelt(number: int) -> list[Card]:
    deck = list(_by_suit("CDHS"))
    state = number
    for i in list(range(52)) * 7:
        state = 16_807 * state % (2**31 - 1)
        j = state % 52
        deck[i], deck[j] = deck[j], deck[i]
    return deck[::-1]


def _digits_of(number: int) -> Callable[[int], int]:
    """Picks that read off the number's digits, each in the base that is asked for."""

    def pick_below(base: int) -> int:
        nonlocal number
        number, digit = divmod(number, base)
        return digit

    return pick_below


def microsoft(number: int) -> list[Card]:
    return _shuffled(_by_suit("SHCD"), _digits_of(number))[::-1]


def exact(number: int) -> list[Card]:
    deck = list(_by_rank("HDCS"))
    pick_below = _digits_of(number)
    for i in range(1, 52):
        j = pick_below(i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    return _redealt(deck, sorted(_BY_ROWS))


def exact_number(deck: list[Card]) -> int:
    """The one number that `exact` turns into this deck."""
    columns = sorted(zip(_BY_ROWS, deck, strict=False))
    cards = [card for _, card in columns] + deck[_TABLEAU_CARDS:]
    number = 0
    for i, card in reversed(list(enumerate(_by_rank("HDCS")))[1:]):
        j = cards.index(card)
        number = (i + 1) * number + j
        cards[i], cards[j] = cards[j], cards[i]
    return number


def pysol(number: int) -> list[Card]:
    if number < _FIRST_MERSENNE_PYSOL_GAME:
        return freecell(number)
    generator = random.Random(number)
    return _shuffled(_by_suit("CSHD"), lambda limit: int(limit * generator.random()))[::-1]


def freecell(number: int) -> list[Card]:
    """PySolFC's `ms` games and KPatience's, which borrow the generator of Microsoft FreeCell."""
    state = number % _WORD

    def pick_below(limit: int) -> int:
        nonlocal state
        state = (214_013 * state + 2_531_011) % _WORD
        high = state >> 16
        if number >= _WORD:
            return (high + 1) % limit
        return (high % 2**15 + ((number >> 31) << 15)) % limit

    return _shuffled(_by_rank("CDHS"), pick_below)[::-1]


def pysol_klondike(number: int) -> list[Card]:
    return _redealt(pysol(number), _FACE_DOWN_FIRST)


def freecell_klondike(number: int) -> list[Card]:
    return _redealt(freecell(number), _FACE_DOWN_FIRST)
