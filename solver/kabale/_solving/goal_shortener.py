"""Drive the search for short lines to a goal, which a search for wins should not have to load."""

from collections.abc import Collection

from kabale._engine.klondike.shortest.beam import Rule
from kabale._engine.klondike.shortest.to_goal import GoalBeam, sweep
from kabale._rules.game import Game
from kabale._solving.goals import Goal
from kabale._solving.klondike import KlondikeSolver
from kabale._solving.klondike_moves import mask_of
from kabale._solving.klondike_shortener import KlondikeShortener
from kabale._solving.solver import by_name
from kabale._stopping import StopFlag


class GoalShortener(KlondikeShortener):
    title = "the search for short lines to a goal"
    struct = GoalBeam
    entry = sweep
    pruning_rules = by_name(rule for rule in Rule if rule != Rule.SAFE_MOVES)

    def __init__(
        self, game: Game, goal: Goal, max_nodes: int, stop: StopFlag, without: Collection[str] = ()
    ) -> None:
        self._goal = goal
        super().__init__(game, max_nodes, stop, without)

    def _set_up(self, beam: GoalBeam) -> None:
        beam.search.goal = KlondikeSolver.word_of(self._goal)
        beam.ways = len(self._goal.ways)
        beam.needed[: beam.ways] = list(map(mask_of, self._goal.ways))
