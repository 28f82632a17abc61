"""Fill a batch for the judge, with the plans that the small net likes in as many games as fit.

All that is random in self-play is drawn here.
"""

import math
from typing import NamedTuple

from kabale._engine.bits import lowest_index
from kabale._engine.compiler import entry, inlined, kernel, overwrite
from kabale._engine.klondike.master.choice import (
    JUDGE_PENALTY,
    JUDGED_WITHIN,
    NET_PENALTY,
    Level,
    Thinker,
    keep_best,
    log_odds,
    moves_that_cost,
    rate,
)
from kabale._engine.klondike.master.features import (
    CARD_ROWS,
    CONTEXT_ROWS,
    GATE,
    STOCK_GATE,
    STOCK_ROWS,
    Description,
    Notes,
)
from kabale._engine.klondike.master.hidden_cards import (
    TURN,
    HiddenCards,
    make_step,
    seen_deal,
    sit_down,
)
from kabale._engine.klondike.master.plan_tree import route, view_at
from kabale._engine.klondike.master.plans import NOWHERE, find_win, list_plans
from kabale._engine.klondike.master.reveals import any_of, before_reveal, show
from kabale._engine.klondike.view import View
from kabale._engine.memory import Array, Struct
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._engine.random import Random, below, shuffle
from training.klondike.games import Game, Listing, Variant
from training.klondike.sheets import CARDS, ELSEWHERE, LOOSE, NOTHING, UNSEEN, Sheet

# These three are lower than the master's, for the sake of more games.
_MAX_PLANS = 64
_MAX_BRANCHED = 200
_JUDGED = 4
MAX_LISTING = _JUDGED + 1

# Shares of the games.
_BLIND = 0.01  # with unlimited passes, they do not begin with a look through the stock
_BLUNDERING = 0.1
_MAY_STOP = 0.75
_MAX_BLUNDERS = 16

_STRAYING = 0.2  # of the positions
_STRAY_NOISE = 0.4  # in log-odds, as is the next
_NOISE = 0.03


class Lister(Struct):
    thinker: Thinker  # it has no judge
    dice: Random  # set by Python
    hidden: HiddenCards  # for openings, as is the next
    opening: PackedPosition
    turn: int  # the game that is next
    used: int  # slots


class Slots(NamedTuple):
    plans: Array
    sheets: Array


@entry
def fill_batch(lister: Lister, variants: Array, games: Array, plans: Array, sheets: Array) -> int:
    """Returns how many slots it has filled."""
    lister.used = 0
    for _ in range(len(games)):
        game = games[lister.turn]
        if not game.is_under_way:
            _start(lister, game, variants)
        if lister.used + game.followed_count * MAX_LISTING > len(sheets):
            break
        overwrite(lister.thinker.search.rules, variants[game.variant].rules)
        _follow(lister, game, Slots(plans, sheets))
        lister.turn = (lister.turn + 1) % len(games)
    return lister.used


@inlined
def _start(lister: Lister, game: Game, variants: Array) -> None:
    dice = lister.dice
    game.variant = below(dice, len(variants))
    game.tally = variants[game.variant].tally
    view = _opening(lister, variants[game.variant])
    game.unseen = seen_deal(lister.hidden, view, game.deal)
    route(game.followed[0], view, 0, NOWHERE)
    game.followed_count = 1
    game.shown = 0

    game.blunders = 0
    if _uniform(dice) < _BLUNDERING:
        most = 1 + below(dice, _MAX_BLUNDERS)
        game.blunders = 1 + below(dice, most)
    game.counts = game.blunders == 0
    game.may_stop = _uniform(dice) < _MAY_STOP
    game.luck = 0.0
    game.lesson_count = 0
    game.is_under_way = True


@inlined
def _opening(lister: Lister, variant: Variant) -> View:
    overwrite(lister.hidden.rules, variant.rules)
    overwrite(lister.opening, variant.opening)
    shuffle(lister.dice, lister.opening.cards, CARDS)
    view = sit_down(lister.hidden, lister.opening)
    if view.talon.redeals == NO_LIMIT and _uniform(lister.dice) >= _BLIND:
        while view.talon.unseen:
            view = make_step(lister.hidden, view, TURN)
    return view


