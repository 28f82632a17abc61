"""What Vegas play pays: $5 for each card on a foundation, less $52 for the deck."""

from itertools import pairwise

from kabale import Klondike
from study import Study

FIRST = 1_300_000_000  # no player was trained or tuned on these deals
RULES = {"draw 3, three passes": Klondike(3, 3), "draw 1, one pass": Klondike(1, 1)}
DEALS = {"tips": 100_000, "master": 20_000, "perfect": 5000}

study = Study("vegas", __doc__)
for label, game in RULES.items():
    results = {
        name: study.estimate(
            f"{label} {name}", game, deals, quick_deals=2, strategy=name, first=FIRST, score=True
        )
        for name, deals in DEALS.items()
    }
    for weaker, stronger in pairwise(results):
        study.difference(f"{label} {stronger} over {weaker}", results[stronger], results[weaker])
