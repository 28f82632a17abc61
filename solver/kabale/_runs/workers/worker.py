"""Cut a job into blocks of deals, and turn a block into rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kabale._errors import KabaleError
from kabale._losses.proofs import Prover
from kabale._players.protocol import LOST, WON, Misplay
from kabale._rules.cards import CARD_NUMBERS
from kabale._rules.deals.numberings import NUMBERINGS
from kabale._rules.game import Position, replay
from kabale._runs.results.rows import Rows
from kabale._runs.spec import Job

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._solving.packing import Decks

Block = range
"""Consecutive deals, as offsets from the run's first deal."""

# Guesses at the time that a deal takes. They set the size of blocks and nothing else.
_SECONDS_TO_VERIFY = 2e-3
_SECONDS_TO_PROVE = 1e-2
_SECONDS_TO_SHUFFLE_IN_PYTHON = 1e-4
_DEARER_TO_SCORE = 5
_FEWEST_BLOCKS = 64


def holds_gil(job: Job) -> bool:
    in_python = job.verify or job.settings.numbering != "kabale"
    return in_python or any(strategy.holds_gil for strategy in job.strategies)


def blocks_of(job: Job, start: int, stop: int, seconds: float) -> Iterator[Block]:
    """Cut these deals into blocks of about so many seconds, or less if they would be few."""
    cost = sum(strategy.seconds_a_deal(job.settings.game) for strategy in job.strategies)
    cost *= _DEARER_TO_SCORE if job.settings.score else 1
    cost += _SECONDS_TO_VERIFY * job.verify + _SECONDS_TO_PROVE * job.proves
    cost += _SECONDS_TO_SHUFFLE_IN_PYTHON * (job.settings.numbering != "kabale")
    size = max(1, min(int(seconds / cost), (stop - start) // _FEWEST_BLOCKS))
    return (range(at, min(at + size, stop)) for at in range(start, stop, size))


class Worker:
    """The players of one thread. Making one loads or compiles all that it will need."""

    def __init__(self, job: Job, stop: StopFlag) -> None:
        self._settings = settings = job.settings
        self._verify = job.verify
        self._numbering = NUMBERINGS[settings.numbering]
        self._names = [strategy.name for strategy in job.strategies]
        self._players = [
            strategy.player(settings.game, settings.max_nodes, settings.seed, stop)
            for strategy in job.strategies
        ]
        self._prover = Prover(settings.game, settings.max_nodes, stop) if job.proves else None
        self._decks(range(1))

    def play(self, block: Block) -> Rows:
        decks = self._decks(block)
        rows, settings = Rows.blank(block.start, self._settings, len(block)), self._settings
        for track, player in enumerate(self._players):
            is_scored = settings.score and track < len(settings.strategies)
            try:
                found = player.score(decks) if is_scored else player.play(decks)
            except Misplay as misplay:
                raise self._failure(track, block[misplay.row], misplay.fault) from misplay.__cause__
            for column, values in zip(rows.columns.values(), found, strict=False):
                column[track] = values
            if self._verify:
                claims = rows.scores[0, track] if is_scored else 52 * (found[0] == WON)
                for row in np.flatnonzero(claims).tolist():
                    self._replay(track, block[row], int(claims[row]))
        if self._prover is None:
            return rows
        lost = (block[row] for row in np.flatnonzero(rows.verdicts[settings.solver] == LOST))
        unproved = (offset for offset in lost if not self._prover.prove(self._opening(offset)))
        return replace(rows, unproved=tuple(unproved))

    def _decks(self, block: Block) -> Decks:
        from kabale._solving.packing import numbered_decks

        first, game = self._settings.first, self._settings.game
        if self._numbering.name == "kabale":
            return numbered_decks(first + block.start, len(block))
        decks = (self._numbering.deck(game.name, first + offset) for offset in block)
        return np.array([[CARD_NUMBERS[card] for card in deck] for deck in decks], np.uint8)

    def _opening(self, offset: int) -> Position:
        """For the checks, with cards that plain Python has shuffled anew."""
        game = self._settings.game
        return game._lay_out(tuple(self._numbering.deck(game.name, self._settings.first + offset)))

    def _replay(self, track: int, offset: int, cards: int) -> None:
        opening = self._opening(offset)
        try:
            end = replay(opening, self._players[track].line(opening, cards))
        except (Misplay, KabaleError) as error:
            fault = error.fault if isinstance(error, Misplay) else error
            raise self._failure(track, offset, f"its game does not replay: {fault}") from error
        if end._score < cards:
            claim = "it won" if cards == 52 else f"it brought {cards} cards home"
            raise self._failure(track, offset, f"{claim}, but not when the game was played again")

    def _failure(self, track: int, offset: int, fault: str) -> KabaleError:
        deal = self._settings.deal_name(offset)
        return KabaleError(f"the strategy {self._names[track]} failed in deal {deal}, {fault}")