@inlined
def _follow(lister: Lister, game: Game, slots: Slots) -> None:
    """Show the card after each plan that is followed, and list the plans that come next.

    The one that was played is last, and the game goes on with its deal.
    """
    thinker = lister.thinker
    unseen = game.unseen
    for rank in range(game.followed_count - 1, -1, -1):
        overwrite(thinker.search.deal, game.deal)
        view = view_at(game.followed[rank])
        if game.shown:
            reveal = before_reveal(game.followed[rank], game.unseen)
            view, unseen = show(thinker.search, thinker.random, reveal, game.shown)
        wants_stray = rank == 0 and (game.blunders > 0 or _uniform(lister.dice) < _STRAYING)
        _list(lister, view, unseen, wants_stray, game.listings[rank], slots)
    overwrite(game.deal, thinker.search.deal)
    game.unseen = unseen
    game.next_shown = any_of(lister.dice, unseen)
    game.is_listed = True


@inlined
def _list(
    lister: Lister, view: View, unseen: int, wants_stray: bool, listing: Listing, slots: Slots
) -> None:
    thinker = lister.thinker
    here = thinker.now
    listing.first = lister.used
    listing.size = 0
    listing.has_stray = False
    listing.chance = 0.0
    if not unseen:
        if find_win(here.planner, thinker.search, view) != NOWHERE:
            listing.chance = 1.0
        return
    listing.size = _shortlist(thinker, view, unseen)
    if wants_stray and listing.size < here.planner.plans.total:
        _add_stray(here, lister.dice, listing.size)
        listing.size += 1
        listing.has_stray = True
    for index in range(listing.size):
        _fill_slot(lister, here.planner.plans.ends[index], unseen, slots)


@inlined
def _shortlist(thinker: Thinker, view: View, unseen: int) -> int:
    """List the plans, put first those that are worth judging, and count them."""
    here = thinker.now
    plans = here.planner.plans
    list_plans(here.planner, thinker.search, view, _MAX_PLANS, _MAX_BRANCHED)
    if plans.total <= 1:
        return plans.total
    for index in range(plans.total):
        end = plans.ends[index]
        chance = rate(thinker, before_reveal(plans.nodes[end], unseen))
        here.scores[end] = log_odds(chance) - NET_PENALTY * moves_that_cost(here, end)
    return keep_best(here, plans.total, _JUDGED, JUDGED_WITHIN)


@inlined
def _add_stray(here: Level, dice: Random, kept: int) -> None:
    """Put one of the other plans after those that are kept."""
    plans = here.planner.plans
    stray = plans.ends[kept]
    highest = -math.inf
    for index in range(kept, plans.total):
        score = here.scores[plans.ends[index]] + _STRAY_NOISE * _gumbel(dice)
        if score > highest:
            stray = plans.ends[index]
            highest = score
    plans.ends[kept] = stray


@inlined
def _fill_slot(lister: Lister, end: int, unseen: int, slots: Slots) -> None:
    thinker = lister.thinker
    plan = slots.plans[lister.used]
    overwrite(plan.node, thinker.now.planner.plans.nodes[end])
    plan.penalty = JUDGE_PENALTY * moves_that_cost(thinker.now, end)
    plan.noise = _NOISE * _gumbel(lister.dice)
    rate(thinker, before_reveal(plan.node, unseen))  # for its description
    _write(slots.sheets[lister.used], thinker.description, thinker.notes, unseen)
    lister.used += 1


@kernel
def _write(sheet: Sheet, position: Description, notes: Notes, unseen: int) -> None:
    for index in range(CONTEXT_ROWS):
        sheet.context[index] = position.context[index]
    for card in range(CARDS):
        mask = 1 << (16 * (card // 13) + card % 13)
        rows = position.rows[lowest_index(mask)]
        row_count = 0
        sheet.gate[card] = NOTHING
        sheet.stock_gate[card] = NOTHING
        sheet.place[card] = LOOSE
        if position.cards & mask:
            row_count = CARD_ROWS
            sheet.gate[card] = rows[GATE]
            sheet.place[card] = UNSEEN if unseen & mask else ELSEWHERE
        if position.stock & mask:
            row_count = STOCK_ROWS
            sheet.stock_gate[card] = rows[STOCK_GATE]
            sheet.place[card] = notes.index[lowest_index(mask)]
        for index in range(STOCK_ROWS):
            sheet.rows[card][index] = rows[index] if index < row_count else NOTHING


@inlined
def _uniform(dice: Random) -> float:
    """Between 0 and 1, and never either."""
    return (below(dice, 1 << 30) + 0.5) / (1 << 30)


@inlined
def _gumbel(dice: Random) -> float:
    """With this added to each score, the highest is drawn as by a softmax."""
    return -math.log(-math.log(_uniform(dice)))
