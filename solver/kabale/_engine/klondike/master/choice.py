"""Choose a plan: by the small net, then by the judge, and then by a look past the next card.

Nothing here can read a face-down card. The deal has only what was seen, and the cards that the
master supposes to show are written into it on the way.
"""

import math
from typing import Annotated, NamedTuple

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import call_entry, inlined, kernel
from kabale._engine.klondike.master.features import (
    PLENTY,
    Description,
    Notes,
    describe,
    redeals_class,
)
from kabale._engine.klondike.master.judge import Hearing
from kabale._engine.klondike.master.net import Activations, Net, activate, chance_of
from kabale._engine.klondike.master.plan_tree import MAX_PLAN_NODES, view_at
from kabale._engine.klondike.master.plans import (
    NOWHERE,
    Planner,
    find_win,
    list_plans,
    raised,
)
from kabale._engine.klondike.master.reveals import BeforeReveal, before_reveal, show
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.view import View, cards_up
from kabale._engine.memory import Floats, Struct
from kabale._engine.random import Random
from kabale._engine.vectors import load, total

MAX_PLANS = 200
MAX_BRANCHED = 600  # nodes whose moves are listed
_JUDGED = 6  # plans, at most
_JUDGED_AHEAD = 2  # the same, after each card that may show
_LOOKED_PAST = 3  # plans after which each card is tried, at most
_OWN_SHARE = 0.3  # of a plan's own chance, in the one that a look past the next card gives it
_CERTAIN = 0.998

# In log-odds: how close to the best a plan must be for a closer look, and what a move costs it.
JUDGED_WITHIN = 0.4
_LOOKED_PAST_WITHIN = 0.12
NET_PENALTY = 0.025
JUDGE_PENALTY = 0.01
_PENALTY_WITH_FEW_REDEALS = 0.25  # as a share of those


class Level(Struct):
    """The plans of one position."""

    planner: Planner
    chances: Annotated[Floats, MAX_PLAN_NODES]  # by node, as is the next
    scores: Annotated[Floats, MAX_PLAN_NODES]


class Thinker(Struct):
    # The vectors come first, to be aligned.
    net: Net  # set by Python
    activations: Activations
    hearing: Hearing

    # Set by Python.
    judge: int  # the address of its entry, or 0 to do without it
    judge_weights: int  # their address
    looks_ahead: bool
    card_bonus: float  # in log-odds: see `_cards_gained`

    wants_chance: bool  # else a plan that has no rival is not judged
    search: KlondikeSearch  # for its deal, and its ways to make a card loose
    now: Level
    ahead: Level  # after a card that may show
    description: Description
    notes: Notes
    random: Random
    ratings: int  # how many positions the nets have rated


class Choice(NamedTuple):
    end: int  # a node of its level: a plan, a win, or else the most cards that can go up
    chance: float


@kernel
def choose(thinker: Thinker, view: View, unseen: int) -> Choice:
    """The plans stay in `thinker.now`."""
    here = thinker.now
    kept = _rank_plans(thinker, here, view, unseen, _JUDGED, thinker.wants_chance)
    if not kept:
        return _without_a_plan(thinker, here, view, unseen)
    ends = here.planner.plans.ends
    if thinker.looks_ahead and here.chances[ends[0]] < _CERTAIN:
        kept = keep_best(here, kept, _LOOKED_PAST, _LOOKED_PAST_WITHIN)
        if kept > 1:
            _look_past(thinker, kept, unseen)
    return Choice(ends[0], here.chances[ends[0]])


@kernel
def _rank_plans(
    thinker: Thinker, here: Level, view: View, unseen: int, judged: int, wants_chance: bool
) -> int:
    """List and rate the plans, put the best first, and count those still in the running."""
    if not unseen:
        return 0
    plans = here.planner.plans
    list_plans(here.planner, thinker.search, view, MAX_PLANS, MAX_BRANCHED)
    for index in range(plans.total):
        end = plans.ends[index]
        chance = rate(thinker, before_reveal(plans.nodes[end], unseen))
        _score(thinker, here, end, chance, NET_PENALTY)
    kept = keep_best(here, plans.total, judged, JUDGED_WITHIN)
    if not thinker.judge or (kept == 1 and not wants_chance):
        return kept
    for index in range(kept):
        end = plans.ends[index]
        chance = ask_judge(thinker, before_reveal(plans.nodes[end], unseen))
        _score(thinker, here, end, chance, JUDGE_PENALTY)
    return keep_best(here, kept, kept, math.inf)


