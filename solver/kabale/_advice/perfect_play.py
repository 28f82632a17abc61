"""What perfect play could still win, on deals that agree with all that has been seen."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import islice, permutations
from typing import TYPE_CHECKING, NamedTuple

from kabale._players.protocol import LOST, UNKNOWN, WON
from kabale._rules.game import Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.searches import DEFAULT_MAX_NODES, solver_for

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag

_FEW_UNSEEN = 6  # 720 orders
_SAMPLES_AT_ONCE = 250
_NODES_A_SAMPLE = 20_000


class Count(NamedTuple):
    won: int
    unknown: int


def is_certain(view: Position) -> bool:
    """Whether every card is known, the last perhaps by elimination."""
    return len(unseen_cards(view)) <= 1


def is_proved_lost(view: Position, stop: StopFlag) -> bool:
    """Whether few cards are unseen, and the game is lost in every order of them."""
    from kabale._solving.packing import pack

    if len(cards := unseen_cards(view)) > _FEW_UNSEEN:
        return False
    solver, orders, size = solver_for(view.game, _node_limit(view), stop), permutations(cards), 1
    while deals := [completed(view, order) for order in islice(orders, size)]:
        if (solver.solve_packed(pack(deals))[0] != LOST).any():
            return False
        size *= 2
    return True


def count_wins(
    view: Position, lines: Sequence[list[Move]], samples: int, seed: int, stop: StopFlag
) -> list[Count]:
    """For each line, how the same shuffles of the unseen cards fare after it."""
    from kabale._solving.packing import pack

    solver = solver_for(view.game, _node_limit(view), stop)
    rng, cards = random.Random(seed), unseen_cards(view)
    ends = [replay(view, line)._without_idle_redeals() for line in lines]
    distinct, counts = dict(zip(ends, lines, strict=True)), dict.fromkeys(ends, Count(0, 0))
    for done in range(0, samples, _SAMPLES_AT_ONCE):
        size = min(_SAMPLES_AT_ONCE, samples - done)
        deals = [completed(view, rng.sample(cards, len(cards))) for _ in range(size)]
        for end, line in distinct.items():
            verdicts, _ = solver.solve_packed(pack([replay(deal, line) for deal in deals]))
            won, unknown = (int((verdicts == verdict).sum()) for verdict in (WON, UNKNOWN))
            counts[end] = Count(counts[end].won + won, counts[end].unknown + unknown)
    return [counts[end] for end in ends]


def _node_limit(view: Position) -> int:
    return DEFAULT_MAX_NODES if is_certain(view) else _NODES_A_SAMPLE
