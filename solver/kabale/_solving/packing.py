"""Turn positions and decks into what the engine takes, and back. This loads no numba."""

import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._rules.cards import CARD_NUMBERS, DECK, KING, SUITS, UNSEEN
from kabale._rules.game import Game, OtherPiles, Position
from kabale._rules.unseen import completed
from kabale._solving.methods import load

_PACKED = PackedPosition.array(0).dtype
_FIELDS = struct.Struct("52s 7s 7s 4q")
Decks = NDArray[np.uint8]
"""A row a deal: its 52 cards in dealing order, each as its index in `DECK`."""


def numbered_decks(first: int, count: int) -> Decks:
    """The decks of `count` deal numbers in a row."""
    return decks_of(np.uint64(first) + np.arange(count, dtype=np.uint64))


def decks_of(numbers: NDArray[np.uint64]) -> Decks:
    """The deck of each deal number."""
    decks: Decks = load("_solving.kernel:shuffled")(numbers)
    return decks


def pack(positions: Sequence[Position]) -> Array:
    """An array of `PackedPosition`, one for each position."""
    return np.recarray(len(positions), _PACKED, bytearray().join(map(_bytes_of, positions)))


def _bytes_of(position: Position, known: int | None = None) -> bytes:
    """Unless `known` has their places, the known cards are those that have been drawn."""
    undealt, waste, _, redeals = position._others
    talon_size = len(waste) + len(undealt)
    if known is None:
        known = (1 << (talon_size if redeals else len(waste))) - 1
    return _FIELDS.pack(
        bytes(map(CARD_NUMBERS.__getitem__, chain(*position.tableau, waste, undealt))),
        bytes(map(len, position.tableau)),
        bytes(position.face_down),
        talon_size,
        len(waste),
        packed_redeals(position),
        known,
    )


def packed_redeals(position: Position) -> int:
    redeals = position._redeals_left
    return NO_LIMIT if redeals is None else min(redeals, NO_LIMIT)


def pack_view(view: Position) -> Array:
    """As `pack`, for one view. Its unseen cards take the places of its `??`, in any order."""
    face_up = {card for pile in view._face_up for card in pile} | {UNSEEN}
    cards = chain(view._talon, *view.tableau)
    known = sum([1 << at for at, card in enumerate(cards) if card not in face_up])
    return np.recarray(1, _PACKED, bytearray(_bytes_of(completed(view), known)))


def knows_face_down(packed: Array) -> bool:
    return bool(np.any(packed.known >> packed.talon_size))


def packer_of(view: Position) -> Callable[[NDArray[np.uint8]], Array]:
    """What packs a view once for each row of card numbers, which take the places of its `??`."""
    pattern = pack_view(view)
    places = [card is UNSEEN for card in view._cards]

    def pack_orders(orders: NDArray[np.uint8]) -> Array:
        packed = _repeated(pattern, len(orders))
        packed.cards[:, np.flatnonzero(places)] = orders
        return packed

    return pack_orders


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


def unpack(game: Game, packed: Array) -> Iterator[Position]:
    """Redeals that cannot run out are not packed, and come back as none."""
    traits = game._traits
    for numbers, heights, face_down, talon_size, waste_size, redeals_left, _ in packed.tolist():
        cards = [DECK[number] for number in numbers[: heights.sum() + talon_size].tolist()]
        supply = iter(cards)
        tableau = tuple(tuple(islice(supply, height)) for height in heights.tolist())
        others = OtherPiles(waste=tuple(islice(supply, waste_size)), undealt=tuple(supply))
        if traits.goal == "foundations" and len(cards) < len(DECK):
            home = tuple(KING - sum(card.suit == suit for card in cards) for suit in SUITS)
            others = others._replace(foundations=home)
        if traits.passes and redeals_left < NO_LIMIT:
            others = others._replace(redeals=traits.passes - 1 - redeals_left)
        yield game._position(tableau, tuple(face_down.tolist()), others)


def result_arrays(count: int) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """For an entry to fill: the verdict or the cards home of each position, and its nodes."""
    return np.zeros(count, np.uint8), np.zeros(count, np.int64)
