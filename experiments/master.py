"""How often the master wins, under the rules that it was trained for and under others."""

from kabale import Game, Klondike, Scorpion
from study import Study

FIRST = 1_000_000_000  # no player was trained or tuned on these deals
RULES: dict[str, tuple[Game, int, int]] = {  # the rules, the master's deals and the expert's
    "draw 1": (Klondike(draw=1), 3000, 400),
    "draw 3, passes 3": (Klondike(passes=3), 3000, 800),
    "draw 1, passes 1": (Klondike(draw=1, passes=1), 10_000, 3000),
    "draw 3": (Klondike(), 100_000, 1000),
    "draw 2": (Klondike(draw=2), 150, 150),
    "draw 5": (Klondike(draw=5), 300, 300),
    "draw 3, no worrying back": (Klondike(worry_back=False), 150, 150),
    "draw 1, passes 3": (Klondike(draw=1, passes=3), 150, 150),
    "4x3": (Scorpion(), 30_000, 10_000),
}

study = Study("master", __doc__)
for label, (game, deals, expert_deals) in RULES.items():
    counts = {"master": deals, "expert": expert_deals}
    counts |= {"perfect": deals} if label in ("draw 3", "4x3") else {}
    counts |= {"master:depth=1": deals} if label == "draw 3" else {}
    counts |= dict.fromkeys(["greedy", "tips"], 10**5) if game.rules.get("passes") else {}
    results = {
        name: study.estimate(
            f"{label} {name}", game, count, quick_deals=1, strategy=name, first=FIRST
        )
        for name, count in counts.items()
    }
    for weaker, stronger in (("expert", "master"), ("master", "perfect")):
        if stronger in results:
            study.difference(
                f"{label} {stronger} over {weaker}", results[stronger], results[weaker]
            )
