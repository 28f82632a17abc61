"""The master's line from a view, and its chance of winning after any move."""

from __future__ import annotations

from statistics import fmean

from kabale._advice.circles import can_be_taken_back, leading_shifts
from kabale._advice.perfect_play import is_certain
from kabale._players.built_in import master_for
from kabale._players.protocol import Way
from kabale._rules.cards import UNSEEN
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, each_in_each_place, until_a_card_shows
from kabale._solving.searches import solver_for
from kabale._stopping import UNKNOWN, StopFlag


class Adviser:
    def __init__(self, game: Game, seed: int, stop: StopFlag) -> None:
        self._master = master_for(game, seed, stop)
        self._stop = stop

    def best_way(self, view: Position) -> Way:
        """The master's own. Asked again after each move, it never comes back to a position.

        Its line is empty only if the game is proved lost.
        """
        way = self._plain_way(view)
        if shifts := leading_shifts(view, way.line):
            after = view.play(way.line[0])
            if leading_shifts(after, self._plain_way(after).line) >= shifts:
                # It would go on shifting, so it has no real preference.
                move = next(m for m in view.legal_moves() if m.card is way.line[shifts].card)
                return way._replace(line=self._way_after(view, move).line)
        return way

    def other_way(self, view: Position, move: Move) -> Way | None:
        """The way that begins with a move, unless that is made only to be taken back."""
        is_reversible = can_be_taken_back(view, move)
        if is_reversible and not move.to_foundation:
            return None
        way = self._way_after(view, move)
        comes_back = any(later.card is move.card and later.column for later in way.line)
        return None if is_reversible and comes_back else way

    def _plain_way(self, view: Position) -> Way:
        """The master's plans may miss a way, so the solver has the last word."""
        line, chance = self._master.advise(view)
        if is_certain(view):
            return self._certain_way(view, line)
        if line:
            return Way(line, chance)
        verdict, line = solver_for(view.game, stop=self._stop).way_on(view)
        return _some_way(view) if verdict == UNKNOWN else Way(line, 0.0)

    def _certain_way(self, view: Position, line: list[Move]) -> Way:
        """The master's line if it keeps the win, or else the solver's."""
        solver, deal = solver_for(view.game, stop=self._stop), completed(view)
        if line and solver.can_win(replay(deal, line)):
            return Way(line, 1.0)
        verdict, _, win = solver.solve_position(deal)
        if verdict == UNKNOWN:
            return _some_way(view)
        return Way(until_a_card_shows(view, win), float(bool(win)))

    def _way_after(self, view: Position, move: Move) -> Way:
        after = view.play(move)
        if after.is_won:
            return Way([move], 1.0)
        if after._shows_unseen:
            views = (_as_seen(deal.play(move), view) for deal in each_in_each_place(view))
            return Way([move], fmean(map(self._chance, views)))
        line, chance = self._plain_way(after)
        return Way([move, *line], chance)

    def _chance(self, view: Position) -> float:
        if is_certain(view):
            return float(solver_for(view.game, stop=self._stop).can_win(completed(view)))
        return self._master.win_chance(view, self._master.estimate(view))


def _some_way(view: Position) -> Way:
    """A game that is not proved lost gets a move, if possible one that cannot be taken back."""
    return Way([min(view.legal_moves(), key=lambda move: can_be_taken_back(view, move))], 0.0)


def _as_seen(position: Position, before: Position) -> Position:
    known = {*before._cards, *position.view()._cards}
    return position._with_cards(lambda card: card if card in known else UNSEEN)
