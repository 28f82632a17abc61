"""The built-in players that do not peek, by name. Importing this loads no numba."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from kabale._errors import InputError, whole_number
from kabale._players.protocol import Player, Strategy
from kabale._rules.game import Game

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._players.driver import Bot

PLAYER_VERSION = 1
"""Raise this with any change to how a built-in player plays: stored runs depend on it."""

Kind = Literal["random", "greedy", "tips", "expert"]
_MOST_NODES = 10**12


@dataclass(frozen=True)
class PlayerOptions:
    """Which player, with which settings."""

    kind: Kind
    tips_off: frozenset[str] = frozenset()
    varied: bool = False
    """For `tips`: blur its preferences, so that each seed plays a deal in its own way."""
    nodes: int | None = None
    """For `expert`: about how many nodes to search for each decision; None for the default."""


def bot_for(game: Game, options: PlayerOptions, seed: int, stop: StopFlag) -> Bot:
    """A compiled player, from the module that is named after the game."""
    module = import_module(f"kabale._players.{game.name}")
    bot_class: type[Bot] = module.EXPERT if options.kind == "expert" else module.SIMPLE_BOT
    return bot_class(game, options, seed, stop)


class BuiltIn(Strategy):
    """`random`, `greedy`, `tips`, `tips:no-NAME,no-NAME`, `expert` or `expert:nodes=N`."""

    def __init__(self, kind: Kind, options: str) -> None:
        words = sorted(set(options.lower().replace(",", " ").replace(":", " ").split()))
        self.name = f"{kind}:{','.join(words)}" if words else kind
        self._options = _options(kind, words)

    @property
    def source(self) -> str:
        from kabale._solving.solution import SEARCH_VERSION

        search = f", search {SEARCH_VERSION}" if self._options.kind == "expert" else ""
        return f"players {PLAYER_VERSION}{search}"

    def seconds_a_deal(self, game: Game) -> float:
        return 0.2 if self._options.kind == "expert" else 1e-5

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return bot_for(game, self._options, seed, stop)


def _options(kind: Kind, words: list[str]) -> PlayerOptions:
    if not words:
        return PlayerOptions(kind)
    if kind == "tips" and all(word.startswith("no-") for word in words):
        return PlayerOptions(kind, tips_off=frozenset(word.removeprefix("no-") for word in words))
    if kind == "expert" and len(words) == 1 and words[0].startswith("nodes="):
        return PlayerOptions(kind, nodes=_nodes(words[0].removeprefix("nodes=")))
    advice = {
        "tips": "switch tips off by name, as in tips:no-reveal-first",
        "expert": "its one setting is its effort, as in expert:nodes=1e5",
    }.get(kind, "it has none")
    raise InputError(f"{','.join(words)!r} is not an option of {kind}: {advice}")


def _nodes(text: str) -> int:
    try:
        value: object = float(text)
    except ValueError:
        value = text
    return whole_number("the expert's nodes", value, 1, _MOST_NODES)
