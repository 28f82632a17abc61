"""The master at the table: it plays whole games, or just one plan for a hint."""

from typing import NamedTuple

from kabale._engine.budget import stop_requested
from kabale._engine.compiler import entry, inlined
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
from kabale._engine.klondike.master.plan_tree import follow_plan
from kabale._engine.klondike.view import View, cards_up
from kabale._engine.memory import Array, Struct
from kabale._engine.packed import PackedPosition


class KlondikeMaster(Struct):
    thinker: Thinker
    # Set by Python.
    depth: int

    hidden: HiddenCards
    line: Line


class AfterPlan(NamedTuple):
    view: View
    chance: float  # of a win, as the master saw it before the plan
    is_over: bool


@entry
def play_all(master: KlondikeMaster, positions: Array, cards: Array, ratings: Array) -> None:
    for index in range(len(positions)):
        master.thinker.ratings = 0
        view, is_over = sit_down(master.hidden, positions[index]), False
        while not is_over:
            if stop_requested(master.thinker.search.budget):
                return
            view, _, is_over = play_a_plan(master, view)
        cards[index], ratings[index] = cards_up(view), master.thinker.ratings


@entry
def advise(master: KlondikeMaster, view: PackedPosition) -> float:
    """Play one plan, and return the chance of a win."""
    return play_a_plan(master, sit_down(master.hidden, view)).chance


@inlined
def play_a_plan(master: KlondikeMaster, view: View) -> AfterPlan:
    hidden, thinker, line = master.hidden, master.thinker, master.line
    plans, deal = thinker.levels[0].planner.plans, thinker.search.deal
    end, chance = choose(thinker, view, seen_deal(hidden, view, deal), 0, master.depth)
    turns = follow_plan(line, plans, end)
    length = find_steps(line, deal, view.board, view.cards_down)
    if length == FAILED or hidden.length + length >= MAX_STEPS:
        return AfterPlan(view, chance, True)
    for index in range(length + turns):
        view = make_step(hidden, view, line.steps[index] if index < length else TURN)
    if plans.nodes[end].is_plan:
        return AfterPlan(view, chance, False)
    return AfterPlan(send_up_the_rest(hidden, view), chance, True)
