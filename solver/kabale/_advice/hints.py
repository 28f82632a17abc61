"""What to play now, for someone who cannot see the face-down cards.

Each legal move is followed by the expert's best way on to the next unseen card. The solver then
tries the result on sampled deals. Judging single moves instead would flatter those that show
nothing, since after them the solver still picks its way with every card known.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, cast

from kabale._errors import InputError, whole_number
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._players.protocol import UNKNOWN, WON
from kabale._render.steps import steps_of
from kabale._render.tables import Summary, Table, counted
from kabale._rules.cards import KINGS
from kabale._rules.game import Position, replay
from kabale._rules.moves import DRAW, REDEAL, Move
from kabale._rules.reachable import check_reachable
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.searches import DEFAULT_MAX_NODES, solver_for
from kabale._solving.solution import interruptibly
from kabale._statistics import Interval, wilson

if TYPE_CHECKING:
    from kabale._players.driver import Expert
    from kabale._solving.solver import Solver

DEFAULT_SAMPLES = 1000
_ADVISER = PlayerOptions("expert", nodes=50_000)
_MOST_SAMPLES = 10**7
_SAMPLES_AT_ONCE = 250
_NODES_A_SAMPLE = 20_000
_TWO_PASSES = 52  # more draws and redeals than it takes to bring up every card that can come

Outlook = Literal["open", "probably-lost", "lost", "no-move-left", "won"]


@dataclass(frozen=True)
class Chance:
    """How one move fares."""

    move: Move
    chance: float
    """The share of sampled deals that perfect play can still win after `line`. A player who
    sees no face-down card wins fewer."""
    interval: Interval
    """Wilson's 95% interval. Its high end counts the samples that were not settled as won."""
    line: list[Move]
    """The move and the best way on from it, up to the next unseen card or to a win."""


@dataclass(frozen=True)
class Hint:
    """The best move, and every legal move's chance, best first."""

    view: Position = field(repr=False)
    """All that the hint rests on."""
    outlook: Outlook
    """`probably-lost` if no sample can be won, `lost` if that is certain, and `no-move-left`
    if nothing can be done but to go round in circles."""
    best: Move | None
    moves: list[Chance]
    samples: int

    def __str__(self) -> str:
        return hint_summary(self).text()

    def _repr_html_(self) -> str:
        return hint_summary(self).html()


def hint(position: Position, *, samples: int = DEFAULT_SAMPLES, seed: int = 0) -> Hint:
    """The best move for a player who has seen only what the table has shown.

    Face-down cards are never looked at. If the position has `??` cards, the rest of its stock or
    reserve counts as known; if it has none, the hint goes by `position.view()`.
    """
    if not isinstance(position, Position):
        raise InputError(f"hint takes a position, such as Klondike().deal(42), not {position!r}")
    check_reachable(position)
    samples = whole_number("samples", samples, 1, _MOST_SAMPLES)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    is_typed = position._has_unseen
    view = replace(position, tableau=position._seen_tableau()) if is_typed else position.view()
    if view.is_won or not view.legal_moves():
        return Hint(view, "won" if view.is_won else "no-move-left", None, [], 0)

    from kabale._engine.budget import StopFlag

    stop, is_certain = StopFlag(), len(unseen_cards(view)) <= 1
    samples = 1 if is_certain else samples
    expert = cast("Expert", bot_for(view.game, _ADVISER, seed, stop))
    solver = solver_for(view.game, DEFAULT_MAX_NODES if is_certain else _NODES_A_SAMPLE, stop)
    chances = interruptibly(lambda: _chances(view, expert, solver, samples, is_certain), stop)
    if chances[0].chance > 0:
        return Hint(view, "open", chances[0].move, chances, samples)
    if _only_circles(view):
        return Hint(view, "no-move-left", None, chances, samples)
    is_lost = all(each.interval[1] == 0 for each in chances)
    return Hint(view, "lost" if is_lost else "probably-lost", chances[0].move, chances, samples)


def _chances(
    view: Position, expert: Expert, solver: Solver, samples: int, is_certain: bool
) -> list[Chance]:
    """Every legal move's chance, best first."""
    plan = expert.plan(view)
    lines = [_line(view, move, plan, expert) for move in view.legal_moves()]
    ends = [replay(view, line) for line in lines]
    distinct = {end._without_idle_redeals(): line for end, line in zip(ends, lines, strict=True)}
    counts = _solve_samples(view, list(distinct.values()), solver, samples, expert.seed)
    tallies = dict(zip(distinct, counts, strict=True))
    ranked = []
    for line, end in zip(lines, ends, strict=True):
        won, unknown = tallies[end._without_idle_redeals()]
        interval = (
            (float(won), float(won + unknown)) if is_certain else wilson(won, samples, unknown)
        )
        # Among equal chances, prefer what keeps one hint after another from going in circles.
        is_dead_end = not (end._shows_unseen or end.is_won)
        marks_time = line[0] in (DRAW, REDEAL) or _way_back(view, line[0]) is not None
        rank = (-won, is_dead_end, marks_time, line is not plan, len(line))
        ranked.append((rank, Chance(line[0], won / samples, interval, line)))
    return [chance for _, chance in sorted(ranked, key=lambda pair: pair[0])]


def _line(view: Position, move: Move, plan: list[Move], expert: Expert) -> list[Move]:
    """The move, and the best way on from it. `plan` is the expert's own."""
    if plan[:1] == [move]:
        return plan
    after = view.play(move)
    if after._shows_unseen or after.is_won:
        return [move]
    # A move that can be taken back opens nothing new. Planning afresh from it could only come out
    # better by luck, and then the next hint might undo it.
    back = _way_back(view, move)
    return [move, back, *plan] if back else [move, *expert.plan(after)]


def _way_back(view: Position, move: Move) -> Move | None:
    """The move of the same card that undoes this one, if there is one."""
    after = view.play(move)
    same_card = (back for back in after.legal_moves() if move.card and back.card is move.card)
    return next((back for back in same_card if after.play(back) == view), None)


def _solve_samples(
    view: Position, lines: Sequence[list[Move]], solver: Solver, samples: int, seed: int
) -> list[list[int]]:
    """For each line, how many samples are won after it, and how many are unknown."""
    from kabale._solving.packing import pack

    rng, cards = random.Random(seed), unseen_cards(view)
    counts = [[0, 0] for _ in lines]
    for done in range(0, samples, _SAMPLES_AT_ONCE):
        size = min(_SAMPLES_AT_ONCE, samples - done)
        deals = [completed(view, rng.sample(cards, len(cards))) for _ in range(size)]
        for line, count in zip(lines, counts, strict=True):
            verdicts, _ = solver.solve_packed(pack([replay(deal, line) for deal in deals]))
            count[0] += int((verdicts == WON).sum())
            count[1] += int((verdicts == UNKNOWN).sum())
    return counts


def _only_circles(view: Position) -> bool:
    """Whether all that can be done is to shift whole columns and turn cards that were seen."""
    for _ in range(_TWO_PASSES):
        bottoms = [column[0] for column in view.tableau if column and column[0] in KINGS]
        moves = [m for m in view.legal_moves() if m.to_foundation or m.card not in bottoms]
        if view._shows_unseen or set(moves) - {DRAW, REDEAL}:
            return False
        if not moves:
            break
        view = view.play(moves[0])
    return True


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
