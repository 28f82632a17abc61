"""Tell the moves that get somewhere from those that only go round in circles."""

from kabale._rules.cards import UNSEEN
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, Move

_TWO_PASSES = 52  # more draws and redeals than it takes to bring up every card that can come


def can_be_taken_back(view: Position, move: Move) -> bool:
    """Whether a move of the same card undoes this one."""
    after = view.play(move)
    same_card = (back for back in after.legal_moves() if move.card and back.card is move.card)
    return any(after.play(back) == view for back in same_card)


def only_circles(view: Position) -> bool:
    """Whether all that can be done is to shift whole columns and turn cards that were seen."""
    for _ in range(_TWO_PASSES):
        moves = [move for move in view.legal_moves() if not view._is_shift(move)]
        if view._shows_unseen or set(moves) - {DRAW, REDEAL}:
            return False
        if not moves:
            break
        view = view.play(moves[0])
    return True


def turned_to_the_start(view: Position) -> Position:
    """One view for all that draws and redeals can turn into each other at no cost."""
    traits = view.game._traits
    if not traits.has_stock or traits.passes is not None:
        return view
    stock, waste, _, _ = view._others
    if UNSEEN in stock + waste or (stock and len(waste) % traits.draw):
        return view
    return view._with_others(undealt=waste + stock, waste=(), redeals=1)
