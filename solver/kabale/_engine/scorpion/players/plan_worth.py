"""What a sample that can still be won is worth after a plan, to a player who cannot see it.

The solver wins a sample with every card known, and so gives a plan no credit for what it shows or
for the room that it leaves. The master corrects for that by weights on a few *marks* of the plan.
The expert's weights are all 0.
"""

import math

from kabale._engine.bits import count
from kabale._engine.compiler import kernel
from kabale._engine.klondike.cards import KINGS
from kabale._engine.memory import Floats
from kabale._engine.packed import COLUMNS
from kabale._engine.scorpion.players.plans import ROOT, Planner, length_of
from kabale._engine.table.moves import masks_of, movable

MARKS = (
    "moves",
    "deals the reserve",
    "cards face down, if it deals the reserve",
    "spaces",
    "cards that can move",
    "columns with face-down cards",
    "cards left under the one that shows",
    "columns that a king heads",
)

_CUT_SHORT = 0.9  # the worth of a plan that shows nothing, and so has risked nothing


@kernel
def plan_worth(planner: Planner, step: int, weights: Floats) -> float:
    before, after = planner.tables[ROOT], planner.tables[step]
    masks, deals = masks_of(planner.rules, after), int(before.left != after.left)
    covered = depth = 0
    for column in range(COLUMNS):
        covered += after.face_down[column] > 0
        depth += after.face_down[column] * (before.face_down[column] - after.face_down[column])
    moves, can_move = length_of(planner, step), count(movable(planner.rules, masks))
    kings = count(masks.bottoms & KINGS)
    marks = moves, deals, deals * masks.face_down, masks.spaces, can_move, covered, depth, kings
    total = 0.0
    for index in range(len(marks)):
        total += weights[index] * marks[index]
    return math.exp(total) * (1.0 if planner.shows[step] else _CUT_SHORT)
