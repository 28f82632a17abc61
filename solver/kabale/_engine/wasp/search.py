"""The Wasp search: depth first, one card coming loose at each step.

Each function here returns LOST or WON, or the reason why the search must halt.
"""

from kabale._engine.bits import extract, lowest_index, without_lowest
from kabale._engine.budget import RUN_OVER, reset, solve_each, spend
from kabale._engine.compiler import entry, inlined, kernel, replaces
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition
from kabale._engine.random import below
from kabale._engine.scorpion import memo
from kabale._engine.scorpion.memo import ANY_CARDS
from kabale._engine.scorpion.position import CARDS, DECK, NON_KINGS
from kabale._engine.scorpion.reserve import list_dealings, load_reserve
from kabale._engine.scorpion.sleep import put_to_sleep, wake_illegal
from kabale._engine.scorpion.state import DEAL_RESERVE, Rule, ends_at_goal, uses
from kabale._engine.wasp import position as wasp
from kabale._engine.wasp.deadlock import is_deadlocked
from kabale._engine.wasp.position import REARRANGE, WaspPosition, WaspSearch
from kabale._stopping import LOST, WON

IN_DOUBT = RUN_OVER + 1
"""The verdict when no win was found, but not every line was tried: see `_note_doubt`."""
_RUN_SHARE = 4  # a run is longer than the first by this part of all the nodes so far
_EARLY_DEAL_ODDS = 4
_BEFORE_RESERVE = ANY_CARDS >> 1

# What a move is worth, beside a point for each time that it has lost: see scorpion/memo.py.
_FREES_COLUMN = 100
_TURNS_UP = 20
_MAKES_JOIN = 10
_NOISE = 30  # at most, and none in the first run


@entry
def solve_all(search: WaspSearch, positions: Array, verdicts: Array, nodes: Array) -> int:
    return solve_each(_solve, search, positions, verdicts, nodes)


@inlined
def _solve(search: WaspSearch, packed: PackedPosition) -> int:
    """Search in ever longer runs, each in a new order.

    Rule `restarts`, for every variant: the memo holds only finished results, so it carries over.
    """
    root = search.path[0]
    reset(search.budget)
    memo.forget(search)
    load_reserve(search, packed)
    search.random.state = 0
    search.run = search.run_end = 0
    search.reserve_is_open = search.is_in_doubt = False
    search.gone_at_start = wasp.load(root, packed, search.rules.keep_suits)
    verdict = RUN_OVER
    while verdict == RUN_OVER:
        spent = search.budget.nodes
        search.run_end = spent + search.first_run_length + spent // _RUN_SHARE
        if search.run and not uses(search, Rule.RESTARTS):
            search.run_end = search.budget.limit + 1
        verdict = _before_reserve(search, 0) if root.reserve else _after_reserve(search, 0)
        search.run += 1
    if verdict == LOST and search.is_in_doubt:
        verdict = IN_DOUBT
    return search.budget.halt or verdict


@kernel
def _after_reserve(search: WaspSearch, depth: int) -> int:
    """Search a position in which only cards are left to move.

    Rule `sleep`, for joins. A join takes no space, and it spoils another join only if that one
    would spoil it. So whatever is played while it stays legal could be played after it as well,
    and leaves the same cards dealt.
    """
    if not spend(search.budget):
        return search.budget.halt
    if ends_at_goal(search, depth):
        return WON
    position = search.path[depth]
    if memo.is_known(search, position, LOST):
        return LOST
    if search.reserve_is_open and memo.is_known(search, position, WON):
        return WON
    if search.budget.nodes > search.run_end:
        return RUN_OVER

    joining = wasp.joins(position)
    wake_illegal(position, joining)
    moves = (joining | wasp.cuts(position)) & ~position.asleep
    verdict = LOST
    if moves and is_deadlocked(search, position):
        moves = 0
    while moves:
        card = _play_first(search, depth, moves, joining)
        moves ^= 1 << card
        verdict = _after_reserve(search, depth + 1)
        if verdict != LOST:
            break
        memo.count_failure(search, card)
        if joining >> card & 1:
            put_to_sleep(search, position, card)
            if moves and is_deadlocked(search, position):
                break
    memo.remember(search, position, verdict)
    return verdict


