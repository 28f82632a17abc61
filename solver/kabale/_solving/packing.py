"""Turn rules, positions and decks into what the engine takes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kabale._engine.budget import Budget, StopFlag
from kabale._engine.compiler import SWITCHED_OFF, prepare
from kabale._engine.memory import Array, Root, Workspace, parts
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._engine.random import Random, shuffle_decks
from kabale._engine.rules import Rules
from kabale._engine.table import SMALLEST_BUFFER, Table
from kabale._errors import KabaleError
from kabale._rules.cards import CARD_NUMBERS, DECK, UNSEEN
from kabale._rules.game import Game, Position
from kabale._rules.unseen import completed

if SWITCHED_OFF:  # every use of the engine comes through this module
    raise KabaleError("kabale's searches and players run only compiled: unset NUMBA_DISABLE_JIT")

Decks = NDArray[np.uint8]
"""A row a deal: its 52 cards in dealing order, each as its index in `DECK`."""


def workspace_for(
    struct: type[Root], game: Game, stop: StopFlag, buffer_words: int
) -> Workspace[Root]:
    """Memory for a kernel, with the rules and the stop flag wherever it has room for them."""
    try:
        workspace = Workspace(struct, buffer_words)
    except MemoryError:
        raise KabaleError(
            "this search ran out of memory: use fewer workers or a lower node limit"
        ) from None
    for table in parts(workspace.root, Table):
        assert table.buffer.length >= SMALLEST_BUFFER, "a table would start beyond its buffer"
    for rules in parts(workspace.root, Rules):
        for name in rules.dtype.names:
            rules[name] = getattr(game._traits, name)
    for budget in parts(workspace.root, Budget):
        budget["stop_address"] = stop.address
    return workspace


def numbered_decks(first: int, count: int) -> Decks:
    """The decks of `count` deal numbers in a row."""
    return decks_of(np.uint64(first) + np.arange(count, dtype=np.uint64))


def decks_of(numbers: NDArray[np.uint64]) -> Decks:
    """The deck of each deal number."""
    arguments = Random.new(), numbers.astype(np.int64), np.empty((len(numbers), 52), np.uint8)
    prepare(shuffle_decks, *arguments, title="the shuffle", takes="a few seconds")
    shuffle_decks(*arguments)
    return arguments[-1]


def pack(positions: Sequence[Position]) -> Array:
    """An array of `PackedPosition`, one for each position."""
    packed = PackedPosition.array(len(positions))
    for row, position in zip(packed.view(np.ndarray), positions, strict=True):
        cards, others, redeals = position._cards, position._others, position._redeals_left
        row["cards"][: len(cards)] = [CARD_NUMBERS[card] for card in cards]
        row["heights"] = [len(column) for column in position.tableau]
        row["face_down"] = position.face_down
        row["talon_size"] = len(position._talon)
        row["waste_size"] = len(others.waste)
        row["redeals_left"] = NO_LIMIT if redeals is None else min(redeals, NO_LIMIT)
        row["seen_talon"] = (1 << len(position._talon if others.redeals else others.waste)) - 1
    return packed


def pack_view(view: Position) -> Array:
    """As `pack`, for one view. Its unseen cards take the places of its `??`, in any order."""
    packed = pack([completed(view)])
    packed.seen_talon = sum(1 << at for at, card in enumerate(view._talon) if card is not UNSEEN)
    return packed


def pack_orders(view: Position, orders: NDArray[np.uint8]) -> Array:
    """A view for each row of card numbers, which take the places of its `??` in turn."""
    packed = _repeated(pack_view(view), len(orders))
    packed.cards[:, [at for at, card in enumerate(view._cards) if card is UNSEEN]] = orders
    return packed


def deal(game: Game, decks: Decks) -> Array:
    """An array of `PackedPosition` with the opening position of each deck."""
    # Dealing the unshuffled deck shows which place in the deck goes to each place on the table.
    pattern = pack([game._lay_out(DECK)])
    packed = _repeated(pattern, len(decks))
    packed.cards = decks.take(pattern.cards[0], axis=1)
    return packed


def _repeated(packed: Array, times: int) -> Array:
    """numpy is slow to copy records, and quick to copy bytes."""
    return np.tile(packed.view(np.uint8), times).view(packed.dtype, np.recarray)
