"""What to play now, for someone who does not know every card."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal, NamedTuple

from kabale._advice.adviser import Adviser, advised
from kabale._advice.chances import bounded, scaled
from kabale._advice.coaching import coachs_advice
from kabale._advice.purposes import action_of, purpose_of
from kabale._errors import whole_number
from kabale._render.steps import steps_of
from kabale._render.tables import Displayed, Summary, Table, counted
from kabale._rules.checks import check_position
from kabale._rules.circles import only_circles
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import as_known, is_certain
from kabale._solving.borrowing import Result
from kabale._solving.samples import DEFAULT_SAMPLES, MAX_SAMPLES, Samples
from kabale._statistics import Interval

_MOVES_SHOWN = 6

Outlook = Literal["open", "probably-lost", "lost", "no-move-left", "won"]
_OUTLOOKS = {
    "won": "The game is won.",
    "no-move-left": "No move is left that leads anywhere, so the game is lost.",
    "lost": "Lost: moves remain, but none can help, however any unseen cards lie.",
    "probably-lost": "Probably lost: moves remain, but no way to win was found.",
}
_CHANCE = "The chance of winning is how often master, which knows no more than you do, wins."
_EXACT = "Nobody who does not peek has a better chance: every order of the cards was tried."
_NO_CHANCE = "For a game like this, kabale has no tested chance of winning to give."


@dataclass(frozen=True)
class Chance:
    """How one move fares."""

    move: Move
    chance: float
    """The share of sampled deals that can still be won after `line`, with every card known. A
    player who does not know them wins fewer."""
    interval: Interval
    """Wilson's 95% interval of `chance`. Its high end counts unsettled samples as won."""
    line: list[Move]
    """The move and the master's way on from it, up to the next unknown card or to a win."""
    win_chance: float | None
    """How often `master`, which does not peek, wins after `line`. See `Hint.moves`."""


class _MoveTable(NamedTuple):
    winnable: float
    """Before any move. The table needs it anyway, so whoever wants both reads `moves` first."""
    moves: list[Chance]


@dataclass(frozen=True)
class Hint(Displayed):
    """The master's move and its chance, and how the other moves fare.

    `best` comes at once. The rest need the solver to try the samples, and so are worked out when
    they are first read.
    """

    view: Position = field(repr=False)
    """All that the hint rests on."""
    best: Move | None
    """None only if the game is won, or proved lost."""
    samples: int
    """With few unknown cards, each order of them is one."""
    exact: bool = field(repr=False)
    """Whether `win_chance` is proved to be the best chance that anyone has."""
    _line: list[Move] = field(repr=False)
    _seed: int = field(repr=False)
    _chance: float | None = field(repr=False)
    _bound: Callable[[Samples], float] | None = field(default=None, repr=False, compare=False)
    """What gives `win_chance`, unless `_chance` is that already."""

    @cached_property
    def win_chance(self) -> float | None:
        """How often `master`, which does not peek, wins from here; if `exact`, the best player.

        It is never more than the samples allow perfect play. It is None where it is neither exact
        nor tested.
        """
        bound = self._bound
        return self._ask(lambda _, samples: bound(samples)) if bound else self._chance

    @cached_property
    def winnable(self) -> float:
        """The share of the sampled deals that a player who saw every card could win from here."""
        if self.best is None:
            return float(self.view.is_won)
        if "_table" in vars(self):
            return self._table.winnable
        return self._ask(lambda _, samples: samples.tally().share)

    @property
    def moves(self) -> list[Chance]:
        """The best first, and then by their chances. One that would only be taken back is left out.

        Their chances are all scaled by one factor, which makes the highest equal to `win_chance`,
        unless that is exact.
        """
        return self._table.moves if self.best else []

    @cached_property
    def _table(self) -> _MoveTable:
        return advised(self.view.game, self._seed, partial(self._weigh_moves, self.win_chance))

    @cached_property
    def why(self) -> str:
        """What `best` is for, and what it costs if the strategy `coach` would play otherwise.

        With no move to make, it says why there is none.
        """
        if self.best is None:
            return _OUTLOOKS[self.outlook]
        return f"{purpose_of(self.view, self._line)} {self._against_the_coach()}".strip()

    @property
    def outlook(self) -> Outlook:
        """`probably-lost` if no sample can be won, `lost` if that is certain, and `no-move-left`
        if nothing can be done but to go round in circles."""
        if self.best:
            return "open" if self.winnable else "probably-lost"
        if self.view.is_won:
            return "won"
        return "no-move-left" if only_circles(self.view) else "lost"

    def _ask(self, work: Callable[[Adviser, Samples], Result]) -> Result:
        return advised(
            self.view.game, self._seed, lambda it: work(it, it.samples(self.view, self.samples))
        )

    def _against_the_coach(self) -> str:
        """A sentence if the coach would begin otherwise, in a game that is still in doubt."""
        view = self.view
        if is_certain(view) or self.win_chance == 0:
            return ""
        line = coachs_advice(view).line
        if not line or replay(view, line) == replay(view, self._line):
            return ""
        action = action_of(view, line)
        if action == action_of(view, self._line):
            return ""
        points = round(100 * self._ask(partial(self._cost_of, line, self.win_chance)))
        if points < 1:
            return f"The coach would {action}, which is about as good."
        measure = "the share that can be won" if self.win_chance is None else "the chance"
        return f"The coach would {action}, which takes {counted(points, 'point')} off {measure}."

    def _cost_of(
        self, line: list[Move], best: float | None, adviser: Adviser, samples: Samples
    ) -> float:
        """What a line loses of the chance, scaled as in `moves`, or else of the winnable share."""
        lines = self._line, line
        if best is None:
            ours, theirs = (samples.tally(each).share for each in lines)
            return ours - theirs
        chance, other = (adviser.chance(self.view, each, self.exact) for each in lines)
        return best * (1 - other / chance) if chance and other is not None else 0.0

    def _weigh_moves(self, best: float | None, adviser: Adviser) -> _MoveTable:
        """Each is judged after its whole line. After a single move that shows nothing, perfect
        play would still pick its way with every card known, and so flatter that move."""
        view = self.view
        others = (adviser.line_from(view, move) for move in view.legal_moves() if move != self.best)
        lines = [self._line, *filter(None, others)]
        ends = [replay(view, line) for line in lines]
        line_to = dict(zip(ends, lines, strict=True))
        before, *after = adviser.tallies(view, self.samples, list(line_to.values()))
        tallies = dict(zip(line_to, after, strict=True))
        chances: list[float | None] = [best] * len(line_to)
        if best:
            chances = [adviser.chance(view, line, self.exact) for line in line_to.values()]
            chances = chances if self.exact else scaled(chances, best)
        chance_at = dict(zip(line_to, chances, strict=True))

        rows = []
        for line, end in zip(lines, ends, strict=True):
            tally = tallies[end]
            chance = best if line is self._line else chance_at[end]
            if best and chance and line is not self._line:
                chance = min(chance, best, tally.ceiling)
            rows.append(Chance(line[0], tally.share, tally.interval, line, chance))
        rows[1:] = sorted(rows[1:], key=lambda row: (-(row.win_chance or 0), -row.chance))
        return _MoveTable(before.share, rows)

    def _summary(self) -> Summary:
        moves = self.moves
        heading = [str(self.view.game)]
        if self.outlook != "open":
            heading.append(_OUTLOOKS[self.outlook])
        if self.best is None:
            return Summary(heading, [])

        step = steps_of(self.view, [self.best])[0]
        heading.append(f"Best move: {step.action} ({step.note.replace('??', 'a new card')})")
        heading.append(self.why)
        has_chance = self.win_chance is not None
        if has_chance:
            how_sure = " (exact)" if self.exact and not is_certain(self.view) else ""
            heading.append(f"Chance of winning: {self.win_chance:.0%}{how_sure}")
        heading.append(f"Can be won with every card known: {self.winnable:.0%}")

        chance_column = ["chance of winning"] if has_chance else []
        header = "move", "then", *chance_column, "can be won", "95% interval"
        table = Table(header, [_cells(each, has_chance) for each in moves], words=2)
        return Summary(heading, [table], [self._meaning()])

    def _meaning(self) -> str:
        if is_certain(self.view):
            return "Every card is known, so the chances are exact."
        whose = _NO_CHANCE if self.win_chance is None else _CHANCE
        if self.exact:
            whose = _EXACT
        return (
            f"{whose} The share that can be won is that of "
            f"{counted(self.samples, 'order')} of the unknown cards, after the moves shown."
        )


