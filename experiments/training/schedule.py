"""Train one net in rounds: play some deals with the present weights, then learn from them.

Nothing but the weights and Adam's averages outlives a round. So a run that is resumed, or that
has more threads, ends with the very same weights.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale import Klondike
from kabale._engine.compiler import prepare
from kabale._engine.memory import Array
from kabale._engine.vectors import WIDTH
from kabale._players.master import configure, flat, set_weights
from kabale._players.options import Kind, PlayerOptions
from kabale._players.simple import WeightsBot
from kabale._players.trained import Trained
from kabale._solving.kernel import Kernel
from kabale._solving.packing import deal, numbered_decks
from kabale._stopping import StopFlag
from training.learning import Learner, study
from training.self_play import MAX_LESSONS, Lesson, Pupil, begin_weakly, practise

FIRST_DEAL = 2**63  # far above every deal that is tuned or measured on
_BLOCKS, _BLOCK_DEALS = 8, 125
ROUND_DEALS = _BLOCKS * _BLOCK_DEALS
_USES = 2  # of each lesson
_ROUNDS_TO_SAVE = 10
_WEAK_PLAYERS: tuple[Kind, ...] = ("greedy", "greedy", "tips", "random")
_WEAK_SHARE, _MAX_WEAK_DECISIONS = 0.25, 48


@dataclass(frozen=True)
class Stage:
    deals: int
    rates: tuple[float, float]
    """The learning rate falls in a line from the first to the second."""
    rivals: int
    plans: int
    branched: int
    batch: int
    """Lessons to a step."""


@dataclass(frozen=True)
class Recipe:
    trained: Trained
    stages: tuple[Stage, ...]
    other_passes: tuple[int, ...] = ()
    """Limits under which one block of each round is played."""
    parent: Trained | None = None
    """Weights to start from, in place of random ones."""

    def rounds(self) -> Iterator[tuple[Stage, float]]:
        """Each round's stage and learning rate."""
        for stage in self.stages:
            rates = np.linspace(*stage.rates, max(stage.deals // ROUND_DEALS, 1))
            yield from ((stage, rate) for rate in rates)


@dataclass(frozen=True)
class Checkpoint:
    file: Path
    seed: int

    def save(self, rounds: int, news: str, **arrays: Any) -> None:
        draft = self.file.with_suffix(".draft.npz")
        np.savez(draft, rounds=rounds, seed=self.seed, **arrays)
        draft.replace(self.file)
        print(f"{self.file.stem}: {rounds * ROUND_DEALS:,} deals, {news}", flush=True)

    def restore(self, **arrays: Any) -> int:
        """Fill in the arrays, and return how many rounds are done."""
        if not self.file.exists():
            return 0
        with np.load(self.file) as saved:
            if saved["seed"] != self.seed:
                raise SystemExit(f"{self.file} was made with --seed {saved['seed']}")
            for name, array in arrays.items():
                array[...] = saved[name]
            return int(saved["rounds"])


class SelfPlay(Kernel):
    title, struct, buffer_words = "self-play", Pupil, 1 << 20

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained.game, StopFlag())
        pupil = self.state
        configure(pupil.thinker, trained)
        pupil.thinker.card_value = trained.counts_cards
        pupil.noise, pupil.trace, pupil.blind_share = 0.05, 0.6, 0.05
        self._weak = [WeightsBot(self.game, PlayerOptions(k), 0, self.stop) for k in _WEAK_PLAYERS]

    def spoil(self, openings: Array, rng: np.random.Generator) -> None:
        """Let a weak player begin some of the games, mostly with a few moves."""
        players = rng.integers(round(len(self._weak) / _WEAK_SHARE), size=len(openings))
        decisions = 1 + rng.integers(1 + rng.integers(_MAX_WEAK_DECISIONS, size=len(openings)))
        for index, weak in enumerate(self._weak):
            weak.call(begin_weakly, openings, np.where(players == index, decisions, 0))


class Training:
    def __init__(self, recipe: Recipe, seed: int, workers: int) -> None:
        self._recipe, self._seed, self._workers = recipe, seed, workers
        self._learner = learner = Learner.new()
        learner.decay, learner.contrast, learner.card_value = 0.03, 5, recipe.trained.counts_cards
        self.weights = flat(learner.net.weights)
        self._averages = np.zeros((2, len(self.weights)), np.float32)
        self._lessons = Lesson.array(ROUND_DEALS * MAX_LESSONS)
        self._idle: SimpleQueue[SelfPlay] = SimpleQueue()
        for _ in range(workers):
            self._idle.put(SelfPlay(recipe.trained))
        if recipe.parent:
            self.weights[:] = recipe.parent.arrays["weights"]
        else:
            randomise(learner.net.weights, np.random.default_rng(seed))

    def run(self, checkpoint: Checkpoint) -> NDArray[np.float32]:
        steps = np.zeros((), np.int64)
        state = {"weights": self.weights, "averages": self._averages, "steps": steps}
        done, rounds = checkpoint.restore(**state), list(self._recipe.rounds())
        self._learner.steps = int(steps)
        for index, (stage, rate) in enumerate(rounds[done:], start=done):
            places, chance = self._play(index, stage)
            error = self._learn(index, places, stage, rate)
            steps[()] = self._learner.steps
            if (index + 1) % _ROUNDS_TO_SAVE == 0 or index + 1 == len(rounds):
                checkpoint.save(index + 1, f"won {chance:.1%}, error {error:.4f}", **state)
        return self.weights

    def _play(self, index: int, stage: Stage) -> tuple[NDArray[np.intp], float]:
        """Fill the lessons. Returns where they are, and the mean chance at which games ended."""
        with ThreadPoolExecutor(self._workers) as pool:
            blocks = list(pool.map(lambda block: self._block(index, block, stage), range(_BLOCKS)))
        places, chances = zip(*blocks, strict=True)
        return np.concatenate(places), sum(chances) / ROUND_DEALS

    def _block(self, index: int, block: int, stage: Stage) -> tuple[NDArray[np.intp], float]:
        traits, self_play = self._recipe.trained.game._traits, self._idle.get()
        pupil, start = self_play.state, block * _BLOCK_DEALS * MAX_LESSONS
        first = (self._seed << 32) + index * ROUND_DEALS + block * _BLOCK_DEALS
        set_weights(pupil.thinker, self.weights)
        for breadth in (pupil.thinker.at_root, pupil.thinker.below_root):
            breadth.plans, breadth.branched, breadth.deepened = stage.plans, stage.branched, 1
        pupil.rivals, pupil.random.state, pupil.chances = stage.rivals, first, 0.0
        passes = dict(enumerate(self._recipe.other_passes)).get(block, traits.passes)
        openings = deal(
            Klondike(traits.draw, passes), numbered_decks(FIRST_DEAL + first, _BLOCK_DEALS)
        )
        self_play.spoil(openings, np.random.default_rng(first))
        size = self_play.call(practise, openings, self._lessons[start:])
        found = start + np.arange(size), float(pupil.chances)
        self._idle.put(self_play)
        return found

    def _learn(self, index: int, places: NDArray[np.intp], stage: Stage, rate: float) -> float:
        """Returns the root mean square error of the chances."""
        learner, rng = self._learner, np.random.default_rng([self._seed, index])
        learner.rate, learner.batch, learner.squared_error = rate, stage.batch, 0.0
        order = np.concatenate([rng.permutation(places) for _ in range(_USES)])
        arrays = self.weights, flat(learner.gradient), *self._averages
        prepare(study, learner, self._lessons, order, arrays, title="the learner")
        study(learner, self._lessons, order, arrays)
        return float((learner.squared_error / len(order)) ** 0.5)


def randomise(weights: Any, rng: np.random.Generator) -> None:
    """Most rows start at zero, so that one which is never picked adds no noise."""
    layers, unit = weights.layers, WIDTH**-0.5
    for part, deviation in (
        (weights.rows[: 13 * 12 * 4], 0.1),  # the first table, by rank
        (layers.of_suit, unit),
        (layers.of_colour, unit / 2),
        (layers.of_whole, unit / 2),
        (layers.top, 1.4 * unit),
        (weights.win_of_top, 0.15),
        (weights.win_of_pooled, 0.2),
        (weights.query_bias, 0.1),
    ):
        part[:] = rng.normal(0, deviation, part.shape)
