"""The table as a player sees it, with numbered columns.

A card that has not been seen is a *blank*: a number from 52 up that names its place in the deal
and says nothing of its face. A player who thinks ahead may turn a blank up. It then neither
moves nor takes a card.

    move:  [ card, or 52 for the reserve | column: 3 bits ]
"""

from typing import Annotated

from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS
from kabale._engine.random import scramble
from kabale._engine.rules import Rules
from kabale._engine.scorpion.position import ACE_TO_KING, CARDS, KINGS, NON_KINGS
from kabale._engine.scorpion.state import RESERVE_SIZE

FIRST_BLANK = CARDS
COLUMN_BITS = 3
RESERVE_MOVE = CARDS << COLUMN_BITS
NO_MOVE = -1
MOST_MOVES = 4 * COLUMNS + 1


class Board(Struct):
    cards: Annotated[Bytes, COLUMNS, CARDS]  # each column from its bottom card
    heights: Annotated[Ints, COLUMNS]
    face_down: Annotated[Ints, COLUMNS]
    reserve: Annotated[Bytes, RESERVE_SIZE]
    has_reserve: bool
    rules: Rules
    unseen: int  # the mask of the cards that the blanks stand for, in some order


class Moves(Struct):
    items: Annotated[Ints, MOST_MOVES]
    length: int


@inlined
def card_in(move: int) -> int:
    return move >> COLUMN_BITS


@inlined
def column_in(move: int) -> int:
    return move & (1 << COLUMN_BITS) - 1


@inlined
def bit(card: int) -> int:
    """A card's bit in a mask; 0 for a blank."""
    return 1 << card if card < FIRST_BLANK else 0


@inlined
def is_king(card: int) -> bool:
    return bit(card) & KINGS != 0


@inlined
def copy(boards: Board, to: int, board: Board) -> Board:
    """Copy a board into an array of boards, and return the copy."""
    boards[to] = board  # type: ignore[index]
    result: Board = boards[to]  # type: ignore[index]
    return result


@kernel
def locate(board: Board, card: int) -> tuple[int, int]:
    """The column and the row of a face-up card."""
    for column in range(COLUMNS):
        for row in range(board.face_down[column], board.heights[column]):
            if card_at(board, column, row) == card:
                return column, row
    return -1, -1


@inlined
def card_at(board: Board, column: int, row: int) -> int:
    card: int = board.cards[column][row] + 0  # the sum is an int64
    return card


@inlined
def end_of(board: Board, column: int) -> int:
    """The exposed card of a column. An empty one counts as ending in a blank."""
    height = board.heights[column]
    return card_at(board, column, height - 1) if height else FIRST_BLANK


@inlined
def is_headed_by_king(board: Board, column: int) -> bool:
    return board.heights[column] > 0 and is_king(card_at(board, column, 0))


@kernel
def is_shift(board: Board, move: int) -> bool:
    """Whether a move only takes a king's whole column to an empty one."""
    return is_king(card_in(move)) and locate(board, card_in(move))[1] == 0


@kernel
def movable_cards(board: Board) -> int:
    """The mask of the cards that can move, not counting shifts."""
    wanted = movable = 0
    for column in range(COLUMNS):
        wanted |= bit(end_of(board, column)) >> 1 & NON_KINGS if board.heights[column] else KINGS
    for column in range(COLUMNS):
        pile = 0
        for row in range(board.face_down[column], board.heights[column]):
            pile |= bit(card_at(board, column, row))
        if is_headed_by_king(board, column):
            pile &= ~bit(card_at(board, column, 0))
        movable |= pile & wanted & ~(bit(end_of(board, column)) >> 1 & NON_KINGS)
    return movable


@kernel
def list_moves(board: Board, moves: Moves) -> None:
    """Every legal move, with the reserve last."""
    movable, moves.length = movable_cards(board), 0
    kings = movable & KINGS
    for column in range(COLUMNS):
        if is_headed_by_king(board, column):
            kings |= bit(card_at(board, column, 0))
    for column in range(COLUMNS):
        if board.heights[column] == 0:
            for king in range(ACE_TO_KING, CARDS, ACE_TO_KING + 1):
                if kings >> king & 1:
                    _add(moves, king << COLUMN_BITS | column)
        elif bit(end_of(board, column)) >> 1 & movable & NON_KINGS:
            _add(moves, end_of(board, column) - 1 << COLUMN_BITS | column)
    if board.has_reserve and not (board.rules.only_when_stuck and movable):
        _add(moves, RESERVE_MOVE)


@inlined
def _add(moves: Moves, move: int) -> None:
    moves.items[moves.length] = move
    moves.length += 1


@kernel
def move_for(board: Board, card: int) -> int:
    """The move of a card that can move. A king takes the last space."""
    for column in range(COLUMNS - 1, -1, -1):
        if board.heights[column] == 0 if is_king(card) else end_of(board, column) == card + 1:
            return card << COLUMN_BITS | column
    return NO_MOVE


@kernel
def make(board: Board, move: int) -> bool:
    """Make a legal move, and say whether it turned up a card or dealt the reserve."""
    if move == RESERVE_MOVE:
        board.has_reserve = False
        for column in range(RESERVE_SIZE):
            board.cards[column][board.heights[column]] = board.reserve[column]
            board.heights[column] += 1
            settle(board, column)
        return True
    source, start = locate(board, card_in(move))
    target = column_in(move)
    for row in range(start, board.heights[source]):
        board.cards[target][board.heights[target]] = card_at(board, source, row)
        board.heights[target] += 1
    board.heights[source] = start
    return settle(board, source) | settle(board, target)


@kernel
def settle(board: Board, column: int) -> bool:
    """Lift finished suits off a column, and say whether a card then turned up."""
    while not board.rules.keep_suits and _ends_in_suit(board, column):
        board.heights[column] -= ACE_TO_KING + 1
    if 0 < board.heights[column] == board.face_down[column]:
        board.face_down[column] -= 1
        return True
    return False


@inlined
def _ends_in_suit(board: Board, column: int) -> bool:
    row = board.heights[column] - ACE_TO_KING - 1
    return row >= board.face_down[column] and run_from_king(board, column) == ACE_TO_KING + 1


@kernel
def run_from_king(board: Board, column: int) -> int:
    """How many cards at the end of a column descend in suit from a king; 0 if none do."""
    end = end_of(board, column)
    for length in range(1, board.heights[column] - board.face_down[column] + 1):
        card = card_at(board, column, board.heights[column] - length)
        if card != end + length - 1:
            break
        if is_king(card):
            return length
    return 0


@kernel
def is_finished(board: Board) -> bool:
    """Whether the game is won."""
    for column in range(COLUMNS):
        height = board.heights[column]
        if height and not (height == ACE_TO_KING + 1 and _ends_in_suit(board, column)):
            return False
    return not board.has_reserve


@kernel
def cards_home(board: Board) -> int:
    """The cards of finished suits, whether they have left or are kept."""
    left = RESERVE_SIZE if board.has_reserve else 0
    for column in range(COLUMNS):
        left += board.heights[column] - (ACE_TO_KING + 1 if _ends_in_suit(board, column) else 0)
    return CARDS - left


@kernel
def fingerprint(board: Board, numbered: int) -> int:
    """A hash of the board, which ignores the order of all but the first `numbered` columns."""
    total = 0
    for column in range(COLUMNS):
        word = column + 1 if column < numbered else 0
        for row in range(board.heights[column]):
            word = scramble(word) ^ card_at(board, column, row) + 1
        total ^= scramble(word)
    return total
