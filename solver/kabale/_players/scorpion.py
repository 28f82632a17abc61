"""The built-in Scorpion players: their settings, and the real moves behind their codes."""

from kabale._engine.scorpion.players import expert, simple
from kabale._engine.scorpion.players.board import COLUMN_BITS, RESERVE_MOVE
from kabale._engine.scorpion.players.tips import TIPS
from kabale._players.driver import Bot, Expert
from kabale._rules.cards import CARD_NUMBERS, DECK, UNSEEN
from kabale._rules.game import Position
from kabale._rules.moves import RESERVE, TO_COLUMN, Move
from kabale._rules.unseen import completed
from kabale._solving.scorpion import ScorpionSolver

_EXPERT_NODES = 150_000


class _ScorpionBot(Bot):
    tips = TIPS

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
        chooser.adviser.tips = sum(TIPS[name] for name in TIPS.keys() - self.options.tips_off)


class ScorpionExpert(_ScorpionBot, Expert):
    title = "the Scorpion expert"
    struct = expert.ExpertGame
    play_all = expert.play_all

    def _configure(self, state: expert.ExpertGame) -> None:
        chooser = state.chooser
        chooser.choice.effort = self.options.nodes or _EXPERT_NODES
        ScorpionSolver.configure(chooser.choice.search)

    def plan(self, view: Position) -> list[Move]:
        state = self._state
        known = [card for card in view._talon if card is not UNSEEN]
        state.one_plan, state.known_reserve = True, sum(1 << CARD_NUMBERS[card] for card in known)
        try:
            return self.moves(completed(view))
        finally:
            state.one_plan, state.known_reserve = False, 0


def _move(code: int) -> Move:
    if code == RESERVE_MOVE:
        return RESERVE
    card, column = divmod(code, 1 << COLUMN_BITS)
    return TO_COLUMN[DECK[card]][column]