@kernel
def _before_reserve(search: WaspSearch, depth: int) -> int:
    """Search a position whose reserve is still to come. As a rule, that is tried last.

    Under `stuck` no space may be left, since some card could go there.
    """
    if not spend(search.budget):
        return search.budget.halt
    if ends_at_goal(search, depth):
        return WON
    position = search.path[depth]
    if memo.is_known(search, position, LOST) or is_deadlocked(search, position):
        return LOST
    if search.budget.nodes > search.run_end:
        return RUN_OVER
    is_hard = search.budget.nodes > search.open_reserve_after and not search.rules.only_when_stuck
    is_due = is_hard and uses(search, Rule.EASIER_GAME)
    outlook = _try_open_reserve(search, depth) if is_due else WON
    if outlook != WON:
        return outlook

    joining = wasp.joins(position)
    moves = joining | wasp.cuts(position)
    verdict = LOST
    may_deal = not (search.rules.only_when_stuck and moves | position.spaces)
    if may_deal and search.run and below(search.random, _EARLY_DEAL_ODDS) == 0:
        verdict = _try_reserve(search, depth, 0)
    while moves and verdict == LOST:
        card = _play_first(search, depth, moves, joining)
        moves ^= 1 << card
        verdict = _before_reserve(search, depth + 1)
    if verdict == LOST and may_deal:
        verdict = _try_reserve(search, depth, wasp.splittable(position))
    if verdict == LOST:
        verdict = _note_doubt(search, depth)
    memo.remember(search, position, verdict)
    return verdict


@inlined
def _play_first(search: WaspSearch, depth: int, moves: int, joining: int) -> int:
    card = _first_choice(search, search.path[depth], moves, joining)
    is_join = joining >> card & 1 != 0
    wasp.loosen(wasp.step(search, depth, card), card, is_join, search.rules.keep_suits)
    return card


@kernel
def _try_reserve(search: WaspSearch, depth: int, cards: int) -> int:
    """Deal the reserve on this table, and on those in which some of these cards are split off."""
    position = search.path[depth]
    for dealing in range(list_dealings(search, position)):
        wasp.deal_reserve(search, wasp.step(search, depth, DEAL_RESERVE), dealing)
        verdict = _after_reserve(search, depth + 1)
        if verdict != LOST:
            return verdict
    while cards:
        card, cards = lowest_index(cards), without_lowest(cards)
        for turns_ring in (True, False):
            is_possible = position.turnable >> card & 1 if turns_ring else position.spaces
            if is_possible:
                wasp.split(wasp.step(search, depth, REARRANGE), card, turns_ring)
                verdict = _try_reserve(search, depth + 1, cards)
                if verdict != LOST:
                    return verdict
    return LOST


@kernel
def _try_open_reserve(search: WaspSearch, depth: int) -> int:
    """Rule `easier-game`, for every variant: LOST if the position is lost even with help.

    The reserve cards are three more piles, in play at once, which never become spaces. A real line
    can be copied there: each pile is a stretch of a real column, and no more spaces are filled.
    """
    wasp.step(search, depth, DEAL_RESERVE).reserve = 0
    search.reserve_is_open = True
    verdict = _after_reserve(search, depth + 1)
    search.reserve_is_open = False
    return verdict


@inlined
def _note_doubt(search: WaspSearch, depth: int) -> int:
    """Look again at a loss before the reserve, if a suit has left on the way to it.

    A player might have kept that suit split, for the reserve to land on. The search never does, so
    it has a proof only if the open-reserve game is lost as well. Under `stuck` a split suit would
    hold the reserve back, and its join makes a space, so nothing is gained by waiting.
    """
    if search.rules.only_when_stuck or search.path[depth].gone == search.gone_at_start:
        return LOST
    verdict = _try_open_reserve(search, depth)
    search.is_in_doubt |= verdict == WON
    return LOST if verdict == WON else verdict


@kernel
def _first_choice(search: WaspSearch, position: WaspPosition, moves: int, joins: int) -> int:
    """The card to try next, from a mask that is not empty. Joins come before cuts."""
    moves = moves & joins or moves
    best = 0
    most = -1
    while moves:
        card, moves = lowest_index(moves), without_lowest(moves)
        uncovered = 1 << position.support[card] & DECK
        follower = uncovered >> 1 & NON_KINGS & ~position.face_down & ~position.reserve
        worth = search.failures[card] + (below(search.random, _NOISE) if search.run else 0)
        worth += _FREES_COLUMN if follower & position.bottoms & ~position.beneath[card] else 0
        worth += _TURNS_UP if uncovered & position.face_down else 0
        worth += _MAKES_JOIN if follower else 0
        if worth > most:
            best = card
            most = worth
    return best


# Rule `transpositions`: settle each position once. It holds under every variant.
#
# The memo is Scorpion's, with other pairs of words. After the reserve, w marks a win with an
# open reserve:
#
#     [ 1 | 0 |                  | the dealt cards ]   [ what each reserve card lies on | w ]
#
# Before it, the pair also says how the columns could be arranged, with a bit for each bottom card:
#
#     [ 1 | 1 | turnable: 7 bits | the dealt cards ]   [ shiftable: 7 bits | the bottom cards ]


@replaces(memo.pair_of)
def _pair_of(search: WaspSearch, position: WaspPosition, verdict: int) -> tuple[int, int]:
    key = ANY_CARDS | wasp.dealt(position)
    bottoms = position.bottoms
    if not position.reserve:
        return key, memo.reserve_supports(search, position) << 1 | (verdict == WON)
    key |= _BEFORE_RESERVE | extract(position.turnable, bottoms) << CARDS
    return key, extract(position.shiftable, bottoms) << CARDS | bottoms
