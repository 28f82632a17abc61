"""A relaxation: a game with a nearly free stock, whose losses are losses of the real one.

Pruning rule *easier-game*, for all variants. In a hard lost deal, the trouble is usually in
the columns or at the very front of the stock, while the real search tries every subset of
the other stock cards. So here only the heads and the front pile (see stock.py) have to be
played. Every other stock card is *free*: it may count as being on its foundation, and it may
be *taken* as a parent at any time, after which it is loose for good. Worrying back is allowed,
and every move starts from the smallest arrangement. Any real win maps to a win here that takes no
more cards, and a taken card is only a burden, so a loss here is a real loss.

Pruning rule *reasons*, for all variants. A loss comes with its *reason*: the loose cards that
the proof found in the way. Any other loose card might as well have stayed where it was dealt,
a parent at no cost. So the loss holds for every position that has the reason's cards loose
and is no further on. In particular, if a move fails for a reason that does not include the
cards it made loose, the position before it is lost too, and its other moves need no trying.

One recursion, `_explore`, plays three forms of the game. The `Pile` that it is given is either the
front pile or a short stock. And with `search.minds_pins` it is the *tighter* relaxation, which
is argued below. Otherwise `pinned` is always 0, and all that mentions it does nothing.
"""

from typing import NamedTuple

from kabale._engine.bits import lowest, lowest_index, without_lowest
from kabale._engine.budget import spend
from kabale._engine.compiler import inlined, kernel, replaceable, spliced
from kabale._engine.klondike import goal, tableau
from kabale._engine.klondike.board import Board, Deal, bared_king, has_heads, loosen, with_loose
from kabale._engine.klondike.cards import (
    ALL_CARDS,
    below_the_lowest,
    brought_down,
    card_of_choice,
    choice_of,
    lower_in_suit,
    lower_ranks,
    lowest_of_each_suit,
    next_up,
    runs_from_aces,
    suits_of,
)
from kabale._engine.klondike.memo import ROOM_FOR_ALL, Finding, forget, recall, remember
from kabale._engine.klondike.moves import arrangement, push_ways_to_loosen, with_safe_cards_up
from kabale._engine.klondike.refuted import NO_REASON, Outcome, why_unfit
from kabale._engine.klondike.state import KlondikeSearch, Rule
from kabale._engine.klondike.stock import Pile, may_forfeit, pile_without
from kabale._engine.klondike.tableau import Needs, Screened, Shortage, can_rise, spare_cards
from kabale._engine.packed import WIN
from kabale._stopping import LOST, UNKNOWN, WON

_TIGHTER_KEY = 1 << 60
_LOST_BEFORE = -1  # the move fails, and its reason dooms the position that it was made from
_PILE_PRIORITY = 7  # above any head's row
_PRIORITY_LOST = 8  # each time that a card's move fails


class Attempt(NamedTuple):
    """A move for which an arrangement is being sought."""

    needs: Needs
    loose: int  # before the move
    start: int  # the arrangement before the move
    after: Board
    pile: Pile  # after the move
    forfeits: bool  # see stock.py: such a move is never harmless


@inlined
def begin(search: KlondikeSearch) -> None:
    """Start on a new deal."""
    forget(search.memo)
    rank_cards(search)


@inlined
def rank_cards(search: KlondikeSearch) -> None:
    for bit in range(64):
        priority = _PILE_PRIORITY if search.deal.stock_cards >> bit & 1 else search.deal.row[bit]
        search.priorities[bit] = choice_of(bit, priority)


@inlined
def solve(search: KlondikeSearch, board: Board, pile: Pile) -> Outcome:
    search.minds_pins = False
    return _outcome_of(_explore(search, board, pile, 0))


@replaceable(by="house")
def solve_tighter(search: KlondikeSearch, board: Board, pile: Pile, cards_down: int) -> Outcome:
    if not search.rules.worry_back:
        return _outcome_of(_solve_one_way(search, board, pile, cards_down))
    search.minds_pins = True
    return _outcome_of(_explore(search, board, pile, cards_down))


