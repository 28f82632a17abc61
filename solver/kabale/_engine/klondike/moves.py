"""A position's moves: the arrangements that allow them, and the order in which to try cards.

Between two arrangements that fit, of which one contains the other, there is always a way: cards
go up in rising rank, or come down in falling rank. Hence the search never makes those moves
one at a time, but asks which arrangements allow the next card to come loose:

- With worrying back, an arrangement can return to any larger one, so only the smallest matter.
  `repair` finds them, bringing parents down until the arrangement fits.
- Without it, cards only go up, so only the largest matter. `shed` finds them, sending cards
  up until the arrangement fits.

The relaxations also have *free* stock cards, which either function may take into use.
"""

from typing import NamedTuple

from kabale._engine.bits import (
    count,
    deposit,
    lowest,
    lowest_index,
    up_to_lowest,
    widened,
    without_lowest,
)
from kabale._engine.budget import FULL, give_up
from kabale._engine.compiler import inlined, kernel, replaceable, spliced, words
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import (
    KINGS,
    accepted_by,
    accepting,
    brought_down,
    card_of_choice,
    choice_of,
    lower_in_suit,
    members,
    next_up,
    parents,
    runs_from_aces,
    safe_up,
    short_classes,
)
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import Stock, cards_in
from kabale._engine.klondike.tableau import (
    Needs,
    can_rise,
    needs_of,
    safe_cards,
    screened,
    spare_cards,
)
from kabale._engine.packed import NO_LIMIT, STOCK_SIZE, Draws
from kabale._engine.random import below

_GUIDED_RUNS = 4
_RUNS_BY_LAST_WIN = 2
_HASTE = 300  # puts a stock card behind all that bury no safe one


class Arrangement(NamedTuple):
    """One way to meet some needs. On the stack it is two words."""

    cards_down: int  # with the newcomer
    loose: int  # with any free cards that were taken


@inlined
def arrangement(search: KlondikeSearch, index: int) -> Arrangement:
    stack = words(search.arrangements.buffer)
    return Arrangement(stack[2 * index], stack[2 * index + 1])


@inlined
def _set_arrangement(search: KlondikeSearch, index: int, found: Arrangement) -> None:
    stack = words(search.arrangements.buffer)
    stack[2 * index], stack[2 * index + 1] = found


@inlined
def push(search: KlondikeSearch, found: Arrangement) -> None:
    if 2 * search.arrangements.size + 2 > search.arrangements.buffer.length:
        give_up(search.budget, FULL)
    else:
        _set_arrangement(search, search.arrangements.size, found)
        search.arrangements.size += 1


@spliced
def repair(search: KlondikeSearch, needs: Needs, cards_down: int, loose: int, first: int) -> None:
    """Push the smallest arrangements that contain this one and meet the needs.

    Any that contains an arrangement on the stack, from `first` on, is left out.
    """
    needy = cards_down | needs.newcomer
    if count(needy & KINGS) > needs.spaces:
        return
    for index in range(first, search.arrangements.size):
        if not arrangement(search, index).cards_down & ~needy:
            return
    short = short_classes(needy, cards_down | needs.heads)
    if not short:
        push(search, Arrangement(needy, loose | cards_down))
    elif not short_classes(needy, cards_down | needs.heads | needs.spare):
        _try_parents(search, needs, cards_down, loose, first, lowest(short))


@kernel
def _try_parents(
    search: KlondikeSearch, needs: Needs, cards_down: int, loose: int, first: int, short: int
) -> None:
    """Go on with each spare parent of a class that is short of one."""
    candidates = parents(short) & needs.spare & ~cards_down
    while candidates:
        repair(search, needs, cards_down | brought_down(lowest(candidates), loose), loose, first)
        candidates = without_lowest(candidates)


