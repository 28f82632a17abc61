"""A line of moves as cards that go from pile to pile, for a program that knows no rules."""

from collections.abc import Iterable, Iterator

from kabale._rules.game import Pile, Position, played_out
from kabale._rules.moves import COLUMN_NAMES, DRAW, REDEAL, RESERVE, Move

_Transfer = tuple[Pile, str, str]
"""Some cards, the pile that they leave, and the pile at whose end they arrive in the same order."""


def transfers(position: Position, moves: Iterable[str]) -> list[dict[str, str | int]]:
    """The `steps` of the commands' JSON, for legal moves. docs/solving.md says how to play them.

    A move is one step, but Scorpion's reserve is one for each card, and a finished suit adds one.
    """
    line = list(map(Move, moves))
    positions = played_out(position, line)
    return [
        {"number": index + 1, "card": cards[0], "from": source, "to": target, "count": len(cards)}
        for index, move in enumerate(line)
        for cards, source, target in _of_move(positions[index], move, positions[index + 1])
    ]


def _of_move(before: Position, move: Move, after: Position) -> Iterator[_Transfer]:
    others = before._others
    if move is DRAW:
        yield others.undealt[: before.game._traits.draw], "stock", "waste"
    elif move is REDEAL:
        yield others.waste, "waste", "stock"
    elif move is RESERVE:
        for card, column in zip(others.undealt, COLUMN_NAMES, strict=False):
            yield (card,), "reserve", column
    else:
        yield _of_card(before, move)
    for table, suit in before._departures(move, after):
        index = next(index for index, pile in enumerate(table.tableau) if suit[0] in pile)
        yield suit, COLUMN_NAMES[index], "foundation"


def _of_card(before: Position, move: Move) -> _Transfer:
    assert move.card
    target = "foundation" if move.column is None else str(move.column)
    if place := before._locate(move.card):
        index, row = place
        return before.tableau[index][row:], COLUMN_NAMES[index], target
    return (move.card,), "waste" if move.card in before._talon else "foundation", target