@inlined
def _outcome_of(found: Finding) -> Outcome:
    verdict, cards, blamed = found
    return Outcome(verdict, NO_REASON if blamed and verdict == LOST else cards)


@kernel
def _explore(search: KlondikeSearch, board: Board, pile: Pile, cards_down: int) -> Finding:
    """Settle a position. Its arrangement matters only for the pins."""
    board, pile, cards_down = _play_safe_moves(search, board, pile, cards_down)
    if not has_heads(search.deal, board) and not pile.places:
        return Finding(WON, ALL_CARDS, 0)
    if not spend(search.budget):
        return Finding(search.budget.halt, 0, 0)
    key = _key_of(board, pile)
    pinned = 0
    if search.minds_pins:
        risen = can_rise(board, pile.free)
        key |= _TIGHTER_KEY
        pinned = _pinned_in(search.deal, board, cards_down | board.loose & ~risen, risen)
    known = recall(search.memo, key, board.loose, pinned)
    if known.verdict != UNKNOWN:
        return known
    found = _try_cards(search, board, pile, pinned)
    if found.verdict == LOST and found.blamed & pinned:
        found = _try_unpinning(search, board, pile, pinned, found)
    return _conclude(search, key, board, pinned, found)


@spliced
def _try_cards(search: KlondikeSearch, board: Board, pile: Pile, pinned: int) -> Finding:
    """Try each head, and each playable card of the pile, on its foundation and on the tableau."""
    risen = can_rise(board, pile.free)
    spare = spare_cards(board, pile.free) & ~search.deal.wild
    start = board.loose & ~risen | pinned
    blamed = 0
    cards, reason = _cards_to_try(search, board, pile)
    if search.goal != WIN:
        verdict, goal_cards = goal.in_relaxation(search, board, pile.free)
        if verdict == WON:
            return Finding(WON, goal_cards, 0)
        reason |= goal_cards
    while cards:
        card = _most_promising(search, cards)
        cards ^= card
        after, pile_after = _play(search, board, pile, card)
        forfeits = may_forfeit(search.deal, pile, card, pile_after)
        in_the_way = pinned & lower_in_suit(card) if card & next_up(risen) else 0
        blamed |= lowest(in_the_way)
        for goes_up in (True, False):
            if goes_up and (in_the_way or not card & next_up(risen)):
                continue
            needs = tableau.needs_of(board, card, goes_up, spare)
            move = Attempt(needs, board.loose, start, after, pile_after, forfeits)
            found = _attempt(search, move)
            if found.verdict != LOST:
                return found
            reason |= found.cards
            blamed |= found.blamed
        search.priorities[lowest_index(card)] -= choice_of(0, _PRIORITY_LOST)
    return Finding(LOST, reason, blamed)


@spliced
def _try_unpinning(
    search: KlondikeSearch, board: Board, pile: Pile, pinned: int, loss: Finding
) -> Finding:
    """Try to free the pinned cards that a loss blames, and those that these attempts blame."""
    cards_down = board.loose & ~can_rise(board, pile.free) | pinned
    tried = 0
    while _lowest_pins(pinned, loss.blamed) & ~tried:
        card = lowest(_lowest_pins(pinned, loss.blamed) & ~tried)
        tried |= card
        needs = _needs_to_unpin(board, card, spare_cards(board, pile.free))
        found = _attempt(search, Attempt(needs, board.loose, cards_down ^ card, board, pile, False))
        if found.verdict != LOST:
            return found
        loss = Finding(LOST, loss.cards | found.cards, loss.blamed | found.blamed | card)
    return loss


