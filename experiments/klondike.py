"""How often Klondike can be won with every card known: by draw, worrying back and passes."""

from kabale import Klondike
from study import Study

study = Study("klondike", __doc__)
for draw in (3, 1, 2, 4, 5, 6, 7):
    free = study.estimate(f"draw {draw}", Klondike(draw), 33 * 10**6 if draw == 3 else 10**5)
    bound = study.estimate(f"draw {draw}, no worrying back", Klondike(draw, None, False), 10**5)
    study.difference(f"worrying back at draw {draw}", free, bound)
for draw in (3, 1):
    for passes in (3, 2, 1):
        study.estimate(f"draw {draw}, passes {passes}", Klondike(draw, passes), 10**5)
