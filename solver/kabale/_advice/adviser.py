"""The master's line from a view, and its chance of winning after any move."""

from __future__ import annotations

import random
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple, cast

from kabale._advice.circles import can_be_taken_back, leading_shifts
from kabale._advice.perfect_play import is_certain
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, unseen_cards, until_a_card_shows
from kabale._solving.searches import solver_for

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._players.master import Master

MASTER = PlayerOptions("master")


class Way(NamedTuple):
    line: list[Move]
    """Up to the next unseen card or to a win, unless it is a dead end."""
    win_chance: float
    is_hopeless: bool = False


class Adviser:
    def __init__(self, game: Game, seed: int, stop: StopFlag) -> None:
        self._master = cast("Master", bot_for(game, MASTER, seed, stop))
        self._stop = stop

    def best_way(self, view: Position) -> Way:
        """The master's own. Asked again after each move, it never comes back to a position."""
        way = self._plain_way(view)
        if shifts := leading_shifts(view, way.line):
            after = view.play(way.line[0])
            if leading_shifts(after, self._plain_way(after).line) >= shifts:
                # It would go on shifting, so it has no real preference.
                move = next(m for m in view.legal_moves() if m.card is way.line[shifts].card)
                return way._replace(line=self._way_after(view, move).line)
        return way

    def other_ways(self, view: Position, best: Way) -> list[Way]:
        """One for each other move that is not only to be taken back."""
        ways = []
        for move in view.legal_moves():
            is_reversible = can_be_taken_back(view, move)
            if move is best.line[0] or (is_reversible and not move.to_foundation):
                continue
            line, chance, _ = self._way_after(view, move)
            if not (is_reversible and any(m.card is move.card and m.column for m in line)):
                # The master thinks no move better than its own, whatever the noise says.
                ways.append(Way(line, min(chance, best.win_chance)))
        return sorted(ways, key=lambda way: -way.win_chance)

    def _plain_way(self, view: Position) -> Way:
        """With every card known, the solver has the last word."""
        line, estimate, is_hopeless = self._master.advise(view)
        if not is_certain(view):
            return Way(line, self._master.win_chance(view, estimate), is_hopeless)
        solver, whole = solver_for(view.game, stop=self._stop), completed(view)
        if line and solver.can_win(replay(whole, line)):
            return Way(line, 1.0)
        line = until_a_card_shows(view, solver.solve_position(whole)[2])
        return Way(line, float(bool(line)))

    def _way_after(self, view: Position, move: Move) -> Way:
        after = view.play(move)
        if after.is_won:
            return Way([move], 1.0)
        if after._shows_unseen:
            return Way([move], fmean(map(self._chance, _what_may_show(view, move))))
        line, chance, _ = self._plain_way(after)
        return Way([move, *line], chance)

    def _chance(self, view: Position) -> float:
        if is_certain(view):
            return float(solver_for(view.game, stop=self._stop).can_win(completed(view)))
        return self._master.win_chance(view, self._master.estimate(view))


def _what_may_show(view: Position, move: Move) -> list[Position]:
    """The views after a move, in which each unseen card takes each place that shows once."""
    cards = unseen_cards(view)
    random.Random(0).shuffle(cards)
    deals = (completed(view, cards[turn:] + cards[:turn]) for turn in range(len(cards)))
    return [_as_seen(deal.play(move), view) for deal in deals]


def _as_seen(position: Position, before: Position) -> Position:
    known = {*before._cards, *position.view()._cards}
    return position._with_cards(lambda card: card if card in known else UNSEEN)