@spliced
def _attempt(search: KlondikeSearch, move: Attempt) -> Finding:
    """Play on from each way to make the arrangement fit the move."""
    cards_down = move.start
    first = search.open_trials
    while True:
        short = tableau.shortage(search.deal, move.needs, cards_down, move.loose)
        if short.helpers:
            _open_trial(search, cards_down, short, move.loose)
        else:
            crowd = short.crowd
            found = Finding(LOST, crowd, crowd) if crowd else _play_on(search, move, cards_down)
            found = _close_trials(search, first, found)
            if search.open_trials == first:
                return found
        cards_down = _next_trial(search, move.loose)


@spliced
def _play_on(search: KlondikeSearch, move: Attempt, cards_down: int) -> Finding:
    down_after = cards_down | move.needs.newcomer & ~move.loose
    found = _explore(search, with_loose(move.after, cards_down), move.pile, down_after)
    return _seen_from_before(move, cards_down, found)


@inlined
def _seen_from_before(move: Attempt, cards_down: int, found: Finding) -> Finding:
    """Turn what was found after a move into what it says about the position before."""
    if found.verdict == WON:
        return Finding(WON, found.cards & _spoil_nothing(move, cards_down), 0)
    blamed = found.cards & ~move.loose | found.blamed
    if found.verdict == LOST and not (blamed & ~move.start or move.forfeits):
        return Finding(_LOST_BEFORE, found.cards, blamed)
    return Finding(found.verdict, found.cards, blamed)


@inlined
def _spoil_nothing(move: Attempt, cards_down: int) -> int:
    """The cards that are in this arrangement anyway, or can stay up, or find room in it.

    Pruning rule *likely-wins*, for all variants: a win is remembered as holding with these cards
    loose as well. Two of the last kind may want the same place, but a win too many only costs some
    pruning.
    """
    newcomer, heads, spaces, spare = move.needs
    stay_up = runs_from_aces(move.loose | spare) & below_the_lowest(cards_down)
    return cards_down | stay_up | tableau.room_in(cards_down | newcomer, heads, spaces).place


@inlined
def _conclude(
    search: KlondikeSearch, key: int, board: Board, pinned: int, found: Finding
) -> Finding:
    """Remember a position's result, unless the search is stopping early."""
    verdict = LOST if found.verdict == _LOST_BEFORE else found.verdict
    cards = board.loose
    if verdict == WON:
        if search.pruning & Rule.LIKELY_WINS:
            cards |= found.cards
    elif verdict != LOST:
        return found
    elif search.pruning & Rule.REASONS:
        pinned &= found.blamed
        # A bottom king fills its column whether it is loose or not, so it is never in a reason.
        cards &= (found.cards | pinned) & ~search.deal.bottom_kings
    remember(search.memo, key, verdict, cards, pinned, ROOM_FOR_ALL, search.budget)
    return Finding(verdict, cards, pinned)


@inlined
def _play_safe_moves(
    search: KlondikeSearch, board: Board, pile: Pile, cards_down: int
) -> tuple[Board, Pile, int]:
    while True:
        risen = can_rise(board, pile.free)
        card = _safe_at_hand(search, board, pile, risen)
        if not card:
            return board, pile, cards_down
        cards_down &= ~(risen & lower_ranks(card))  # one left pinned might have lain on this card
        board, pile = _play(search, board, pile, card)


@inlined
def _safe_at_hand(search: KlondikeSearch, board: Board, pile: Pile, foundations: int) -> int:
    """A card to send up at once, or 0. None leaves a short stock, which it would regroup."""
    cards = board.heads & ~search.deal.wild | (0 if pile.stops else pile.playable)
    safe = lowest(tableau.safe_cards(search.deal, foundations) & cards)
    return safe if search.pruning & Rule.SAFE_MOVES else 0


@inlined
def _key_of(board: Board, pile: Pile) -> int:
    """[ the stops: 20 bits | columns: 16 bits | places: 24 bits ], which is 0 only once won."""
    return pile.stops << 40 | board.column_code << 24 | pile.places


@inlined
def _cards_to_try(search: KlondikeSearch, board: Board, pile: Pile) -> Screened:
    cards = board.heads & ~search.deal.wild | pile.playable
    return tableau.screened(search.deal, board, pile.free, cards)


