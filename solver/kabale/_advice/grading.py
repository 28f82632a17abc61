"""The solver as a strategy that also grades each winnable deal. docs/grading.md has the method."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, cast, get_args

import numpy as np

from kabale._advice.adviser import Adviser
from kabale._advice.chances import bounded
from kabale._advice.equal_games import in_own_suits, standard_suits, standardised
from kabale._engine.memory import Array
from kabale._errors import true_or_false, whole_number
from kabale._players.built_in import BuiltIn, bot_for
from kabale._players.findings import Column, Columns, Findings
from kabale._players.options import PlayerOptions
from kabale._players.perfect import Perfect, PerfectPlayer
from kabale._players.protocol import Player
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._solving.packing import unpack
from kabale._solving.samples import DEFAULT_SAMPLES
from kabale._solving.searches import DEFAULT_MAX_NODES, can_shorten, shortener_for, solver_for
from kabale._solving.solution import near_the_shortest, solve_with
from kabale._stopping import WON, StopFlag

if TYPE_CHECKING:
    from kabale._players.simple import WeightsBot

VERSION = 3
"""Raise it with any change to a grade."""
_TRIES = {
    PlayerOptions("tips", varied=True): 100,
    PlayerOptions("greedy"): 50,
    PlayerOptions("random"): 50,
}
_LONGER_THAN_ANY_GAME = 2000  # in decisions

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)


@dataclass(frozen=True)
class Grades(Findings):
    """A deal that gets none has the level 0. One that lacks only a `least_chance` has NaN."""

    names: tuple[str, ...]
    COLUMNS: ClassVar[Mapping[str, Column]] = {
        "rating": Column("f8"),
        "difficulty": Column("u1", words=("", *DIFFICULTIES)),
        "level": Column("u1"),
        "player_rate": Column("f8"),
        "par": Column("i2"),
        "moves": Column("O"),
        "fair": Column("?"),
        "fair_moves": Column("O"),
        "least_chance": Column("f8"),
    }

    @property
    def columns(self) -> Mapping[str, Column]:
        return {name: column for name, column in self.COLUMNS.items() if name in self.names}

    def are_absent(self, table: Columns) -> Array:
        return np.equal(table["level"], 0)

    def keys(self) -> dict[str, Any]:
        return {"grades": list(self.names)}

    @classmethod
    def from_keys(cls, keys: Mapping[str, Any]) -> Self | None:
        return cls(tuple(keys["grades"])) if "grades" in keys else None


@dataclass
class Grader(Perfect):
    levels: int = 3
    fair: bool = False
    solutions: bool = False
    scale: Array | None = None
    """The sorted ease of the reference deals. Without it, a deal's `rating` is its ease."""
    wanted: Container[tuple[str, int]] | None = None
    """Each difficulty and level to keep. Any other deal, or an unfair one, then gets level 0."""
    first_try: int = 0
    """The seed of each player's first try. Another shows how much of a rating is chance."""
    fewest_at_once = 16

    def __post_init__(self) -> None:
        self.levels = whole_number("levels", self.levels, 1, 100)
        self.name = f"perfect, grading in {self.levels} levels"
        names = ["rating", "difficulty", "level", "player_rate"]
        if true_or_false("solutions", self.solutions):
            self.name += ", with solutions"
            names += ["par", "moves"]
        if true_or_false("fair", self.fair):
            self.name += ", with fair games"
            names += ["fair", "fair_moves", "least_chance"]
        self.findings = Grades(tuple(names))

    def source(self, game: Game) -> str:
        parts = [super().source(game), f"grades {VERSION}", BuiltIn("tips", "").source(game)]
        if self.fair:
            parts.append(BuiltIn("master", "").source(game))
        return ", ".join(parts)

    def seconds_a_deal(self, game: Game) -> float:
        return super().seconds_a_deal(game) * (300 if self.fair else 100 if self.solutions else 30)

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return _GradingPlayer(self, Adviser(game, seed, stop), max_nodes)


class _Hint(NamedTuple):
    view: Position
    line: list[Move]
    chance: float | None
    """Unless it is exact, the samples have yet to bound it."""
    is_exact: bool


