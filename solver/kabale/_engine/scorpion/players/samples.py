"""Samples: guesses at the cards behind the blanks, which turn a board into a whole position."""

from typing import Annotated

from kabale._engine.bits import lowest_index, without_lowest, wrapping_add
from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.random import Random, scramble, shuffle
from kabale._engine.scorpion.players.board import FIRST_BLANK, Board, card_at, copy, settle
from kabale._engine.scorpion.position import CARDS
from kabale._engine.scorpion.state import RESERVE_SIZE

_FEW_BLANKS = 8
_STRIDE = 1_000_003  # a prime, so its multiples visit every order of a few cards
_COUNTLESS = 1 << 62


class Sampler(Struct):
    """Samples have numbers. With few blanks, the first `total` are each order of the cards once."""

    luck: int
    total: int
    count: int
    blanks: Annotated[Ints, CARDS]
    unseen: Annotated[Bytes, CARDS]

    # The sample in hand.
    random: Random
    order: Annotated[Bytes, CARDS]
    faces: Annotated[Bytes, FIRST_BLANK + CARDS]  # of every card and blank
    boards: Annotated[Board, 1]
    packed: PackedPosition


@kernel
def start_sampling(sampler: Sampler, board: Board, luck: int) -> None:
    sampler.luck, sampler.total, sampler.count = luck, 1, 0
    for card in range(CARDS):
        sampler.faces[card] = card
    for column in range(COLUMNS):
        for row in range(board.face_down[column]):
            _add_blank(sampler, card_at(board, column, row))
    for column in range(RESERVE_SIZE):
        if board.has_reserve and board.reserve[column] >= FIRST_BLANK:
            _add_blank(sampler, board.reserve[column])
    unseen = board.unseen
    for index in range(sampler.count):
        sampler.unseen[index], unseen = lowest_index(unseen), without_lowest(unseen)


@inlined
def _add_blank(sampler: Sampler, blank: int) -> None:
    sampler.blanks[sampler.count] = blank
    sampler.count += 1
    sampler.total = sampler.total * sampler.count if sampler.count <= _FEW_BLANKS else _COUNTLESS


@kernel
def sample_deal(sampler: Sampler, board: Board, sample: int) -> PackedPosition:
    """The position that a board is, if a sample is right."""
    _arrange(sampler, sample)
    for index in range(sampler.count):
        sampler.faces[sampler.blanks[index]] = sampler.order[index]
    board = copy(sampler.boards, 0, board)
    packed, index = sampler.packed, 0
    for column in range(COLUMNS):
        for row in range(board.heights[column]):
            board.cards[column][row] = sampler.faces[card_at(board, column, row)]
        settle(board, column)  # an ace from the reserve may finish a suit
        packed.heights[column] = board.heights[column]
        packed.face_down[column] = board.face_down[column]
        for row in range(board.heights[column]):
            packed.cards[index] = card_at(board, column, row)
            index += 1
    packed.talon_size = RESERVE_SIZE if board.has_reserve else 0
    for column in range(packed.talon_size):
        packed.cards[index + column] = sampler.faces[board.reserve[column]]
    return packed


@inlined
def _arrange(sampler: Sampler, sample: int) -> None:
    order = sampler.order
    for index in range(sampler.count):
        order[index] = sampler.unseen[index]
    if sampler.count > _FEW_BLANKS:
        sampler.random.state = scramble(wrapping_add(sampler.luck, sample))
        shuffle(sampler.random, order, sampler.count)
        return
    digits = (sampler.luck % sampler.total + sample * _STRIDE) % sampler.total
    for last in range(sampler.count - 1, 0, -1):  # a shuffle that reads its choices off a number
        digits, other = divmod(digits, last + 1)
        order[last], order[other] = order[other], order[last]
