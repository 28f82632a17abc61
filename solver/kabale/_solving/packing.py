"""Turn positions and decks into the engine's arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kabale._engine.compiler import prepare
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._engine.random import Random, shuffle_decks
from kabale._rules.cards import CARD_NUMBERS, DECK
from kabale._rules.game import Game, Position
from kabale._rules.games.klondike import KlondikePosition

Decks = NDArray[np.uint8]
"""A row a deal: its 52 cards in dealing order, each as its index in `DECK`."""


def numbered_decks(first: int, count: int) -> Decks:
    """The decks of `count` deal numbers in a row."""
    arguments = Random.new(), np.uint64(first).astype(np.int64), np.empty((count, 52), np.uint8)
    prepare(shuffle_decks, *arguments, title="the shuffle")
    shuffle_decks(*arguments)  # type: ignore[arg-type]
    return arguments[-1]


def pack(positions: Sequence[Position]) -> Array:
    """An array of `PackedPosition`, one for each position."""
    packed = PackedPosition.array(len(positions))
    for row, position in zip(packed.view(np.ndarray), positions, strict=True):
        cards = [card for pile in (*position.tableau, position._talon) for card in pile]
        row["cards"][: len(cards)] = [CARD_NUMBERS[card] for card in cards]
        row["heights"] = [len(column) for column in position.tableau]
        row["face_down"] = position.face_down
        row["talon_size"] = len(position._talon)
        if isinstance(position, KlondikePosition):
            redeals = position._redeals_left
            row["waste_size"] = len(position.waste)
            row["redeals_left"] = NO_LIMIT if redeals is None else min(redeals, NO_LIMIT)
    return packed


def deal(game: Game, decks: Decks) -> Array:
    """An array of `PackedPosition` with the opening position of each deck."""
    # Dealing the unshuffled deck shows which place in the deck goes to each place on the table.
    pattern = pack([game._lay_out(DECK)])
    packed = np.tile(pattern.view(np.uint8), len(decks)).view(pattern.dtype, np.recarray)
    packed.cards = decks.take(pattern.cards[0], axis=1)
    return packed