class _GradingPlayer(PerfectPlayer):
    def __init__(self, grader: Grader, adviser: Adviser, max_nodes: int) -> None:
        game = adviser.game
        stop = adviser.stop
        super().__init__(solver_for(game, max_nodes, stop))
        self._grader = grader
        self._adviser = adviser
        self._shortener = None
        self._crowd = {
            cast("WeightsBot", bot_for(game, options, grader.first_try, stop)): tries
            for options, tries in _TRIES.items()
        }
        if grader.solutions and can_shorten(game):
            self._shortener = shortener_for(game, DEFAULT_MAX_NODES, stop)

    def play(self, packed: Array) -> Columns:
        standard = standardised(self.game, packed)
        found = super().play(standard)
        for name, column in self._grader.findings.columns.items():
            found[name] = column.blank(len(packed))
        for row in np.flatnonzero(found["verdict"] == WON):
            ease = self._ease(standard[row : row + 1])
            for name, value in self._grade(packed[row : row + 1], ease).items():
                found[name][row] = value
        return found

    def _ease(self, packed: Array) -> float:
        """The tries that are won, and a fraction that grows with how long they all lasted."""
        games = [player.tries(packed, tries) for player, tries in self._crowd.items()]
        wins = sum(np.count_nonzero(each.verdicts == WON) for each in games)
        decisions = sum(each.nodes.sum() for each in games)
        return float(wins + decisions / (_LONGER_THAN_ANY_GAME * sum(_TRIES.values())))

    def _grade(self, packed: Array, ease: float) -> dict[str, Any]:
        grader = self._grader
        if grader.scale is None:
            return {"rating": ease, "level": 1}
        harder = sum(grader.scale.searchsorted(ease, side) for side in ("left", "right")) / 2
        tenths = int(1000 - 1000 * (harder + 0.5) / (len(grader.scale) + 1))
        third = tenths * 3 // 1000
        level = 1 + tenths * grader.levels // 1000
        if grader.wanted is not None and (DIFFICULTIES[third], level) not in grader.wanted:
            return {}
        found: dict[str, Any] = {"rating": tenths / 10, "difficulty": 1 + third, "level": level}
        found["player_rate"] = int(ease) / sum(_TRIES.values())
        if grader.fair:
            found |= self._fairness(packed)
            if not found["fair"] and grader.wanted is not None:
                return {}
        if grader.solutions:
            moves = self._short_win(packed)
            found |= {"par": length_of(moves), "moves": " ".join(moves)}
        return found

    def _short_win(self, packed: Array) -> list[Move]:
        standard = next(unpack(self.game, standardised(self.game, packed)))
        if self._shortener:
            moves = near_the_shortest(self._solver, self._shortener, standard)
        else:
            moves = solve_with(self._solver, standard).moves
        return in_own_suits(moves, standard_suits(self.game, packed))

    def _fairness(self, packed: Array) -> dict[str, Any]:
        """In the deal's own suits, since those are what a player asks the hints about."""
        start = next(unpack(self.game, packed))
        if packed.known[0] >> len(start._others.waste) and not start._others.redeals:
            start = start._with_others(redeals=1)  # so that its view has the stock
        hints = self._hints_of_a_win(start)
        if hints is None:
            return {"fair": False, "least_chance": np.nan}
        moves = " ".join(hint.line[0] for hint in hints)
        return {"fair": True, "fair_moves": moves, "least_chance": self._least_chance(hints)}

    def _hints_of_a_win(self, position: Position) -> list[_Hint] | None:
        """Those of a player who asks for one before each move, or None if that loses."""
        adviser = self._adviser
        hints = []
        while not position.is_won:
            if not adviser.solver.can_win(position):
                return None
            view = position.view()
            line = adviser.best_line(view)
            if not line:
                return None
            exact = adviser.exact_chance(view)
            chance = adviser.masters_chance(view) if exact is None else exact
            hints.append(_Hint(view, line, chance, is_exact=exact is not None))
            position = position.play(line[0])
        return hints

    def _least_chance(self, hints: list[_Hint]) -> float:
        """The lowest `win_chance` that these hints would show, or NaN if one shows none."""
        chances = [hint.chance for hint in hints if hint.chance is not None]
        if len(chances) < len(hints):
            return np.nan
        least = min(chances, default=1.0)
        # Only a bound below the least matters, and few samples show that one is far above it.
        for hint in hints:
            if not hint.is_exact:
                samples = self._adviser.samples(hint.view, DEFAULT_SAMPLES)
                least = bounded(least, hint.line, samples)
        return least
