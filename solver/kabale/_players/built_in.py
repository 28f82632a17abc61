"""The built-in players that do not peek, by name. Importing this loads no numba."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING

from kabale._players.options import Kind, PlayerOptions, read_options
from kabale._players.protocol import Player, Strategy
from kabale._players.weights import caveat, expert_is_better, nearest
from kabale._rules.game import Game
from kabale._solving.searches import (
    HOUSE_KLONDIKE_RULES,
    KLONDIKE_RULES,
    SCORPION_RULES,
    Method,
    method_for,
    search_for,
)

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._players.driver import Bot


def _klondike() -> ModuleType:
    from kabale._players import klondike

    return klondike


def _scorpion() -> ModuleType:
    from kabale._players import scorpion

    return scorpion


def _klondike_master() -> type[Bot]:
    from kabale._players.klondike_master import KlondikeMaster

    return KlondikeMaster


def _weights() -> type[Bot]:
    from kabale._players.heuristic_players import WeightsBot

    return WeightsBot


def _simple_weights() -> type[Bot]:
    from kabale._players.simple_weights import SimpleWeightsBot

    return SimpleWeightsBot


_SCORPION_TABLE = SCORPION_RULES.narrowed(spaces={"kings", "any"})
_SIMPLE: Sequence[Method[Bot]] = (
    Method(KLONDIKE_RULES.narrowed(passes={None}), 1, 1e-5, lambda: _klondike().KlondikeSimpleBot),
    Method(KLONDIKE_RULES, 2, 1e-5, lambda: _klondike().KlondikeSimpleBot),
    Method(SCORPION_RULES, 1, 1e-5, lambda: _scorpion().ScorpionSimpleBot),
    Method(HOUSE_KLONDIKE_RULES, 1, 1e-5, _simple_weights),
    Method(_SCORPION_TABLE, 1, 1e-5, _simple_weights),
)
PLAYERS: dict[Kind, Sequence[Method[Bot]]] = {
    "random": _SIMPLE,
    "greedy": _SIMPLE,
    "tips": _SIMPLE,
    "expert": (
        Method(KLONDIKE_RULES, 2, 0.2, lambda: _klondike().KlondikeExpertBot),
        Method(SCORPION_RULES, 3, 0.2, lambda: _scorpion().ScorpionExpert),
    ),
    "master": (
        Method(KLONDIKE_RULES.narrowed(passes={None}), 1, 0.01, _klondike_master),
        Method(KLONDIKE_RULES, 2, 0.01, _klondike_master),
        Method(SCORPION_RULES, 2, 0.02, lambda: _scorpion().ScorpionMaster),
    ),
    "weights": (
        Method(HOUSE_KLONDIKE_RULES, 1, 1e-5, _weights),
        Method(_SCORPION_TABLE, 1, 1e-5, _weights),
    ),
}
"""For each player: the rules that it can play, its version, its time a deal, and its code."""


def player_for(game: Game, kind: Kind) -> Method[Bot]:
    return method_for(game, PLAYERS[kind], f"the strategy {kind}")


def bot_for(game: Game, options: PlayerOptions, seed: int, stop: StopFlag) -> Bot:
    """A compiled player for these rules."""
    return player_for(game, options.kind).load()(game, options, seed, stop)


class BuiltIn(Strategy):
    """A player by its name and options, as in `greedy`, `tips:no-NAME` or `weights:reveals=1`."""

    def __init__(self, kind: Kind, options: str) -> None:
        words = sorted(set(options.lower().replace(",", " ").replace(":", " ").split()))
        self.name = f"{kind}:{','.join(words)}" if words else kind
        self._options = read_options(kind, words)

    @classmethod
    def of_weights(cls, weights: Mapping[str, float]) -> BuiltIn:
        words = (f"{name}={weight!r}".removesuffix(".0") for name, weight in weights.items())
        return cls("weights", ",".join(words) or "reveals=0")

    def source(self, game: Game) -> str:
        kind = self._options_for(game).kind
        parts = [f"players {player_for(game, kind).version}"]
        parts += [f"search {search_for(game).version}"] if kind in ("expert", "master") else []
        parts += [f"weights {nearest(game).digest}"] if kind == "master" else []
        return ", ".join(parts)

    def caveat(self, game: Game) -> str | None:
        if self._options_for(game) != self._options:
            return "master was not trained for these rules, and expert plays in its place."
        return caveat(game) if self._options.kind == "master" else None

    def seconds_a_deal(self, game: Game) -> float:
        return player_for(game, self._options_for(game).kind).seconds_a_deal

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return bot_for(game, self._options_for(game), seed, stop)

    def _options_for(self, game: Game) -> PlayerOptions:
        """To name a depth is to ask for the net, whatever the rules."""
        stands_in = self.name == "master" and expert_is_better(game)
        return PlayerOptions("expert") if stands_in else self._options
