"""What a sample that can still be won is worth after a plan, to a player who cannot see it.

The solver wins a sample with every card known, and so gives a plan no credit for what it shows or
for the room that it leaves. The master corrects for that by weights on a few *marks* of the plan.
The expert's weights are all 0.
"""

import math

from kabale._engine.bits import count
from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Floats
from kabale._engine.packed import COLUMNS
from kabale._engine.scorpion.players.board import is_headed_by_king, movable_cards
from kabale._engine.scorpion.players.plans import ROOT, Planner, board_after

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
    before, after = board_after(planner, ROOT), board_after(planner, step)
    deals = int(before.has_reserve and not after.has_reserve)
    face_down = covered = spaces = depth = kings = 0
    for column in range(COLUMNS):
        face_down += after.face_down[column]
        covered += after.face_down[column] > 0
        spaces += after.heights[column] == 0
        kings += is_headed_by_king(after, column)
        depth += after.face_down[column] * (before.face_down[column] - after.face_down[column])
    moves, movable = _length(planner, step), count(movable_cards(after))
    marks = moves, deals, deals * face_down, spaces, movable, covered, depth, kings
    total = 0.0
    for index in range(len(marks)):
        total += weights[index] * marks[index]
    return math.exp(total) * (1.0 if planner.shows[step] else _CUT_SHORT)


@inlined
def _length(planner: Planner, step: int) -> int:
    length = 0
    while step != ROOT:
        length, step = length + 1, planner.parents[step]
    return length