def _cells(each: Chance, with_chance: bool) -> tuple[str, ...]:
    way_on = " ".join(each.line[1 : _MOVES_SHOWN + 1])
    if len(each.line) > _MOVES_SHOWN + 1:
        way_on += " ..."
    cells = [each.move, way_on]
    if with_chance:
        cells.append("-" if each.win_chance is None else f"{each.win_chance:.1%}")
    return *cells, f"{each.chance:.1%}", "{:.1%} to {:.1%}".format(*each.interval)


def hint(position: Position, *, samples: int = DEFAULT_SAMPLES, seed: int = 0) -> Hint:
    """The best move, and the chance of winning, for a player who does not peek."""
    check_position(position, "hint", may_be_view=True)
    return hint_for(as_known(position), samples, seed)


def hint_for(view: Position, samples: int = DEFAULT_SAMPLES, seed: int = 0) -> Hint:
    """Every card that this view names is known, even if none is left unknown."""
    samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    return advised(view.game, seed, partial(_work_out, view, samples))


def _work_out(view: Position, samples: int, adviser: Adviser) -> Hint:
    """The steps of a hint, in order."""
    seed = adviser.seed
    over = Hint(view, None, 0, True, [], seed, float(view.is_won))

    # 1. Prove it lost.
    if view.is_won or only_circles(view) or adviser.is_proved_lost(view):
        return over
    count = adviser.samples(view, samples).count

    # 2. Solve it exactly, if few cards are unknown.
    line = adviser.exact_line(view)
    if line is not None:
        chance = adviser.exact_chance(view)
        is_exact = chance == 1 or not is_certain(view)  # or else the solver reached its limit
        return Hint(view, line[0], count, is_exact, line, seed, chance) if line else over

    # 3. Ask the master.
    line = adviser.masters_line(view)
    if not line:
        return over
    chance = adviser.masters_chance(view)

    # 4. Bound the chance. That takes samples, so it waits until the chance is read.
    bound = partial(bounded, chance, line) if chance else None
    return Hint(view, line[0], count, False, line, seed, chance, bound)
