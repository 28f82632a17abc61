"""Threads play, while one GPU judges their plans and learns from their lessons."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import jax
import numpy as np

from kabale._engine.memory import Array
from kabale._players.trained import JUDGE, NET, Trained
from training.checkpoints import Checkpoint
from training.klondike import files, judge
from training.klondike.cards import Weights
from training.klondike.learner import Errors, Learner, Nets, fresh_nets, learn
from training.klondike.self_play import FEWEST_SLOTS, SelfPlay, mixture, variants_of
from training.klondike.store import Store

_RATE = 0.002
_LAST_RATE = _RATE / 100
_STEADY = 0.2  # the share of the steps before the rate begins to fall

# In steps.
_WARM_UP = 300
_NEW_PLAYERS_EVERY = 25
_CHECKPOINT_EVERY = 1000


class Size(NamedTuple):
    steps: int
    batch: int  # plans of a step; a thread has half as many judged at once
    threads: int


class Players(NamedTuple):
    """The nets, in the forms that self-play needs."""

    judge: Weights
    small_net: dict[str, Array]

    @classmethod
    def of(cls, nets: Nets) -> "Players":
        return cls(jax.device_put(nets["judge"]), files.shipped_small_net(nets["small"]))


def train(size: Size, checkpoint: Checkpoint) -> dict[Trained, Weights]:
    """Go on from the checkpoint if there is one. Returns the arrays of each shipped file."""
    if size.batch < 2 * FEWEST_SLOTS:
        raise SystemExit(f"a batch must have at least {2 * FEWEST_SLOTS} plans")
    nets = fresh_nets(np.random.default_rng(checkpoint.seed))
    done = checkpoint.restore(**files.named(nets))
    if done < size.steps:
        nets = _Training(nets, size, checkpoint, done).run()
    return {NET: files.shipped_small_net(nets["small"]), JUDGE: files.shipped_judge(nets["judge"])}


def rate_at(step: int, first: int, last: int) -> float:
    """A checkpoint has no running means, so the rate warms up from whichever step is first."""
    warmth = min((step - first + 1) / _WARM_UP, 1)
    return warmth * float(np.interp(step / last, [_STEADY, 1], [_RATE, _LAST_RATE]))


class _Training:
    def __init__(self, nets: Nets, size: Size, checkpoint: Checkpoint, done: int) -> None:
        rng = np.random.default_rng([checkpoint.seed, done])
        variants = variants_of(mixture(checkpoint.seed))
        seeds = rng.integers(2**63, size=size.threads)
        self._threads = [SelfPlay(variants, size.batch // 2, seed) for seed in seeds]
        self._store = Store(size.batch, rng)
        self._learner = Learner.of(nets)
        self._players = Players.of(nets)
        self._checkpoint = checkpoint
        self._steps = range(done + 1, size.steps + 1)
        self._tallied = self._tallies()

    def run(self) -> Nets:
        with ThreadPoolExecutor(len(self._threads)) as pool:
            try:
                playing = [pool.submit(self._play, each) for each in self._threads]
                self._learn()
            finally:
                self._store.close()
        for each in playing:
            each.result()  # one that has failed has ended the training
        return self._learner.average

    def _play(self, games: SelfPlay) -> None:
        players = None
        try:
            while not self._store.is_closed:
                if players is not self._players:
                    players = self._players
                    games.use(players.small_net)
                chances, means = judge.chances(players.judge, games.list_plans())
                self._store.add(games.choose(chances, means))
        finally:
            self._store.close()

    def _learn(self) -> None:
        errors: list[Errors] = []
        for step, batch in zip(self._steps, self._store.batches(), strict=False):
            rate = rate_at(step, self._steps[0], self._steps[-1])
            self._learner, latest = learn(self._learner, batch, rate)
            jax.block_until_ready(errors[-1:])  # or steps would queue up before the players' work
            errors.append(latest)
            if step % _NEW_PLAYERS_EVERY == 0:
                self._players = Players.of(self._learner.average)
            if step % _CHECKPOINT_EVERY == 0 or step == self._steps[-1]:
                self._checkpoint.save(step, **files.named(self._learner.average))
                print(f"Step {step}: {self._news(errors)}", flush=True)
                errors = []

    def _tallies(self) -> Array:
        """The games and the wins so far, under each of the main rules and under the rest."""
        return sum(np.array([each.tallies.games, each.tallies.won]) for each in self._threads)

    def _news(self, errors: list[Errors]) -> str:
        tallies = self._tallies()
        games, won = tallies - self._tallied
        self._tallied = tallies
        sizes = " ".join(f"{each:.4f}" for each in np.mean(jax.device_get(errors), 0) ** 0.5)
        rates = " ".join(f"{w / n:.1%}" if n else "-" for w, n in zip(won, games, strict=True))
        return f"errors {sizes}, {games.sum():.0f} games, won {rates}"
