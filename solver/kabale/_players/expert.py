"""Drive the expert. With other settings it is the master, wherever no net has been trained."""

from typing import NamedTuple

from kabale._engine.expert import game
from kabale._engine.expert.plans import MAX_STEPS
from kabale._engine.expert.race import MARKS, MOVES, TAKES
from kabale._engine.packed import NO_LIMIT
from kabale._players.bot import Bot, moves_at_table
from kabale._players.options import PlayerOptions
from kabale._players.trained import nearest
from kabale._rules.circles import can_be_taken_back
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.traits import Traits
from kabale._rules.unseen import completed, until_a_card_shows
from kabale._solving.packing import pack_view
from kabale._solving.samples import Samples
from kabale._solving.searches import WASP_RULES, solver_for

_TRIALS = 600  # the samples behind an estimate
_WASP_RESERVE = -0.15  # the weight against dealing it, which the solver thinks too harmless


class Effort(NamedTuple):
    """A short search of a sample cannot make much use of the cards that it sees. So it is a fairer
    guide to what a player can do than a long one, and leaves time for more samples."""

    nodes: int  # for a decision
    sample_nodes: int
    fewest_samples: int
    breadth: int  # this and the next two are fields of the `Planner`
    max_plans: int = MAX_STEPS
    slack: int = MAX_STEPS


_MASTER_BY_DEPTH = {
    1: Effort(10_000, 170, 30, 200),
    2: Effort(50_000, 170, 150, 400),
    3: Effort(1_000_000, 170, 1000, 2000),
}


def _effort(traits: Traits, options: PlayerOptions) -> Effort:
    master = _MASTER_BY_DEPTH[options.depth] if options.kind == "master" else None
    nodes = master.nodes if master else options.nodes or (200_000 if traits.has_stock else 150_000)
    if traits.has_stock:
        return Effort(nodes, 100, 0, 600, max_plans=32, slack=2)
    if traits.any_on_space:
        return Effort(nodes, 200, 100, 1000)
    return master or Effort(nodes, 500 + nodes // 500, 30, 50 + nodes // 200)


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

    def estimate(self, view: Position) -> float:
        """The share of samples that its short search wins."""
        return Samples(view, _TRIALS, self.seed, self._judge).tally().share

    def _set_up(self, state: game.Expert) -> None:
        race, planner, traits = state.race, state.planner, self.game._traits
        race.effort, sample_nodes, race.fewest_samples, *rest = _effort(traits, self.options)
        planner.breadth, planner.max_plans, planner.slack = rest
        self._judge = solver_for(self.game, sample_nodes, self.stop)
        self._judge.serve(race.judge)
        self.solver.serve(state.solver)
        if WASP_RULES.covers(traits):
            race.weights[MARKS.index(TAKES)] = _WASP_RESERVE
        elif self.options.kind == "master" and not traits.has_stock:
            race.weights[:] = nearest(self.game).arrays["weights"]

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        moves = moves_at_table(start, self.state.game)
        end = replay(start, moves)
        return moves + (self.solver.solve_position(end)[2] if cards > end._score else [])
