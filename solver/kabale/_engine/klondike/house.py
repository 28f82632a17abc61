"""The Klondike search under the house rules: any card on a space, building by suit, or both.

It is the usual search, compiled for another struct. These are the functions that it then calls in
place of the usual ones, and the two rules are read as it runs.

A card on the tableau that finds no parent is *homeless*, and needs a space. A run can always move
from a space to a free parent and back, so it still never matters which card lies on which: an
arrangement fits if it has spaces enough for its homeless cards, and they are all allowed there.

If any card may go to a space, the bottom card of each column is like a bottom king of the usual
rules: it comes loose by being turned up, and its column is then a space that it fills.
"""

from typing import Annotated

from kabale._engine.bits import count, lowest, without_lowest
from kabale._engine.budget import solve_each
from kabale._engine.compiler import entry, inlined, replaces
from kabale._engine.goals import is_met_by
from kabale._engine.klondike import board, cards, goal, moves, relaxation, tableau
from kabale._engine.klondike.board import Board, Deal
from kabale._engine.klondike.cards import ALL_CARDS, KINGS, foundation_tops, heights, next_up
from kabale._engine.klondike.line import Line, steps_of_win
from kabale._engine.klondike.moves import Arrangement, arrangement, push
from kabale._engine.klondike.refuted import NO_REASON, Outcome
from kabale._engine.klondike.search import solve_packed
from kabale._engine.klondike.state import KlondikeSearch, Rule
from kabale._engine.klondike.stock import Pile
from kabale._engine.klondike.tableau import Needs, Screened, Shortage, can_rise, is_step
from kabale._engine.memory import Array, Bytes, Ints
from kabale._engine.packed import PackedPosition, Rules
from kabale._stopping import LOST, WON


class HouseDeal(Deal):
    rules: Rules


class HouseSearch(KlondikeSearch):
    deal: HouseDeal
    is_listed: Annotated[Bytes, 1 << 16]  # by `cards.heights`; all 0 between uses


_MAX_HELPERS = 6  # any of the crowd may be helped, so past this there are too many ways


@replaces(board.space_takers)
def _space_takers(deal: HouseDeal) -> int:
    return ALL_CARDS if deal.rules.any_on_space else KINGS


@inlined
def _homeless(deal: HouseDeal, needy: int, hosts: int) -> int:
    return needy & ~(hosts >> 1) if deal.rules.by_suit else cards.unparented(needy, hosts)


@inlined
def _rivals(deal: HouseDeal, some: int) -> int:
    """These cards, and those that want the same parents."""
    return some if deal.rules.by_suit else some | cards.twins(some)


@inlined
def _parents(deal: HouseDeal, some: int) -> int:
    return (some & ~KINGS) << 1 if deal.rules.by_suit else cards.accepting(some)


@inlined
def _crowd(deal: HouseDeal, needy: int, hosts: int, spaces: int) -> int:
    """Cards of `needy` that cannot all have a place; 0 if it fits."""
    homeless = _homeless(deal, needy, hosts)
    barred = homeless & ~board.space_takers(deal)
    if barred:
        return needy & _rivals(deal, lowest(barred))
    return needy & _rivals(deal, homeless) if count(homeless) > spaces else 0


@replaces(tableau.is_step)
def _is_step(deal: HouseDeal, at: Board, cards_down: int, card: int, goes_up: bool) -> bool:
    """Whether a card can go up, or to the tableau.

    A loose card must be bare before it gives up its place, so what lies on it cannot have that
    place. A step down is the same step backwards, and has the same test.
    """
    hosts = (cards_down | at.heads) & ~card if goes_up else cards_down | at.heads
    return not _crowd(deal, cards_down if goes_up else cards_down | card, hosts, at.spaces)


@replaces(tableau.shortage)
def _shortage(deal: HouseDeal, needs: Needs, cards_down: int, loose: int) -> Shortage:
    """One of the crowd must get a parent."""
    needy = cards_down | needs.newcomer
    hosts = cards_down | needs.heads
    crowd = _crowd(deal, needy, hosts, needs.spaces)
    if not crowd:
        return Shortage(0, 0)
    hopeless = _crowd(deal, needy, hosts | needs.spare, needs.spaces)
    if hopeless:
        return Shortage(hopeless, 0)
    if deal.rules.any_on_space:
        # A smallest arrangement has no free card that was taken as a parent and is homeless itself,
        # for the card on it might as well have had that space.
        taken = crowd & cards_down & ~loose
        if taken:
            crowd &= _rivals(deal, lowest(taken))
        elif count(cards_down & needs.spare) >= _MAX_HELPERS:
            return Shortage(0, 0)  # calling it a fit makes the game easier, which is always sound
    return Shortage(crowd, _parents(deal, crowd) & needs.spare & ~cards_down)


@replaces(tableau.screened)
def _screened(deal: HouseDeal, at: Board, free: int, candidates: int) -> Screened:
    """As the usual one. The stuck cards that are homeless with every host there fill spaces."""
    hosts = at.loose | at.heads | free
    risen = can_rise(at, free)
    stuck = at.loose & ~risen
    contested = candidates & ~next_up(risen)
    if deal.rules.by_suit:
        crowded = 0
        unplaced = _homeless(deal, contested, hosts)
    else:
        crowded = contested & tableau.crowded_out(hosts, stuck)
        unplaced = crowded | contested & ~cards.accepted_by(hosts)
    homeless = _homeless(deal, stuck, hosts)
    space_seekers = unplaced & board.space_takers(deal)
    if count(homeless) < at.spaces:
        blocked = unplaced & ~space_seekers
        return Screened(candidates & ~blocked, cards.twins(crowded & blocked))
    in_spaces = stuck & _rivals(deal, homeless) if space_seekers else 0
    return Screened(candidates & ~unplaced, cards.twins(crowded) | in_spaces)