@kernel
def shed(search: KlondikeSearch, needs: Needs, cards_down: int, loose: int, first: int) -> int:
    """Push the ways to meet the needs that send up, and take, as few cards as can be.

    Here the only spare cards are the free ones. Any way that does all that a way on the stack
    does, from `first` on, is left out. Returns the cards that were in a crowd, and their parents.
    """
    for index in range(first, search.arrangements.size):
        other = arrangement(search, index)
        if not (other.loose & ~loose | other.loose & ~other.cards_down & cards_down):
            return 0
    needy = cards_down | needs.newcomer
    short = lowest(short_classes(needy, cards_down | needs.heads))
    if count(needy & KINGS) > needs.spaces:
        crowd, wanted = KINGS, 0
    elif short:
        crowd, wanted = members(short), parents(short) & ~cards_down
    else:
        push(search, Arrangement(needy, loose))
        return 0
    involved = crowd & needy | wanted
    candidates = wanted & needs.spare & ~loose
    while candidates:
        parent, candidates = lowest(candidates), without_lowest(candidates)
        involved |= shed(search, needs, cards_down | parent, loose | parent, first)
    crowd &= cards_down & runs_from_aces(loose | needs.spare)
    while crowd:
        risen = lowest(crowd) | lower_in_suit(lowest(crowd))
        involved |= shed(search, needs, cards_down & ~risen, loose | risen, first)
        crowd = without_lowest(crowd)
    return involved


@inlined
def push_ways_to_loosen(
    search: KlondikeSearch, board: Board, cards_down: int, card: int, free: int, first: int
) -> int:
    """Push the arrangements in which a card has gone to its foundation or to the tableau.

    Without worrying back, it returns what `shed` does.
    """
    loose = board.loose
    lower = lower_in_suit(card)
    is_next = card & next_up(can_rise(board, free))
    if search.rules.worry_back:
        spare = spare_cards(board, free)
        if is_next and not cards_down & lower:
            repair(search, needs_of(board, card, True, spare), cards_down, loose, first)
        repair(search, needs_of(board, card, False, spare), cards_down, loose, first)
        return 0
    involved = shed(search, needs_of(board, card, False, free), cards_down, loose, first)
    if is_next:
        needs = needs_of(board, card, True, free)
        involved |= shed(search, needs, cards_down & ~lower, loose | lower, first)
    return involved


@inlined
def with_safe_cards_up(loose: int, cards_down: int, free: int) -> Arrangement:
    """Send up every loose or free card that is safe. Whatever lies on one is safe too."""
    while True:
        safe = safe_up(loose & ~cards_down) & (cards_down | free)
        if not safe:
            return Arrangement(cards_down, loose)
        loose |= safe
        cards_down &= ~safe


@replaceable(by="house")
def push_starts(search: KlondikeSearch, board: Board, cards_down: int) -> int:
    """Push the best arrangements that this one can become without a card coming loose.

    Returns one of them that stands for them all, whichever the position was entered by.
    """
    first = search.arrangements.size
    if not search.rules.worry_back:
        push(search, Arrangement(cards_down, board.loose))
        return cards_down
    risen = runs_from_aces(board.loose)
    needs = Needs(0, board.heads, board.spaces, risen)
    repair(search, needs, board.loose & ~risen, board.loose, first)
    if search.arrangements.size > first + 1:
        return _keep_reachable(search, needs, cards_down, first)
    return arrangement(search, first).cards_down


@replaceable(by="house")
def is_sketch(search: KlondikeSearch) -> bool:
    """Whether `push_starts` leaves some out in this run, so that a loss needs a reason."""
    return False


@kernel
def _keep_reachable(search: KlondikeSearch, needs: Needs, cards_down: int, first: int) -> int:
    """Of several smallest arrangements on the stack, keep those that `cards_down` can get to.

    They differ in which twin has come down as a parent, and to change twins both must be
    down at once. So two arrangements are joined if some arrangement that fits contains them both.
    """
    end = search.arrangements.size
    kept = first
    for index in range(first, end):
        if not arrangement(search, index).cards_down & ~cards_down:
            kept = _keep(search, index, kept)
    reached = first
    least = cards_down
    while reached < kept:
        start = arrangement(search, reached)
        for index in range(kept, end):
            both = start.cards_down | arrangement(search, index).cards_down
            repair(search, needs, both, start.loose, end)
            if search.arrangements.size > end:
                kept = _keep(search, index, kept)
            search.arrangements.size = end
        least = min(least, start.cards_down)
        reached += 1
    search.arrangements.size = kept
    return least


@inlined
def _keep(search: KlondikeSearch, index: int, kept: int) -> int:
    displaced = arrangement(search, kept)
    _set_arrangement(search, kept, arrangement(search, index))
    _set_arrangement(search, index, displaced)
    return kept + 1


