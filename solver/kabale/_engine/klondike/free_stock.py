"""An easier game, whose losses are losses of the real one.

Pruning rule *easier-game*, for all variants. In a hard lost deal, the trouble is usually in
the columns or at the very front of the stock, while the real search tries every subset of
the other stock cards. So here only the tops and the front pile (see piles.py) have to be
played. Every other stock card is *free*: it may count as being on its foundation, and it may
be *taken* as a parent at any time, after which it is loose for good. Worrying back is allowed,
and every move starts from the smallest layout. Any real win maps to a win here that takes no
more cards, and a taken card is only a burden, so a loss here is a real loss.

Pruning rule *reasons*, for all variants. A loss comes with its *reason*: the loose cards that
the proof found in the way. Any other loose card might as well have stayed where it was dealt,
a parent at no cost. So the loss holds for every position that has the reason's cards loose
and is no further on. In particular, if a move fails for a reason that does not include the
cards it made loose, the position before it is lost too, and its other moves need no trying.

One recursion, `_explore`, plays three forms of the game. The `Pile` that it is given is either the
front pile or a short stock. And with `search.minds_pins` it is the stricter game of pins.py.
Otherwise `pinned` is always 0, and all that mentions it does nothing.
"""

from typing import NamedTuple

from kabale._engine.bits import lowest, lowest_index, without_lowest
from kabale._engine.budget import spend
from kabale._engine.compiler import inlined, kernel, spliced
from kabale._engine.klondike import goal, piles, pins, trials
from kabale._engine.klondike.board import Board, loosen, with_loose
from kabale._engine.klondike.cards import (
    ALL_CARDS,
    below_the_lowest,
    card_of_choice,
    choice_of,
    lower_in_suit,
    lower_ranks,
    next_up,
    runs_from_aces,
)
from kabale._engine.klondike.layouts import (
    Needs,
    can_rise,
    needs_of,
    room_in,
    spare_cards,
)
from kabale._engine.klondike.memo import forget, recall, remember
from kabale._engine.klondike.piles import Pile
from kabale._engine.klondike.reasons import NO_REASON, Outcome
from kabale._engine.klondike.state import REASONS, SAFE_MOVES, KlondikeSearch
from kabale._engine.klondike.tableau import Screened, safe_cards, screened, shortage
from kabale._engine.klondike.trials import Finding
from kabale._stopping import LOST, UNKNOWN, WON

STRICTER_KEY = 1 << 60
_LOST_BEFORE = -1  # the move fails, and its reason dooms the position that it was made from
_PILE_PRIORITY = 7  # above any top's row
_PRIORITY_LOST = 8  # each time that a card's move fails


class Attempt(NamedTuple):
    """A move for which a layout is being sought."""

    needs: Needs
    loose: int  # before the move
    start: int  # the layout before the move
    after: Board
    pile: Pile  # after the move
    forfeits: bool  # see piles.py: such a move is never harmless


@inlined
def _won(spoil_nothing: int) -> Finding:
    """A win has no reason. In its place are the cards that could all be loose without harm."""
    return Finding(WON, spoil_nothing, 0)


@inlined
def begin(search: KlondikeSearch) -> None:
    """Start on a new deal."""
    forget(search.easier)
    for bit in range(64):
        in_stock = search.deal.stock_cards >> bit & 1
        search.priorities[bit] = choice_of(
            bit, _PILE_PRIORITY if in_stock else search.deal.row[bit]
        )


@inlined
def solve(search: KlondikeSearch, board: Board, pile: Pile) -> Outcome:
    search.minds_pins = False
    return _solve(search, board, pile, 0)


@inlined
def solve_with_pins(search: KlondikeSearch, board: Board, pile: Pile, layout: int) -> Outcome:
    """The stricter game of pins.py."""
    search.minds_pins = True
    return _solve(search, board, pile, layout)


@inlined
def _solve(search: KlondikeSearch, board: Board, pile: Pile, layout: int) -> Outcome:
    verdict, cards, blamed = _explore(search, board, pile, layout)
    return Outcome(verdict, NO_REASON if blamed and verdict == LOST else cards)


