"""Train Klondike's two nets or Scorpion's marks, by self-play. See docs/internals/training.md.

A training that is stopped goes on from the checkpoint in its folder.
"""

import argparse
import os
import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from kabale._engine.memory import Array
from kabale._players.trained import FOLDER, MARKS, Trained
from study import ROOT
from training import scorpion
from training.checkpoints import Checkpoint

Files = dict[Trained, dict[str, Array]]


def train_klondike(options: argparse.Namespace, checkpoint: Checkpoint) -> Files:
    if not find_spec("jax"):
        raise SystemExit("Klondike's nets need JAX, which `uv sync --group train` installs")
    from training.klondike.schedule import Size, train

    return train(Size(options.steps, options.batch, options.threads), checkpoint)


def train_scorpion(options: argparse.Namespace, checkpoint: Checkpoint) -> Files:
    return {MARKS: {"weights": scorpion.train(options.rounds, checkpoint)}}


def at_least(lowest: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if not lowest <= int(text) < 2**31:
            raise argparse.ArgumentTypeError(f"{text} is not from {lowest} to {2**31 - 1}")
        return int(text)

    return integer


def parse_options() -> argparse.Namespace:
    both = argparse.ArgumentParser(add_help=False)
    both.add_argument("--out", type=Path, help="its folder (default: runs/training/GAME)")
    both.add_argument("--start", type=Path, help="begin with the weights of this checkpoint")
    both.add_argument("--seed", type=at_least(0), default=1)
    both.add_argument("--ship", action="store_true", help="also write over the package's weights")

    parser = argparse.ArgumentParser(description=__doc__)
    games = parser.add_subparsers(dest="game", required=True)
    nets = games.add_parser("klondike", parents=[both], help="the judge and the small net")
    nets.add_argument("--steps", type=at_least(0), default=45_000)
    nets.add_argument("--batch", type=at_least(1), default=4096, help="plans a step")
    nets.add_argument("--threads", type=at_least(1), default=2 * (os.cpu_count() or 1))
    nets.set_defaults(train=train_klondike)
    marks = games.add_parser("scorpion", parents=[both], help="the weights of a plan's marks")
    marks.add_argument("--rounds", type=at_least(0), default=60)
    marks.set_defaults(train=train_scorpion)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    folder = options.out or ROOT / "runs/training" / options.game
    if folder.resolve() == FOLDER.resolve():
        raise SystemExit("--out names the package's own folder: only --ship writes there")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"cannot make the folder {folder}: {error.strerror}") from None
    checkpoint = Checkpoint(folder / "checkpoint.npz", options.seed, options.start)
    for shipped, arrays in options.train(options, checkpoint).items():
        file = folder / shipped.file.name
        np.savez_compressed(file, **arrays)
        print(f"Wrote {file}")
        if options.ship:
            shutil.copyfile(file, shipped.file)
            print(f"Wrote {shipped.file}")


if __name__ == "__main__":
    main()
