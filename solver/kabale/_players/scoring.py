"""Drive the compiled table: by weights, or by asking a function about many games at once."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._engine.memory import Array
from kabale._engine.table import play
from kabale._engine.table.features import FEATURES
from kabale._engine.table.offer import MAX_ON_OFFER
from kabale._errors import InputError
from kabale._players.bot import Bot, moves_at_table
from kabale._players.options import PlayerOptions, feature_name
from kabale._players.protocol import Misplay
from kabale._players.python_player import describe
from kabale._players.simple import styles_of, weights_of
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.packing import pack, result_arrays
from kabale._solving.scores import Scores
from kabale._stopping import StopFlag

_GAMES_AT_ONCE = 1024


class WeightsBot(Bot):
    title = "the simple players"
    struct = play.Scorer
    play_all = play.play_all

    def _set_up(self, scorer: play.Scorer) -> None:
        weights = weights_of(self.game, self.options)
        scorer.weights[:] = [weights.get(name, 0) for name in FEATURES]
        scorer.wanted = sum(1 << bit for bit, name in enumerate(FEATURES) if weights.get(name))
        scorer.noise = styles_of(self.game).noise * self.options.varied
        is_aimless = self.options.kind in ("random", "greedy")
        scorer.worries_freely = is_aimless and self.game._traits.worry_back

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        return moves_at_table(start, self.state.seat.game)


class _Features(Mapping[str, NDArray[np.int64]]):
    """What a function gets as `f`. Each array is its own to change."""

    def __init__(self, rows: NDArray[np.int8]) -> None:
        self._rows = rows

    def __getitem__(self, name: str) -> NDArray[np.int64]:
        return self._rows[:, FEATURES.index(feature_name(name))].astype(np.int64)

    def __contains__(self, name: object) -> bool:
        return name in FEATURES

    def __iter__(self) -> Iterator[str]:
        return iter(FEATURES)

    def __len__(self) -> int:
        return len(FEATURES)


class FunctionBot(WeightsBot):
    """It has no weights, and asks a function instead."""

    title = "the player of heuristics"

    def __init__(
        self, function: Callable[[Any], Any], game: Game, seed: int, stop: StopFlag
    ) -> None:
        super().__init__(game, PlayerOptions("weights"), seed, stop)
        self._function, self._seats = function, play.Seat.array(_GAMES_AT_ONCE)
        self._rows = np.empty((_GAMES_AT_ONCE * MAX_ON_OFFER, len(FEATURES)), np.int8)
        self._play_together(pack([]), 0)  # which compiles

    def score(self, packed: Array) -> Scores:
        cards, decisions = result_arrays(len(packed))
        for first in range(0, len(packed), _GAMES_AT_ONCE):
            span = slice(first, first + _GAMES_AT_ONCE)
            cards[span] = self._play_together(packed[span], first)
            decisions[span] = self._seats.decisions[: len(cards[span])]
        return Scores.of_games(cards, decisions)

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        return moves_at_table(start, self._seats[0].game)

    def _play_together(self, starts: Array, first_row: int) -> Array:
        statuses, scores, none = play.Status.array(len(starts)), np.empty(0), starts[:0]
        while moves := self.call(play.advance, self._seats, statuses, starts, scores, self._rows):
            starts, scores = none, self._scores(self._rows[:moves])
            if (faulty := np.flatnonzero(np.isnan(scores))).size:
                row = np.searchsorted(statuses.first, faulty[0], "right") - 1
                raise Misplay(first_row + int(row), "where it gave a move the score NaN")
        return statuses.cards

    def _scores(self, rows: NDArray[np.int8]) -> NDArray[np.float64]:
        try:
            answer = self._function(_Features(rows))
            scores = np.asarray(answer)
        except InputError as error:
            raise Misplay(None, str(error)) from error
        except (Exception, SystemExit) as error:
            raise Misplay(None, f"it raised {describe(error)}") from error
        if scores.dtype.kind not in "biuf":
            what = f"an array of {scores.dtype}" if scores.ndim else f"{answer!r:.40}"
            raise Misplay(None, f"it returned {what}, not an array of numbers")
        if scores.shape != (len(rows),):
            wanted = f"the shape of a feature, ({len(rows)},)"
            raise Misplay(None, f"it returned the shape {scores.shape}, not {wanted}")
        return scores.astype(np.float64)
