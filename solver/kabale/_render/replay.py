"""One self-contained page that plays a list of moves on a card table."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.checking import legal_line
from kabale._render import svg
from kabale._render.frames import Frame, frame, frames_of_move
from kabale._render.tables import counted
from kabale._render.terminal import spell
from kabale._rules.cards import Card
from kabale._rules.game import Position


class Slip(NamedTuple):
    number: int
    """That of a move or, for giving up, one more than the last."""
    cost: float
    words: str


class Chart(NamedTuple):
    """What a review adds to the page."""

    measure: str
    chances: Sequence[float]
    """At the start, and after each move."""
    slips: Sequence[Slip]
    """The costliest first."""


def replay_page(position: Position, moves: Iterable[str] | str, *, title: str | None = None) -> str:
    """The HTML of a page that plays these moves, which must be legal. It needs no network."""
    line, positions = legal_line(position, moves)
    if positions[0]._has_unseen:
        raise InputError("a replay needs every card, and this position has unseen ones (??)")
    return page(positions[0], line, title, outcome=None)


def page(
    position: Position,
    moves: Iterable[str] | str,
    title: str | None,
    outcome: str | None,
    marks: Mapping[int, Sequence[Card]] | None = None,
    losing: Collection[int] = (),
    chart: Chart | None = None,
) -> str:
    """The same, with a sentence of the caller's about how the game ends.

    `marks` has the cards to pick out after so many moves. `losing` has the number of the move
    that lost the game, or of all that may have. The page opens at the last of all these, or just
    before a review's costliest move.
    """
    import jinja2

    line, positions = legal_line(position, moves)
    frames: list[Frame] = [frame(positions[0]) | {"number": 0, "action": "The start", "note": ""}]
    for number, move in enumerate(line, start=1):
        of_move = frames_of_move(positions[number - 1], move, positions[number])
        frames += [each | {"number": number} for each in of_move]
    for before, after in reversed(list(pairwise(frames))):  # keep only the spots that change
        gone = dict.fromkeys(before["spots"].keys() - after["spots"].keys())
        after["spots"] = dict(after["spots"].items() - before["spots"].items()) | gone
    after_move = {each["number"]: each for each in frames}
    for number, cards in (marks or {}).items():
        after_move[number]["marked"] = cards
    slips = (
        {each.number: each._replace(words=spell(each.words)) for each in chart.slips}
        if chart
        else {}
    )
    opening = next(iter(slips)) - 1 if slips else max([0, *(marks or ()), *losing])
    ending = "Won in" if positions[-1].is_won else "Not won after"
    templates = jinja2.Environment(loader=jinja2.PackageLoader("kabale._render"), autoescape=True)
    return templates.get_template("replay.html").render(
        title=title or position.game.name.title(),
        rules=str(position.game),
        outcome=spell(outcome or f"{ending} {counted(len(line), 'move')}."),
        felt=svg.FELT,
        markings=svg.markings(position),
        frames=frames,
        losing=losing,
        chart=chart,
        slips=slips,
        opening=frames.index(after_move[opening]),
    )
