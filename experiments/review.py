"""Where simple strategies lose their points. It takes ten core-minutes.

The costs add up if the mean cost of a game is what the reviewing player wins more.
"""

from kabale import Klondike, Scorpion
from study import Study

FIRST = 1_500_000_000  # nothing was tuned on these deals
REVIEWER = "master:depth=1"
PLAYED = 5000  # a result is noisier than a cost, and takes less time
REVIEWED = {
    "Klondike, draw 3": (Klondike(), 1500),
    "Klondike, draw 1": (Klondike(draw=1), 700),
    "Klondike, draw 3, 3 passes": (Klondike(passes=3), 1000),
    "Scorpion": (Scorpion(), 600),
}

study = Study("review", __doc__)
for name, (game, deals) in REVIEWED.items():
    best = study.estimate(f"{name}, reviewer", game, PLAYED, strategy=REVIEWER, first=FIRST)
    for strategy in ("tips", "greedy", "random"):
        label = f"{name}, {strategy}"
        study.review(label, game, deals, strategy, FIRST)
        played = study.estimate(f"{label}, played", game, PLAYED, strategy=strategy, first=FIRST)
        study.difference(label, best, played)
