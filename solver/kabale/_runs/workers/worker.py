"""Turn a block of deals into rows."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import KabaleError
from kabale._losses.proofs import Prover
from kabale._players.findings import Columns
from kabale._players.protocol import CIRCLED, Misplay, Player
from kabale._rules.game import Position, replay
from kabale._runs.deal_features import features_of
from kabale._runs.deals import Block
from kabale._runs.rows import OUTCOMES, Rows, player_columns
from kabale._runs.spec import Job
from kabale._stopping import LOST, WON, StopFlag


class Pool(NamedTuple):
    """Workers that are ready to play: on threads, in processes or on a cluster."""

    submit: Callable[[Block], Future[Rows]]
    size: Callable[[], int]
    """How many blocks can be played at once."""


class Worker:
    """The players of one thread. Making one loads or compiles all that it will need."""

    def __init__(self, job: Job, stop: StopFlag) -> None:
        self._job = job
        settings = job.settings
        self._players = [
            strategy.player(settings.game, settings.max_nodes, settings.seed, stop)
            for strategy in job.strategies
        ]
        self._players[0] = settings.findings.finder(self._players[0], settings.seed, stop)
        self._prover = Prover(settings.game, settings.max_nodes, stop, True) if job.proves else None
        settings.deals.packed(settings.game, Block(range(0)))

    def play(self, block: Block) -> Rows:
        settings = self._job.settings
        offsets = block.offsets
        packed = settings.deals.packed(settings.game, block)
        rows = Rows.blank(offsets.start, settings, len(offsets))
        rows.columns.update(settings.deals.origins(block))
        if settings.features:
            rows.columns.update(features_of(settings.game, packed["cards"]))
        for index in self._job.users if block.is_check else range(settings.players):
            try:
                self._play_one(index, block, packed, rows.of(index))
            except Misplay as misplay:
                name = rows.deal_name(misplay.row or 0, settings.deals)
                deal = f"the deal on {name}" if name.startswith("line") else f"deal {name}"
                strategy = (*settings.strategies, "perfect")[index]
                raise misplay.as_error(strategy, deal) from misplay.__cause__
        if self._prover is None or block.is_check:
            return rows
        lost = np.flatnonzero(rows["verdict"][settings.solver] == LOST).tolist()
        unproved = (row for row in lost if not self._prover.prove(self._start(block, row)))
        return replace(rows, unproved=tuple(offsets[row] for row in unproved))

    def _play_one(self, index: int, block: Block, packed: Array, games: Rows) -> None:
        player = self._players[index]
        settings = self._job.settings
        is_scored = settings.score and index < len(settings.strategies)
        found = _scored(player, packed) if is_scored else player.play(packed)
        declared = player_columns(settings) if index < len(settings.strategies) else OUTCOMES
        if found.keys() != declared.keys():
            raise AssertionError(f"a player returned {list(found)}, not {list(declared)}")
        for name, values in found.items():
            games[name][:] = values
        circled = games["verdict"] == CIRCLED
        games["circled"][:] = circled
        games["verdict"][circled] = LOST
        if self._job.verify and not block.is_check:
            claims = games["cards"] if is_scored else 52 * (games["verdict"] == WON)
            for row in np.flatnonzero(claims).tolist():
                _replay(player, self._start(block, row), packed, int(claims[row]), row)

    def _start(self, block: Block, row: int) -> Position:
        return self._job.settings.deals.position(self._job.settings.game, block, row)


def _scored(player: Player, packed: Array) -> Columns:
    scores = player.score(packed)
    return {
        "verdict": scores.verdicts,
        "nodes": scores.nodes,
        "cards": scores.cards,
        "upper_bound": scores.upper_bounds,
    }


def _replay(player: Player, start: Position, packed: Array, cards: int, row: int) -> None:
    try:
        end = replay(start, player.line(packed[row : row + 1], cards))
    except (Misplay, KabaleError) as error:
        fault = error.fault if isinstance(error, Misplay) else error
        raise Misplay(row, f"its game does not replay: {fault}") from error
    if end._score < cards:
        claim = "it won" if cards == 52 else f"it brought {cards} cards home"
        raise Misplay(row, f"{claim}, but not when the game was played again")
