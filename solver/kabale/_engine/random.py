"""SplitMix64, and the shuffle that turns a deal number into a deck."""

from kabale._engine.bits import shift_right, wrapping_add, wrapping_multiply
from kabale._engine.compiler import entry, inlined
from kabale._engine.memory import Array, Struct

# The generator's constants, as the int64 with the same bits.
_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


class Random(Struct):
    state: int


@inlined
def scramble(word: int) -> int:
    word = wrapping_multiply(word ^ shift_right(word, 30), _FIRST_FACTOR)
    word = wrapping_multiply(word ^ shift_right(word, 27), _SECOND_FACTOR)
    return word ^ shift_right(word, 31)


@inlined
def below(random: Random, bound: int) -> int:
    """A number from 0 to bound - 1, for a bound under 2**31."""
    random.state = wrapping_add(random.state, _STEP)
    return (shift_right(scramble(random.state), 32) * bound) >> 32


@inlined
def shuffle(random: Random, items: Array, length: int) -> None:
    """Shuffle the first `length` items in place."""
    for i in range(length - 1, 0, -1):
        j = below(random, i + 1)
        items[i], items[j] = items[j], items[i]


@entry
def shuffle_decks(random: Random, numbers: Array, decks: Array) -> None:
    """Fill a row of `decks` for each deal number, which is given as an int64."""
    for row in range(len(decks)):
        deck = decks[row]
        for card in range(52):
            deck[card] = card
        random.state = numbers[row]
        shuffle(random, deck, 52)
