"""Choose a plan: by the net alone, or by the mean over every card that may show next.

Nothing here can read a face-down card. The deal has only what was seen, and the cards that the
master supposes to show are written into it on the way.
"""

import math
from typing import Annotated, NamedTuple

from kabale._engine.bits import count, deposit, highest_index, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel, spliced
from kabale._engine.klondike.board import Board, put_in_stock
from kabale._engine.klondike.cards import KINGS
from kabale._engine.klondike.master.features import (
    PLENTY,
    Description,
    Notes,
    describe,
    redeals_class,
)
from kabale._engine.klondike.master.hidden_cards import BLANK, put_in_column
from kabale._engine.klondike.master.net import Activations, Net, activate, chance_of
from kabale._engine.klondike.master.plan_tree import MAX_PLAN_NODES, view_at
from kabale._engine.klondike.master.plans import (
    NOWHERE,
    Planner,
    find_win,
    list_plans,
    raised,
)
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.view import View, turned
from kabale._engine.memory import Floats, Struct
from kabale._engine.random import Random, below, scramble

MAX_DEPTH = 3
_CERTAIN = 0.998
_MOVE_PENALTY, _PENALTY_WITH_FEW_REDEALS = 0.04, 0.01  # in log-odds, for each move of a plan


class Breadth(Struct):
    """How widely the master looks at one level."""

    plans: int  # listed
    branched: int  # nodes whose moves are listed
    deepened: int  # the best plans, for which it looks at the next card


class Level(Struct):
    """The plans of one position."""

    planner: Planner
    chances: Annotated[Floats, MAX_PLAN_NODES]  # by node, as is the next
    scores: Annotated[Floats, MAX_PLAN_NODES]


class Thinker(Struct):
    # Set by Python, but for the room to work in. The vectors come first, to be aligned.
    net: Net
    activations: Activations
    search: KlondikeSearch  # for its deal, and its ways to make a card loose
    at_root: Breadth
    below_root: Breadth
    margin: float  # in log-odds: how close to the best a plan must be, to be deepened
    blend: float  # the share of the net's own figure in a deepened one

    levels: Annotated[list[Level], MAX_DEPTH]
    description: Description
    notes: Notes
    random: Random
    ratings: int  # how many positions the net has rated


class BeforeReveal(NamedTuple):
    """A view in which a card is about to show."""

    position: View
    head: int  # that has just left it; 0 if the stock is to be turned
    unseen: int


class Choice(NamedTuple):
    end: int  # a node of this level: a plan, a win, or else the most cards that can go up
    chance: float


@kernel
def choose(thinker: Thinker, view: View, unseen: int, level: int, depth: int) -> Choice:
    """`depth` counts the cards to look ahead, with the one that the net itself allows for."""
    here = thinker.levels[level]
    plans, breadth = here.planner.plans, thinker.below_root if level else thinker.at_root
    if not unseen:
        end = find_win(here.planner, thinker.search, view)
        return _most_cards(here) if end == NOWHERE else Choice(end, 1.0)
    list_plans(here.planner, thinker.search, view, breadth.plans, breadth.branched)
    if not plans.total:
        return _most_cards(here)
    for index in range(plans.total):
        end = plans.ends[index]
        _score(here, end, rate(thinker, before_reveal(here, end, unseen)))

    kept = keep_best(here, plans.total, breadth.deepened, thinker.margin)
    for deeper in range(1, depth):
        if level == 0 and (kept == 1 or here.chances[plans.ends[0]] > _CERTAIN):
            break
        for index in range(kept):
            end = plans.ends[index]
            mean = look_ahead(thinker, before_reveal(here, end, unseen), level + 1, deeper)
            _score(here, end, mean + thinker.blend * (here.chances[end] - mean))
        kept = keep_best(here, kept, 3, thinker.margin / 3)
    return Choice(plans.ends[0], here.chances[plans.ends[0]])


@spliced
def look_ahead(thinker: Thinker, reveal: BeforeReveal, level: int, depth: int) -> float:
    """The mean chance of the best plan after each card that may show."""
    chance = 0.0
    untried = reveal.unseen
    while untried:
        card, untried = lowest(untried), without_lowest(untried)
        view, unseen = show(thinker, reveal, card)
        chance += choose(thinker, view, unseen, level, depth).chance
    return chance / count(reveal.unseen)


