"""How often the master wins, on the test deals and those that follow them.

In Klondike a rate is the mean of the results less their luck: see training/luck.py. This also
writes the test deals for agents. It takes about half an hour of one core.
"""

import hashlib
import time
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import kabale
from kabale import Game, Klondike, Scorpion
from kabale._engine.memory import Array
from kabale._players.bot import Bot
from kabale._players.built_in import BuiltIn, bot_for
from kabale._players.options import PlayerOptions
from kabale._players.threads import threads
from kabale._solving.packing import deal, numbered_decks
from kabale._statistics import student
from study import Study
from training.luck import cards_and_luck

FIRST = 1_000_000_000  # no player was trained or tuned on these deals
TEST_DEALS = 10_000
RULES = {
    "draw 3": (Klondike(), 14_000),
    "draw 1": (Klondike(draw=1), 10_000),
    "draw 3, passes 3": (Klondike(draw=3, passes=3), 6000),
    "draw 1, passes 3": (Klondike(draw=1, passes=3), 2500),
    "draw 1, passes 1": (Klondike(draw=1, passes=1), 4000),
}
VEGAS = ("draw 3, passes 3", "draw 1, passes 1")
DEEPEST_DEALS = 1500
SCORPION_DEALS = 10_000
_BLOCK = 250  # deals that are kept together
_CARDS_OF_A_WIN = 45  # about so many more than a loss has; any figure keeps the mean

study = Study("master", __doc__)


class Games(NamedTuple):
    cards: Array
    luck: Array
    seconds: float

    @property
    def wins_less_luck(self) -> Array:
        return (self.cards == 52) - self.luck


def played(game: Klondike, depth: int, deals: int) -> Games:
    size = 1 if study.is_quick else _BLOCK
    firsts = range(FIRST, FIRST + (2 if study.is_quick else deals), size)
    master = partial(bot_for, game, PlayerOptions("master", depth=depth), 0)
    with threads(study.workers, master) as for_each:
        blocks = list(for_each(partial(_block, size=size), firsts))
    cards, luck, seconds = zip(*blocks, strict=True)
    return Games(np.concatenate(cards), np.concatenate(luck), float(sum(seconds)))


def _block(master: Bot, first: int, size: int) -> Games:
    source = BuiltIn("master", "").source(master.game)
    name = repr((master.game, master.options.depth, first, source))
    file = study.folder / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.npz"
    if not file.exists():
        start = time.thread_time()
        cards, luck = cards_and_luck(master, deal(master.game, numbered_decks(first, size)))
        draft = file.with_suffix(".draft.npz")
        draft.parent.mkdir(parents=True, exist_ok=True)
        np.savez(draft, cards=cards, luck=luck, seconds=time.thread_time() - start)
        draft.replace(file)
    with np.load(file) as kept:
        return Games(kept["cards"], kept["luck"], float(kept["seconds"]))


def interval_of(figures: Array) -> list[float]:
    return list(student(float(figures.sum()), float((figures**2).sum()), len(figures)))


def record(label: str, game: Klondike, strategy: str, games: Games) -> None:
    row: dict[str, Any] = {
        "strategy": strategy,
        "first": FIRST,
        "deals": len(games.cards),
        "won": int((games.cards == 52).sum()),
        "unknown": 0,
        "rate": float(games.wins_less_luck.mean()),
        "interval": interval_of(games.wins_less_luck),
        "seconds": round(games.seconds, 1),
    }
    if label in VEGAS:
        cards = games.cards - _CARDS_OF_A_WIN * games.luck
        row["mean_cards"] = float(cards.mean())
        row["cards_interval"] = interval_of(cards)
        row["vegas"] = 5 * row["mean_cards"] - 52
        row["vegas_interval"] = [5 * end - 52 for end in row["cards_interval"]]
    study.record(f"{label} {strategy}", game, row)


def record_gain(label: str, better: Games, other: Games) -> None:
    deals = min(len(better.cards), len(other.cards))
    gains = better.wins_less_luck[:deals] - other.wins_less_luck[:deals]
    row = {"deals": deals, "difference": float(gains.mean()), "interval": interval_of(gains)}
    study.record_difference(label, row)


def write_test_deals(name: str, game: Game, master_won: Array) -> None:
    deals = min(len(master_won), TEST_DEALS)
    solver, tips = (
        kabale.estimate(game, deals, strategy=strategy, first=FIRST, progress=False).to_pandas()
        for strategy in ("perfect", "tips")
    )
    rows = pd.DataFrame(
        {
            "deal": solver["deal"],
            "verdict": solver["verdict"],
            "tips": tips["verdict"],
            "master": np.where(master_won[:deals], "won", "lost"),
        }
    )
    file = study.results / f"test-deals/{name}.csv"
    file.parent.mkdir(parents=True, exist_ok=True)
    rows.to_csv(file, index=False)


for label, (game, deals) in RULES.items():
    default = played(game, 2, deals)
    record(label, game, "master", default)
    is_vegas = label in VEGAS
    study.estimate(f"{label} tips", game, 100_000, strategy="tips", first=FIRST, score=is_vegas)
    if is_vegas:
        study.estimate(f"{label} perfect", game, 3000, quick_deals=1, first=FIRST, score=True)
    if game.passes is None:
        write_test_deals(f"klondike-draw{game.draw}", game, default.cards == 52)
    if game == Klondike():
        study.estimate(f"{label} perfect", game, deals, first=FIRST)
        for depth, count in (1, deals), (3, DEEPEST_DEALS):
            other = played(game, depth, count)
            record(label, game, f"master:depth={depth}", other)
            record_gain(f"{label} master:depth={depth} over master", other, default)

scorpion = {
    name: study.estimate(
        f"4x3 {name}", Scorpion(), SCORPION_DEALS, quick_deals=2, strategy=name, first=FIRST
    )
    for name in ("master", "perfect")
}
write_test_deals("scorpion", Scorpion(), scorpion["master"].to_pandas()["verdict"] == "won")