@inlined
def _most_promising(search: KlondikeSearch, cards: int) -> int:
    """The card whose moves have failed least in this deal; then the pile, then the deepest head."""
    best = search.priorities[lowest_index(cards)]
    while cards:
        best = max(best, search.priorities[lowest_index(cards)])
        cards = without_lowest(cards)
    return card_of_choice(best)


@inlined
def _play(search: KlondikeSearch, board: Board, pile: Pile, card: int) -> tuple[Board, Pile]:
    """The board and the pile after a head, or a playable card of the pile, has left."""
    if card & pile.playable:
        pile = pile_without(search.deal, search.rules.draws, pile, card)
    return loosen(search.deal, board, card), pile


# Which parents to bring down, so that a move of a relaxation can be made.
#
# Where an arrangement is short of a parent, a *trial* brings down each candidate in turn. That may
# leave the arrangement short of another, and so open a further trial. This is `moves.repair` with
# reasons: if a loss blames none of the cards that a trial added, its other candidates would fail as
# well.
#
# The open trials lie on a stack, since a call for each would cost a tenth of the whole search.


@inlined
def _open_trial(search: KlondikeSearch, cards_down: int, short: Shortage, loose: int) -> None:
    crowd, candidates = short
    trial = search.trials[search.open_trials]
    search.open_trials += 1
    trial.cards_down = cards_down
    trial.untried = candidates
    trial.blamed = crowd
    trial.reason = crowd | candidates & loose  # had a parent stayed a head, it would cost nothing


@inlined
def _next_trial(search: KlondikeSearch, loose: int) -> int:
    """That of the newest trial, with its next candidate. A loose one is less of a burden."""
    trial = search.trials[search.open_trials - 1]
    parent = lowest(trial.untried & loose or trial.untried)
    trial.untried ^= parent
    trial.added = brought_down(parent, loose) & ~trial.cards_down
    return trial.cards_down | trial.added


@inlined
def _close_trials(search: KlondikeSearch, first: int, found: Finding) -> Finding:
    """Close the trials that a finding settles, down to `first` at most, and say what they found."""
    if found.verdict != LOST:
        search.open_trials = first
    while search.open_trials > first:
        trial = search.trials[search.open_trials - 1]
        if found.blamed & trial.added or not search.pruning & Rule.REASONS:
            trial.reason |= found.cards
            trial.blamed |= found.blamed & ~trial.added
            found = Finding(LOST, trial.reason, trial.blamed)
            if trial.untried:
                break
        search.open_trials -= 1
    return found


# The tighter relaxation with worrying back: cards that could rise, but have to stay down.
#
# Pruning rule *stricter-game*, for all variants with worrying back. The relaxation starts every
# move from the smallest arrangement, and so may swap a parent for its twin. A real player can only
# do that if both can be down at once. Where they cannot, the parent is *pinned*, and so are the
# loose cards above it in its suit. The tighter relaxation remembers them, and has one more kind of
# move: free cards are taken, so that a pinned one can go up.
#
# A pinned card is a burden just as a taken card is, and any real win maps to a win here that takes
# and pins no more cards. A loss *blames* the pinned cards that it found in the way. It holds
# wherever its reason does, if the blamed cards are on the tableau. The game costs more, so only
# hard deals play it.


@kernel
def _pinned_in(deal: Deal, board: Board, cards_down: int, risen: int) -> int:
    """Those `risen` cards of an arrangement that cannot go up unless a free card is taken."""
    untried = lowest_of_each_suit(cards_down & risen)
    while untried:
        card = lowest(untried)
        needs = _needs_to_unpin(board, card, board.loose & risen)
        if why_unfit(deal, needs, cards_down ^ card, board.loose) & NO_REASON:
            cards_down ^= card
            untried = lowest_of_each_suit(cards_down & risen)
        else:
            untried = without_lowest(untried)
    return cards_down & risen


