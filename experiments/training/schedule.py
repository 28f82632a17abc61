"""Train the net in rounds: play some deals, while learning from those of the round before.

A checkpoint has the weights, Adam's averages, and the net that plays the lessons that come next.
So a run that is resumed, or that has more threads, ends with the very same weights.
"""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import local
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kabale import Klondike
from kabale._engine.compiler import prepare
from kabale._engine.klondike.master.net import FIXED_ONE
from kabale._engine.memory import Array, parts
from kabale._engine.packed import Rules, set_rules
from kabale._engine.vectors import WIDTH
from kabale._players.master import configure, flat
from kabale._players.options import Kind, PlayerOptions
from kabale._players.scoring import WeightsBot
from kabale._solving.kernel import Kernel
from kabale._solving.packing import deal, numbered_decks
from kabale._stopping import StopFlag
from training.learning import GATE_ONE, Learner, study
from training.self_play import MAX_LESSONS, Lesson, Pupil, begin_weakly, practise

FIRST_DEAL = 2**63  # far above every deal that is tuned or measured on
MAIN_RULES = {
    Klondike(3): 14,
    Klondike(1): 5,
    Klondike(3, 3): 7,
    Klondike(1, 3): 4,
    Klondike(1, 1): 2,
}
"""How many blocks of a round each gets. The others have rules that are drawn at random."""
_BLOCKS, _BLOCK_DEALS = 40, 50
ROUND_DEALS = _BLOCKS * _BLOCK_DEALS
_DRAWS = (1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 7, 10)
_PASSES = (None, None, None, None, 1, 2, 2, 2, 3, 3, 4, 5, 7, 9, 9, 12)
_ROUNDS_TO_SAVE, _ROUNDS_TO_KEEP = 20, 200
_WEAK_PLAYERS: tuple[Kind, ...] = ("greedy", "greedy", "tips", "random")
_WEAK_SHARE, _MAX_WEAK_DECISIONS = 0.2, 48
_DIVERGED = 1.25  # times the error at the last checkpoint


@dataclass(frozen=True)
class Stage:
    deals: int
    rates: tuple[float, float]
    """The learning rate falls in a line from the first to the second."""
    rivals: int = 3
    plans: int = 40
    branched: int = 120
    batch: int = 512
    """Lessons to a step."""
    uses: int = 2
    """Of each lesson."""
    depth: int = 1
    """Of the search that plays, and so sets the targets."""
    revives: bool = False
    """Whether a unit that has died gets new inputs."""


