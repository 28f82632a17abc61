"""A layer holds the spots that have the same number of loose cards, and gives them out best first.

    key:  bit 61 | 60 ....... 45 | 44 . 29 | 28 ...... 24 | 23 ........ 0
             1   |  foundations  | columns | waste's size | stock places

Spots with the same key are *rivals*. They differ in their pairing, their length or their redeals.
"""

from typing import Annotated

from kabale._engine import hash_table
from kabale._engine.budget import FULL, Budget, give_up
from kabale._engine.buffers import viewed_as
from kabale._engine.compiler import inlined
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.cards import foundations_of, heights
from kabale._engine.klondike.shortest.bounds import NO_WIN, Bounds, board_at
from kabale._engine.klondike.shortest.pairing import Pairing, most_shifts_to_copy
from kabale._engine.klondike.shortest.spot import Spot
from kabale._engine.klondike.view import Talon, View
from kabale._engine.memory import Buffer, Int16, Int32, Ints, Struct

_SCORES = 1024


class Node(Struct):
    """A stored spot. Nodes are numbered from 1, and 0 ends a list."""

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


_nodes = viewed_as(Node)


@inlined
def clear(layer: Layer) -> None:
    layer.size, layer.lowest_score = 0, _SCORES
    layer.waiting[:] = 0  # type: ignore[call-overload]
    hash_table.clear_map(layer.latest)


@inlined
def node_at(layer: Layer, number: int) -> Node:
    node: Node = _nodes(layer.nodes)[number]
    return node


@inlined
def add(layer: Layer, spot: Spot, may_shift: bool, budget: Budget) -> int:
    """Store a spot and return its number, or 0 if a rival is at least as good."""
    if layer.size + 2 >= len(_nodes(layer.nodes)):
        give_up(budget, FULL)
        return 0
    (board, layout, talon), new = spot.position, node_at(layer, layer.size + 1)
    key = 1 << 61 | heights(board.loose & ~layout) << 45 | board.column_code << 29
    new.key = key = key | talon.waste_size << 24 | talon.left
    new.crossed, new.undecided = spot.pairing
    new.length, new.redeals = spot.length, talon.redeals
    new.rival = rival = hash_table.get(layer.latest, key)
    while rival:
        other = node_at(layer, rival)
        if _is_as_good(other, new, may_shift):
            return 0
        if _is_as_good(new, other, may_shift):
            other.bound = NO_WIN
        rival = other.rival
    layer.size += 1
    hash_table.put(layer.latest, key, layer.size, budget)
    return layer.size


@inlined
def _is_as_good(node: Node, other: Node, may_shift: bool) -> bool:
    shifts = most_shifts_to_copy(_pairing(node), _pairing(other))
    is_as_short = node.length + shifts <= other.length and (may_shift or shifts == 0)
    return is_as_short and node.redeals >= other.redeals


@inlined
def queue(layer: Layer, number: int, score: int) -> None:
    score = max(0, min(score, _SCORES - 1))
    node_at(layer, number).next, layer.waiting[score] = layer.waiting[score], number
    layer.lowest_score = min(layer.lowest_score, score)


@inlined
def take_best(layer: Layer) -> int:
    """The number of a waiting node with the lowest score, or 0."""
    while layer.lowest_score < _SCORES:
        number: int = layer.waiting[layer.lowest_score]
        if number:
            layer.waiting[layer.lowest_score] = node_at(layer, number).next
            return number
        layer.lowest_score += 1
    return 0


@inlined
def spot_of(node: Node, bounds: Bounds, deal: Deal) -> Spot:
    talon = Talon(node.key & 0xFF_FFFF, node.key >> 24 & 31, node.redeals + 0, 0)
    board = board_at(bounds, deal, node.key >> 29 & 0xFFFF, talon.left)
    layout = board.loose & ~foundations_of(node.key >> 45)
    return Spot(View(board, layout, talon), _pairing(node), node.length + 0)


@inlined
def _pairing(node: Node) -> Pairing:
    return Pairing(node.crossed + 0, node.undecided + 0)
