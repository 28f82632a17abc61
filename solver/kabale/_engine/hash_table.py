"""An exact transposition table: open addressing over whole keys, never a hash alone.

A slot is two words, (key, value), and a key is never 0. A table is either a map from keys
to values, or a set of pairs in which the second word is part of the key.

It starts each deal tiny, so that clearing it is free and it stays in the processor's cache.
To grow, it moves to the other end of its buffer:

    [ slots ..................... ]  ->  [ ............. twice the slots ]

It never forgets. When the buffer is too small, it ends the search with FULL.
"""

from kabale._engine.bits import shift_right, wrapping_multiply
from kabale._engine.budget import FULL, Budget, give_up
from kabale._engine.compiler import inlined, kernel, words
from kabale._engine.memory import Buffer, Struct

_FIRST_BITS = 7
SMALLEST_BUFFER = 2 << _FIRST_BITS
_SMALL_BITS = 14  # a table below this size fills one quarter of its slots at most
_SPARSE_BITS = 18  # below this one two quarters, and it grows fourfold; any other, three
_KEY_FACTOR = 0x9E3779B97F4A7C15 - 2**64
_PAIR_FACTOR = 0x2545F4914F6CDD1D


class HashTable(Struct):
    buffer: Buffer
    start: int  # the word at which the slots begin
    bits: int  # there are 2**bits slots
    room: int  # how many more keys fit before it must grow
    holds_pairs: bool


@inlined
def clear_map(table: HashTable) -> None:
    table.holds_pairs = False
    _lay_out(table, 0, _FIRST_BITS)


@inlined
def get(table: HashTable, key: int) -> int:
    """The value of a key in a map, or 0 if it is absent."""
    return int(words(table.buffer)[_find(table, key, 0, False) + 1])


@inlined
def put(table: HashTable, key: int, value: int, budget: Budget) -> None:
    _fill(table, _find(table, key, 0, False), key, value, budget)


@inlined
def merge(table: HashTable, key: int, bits: int, budget: Budget) -> None:
    """Set these bits in a key's value."""
    at = _find(table, key, 0, False)
    _fill(table, at, key, words(table.buffer)[at + 1] | bits, budget)


@inlined
def in_slot(table: HashTable, slot: int) -> tuple[int, int]:
    """The key and the value in one of the 2**bits slots. Both are 0 if it is empty."""
    slots = words(table.buffer)
    return slots[table.start + 2 * slot], slots[table.start + 2 * slot + 1]


@inlined
def clear_set(table: HashTable) -> None:
    table.holds_pairs = True
    _lay_out(table, 0, _FIRST_BITS)


@inlined
def contains(table: HashTable, key: int, second: int) -> bool:
    """Whether a set holds this pair."""
    return bool(words(table.buffer)[_find(table, key, second, True)] != 0)


@inlined
def add(table: HashTable, key: int, second: int, budget: Budget) -> None:
    _fill(table, _find(table, key, second, True), key, second, budget)


@inlined
def _find(table: HashTable, key: int, second: int, is_pair: bool) -> int:
    """The word at which this key lies, or else the empty slot where it belongs."""
    slots = words(table.buffer)
    mixed = key ^ shift_right(key, 29)
    if is_pair:
        mixed ^= wrapping_multiply(second, _PAIR_FACTOR)
    slot = shift_right(wrapping_multiply(mixed, _KEY_FACTOR), 64 - table.bits)
    while True:
        at = table.start + 2 * slot
        if slots[at] == 0 or (slots[at] == key and (not is_pair or slots[at + 1] == second)):
            return at
        slot = (slot + 1) & ((1 << table.bits) - 1)


@inlined
def _fill(table: HashTable, at: int, key: int, value: int, budget: Budget) -> None:
    slots = words(table.buffer)
    if slots[at] == 0:
        if table.room == 0:  # it could not grow, and the search is unwinding
            return
        table.room -= 1
    slots[at], slots[at + 1] = key, value
    if table.room == 0:
        _grow(table, budget)


@kernel
def _lay_out(table: HashTable, start: int, bits: int) -> None:
    table.start = start
    table.bits = bits
    quarters = 1 + (bits >= _SMALL_BITS) + (bits >= _SPARSE_BITS)
    table.room = quarters << (bits - 2)
    words(table.buffer)[start : start + (2 << bits)] = 0


@kernel
def _grow(table: HashTable, budget: Budget) -> None:
    old_start = table.start
    old_words = 2 << table.bits
    bits = table.bits + (2 if table.bits < _SPARSE_BITS else 1)
    if old_words + (2 << bits) > table.buffer.length:
        give_up(budget, FULL)
        return
    _lay_out(table, table.buffer.length - (2 << bits) if old_start == 0 else 0, bits)
    slots = words(table.buffer)
    for old in range(old_start, old_start + old_words, 2):
        if slots[old]:
            at = _find(table, slots[old], slots[old + 1], table.holds_pairs)
            slots[at], slots[at + 1] = slots[old], slots[old + 1]
            table.room -= 1
