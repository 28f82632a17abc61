"""Cut a job into blocks of deals, and turn a block into rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import KabaleError
from kabale._losses.proofs import Prover
from kabale._players.protocol import CIRCLED, Misplay, Player
from kabale._rules.cards import CARD_NUMBERS, Card
from kabale._rules.deals.numberings import NUMBERINGS
from kabale._rules.game import Position, replay
from kabale._runs.deal_features import features_of
from kabale._runs.results.rows import ORIGINS, OUTCOMES, Rows
from kabale._runs.spec import OWN, Job, RunOptions
from kabale._solving.packing import deal, numbered_decks, unpack
from kabale._stopping import LOST, WON, StopFlag


@dataclass(frozen=True)
class Block:
    """Consecutive deals."""

    offsets: range
    """From the run's first deal."""
    own: Array = None
    """If they are the user's own, their `OwnDeals.records`."""
    is_check: bool = False
    """Whether only the user's strategies play, and nothing is verified."""

    @classmethod
    def of(cls, offsets: range, options: RunOptions) -> Block:
        return cls(offsets, options.own_deals.records(offsets) if options.own_deals else None)

    def __len__(self) -> int:
        return len(self.offsets)


# Guesses at the time that a deal takes. They set the size of blocks and nothing else.
_SECONDS_TO_VERIFY = 2e-3
_SECONDS_TO_PROVE = 1e-2
_SECONDS_TO_SHUFFLE_IN_PYTHON = 1e-4
_DEARER_TO_SCORE = 5
_MIN_BLOCKS = 64


def holds_gil(job: Job) -> bool:
    in_python = job.verify or _shuffles_in_python(job)
    return in_python or any(strategy.holds_gil for strategy in job.strategies)


def _shuffles_in_python(job: Job) -> bool:
    return job.settings.numbering not in ("kabale", OWN)


def blocks_of(job: Job, options: RunOptions, offsets: range, seconds: float) -> Iterator[Block]:
    """Cut these deals into blocks of about so many seconds, or less if they would be few."""
    cost = sum(strategy.seconds_a_deal(job.settings.game) for strategy in job.strategies)
    cost *= _DEARER_TO_SCORE if job.settings.score else 1
    cost += _SECONDS_TO_VERIFY * job.verify + _SECONDS_TO_PROVE * job.proves
    cost += _SECONDS_TO_SHUFFLE_IN_PYTHON * _shuffles_in_python(job)
    start, stop = offsets.start, offsets.stop
    fewest = max(strategy.fewest_at_once for strategy in job.strategies)
    size = max(1, min(int(seconds / cost), max(fewest, (stop - start) // _MIN_BLOCKS)))
    return (Block.of(range(at, min(at + size, stop)), options) for at in range(start, stop, size))


class Worker:
    """The players of one thread. Making one loads or compiles all that it will need."""

    def __init__(self, job: Job, stop: StopFlag) -> None:
        self._settings = settings = job.settings
        self._verify, self._users = job.verify, job.users
        self._players = [
            strategy.player(settings.game, settings.max_nodes, settings.seed, stop)
            for strategy in job.strategies
        ]
        self._prover = Prover(settings.game, settings.max_nodes, stop) if job.proves else None
        if not settings.own:
            self._packed(Block(range(1)))

    def play(self, block: Block) -> Rows:
        settings, packed = self._settings, self._packed(block)
        rows = Rows.blank(block.offsets.start, settings, len(block))
        if settings.own:
            rows.columns.update(zip(ORIGINS, block.own["origin"].T.copy(), strict=True))
        if settings.features:
            rows.columns.update(features_of(settings.game, packed["cards"]))
        for index in self._users if block.is_check else range(settings.players):
            try:
                self._play_one(index, block, packed, rows.of(index))
            except Misplay as misplay:
                name = rows.deal_name(misplay.row or 0, settings)
                deal = f"the deal on {name}" if name.startswith("line") else f"deal {name}"
                strategy = (*settings.strategies, "perfect")[index]
                raise misplay.as_error(strategy, deal) from misplay.__cause__
        if self._prover is None or block.is_check:
            return rows
        lost = np.flatnonzero(rows["verdict"][settings.solver] == LOST).tolist()
        unproved = (row for row in lost if not self._prover.prove(self._start(block, row)))
        return replace(rows, unproved=tuple(block.offsets[row] for row in unproved))

    def _play_one(self, index: int, block: Block, packed: Array, games: Rows) -> None:
        player = self._players[index]
        is_scored = self._settings.score and index < len(self._settings.strategies)
        found = player.score(packed) if is_scored else player.play(packed)
        games["circled"][:] = circled = found[0] == CIRCLED
        found[0][circled] = LOST
        for name, values in zip(OUTCOMES, found, strict=False):
            games[name][:] = values
        if self._verify and not block.is_check:
            claims = games["cards"] if is_scored else 52 * (games["verdict"] == WON)
            for row in np.flatnonzero(claims).tolist():
                _replay(player, self._start(block, row), int(claims[row]), row)

    def _packed(self, block: Block) -> Array:
        settings = self._settings
        if settings.own:
            return np.ascontiguousarray(block.own["start"]).view(np.recarray)
        if settings.numbering == "kabale":
            decks = numbered_decks(settings.first + block.offsets.start, len(block))
        else:
            cards = [[CARD_NUMBERS[card] for card in self._deck(at)] for at in block.offsets]
            decks = np.array(cards, np.uint8)
        return deal(settings.game, decks)

    def _deck(self, offset: int) -> list[Card]:
        settings = self._settings
        return NUMBERINGS[settings.numbering].deck(settings.game.name, settings.first + offset)

    def _start(self, block: Block, row: int) -> Position:
        """For the checks. Plain Python shuffles a numbered deal anew."""
        if self._settings.own:
            return next(unpack(self._settings.game, block.own["start"][row : row + 1]))
        return self._settings.game._lay_out(tuple(self._deck(block.offsets[row])))


def _replay(player: Player, start: Position, cards: int, row: int) -> None:
    try:
        end = replay(start, player.line(start, cards))
    except (Misplay, KabaleError) as error:
        fault = error.fault if isinstance(error, Misplay) else error
        raise Misplay(row, f"its game does not replay: {fault}") from error
    if end._score < cards:
        claim = "it won" if cards == 52 else f"it brought {cards} cards home"
        raise Misplay(row, f"{claim}, but not when the game was played again")
