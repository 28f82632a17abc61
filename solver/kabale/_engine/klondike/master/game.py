"""The master at the table: it plays whole games, or just one plan for a hint."""

from typing import NamedTuple

from kabale._engine.budget import stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.line import FAILED, Line, find_steps
from kabale._engine.klondike.master.choice import Thinker, choose
from kabale._engine.klondike.master.hidden_cards import (
    MAX_STEPS,
    TURN,
    HiddenCards,
    make_step,
    seen_deal,
    send_up_the_rest,
    sit_down,
)
from kabale._engine.klondike.master.plan_tree import Plans, follow_plan
from kabale._engine.klondike.view import View, cards_up
from kabale._engine.memory import Array, Struct
from kabale._engine.packed import PackedPosition


class KlondikeMaster(Struct):
    thinker: Thinker
    hidden: HiddenCards
    line: Line


class AfterPlan(NamedTuple):
    view: View
    chance: float  # of a win, as the master saw it before the plan
    is_over: bool


@entry
def play_all(master: KlondikeMaster, positions: Array, cards: Array, ratings: Array) -> None:
    master.thinker.wants_chance = False
    for index in range(len(positions)):
        master.thinker.ratings = 0
        view = sit_down(master.hidden, positions[index])
        is_over = False
        while not is_over:
            if stop_requested(master.thinker.search.budget):
                return
            view, _, is_over = play_a_plan(master, view)
        cards[index] = cards_up(view)
        ratings[index] = master.thinker.ratings


@entry
def advise(master: KlondikeMaster, view: PackedPosition) -> float:
    """Play one plan, and return the chance of a win."""
    master.thinker.wants_chance = True
    return play_a_plan(master, sit_down(master.hidden, view)).chance


@inlined
def play_a_plan(master: KlondikeMaster, view: View) -> AfterPlan:
    thinker = master.thinker
    unseen = seen_deal(master.hidden, view, thinker.search.deal)
    end, chance = choose(thinker, view, unseen)
    after, is_over = carry_out(
        master.hidden, master.line, thinker.now.planner.plans, end, thinker.search.deal, view
    )
    return AfterPlan(after, chance, is_over)


@kernel
def carry_out(
    hidden: HiddenCards, line: Line, plans: Plans, end: int, deal: Deal, view: View
) -> tuple[View, bool]:
    """Make the steps that lead to a node. Returns the view then, and whether the game ends."""
    turns = follow_plan(line, plans, end)
    length = find_steps(line, deal, view.board, view.cards_down)
    if length == FAILED or hidden.length + length >= MAX_STEPS:
        return view, True
    unseen = view.talon.unseen
    for index in range(length):
        view = make_step(hidden, view, line.steps[index])
        if view.talon.unseen != unseen:  # a card of the waste has shown, which no plan allowed for
            return view, False
    if turns:
        view = make_step(hidden, view, TURN)
    if plans.nodes[end].is_plan:
        return view, False
    return send_up_the_rest(hidden, view), True
