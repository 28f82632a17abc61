"""One game of a strategy, move by move."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast

from kabale._advice.mistakes import Mistake, trace_loss
from kabale._errors import whole_number
from kabale._players.built_in import BuiltIn
from kabale._players.protocol import Ending, Misplay, Player, Strategy
from kabale._players.python_player import MAX_MOVES
from kabale._players.registry import Wanted, find_strategy
from kabale._render.steps import Stepwise
from kabale._render.tables import counted
from kabale._rules.checks import check_position
from kabale._rules.circles import only_circles
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._solving.borrowing import borrowed, stoppably
from kabale._solving.packing import pack
from kabale._solving.searches import DEFAULT_MAX_NODES, node_limit
from kabale._solving.solution import Later, Solution, Verdict
from kabale._stopping import WON, StopFlag

_ENDINGS: dict[Ending, str] = {
    "no-move-left": "no move was left that leads anywhere",
    "resigned": "it gave up, having no move that it would make",
    "circles": "it went round in circles",
    "too-long": f"no game goes past {MAX_MOVES:,} moves",
    "lost": "no line of play wins, even with every card known",
    "unknown": "the search reached its limit",
}


@dataclass(frozen=True)
class Playout(Stepwise):
    """The game that a strategy plays from a position."""

    position: Position = field(repr=False)
    strategy: str
    verdict: Verdict
    """`won` or `lost` by the strategy, which proves no loss. Only `perfect` says `unknown`."""
    moves: list[Move]
    """All that it played, replayed on the plain rules."""
    ending: Ending
    """`won`, `no-move-left`, `resigned`, `circles` or `too-long`; for `perfect`, its verdict."""
    _max_nodes: int = field(repr=False, compare=False)

    @property
    def mistake(self) -> Mistake | None:
        """The move that lost a deal which could be won. The solver finds it when this is read."""
        return self._traced[0] if self.verdict == "lost" else None

    @cached_property
    def _traced(self) -> tuple[Mistake | None, Solution]:
        return trace_loss(self.position, self.moves, self._max_nodes)

    @property
    def _headline(self) -> str:
        moves = counted(len(self.moves), "move")
        if self.ending == "won":
            return f"Won by {self.strategy} in {moves}."
        return f"{self.verdict.title()} by {self.strategy} after {moves}: {_ENDINGS[self.ending]}."


Later(Playout, "moves"), Later(Playout, "ending")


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
    seed, max_nodes = whole_number("seed", seed, 0, 2**64 - 1), node_limit(max_nodes)
    if isinstance(found := find_strategy(strategy), BuiltIn) and found.is_simple:
        with borrowed(_simple_player, position.game, found.name, seed) as bot:
            is_won = bot.play(pack([position]))["verdict"][0] == WON
        game = partial(_played, position, found, seed, max_nodes)
        moves, ending = (cast(Any, partial(_part_of, game, name)) for name in ("moves", "ending"))
        return Playout(position, found.name, "won" if is_won else "lost", moves, ending, max_nodes)
    return _played(position, found, seed, max_nodes)


def _simple_player(game: Game, name: str, seed: int) -> Player:
    return find_strategy(name).player(game, 1, seed, StopFlag())


def _part_of(game: Callable[[], Playout], name: str) -> Any:
    return getattr(game(), name)


def _played(position: Position, found: Strategy, seed: int, max_nodes: int) -> Playout:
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
        return Playout(position, found.name, "won", moves, "won", max_nodes)
    ending = "no-move-left" if ending == "resigned" and only_circles(end) else ending
    verdict: Verdict = "unknown" if ending == "unknown" else "lost"
    return Playout(position, found.name, verdict, moves, ending, max_nodes)
