"""What to play now, for someone who cannot see the face-down cards."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal

from kabale._advice.adviser import Adviser
from kabale._advice.circles import only_circles
from kabale._advice.perfect_play import Samples, is_certain, is_proved_lost
from kabale._errors import InputError, whole_number
from kabale._players.built_in import player_for
from kabale._players.protocol import Way
from kabale._players.weights import has_tested_chances
from kabale._render.steps import steps_of
from kabale._render.tables import Summary, Table, counted
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.reachable import check_reachable
from kabale._solving.solution import stoppably
from kabale._statistics import Interval
from kabale._stopping import StopFlag

DEFAULT_SAMPLES = 1000
_MAX_SAMPLES = 10**7
_MOVES_SHOWN = 6

Outlook = Literal["open", "probably-lost", "lost", "no-move-left", "won"]
_OUTLOOKS = {
    "won": "The game is won.",
    "no-move-left": "No move is left that leads anywhere, so the game is lost.",
    "lost": "Lost: moves remain, but none can help, however any unseen cards lie.",
    "probably-lost": "Probably lost: moves remain, but no way to win was found.",
}
_CHANCE = "The win chance is how often master, which sees no more than you do, wins from there."
_NO_CHANCE = "Under these rules, kabale has no tested chance of winning to give."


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
    win_chance: float | None
    """How often `master`, which sees no face-down card, wins after the move. See `Hint`."""


@dataclass(frozen=True)
class Hint:
    """The master's move and its chance, and how the other moves fare.

    `best` comes at once. The rest need the solver to try the samples, and so are worked out when
    they are first read.
    """

    view: Position = field(repr=False)
    """All that the hint rests on."""
    best: Move | None
    """None only if the game is won, or proved lost."""
    samples: int
    _way: Way = field(repr=False)
    _seed: int = field(repr=False)

    @cached_property
    def win_chance(self) -> float | None:
        """How often `master`, which sees no face-down card, wins from here.

        It is never more than the samples allow perfect play. It is None under rules where it has
        not been tested, unless the outcome is certain.
        """
        if self.best is None or is_certain(self.view):
            return self._way.win_chance
        return self._best_chance if has_tested_chances(self.view.game) else None

    @cached_property
    def moves(self) -> list[Chance]:
        """The best first. A move that would only be taken back is left out."""
        return stoppably(self._weigh_moves) if self.best else []

    @property
    def outlook(self) -> Outlook:
        """`probably-lost` if no sample can be won, `lost` if that is certain, and `no-move-left`
        if nothing can be done but to go round in circles."""
        if self.best:
            return "open" if any(each.chance for each in self.moves) else "probably-lost"
        if self.view.is_won:
            return "won"
        return "no-move-left" if only_circles(self.view) else "lost"

    def __str__(self) -> str:
        return _summary(self).text()

    def _repr_html_(self) -> str:
        return _summary(self).html()

    @cached_property
    def _best_chance(self) -> float:
        return stoppably(partial(self._cut, self._way))

    def _cut(self, way: Way, stop: StopFlag) -> float:
        return Samples(self.view, self.samples, self._seed, stop).cut(way.win_chance, way.line)

    def _cost_of(self, move: Move) -> float:
        """By how much a move's chance is below the best one's."""

        def chance_after(stop: StopFlag) -> float:
            way = Adviser(self.view.game, self._seed, stop).other_way(self.view, move)
            return self._cut(way, stop) if way else 1.0

        return max(self._best_chance - stoppably(chance_after), 0.0)

    def _weigh_moves(self, stop: StopFlag) -> list[Chance]:
        """Perfect play is tried after each whole line. After a single move that shows nothing, it
        would still pick its way with every card known, and so flatter that move."""
        view, adviser = self.view, Adviser(self.view.game, self._seed, stop)
        samples = Samples(view, self.samples, self._seed, stop)
        others = (adviser.other_way(view, move) for move in view.legal_moves() if move != self.best)
        best, *rest = (_weighed(way, samples) for way in (self._way, *filter(None, others)))
        rest.sort(key=lambda each: -each[0])
        has_chances = is_certain(view) or has_tested_chances(view.game)
        # The master thinks no move better than its own, whatever the noise says.
        return [
            replace(row, win_chance=min(chance, best[0]) if has_chances else None)
            for chance, row in (best, *rest)
        ]


def _weighed(way: Way, samples: Samples) -> tuple[float, Chance]:
    """A way's chance as far as the samples allow it, and the rest of its row."""
    tally = samples.tally(way.line)
    row = Chance(way.line[0], tally.share, tally.interval, way.line, None)
    return min(way.win_chance, tally.ceiling), row


def hint(position: Position, *, samples: int = DEFAULT_SAMPLES, seed: int = 0) -> Hint:
    """The best move, and the chance of winning, for a player who has seen only what has shown.

    Face-down cards are never looked at. If the position has `??` cards, the rest of its stock or
    reserve counts as known; if it has none, the hint goes by `position.view()`.
    """
    if not isinstance(position, Position):
        raise InputError(f"hint takes a position, such as Klondike().deal(42), not {position!r}")
    check_reachable(position)
    player_for(position.game, "master")
    samples = whole_number("samples", samples, 1, _MAX_SAMPLES)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    is_typed = position._has_unseen
    view = replace(position, tableau=position._seen_tableau()) if is_typed else position.view()
    way = stoppably(partial(_best_way, view, seed))
    if not way.line:
        return Hint(view, None, 0, way, seed)
    return Hint(view, way.line[0], 1 if is_certain(view) else samples, way, seed)


def _best_way(view: Position, seed: int, stop: StopFlag) -> Way:
    if view.is_won or only_circles(view) or is_proved_lost(view, stop):
        return Way([], float(view.is_won))
    return Adviser(view.game, seed, stop).best_way(view)


def _summary(hint: Hint) -> Summary:
    heading = [str(hint.view.game)]
    if hint.outlook != "open":
        heading.append(_OUTLOOKS[hint.outlook])
    if hint.best is None:
        return Summary(heading, [])
    step = steps_of(hint.view, [hint.best])[0]
    has_chances = hint.win_chance is not None
    heading += [f"Chance of winning: {hint.win_chance:.0%}"] if has_chances else []
    heading.append(f"Best move: {step.action} ({step.note.replace('??', 'a new card')})")
    header = ("move", "then", *["win chance"] * has_chances, "perfect play", "95% interval")
    table = Table(header, list(map(_row, hint.moves)), words=2)
    if is_certain(hint.view):
        return Summary(heading, [table], ["Every card is known, so the chances are exact."])
    meaning = (
        f"{_CHANCE if has_chances else _NO_CHANCE} The unseen cards were shuffled "
        f"{counted(hint.samples, 'time')}, to see how many of those deals perfect play with every "
        "card known would win after the moves shown."
    )
    return Summary(heading, [table], [meaning])


def _row(each: Chance) -> tuple[str, ...]:
    way_on = " ".join(each.line[1 : _MOVES_SHOWN + 1])
    way_on += " ..." if len(each.line) > _MOVES_SHOWN + 1 else ""
    chance = [] if each.win_chance is None else [f"{each.win_chance:.1%}"]
    interval = "{:.1%} to {:.1%}".format(*each.interval)
    return each.move, way_on, *chance, f"{each.chance:.1%}", interval
