"""What the coach wins, with its full sight and with a person's, and what each rule is worth.

Its points were chosen on deals from 6,000,000,000.
"""

from coach_tables import COACHED, SIGHTS
from kabale._players.coach_rules import card_for
from study import Study

FIRST = 1_001_000_000
DEALS = {"draw 3": 30_000, "draw 1": 20_000, "three passes": 100_000, "scorpion": 50_000}

study = Study("advice", __doc__)
for label, game in COACHED.items():
    without = [f"coach:no-{rule.name}" for rule in card_for(game).rules]
    names = "coach", "tips", *(f"coach:sees={sight}" for sight in SIGHTS), *without
    runs = {
        name: study.estimate(f"{label} {name}", game, DEALS[label], strategy=name, first=FIRST)
        for name in names
    }
    for name in ("tips", *without):
        study.difference(f"{label} over {name}", runs["coach"], runs[name])