@replaceable(by="house")
def push_ways(
    search: KlondikeSearch, board: Board, card: int, first_start: int, first_way: int
) -> None:
    """Above the starting arrangements on the stack, put the ways in which a card can come loose."""
    search.arrangements.size = first_way
    for start in range(first_start, first_way):
        cards_down = arrangement(search, start).cards_down
        push_ways_to_loosen(search, board, cards_down, card, 0, first_way)


@inlined
def promising_cards(search: KlondikeSearch, board: Board, spoil_nothing: int) -> int:
    """The heads, and the cards that spoil nothing in a relaxation or that look useful.

    In a hard deal every other run has none, lest they lead all the runs into the same trap.
    """
    if search.run >= _GUIDED_RUNS and not search.run & 1:
        return 0
    return board.heads | (spoil_nothing if search.run else _useful_cards(board))


@inlined
def _useful_cards(board: Board) -> int:
    """Those that can go up, and the parents of the heads that have none."""
    risen = runs_from_aces(board.loose)
    hosts = board.loose & ~risen | board.heads
    return next_up(risen) | accepting(board.heads & ~accepted_by(hosts))


@inlined
def list_choices(
    search: KlondikeSearch, board: Board, stock: Stock, cards: int, promising: int
) -> int:
    """Make this depth's choices of those cards that might move, and return how many there are."""
    choices = search.choices[count(board.loose)]
    cards = screened(search.deal, board, 0, cards).passed
    total = count(cards)
    hasty = _past_a_safe_card(search, board, stock, cards) if stock.redeals != NO_LIMIT else 0
    for index in range(total):
        bit, cards = lowest_index(cards), without_lowest(cards)
        priority = _priority_of(search, board, stock, bit) + search.bonus * (promising >> bit & 1)
        choices[index] = choice_of(bit, priority - _HASTE * (hasty >> bit & 1))
    return total


@inlined
def _past_a_safe_card(search: KlondikeSearch, board: Board, stock: Stock, cards: int) -> int:
    """At draw 1, the stock cards that bury a safe one. Its move is harmless, and spares theirs."""
    if search.rules.draws.cards > 1:
        return 0
    safe = safe_cards(search.deal, runs_from_aces(board.loose)) & cards & ~board.heads
    places = 0
    while safe:
        places |= search.deal.place[lowest_index(safe)] & stock.now
        safe = without_lowest(safe)
    return cards_in(search.deal, stock.later | stock.now & ~up_to_lowest(places))


@inlined
def take_best_choice(search: KlondikeSearch, board: Board, left: int) -> int:
    """The best card of the `left` choices. Most are never tried, so sorting them would not pay."""
    choices = search.choices[count(board.loose)]
    best = choices[left - 1]
    for index in range(left - 1):
        choices[index], best = min(best, choices[index]), max(best, choices[index])
    return card_of_choice(best)


@inlined
def _priority_of(search: KlondikeSearch, board: Board, stock: Stock, bit: int) -> int:
    """The first run takes the deepest heads, then the stock in order. Later ones roll dice."""
    if search.follows_a_win and search.run < _RUNS_BY_LAST_WIN:
        return (64 - widened(search.last_win[bit])) << 8
    noise = below(search.random, 64) if search.run else 0
    if board.heads >> bit & 1:
        row: int = search.deal.row[bit]
        return noise + 8 * row + (0 if search.run else 2 * STOCK_SIZE)
    place: int = search.deal.place[bit]
    if stock.redeals != NO_LIMIT:
        return noise + _urgency(search.rules.draws, stock, place)
    is_last = stock.left < 2 * place  # its move is often harmless
    if search.run:
        return noise + 64 * is_last
    return 2 * (STOCK_SIZE - 1 - lowest_index(place)) + 48 * is_last


@inlined
def _urgency(draws: Draws, stock: Stock, place: int) -> int:
    """While redeals are scarce, a card that has been passed is hard to get back to."""
    costs_redeal = place & stock.later != 0
    is_in_last_pass = stock.redeals == costs_redeal
    comes_again = stock.left < 2 * place or place & deposit(draws.stops[0], stock.left) != 0
    urgency = 2 * (STOCK_SIZE - 1) - (12 if is_in_last_pass else 5) * lowest_index(place)
    return urgency + (0 if comes_again else 32) - 128 * costs_redeal
