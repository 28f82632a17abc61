"""What to play now, for someone who cannot see the face-down cards."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from kabale._advice.adviser import Adviser, Way
from kabale._advice.circles import only_circles
from kabale._advice.perfect_play import count_wins, is_certain, is_proved_lost
from kabale._errors import InputError, whole_number
from kabale._players.built_in import player_for
from kabale._players.weights import caveat
from kabale._render.steps import steps_of
from kabale._render.tables import Summary, Table, counted
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.reachable import check_reachable
from kabale._solving.solution import stoppably
from kabale._statistics import Interval, wilson

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag

DEFAULT_SAMPLES = 1000
_MOST_SAMPLES = 10**7
_MOVES_SHOWN = 6

Outlook = Literal["open", "probably-lost", "lost", "no-move-left", "won"]
_OUTLOOKS = {
    "won": "The game is won.",
    "no-move-left": "No move is left that leads anywhere, so the game is lost.",
    "lost": "Lost: moves remain, but none can help, however any unseen cards lie.",
    "probably-lost": "Probably lost: moves remain, but no way to win was found.",
}


@dataclass(frozen=True)
class Chance:
    """How one move fares."""

    move: Move
    chance: float
    """The share of sampled deals that perfect play can still win after `line`. A player who
    sees no face-down card wins fewer."""
    interval: Interval
    """Wilson's 95% interval of `chance`. Its high end counts unsettled samples as won."""
    line: list[Move]
    """The move and the master's way on from it, up to the next unseen card or to a win."""
    win_chance: float = 0.0
    """How often `master`, which sees no face-down card, wins after the move."""


@dataclass(frozen=True)
class Hint:
    """The master's move and its chance, and how the other moves fare.

    `best` and `win_chance` come at once. `moves` and `outlook` need the solver to try the samples,
    which may take seconds, and so are worked out when they are first read.
    """

    view: Position = field(repr=False)
    """All that the hint rests on."""
    outlook: Outlook
    """`probably-lost` if no sample can be won, `lost` if that is certain, and `no-move-left`
    if nothing can be done but to go round in circles."""
    best: Move | None
    """None when nothing can help."""
    moves: list[Chance]
    """The best first. A move that would only be taken back is left out."""
    samples: int
    win_chance: float = 0.0
    """How often `master`, which sees no face-down card, wins from here."""

    def __getattr__(self, name: str) -> Any:
        if name not in ("moves", "outlook"):
            raise AttributeError(f"'Hint' object has no attribute {name!r}")
        moves = self._weigh_moves()
        outlook = "open" if any(each.chance for each in moves) else "probably-lost"
        vars(self).update(moves=moves, outlook=outlook)
        return vars(self)[name]

    def __str__(self) -> str:
        return _summary(self).text()

    def _repr_html_(self) -> str:
        return _summary(self).html()


def hint(position: Position, *, samples: int = DEFAULT_SAMPLES, seed: int = 0) -> Hint:
    """The best move, and the chance of winning, for a player who has seen only what has shown.

    Face-down cards are never looked at. If the position has `??` cards, the rest of its stock or
    reserve counts as known; if it has none, the hint goes by `position.view()`.
    """
    if not isinstance(position, Position):
        raise InputError(f"hint takes a position, such as Klondike().deal(42), not {position!r}")
    check_reachable(position)
    player_for(position.game, "master")
    samples = whole_number("samples", samples, 1, _MOST_SAMPLES)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    is_typed = position._has_unseen
    view = replace(position, tableau=position._seen_tableau()) if is_typed else position.view()
    if view.is_won:
        return Hint(view, "won", None, [], 0, 1.0)
    if only_circles(view):
        return Hint(view, "no-move-left", None, [], 0)
    best = stoppably(partial(_best_way, view, seed))
    if not best.line:
        return Hint(view, "lost" if best.is_hopeless else "probably-lost", None, [], 0)

    samples = 1 if is_certain(view) else samples
    found = Hint(view, "open", best.line[0], [], samples, best.win_chance)
    del vars(found)["moves"], vars(found)["outlook"]  # see Hint.__getattr__
    vars(found)["_weigh_moves"] = partial(stoppably, partial(_chances, view, best, samples, seed))
    return found


def _best_way(view: Position, seed: int, stop: StopFlag) -> Way:
    if is_proved_lost(view, stop):
        return Way([], 0.0, is_hopeless=True)
    return Adviser(view.game, seed, stop).best_way(view)


def _chances(view: Position, best: Way, samples: int, seed: int, stop: StopFlag) -> list[Chance]:
    """Perfect play is tried after each whole line. After a single move that shows nothing, it
    would still pick its way with every card known, and so flatter that move."""
    ways = [best, *Adviser(view.game, seed, stop).other_ways(view, best)]
    counts = count_wins(view, [way.line for way in ways], samples, seed, stop)
    chances = []
    for (line, win_chance, _), (won, unknown) in zip(ways, counts, strict=True):
        exact = float(won), float(won + unknown)
        interval = exact if is_certain(view) else wilson(won, samples, unknown)
        chances.append(Chance(line[0], won / samples, interval, line, win_chance))
    return chances


def _summary(hint: Hint) -> Summary:
    heading = [str(hint.view.game)]
    if hint.outlook != "open":
        heading.append(_OUTLOOKS[hint.outlook])
    if hint.best is None:
        return Summary(heading, [])
    step = steps_of(hint.view, [hint.best])[0]
    heading.append(f"Chance of winning: {hint.win_chance:.0%}")
    heading.append(f"Best move: {step.action} ({step.note.replace('??', 'a new card')})")
    header = ("move", "then", "win chance", "perfect play", "95% interval")
    table = Table(header, list(map(_row, hint.moves)), words=2)
    if is_certain(hint.view):
        return Summary(heading, [table], ["Every card is known, so the chances are exact."])
    meaning = (
        "The win chance is how often master, which sees no more than you do, wins from there. "
        f"The unseen cards were also shuffled {counted(hint.samples, 'time')}, to see how many of "
        "those deals perfect play with every card known would win after the moves shown."
    )
    return Summary(heading, [table], [meaning, *filter(None, [caveat(hint.view.game)])])


def _row(each: Chance) -> tuple[str, ...]:
    way_on = " ".join(each.line[1 : _MOVES_SHOWN + 1])
    way_on += " ..." if len(each.line) > _MOVES_SHOWN + 1 else ""
    interval = "{:.1%} to {:.1%}".format(*each.interval)
    return each.move, way_on, f"{each.win_chance:.1%}", f"{each.chance:.1%}", interval
