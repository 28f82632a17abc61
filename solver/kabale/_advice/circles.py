"""Tell the moves that get somewhere from those that only go round in circles."""

from kabale._rules.cards import KINGS
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, Move

_TWO_PASSES = 52  # more draws and redeals than it takes to bring up every card that can come


def is_shift(view: Position, move: Move) -> bool:
    """Whether a move takes a king's whole column to an empty one."""
    bottoms = [column[0] for column in view.tableau if column]
    return move.column is not None and move.card in KINGS and move.card in bottoms


def leading_shifts(view: Position, line: list[Move]) -> int:
    return next((n for n, move in enumerate(line) if not is_shift(view, move)), len(line))


def can_be_taken_back(view: Position, move: Move) -> bool:
    """Whether a move of the same card undoes this one."""
    after = view.play(move)
    same_card = (back for back in after.legal_moves() if move.card and back.card is move.card)
    return any(after.play(back) == view for back in same_card)


def only_circles(view: Position) -> bool:
    """Whether all that can be done is to shift whole columns and turn cards that were seen."""
    for _ in range(_TWO_PASSES):
        moves = [move for move in view.legal_moves() if not is_shift(view, move)]
        if view._shows_unseen or set(moves) - {DRAW, REDEAL}:
            return False
        if not moves:
            break
        view = view.play(moves[0])
    return True
