"""The master at the table: it plays whole games, or just one plan for a hint."""

from kabale._engine.budget import stop_requested
from kabale._engine.compiler import entry, inlined
from kabale._engine.klondike.line import FAILED, Line, find_steps
from kabale._engine.klondike.players.hidden_cards import (
    MOST_STEPS,
    TURN,
    HiddenCards,
    make_step,
    seen_deal,
    send_up_the_rest,
    sit_down,
)
from kabale._engine.klondike.players.master.choice import (
    Thinker,
    choose,
    level_at,
)
from kabale._engine.klondike.players.waypoints import follow_plan, waypoint
from kabale._engine.klondike.stock import set_draw_size
from kabale._engine.klondike.view import View, cards_up
from kabale._engine.memory import Array, Struct
from kabale._engine.packed import PackedPosition


class KlondikeMaster(Struct):
    thinker: Thinker
    # Set by Python.
    depth: int
    one_plan: bool  # stop after the first decision

    chance: float  # of a win, at the last decision
    hidden: HiddenCards
    line: Line


@entry
def play_all(master: KlondikeMaster, positions: Array, cards: Array, ratings: Array) -> int:
    """Play the games in turn. Returns how many were finished before the stop flag was raised."""
    search = master.thinker.search
    set_draw_size(search.draws, search.rules.draw)
    for index in range(len(positions)):
        master.thinker.ratings = 0
        cards[index] = cards_up(_play(master, positions[index]))
        ratings[index] = master.thinker.ratings
        if stop_requested(search.budget):
            return index
    return len(positions)


@inlined
def _play(master: KlondikeMaster, packed: PackedPosition) -> View:
    hidden, thinker, line = master.hidden, master.thinker, master.line
    plans, deal = level_at(thinker, 0).planner.plans, thinker.search.deal
    view = sit_down(hidden, packed)
    while True:
        end, worth = choose(thinker, view, seen_deal(hidden, view, deal), 0, master.depth)
        master.chance = worth.chance
        turns = follow_plan(line, plans, end)
        length = find_steps(line, deal, view.board, view.layout)
        if length == FAILED or hidden.length + length >= MOST_STEPS:
            return view
        for index in range(length + turns):
            view = make_step(hidden, view, line.steps[index] if index < length else TURN)
        if not waypoint(plans, end).is_plan:
            return send_up_the_rest(hidden, view)
        if master.one_plan or stop_requested(thinker.search.budget):
            return view
