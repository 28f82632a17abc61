"""random, greedy and tips, as weights on a move's features: see docs/internals/players.md."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._engine.table import play
from kabale._engine.table.features import FEATURES
from kabale._errors import InputError
from kabale._players.bot import Bot, moves_at_table
from kabale._players.options import PlayerOptions
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.scores import Scores

Weights = dict[str, float]

_LAST = -(10**7)


class _Styles(NamedTuple):
    random: Weights
    greedy: Weights
    tips: dict[str, Weights]
    without_tips: Weights
    noise: float
    """The most that chance adds to a score, when the tips are varied."""


_WITH_STOCK = _Styles(
    random={"turns_stock": _LAST},
    greedy={
        "to_foundation": 100,
        "reveals": 50,
        "turns_stock": -10,
        "worries_back": -20,
        "empties_column": -30,
        "space_for_king": 25,
    },
    tips={
        "aces-first": {"safe_to_foundation": 1100},
        "reveal-first": {"reveals": 400},
        "deepest-first": {"reveal_depth": 20},
        "useful-stock": {"from_stock": -50, "allows_reveal": 300, "prepares_reveal": 150},
        "even-foundations": {"to_foundation": -100},
        "king-ready": {"empties_column": -150, "space_for_king": 300},
        "back-of-stock": {"stock_place": 2},
        "worry-back": {"worries_back": 450},
    },
    without_tips={"turns_stock": -500, "worries_back": -800},
    noise=300,
)
_WITH_RESERVE = _Styles(
    random={},
    greedy={"reveals": 1, "deals_reserve": _LAST},
    tips={
        "reveal-first": {"reveals": 128, "face_down_below": 32},
        "build-from-kings": {"onto_king_run": 16, "rank": 1},
        "keep-king-columns": {"from_king_column": -32},
        "save-reserve": {"deals_reserve": _LAST},
        "look-ahead": {"blocks_moves": -32},
    },
    without_tips={"deals_reserve": 16},
    noise=160,
)


def styles_of(game: Game) -> _Styles:
    return _WITH_STOCK if game._traits.has_stock else _WITH_RESERVE


def weights_of(game: Game, options: PlayerOptions) -> Weights:
    styles = styles_of(game)
    given = dict(options.weights)
    if options.kind != "tips":
        return {"random": styles.random, "greedy": styles.greedy}.get(options.kind, given)
    unknown = sorted(given.keys() - styles.tips.keys())
    if unknown:
        raise InputError(
            f"{game.name.title()} has no tip called {unknown[0]!r}: "
            f"its tips are {', '.join(styles.tips)}"
        )
    weights: Any = Counter(styles.without_tips)
    for name, tip in styles.tips.items():
        weights.update({feature: given.get(name, 1) * points for feature, points in tip.items()})
    return dict(weights)


class WeightsBot(Bot):
    """Drives the compiled table by weights."""

    title = "the simple players"
    struct = play.Scorer
    play_all = play.play_all

    def tries(self, deal: Array, count: int) -> Scores:
        """Play one packed deal so many times: with its seed, the next seed, and so on."""
        self.state.seed_step = 1
        try:
            return self.score(np.repeat(deal, count))
        finally:
            self.state.seed_step = 0
            self.reseed(self.seed)

    def _set_up(self, scorer: play.Scorer) -> None:
        weights = weights_of(self.game, self.options)
        scorer.weights[:] = [weights.get(name, 0) for name in FEATURES]
        scorer.wanted = sum(1 << bit for bit, name in enumerate(FEATURES) if weights.get(name))
        scorer.noise = styles_of(self.game).noise if self.options.varied else 0
        is_aimless = self.options.kind in ("random", "greedy")
        scorer.worries_freely = is_aimless and self.game._traits.worry_back

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        return moves_at_table(start, self.state.seat.game)
