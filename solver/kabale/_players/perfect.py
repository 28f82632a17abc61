"""The solver as a strategy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kabale._engine.memory import Array
from kabale._players.findings import Columns
from kabale._players.protocol import Ending, Player, Strategy
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.packing import unpack
from kabale._solving.scores import Scores, best_scores, line_to
from kabale._solving.searches import search_for, solver_for
from kabale._solving.solution import solve_with
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._solving.solver import Solver


class Perfect(Strategy):
    """Wins every deal that can be won, by knowing every card."""

    name = "perfect"
    peeks = True
    fewest_at_once = 250  # handing a block over takes as long as solving ten deals

    def source(self, game: Game) -> str:
        return f"search {search_for(game).version}"

    def seconds_a_deal(self, game: Game) -> float:
        return search_for(game).seconds_a_deal

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return PerfectPlayer(solver_for(game, max_nodes, stop))


class PerfectPlayer(Player):
    def __init__(self, solver: Solver) -> None:
        self.game = solver.game
        self._solver = solver

    def play(self, packed: Array) -> Columns:
        verdicts, nodes = self._solver.solve_packed(packed)
        return {"verdict": verdicts, "nodes": nodes}

    def score(self, packed: Array) -> Scores:
        return best_scores(self._solver, packed)

    def whole_game(self, start: Position, packed: Array) -> tuple[list[Move], Ending]:
        solution = solve_with(self._solver, start)
        return solution.moves, solution.verdict

    def line(self, packed: Array, cards: int) -> list[Move]:
        return line_to(self._solver, next(unpack(self.game, packed)), cards)
