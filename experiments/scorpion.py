"""How often Scorpion can be won with every card known, under each rule on which books differ."""

from kabale import Scorpion
from study import Study

study = Study("scorpion", __doc__)
default = study.estimate("4x3 anytime", Scorpion(), 10**9)
for columns, rows in ((4, 3), (3, 4), (3, 3), (0, 0)):
    name, hidden = f"{columns}x{rows}", (columns, rows)
    is_default = Scorpion(hidden) == default.game
    anytime = default if is_default else study.estimate(f"{name} anytime", Scorpion(hidden), 10**6)
    stuck = study.estimate(f"{name} stuck", Scorpion(hidden, reserve="stuck"), 10**6)
    study.difference(f"choosing the reserve's moment at {name}", anytime, stuck)
kept = study.estimate("4x3 anytime, keep suits", Scorpion(keep_suits=True), 10**6)
study.difference("removing finished suits", default, kept)
