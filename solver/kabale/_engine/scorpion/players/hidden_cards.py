"""The true cards, each of which is shown when it turns up. Players get only the board."""

from typing import Annotated

from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.random import scramble
from kabale._engine.scorpion.players.board import (
    FIRST_BLANK,
    Board,
    end_of,
    fingerprint,
    make,
    settle,
)
from kabale._engine.scorpion.position import CARDS

MOST_ARRANGEMENTS = 7 * 6 * 5 * 4
"""The ways in which shifts can spread four kings over the columns."""
_LONGEST_GAME = (CARDS + 2) * MOST_ARRANGEMENTS
_RESERVE_ROW = 7


class HiddenCards(Struct):
    board: Board  # Python sets its rules, once
    faces: Annotated[Bytes, CARDS]  # the card behind each blank, in the order of dealing
    moves: Annotated[Ints, _LONGEST_GAME]  # the game so far
    length: int


@kernel
def lay_out(hidden: HiddenCards, packed: PackedPosition) -> None:
    board = hidden.board
    hidden.length = board.unseen = index = 0
    for column in range(COLUMNS):
        board.heights[column] = packed.heights[column]
        board.face_down[column] = packed.face_down[column]
        for row in range(board.heights[column]):
            is_seen = row >= board.face_down[column]
            card = packed.cards[index]
            board.cards[column][row] = card if is_seen else _hide(hidden, card, row, column)
            index += 1
    board.has_reserve = packed.talon_size > 0
    for column in range(packed.talon_size):
        card = packed.cards[index + column]
        is_seen = packed.seen_talon >> column & 1 != 0
        board.reserve[column] = card if is_seen else _hide(hidden, card, _RESERVE_ROW, column)


@inlined
def _hide(hidden: HiddenCards, card: int, row: int, column: int) -> int:
    """The blank for a card. It depends on the place alone, so equal views give equal boards."""
    place = row * COLUMNS + column
    hidden.faces[place] = card
    hidden.board.unseen |= 1 << card
    return FIRST_BLANK + place


@kernel
def carry_out(hidden: HiddenCards, move: int) -> bool:
    """Play a move for real, and say whether it turned up a card or dealt the reserve."""
    board = hidden.board
    hidden.moves[hidden.length] = move
    hidden.length += 1
    if not make(board, move):
        return False
    for column in range(COLUMNS):
        while board.heights[column] and end_of(board, column) >= FIRST_BLANK:
            card = hidden.faces[end_of(board, column) - FIRST_BLANK]
            board.cards[column][board.heights[column] - 1] = card
            board.unseen &= ~(1 << card)
            settle(board, column)  # an ace from the reserve may finish a suit
    return True


@inlined
def luck(board: Board, seed: int) -> int:
    """A state for the random numbers, from the seed and the cards on view."""
    return scramble(seed) ^ fingerprint(board, COLUMNS)
