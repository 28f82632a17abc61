"""The expert: it tries its plans on sampled deals, and plays the one that wins most easily."""

from typing import Annotated

from kabale._engine.bits import highest_index
from kabale._engine.budget import stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.board import bared_king, loosen
from kabale._engine.klondike.line import Line, find_steps, follow_search
from kabale._engine.klondike.players.hidden_cards import (
    MAX_STEPS,
    TURN,
    HiddenCards,
    begin_game,
    covering_heads,
    make_step,
    sample_deal,
    send_up_the_rest,
)
from kabale._engine.klondike.players.plan_tree import Plans, follow_plan, view_at
from kabale._engine.klondike.players.plans import MAX_PLANS, list_plans
from kabale._engine.klondike.search import solve
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.view import View, as_stock, cards_up
from kabale._engine.memory import Array, Floats, Struct
from kabale._engine.packed import PackedPosition
from kabale._stopping import WON

# A short search cannot make much use of the cards that it sees, so it is a fairer guide to what a
# player can do than a full one, and far cheaper.
_TRIAL_NODES = 100
_HALF_WORTH = 300.0  # a win that took this many nodes would count for half
_ENDGAME_NODES = 200_000  # for the solver, once every card has been seen


class KlondikeExpert(Struct):
    # Set by Python.
    seed: int
    effort: int  # nodes a decision

    hidden: HiddenCards
    search: KlondikeSearch
    plans: Plans
    scores: Annotated[Floats, MAX_PLANS]
    line: Line
    nodes: int


@entry
def play_all(expert: KlondikeExpert, positions: Array, cards: Array, nodes: Array) -> None:
    for index in range(len(positions)):
        cards[index] = cards_up(_play(expert, positions[index]))
        nodes[index] = expert.nodes
        if stop_requested(expert.search.budget):
            return


@inlined
def _play(expert: KlondikeExpert, packed: PackedPosition) -> View:
    hidden, expert.nodes = expert.hidden, 0
    view = begin_game(hidden, packed, expert.seed)
    while cards_up(view) < 52 and not stop_requested(expert.search.budget):
        length, turns = _decide(expert, view)
        if length + turns <= 0 or hidden.length + length >= MAX_STEPS:
            break
        for index in range(length + turns):
            view = make_step(hidden, view, expert.line.steps[index] if index < length else TURN)
    return send_up_the_rest(hidden, view)


@inlined
def _decide(expert: KlondikeExpert, view: View) -> tuple[int, bool]:
    """Put steps in `expert.line`. Returns how many, and whether the stock is then turned."""
    hidden, search, turns = expert.hidden, expert.search, False
    sample_deal(hidden, view, search.deal)
    if view.talon.unseen or covering_heads(hidden, view.board.heads):
        list_plans(expert.plans, hidden, search, view)
        if not expert.plans.total:
            return 0, False
        turns = follow_plan(expert.line, expert.plans, _best_plan(expert, view))
    elif _try(expert, view, _ENDGAME_NODES) == WON:
        follow_search(expert.line, search.deal, view.board, search.loosened_at)
    else:
        return 0, False
    return find_steps(expert.line, search.deal, view.board, view.cards_down), turns


@kernel
def _best_plan(expert: KlondikeExpert, view: View) -> int:
    """Successive halving: each round tries the plans on the same samples, and drops half."""
    plans, alive = expert.plans, expert.plans.total
    rounds = highest_index(2 * alive - 1)
    for index in range(alive):
        expert.scores[index] = 0.0
    while alive > 1:
        round_end = expert.nodes + max(expert.effort // rounds, 1)
        while expert.nodes < round_end and not stop_requested(expert.search.budget):
            sample_deal(expert.hidden, view, expert.search.deal)
            for index in range(alive):
                expert.scores[index] += _trial(expert, plans.ends[index])
        _sort_by_score(expert, alive)
        alive = (alive + 1) // 2
    best: int = plans.ends[0]
    return best


@inlined
def _trial(expert: KlondikeExpert, end: int) -> float:
    """How well a plan does on the sampled deal: near 1 for a quick win, and 0 for none."""
    at, deal = expert.plans.nodes[end], expert.search.deal
    board, cards_down, talon = view_at(at)
    if at.card:
        board, cards_down = loosen(deal, board, at.card), cards_down | bared_king(deal, at.card)
    if _try(expert, View(board, cards_down, talon), _TRIAL_NODES) != WON:
        return 0.0
    return _HALF_WORTH / (_HALF_WORTH + expert.search.budget.nodes)


@kernel
def _try(expert: KlondikeExpert, view: View, nodes: int) -> int:
    search = expert.search
    search.budget.limit = nodes
    verdict = solve(search, view.board, view.cards_down, as_stock(search.rules.draws, view.talon))
    expert.nodes += search.budget.nodes + 1
    return verdict


@inlined
def _sort_by_score(expert: KlondikeExpert, alive: int) -> None:
    """Best first. Equal plans keep their order, in which the shorter come first."""
    ends, scores = expert.plans.ends, expert.scores
    for index in range(1, alive):
        while index and scores[index - 1] < scores[index]:
            scores[index - 1], scores[index] = scores[index], scores[index - 1]
            ends[index - 1], ends[index] = ends[index], ends[index - 1]
            index -= 1
