"""A tree of the ways to get from a position to the next unseen card.

Until a card shows, the player learns nothing, so all the moves up to then are one decision.
Each move makes one card loose, and leads to a *node*. A *plan* is a node whose move shows
a card: a head leaves a face-down card, or the stock is turned.
"""

from typing import Annotated

from kabale._engine.bits import count
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.line import Line
from kabale._engine.klondike.moves import with_safe_cards_up
from kabale._engine.klondike.view import Talon, View
from kabale._engine.memory import Ints, Struct

MAX_PLAN_NODES = 8192


class PlanNode(Struct):
    """A view, and the move that led to it."""

    loose: int
    heads: int
    spaces: int
    column_code: int
    cards_down: int
    left: int
    waste_size: int
    redeals: int
    unseen: int

    card: int  # that came loose; 0 for a turn of the stock
    previous: int  # the node before; -1 at the start
    depth: int
    is_plan: bool
    is_branched: bool  # its moves have been listed


class Plans(Struct):
    nodes: Annotated[list[PlanNode], MAX_PLAN_NODES]
    size: int
    ends: Annotated[Ints, MAX_PLAN_NODES]  # the nodes that are plans
    total: int


@inlined
def view_at(at: PlanNode) -> View:
    talon = Talon(at.left, at.waste_size, at.redeals, at.unseen)
    return View(Board(at.loose, at.heads, at.spaces, at.column_code), at.cards_down, talon)


@inlined
def add_node(plans: Plans, view: View, card: int, previous: int, is_plan: bool) -> None:
    at = plans.nodes[plans.size]
    route(at, view, card, previous)
    at.is_branched = False
    at.is_plan = is_plan
    at.depth = plans.nodes[previous].depth + 1 if previous >= 0 else 0
    if is_plan:
        plans.ends[plans.total] = plans.size
        plans.total += 1
    plans.size += 1


@inlined
def route(at: PlanNode, view: View, card: int, previous: int) -> None:
    at.loose, at.heads, at.spaces, at.column_code = view.board
    at.left, at.waste_size, at.redeals, at.unseen = view.talon
    at.cards_down = view.cards_down
    at.card = card
    at.previous = previous


@inlined
def follow_plan(line: Line, plans: Plans, end: int) -> bool:
    """Set the line's order of cards and its goal. Returns whether the plan ends with a turn."""
    at = plans.nodes[end]
    turns = at.is_plan and at.card == 0
    # If no card comes loose, the arrangement as it lies is as good as any that it can become.
    is_idle = not at.card and at.loose == plans.nodes[0].loose
    line.goal = (
        0 if is_idle else with_safe_cards_up(at.loose | at.card, at.cards_down, 0).cards_down
    )
    line.card_due[:] = 0  # type: ignore[call-overload]
    while at.previous >= 0:
        before = plans.nodes[at.previous]
        line.card_due[count(before.loose)] = at.card
        at = before
    return turns
