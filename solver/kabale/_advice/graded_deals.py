"""Winnable deals for people who make games, graded by how often fallible players win them."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np
from tqdm import tqdm

from kabale._engine.memory import Array
from kabale._errors import InputError, Interrupted, KabaleError, true_or_false, whole_number
from kabale._players.built_in import bot_for
from kabale._players.cores import MAX_WORKERS, cores
from kabale._players.options import PlayerOptions
from kabale._rules.cards import LAST_DEAL
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._solving.packing import deal, numbered_decks, pack
from kabale._solving.searches import DEFAULT_MAX_NODES, can_shorten, shortener_for, solver_for
from kabale._solving.solution import improvements, solve_with
from kabale._stopping import WON, StopFlag

if TYPE_CHECKING:
    from kabale._players.bot import Bot

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

TRIES = 100
"""How often a player plays each deal, with the seeds from 0."""
_GRADING = PlayerOptions("tips", varied=True)
_CROWD = (_GRADING, PlayerOptions("greedy"), PlayerOptions("random"))
_LEAST_WINS: dict[Difficulty, int] = {"easy": 40, "medium": 5, "hard": 0}
_LONG_GAME = 60  # decisions
_NODES_A_DEAL = 1_000_000  # a deal that takes more is passed over
_DEALS_AT_ONCE = 128
_PATIENCE = 500_000  # deals in a row without a match


@dataclass(frozen=True)
class GradedDeal:
    """A deal that can be won."""

    deal: int
    difficulty: Difficulty
    player_rate: float
    """The share of its tries that the grading player won."""
    moves: list[Move] = field(repr=False)
    """A winning line that the plain rules have replayed: a short one, except under house rules."""
    position: Position = field(repr=False)
    rating: float
    """Higher is harder: 0 if every try of three fallible players wins, and 10 more each time that
    their wins halve. Where none wins, it goes by how soon they are stuck."""

    @property
    def par(self) -> int:
        """The length of that line: its moves without the redeals."""
        return length_of(self.moves)


def generate(
    game: Game,
    count: int = 10,
    *,
    first: int = 0,
    difficulty: Difficulty | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> list[GradedDeal]:
    """The first `count` winnable deals from number `first` on, of one difficulty or of any.

    `workers` is how many cores to use, by default all. The result does not depend on it.
    Ctrl-C raises a KeyboardInterrupt whose attribute `result` has the deals so far.
    """
    if not isinstance(game, Game):
        raise InputError(f"generate takes a game, such as kabale.Klondike(), not {game!r}")
    if difficulty is not None and difficulty not in DIFFICULTIES:
        raise InputError(f"difficulty must be easy, medium or hard, not {difficulty!r}")
    count = whole_number("count", count, 1, 10**7)
    first = whole_number("first", first, 0, LAST_DEAL)
    workers = cores() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
    is_hidden = not true_or_false("progress", progress)

    stop, found = StopFlag(), list[GradedDeal]()
    grader, pool = _Grader(game, difficulty, stop), ThreadPoolExecutor(workers)
    try:
        with tqdm(total=count, unit=" deals", leave=False, delay=0.5, disable=is_hidden) as bar:
            for grades in _rounds(pool, grader, first, workers):
                bar.update(0)
                for graded in pool.map(grader.finish, grades[: count - len(found)]):
                    found.append(graded)
                    bar.update()
                if len(found) == count:
                    return found
    except KeyboardInterrupt:
        raise Interrupted(found) from None
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    raise KabaleError(f"the deal numbers end at {LAST_DEAL}: start from a lower one")


class _Grade(NamedTuple):
    deal: int
    difficulty: Difficulty
    player_rate: float


def _rounds(
    pool: ThreadPoolExecutor, grader: _Grader, first: int, workers: int
) -> Iterator[list[_Grade]]:
    """The matches in one block of deals for each worker, and then in the next."""
    since, size = first, workers * _DEALS_AT_ONCE
    for start in range(first, LAST_DEAL + 1, size):
        if start - since > _PATIENCE:
            raise KabaleError(
                f"found no winnable {grader.wanted + ' ' if grader.wanted else ''}deal from number "
                f"{since} to {start - 1}: under these rules there are too few"
            )
        blocks = range(start, min(start + size, LAST_DEAL + 1), _DEALS_AT_ONCE)
        grades = list(chain.from_iterable(pool.map(grader.grade, blocks)))
        since = grades[-1].deal + 1 if grades else since
        yield grades


class _Grader(threading.local):
    """Each thread that uses it gets searches and players of its own."""

    def __init__(self, game: Game, wanted: Difficulty | None, stop: StopFlag) -> None:
        self._game, self.wanted = game, wanted
        self._solver = solver_for(game, _NODES_A_DEAL, stop)
        self._shortener = (
            shortener_for(game, DEFAULT_MAX_NODES, stop) if can_shorten(game) else None
        )
        self._crowd = [bot_for(game, options, 0, stop) for options in _CROWD]

    def grade(self, start: int) -> list[_Grade]:
        """The deals of one block that can be won and are wanted."""
        packed = deal(self._game, numbered_decks(start, min(_DEALS_AT_ONCE, LAST_DEAL + 1 - start)))
        rows = np.flatnonzero(self._solver.solve_packed(packed)[0] == WON)
        wins = (_tries(self._crowd[0], packed[rows])[0] == WON).sum(axis=0)
        grades = [
            _Grade(start + row, next(k for k, v in _LEAST_WINS.items() if won >= v), won / TRIES)
            for row, won in zip(rows.tolist(), wins.tolist(), strict=True)
        ]
        return [grade for grade in grades if self.wanted in (None, grade.difficulty)]

    def finish(self, grade: _Grade) -> GradedDeal:
        position = self._game.deal(grade.deal)
        solution = solve_with(self._solver, position)
        if self._shortener:
            *_, solution = improvements(self._shortener, solution, to_the_end=False)
        verdicts, decisions = np.hstack([_tries(each, pack([position])) for each in self._crowd])
        return GradedDeal(*grade, solution.moves, position, _rating(verdicts, decisions))


def _tries(player: Bot, packed: Array) -> Array:
    """The verdicts and the numbers of decisions, each by try and then by deal."""
    outcomes = []
    for seed in range(TRIES):
        player.reseed(seed)
        outcomes.append(player.play(packed))
    return np.stack(outcomes, axis=1)


def _rating(verdicts: Array, decisions: Array) -> float:
    """The lost tries together count as less than one win, by how long they lasted."""
    lasted = np.where(verdicts == WON, 1, np.minimum((decisions + 1) / _LONG_GAME, 1)).mean()
    return round(10 * float(np.log2((verdicts.size + 1) / ((verdicts == WON).sum() + lasted))), 3)