def rounds_of(stages: Sequence[Stage]) -> Iterator[tuple[Stage, float]]:
    """Each round's stage and learning rate."""
    for stage in stages:
        rates = np.linspace(*stage.rates, max(stage.deals // ROUND_DEALS, 1))
        yield from ((stage, rate) for rate in rates)


@dataclass(frozen=True)
class Checkpoint:
    file: Path
    seed: int

    def save(self, rounds: int, news: str, **arrays: Any) -> None:
        draft = self.file.with_suffix(".draft.npz")
        np.savez(draft, rounds=rounds, seed=self.seed, **arrays)
        if rounds % _ROUNDS_TO_KEEP == 0:
            self.file.with_suffix(f".{rounds}.npz").write_bytes(draft.read_bytes())
        draft.replace(self.file)
        print(f"{self.file.stem}: round {rounds}, {news}", flush=True)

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

    def __init__(self) -> None:
        super().__init__(Klondike(), StopFlag())
        self.state.noise, self.state.trace, self.state.blind_share = 0.05, 0.6, 0.03
        self._weak = [WeightsBot(self.game, PlayerOptions(k), 0, self.stop) for k in _WEAK_PLAYERS]
        self.round = -1

    def openings(self, game: Klondike, first: int) -> Array:
        """Take on these rules. A weak player begins some of the games, mostly with a few moves."""
        for kernel in (self, *self._weak):
            for rules in parts(kernel.state, Rules):
                set_rules(rules, game._traits)
        openings, rng = (
            deal(game, numbered_decks(FIRST_DEAL + first, _BLOCK_DEALS)),
            np.random.default_rng(first),
        )
        players = rng.integers(round(len(self._weak) / _WEAK_SHARE), size=len(openings))
        decisions = 1 + rng.integers(1 + rng.integers(_MAX_WEAK_DECISIONS, size=len(openings)))
        for index, weak in enumerate(self._weak):
            weak.call(begin_weakly, openings, np.where(players == index, decisions, 0))
        return openings


class Training:
    def __init__(self, stages: Sequence[Stage], seed: int, workers: int) -> None:
        self._rounds, self._seed, self._workers = list(rounds_of(stages)), seed, workers
        self._learner = learner = Learner.new()
        learner.decay, learner.contrast = 0.03, 5
        self._weights = flat(learner.weights)
        self._averages = np.zeros((2, len(self._weights)), np.float32)
        self._lessons = [Lesson.array(ROUND_DEALS * MAX_LESSONS) for _ in range(2)]
        self._thread = local()
        randomise(learner.weights, np.random.default_rng(seed))

    def net(self) -> dict[str, Array]:
        """As the package ships it."""
        weights: Any = self._learner.weights
        rows, gates = np.rint(weights.rows * FIXED_ONE), np.rint(weights.gates * GATE_ONE)
        return {
            "rows": rows.astype(np.int16),
            "gates": gates.astype(np.int16),
            "layers": flat(weights.layers).copy(),
        }

    def run(self, checkpoint: Checkpoint) -> dict[str, Array]:
        steps, error, player = np.zeros((), np.int64), np.full((), np.inf), self.net()
        state = {
            "weights": self._weights,
            "averages": self._averages,
            "steps": steps,
            "error": error,
        }
        done, news = checkpoint.restore(**state, **player), list[Array]()
        self._learner.steps = int(steps)
        with ThreadPoolExecutor(self._workers, initializer=self._start_thread) as pool:
            blocks = self._play(pool, done, player)
            for index in range(done, len(self._rounds)):
                places, chances = zip(*(block.result() for block in blocks), strict=True)
                player = self.net()
                learning = pool.submit(self._learn, index, np.concatenate(places), player)
                blocks = self._play(pool, index + 1, player)
                news.append([*learning.result(), *_by_rules(chances)])
                if (index + 1) % _ROUNDS_TO_SAVE == 0 or index + 1 == len(self._rounds):
                    (common, between, *won), news = np.mean(news, axis=0), []
                    if not common < _DIVERGED * error and index >= _ROUNDS_TO_KEEP:
                        raise SystemExit(
                            f"The error rose from {error:.4f} to {common:.4f}: use a checkpoint."
                        )
                    self._revive(index)
                    steps[()], error[()] = self._learner.steps, common
                    figures = f"errors {common:.4f} {between:.4f}, won " + " ".join(
                        f"{w:.1%}" for w in won
                    )
                    checkpoint.save(index + 1, figures, **state, **player)
        return self.net()

    def _start_thread(self) -> None:
        self._thread.self_play = SelfPlay()

    def _play(
        self, pool: ThreadPoolExecutor, index: int, net: dict[str, Array]
    ) -> list[Future[Any]]:
        blocks = range(_BLOCKS if index < len(self._rounds) else 0)
        return [pool.submit(self._block, index, block, net) for block in blocks]

    def _block(
        self, index: int, block: int, net: dict[str, Array]
    ) -> tuple[NDArray[np.intp], float]:
        """Fill its lessons. Returns where they are, and its games' mean chance at their end."""
        self_play, stage = self._thread.self_play, self._rounds[index][0]
        pupil, start = self_play.state, block * _BLOCK_DEALS * MAX_LESSONS
        first = (self._seed << 32) + index * ROUND_DEALS + block * _BLOCK_DEALS
        if self_play.round != index:
            configure(pupil.thinker, net)
            self_play.round, pupil.rivals, pupil.depth = index, stage.rivals, stage.depth
            for breadth in (pupil.thinker.at_root, pupil.thinker.below_root):
                breadth.plans, breadth.branched = stage.plans, stage.branched
        pupil.random.state, pupil.chances = first, 0.0
        openings = self_play.openings(_rules_of(block, first), first)
        size = self_play.call(practise, openings, self._lessons[index % 2][start:])
        return start + np.arange(size), float(pupil.chances) / _BLOCK_DEALS

    def _learn(self, index: int, places: NDArray[np.intp], net: dict[str, Array]) -> Array:
        """Returns the root mean square errors: that which rivals share, and the rest."""
        learner: Any = self._learner
        (stage, learner.rate), rng = self._rounds[index], np.random.default_rng([self._seed, index])
        learner.batch, learner.random.state, learner.squared_errors[:] = stage.batch, index, 0
        learner.net.rows[:], learner.net.gates[:], flat(learner.net.layers)[:] = net.values()
        order = np.concatenate([rng.permutation(places) for _ in range(stage.uses)])
        arrays = self._weights, flat(learner.gradient), *self._averages
        fixed = flat(learner.net).reshape(-1, WIDTH)
        arguments = (
            learner,
            self._lessons[index % 2],
            order,
            tuple(each.reshape(-1, WIDTH) for each in arrays),
            fixed,
        )
        prepare(study, *arguments, title="the learner")
        study(*arguments)
        return np.sqrt(learner.squared_errors / len(order))

    def _revive(self, index: int) -> None:
        """A dead unit gets inputs that make it fire about half of the time, and no say as yet."""
        learner: Any = self._learner
        layers, rng = learner.weights.layers, np.random.default_rng([self._seed, index, 1])
        (whole, pooled, top), learner.activity[:] = (
            learner.activity / learner.activity.mean(1)[:, None],
            0,
        )
        for unit in np.flatnonzero((pooled < 1e-3) & self._rounds[index][0].revives):
            layers.of_suit[:, unit] = _centred(rng, whole)
            layers.of_colour[:, unit] = layers.of_whole[:, unit] = layers.top[unit] = 0
            layers.mixed_bias[unit] = layers.win_of_pooled[unit] = 0
        for unit in np.flatnonzero((top < 1e-3) & self._rounds[index][0].revives):
            layers.top[:, unit] = _centred(rng, pooled)
            layers.top_bias[unit] = layers.win_of_top[unit] = layers.query[unit] = 0


def _centred(rng: np.random.Generator, mean: Array) -> Array:
    """Random weights whose sum is 0 for the mean input."""
    weights = rng.normal(0, WIDTH**-0.5, WIDTH)
    return weights - mean * (weights @ mean) / (mean @ mean)


def _rules_of(block: int, seed: int) -> Klondike:
    main, rng = (
        [game for game, blocks in MAIN_RULES.items() for _ in range(blocks)],
        random.Random(seed),
    )
    other = Klondike(rng.choice(_DRAWS), rng.choice(_PASSES), worry_back=rng.random() < 0.7)
    return main[block] if block < len(main) else other


def _by_rules(chances: Sequence[float]) -> list[float]:
    groups = np.split(np.array(chances), np.cumsum(list(MAIN_RULES.values())))
    return [float(group.mean()) for group in groups]


def randomise(weights: Any, rng: np.random.Generator) -> None:
    """Most rows start at zero, so that one which is never picked adds no noise."""
    layers, unit = weights.layers, WIDTH**-0.5
    for part, deviation in (
        (weights.rows[: 13 * 12 * 4], 0.1),  # the first table, by rank
        (weights.gates, 0.1),
        (layers.of_suit, unit),
        (layers.of_colour, unit / 2),
        (layers.of_whole, unit / 2),
        (layers.top, 1.4 * unit),
        (layers.win_of_top, 0.15),
        (layers.win_of_pooled, 0.2),
        (layers.query_bias, 0.1),
    ):
        part[:] = rng.normal(0, deviation, part.shape)