@kernel
def _explore(search: KlondikeSearch, board: Board, pile: Pile, layout: int) -> Finding:
    """Settle a position. Its layout matters only for the pins."""
    board, pile, layout = _play_safe_moves(search, board, pile, layout)
    if not board.column_code and not pile.places:
        return _won(ALL_CARDS)
    if not spend(search.budget):
        return Finding(search.budget.halt, 0, 0)
    key, pinned = key_of(board, pile), 0
    if search.minds_pins:
        risen = can_rise(board, pile.free)
        key |= STRICTER_KEY
        pinned = pins.pinned_in(search.deal, board, layout | board.loose & ~risen, risen)
    known = recall(search.easier, key, board.loose, pinned)
    if known.verdict != UNKNOWN:
        return Finding(known.verdict, known.loose, known.held)
    found = _try_cards(search, board, pile, pinned)
    if found.verdict == LOST and found.blamed & pinned:
        found = _try_unpinning(search, board, pile, pinned, found)
    return _conclude(search, key, board, pinned, found)


@spliced
def _try_cards(search: KlondikeSearch, board: Board, pile: Pile, pinned: int) -> Finding:
    """Try each top, and each playable card of the pile, on its foundation and on the tableau."""
    risen, spare = can_rise(board, pile.free), spare_cards(board, pile.free) & ~search.deal.wild
    start, blamed = board.loose & ~risen | pinned, 0
    cards, reason = cards_to_try(search, board, pile)
    if search.goal:
        verdict, goal_cards = goal.in_easier_game(search, board, pile.free)
        if verdict == WON:
            return _won(goal_cards)
        reason |= goal_cards
    while cards:
        card = most_promising(search, cards)
        cards ^= card
        after, pile_after = play(search, board, pile, card)
        forfeits = piles.forfeits(search.deal, pile, card, pile_after)
        in_the_way = pinned & lower_in_suit(card) if card & next_up(risen) else 0
        blamed |= lowest(in_the_way)
        for goes_up in (True, False):
            if goes_up and (in_the_way or not card & next_up(risen)):
                continue
            needs = needs_of(board, card, goes_up, spare)
            found = _attempt(
                search, Attempt(needs, board.loose, start, after, pile_after, forfeits)
            )
            if found.verdict != LOST:
                return found
            reason, blamed = reason | found.cards, blamed | found.blamed
        search.priorities[lowest_index(card)] -= choice_of(0, _PRIORITY_LOST)
    return Finding(LOST, reason, blamed)


@spliced
def _try_unpinning(
    search: KlondikeSearch, board: Board, pile: Pile, pinned: int, loss: Finding
) -> Finding:
    """Try to free the pinned cards that a loss blames, and those that these attempts blame."""
    layout, tried = board.loose & ~can_rise(board, pile.free) | pinned, 0
    while pins.lowest_pins(pinned, loss.blamed) & ~tried:
        card = lowest(pins.lowest_pins(pinned, loss.blamed) & ~tried)
        tried |= card
        needs = pins.needs_to_unpin(board, card, spare_cards(board, pile.free))
        found = _attempt(search, Attempt(needs, board.loose, layout ^ card, board, pile, False))
        if found.verdict != LOST:
            return found
        loss = Finding(LOST, loss.cards | found.cards, loss.blamed | found.blamed | card)
    return loss


@spliced
def _attempt(search: KlondikeSearch, move: Attempt) -> Finding:
    """Play on from each way to make the layout fit the move."""
    layout, first = move.start, search.trials.size
    while True:
        crowd, candidates = shortage(search.deal, move.needs, layout, move.loose)
        if candidates:
            trials.begin(search.trials, layout, crowd, candidates, move.loose)
        else:
            found = Finding(LOST, crowd, crowd) if crowd else _play_on(search, move, layout)
            found = trials.back_up(search.trials, first, found, search.pruning & REASONS != 0)
            if search.trials.size == first:
                return found
        layout = trials.next_layout(search.trials, move.loose)


