"""How often the master wins, under the rules that it was trained for and under others.

Under the Vegas rules it also counts the cards that come home.
"""

from kabale import Game, Klondike, Scorpion
from kabale._players.trained import expert_is_better
from study import Study

FIRST = 1_000_000_000  # no player was trained or tuned on these deals
VEGAS = {"draw 3, passes 3": Klondike(3, 3), "draw 1, passes 1": Klondike(1, 1)}
RULES: dict[str, tuple[Game, int, int]] = {  # the rules, the master's deals and the expert's
    "draw 3": (Klondike(), 100_000, 500),
    "4x3": (Scorpion(), 100_000, 10_000),
    "draw 1": (Klondike(draw=1), 3000, 400),
    "draw 3, passes 3": (VEGAS["draw 3, passes 3"], 10_000, 1000),
    "draw 1, passes 1": (VEGAS["draw 1, passes 1"], 10_000, 1500),
    "draw 2": (Klondike(draw=2), 100, 100),
    "draw 5": (Klondike(draw=5), 200, 200),
    "draw 3, no worrying back": (Klondike(worry_back=False), 100, 100),
    "draw 1, passes 3": (Klondike(draw=1, passes=3), 600, 300),
}
NET = "master:depth=2"  # where the expert would stand in for it

study = Study("master", __doc__)
for label, (game, deals, expert_deals) in RULES.items():
    counts = {"master": deals, "expert": expert_deals}
    counts |= {"perfect": deals} if label in ("draw 3", "4x3") else {}
    counts |= {"master:depth=1": deals} if label == "draw 3" else {}
    counts |= {"tips": 100_000, "perfect": 3000} if label in VEGAS else {}
    results = {
        name: study.estimate(
            f"{label} {name}",
            game,
            count,
            quick_deals=1,
            strategy=NET if name == "master" and expert_is_better(game) else name,
            first=FIRST,
            score=label in VEGAS and name != "expert",
        )
        for name, count in counts.items()
    }
    for weaker, stronger in (("expert", "master"), ("master", "perfect")):
        if stronger in results:
            study.difference(
                f"{label} {stronger} over {weaker}", results[stronger], results[weaker]
            )
