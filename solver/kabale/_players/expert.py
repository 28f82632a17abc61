"""Drive the expert, which is also the master in Scorpion and under the house rules."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from kabale._engine.expert import game
from kabale._engine.expert.plans import MAX_STEPS
from kabale._engine.expert.race import MARKS, MOVES, TAKES
from kabale._engine.packed import NO_LIMIT
from kabale._players.bot import Bot, moves_at_table
from kabale._players.options import PlayerOptions
from kabale._players.trained import MARKS as LEARNED
from kabale._rules.circles import can_be_taken_back
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.traits import Traits
from kabale._rules.unseen import completed, until_a_card_shows
from kabale._solving.packing import pack_view
from kabale._solving.samples import Samples
from kabale._solving.searches import SCORPION_RULES, WASP_RULES, solver_for
from kabale._solving.solver import Solver

_ESTIMATE_SAMPLES = 600
_ESTIMATE_NODES = 170  # for each
_WASP_RESERVE = -0.15  # the weight against dealing it, which the solver thinks too harmless
_UNCOUNTED_RULES = "last-pass", "fuller-stock"  # they take time but no nodes, which set its effort


class Effort(NamedTuple):
    """A short search of a sample cannot make much use of the cards that it sees. So it is a fairer
    guide to what a player can do than a long one, and leaves time for more samples."""

    nodes: int  # for a decision
    sample_nodes: int
    fewest_samples: int
    breadth: int  # this and the next two are fields of the `Planner`
    max_plans: int = MAX_STEPS
    slack: int = MAX_STEPS
    goes_by_halves: bool = False


_SCORPION_MASTER_BY_DEPTH = {
    1: Effort(37_500, 3000, 200, 4000),
    2: Effort(300_000, 3000, 1000, 4000),
    3: Effort(2_400_000, 3000, 5000, 4000),
}
_NODES_BY_DEPTH = {1: 10_000, 2: 50_000, 3: 1_000_000}  # of the master, wherever else it samples
_BY_SUIT_NODES_BY_DEPTH = _NODES_BY_DEPTH | {2: 30_000}


def _effort(traits: Traits, options: PlayerOptions) -> Effort:
    if options.kind == "master" and SCORPION_RULES.covers(traits):
        return _SCORPION_MASTER_BY_DEPTH[options.depth]
    if options.kind == "master" and traits.has_stock and traits.by_suit:
        return Effort(_BY_SUIT_NODES_BY_DEPTH[options.depth], 300, 50, 600, max_plans=32, slack=2)
    if options.kind == "master":
        nodes = _NODES_BY_DEPTH[options.depth]
    else:
        nodes = options.nodes or (200_000 if traits.has_stock else 150_000)
    if traits.has_stock:
        return Effort(nodes, 100, 0, 600, max_plans=32, slack=2, goes_by_halves=True)
    if traits.any_on_space:
        return Effort(nodes, 200, 100, 1000)
    return Effort(nodes, 500 + nodes // 500, 30, 50 + nodes // 200)


class Expert(Bot):
    title = "the expert"
    struct = game.Expert
    play_all = game.play_all
    skips_lost_games = True

    def plan(self, view: Position, redeals: int = NO_LIMIT, is_hurried: bool = False) -> list[Move]:
        """What it plays until an unknown card shows, as if it had at most so many redeals."""
        packed = pack_view(view)[0]
        packed.redeals_left = min(packed.redeals_left, redeals)
        self.call(game.advise, packed, is_hurried)
        return until_a_card_shows(view, moves_at_table(completed(view), self.state.game))

    def mind_moves(self, penalty: float) -> None:
        """Let each real move cost a plan this share of its score."""
        self.state.race.weights[MARKS.index(MOVES)] = -penalty

    def advise(self, view: Position) -> list[Move]:
        """Asked again after each move, it may change its mind. But it never goes round in circles:
        where it would, it hurries to a move that lasts."""
        line = later = self.plan(view)
        seen = [view]
        while later and can_be_taken_back(seen[-1], later[0]):
            if (after := seen[-1].play(later[0])) in seen:
                return self.plan(view, is_hurried=True)
            seen.append(after)
            later = self.plan(after)
        return line

    def estimate(self, view: Position, line: Sequence[Move] = ()) -> float:
        """The share of samples that a short search wins, after a line of moves."""
        return Samples(view, _ESTIMATE_SAMPLES, self.seed, self._hasty).tally(line).share

    def estimate_move(self, view: Position, move: Move) -> float:
        return self.estimate(view, [move])

    @cached_property
    def _hasty(self) -> Solver:
        return solver_for(self.game, _ESTIMATE_NODES, self.stop)

    def _set_up(self, state: game.Expert) -> None:
        traits = self.game._traits
        effort = _effort(traits, self.options)
        race = state.race
        race.effort = effort.nodes
        race.sample_nodes = effort.sample_nodes
        race.fewest_samples = effort.fewest_samples
        race.goes_by_halves = effort.goes_by_halves
        state.planner.breadth = effort.breadth
        state.planner.max_plans = effort.max_plans
        state.planner.slack = effort.slack
        without = _UNCOUNTED_RULES if traits.has_stock else ()
        self._sample_solver = solver_for(self.game, effort.sample_nodes, self.stop, without)
        recalls_wins = self.options.kind == "master" and not traits.has_stock
        self._sample_solver.serve(race.sample_solver, recalls_wins)
        self.solver.serve(state.solver)
        if WASP_RULES.covers(traits):
            race.weights[MARKS.index(TAKES)] = _WASP_RESERVE
        elif self.options.kind == "master" and not traits.has_stock:
            race.weights[:] = LEARNED.arrays["weights"]

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        moves = moves_at_table(start, self.state.game)
        end = replay(start, moves)
        return moves + (self.solver.solve_position(end)[2] if cards > end._score else [])
