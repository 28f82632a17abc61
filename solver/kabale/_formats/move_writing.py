"""Write the moves of a game that is being followed, as `--after` reads them back."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from kabale._formats.move_lists import BLANK, UNDO, Turn
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.moves import DRAW, Move


def write_turns(turns: Iterable[Turn]) -> str:
    """Such as `5S-7=8H undo draw x3`."""
    words = []
    for turn, run in groupby(_without_idle_undos(turns)):
        word = turn.move or "undo"
        if turn.shown:
            word += f"={'/'.join(turn.shown)}"
        count = len(list(run))
        if count > 1 and turn in (UNDO, Turn(DRAW)):
            words.append(f"{word} x{count}")
        else:
            words += [word] * count
    return " ".join(words)


def write_with_blanks(turns: Sequence[Turn], line: Sequence[Move], shown: Sequence[Card]) -> str:
    """The turns and then a line, whose last move shows these cards. Each `??` gets a blank."""
    if not shown:
        return write_turns([*turns, *map(Turn, line)])
    before = write_turns([*turns, *map(Turn, line[:-1])])
    names = "/".join(BLANK if card is UNSEEN else card for card in shown)
    return f"{before} {line[-1]}={names}".lstrip()


def _without_idle_undos(turns: Iterable[Turn]) -> list[Turn]:
    """A move that named no card and was taken back has left nothing to remember."""
    kept: list[Turn] = []
    for turn in turns:
        if turn is UNDO and kept and kept[-1].move and not kept[-1].shown:
            kept.pop()
        else:
            kept.append(turn)
    return kept