@inlined
def _look_past(thinker: Thinker, kept: int, unseen: int) -> None:
    """Rank the best plans again, by the best plan that follows each card that may show."""
    here = thinker.now
    plans = here.planner.plans
    for index in range(kept):
        end = plans.ends[index]
        mean = _mean_ahead(thinker, before_reveal(plans.nodes[end], unseen))
        _score(thinker, here, end, mean + _OWN_SHARE * (here.chances[end] - mean), JUDGE_PENALTY)
    keep_best(here, kept, 1, 0.0)


@inlined
def _mean_ahead(thinker: Thinker, reveal: BeforeReveal) -> float:
    here = thinker.ahead
    chances = 0.0
    untried = reveal.unseen
    while untried:
        view, unseen = show(thinker.search, thinker.random, reveal, lowest(untried))
        if _rank_plans(thinker, here, view, unseen, _JUDGED_AHEAD, True):
            chances += here.chances[here.planner.plans.ends[0]]
        else:
            chances += _without_a_plan(thinker, here, view, unseen).chance
        untried = without_lowest(untried)
    return chances / count(reveal.unseen)


@kernel
def rate(thinker: Thinker, reveal: BeforeReveal) -> float:
    """The small net's chance. `thinker.activations.chances` gets it for each card that may show."""
    _describe(thinker, reveal)
    activate(thinker.net, thinker.activations, thinker.description)
    return chance_of(thinker.net.layers, thinker.activations, reveal.unseen)


@kernel
def ask_judge(thinker: Thinker, reveal: BeforeReveal) -> float:
    """The judge's chance. `thinker.hearing.chances` gets it for each card that may show."""
    _describe(thinker, reveal)
    room = thinker.hearing
    arguments = thinker.judge_weights, room, thinker.description, thinker.notes, reveal.unseen
    call_entry(thinker.judge, arguments)
    return total(load(room.chances)) / count(reveal.unseen)


@inlined
def _describe(thinker: Thinker, reveal: BeforeReveal) -> None:
    deal = thinker.search.deal
    rules = thinker.search.rules
    showing = deal.row[lowest_index(reveal.head)] if reveal.head else 0
    describe(
        thinker.description, thinker.notes, deal, rules, reveal.position, reveal.unseen, showing
    )
    thinker.ratings += 1


@inlined
def _score(thinker: Thinker, here: Level, end: int, chance: float, penalty: float) -> None:
    cost = penalty * moves_that_cost(here, end)
    bonus = thinker.card_bonus * _cards_gained(here, end)
    here.chances[end] = chance
    here.scores[end] = log_odds(chance) - cost + bonus


@inlined
def _cards_gained(here: Level, end: int) -> float:
    """The cards that a plan sends up, and half of those that it makes loose.

    The nets know only wins. With one pass most games are lost, and Vegas pays for their cards.
    """
    before = view_at(here.planner.plans.nodes[0])
    after = view_at(here.planner.plans.nodes[end])
    loosened = count(after.board.loose) - count(before.board.loose)
    return cards_up(after) - cards_up(before) + loosened / 2


@inlined
def moves_that_cost(here: Level, end: int) -> float:
    """The penalty leans to short plans. They keep more choices open, and the best-looking of
    the many long ones often owes its place to an error of the net."""
    nodes = here.planner.plans.nodes
    is_plenty = redeals_class(view_at(nodes[0]).talon) == PLENTY
    return nodes[end].depth * (1.0 if is_plenty else _PENALTY_WITH_FEW_REDEALS)


@inlined
def log_odds(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 + 1e-5 - chance))


@kernel
def keep_best(here: Level, among: int, most: int, margin: float) -> int:
    """Sort the best of the first plans to the front, and count those within the margin."""
    ends = here.planner.plans.ends
    scores = here.scores
    for rank in range(min(most, among)):
        for index in range(rank + 1, among):
            if scores[ends[index]] > scores[ends[rank]]:
                ends[rank], ends[index] = ends[index], ends[rank]
        if scores[ends[rank]] < scores[ends[0]] - margin:
            return rank
    return min(most, among)


@kernel
def _without_a_plan(thinker: Thinker, here: Level, view: View, unseen: int) -> Choice:
    """With every card seen, the game may be won. Otherwise it is lost."""
    if not unseen:
        end = find_win(here.planner, thinker.search, view)
        if end != NOWHERE:
            return Choice(end, 1.0)
    return Choice(_most_cards(here), 0.0)


@inlined
def _most_cards(here: Level) -> int:
    """The node from which most cards can go up."""
    plans = here.planner.plans
    best = 0
    most = -1
    for index in range(plans.size):
        board, cards_down, _ = view_at(plans.nodes[index])
        cards = count(board.loose & ~raised(board, cards_down))
        if cards > most:
            best = index
            most = cards
    return best
