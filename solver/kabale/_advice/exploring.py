"""Whether a game with unknown cards can still be won, and how to win it with undo."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from kabale._advice.guide import Guide, WayOn
from kabale._advice.losses import Loss
from kabale._errors import InputError, whole_number
from kabale._formats.checking import Moves, follow
from kabale._losses.reasons import Reason, explain
from kabale._render.steps import Step, Stepwise, steps_of
from kabale._render.tables import counted
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.checks import check_position, checked_seed
from kabale._rules.game import Position, played_out, replay
from kabale._rules.moves import Move
from kabale._rules.openings import is_opening
from kabale._rules.showing import cards_shown_by
from kabale._rules.unseen import completed, is_certain
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.samples import DEFAULT_SAMPLES, MAX_SAMPLES
from kabale._solving.solution import Solution, Verdict
from kabale._statistics import Interval

_SAMPLES_WITH_FEW_PASSES = 300  # which take the solver longer


@dataclass(frozen=True)
class Exploration(Stepwise):
    """How a game stands, and the next step towards a win for a player who can undo."""

    position: Position = field(repr=False)
    """The table once `undo` moves have been taken back."""
    verdict: Verdict
    """Of the game as it stands, without undo. `lost` if every order of the unknown cards is, `won`
    if the cards are determined and can be won, and otherwise `unknown`."""
    winnable: float
    """The share of those orders that a player who saw every card could win without undo."""
    winnable_interval: Interval | None
    """Its 95% interval, whose high end counts unsettled samples as won. None if it is exact."""
    undo: int
    """How many moves to take back."""
    moves: list[Move]
    """What to play then. They end with a move that shows an unknown card, or in a win."""
    hopeless: bool
    """Whether it is proved that no win can be reached, even with undo. That needs a start which
    is a game's first position. `moves` is then empty."""
    _now: Position = field(repr=False)
    _played: list[Move] = field(repr=False)
    _samples: int = field(repr=False)
    _is_lost_from_start: bool = field(repr=False)
    """Whether the start is proved lost, so that no undo of these moves can help. Unless it is
    `hopeless`, an earlier board of the same game may still be won."""

    @classmethod
    def _of(
        cls,
        tables: list[Position],
        played: list[Move],
        way: WayOn,
        verdict: Verdict,
        *,
        samples: int,
        winnable: float,
        interval: Interval | None,
    ) -> Self:
        if way.is_lost_from_start:
            verdict = "lost"
        return cls(
            position=tables[way.back_to],
            verdict=verdict,
            winnable=winnable,
            winnable_interval=None if verdict == "lost" else interval,
            undo=len(played) - way.back_to,
            moves=way.line,
            hopeless=way.is_lost_from_start and is_opening(tables[0]),
            _now=tables[-1],
            _played=played,
            _samples=samples,
            _is_lost_from_start=way.is_lost_from_start,
        )

    @cached_property
    def reason(self) -> Reason | None:
        """Known cards that doom the game as it stands, if it is lost and such cards are found."""
        return explain(self._now) if self.verdict == "lost" else None

    @property
    def standing(self) -> str:
        """The verdict and the share, in words."""
        if self.verdict == "lost":
            return "Lost, however the unknown cards lie." if self._now._has_unseen else "Lost."
        if self.verdict == "won":
            return "Won: every card is known, and there is a way."
        if is_certain(self._now):
            return "Unknown: every card is known, but the search reached its limit."
        won = round(self.winnable * self._samples)
        ways = f"{counted(self._samples, 'way')} that the unknown cards may lie"
        if self.winnable_interval is None:
            return f"Still open: there is a win in {won:,} of the {ways}."
        low, high = self.winnable_interval
        if not won:
            return f"Unknown: no win was found in {ways} (at most {high:.1%} have one)."
        return f"Still open: a win was found in {won:,} of {ways} ({low:.1%} to {high:.1%})."

    @property
    def advice(self) -> str:
        """What to do, in words that lead up to `moves`."""
        if self.hopeless:
            return "No win can be reached, even with undo."
        if self._is_lost_from_start:
            return (
                "No win can be reached from the board that was entered, and kabale cannot see "
                "what came before it. Undo further back, or restart the game, and enter that board."
            )
        if not self.moves:
            return "" if self.verdict == "won" else "No way on was found within the search's limit."
        play = f"{self._take_back}, and play this" if self.undo else "Play this"
        if is_certain(self._now):
            return f"{play} to win:"
        return f"{play}. Step {len(self.moves)} turns up {self._new_cards} to name:"

    @property
    def _take_back(self) -> str:
        stand = len(self._played) - self.undo
        first = f"move {stand + 1} ({self._played[stand]})"
        return f"Take back {counted(self.undo, 'move')}, to just before {first}"

    @cached_property
    def _shown(self) -> list[Card]:
        """The cards that the last of `moves` shows, if it shows a `??`."""
        if not self.moves or is_certain(self._now):
            return []
        return cards_shown_by(replay(self.position, self.moves[:-1]), self.moves[-1])

    @property
    def _new_cards(self) -> str:
        count = self._shown.count(UNSEEN)
        return "a new card" if count == 1 else f"{count} new cards"

    @property
    def _headline(self) -> str:
        return f"{self.standing} {self.advice}".strip()

    @property
    def _steps(self) -> list[Step]:
        steps = steps_of(self.position, self.moves)
        if self._shown:
            last = steps[-1]
            turns_up = f"turns up {self._new_cards}"
            note = turns_up if UNSEEN in last.note else f"{last.note}; {turns_up}"
            steps[-1] = last._replace(note=note)
        return steps


