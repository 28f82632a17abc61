"""One self-contained page that plays a list of moves on a card table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kabale._errors import InputError
from kabale._formats.checking import legal_line
from kabale._render import geometry, svg
from kabale._render.steps import describe
from kabale._render.tables import counted
from kabale._render.terminal import Style
from kabale._rules.cards import DECK, Card
from kabale._rules.game import Position

_ROOM_FOR = (13, 20, 27, 35, 43, 52)


def replay_page(position: Position, moves: Iterable[str] | str, *, title: str | None = None) -> str:
    """The HTML of a page that plays these moves, which must be legal. It needs no network."""
    return page(position, moves, title, outcome=None)


def page(
    position: Position,
    moves: Iterable[str] | str,
    title: str | None,
    outcome: str | None,
    marks: Mapping[int, Sequence[Card]] | None = None,
) -> str:
    """The same, with a sentence of the caller's about how the game ends.

    `marks` has the cards to pick out after so many moves. The page opens at the last of those.
    """
    import jinja2

    line, positions = legal_line(position, moves)
    if positions[0]._has_unseen:
        raise InputError("a replay needs every card, and this position has unseen ones (??)")
    steps = list(map(describe, positions, line, positions[1:]))
    spell = Style(symbols=True).spell
    ending = "Won in" if positions[-1].is_won else "Not won after"
    templates = jinja2.Environment(loader=jinja2.PackageLoader("kabale._render"), autoescape=True)
    return templates.get_template("replay.html").render(
        title=title or position.game.name.title(),
        rules=str(position.game),
        outcome=spell(outcome or f"{ending} {counted(len(line), 'move')}."),
        width=geometry.WIDTH,
        height=geometry.height_for(1),
        definitions=svg.DEFINITIONS,
        markings=svg.markings(position),
        back=svg.BACK,
        faces={card: svg.face(card) for card in DECK},
        steps=[(spell(step.action), spell(step.note)) for step in steps],
        frames=_frames(positions, [(), *(step.cards for step in steps)], marks or {}),
    )


def _frames(
    positions: list[Position], moving: list[tuple[Card, ...]], marks: Mapping[int, Sequence[Card]]
) -> list[dict[str, Any]]:
    """For each position, the spots that differ from those of the position before."""
    frames: list[dict[str, Any]] = []
    before: dict[Card, geometry.Spot] = {}
    for index, (position, cards) in enumerate(zip(positions, moving, strict=True)):
        height = _height_around(positions, index)
        spots = dict(geometry.spots(position, height))
        changes = {card: spot for card, spot in spots.items() if before.get(card) != spot}
        status = "Won" if position.is_won else geometry.status(position)
        frames.append({"changes": changes, "moving": cards, "status": status, "height": height})
        frames[-1] |= {"marked": marks[index]} if index in marks else {}
        before = spots
    return frames


def _height_around(positions: list[Position], index: int) -> int:
    """The page zooms out for a long column, in coarse steps and a little ahead, to stay calm."""
    longest = geometry.longest_column(positions[max(index - 3, 0) : index + 4])
    return geometry.height_for(next(room for room in _ROOM_FOR if room >= longest))