@spliced
def _play_on(search: KlondikeSearch, move: Attempt, layout: int) -> Finding:
    layout_after = layout | move.needs.newcomer & ~move.loose
    found = _explore(search, with_loose(move.after, layout), move.pile, layout_after)
    return _seen_from_before(move, layout, found)


@inlined
def _seen_from_before(move: Attempt, layout: int, found: Finding) -> Finding:
    """Turn what was found after a move into what it says about the position before."""
    if found.verdict == WON:
        return _won(found.cards & _spoil_nothing(move, layout))
    blamed = found.cards & ~move.loose | found.blamed
    if found.verdict == LOST and not (blamed & ~move.start or move.forfeits):
        return Finding(_LOST_BEFORE, found.cards, blamed)
    return Finding(found.verdict, found.cards, blamed)


@inlined
def _spoil_nothing(move: Attempt, layout: int) -> int:
    """The cards that are in this layout anyway, or can stay up, or find room in it.

    Two of the last kind may want the same place, but a win too many only costs some pruning.
    """
    newcomer, tops, spaces, spare = move.needs
    stay_up = runs_from_aces(move.loose | spare) & below_the_lowest(layout)
    return layout | stay_up | room_in(layout | newcomer, tops, spaces).place


@inlined
def _conclude(
    search: KlondikeSearch, key: int, board: Board, pinned: int, found: Finding
) -> Finding:
    """Remember a position's result, unless the search is stopping early."""
    verdict, cards = LOST if found.verdict == _LOST_BEFORE else found.verdict, board.loose
    if verdict == WON:
        cards |= found.cards
    elif verdict != LOST:
        return found
    elif search.pruning & REASONS:
        pinned &= found.blamed
        # A bottom king fills its column whether it is loose or not, so it is never in a reason.
        cards &= (found.cards | pinned) & ~search.deal.bottom_kings
    remember(search.easier, key, verdict, cards, pinned, search.budget)
    return Finding(verdict, cards, pinned)


@inlined
def _play_safe_moves(
    search: KlondikeSearch, board: Board, pile: Pile, layout: int
) -> tuple[Board, Pile, int]:
    while True:
        risen = can_rise(board, pile.free)
        card = safe_at_hand(search, board, pile, risen)
        if not card:
            return board, pile, layout
        layout &= ~(risen & lower_ranks(card))  # one left pinned might have lain on this very card
        board, pile = play(search, board, pile, card)


@inlined
def safe_at_hand(search: KlondikeSearch, board: Board, pile: Pile, foundations: int) -> int:
    """A card to send up at once, or 0. None leaves a short stock, which it would regroup."""
    cards = board.tops & ~search.deal.wild | (0 if pile.stops else pile.playable)
    return (
        lowest(safe_cards(search.deal, foundations) & cards) if search.pruning & SAFE_MOVES else 0
    )


@inlined
def key_of(board: Board, pile: Pile) -> int:
    """[ the stops: 20 bits | columns: 16 bits | places: 24 bits ], which is 0 only once won."""
    return pile.stops << 40 | board.column_code << 24 | pile.places


@inlined
def cards_to_try(search: KlondikeSearch, board: Board, pile: Pile) -> Screened:
    return screened(search.deal, board, pile.free, board.tops & ~search.deal.wild | pile.playable)


@inlined
def most_promising(search: KlondikeSearch, cards: int) -> int:
    """The card whose moves have failed least in this deal; then the pile, then the deepest top."""
    best = search.priorities[lowest_index(cards)]
    while cards:
        best, cards = max(best, search.priorities[lowest_index(cards)]), without_lowest(cards)
    return card_of_choice(best)


@inlined
def play(search: KlondikeSearch, board: Board, pile: Pile, card: int) -> tuple[Board, Pile]:
    """The board and the pile after a top, or a playable card of the pile, has left."""
    if card & pile.playable:
        pile = piles.without(search.deal, search.rules.draws, pile, card)
    return loosen(search.deal, board, card), pile
