"""What self-play hands to the nets. Here a card is a number: 13 times its lane, and its rank."""

from typing import Annotated

import numpy as np

from kabale._engine.klondike.master.features import CONTEXT_ROWS, STOCK_ROWS
from kabale._engine.memory import Array, Floats, Shorts, Struct

CARDS = 52
RIVALS = 3  # the most plans of a lesson
NOTHING = 2**15 - 1  # in place of a row or a gate

# The place of a card that has no stock rows. Each is far above every index in the stock.
UNSEEN = 40
ELSEWHERE = 50
LOOSE = 60


class Sheet(Struct):
    """A `Description`, card by card. It has only int16, so that JAX gets many as one array."""

    rows: Annotated[Shorts, CARDS, STOCK_ROWS]
    gate: Annotated[Shorts, CARDS]
    stock_gate: Annotated[Shorts, CARDS]
    place: Annotated[Shorts, CARDS]  # its index in the stock
    context: Annotated[Shorts, CONTEXT_ROWS]


class Lesson(Struct):
    """Some plans of one position, and what each turned out to be worth when the same card showed.

    The plan that was played is first.
    """

    size: int
    shown: int
    expected: float  # what the judge made of the first plan, given that card
    targets: Annotated[Floats, RIVALS]
    sheets: Annotated[list[Sheet], RIVALS]


def as_numbers(sheets: Array) -> Array:
    """The same memory, with one more axis for the numbers of a sheet."""
    return np.asarray(sheets)[..., None].view(np.int16)
