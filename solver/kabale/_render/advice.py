"""A hint in words."""

from kabale._advice.hints import Hint
from kabale._render.steps import steps_of
from kabale._render.tables import Summary, Table, counted
from kabale._rules.moves import Move

_MOVES_SHOWN = 6
_OUTLOOKS = {
    "won": "The game is won.",
    "no-move-left": "No move is left that leads anywhere, so the game is lost.",
    "lost": "Lost: moves remain, but every card is known and no line wins.",
    "probably-lost": "Probably lost: moves remain, but none of them won any sampled deal.",
}


def hint_summary(hint: Hint) -> Summary:
    heading = [str(hint.view.game)]
    if hint.outlook != "open":
        heading.append(_OUTLOOKS[hint.outlook])
    if hint.best is None:
        return Summary(heading, [])
    step = steps_of(hint.view, [hint.best])[0]
    heading.append(f"Best move: {step.action} ({step.note.replace('??', 'a new card')})")
    rows = [
        (
            each.move,
            _way_on(each.line),
            f"{each.chance:.1%}",
            "{:.1%} to {:.1%}".format(*each.interval),
        )
        for each in hint.moves
    ]
    table = Table(("move", "then", "chance", "95% interval"), rows, words=2)
    if not hint.view._has_unseen:
        return Summary(heading, [table], ["Every card is known, so the chances are exact."])
    meaning = (
        f"The unseen cards were shuffled {counted(hint.samples, 'time')}. A chance is the share of "
        "those deals that can still be won after the moves shown, by perfect play with every card "
        "known. It ranks the moves; a player who cannot see the cards wins less often."
    )
    return Summary(heading, [table], [meaning])


def _way_on(line: list[Move]) -> str:
    return " ".join(line[1 : _MOVES_SHOWN + 1]) + (" ..." if len(line) > _MOVES_SHOWN + 1 else "")
