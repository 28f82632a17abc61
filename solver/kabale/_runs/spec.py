"""What decides the rows of a run. Workers, blocks and clusters only decide how soon they come."""

from dataclasses import dataclass
from typing import Literal

from kabale._rules.deals.numberings import NUMBERINGS
from kabale._rules.game import Game

Kind = Literal["estimate", "compare"]


@dataclass(frozen=True)
class RunIdentity:
    kind: Kind
    game: Game
    numbering: str
    first: int
    max_nodes: int
    seed: int
    strategies: tuple[str, ...]
    """The name of each strategy that was asked for."""
    solver: int | None
    """Which track is the solver's. The rows have a track for each strategy, and a comparison
    that does not list the solver has one more, to tell which deals can be won."""

    @property
    def tracks(self) -> int:
        return len(self.strategies) + (self.solver == len(self.strategies))

    def deal_name(self, offset: int) -> str:
        """The name of the deal that comes `offset` after the first."""
        return NUMBERINGS[self.numbering].deal_name(self.first + offset)
