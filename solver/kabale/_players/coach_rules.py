"""The coach's rules, as words and as points. docs/winning.md prints these very sentences."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kabale._engine.coach.counts import PASS_WORTH, Count
from kabale._engine.packed import STOCK_SIZE
from kabale._errors import InputError
from kabale._players.options import PlayerOptions
from kabale._rules.game import Game
from kabale._solving.searches import KLONDIKE_RULES

_COUNTED = {
    Count.MOVES: "for each move",
    Count.DEPTH: "for each face-down card of the column in which a card turns up",
    Count.KINGS: "for each king that goes into a space",
    Count.TWINS: "for each card that you lay on the last place for its twin",
    Count.BEHIND: "for each card of the stock, from the first that is then playable to the end",
    Count.EARLY: "for each of the stock's first nine cards that is then playable",
    Count.STOCK_CARDS: "for each stock card that you play",
    Count.STOCK_LEFT: f"for each card that is then left to draw, less {PASS_WORTH} "
    "for each redeal that you use",
    Count.UPSIDE_DOWN: "for each card that then lies anywhere under the next higher of its suit",
}
_BY_WAYS = (
    "Move a card only as part of a way: the one with most points, and of equals the shortest."
)
_NO_WAY = "If you see no way, make the single move with the most points, and look again."


class Rule(NamedTuple):
    counted: Count
    points: float

    @property
    def name(self) -> str:
        return self.counted.name.lower().replace("_", "-")

    @property
    def sentence(self) -> str:
        size = abs(self.points)
        number = f"{size:g}".replace("0.5", "½").replace(".5", "½")
        verb = "Add" if self.points > 0 else "Take off"
        return f"{verb} {number} {'points' if size > 1 else 'point'} {_COUNTED[self.counted]}."


class Card(NamedTuple):
    """At most six sentences: the first, one for each rule, and the last."""

    rules: tuple[Rule, ...]
    breadth: int
    """From how many tables it lists the moves, in its search for more ways."""
    first: str = _BY_WAYS
    last: str = _NO_WAY


def _card(breadth: int, **points: float) -> Card:
    return Card(tuple(Rule(Count[name.upper()], each) for name, each in points.items()), breadth)


_DRAW_3 = _card(100, depth=2, behind=1, early=1, twins=-3)
_DRAW_1 = _card(50, depth=1, twins=-1, moves=-0.5)
_FEW_PASSES = _card(150, stock_left=1, stock_cards=2, depth=1, early=1.5)
_SCORPION = _card(80, depth=1, upside_down=-2, kings=-5)
_HOUSE_BREADTH = 30


def card_for(game: Game) -> Card:
    traits = game._traits
    if not traits.has_stock:
        return _SCORPION
    if traits.passes and traits.passes <= STOCK_SIZE:  # more cannot run out
        card = _FEW_PASSES
    else:
        card = _DRAW_1 if traits.draw == 1 else _DRAW_3
    if KLONDIKE_RULES.covers(traits):
        return card
    return Card(tuple(rule for rule in card.rules if rule.counted != Count.TWINS), _HOUSE_BREADTH)


def points_for(counts: Mapping[Count, int], rules: Iterable[Rule]) -> float:
    return sum(rule.points * counts[rule.counted] for rule in rules)


def points_of(game: Game, options: PlayerOptions) -> dict[Count, float]:
    rules = {rule.name: rule for rule in card_for(game).rules}
    given = dict(options.weights)
    unknown = sorted(given.keys() - rules.keys())
    if unknown:
        raise InputError(
            f"in this game the coach has no rule called {unknown[0]!r}: "
            f"its rules are {', '.join(rules)}"
        )
    return {rule.counted: given.get(name, rule.points) for name, rule in rules.items()}
