"""What a player who does not peek can expect, and what each tip is worth."""

from itertools import pairwise

from kabale import Klondike, Scorpion
from study import Study

FIRST = 1_000_000_000  # no player was tuned on these deals
TIPS = {
    "klondike": "aces-first reveal-first deepest-first useful-stock even-foundations king-ready "
    "back-of-stock worry-back",
    "scorpion": "reveal-first build-from-kings keep-king-columns save-reserve look-ahead",
}

study = Study("strategies", __doc__)
for game, expert_deals in ((Scorpion(), 10_000), (Klondike(), 1500)):
    ladder = {}
    for strategy in ("random", "greedy", "tips", "expert", "perfect"):
        is_slow = strategy in ("expert", "perfect")
        ladder[strategy] = study.estimate(
            f"{game.name} {strategy}",
            game,
            expert_deals if is_slow else 10**6,
            quick_deals=2 if is_slow else 100,
            strategy=strategy,
            first=FIRST,
        )
    for weaker, stronger in pairwise(ladder):
        study.difference(f"{game.name} {stronger} over {weaker}", ladder[stronger], ladder[weaker])
    for tip in TIPS[game.name].split():
        strategy = f"tips:no-{tip}"
        without = study.estimate(
            f"{game.name} {strategy}", game, 10**6, strategy=strategy, first=FIRST
        )
        study.difference(f"{game.name} tip {tip}", ladder["tips"], without)
