"""Solve Klondike and Scorpion solitaire, and measure how often they can be won.

The names in `__all__` are the whole public interface. Each is imported on first use, so
that `import kabale` loads neither numba nor pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kabale._advice.graded_deals import GradedDeal as GradedDeal
    from kabale._advice.graded_deals import generate as generate
    from kabale._advice.hints import Chance as Chance
    from kabale._advice.hints import Hint as Hint
    from kabale._advice.hints import hint as hint
    from kabale._advice.mistakes import Mistake as Mistake
    from kabale._advice.mistakes import find_mistake as find_mistake
    from kabale._errors import IllegalMoveError as IllegalMoveError
    from kabale._errors import InputError as InputError
    from kabale._errors import KabaleError as KabaleError
    from kabale._formats.checking import check as check
    from kabale._formats.move_lists import read_moves as read_moves
    from kabale._formats.reading import read_position as read_position
    from kabale._formats.writing import write_position as write_position
    from kabale._render.replay import replay_page as replay_page
    from kabale._rules.cards import Card as Card
    from kabale._rules.game import Game as Game
    from kabale._rules.game import Position as Position
    from kabale._rules.games.klondike import Klondike as Klondike
    from kabale._rules.games.scorpion import Scorpion as Scorpion
    from kabale._rules.moves import Move as Move
    from kabale._rules.referee import Check as Check
    from kabale._runs.api import compare as compare
    from kabale._runs.api import estimate as estimate
    from kabale._runs.api import load as load
    from kabale._runs.results.estimate import Comparison as Comparison
    from kabale._runs.results.estimate import Difference as Difference
    from kabale._runs.results.estimate import Estimate as Estimate
    from kabale._solving.solution import Solution as Solution
    from kabale._solving.solution import solve as solve

__version__ = "0.1.0"

_HOMES = {
    "Card": "_rules.cards",
    "Chance": "_advice.hints",
    "Check": "_rules.referee",
    "Comparison": "_runs.results.estimate",
    "Difference": "_runs.results.estimate",
    "Estimate": "_runs.results.estimate",
    "Game": "_rules.game",
    "GradedDeal": "_advice.graded_deals",
    "Hint": "_advice.hints",
    "IllegalMoveError": "_errors",
    "InputError": "_errors",
    "KabaleError": "_errors",
    "Klondike": "_rules.games.klondike",
    "Mistake": "_advice.mistakes",
    "Move": "_rules.moves",
    "Position": "_rules.game",
    "Scorpion": "_rules.games.scorpion",
    "Solution": "_solving.solution",
    "check": "_formats.checking",
    "compare": "_runs.api",
    "estimate": "_runs.api",
    "find_mistake": "_advice.mistakes",
    "generate": "_advice.graded_deals",
    "hint": "_advice.hints",
    "load": "_runs.api",
    "read_moves": "_formats.move_lists",
    "read_position": "_formats.reading",
    "replay_page": "_render.replay",
    "solve": "_solving.solution",
    "write_position": "_formats.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kabale' has no attribute {name!r}")
    return getattr(import_module(f"kabale.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
