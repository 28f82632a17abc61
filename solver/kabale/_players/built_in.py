"""The built-in players that do not peek, by name. Importing this loads no numba."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from kabale._players.options import Kind, PlayerOptions, read_options
from kabale._players.protocol import Player, Strategy
from kabale._players.weights import caveat, expert_is_better, nearest
from kabale._rules.game import Game
from kabale._solving.methods import Method, method_for
from kabale._solving.packing import pack
from kabale._solving.searches import (
    HOUSE_KLONDIKE_RULES,
    KLONDIKE_RULES,
    SCORPION_RULES,
    search_for,
)
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._players.bot import Bot
    from kabale._players.master import Master


_SCORPION_AND_WASP = SCORPION_RULES.but(spaces={"kings", "any"})
_UNLIMITED_KLONDIKE = KLONDIKE_RULES.but(passes={None})


def _by_weights(version: int) -> Sequence[Method[Bot]]:
    scopes = HOUSE_KLONDIKE_RULES, _SCORPION_AND_WASP
    return [Method(scope, version, 1e-5, "_players.scoring:WeightsBot") for scope in scopes]


PLAYERS: dict[Kind, Sequence[Method[Bot]]] = {
    "random": _by_weights(version=3),
    "greedy": _by_weights(version=3),
    "tips": _by_weights(version=3),
    "weights": _by_weights(version=1),
    "expert": (
        Method(KLONDIKE_RULES, 2, 0.2, "_players.klondike:KlondikeExpert"),
        Method(SCORPION_RULES, 3, 0.2, "_players.scorpion:ScorpionExpert"),
    ),
    "master": (
        Method(_UNLIMITED_KLONDIKE, 1, 0.01, "_players.klondike:KlondikeMaster"),
        Method(KLONDIKE_RULES, 2, 0.01, "_players.klondike:KlondikeMaster"),
        Method(SCORPION_RULES, 2, 0.02, "_players.scorpion:ScorpionExpert"),
    ),
}
"""For each player: the rules that it can play, its version, its time a deal, and its code."""


def player_for(game: Game, kind: Kind) -> Method[Bot]:
    return method_for(game, PLAYERS[kind], f"the strategy {kind}")


def bot_for(game: Game, options: PlayerOptions, seed: int, stop: StopFlag) -> Bot:
    """A player for these rules, compiled and ready to play."""
    bot = player_for(game, options.kind).load()(game, options, seed, stop)
    bot.play(pack([]))
    return bot


def master_for(game: Game, seed: int, stop: StopFlag) -> Master:
    """The master, for advice. Nothing is compiled until that is asked for."""
    master = player_for(game, "master").load()(game, PlayerOptions("master"), seed, stop)
    return cast("Master", master)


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
