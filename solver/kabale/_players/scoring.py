"""Drive the compiled table by weights."""

from kabale._engine.table import play
from kabale._engine.table.features import FEATURES
from kabale._players.bot import Bot, moves_at_table
from kabale._players.simple import styles_of, weights_of
from kabale._rules.game import Position
from kabale._rules.moves import Move


class WeightsBot(Bot):
    title = "the simple players"
    struct = play.Scorer
    play_all = play.play_all

    def _set_up(self, scorer: play.Scorer) -> None:
        weights = weights_of(self.game, self.options)
        scorer.weights[:] = [weights.get(name, 0) for name in FEATURES]
        scorer.wanted = sum(1 << bit for bit, name in enumerate(FEATURES) if weights.get(name))
        scorer.noise = styles_of(self.game).noise * self.options.varied
        is_aimless = self.options.kind in ("random", "greedy")
        scorer.worries_freely = is_aimless and self.game._traits.worry_back

    def _moves_played(self, start: Position, cards: int) -> list[Move]:
        return moves_at_table(start, self.state.seat.game)
