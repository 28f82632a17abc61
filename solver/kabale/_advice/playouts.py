"""One game of a strategy, move by move."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from kabale._advice.mistakes import Mistake, find_mistake
from kabale._players.built_in import BuiltIn
from kabale._players.protocol import Ending, Misplay, Player, Strategy
from kabale._players.python_player import MAX_MOVES
from kabale._players.registry import Wanted, find_strategy
from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.checks import check_position, checked_seed
from kabale._rules.circles import only_circles
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.packing import pack
from kabale._solving.searches import DEFAULT_MAX_NODES, node_limit
from kabale._solving.solution import Verdict
from kabale._stopping import WON, StopFlag

_ENDINGS: dict[Ending, str] = {
    "no-move-left": "no move was left that leads anywhere",
    "resigned": "it gave up, having no move that it would make",
    "circles": "it went round in circles",
    "too-long": f"no game goes past {MAX_MOVES:,} moves",
    "lost": "no line of play wins, even with every card known",
    "unknown": "the search reached its limit",
}
_VERDICTS: dict[Ending, Verdict] = {"won": "won", "unknown": "unknown"}
"""Any other ending is a loss."""


class _LateGame(Stepwise):
    """A simple player's verdict comes far sooner than its real moves, so its playout is left
    without `moves` and `ending`. The game is played again, once, when either is read."""

    strategy: str
    _seed: int
    _max_nodes: int

    @cached_property
    def moves(self) -> list[Move]:  # type: ignore[override]
        return self._game[0]

    @cached_property
    def ending(self) -> Ending:
        return self._game[1]

    @cached_property
    def _game(self) -> tuple[list[Move], Ending]:
        return _whole_game(self.position, find_strategy(self.strategy), self._seed, self._max_nodes)


@dataclass(frozen=True)
class Playout(_LateGame):
    """The game that a strategy plays from a position."""

    position: Position = field(repr=False)
    strategy: str
    verdict: Verdict
    """`won` or `lost` by the strategy, which proves no loss. Only `perfect` says `unknown`."""
    moves: list[Move] = field()  # or the inherited property would be taken for a default
    """All that it played, replayed on the plain rules."""
    ending: Ending = field()
    """`won`, `no-move-left`, `resigned`, `circles` or `too-long`; for `perfect`, its verdict."""
    _seed: int = field(repr=False, compare=False)
    _max_nodes: int = field(repr=False, compare=False)

    @cached_property
    def mistake(self) -> Mistake | None:
        """The move that lost a deal which could be won. The solver finds it when this is read."""
        if self.verdict != "lost":
            return None
        return find_mistake(self.position, self.moves, max_nodes=self._max_nodes)

    @property
    def _headline(self) -> str:
        moves = counted(len(self.moves), "move")
        if self.ending == "won":
            return f"Won by {self.strategy} in {moves}."
        return f"{self.verdict.title()} by {self.strategy} after {moves}: {_ENDINGS[self.ending]}."


def playout(
    position: Position,
    strategy: Wanted = "tips",
    seed: int = 0,
    *,
    max_nodes: int = DEFAULT_MAX_NODES,
) -> Playout:
    """The very game that `estimate` or `compare` plays on this deal, with this seed.

    The position may also be a game under way. `max_nodes` is the solver's limit.
    """
    check_position(position, "playout")
    seed = checked_seed(seed)
    max_nodes = node_limit(max_nodes)
    found = find_strategy(strategy)
    if isinstance(found, BuiltIn) and found.is_simple:
        return _without_moves(position, found.name, seed, max_nodes)
    moves, ending = _whole_game(position, found, seed, max_nodes)
    verdict = _VERDICTS.get(ending, "lost")
    return Playout(position, found.name, verdict, moves, ending, seed, max_nodes)


def _without_moves(position: Position, name: str, seed: int, max_nodes: int) -> Playout:
    with borrowed(_simple_player, position.game, name, seed) as bot:
        codes = bot.play(pack([position]))["verdict"]
    verdict: Verdict = "won" if codes[0] == WON else "lost"
    played = Playout(position, name, verdict, [], verdict, seed, max_nodes)
    del vars(played)["moves"]
    del vars(played)["ending"]
    return played


def _simple_player(game: Game, name: str, seed: int) -> Player:
    return find_strategy(name).player(game, 1, seed, StopFlag())


def _whole_game(
    position: Position, found: Strategy, seed: int, max_nodes: int
) -> tuple[list[Move], Ending]:
    stop = StopFlag()
    player = found.player(position.game, max_nodes, seed, stop)
    packed = pack([position])
    try:
        if found.holds_gil:
            moves, ending = player.whole_game(position, packed)
        else:
            moves, ending = stoppably(lambda: player.whole_game(position, packed), stop)
    except Misplay as misplay:
        raise misplay.as_error(found.name, "this game") from misplay.__cause__
    end = replay(position, moves)
    if end.is_won:
        return moves, "won"
    if ending == "resigned" and only_circles(end):
        return moves, "no-move-left"
    return moves, ending
