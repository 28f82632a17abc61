"""The built-in Scorpion players: their settings, and the real moves behind their codes."""

from kabale._engine.scorpion.players import expert, simple
from kabale._engine.scorpion.players.board import COLUMN_BITS, RESERVE_MOVE
from kabale._engine.scorpion.players.tips import TIPS
from kabale._players.driver import Bot, Expert, tip_weights
from kabale._players.master import Advice, Master
from kabale._rules.cards import DECK
from kabale._rules.game import Position
from kabale._rules.moves import RESERVE, TO_COLUMN, Move
from kabale._solving.scorpion import ScorpionSolver

_EXPERT_NODES = 150_000
_EXPERT_FEWEST_SAMPLES = 30
_MASTER_EFFORTS = {1: (10_000, 200, 30), 2: (50_000, 400, 150), 3: (1_000_000, 2000, 1000)}
"""For each depth: the nodes of a decision, the boards from which it plans, its fewest samples."""
_MASTER_SAMPLE_NODES = 170
_TRIALS = 600


class _ScorpionBot(Bot):
    def _set_seed(self, seed: int) -> None:
        self._state.chooser.seed = seed

    def _moves_played(self, start: Position) -> list[Move]:
        hidden = self._state.hidden
        return [_move(code) for code in hidden.moves[: hidden.length].tolist()]


class ScorpionSimpleBot(_ScorpionBot):
    title = "the Scorpion players"
    struct = simple.SimpleGame
    play_all = simple.play_all

    def _configure(self, state: simple.SimpleGame) -> None:
        chooser = state.chooser
        kinds = {"random": simple.RANDOM, "greedy": simple.GREEDY, "tips": simple.BY_TIPS}
        chooser.kind, chooser.varied = kinds[self.options.kind], self.options.varied
        chooser.adviser.weights[:] = tip_weights(self.game, self.options, TIPS)


class ScorpionExpert(_ScorpionBot, Expert):
    title = "the Scorpion expert"
    struct = expert.ExpertGame
    play_all = expert.play_all

    def _configure(self, state: expert.ExpertGame) -> None:
        chooser = state.chooser
        effort = chooser.choice.effort = self.options.nodes or _EXPERT_NODES
        chooser.breadth, chooser.choice.sample_nodes = 50 + effort // 200, 500 + effort // 500
        chooser.choice.fewest_samples = _EXPERT_FEWEST_SAMPLES
        ScorpionSolver.configure(chooser.choice.search)


class ScorpionMaster(ScorpionExpert, Master):
    """The expert, with learned weights. It gives a sample a short search, which is a fairer guide
    to what a player can do than a long one, and leaves time for more samples."""

    def _configure(self, state: expert.ExpertGame) -> None:
        super()._configure(state)
        choice = state.chooser.choice
        effort = _MASTER_EFFORTS[self.options.depth]
        choice.effort, state.chooser.breadth, choice.fewest_samples = effort
        choice.sample_nodes = _MASTER_SAMPLE_NODES
        choice.weights[:] = self.trained.arrays["weights"]

    def advise(self, view: Position) -> Advice:
        self._consider(view, one_plan=True)
        line = self._moves_played(view)
        return Advice(line, self.estimate(view) if line else 0.0)

    def estimate(self, view: Position) -> float:
        """The share of samples that the short search wins."""
        self._consider(view, trials=_TRIALS)
        return float(self._state.share)


def _move(code: int) -> Move:
    if code == RESERVE_MOVE:
        return RESERVE
    card, column = divmod(code, 1 << COLUMN_BITS)
    return TO_COLUMN[DECK[card]][column]