@kernel
def rate(thinker: Thinker, reveal: BeforeReveal) -> float:
    """The net's opinion. Its description and its activations stay in the thinker."""
    deal, rules = thinker.search.deal, thinker.search.rules
    showing = deal.row[lowest_index(reveal.head)] if reveal.head else 0
    describe(
        thinker.description, thinker.notes, deal, rules, reveal.position, reveal.unseen, showing
    )
    activate(thinker.net, thinker.activations, thinker.description)
    thinker.ratings += 1
    return chance_of(thinker.net.layers, thinker.activations, reveal.unseen)


@inlined
def before_reveal(here: Level, end: int, unseen: int) -> BeforeReveal:
    at = here.planner.plans.nodes[end]
    return BeforeReveal(view_at(at), at.card, unseen)


@inlined
def _score(here: Level, end: int, chance: float) -> None:
    """The penalty leans to short plans. They keep more choices open, and the best-looking of
    the many long ones often owes its place to an error of the net."""
    nodes = here.planner.plans.nodes
    is_plenty = redeals_class(view_at(nodes[0]).talon) == PLENTY
    penalty = nodes[end].depth * (_MOVE_PENALTY if is_plenty else _PENALTY_WITH_FEW_REDEALS)
    here.chances[end] = chance
    here.scores[end] = math.log((chance + 1e-6) / (1 + 1e-5 - chance)) - penalty


@kernel
def keep_best(here: Level, among: int, most: int, margin: float) -> int:
    """Sort the best of the first plans to the front, and count those within the margin."""
    ends, scores = here.planner.plans.ends, here.scores
    for rank in range(min(most, among)):
        for index in range(rank + 1, among):
            if scores[ends[index]] > scores[ends[rank]]:
                ends[rank], ends[index] = ends[index], ends[rank]
        if scores[ends[rank]] < scores[ends[0]] - margin:
            return rank
    return min(most, among)


@kernel
def _most_cards(here: Level) -> Choice:
    """For a game that is lost: the node from which most cards can go up."""
    plans, best, most = here.planner.plans, 0, -1
    for index in range(plans.size):
        board, cards_down, _ = view_at(plans.nodes[index])
        cards = count(board.loose & ~raised(board, cards_down))
        if cards > most:
            best, most = index, cards
    return Choice(best, 0.0)


@kernel
def show(thinker: Thinker, reveal: BeforeReveal, card: int) -> tuple[View, int]:
    """The view and the unseen cards, supposing that this card shows."""
    deal, (board, cards_down, talon) = thinker.search.deal, reveal.position
    if not reveal.head:
        return _show_draw(thinker, reveal, card)
    bit, heads = lowest_index(reveal.head), board.heads & ~BLANK
    row, weight = deal.row[bit] - 1, deal.weight[bit]
    if row == 0 and card & KINGS:
        after = Board(board.loose | card, heads, board.spaces + 1, board.column_code - weight)
        return View(after, cards_down | card, talon), reveal.unseen ^ card
    put_in_column(deal, card, row, weight)
    after = Board(board.loose, heads | card, board.spaces, board.column_code)
    return View(after, cards_down, talon), reveal.unseen ^ card


@inlined
def _show_draw(thinker: Thinker, reveal: BeforeReveal, top: int) -> tuple[View, int]:
    """The cards under the top one of a draw are guessed, the same way for every plan."""
    (board, cards_down, talon), unseen, card = reveal.position, reveal.unseen, top
    after = turned(thinker.search.rules.draws, talon)
    places, thinker.random.state = talon.unseen & ~after.unseen, scramble(unseen ^ top)
    while places:
        put_in_stock(thinker.search.deal, highest_index(places), card)
        places, unseen = places ^ 1 << highest_index(places), unseen ^ card
        card = any_of(thinker.random, unseen)
    return View(board, cards_down, after), unseen


@inlined
def any_of(random: Random, cards: int) -> int:
    return deposit(1 << below(random, count(cards)), cards)
