"""Why a position is lost, for people. Importing this loads no numba."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from types import ModuleType

from kabale._losses import klondike_reasons, scorpion_reasons
from kabale._render.terminal import spell
from kabale._rules.cards import DECK, Card
from kabale._rules.game import Game, Position
from kabale._solving.searches import KLONDIKE_RULES, SCORPION_RULES
from kabale._solving.solution import check_position, solve, stoppably

MAX_TOLD = 8
_FINDERS = ((KLONDIKE_RULES, klondike_reasons), (SCORPION_RULES, scorpion_reasons))
_NODES_TO_BLAME = 1_000_000


@dataclass(frozen=True)
class Reason:
    """With these cards where they are, the game is lost wherever the other cards lie."""

    cards: list[Card]
    """The fewest that were found, which need not be the fewest that there are."""
    text: str
    """The story of up to eight cards. Of more, it says only how many."""
    _plain: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text


def finder_for(game: Game) -> ModuleType | None:
    return next((each for scope, each in _FINDERS if scope.covers(game._traits)), None)


def explain(position: Position) -> Reason | None:
    """A few cards that doom a game. None if it can be won, or if no such cards are found.

    None are sought with any card on a space, or in Klondike when building by suit.
    """
    check_position(position, "explain")
    finder = finder_for(position.game)
    if finder is None or position.is_won:
        return None
    cards = sorted(stoppably(lambda stop: finder.doomed_cards(position, stop)), key=DECK.index)
    if not cards:
        return None
    text = f"These {len(cards)} cards doom the game, wherever the others lie."
    text = finder.story(position, cards) if len(cards) <= MAX_TOLD else text
    return Reason(cards, spell(text), text)


def rule_to_blame(position: Position) -> str | None:
    """For a loss with no reason: how it could be won under easier rules, if it could."""
    for game, words in position.game._easier_games():
        easier = replace(position, game=game)
        if game != position.game and solve(easier, max_nodes=_NODES_TO_BLAME).verdict == "won":
            return words
    return None
