"""What the coach would play, and which of its rules another move breaks."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from kabale._engine.coach.counts import Count
from kabale._players.built_in import player_for
from kabale._players.coach_rules import Rule, card_for, points_for
from kabale._players.options import PlayerOptions
from kabale._rules.game import Game, Position
from kabale._rules.moves import RESERVE, Move
from kabale._rules.unseen import is_certain
from kabale._solving.borrowing import borrowed
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._players.coach import Advice, Coach, Way


def coachs_advice(view: Position) -> Advice:
    with borrowed(_coach, view.game) as coach:
        return coach.advise(view)


def _coach(game: Game) -> Coach:
    driver = player_for(game, "coach").load()
    return cast("Coach", driver(game, PlayerOptions("coach"), 0, StopFlag()))


def rule_broken(view: Position, move: Move) -> str | None:
    """The coach's sentence that speaks against a move, or None if its rules allow that move.

    A move that is part of some way breaks the rule by which that way loses the most points.
    """
    if is_certain(view):
        return None
    line, ways = coachs_advice(view)
    if not ways or line[:1] == [move] or (move.card and move in line):
        return None
    card = card_for(view.game)
    allowing = [way for way in ways if _allows(view, way, move)]
    if not allowing:
        return card.first

    def points(way: Way) -> float:
        return points_for(way.counts, card.rules)

    def shortfall(rule: Rule) -> float:
        return rule.points * (best.counts[rule.counted] - played.counts[rule.counted])

    best = max(ways, key=points)
    played = max(allowing, key=points)
    return max(card.rules, key=shortfall).sentence if points(played) < points(best) else None


def _allows(view: Position, way: Way, move: Move) -> bool:
    """Whether the move is part of the way. A draw is, unless it buries a card that is."""
    if move is RESERVE:
        return way.counts[Count.RESERVE] > 0
    if move.card:
        return move.card in way.cards
    return way.cards.isdisjoint(view._others.waste[-1:])
