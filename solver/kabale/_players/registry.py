"""Find a strategy by what the user calls it."""

from kabale._errors import InputError
from kabale._players.built_in import PLAYERS, BuiltIn
from kabale._players.perfect import Perfect
from kabale._players.protocol import Strategy
from kabale._players.user import Heuristic, Own, Policy, UserStrategy

USUAL_COMPARISON = ("greedy", "tips", "perfect")
"""What `compare` plays when no strategy is named."""
Wanted = str | Own
"""A strategy as the user gives it."""


def find_strategy(wanted: Wanted) -> Strategy:
    """The strategy for `name`, `name:options`, `file.py:name`, `module:name` or a function."""
    if isinstance(wanted, Heuristic) and not callable(wanted.scores):
        return BuiltIn.of_weights(wanted.scores)
    if isinstance(wanted, Heuristic | Policy) or callable(wanted):
        return UserStrategy(wanted)
    if isinstance(wanted, str):
        name, _, options = wanted.partition(":")
        if name.lower() == "perfect":
            if options:
                raise InputError(
                    f"the strategy perfect has no options, so {options!r} means nothing"
                )
            return Perfect()
        kind = next((kind for kind in PLAYERS if kind == name.lower()), None)
        if kind:
            return BuiltIn(kind, options)
        home, _, member = wanted.rpartition(":")
        if home and member.isidentifier():
            return UserStrategy(wanted)
    raise InputError(
        f"{wanted!r} is not a strategy: choose perfect, {', '.join(PLAYERS)}, "
        "or give a function of your own as file.py:name or module:name"
    )
