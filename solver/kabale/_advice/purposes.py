"""What the first move of a line is for, in a sentence. Each claim is read off the line's tables."""

from collections.abc import Sequence

from kabale._errors import IllegalMoveError
from kabale._render.tables import counted
from kabale._rules.game import Position, replay
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move

_TURNS = {DRAW: "draw", REDEAL: "turn the waste over", RESERVE: "deal the reserve"}


def purpose_of(view: Position, line: Sequence[Move]) -> str:
    """The line ends with the first move that shows a card, or with a win."""
    sentence = action_of(view, line) + _aim(view, line)
    return f"{sentence[0].upper()}{sentence[1:]}."


def action_of(view: Position, line: Sequence[Move]) -> str:
    """How a line begins: `play the 9C on the TH`."""
    lead = _lead(view, line)
    move = line[lead]
    if not move.card:
        return _TURNS[move]
    card = "it" if lead else f"the {move.card}"
    drawing = f"draw to the {move.card} and " if lead else ""
    if not move.column:
        return f"{drawing}play {card} to its foundation"
    target = view.tableau[move.column - 1]
    place = f"on the {target[-1]}" if target else f"into the space in column {move.column}"
    return f"{drawing}play {card} {place}"


def _lead(view: Position, line: Sequence[Move]) -> int:
    """The index of the move to speak of: the first, or the stock card that it draws towards."""
    first = next((index for index, move in enumerate(line) if move not in (DRAW, REDEAL)), 0)
    return first if line[first].card in view._talon else 0


def _aim(view: Position, line: Sequence[Move]) -> str:
    lead = _lead(view, line)
    last = line[-1]
    end = replay(view, line)
    is_last = lead == len(line) - 1
    if end.is_won:
        return ", which wins" if is_last else f", and win in {counted(len(line), 'move')}"
    if not end._shows_unseen:
        return ""
    if last is RESERVE:
        return ", to see its cards" if is_last else ", before you deal the reserve"
    if not last.card:
        return ", before you draw new cards" if line[lead].card else ", to see more of the stock"
    if end.face_down == view.face_down:
        return ", to see a card of the waste" if is_last else ", on the way to a card of the waste"

    pairs = enumerate(zip(view.face_down, end.face_down, strict=True), start=1)
    column = next(number for number, (was, now) in pairs if now < was)
    turn_up = f"turn up a card in column {column}"
    if is_last:
        return f", to {turn_up}"
    if not _is_needed(view, line, lead):
        return f", before you move the {last.card} to {turn_up}"
    between = sum(move not in (DRAW, REDEAL) for move in line[lead + 1 : -1])
    later = f", after {counted(between, 'more move')}," if between else ""
    return f", so that{later} the {last.card} can move and {turn_up}"


def _is_needed(view: Position, line: Sequence[Move], lead: int) -> bool:
    """Whether the last card cannot move yet, and the line fails without its leading move."""
    if any(move.card is line[-1].card for move in view.legal_moves()):
        return False
    try:
        replay(view, [*line[:lead], *line[lead + 1 :]])
    except IllegalMoveError:
        return True
    return False