@replaces(tableau.safe_cards)
def _safe_cards(deal: HouseDeal, foundations: int) -> int:
    """Pruning rule *safe-moves*, for all variants.

    The argument at `cards.safe_up` only takes cards off the tableau, so it holds whatever may go
    to a space. When building by suit every card is safe, for the one that could lie on it is up.
    """
    return next_up(foundations) if deal.rules.by_suit else cards.safe_up(foundations)


@inlined
def _up_for_good(deal: HouseDeal, loose: int) -> int:
    """The loose cards that are safe, once the safe ones below them have gone up."""
    risen = cards.runs_from_aces(loose)
    return risen if deal.rules.by_suit else risen & cards.unwanted(risen)


# The arrangements that can be reached, found a step at a time.
#
# The usual search leaps between any two arrangements of which one contains the other. With any card
# on a space there may be no way between them: a card that lies in the last space cannot go up from
# under its run, though the run would fit in that space afterwards.


@replaces(moves.push_starts)
def _push_starts(search: HouseSearch, board: Board, cards_down: int) -> int:
    """Push every arrangement that this one can become, nearest first, and return one for them all.

    With worrying back each step can be undone, so any of them will do.
    """
    movable = board.loose & ~_up_for_good(search.deal, board.loose)
    first = index = search.arrangements.size
    least = cards_down & movable
    is_sketch = moves.is_sketch(search)
    if is_sketch:
        least = _with_all_up(search.deal, board, least)
    _list(search, board, least)
    while index < search.arrangements.size and not (is_sketch and index > first):
        cards_down = arrangement(search, index).cards_down
        steps = next_up(board.loose & ~cards_down) & cards_down
        if search.rules.worry_back:
            steps |= foundation_tops(board.loose & ~cards_down) & movable
            least = min(least, cards_down)
        while steps:
            card, steps = lowest(steps), without_lowest(steps)
            if is_step(search.deal, board, cards_down, card, cards_down & card != 0):
                _list(search, board, cards_down ^ card)
        index += 1
    for index in range(first, search.arrangements.size):
        search.is_listed[heights(arrangement(search, index).cards_down)] = 0
    return least


@replaces(moves.is_sketch)
def _is_sketch(search: HouseSearch) -> bool:
    """Pruning rule *sketch*, for all variants with any card on a space and worrying back.

    There a position has hundreds of arrangements, and most wins need few of them. So the first run
    sends up all that it can, and lists only what is a step from there. Its wins are real. A move
    that it misses is one that the game of refuted.py allows, so a loss with a reason is real too.
    Its other losses are forgotten when it ends.
    """
    has_many = search.rules.any_on_space and search.rules.worry_back
    return has_many and search.run == 0 and search.pruning & Rule.SKETCH != 0


@inlined
def _with_all_up(deal: HouseDeal, board: Board, cards_down: int) -> int:
    untried = next_up(board.loose & ~cards_down) & cards_down
    while untried:
        card, untried = lowest(untried), without_lowest(untried)
        if is_step(deal, board, cards_down, card, True):
            cards_down ^= card
            untried = next_up(board.loose & ~cards_down) & cards_down
    return cards_down


@inlined
def _list(search: HouseSearch, board: Board, cards_down: int) -> None:
    if not search.is_listed[heights(cards_down)]:
        size = search.arrangements.size
        push(search, Arrangement(cards_down, board.loose))
        search.is_listed[heights(cards_down)] = search.arrangements.size - size  # 0 if it is full


@replaces(moves.push_ways)
def _push_ways(
    search: HouseSearch, board: Board, card: int, first_start: int, first_way: int
) -> None:
    search.arrangements.size = first_way
    for start in range(first_start, first_way):
        cards_down = arrangement(search, start).cards_down
        is_next = card & next_up(board.loose & ~cards_down)
        if is_next and is_step(search.deal, board, cards_down, card, True):
            push(search, Arrangement(cards_down, board.loose))
        if is_step(search.deal, board, cards_down, card, False):
            push(search, Arrangement(cards_down | card, board.loose))


@entry
def solve_all(search: HouseSearch, positions: Array, verdicts: Array, nodes: Array) -> int:
    return solve_each(solve_packed, search, positions, verdicts, nodes)


@entry
def find_line(line: Line, deal: HouseDeal, packed: PackedPosition, loosened_at: Ints) -> int:
    return steps_of_win(line, deal, packed, loosened_at)


@replaces(relaxation.solve_tighter)
def _solve_tighter(search: HouseSearch, board: Board, pile: Pile, cards_down: int) -> Outcome:
    """That game leaps between arrangements, so it is not proved here."""
    return Outcome(WON, 0)


@replaces(goal.enough_could_rise)
def _enough_could_rise(search: HouseSearch, board: Board, free: int) -> Outcome:
    """Whatever can rise counts as up, with no thought for the cards that lie on it."""
    is_enough = is_met_by(search.goal, can_rise(board, free))
    return Outcome(WON, ALL_CARDS) if is_enough else Outcome(LOST, 0)


@replaces(goal.enough_up)
def _enough_up(search: HouseSearch, board: Board, first_start: int) -> Outcome:
    if not is_met_by(search.goal, can_rise(board, 0)):
        return Outcome(LOST, 0)
    for index in range(first_start, search.arrangements.size):
        if is_met_by(search.goal, board.loose & ~arrangement(search, index).cards_down):
            goal.end_line(search, board)
            return Outcome(WON, 0)
    return Outcome(LOST, NO_REASON)
