"""The most that anyone can win without peeking. It takes five core-hours.

A set of rules is given the ceiling of its highest effort, whether or not that is the lowest.
"""

from kabale import Klondike, Scorpion
from study import Study

FIRST = 1_000_000
DEALS_BY_EFFORT = {
    "Klondike, draw 3": (Klondike(), {4: 60, 0: 400_000, 1: 1500, 2: 200}),
    "Scorpion": (Scorpion(), {4: 320, 0: 1_000_000, 1: 1000, 2: 200}),
    "Klondike, draw 1": (Klondike(draw=1), {3: 240, 0: 100_000, 1: 300}),
    "Klondike, draw 3, 3 passes": (Klondike(passes=3), {1: 200}),
    "Klondike, draw 1, 3 passes": (Klondike(draw=1, passes=3), {1: 200}),
    "Klondike, draw 1, 1 pass": (Klondike(draw=1, passes=1), {1: 200}),
    "Scorpion, 3x4": (Scorpion(hidden=(3, 4)), {1: 1000}),
    "Scorpion, 3x3": (Scorpion(hidden=(3, 3)), {1: 1000}),
    "Scorpion, stuck": (Scorpion(reserve="stuck"), {1: 1000}),
}

study = Study("ceiling", __doc__)
for name, (game, runs) in DEALS_BY_EFFORT.items():
    for effort, deals in runs.items():
        study.ceiling(f"{name}, effort {effort}", game, effort, deals, FIRST)