def explore(
    start: Position, moves: Moves = (), *, samples: int | None = None, seed: int = 0
) -> Exploration:
    """Whether a game can still be won, how many moves to take back, and what to play next.

    Asking again after each answer always ends, in a win or with no `moves`.

    Args:
        start: Where the moves began.
        moves: They may name the cards that they showed, as in `KS-1=6D`. `undo` takes one back,
            and the cards that it showed stay known.
        samples: Orders of the unknown cards. If there are no more than this, each is tried once.
            The default is 1,000, or 300 with limited passes.
    """
    check_position(start, "explore", may_be_view=True)
    known, played = follow(start, moves)
    if played.error:
        raise InputError(played.error)
    if not start._has_unseen:
        known = played._as_seen(start)
    return exploration_for(known, played.moves, samples, seed)


def exploration_for(
    start: Position,
    played: list[Move],
    samples: int | None = None,
    seed: int = 0,
    max_nodes: int | None = None,
) -> Exploration:
    """Every card that this start names is known, even if none is left unknown."""
    if samples is None:
        samples = _SAMPLES_WITH_FEW_PASSES if start.game._traits.limits_passes else DEFAULT_SAMPLES
    count = whole_number("samples", samples, 1, MAX_SAMPLES)
    tables = played_out(completed(start) if is_certain(start) else start, played)
    with borrowed(Guide, start.game, checked_seed(seed), max_nodes) as guide:
        return stoppably(lambda: _explored(guide, tables, list(played), count), guide.stop)


def _explored(guide: Guide, tables: list[Position], played: list[Move], count: int) -> Exploration:
    now = tables[-1]
    tally = guide.samples(now, count).tally()
    verdict: Verdict = "unknown"
    if tally.won and is_certain(now):
        verdict = "won"
    elif guide.is_lost(now, tally):
        verdict = "lost"
    return Exploration._of(
        tables,
        played,
        guide.way_on(tables, tally),
        verdict,
        samples=tally.samples,
        winnable=tally.share,
        interval=None if tally.is_exact else tally.interval,
    )


def exploration_of_solved(
    solution: Solution, loss: Loss, seed: int, max_nodes: int | None
) -> Exploration:
    """The same for a game whose cards are all known, from what its searches have found already."""
    tables = played_out(loss.start, loss.played)
    way = WayOn(len(loss.played), solution.moves, is_lost_from_start=loss.is_from_start)
    if loss.mistake:
        back_to = loss.mistake.earliest - 1
        won = Solution(tables[back_to], "won", loss.mistake.instead, nodes=0, seconds=0.0)
        with borrowed(Guide, loss.start.game, checked_seed(seed), max_nodes) as guide:
            way = WayOn(back_to, stoppably(lambda: guide.short_win(won), guide.stop))
    return Exploration._of(
        tables,
        loss.played,
        way,
        solution.verdict,
        samples=1,
        winnable=float(solution.verdict == "won"),
        interval=(0.0, 1.0) if solution.verdict == "unknown" else None,
    )
