"""The built-in players that do not peek, by name. Importing this loads no numba."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from kabale._players.options import Kind, PlayerOptions, read_options
from kabale._players.protocol import Player, Strategy
from kabale._players.trained import JUDGE, MARKS, NET, Trained
from kabale._rules.game import Game
from kabale._solving.methods import Method, method_for
from kabale._solving.packing import pack
from kabale._solving.searches import (
    HOUSE_KLONDIKE_RULES,
    KLONDIKE_RULES,
    SCORPION_RULES,
    WASP_RULES,
    search_for,
)
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._players.bot import Bot


_WEIGHTS = "_players.simple:WeightsBot"
EXPERT = "_players.expert:Expert"


def _under_every_rule(version: int, seconds: float, driver: str) -> Sequence[Method[Bot]]:
    scopes = HOUSE_KLONDIKE_RULES, SCORPION_RULES.but(spaces={"kings", "any"})
    return [Method(scope, version, seconds, driver) for scope in scopes]


PLAYERS: dict[Kind, Sequence[Method[Bot]]] = {
    "random": _under_every_rule(3, 1e-5, _WEIGHTS),
    "greedy": _under_every_rule(3, 1e-5, _WEIGHTS),
    "tips": _under_every_rule(3, 1e-5, _WEIGHTS),
    "weights": _under_every_rule(1, 1e-5, _WEIGHTS),
    "coach": (
        Method(KLONDIKE_RULES, 1, 4e-4, "_players.coach:KlondikeCoach"),
        *_under_every_rule(1, 4e-4, "_players.coach:TableCoach"),
    ),
    "expert": _under_every_rule(4, 0.2, EXPERT),
    "master": (
        Method(KLONDIKE_RULES, 3, 0.01, "_players.master:KlondikeMaster"),
        Method(SCORPION_RULES, 4, 0.03, EXPERT),
        Method(HOUSE_KLONDIKE_RULES, 4, 0.03, EXPERT),
        Method(WASP_RULES, 3, 0.2, EXPERT),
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


def _weights_for(game: Game) -> Sequence[Trained]:
    """Under the house rules the master has none: it is the expert, with less effort."""
    if KLONDIKE_RULES.covers(game._traits):
        return NET, JUDGE
    return (MARKS,) if SCORPION_RULES.covers(game._traits) else ()


class BuiltIn(Strategy):
    """A player by its name and options, as in `greedy`, `tips:no-NAME` or `weights:reveals=1`."""

    def __init__(self, kind: Kind, options: str) -> None:
        words = sorted(set(options.lower().replace(",", " ").replace(":", " ").split()))
        self.name = f"{kind}:{','.join(words)}" if words else kind
        self._options = read_options(kind, words)
        self.is_simple = kind not in ("coach", "expert", "master")

    @classmethod
    def of_weights(cls, weights: Mapping[str, float]) -> BuiltIn:
        words = (f"{name}={weight!r}".removesuffix(".0") for name, weight in weights.items())
        return cls("weights", ",".join(words) or "reveals=0")

    def source(self, game: Game) -> str:
        kind = self._options.kind
        parts = [f"players {player_for(game, kind).version}"]
        if not self.is_simple:
            parts.append(f"search {search_for(game).version}")
        if kind == "master":
            parts += [f"weights {each.digest}" for each in _weights_for(game)]
        return ", ".join(parts)

    def seconds_a_deal(self, game: Game) -> float:
        return player_for(game, self._options.kind).seconds_a_deal

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return bot_for(game, self._options, seed, stop)
