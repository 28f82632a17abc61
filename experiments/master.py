"""How often the master wins, on the test deals and those that follow them.

Under the Vegas rules it also counts the cards that come home. It takes about eight core-hours.
"""

from kabale import Game, Klondike, Scorpion
from study import TEST_DEALS, Study

VEGAS = {"draw 3, passes 3": Klondike(3, 3), "draw 1, passes 1": Klondike(1, 1)}
RULES: dict[str, tuple[Game, int]] = {
    "draw 3": (Klondike(), 100_000),
    "4x3": (Scorpion(), 100_000),
    "draw 1": (Klondike(draw=1), 30_000),
    "draw 3, passes 3": (VEGAS["draw 3, passes 3"], 30_000),
    "draw 1, passes 3": (Klondike(draw=1, passes=3), 15_000),
    "draw 1, passes 1": (VEGAS["draw 1, passes 1"], 50_000),
    "draw 3, no worrying back": (Klondike(worry_back=False), 5000),
}

study = Study("master", __doc__)
for label, (game, deals) in RULES.items():
    counts = {"master": deals, "tips": deals, "perfect": 3000 if label in VEGAS else deals}
    counts |= {"master:depth=1": deals} if label in ("draw 3", "4x3") else {}
    for name, count in counts.items():
        options = {"strategy": name, "first": TEST_DEALS.start, "score": label in VEGAS}
        study.estimate(f"{label} {name}", game, count, quick_deals=1, **options)
