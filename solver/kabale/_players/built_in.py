"""The built-in players that do not peek, by name. Importing this loads no numba."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from kabale._players.options import Kind, PlayerOptions, read_options
from kabale._players.protocol import Player, Strategy
from kabale._players.trained import caveat, expert_is_better, nearest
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


_WEIGHTS = "_players.simple:WeightsBot"
EXPERT = "_players.expert:Expert"
_NET = "_players.master:KlondikeMaster"


def _under_every_rule(version: int, seconds: float, driver: str) -> Sequence[Method[Bot]]:
    scopes = HOUSE_KLONDIKE_RULES, SCORPION_RULES.but(spaces={"kings", "any"})
    return [Method(scope, version, seconds, driver) for scope in scopes]


PLAYERS: dict[Kind, Sequence[Method[Bot]]] = {
    "random": _under_every_rule(3, 1e-5, _WEIGHTS),
    "greedy": _under_every_rule(3, 1e-5, _WEIGHTS),
    "tips": _under_every_rule(3, 1e-5, _WEIGHTS),
    "weights": _under_every_rule(1, 1e-5, _WEIGHTS),
    "expert": _under_every_rule(4, 0.2, EXPERT),
    "master": (
        Method(KLONDIKE_RULES.but(passes={None}), 1, 0.01, _NET),
        Method(KLONDIKE_RULES, 2, 0.01, _NET),
        *_under_every_rule(3, 0.02, EXPERT),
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


def _has_weights(game: Game) -> bool:
    """Under the house rules, the master is the expert with less effort."""
    return KLONDIKE_RULES.covers(game._traits) or SCORPION_RULES.covers(game._traits)


class BuiltIn(Strategy):
    """A player by its name and options, as in `greedy`, `tips:no-NAME` or `weights:reveals=1`."""

    def __init__(self, kind: Kind, options: str) -> None:
        words = sorted(set(options.lower().replace(",", " ").replace(":", " ").split()))
        self.name = f"{kind}:{','.join(words)}" if words else kind
        self._options = read_options(kind, words)
        self.is_simple = kind not in ("expert", "master")

    @classmethod
    def of_weights(cls, weights: Mapping[str, float]) -> BuiltIn:
        words = (f"{name}={weight!r}".removesuffix(".0") for name, weight in weights.items())
        return cls("weights", ",".join(words) or "reveals=0")

    def source(self, game: Game) -> str:
        kind = self._options_for(game).kind
        parts = [f"players {player_for(game, kind).version}"]
        parts += [f"search {search_for(game).version}"] if kind in ("expert", "master") else []
        if kind == "master" and _has_weights(game):
            parts.append(f"weights {nearest(game).digest}")
        return ", ".join(parts)

    def caveat(self, game: Game) -> str | None:
        if self._options_for(game) != self._options:
            return "master was not trained for these rules, and expert plays in its place."
        return caveat(game) if self._options.kind == "master" and _has_weights(game) else None

    def seconds_a_deal(self, game: Game) -> float:
        return player_for(game, self._options_for(game).kind).seconds_a_deal

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return bot_for(game, self._options_for(game), seed, stop)

    def _options_for(self, game: Game) -> PlayerOptions:
        """To name a depth is to ask for the net, whatever the rules."""
        stands_in = self.name == "master" and _has_weights(game) and expert_is_better(game)
        return PlayerOptions("expert") if stands_in else self._options
