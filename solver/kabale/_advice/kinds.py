"""How a move differs from the reviewer's line, in a player's words."""

from enum import StrEnum

from kabale._errors import IllegalMoveError
from kabale._rules.game import Position, replay
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move

NO_MISTAKE = "no mistake"
"""The kind of a decision that costs nothing."""


class Kind(StrEnum):
    """A stored run has columns under these names, in this order."""

    NO_LOOK = "a move before a look through the stock"
    STOCK_PASSED = "a useful stock card passed by"
    STOCK_USELESS = "a stock card played with no use for it"
    STOCK_WRONG = "the wrong stock card"
    WAY_MISSED = "a way to turn up a card missed"
    WRONG_COLUMN = "the wrong column turned up"
    TURNED_EARLY = "a card turned up too soon"
    UP_EARLY = "a card sent up too early"
    KEPT_DOWN = "a card kept down that should go up"
    BROUGHT_BACK = "a card brought back with no use for it"
    WRONG_KING = "the wrong king or card in a space"
    SPACE_EARLY = "a space filled too early"
    WRONG_ORDER = "a good move at the wrong time"
    COULD_WAIT = "a move that could have waited"
    RESERVE_EARLY = "the reserve dealt too early"
    RESERVE_LATE = "the reserve dealt too late"
    GAVE_UP = "giving up with a chance left"
    OTHER = "other"


def kind_of(view: Position, move: Move | None, line: list[Move]) -> Kind:
    """`line` is the reviewer's, from this view. No move at all is giving up."""
    if move is None:
        return Kind.GAVE_UP
    if not line:
        return Kind.OTHER
    if move is RESERVE:
        return Kind.RESERVE_EARLY
    if line[0] is RESERVE:
        return Kind.RESERVE_LATE
    if move in (DRAW, REDEAL):
        return Kind.STOCK_PASSED if _takes_from_stock(view, line) else Kind.WAY_MISSED
    if line == [DRAW] and view._redeals_left is None:
        return Kind.NO_LOOK
    planned = next((each for each in line if each.card is move.card), None)
    if planned:
        return _of_a_card_in_the_line(view, move, planned)
    return _of_another_card(view, move, line)


def _of_a_card_in_the_line(view: Position, move: Move, planned: Move) -> Kind:
    if move.to_foundation != planned.to_foundation:
        return Kind.UP_EARLY if move.to_foundation else Kind.KEPT_DOWN
    return Kind.TURNED_EARLY if _turns_up(view, [move]) else Kind.WRONG_ORDER


def _of_another_card(view: Position, move: Move, line: list[Move]) -> Kind:
    is_from_stock = _takes_from_stock(view, [move])
    if not (is_from_stock or any(move.card in column for column in view.tableau)):
        return Kind.BROUGHT_BACK
    if _fills_a_space(view, [move]):
        return Kind.WRONG_KING if _fills_a_space(view, line) else Kind.SPACE_EARLY
    if _turns_up(view, [move]):
        return Kind.WRONG_COLUMN if _turns_up(view, line) else Kind.TURNED_EARLY
    if is_from_stock and _takes_from_stock(view, line):
        return Kind.STOCK_WRONG
    if move.to_foundation:
        return Kind.UP_EARLY
    if is_from_stock:
        return Kind.STOCK_USELESS
    return Kind.WAY_MISSED if _spoils(view, move, line) else Kind.COULD_WAIT


def _takes_from_stock(view: Position, line: list[Move]) -> bool:
    return any(move.card in view._talon for move in line)


def _turns_up(view: Position, line: list[Move]) -> bool:
    return replay(view, line).face_down != view.face_down


def _fills_a_space(view: Position, line: list[Move]) -> bool:
    for move in line:
        if move.column and not view.tableau[move.column - 1]:
            return True
        view = view.play(move)
    return False


def _spoils(view: Position, move: Move, line: list[Move]) -> bool:
    """Whether the line turns up a card, and can no longer be played after the move."""
    try:
        replay(view, [move, *line])
    except IllegalMoveError:
        return _turns_up(view, line)
    return False
