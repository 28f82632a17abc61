"""A layer holds the nodes that have the same number of loose cards, and gives them out best first.

    key:  bit 61 | 60 ....... 45 | 44 . 29 | 28 ...... 24 | 23 ........ 0
             1   |  foundations  | columns | waste's size | stock places

Nodes with the same key are *rivals*. They differ in their pairing, their length or their redeals.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.bits import widened
from kabale._engine.budget import FULL, Budget, give_up
from kabale._engine.compiler import inlined, viewed_as
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import foundations_of, heights
from kabale._engine.klondike.shortest.bounds import NO_WIN, Bounds, board_at
from kabale._engine.klondike.shortest.nodes import BeamNode, Pairing, max_shifts_to_copy
from kabale._engine.klondike.view import Talon, View
from kabale._engine.memory import Buffer, Int16, Int32, Ints, Struct

_SCORES = 1024


class StoredNode(Struct):
    """They are numbered from 1, and 0 ends a list."""

    key: int
    link: int  # how it was reached: see beam.py
    crossed: Int32
    undecided: Int32
    rival: Int32
    next: Int32  # with the same score
    length: Int16
    bound: Int16  # no win from here is shorter; NO_WIN once a rival has beaten it
    redeals: Int16


class Layer(Struct):
    nodes: Buffer
    size: int
    latest: HashTable  # key -> the latest of its rivals
    waiting: Annotated[Ints, _SCORES]  # for each score, a list of the nodes not yet given out
    lowest_score: int  # of those


_nodes = viewed_as(StoredNode)


@inlined
def clear(layer: Layer) -> None:
    layer.size = 0
    layer.lowest_score = _SCORES
    layer.waiting[:] = 0  # type: ignore[call-overload]
    hash_table.clear_map(layer.latest)


@inlined
def stored_at(layer: Layer, number: int) -> StoredNode:
    stored: StoredNode = _nodes(layer.nodes)[number]
    return stored


@inlined
def add(layer: Layer, node: BeamNode, may_shift: bool, budget: Budget) -> int:
    """Store a node and return its number, or 0 if a rival is at least as good."""
    if layer.size + 2 >= len(_nodes(layer.nodes)):
        give_up(budget, FULL)
        return 0
    board, cards_down, talon = node.position
    new = stored_at(layer, layer.size + 1)
    key = 1 << 61 | heights(board.loose & ~cards_down) << 45 | board.column_code << 29
    key |= talon.waste_size << 24 | talon.left
    new.key = key
    new.crossed, new.undecided = node.pairing
    new.length = node.length
    new.redeals = talon.redeals
    rival = hash_table.get(layer.latest, key)
    new.rival = rival
    while rival:
        other = stored_at(layer, rival)
        if _is_as_good(other, new, may_shift):
            return 0
        if _is_as_good(new, other, may_shift):
            other.bound = NO_WIN
        rival = other.rival
    layer.size += 1
    hash_table.put(layer.latest, key, layer.size, budget)
    return layer.size


@inlined
def _is_as_good(stored: StoredNode, other: StoredNode, may_shift: bool) -> bool:
    shifts = max_shifts_to_copy(_pairing(stored), _pairing(other))
    is_as_short = stored.length + shifts <= other.length and (may_shift or shifts == 0)
    return is_as_short and stored.redeals >= other.redeals


@inlined
def queue(layer: Layer, number: int, score: int) -> None:
    score = max(0, min(score, _SCORES - 1))
    stored_at(layer, number).next = layer.waiting[score]
    layer.waiting[score] = number
    layer.lowest_score = min(layer.lowest_score, score)


@inlined
def take_best(layer: Layer) -> int:
    """The number of a waiting node with the lowest score, or 0."""
    while layer.lowest_score < _SCORES:
        number: int = layer.waiting[layer.lowest_score]
        if number:
            layer.waiting[layer.lowest_score] = stored_at(layer, number).next
            return number
        layer.lowest_score += 1
    return 0


@inlined
def node_of(stored: StoredNode, bounds: Bounds, deal: Deal) -> BeamNode:
    talon = Talon(stored.key & 0xFF_FFFF, stored.key >> 24 & 31, widened(stored.redeals), 0)
    board = board_at(bounds, deal, stored.key >> 29 & 0xFFFF, talon.left)
    cards_down = board.loose & ~foundations_of(stored.key >> 45)
    return BeamNode(View(board, cards_down, talon), _pairing(stored), widened(stored.length))


@inlined
def _pairing(stored: StoredNode) -> Pairing:
    return Pairing(widened(stored.crossed), widened(stored.undecided))
