"""What a run needs from a way of playing."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from kabale._engine.memory import Array
from kabale._errors import KabaleError
from kabale._players.findings import Columns, Findings
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.packing import unpack
from kabale._solving.scores import Scores
from kabale._solving.solution import VERDICTS
from kabale._stopping import StopFlag

CIRCLED = len(VERDICTS)
"""What a player may say in place of LOST, if it went round in circles."""

Ending = Literal["won", "no-move-left", "resigned", "circles", "too-long", "lost", "unknown"]


class Strategy(ABC):
    """A description of how to play. It is pickled and sent to every worker."""

    name: str
    peeks: ClassVar[bool] = False
    """Whether it sees every card. Only the solver does, and only it may say UNKNOWN."""
    holds_gil = False
    """Whether it plays in Python, and so needs a process for each core instead of a thread."""
    fewest_at_once = 1
    """How many deals it needs in a block to be quick."""
    findings = Findings()
    """The columns that its player returns besides `verdict` and `nodes`, and their summary."""

    def get_ready(self, game: Game, workers: int | None, progress: bool) -> None:  # noqa: B027
        """Slow work that all its players share. The run's request has been checked by then."""

    @abstractmethod
    def source(self, game: Game) -> str:
        """Text that changes whenever its play may. A stored run resumes only with the same."""

    @abstractmethod
    def seconds_a_deal(self, game: Game) -> float:
        """A guess, good to a factor of ten, that sets the size of blocks and nothing else."""

    @abstractmethod
    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        """A player for one thread. Any compiling happens here, before the run's clock starts."""


class Player(ABC):
    """Plays deals. A deal's outcome must not depend on the deals that came before it."""

    game: Game

    @abstractmethod
    def score(self, packed: Array) -> Scores:
        """Play each position to its end. Raises Stopped soon after the stop flag is set."""

    def play(self, packed: Array) -> Columns:
        """The same where only winning counts, which may be quicker.

        The columns are `verdict`, `nodes` and those of its strategy's `findings`.
        """
        scores = self.score(packed)
        return {"verdict": scores.verdicts, "nodes": scores.nodes}

    @abstractmethod
    def whole_game(self, start: Position, packed: Array) -> tuple[list[Move], Ending]:
        """The moves of the game that `play` plays, and why it ends there.

        `packed` holds the start, and says which of its cards are known. A player need not notice
        that it has won, or has no move left, and may say `resigned`.
        """

    def line(self, packed: Array, cards: int) -> list[Move]:
        """The moves with which it brought so many cards home, for the plain rules to replay."""
        return self.whole_game(next(unpack(self.game, packed)), packed)[0]


class Misplay(Exception):
    """A strategy raised an error or broke the rules."""

    def __init__(self, row: int | None, fault: str) -> None:
        super().__init__(row, fault)
        self.row = row
        """The index of the position in the call to `Player.play`, if it was about one."""
        self.fault = fault

    def as_error(self, strategy: str, deal: str) -> KabaleError:
        where = ":" if self.row is None else f" in {deal},"
        return KabaleError(f"the strategy {strategy} failed{where} {self.fault}")
