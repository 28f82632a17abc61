"""The players that need no search: random, greedy and tips."""

from typing import Annotated

from kabale._engine.budget import Budget, stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.memory import Array, Ints, Struct
from kabale._engine.packed import COLUMNS
from kabale._engine.random import Random, below
from kabale._engine.scorpion.players.board import (
    NO_MOVE,
    RESERVE_MOVE,
    Board,
    Moves,
    card_at,
    card_in,
    cards_home,
    column_in,
    is_finished,
    is_headed_by_king,
    is_shift,
    list_moves,
)
from kabale._engine.scorpion.players.hidden_cards import (
    MOST_ARRANGEMENTS,
    HiddenCards,
    carry_out,
    lay_out,
    luck,
)
from kabale._engine.scorpion.players.tips import (
    BLUR,
    SAVE_RESERVE,
    Adviser,
    follows,
    score,
    turns_up,
)
from kabale._engine.scorpion.position import ACE_TO_KING

RANDOM, GREEDY, BY_TIPS = range(3)


class Chooser(Struct):
    # Set by Python.
    kind: int
    varied: bool
    adviser: Adviser
    seed: int

    random: Random
    moves: Moves
    left: Annotated[Ints, MOST_ARRANGEMENTS]  # the arrangements that the latest shifts have left
    shifts: int


class SimpleGame(Struct):
    budget: Budget  # for its stop flag alone
    hidden: HiddenCards
    chooser: Chooser


@entry
def play_all(game: SimpleGame, positions: Array, cards: Array, decisions: Array) -> int:
    """Play positions in turn, and return how many were finished."""
    hidden, chooser = game.hidden, game.chooser
    for index in range(len(positions)):
        if stop_requested(game.budget):
            return index
        lay_out(hidden, positions[index])
        chooser.random.state, chooser.shifts = luck(hidden.board, chooser.seed), 0
        while not is_finished(hidden.board):
            move = _choose(chooser, hidden.board)
            if move == NO_MOVE:
                break
            _note(chooser, hidden.board, move)
            carry_out(hidden, move)
        cards[index] = cards_home(hidden.board)
        decisions[index] = hidden.length
    return len(positions)


@kernel
def _choose(chooser: Chooser, board: Board) -> int:
    moves = chooser.moves
    _list_options(chooser, board)
    if moves.length == 0:
        return NO_MOVE
    any_move: int = moves.items[below(chooser.random, moves.length)]
    if chooser.kind == RANDOM or moves.length == 1:
        return any_move
    saves_reserve = chooser.kind == GREEDY or follows(chooser.adviser, SAVE_RESERVE)
    if any_move == RESERVE_MOVE and not saves_reserve:
        return any_move

    best, best_score, ties = NO_MOVE, 0.0, 0
    for index in range(moves.length - (moves.items[moves.length - 1] == RESERVE_MOVE)):
        value = _preference(chooser, board, moves.items[index])
        if best == NO_MOVE or value > best_score:
            best_score, ties = value, 0
        if value == best_score:
            ties += 1
            if below(chooser.random, ties) == 0:
                best = moves.items[index]
    return best


@inlined
def _preference(chooser: Chooser, board: Board, move: int) -> float:
    if chooser.kind == GREEDY:
        return 1 if turns_up(chooser.adviser, board, move) else 0
    blur = below(chooser.random, BLUR) if chooser.varied else 0
    return score(chooser.adviser, board, move) + blur


@inlined
def _list_options(chooser: Chooser, board: Board) -> None:
    """The legal moves, less the shifts that this player never makes or that repeat a position."""
    moves, kept = chooser.moves, 0
    ever_shifts = chooser.kind == RANDOM
    list_moves(board, moves)
    for index in range(moves.length):
        move = moves.items[index]
        if not is_shift(board, move) or (ever_shifts and not _repeats(chooser, board, move)):
            moves.items[kept] = move
            kept += 1
    moves.length = kept


@inlined
def _note(chooser: Chooser, board: Board, move: int) -> None:
    """Remember the position that a shift leaves. No other move can be undone."""
    if is_shift(board, move):
        chooser.left[chooser.shifts] = _arrangement(board, NO_MOVE)
        chooser.shifts += 1
    else:
        chooser.shifts = 0


@inlined
def _repeats(chooser: Chooser, board: Board, shift: int) -> bool:
    arrangement = _arrangement(board, shift)
    for index in range(chooser.shifts):
        if chooser.left[index] == arrangement:
            return True
    return False


@kernel
def _arrangement(board: Board, shift: int) -> int:
    """The column of each bottom king, a byte a suit, after a shift or NO_MOVE."""
    word = 0
    for column in range(COLUMNS):
        if is_headed_by_king(board, column):
            king = card_at(board, column, 0)
            place = column_in(shift) if king == card_in(shift) else column
            word |= place << 8 * (king // (ACE_TO_KING + 1))
    return word
