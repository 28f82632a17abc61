"""The Scorpion search: depth first, in two phases, before the reserve is dealt and after.

    position.py   a position as masks, and the moves of cards
    reserve.py    the ways to deal the reserve, which stand in for shifting whole columns
    deadlock.py   proves most lost positions lost without making a move
    sleep.py      moves that need no second try
    memo.py       positions that are settled already, and which move to try first
    shortest.py   another search, which counts moves

Each function here returns LOST or WON, or the reason why the search must halt.
"""

from kabale._engine.bits import lowest_index
from kabale._engine.budget import RUN_OVER, reset, solve_each, spend
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition
from kabale._engine.scorpion import memo
from kabale._engine.scorpion.deadlock import finds_deadlock, is_plainly_deadlocked, note_risks
from kabale._engine.scorpion.position import DECK, is_won, legal_moves, load, play
from kabale._engine.scorpion.reserve import deal_reserve, list_dealings, load_reserve
from kabale._engine.scorpion.sleep import put_to_sleep, wake_illegal
from kabale._engine.scorpion.state import DEAL_RESERVE, Rule, Search, ends_at_goal, step, uses
from kabale._stopping import LOST, WON

_FIRST_RUN = 200  # nodes


@entry
def solve_all(search: Search, positions: Array, verdicts: Array, nodes: Array) -> int:
    return solve_each(solve, search, positions, verdicts, nodes)


@kernel
def solve(search: Search, packed: PackedPosition) -> int:
    """Solve one position within `search.budget.limit` nodes. Nothing carries over from others.

    Other kernels may call this too, once Python has filled the first fields of `Search`.
    After a win, the line is `search.line[: search.line_length]`.
    """
    root = search.path[0]
    reset(search.budget)
    load(root, packed)
    if is_plainly_deadlocked(search, root):
        return LOST if spend(search.budget) else search.budget.halt
    load_reserve(search, packed)
    if search.recalls_wins and _wins_again(search):
        return WON
    memo.forget(search)
    root.at_risk = DECK
    search.reserve_is_open = False
    verdict = _in_runs(search) if root.reserve else _after_reserve(search, 0)
    if search.recalls_wins and verdict == WON:
        for index in range(search.line_length):
            search.last_win[0] = index + 1
            search.last_win[index + 1] = search.line[index]
    return search.budget.halt or verdict


@kernel
def _wins_again(search: Search) -> bool:
    """Play the steps of `last_win`, and let a card that cannot move yet wait. It leaves no line."""
    position = step(search, 0, 0)
    due = DECK
    steps = search.last_win[1 : search.last_win[0] + 1]
    for card in steps:
        due &= ~(1 << card)
    for card in steps:
        due |= 1 << card
        if card == DEAL_RESERVE and position.reserve:
            if search.rules.only_when_stuck and legal_moves(position):
                return False
            list_dealings(search, position)
            deal_reserve(search, position, 0)
        while legal_moves(position) & due:
            play(position, lowest_index(legal_moves(position) & due), search.rules.keep_suits)
    return is_won(position)


@inlined
def _in_runs(search: Search) -> int:
    """Start afresh whenever the nodes have doubled, with the cards that have failed most.

    Rule `restarts`, for every variant: the memo holds only finished results, so it carries over.
    """
    search.run = 0
    search.run_end = _FIRST_RUN
    while True:
        verdict = _before_reserve(search, 0)
        if verdict != RUN_OVER:
            return verdict
        search.run += 1
        budget = search.budget
        search.run_end = 2 * budget.nodes if uses(search, Rule.RESTARTS) else budget.limit


@kernel
def _before_reserve(search: Search, depth: int) -> int:
    """Search a position whose reserve is still to come: try each card, and then the reserve."""
    if not spend(search.budget):
        return search.budget.halt
    if ends_at_goal(search, depth):
        return WON
    position = search.path[depth]
    legal = legal_moves(position)
    wake_illegal(position, legal)
    if memo.is_known(search, position, LOST) or finds_deadlock(search, position):
        return LOST
    if search.budget.nodes > search.run_end:
        return RUN_OVER
    outlook = _try_open_reserve(search, depth)
    if outlook != WON:
        return outlook

    moves = legal & ~position.asleep
    verdict = LOST
    while moves:
        card = memo.first_choice(search, moves)
        moves ^= 1 << card
        _play(search, depth, card)
        verdict = _before_reserve(search, depth + 1)
        if verdict != LOST:
            return verdict
        _learn_from_loss(search, depth, card)
        if search.rules.only_when_stuck and moves and finds_deadlock(search, position):
            memo.remember(search, position, LOST)
            return LOST
    if not (search.rules.only_when_stuck and legal):
        verdict = _try_reserve(search, depth)
    memo.remember(search, position, verdict)
    return verdict


@inlined
def _try_reserve(search: Search, depth: int) -> int:
    for dealing in range(list_dealings(search, search.path[depth])):
        deal_reserve(search, step(search, depth, DEAL_RESERVE), dealing)
        search.path[depth + 1].at_risk = DECK
        verdict = _after_reserve(search, depth + 1)
        if verdict != LOST:
            return verdict
    return LOST


@kernel
def _after_reserve(search: Search, depth: int) -> int:
    """Search a position in which only cards are left to move."""
    if not spend(search.budget):
        return search.budget.halt
    if ends_at_goal(search, depth):
        return WON
    position = search.path[depth]
    if memo.is_known(search, position, LOST):
        return LOST
    if search.reserve_is_open and memo.is_known(search, position, WON):
        return WON

    legal = legal_moves(position)
    wake_illegal(position, legal)
    moves = legal & ~position.asleep
    verdict = LOST
    while moves and not finds_deadlock(search, position):
        card = memo.first_choice(search, moves)
        moves ^= 1 << card
        _play(search, depth, card)
        verdict = _after_reserve(search, depth + 1)
        if verdict != LOST:
            break
        _learn_from_loss(search, depth, card)
    memo.remember(search, position, verdict)
    return verdict


@inlined
def _try_open_reserve(search: Search, depth: int) -> int:
    """Rule `easier-game`: LOST if the position is lost even with help.

    The help is that the reserve cards are three more piles, in play at once, which never become
    spaces. They cover nothing there, so any real win is a win there too, with a move for each
    card that the reserve happens to place. There is no moment to choose for the reserve, so
    sleep lasts and the search is small. This holds under every variant, but it pays only after
    the first run, and not under `stuck`, where sleep lasts before the reserve too.
    """
    if not search.run or search.rules.only_when_stuck or not uses(search, Rule.EASIER_GAME):
        return WON
    opened = step(search, depth, DEAL_RESERVE)
    opened.reserve = opened.asleep = 0  # a move that really lost may win with help
    search.reserve_is_open = True
    verdict = _after_reserve(search, depth + 1)
    search.reserve_is_open = False
    return verdict


@inlined
def _play(search: Search, depth: int, card: int) -> None:
    position = step(search, depth, card)
    pile = play(position, card, search.rules.keep_suits)
    note_risks(search, position, card, pile)


@inlined
def _learn_from_loss(search: Search, depth: int, card: int) -> None:
    put_to_sleep(search, search.path[depth], card)
    memo.count_failure(search, card)
    search.path[depth].at_risk = DECK
