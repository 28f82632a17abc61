"""Drive Scorpion's expert, which with other settings is its master."""

from typing import NamedTuple

from kabale._engine.scorpion.players import expert
from kabale._players.master import Master
from kabale._players.protocol import Way
from kabale._players.scoring import moves_at_table
from kabale._players.weights import nearest
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._solving.packing import pack_view
from kabale._solving.scorpion import ScorpionSolver


class _Effort(NamedTuple):
    nodes: int  # for a decision
    breadth: int  # the tables from which it plans
    fewest_samples: int
    sample_nodes: int


_EXPERT_NODES = 150_000
_MASTER_EFFORTS = {
    1: _Effort(10_000, 200, 30, 170),
    2: _Effort(50_000, 400, 150, 170),
    3: _Effort(1_000_000, 2000, 1000, 170),
}
"""By depth. A short search of a sample is a fairer guide to what a player can do than a long one,
and leaves time for more samples."""


class ScorpionExpert(Master):
    title = "the Scorpion expert"
    struct = expert.ScorpionExpert
    play_all = expert.play_all
    skips_lost_games = True

    def advise(self, view: Position) -> Way:
        share = self.call(expert.advise, pack_view(view)[0], True)
        line = self._moves_played(view)
        return Way(line, self.win_chance(view, share) if line else 0.0)

    def estimate(self, view: Position) -> float:
        return self.call(expert.advise, pack_view(view)[0], False)

    def _set_up(self, state: expert.ScorpionExpert) -> None:
        choice, nodes = state.choice, self.options.nodes or _EXPERT_NODES
        effort = _Effort(nodes, 50 + nodes // 200, 30, 500 + nodes // 500)
        if self.options.kind == "master":
            effort = _MASTER_EFFORTS[self.options.depth]
            choice.weights[:] = nearest(self.game).arrays["weights"]
        choice.effort, state.breadth, choice.fewest_samples, choice.sample_nodes = effort
        ScorpionSolver.configure(choice.search)

    def _moves_played(self, start: Position) -> list[Move]:
        return moves_at_table(start, self.state.game)