@inlined
def _needs_to_unpin(board: Board, card: int, spare: int) -> Needs:
    """The card still has its place, but is no longer a parent."""
    return Needs(card, board.heads, board.spaces, spare & ~card & ~lower_in_suit(card))


@inlined
def _lowest_pins(pinned: int, blamed: int) -> int:
    """The first to go up in each suit that has a blamed card. Until then, that card stays."""
    return lowest_of_each_suit(pinned) & suits_of(pinned & blamed)


# The tighter relaxation where cards cannot be worried back.
#
# Pruning rule *stricter-game*, for all variants without worrying back. This is the relaxation
# above, but a card that has gone up is *held* on its foundation. A held card is a burden just as a
# taken card is, and any real win maps to a win here that takes and holds no more cards. The game
# costs more, so only hard deals play it.
#
# A loss blames the held cards that a crowd wanted as parents. Wherever those are held and the crowd
# is loose, the move must take or hold all that one of its ways did here. So the loss holds there.


@kernel
def _solve_one_way(search: KlondikeSearch, board: Board, pile: Pile, cards_down: int) -> Finding:
    """Settle a position. It leaves the stack as it found it."""
    if search.pruning & Rule.SAFE_MOVES:
        board, pile, cards_down = _play_safe_moves_one_way(search, board, pile, cards_down)
    if not has_heads(search.deal, board) and not pile.places:
        return Finding(WON, 0, 0)
    if not spend(search.budget):
        return Finding(search.budget.halt, 0, 0)
    key = _key_of(board, pile) | _TIGHTER_KEY
    held = board.loose & ~cards_down
    found = recall(search.memo, key, board.loose, held)
    first = search.arrangements.size
    if found.verdict != UNKNOWN:
        return found
    if search.pruning & Rule.EASIER_GAME:
        verdict, reason = solve(search, board, pile)
        if verdict != WON:
            return Finding(verdict, reason, 0)
    found = _try_one_way(search, board, pile, cards_down)
    search.arrangements.size = first
    return _conclude(search, key, board, held, found)


@spliced
def _try_one_way(search: KlondikeSearch, board: Board, pile: Pile, cards_down: int) -> Finding:
    cards, reason = _cards_to_try(search, board, pile)
    blamed = 0
    first = search.arrangements.size
    held = board.loose & ~cards_down
    if search.goal != WIN:
        verdict, goal_cards = goal.in_relaxation(search, board, pile.free)
        if verdict == WON:
            return Finding(WON, 0, 0)
        reason |= goal_cards
    while cards:
        card = _most_promising(search, cards)
        cards ^= card
        search.arrangements.size = first
        after, pile_after = _play(search, board, pile, card)
        involved = push_ways_to_loosen(search, board, cards_down, card, pile.free, first)
        reason |= involved
        blamed |= involved
        for index in range(first, search.arrangements.size):
            way = arrangement(search, index)
            down_after = way.cards_down | bared_king(board, card, after)
            found = _solve_one_way(search, with_loose(after, way.loose), pile_after, down_after)
            if found.verdict != LOST:
                return Finding(found.verdict, 0, 0)
            if not (found.cards & ~board.loose | found.blamed & ~held):
                return found
            reason |= found.cards
            blamed |= found.blamed
        search.priorities[lowest_index(card)] -= choice_of(0, _PRIORITY_LOST)
    return Finding(LOST, reason, blamed)


@inlined
def _play_safe_moves_one_way(
    search: KlondikeSearch, board: Board, pile: Pile, cards_down: int
) -> tuple[Board, Pile, int]:
    while True:
        cards_down, loose = with_safe_cards_up(board.loose, cards_down, pile.free)
        board = with_loose(board, loose)
        card = _safe_at_hand(search, board, pile, loose & ~cards_down)
        if not card:
            return board, pile, cards_down
        after, pile = _play(search, board, pile, card)
        cards_down |= bared_king(board, card, after)
        board = after
