"""Drive many games at once, for a heuristic's function, a policy or an environment."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale._engine.memory import Array, dtype_of
from kabale._engine.packed import PackedPosition
from kabale._engine.table import many
from kabale._engine.table.features import FEATURES
from kabale._engine.table.play import Seat
from kabale._errors import IllegalMoveError, InputError
from kabale._players.bot import moves_at_table
from kabale._players.options import PlayerOptions, feature_name
from kabale._players.protocol import Misplay
from kabale._players.python_player import describe
from kabale._players.simple import WeightsBot
from kabale._players.user import Policy
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.packing import pack, result_arrays
from kabale._solving.scores import Scores
from kabale._stopping import StopFlag

_GAMES_AT_ONCE = 1024


class MaskedAction(IllegalMoveError):
    game: int


class Tables(WeightsBot):
    """Each of its seats has a game. `games` has the indexes of some of them."""

    title = "the table for many games"

    def __init__(self, game: Game, seats: int, seed: int, stop: StopFlag) -> None:
        super().__init__(game, PlayerOptions("weights"), seed, stop)
        self._seats = Seat.array(seats).view(np.ndarray)
        self.cards: Array = self._seats["cards"]
        """How many are home at each seat."""
        self.on_offer: Array = self._seats["offer"]["length"]
        """How many moves are on offer at each seat. With none, its game is over."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs memory and a stop flag of its own, since a kernel keeps their addresses."""
        return _tables_with, (self.game, self.seed, self._seats.tobytes())

    def begin(self, games: Array, starts: Array, may_look: bool = True) -> None:
        self.call(many.begin_all, self._seats, games, starts, may_look)

    def observe(self, games: Array) -> tuple[Array, Array]:
        """The observations and the masks."""
        observations = np.zeros(len(games), dtype_of(many.Observation))
        masks = np.zeros((len(games), len(Policy.ACTIONS)), bool)
        self.call(many.observe, self._seats, games, observations, masks)
        return observations["rows"], masks

    def act(self, games: Array, actions: Array) -> None:
        """It raises before any game has moved."""
        row = self.call(many.act, self._seats, games, actions)
        if row >= 0:
            names = dict(enumerate(Policy.ACTIONS))
            allowed = np.flatnonzero(self.observe(games[row:][:1])[1]).tolist()
            error = MaskedAction(
                f"action {actions[row]} ({names.get(actions[row], 'out of range')}) is masked: "
                f"the mask allows {', '.join(f'{each} ({names[each]})' for each in allowed)}"
            )
            error.game = int(games[row])
            raise error

    def packed(self) -> Array:
        """Every game as it stands, with its unseen cards."""
        positions = PackedPosition.array(len(self._seats))
        self.call(many.pack_all, self._seats, positions)
        return positions

    def moves_of(self, game: int, start: Position) -> list[Move]:
        return moves_at_table(start, self._seats.view(np.recarray)[game].game)


def _tables_with(game: Game, seed: int, seats: bytes) -> Tables:
    tables = Tables(game, len(seats) // dtype_of(Seat).itemsize, seed, StopFlag())
    tables._seats.view(np.uint8)[:] = np.frombuffer(seats, np.uint8)
    return tables


def as_numbers(given: Any, kinds: str, shape: tuple[int, ...]) -> Array:
    """Raises InputError, which says what was given in place of such an array."""
    wanted = "numbers" if "f" in kinds else "whole numbers"
    numbers = np.asarray(None)
    with suppress(ValueError, TypeError, RuntimeError):  # a ragged list, or a tensor in training
        numbers = np.asarray(given)
    if numbers.dtype.kind not in kinds:
        what = f"an array of {numbers.dtype}" if numbers.ndim else f"{given!r:.40}"
        raise InputError(f"{what}, not an array of {wanted}")
    if numbers.shape != shape:
        raise InputError(f"the shape {numbers.shape}, not {shape}")
    return numbers.astype(np.float64 if "f" in kinds else np.int64)


class _AskingBot(Tables):
    """It asks the user's function about all the games that are still going."""

    def __init__(self, function: Callable[..., Any], game: Game, seed: int, stop: StopFlag) -> None:
        super().__init__(game, _GAMES_AT_ONCE, seed, stop)
        self._function = function
        self.begin(np.arange(0), pack([]))  # this and the next compile
        self._move(np.arange(0), 0)

    def score(self, packed: Array) -> Scores:
        cards, decisions = result_arrays(len(packed))
        for first in range(0, len(packed), _GAMES_AT_ONCE):
            span = slice(first, first + _GAMES_AT_ONCE)
            starts = packed[span]
            games = np.arange(len(starts))
            self.begin(games, starts)
            games = self._still_going(games)
            while games.size:
                self._move(games, first)
                games = self._still_going(games)
            cards[span] = self.cards[: len(starts)]
            decisions[span] = self._seats["decisions"][: len(starts)]
        return Scores.of_games(cards, decisions)

    def _still_going(self, games: Array) -> Array:
        return games[self.on_offer[games] > 0]

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        return self.moves_of(0, start)

    @abstractmethod
    def _move(self, games: Array, first_row: int) -> None:
        """Make a move in each. Seat 0 has the position in this row of the call to `score`."""

    def _ask(self, size: int, kinds: str, *arguments: Any) -> Array:
        try:
            answer = self._function(*arguments) if size else np.arange(0)
        except InputError as error:
            raise Misplay(None, str(error)) from error
        except (Exception, SystemExit) as error:
            raise Misplay(None, f"it raised {describe(error)}") from error
        try:
            return as_numbers(answer, kinds, (size,))
        except InputError as error:
            raise Misplay(None, f"it returned {error}") from None


class PolicyBot(_AskingBot):
    def _move(self, games: Array, first_row: int) -> None:
        try:
            self.act(games, self._ask(len(games), "iu", *self.observe(games)))
        except MaskedAction as error:
            raise Misplay(first_row + error.game, f"where {error}") from None


class HeuristicBot(_AskingBot):
    def _move(self, games: Array, first_row: int) -> None:
        moves = self.on_offer[games]
        rows = np.empty((moves.sum(), len(FEATURES)), np.int8)
        self.call(many.describe_all, self._seats, games, rows)
        scores = self._ask(len(rows), "biuf", _Features(rows))
        if np.isnan(scores).any():
            game = games.repeat(moves)[np.isnan(scores)][0]
            raise Misplay(first_row + int(game), "where it gave a move the score NaN")
        self.call(many.play_best, self._seats, games, scores)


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
