"""What a relaxation remembers: positions won and lost, compared by inclusion.

In these games a position is a key and two sets of *burdens*, and more burdens never help. So
a position is won if a won one has all its burdens, and lost if it has all of a lost one's.

The table gives a key's two lists, and each entry is three words in a buffer:

    value:  [ first lost entry: 32 bits | first won entry: 32 bits ]
    entry:  [ loose cards ] [ held cards ] [ next entry ]              0 ends a list
"""

from typing import NamedTuple

from kabale._engine import hash_table
from kabale._engine.budget import FULL, Budget, give_up
from kabale._engine.compiler import inlined, kernel, words
from kabale._engine.hash_table import HashTable
from kabale._engine.memory import Array, Buffer, Struct
from kabale._stopping import LOST, UNKNOWN, WON

_LOOSE, _HELD, _NEXT, _ENTRY_WORDS = 0, 1, 2, 3
_HALF = 0xFFFF_FFFF
ROOM_FOR_ALL = _HALF


class Memo(Struct):
    lists: HashTable
    entries: Buffer
    used: int  # words of `entries`


class Finding(NamedTuple):
    verdict: int
    cards: int  # if lost, the reason; if won, cards that could all be loose and spoil nothing
    blamed: int  # if lost, the cards whose being in the arrangement the proof relies on


@inlined
def forget(memo: Memo) -> None:
    hash_table.clear_map(memo.lists)
    memo.used = _ENTRY_WORDS


@inlined
def recall(memo: Memo, key: int, loose: int, held: int) -> Finding:
    """The entry that decides a position, or UNKNOWN if none does."""
    entries = words(memo.entries)
    firsts = hash_table.get(memo.lists, key)
    at = firsts & _HALF
    while at:
        if not (loose & ~entries[at + _LOOSE] | held & ~entries[at + _HELD]):
            return Finding(WON, entries[at + _LOOSE], entries[at + _HELD])
        at = entries[at + _NEXT]
    at = firsts >> 32
    while at:
        if not (entries[at + _LOOSE] & ~loose | entries[at + _HELD] & ~held):
            return Finding(LOST, entries[at + _LOOSE], entries[at + _HELD])
        at = entries[at + _NEXT]
    return Finding(UNKNOWN, 0, 0)


@kernel
def remember(
    memo: Memo, key: int, verdict: int, loose: int, held: int, room: int, budget: Budget
) -> None:
    """Put an entry first in its list. Of the others that still add something, `room` stay."""
    entries = words(memo.entries)
    firsts = hash_table.get(memo.lists, key)
    new = memo.used
    if new + _ENTRY_WORDS > min(len(entries), _HALF >> 1):
        give_up(budget, FULL)
        return
    memo.used += _ENTRY_WORDS
    shift = 0 if verdict == WON else 32
    entries[new + _LOOSE], entries[new + _HELD] = loose, held
    last = new
    at = firsts >> shift & _HALF
    while at and room:
        more = entries[at + _LOOSE] & ~loose | entries[at + _HELD] & ~held
        fewer = loose & ~entries[at + _LOOSE] | held & ~entries[at + _HELD]
        still_adds = more if verdict == WON else fewer
        if still_adds:
            entries[last + _NEXT] = at
            last = at
            room -= 1
        at = entries[at + _NEXT]
    entries[last + _NEXT] = 0
    hash_table.put(memo.lists, key, firsts & ~(_HALF << shift) | new << shift, budget)


@kernel
def list_losses(memo: Memo, rows: Array) -> int:
    """Fill in a row (key, loose cards) for each lost entry that fits, and count them."""
    entries = words(memo.entries)
    size = 0
    for slot in range(1 << memo.lists.bits):
        key, firsts = hash_table.in_slot(memo.lists, slot)
        at = firsts >> 32
        while at and size < len(rows):
            rows[size][0], rows[size][1] = key, entries[at + _LOOSE]
            size += 1
            at = entries[at + _NEXT]
    return size
