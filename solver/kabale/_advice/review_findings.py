"""Reviews as a run: the columns of each game, and their sums. This loads no numba."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from kabale._advice.decisions import Decision, decisions_of
from kabale._advice.kinds import NO_MISTAKE, Kind
from kabale._advice.reviewers import reviewer_for, seconds_a_review
from kabale._engine.memory import Array
from kabale._errors import whole_number
from kabale._players.built_in import BuiltIn
from kabale._players.findings import Column, Columns, Findings, Sums
from kabale._players.protocol import CIRCLED, Misplay, Player
from kabale._players.python_player import eyes
from kabale._players.trained import FITS
from kabale._rules.game import Game, Position, played_out
from kabale._rules.unseen import names_face_down
from kabale._solving.packing import unpack
from kabale._statistics import Interval, student
from kabale._stopping import LOST, WON, StopFlag

_VERSION = 1
"""Raise this with any change to a review's figures or kinds."""
_USUAL_DEALS = 1000
_EXAMPLES_KEPT = 3
_OF_A_GAME = ("win_chance", "cost", "luck")


def cost_column(kind: Kind) -> str:
    return f"{kind.name.lower()}_cost"


def _move_column(kind: Kind) -> str:
    """It has the number of the game's costliest decision of this kind, or 0."""
    return f"{kind.name.lower()}_move"


_SUMMED = (*_OF_A_GAME, *map(cost_column, Kind))


class Example(NamedTuple):
    cost: float
    """Of all the game's decisions of one kind."""
    offset: int
    number: int


class ReviewSums(Sums):
    def __init__(self) -> None:
        self._deals = 0
        self._sums = np.zeros((2, len(_SUMMED)))
        """Of each column, and of its squares."""
        self.examples: dict[Kind, list[Example]] = {kind: [] for kind in Kind}
        """The games that lost most by each kind."""

    def add(self, games: Columns, start: int) -> None:
        """One by one, so that the sums do not depend on how the deals were cut into blocks."""
        values = np.array([games[name] for name in _SUMMED]).T
        terms = np.stack([values, values**2], axis=1)
        self._sums = np.concatenate([[self._sums], terms]).cumsum(0)[-1]
        self._deals += len(values)
        for kind, examples in self.examples.items():
            costs = games[cost_column(kind)]
            numbers = games[_move_column(kind)]
            for row in np.argsort(-costs, kind="stable")[:_EXAMPLES_KEPT].tolist():
                if costs[row] > 0:
                    examples.append(Example(float(costs[row]), start + row, int(numbers[row])))
            examples.sort(key=lambda example: -example.cost)
            del examples[_EXAMPLES_KEPT:]

    def mean(self, column: str) -> float:
        total = self._sums[0, _SUMMED.index(column)]
        return float(total / self._deals) if self._deals else math.nan

    def interval_of(self, column: str) -> Interval:
        """No mean of a game can lie outside -1 to 1."""
        total, squares = self._sums[:, _SUMMED.index(column)].tolist()
        low, high = student(total, squares, self._deals)
        return max(low, -1.0), min(high, 1.0)

    def interval(self, correction: float) -> Interval:
        low, high = self.interval_of("cost")
        margin = correction / max(self._deals, 1)
        return low - margin, high + margin

    def in_brief(self, correction: float) -> str:
        return f"loses {100 * self.mean('cost'):.1f} points"


@dataclass(frozen=True)
class Reviews(Findings):
    """Each game's chance at its start, its cost and its luck, and the cost of each kind."""

    depth: int
    reviewer: str
    """Text that changes whenever the figures may."""
    has_own_deals: bool = field(default=False, compare=False)
    COLUMNS: ClassVar[Mapping[str, Column]] = {
        **{name: Column("f8") for name in _SUMMED},
        **{_move_column(kind): Column("i4") for kind in Kind},
    }
    are_found_in_python: ClassVar[bool] = True

    @classmethod
    def of(cls, game: Game, depth: int, has_own_deals: bool) -> Self:
        master = BuiltIn("master", "").source(game)
        return cls(depth, f"review {_VERSION}, {master}, fits {FITS.digest}", has_own_deals)

    @property
    def usual_deals(self) -> int | None:
        return None if self.has_own_deals else _USUAL_DEALS

    def seconds_a_deal(self, game: Game) -> float:
        return seconds_a_review(game, self.depth)

    def finder(self, player: Player, seed: int, stop: StopFlag) -> Any:
        return _ReviewedPlayer(player, self.depth, seed, stop)

    def sums(self, game: Game) -> ReviewSums:
        return ReviewSums()

    def flags(self) -> dict[str, Any]:
        return {"--depth": self.depth, "the reviewer": f"({self.reviewer})"}

    def keys(self) -> dict[str, Any]:
        return {"depth": self.depth, "reviewer": self.reviewer}

    @classmethod
    def from_keys(cls, keys: Mapping[str, Any]) -> Self | None:
        if keys["command"] != "review":
            return None
        return cls(whole_number("depth", keys["depth"], 1), str(keys["reviewer"]))


class _ReviewedPlayer:
    """A player that has only `play`. A deal's nodes are the moves of its game."""

    def __init__(self, player: Player, depth: int, seed: int, stop: StopFlag) -> None:
        self.game = player.game
        self._player = player
        self._reviewer = cache(lambda knows: reviewer_for(self.game, knows, depth, seed, stop))
        self._reviewer(False).compile()

    def play(self, packed: Array) -> Columns:
        columns = {"verdict": Column("u1"), "nodes": Column("i8"), **Reviews.COLUMNS}
        found = {name: column.blank(len(packed)) for name, column in columns.items()}
        for row, start in enumerate(unpack(self.game, packed)):
            try:
                cells = self._review(start, packed[row : row + 1])
            except Misplay as misplay:
                misplay.row = None if misplay.row is None else row
                raise
            for name, value in cells.items():
                found[name][row] = value
        return found

    def _review(self, start: Position, packed: Array) -> dict[str, float]:
        moves, ending = self._player.whole_game(start, packed)
        tables = played_out(start, moves)
        views = list(map(eyes(start, int(packed.known[0])), tables))
        reviewer = self._reviewer(names_face_down(views[0]))
        is_won = tables[-1].is_won
        chance = reviewer.chance(views[0])
        decisions = list(decisions_of(reviewer, views, moves, gives_up=not is_won))
        verdict = CIRCLED if ending == "circles" else LOST
        return {
            "verdict": WON if is_won else verdict,
            "nodes": len(moves),
            "win_chance": chance,
            "cost": sum(each.cost for each in decisions),
            "luck": sum(each.luck for each in decisions),
            **_by_kind(decisions),
        }


def _by_kind(decisions: list[Decision]) -> dict[str, float]:
    cells: dict[str, float] = {}
    for name in {each.kind for each in decisions} - {NO_MISTAKE}:
        alike = [each for each in decisions if each.kind == name]
        cells[cost_column(Kind(name))] = sum(each.cost for each in alike)
        cells[_move_column(Kind(name))] = max(alike, key=lambda each: each.cost).number
    return cells
