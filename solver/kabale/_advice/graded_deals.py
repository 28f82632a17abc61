"""Winnable deals for people who make games, graded by how often a fallible player wins them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Literal, get_args

from kabale._errors import InputError, KabaleError, whole_number
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._rules.cards import LAST_DEAL
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._solving.searches import DEFAULT_MAX_NODES, shortener_for, solver_for
from kabale._solving.solution import improvements, interruptibly, solve_with

if TYPE_CHECKING:
    from kabale._players.driver import Bot
    from kabale._solving.shortener import Shortener
    from kabale._solving.solver import Solver

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

TRIES = 100
"""How often the varied player plays each deal, with the seeds from 0."""
_LEAST_WINS: dict[Difficulty, int] = {"easy": 40, "medium": 5, "hard": 0}
_NODES_A_DEAL = 1_000_000  # a deal that takes more is passed over
_DEALS_AT_ONCE = 256
_PATIENCE = 500_000  # deals in a row without a match


@dataclass(frozen=True)
class GradedDeal:
    """A deal that can be won."""

    deal: int
    difficulty: Difficulty
    player_rate: float
    """The share of its tries that the grading player won."""
    moves: list[Move] = field(repr=False)
    """A short winning line that the plain rules have replayed."""
    position: Position = field(repr=False)

    @property
    def par(self) -> int:
        """The length of that line: its moves without the redeals."""
        return length_of(self.moves)

    @property
    def rating(self) -> float:
        """From 0 to 100, and higher is harder: how many of its tries the grading player lost."""
        return round(100 * (1 - self.player_rate), 1)


def generate(
    game: Game, count: int = 10, *, first: int = 0, difficulty: Difficulty | None = None
) -> list[GradedDeal]:
    """The first `count` winnable deals from number `first` on, of one difficulty or of any."""
    if not isinstance(game, Game):
        raise InputError(f"generate takes a game, such as kabale.Klondike(), not {game!r}")
    if difficulty is not None and difficulty not in DIFFICULTIES:
        raise InputError(f"difficulty must be easy, medium or hard, not {difficulty!r}")
    count = whole_number("count", count, 1, 10**7)
    first = whole_number("first", first, 0, LAST_DEAL)

    from kabale._engine.budget import StopFlag

    stop = StopFlag()
    solver = solver_for(game, _NODES_A_DEAL, stop)
    player = bot_for(game, PlayerOptions("tips", varied=True), 0, stop)
    deals = _deals(solver, shortener_for(game, DEFAULT_MAX_NODES, stop), player, first, difficulty)
    return interruptibly(lambda: list(islice(deals, count)), stop)


def _deals(
    solver: Solver, shortener: Shortener, player: Bot, first: int, wanted: Difficulty | None
) -> Iterator[GradedDeal]:
    kind, since = f"winnable {wanted} deal" if wanted else "winnable deal", first
    for start in range(first, LAST_DEAL + 1, _DEALS_AT_ONCE):
        if start - since > _PATIENCE:
            raise KabaleError(
                f"found no {kind} from number {since} to {start - 1}: "
                "under these rules there are too few"
            )
        for number, wins in _winnable(solver, player, start):
            difficulty = next(name for name, least in _LEAST_WINS.items() if wins >= least)
            if wanted in (None, difficulty):
                position, since = solver.game.deal(number), number + 1
                *_, short = improvements(shortener, solve_with(solver, position), to_the_end=False)
                yield GradedDeal(number, difficulty, wins / TRIES, short.moves, position)
    raise KabaleError(f"the deal numbers end at {LAST_DEAL}: start from a lower one")


def _winnable(solver: Solver, player: Bot, start: int) -> Iterator[tuple[int, int]]:
    """The winnable deals of one block, each with the number of tries that the player won."""
    import numpy as np

    from kabale._engine.budget import WON
    from kabale._solving.packing import deal, numbered_decks

    packed = deal(solver.game, numbered_decks(start, min(_DEALS_AT_ONCE, LAST_DEAL + 1 - start)))
    rows = np.flatnonzero(solver.solve_packed(packed)[0] == WON)
    winnable, wins = packed[rows], np.zeros(len(rows), np.int64)
    for seed in range(TRIES):
        player.seed = seed
        wins += player.play_packed(winnable)[0] == WON
    return zip((start + row for row in rows.tolist()), wins.tolist(), strict=True)
