"""The Wasp search: depth first, one card coming loose at each step.

Each function here returns LOST or WON, or the reason why the search must halt.
"""

from kabale._engine import hash_table
from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.budget import FULL, reset, solve_each, spend
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition
from kabale._engine.random import below
from kabale._engine.scorpion.memo import is_known, remember
from kabale._engine.scorpion.ordering import count_failure, forget_failures
from kabale._engine.scorpion.reserve import list_dealings, load_reserve
from kabale._engine.scorpion.sleep import put_to_sleep, wake_illegal
from kabale._engine.scorpion.state import DEAL_RESERVE, EASIER_GAME, RESTARTS, is_at_goal, uses
from kabale._engine.wasp import memo  # noqa: F401  # for what it replaces
from kabale._engine.wasp.deadlock import is_deadlocked
from kabale._engine.wasp.ordering import first_choice
from kabale._engine.wasp.position import cuts, joins, load, loosen
from kabale._engine.wasp.reserve import deal_reserve, split, splittable
from kabale._engine.wasp.state import REARRANGE, WaspSearch, step
from kabale._stopping import LOST, WON

IN_DOUBT = FULL + 1
"""The verdict when no win was found, but not every line was tried: see `_note_doubt`."""
_RUN_OVER = FULL + 2
_RUN_SHARE = 4  # a run is longer than the first by this part of all the nodes so far
_EARLY_DEAL_ODDS = 4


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
    hash_table.clear_set(search.memo)
    forget_failures(search)
    load_reserve(search, packed)
    search.random.state = search.run = search.run_end = 0
    search.in_easier_game = search.is_in_doubt = False
    search.gone_at_start = load(root, packed, search.rules.keep_suits)
    verdict = _RUN_OVER
    while verdict == _RUN_OVER:
        spent = search.budget.nodes
        search.run_end = spent + search.first_run_length + spent // _RUN_SHARE
        if search.run and not uses(search, RESTARTS):
            search.run_end = search.budget.limit + 1
        verdict = _before_reserve(search, 0) if root.reserve else _after_reserve(search, 0)
        search.run += 1
    return search.budget.halt or (IN_DOUBT if verdict == LOST and search.is_in_doubt else verdict)


@kernel
def _after_reserve(search: WaspSearch, depth: int) -> int:
    """Search a position in which only cards are left to move.

    Rule `sleep`, for joins. A join takes no space, and it spoils another join only if that one
    would spoil it. So whatever is played while it stays legal could be played after it as well,
    and leaves the same cards dealt.
    """
    if not spend(search.budget):
        return search.budget.halt
    position = search.path[depth]
    if is_at_goal(search, position):
        search.line_length = depth
        return WON
    if is_known(search, position, LOST):
        return LOST
    if search.in_easier_game and is_known(search, position, WON):
        return WON
    if search.budget.nodes > search.run_end:
        return _RUN_OVER

    joining = joins(position)
    wake_illegal(position, joining)
    moves, verdict = (joining | cuts(position)) & ~position.asleep, LOST
    if moves and is_deadlocked(search, position):
        moves = 0
    while moves:
        card = _play_first(search, depth, moves, joining)
        moves ^= 1 << card
        verdict = _after_reserve(search, depth + 1)
        if verdict != LOST:
            break
        count_failure(search, card)
        if joining >> card & 1:
            put_to_sleep(search, position, card)
            if moves and is_deadlocked(search, position):
                break
    remember(search, position, verdict)
    return verdict


@kernel
def _before_reserve(search: WaspSearch, depth: int) -> int:
    """Search a position whose reserve is still to come. As a rule, that is tried last.

    Under `stuck` no space may be left, since some card could go there.
    """
    if not spend(search.budget):
        return search.budget.halt
    position = search.path[depth]
    if is_at_goal(search, position):
        search.line_length = depth
        return WON
    if is_known(search, position, LOST) or is_deadlocked(search, position):
        return LOST
    if search.budget.nodes > search.run_end:
        return _RUN_OVER
    is_hard = search.budget.nodes > search.easier_after and not search.rules.only_when_stuck
    outlook = _ask_easier_game(search, depth) if is_hard and uses(search, EASIER_GAME) else WON
    if outlook != WON:
        return outlook

    joining = joins(position)
    moves, verdict = joining | cuts(position), LOST
    may_deal = not (search.rules.only_when_stuck and moves | position.spaces)
    if may_deal and search.run and below(search.random, _EARLY_DEAL_ODDS) == 0:
        verdict = _try_reserve(search, depth, 0)
    while moves and verdict == LOST:
        moves ^= 1 << _play_first(search, depth, moves, joining)
        verdict = _before_reserve(search, depth + 1)
    if verdict == LOST and may_deal:
        verdict = _try_reserve(search, depth, splittable(position))
    if verdict == LOST:
        verdict = _note_doubt(search, depth)
    remember(search, position, verdict)
    return verdict


@inlined
def _play_first(search: WaspSearch, depth: int, moves: int, joining: int) -> int:
    card = first_choice(search, search.path[depth], moves, joining)
    loosen(step(search, depth, card), card, joining >> card & 1 != 0, search.rules.keep_suits)
    return card


@kernel
def _try_reserve(search: WaspSearch, depth: int, cards: int) -> int:
    """Deal the reserve on this table, and on those in which some of these cards are split off."""
    position = search.path[depth]
    for dealing in range(list_dealings(search, position)):
        deal_reserve(search, step(search, depth, DEAL_RESERVE), dealing)
        verdict = _after_reserve(search, depth + 1)
        if verdict != LOST:
            return verdict
    while cards:
        card, cards = lowest_index(cards), without_lowest(cards)
        for turns_ring in (True, False):
            if position.turnable >> card & 1 if turns_ring else position.spaces:
                split(step(search, depth, REARRANGE), card, turns_ring)
                verdict = _try_reserve(search, depth + 1, cards)
                if verdict != LOST:
                    return verdict
    return LOST


@kernel
def _ask_easier_game(search: WaspSearch, depth: int) -> int:
    """Rule `easier-game`, for every variant: LOST if the position is lost even with help.

    The reserve cards are three more piles, in play at once, which never become spaces. A real line
    can be copied there: each pile is a stretch of a real column, and no more spaces are filled.
    """
    step(search, depth, DEAL_RESERVE).reserve = 0
    search.in_easier_game = True
    verdict = _after_reserve(search, depth + 1)
    search.in_easier_game = False
    return verdict


@inlined
def _note_doubt(search: WaspSearch, depth: int) -> int:
    """Look again at a loss before the reserve, if a suit has left on the way to it.

    A player might have kept that suit split, for the reserve to land on. The search never does, so
    it has a proof only if the easier game is lost as well. Under `stuck` a split suit would hold
    the reserve back, and its join makes a space, so nothing is gained by waiting.
    """
    if search.rules.only_when_stuck or search.path[depth].gone == search.gone_at_start:
        return LOST
    verdict = _ask_easier_game(search, depth)
    search.is_in_doubt |= verdict == WON
    return LOST if verdict == WON else verdict
