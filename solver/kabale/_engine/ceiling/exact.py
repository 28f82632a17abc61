"""The best chance itself: how many of all the orders one way of playing wins.

A decision has its alive orders, and knows that `low` of them can be won and no more than `high`.
A plan wins the sum over the cards that may show. Work always goes to the first plan that might
still win `high`, and within it to the outcome that is least sure, until the two ends meet.
"""

from kabale._engine.bits import lowest_index, widened, without_lowest
from kabale._engine.budget import spend
from kabale._engine.ceiling.plans import add_decision, begin, branch, follow
from kabale._engine.ceiling.steps import TableTree
from kabale._engine.ceiling.tree import (
    FIRST,
    MAX_PLAN_LENGTH,
    NONE,
    Decision,
    Step,
    Tree,
    claim,
)
from kabale._engine.ceiling.trials import is_kept, sift, try_orders
from kabale._engine.compiler import entry, inlined, items, kernel
from kabale._engine.packed import PackedPosition
from kabale._stopping import WON

_ANYONE = 0  # as an owner: with every order listed, it does not matter which card showed where


@entry
def best_wins(tree: TableTree, packed: PackedPosition) -> tuple[int, int]:
    return bracket(tree, packed)


@inlined
def bracket(tree: Tree, packed: PackedPosition) -> tuple[int, int]:
    """Of all `tree.samples` orders: the least and the most that can be won.

    `played` gets the best plan.
    """
    begin(tree, packed)
    root = items(tree.decisions)[add_decision(tree, FIRST, tree.samples, _ANYONE)]
    sift(tree, root, root.size)
    root.low = 0
    root.high = root.alive
    root.best = NONE
    while root.low < root.high and not tree.budget.halt:
        _tighten(tree, root)
    _note_plan(tree, root.best)
    return root.low, root.high


@inlined
def _note_plan(tree: Tree, number: int) -> None:
    """Fill `played` with the moves that lead to a step, the last move first."""
    steps = items(tree.steps)
    tree.length = 0
    while number > FIRST and tree.length < MAX_PLAN_LENGTH:
        tree.played[tree.length] = steps[number].move
        tree.length += 1
        number = steps[number].parent


@kernel
def _tighten(tree: Tree, decision: Decision) -> None:
    """Work until `high` has fallen or is reached, or the search halts."""
    steps = items(tree.steps)
    number = decision.root
    most = 0
    while number != NONE:
        step = steps[number]
        while step.most >= decision.high:
            if not spend(tree.budget):
                return
            if step.outcomes == NONE:
                _examine(tree, decision, number)
                continue
            low, step.most, least_sure = _sum_up(tree, step)
            if low > decision.low:
                decision.low = low
                decision.best = number
            if low == decision.high:
                return
            if step.most >= decision.high:
                _tighten(tree, items(tree.decisions)[least_sure])
        most = max(most, step.most)
        number = step.next
    if not tree.budget.halt:
        decision.high = max(most, decision.low)


@kernel
def _examine(tree: Tree, decision: Decision, number: int) -> None:
    """A step that falls short is tried a little further, or it would soon be back."""
    step = items(tree.steps)[number]
    may_lose = decision.alive - decision.high
    is_tried = try_orders(tree, number, may_lose + may_lose // 4 + 1, decision.alive)
    step.most = min(step.most, decision.alive - step.lost)
    if not is_tried or step.most < decision.high:
        return
    if step.slot == NONE:
        branch(tree, number)
        step.most = 0  # its sequels stand for it
    else:
        _split(tree, decision, number)


@inlined
def _split(tree: Tree, decision: Decision, number: int) -> None:
    """List the decision that follows each card that may show, and end the list with NONE."""
    plan = items(tree.steps)[number]
    listed = items(tree.words)
    cards = 0
    for index in range(decision.size):
        cards |= _shown(tree, decision, plan, index)
    plan.outcomes = claim(tree, tree.words, tree.slots + 1, tree.samples)
    at = plan.outcomes
    while cards and not tree.budget.halt:
        listed[at] = _outcome(tree, decision, number, 1 << lowest_index(cards))
        at += 1
        cards = without_lowest(cards)
    listed[at] = NONE


@inlined
def _order_in(tree: Tree, decision: Decision, index: int) -> int:
    return widened(items(tree.trials)[decision.trials + index].order)


@inlined
def _shown(tree: Tree, decision: Decision, plan: Step, index: int) -> int:
    """A bit for the card that a plan shows in a trial, if it keeps that order."""
    order = items(tree.orders)[_order_in(tree, decision, index)]
    return int(int(is_kept(tree, plan, index)) << order.cards[plan.slot])


@kernel
def _outcome(tree: Tree, decision: Decision, number: int, card: int) -> int:
    plan = items(tree.steps)[number]
    size = 0
    guide = NONE
    for index in range(decision.size):
        if _shown(tree, decision, plan, index) == card:
            size += 1
            guide = _order_in(tree, decision, index)
    found = follow(tree, number, guide, _ANYONE)
    if found != NONE:
        return found
    found = add_decision(tree, guide, size, _ANYONE)
    outcome = items(tree.decisions)[found]
    outcome.low = 1
    outcome.high = size
    at = outcome.trials
    for index in range(decision.size):
        if _shown(tree, decision, plan, index) == card:
            items(tree.trials)[at].order = _order_in(tree, decision, index)
            items(tree.trials)[at].verdict = WON
            at += 1
    return found


@inlined
def _sum_up(tree: Tree, plan: Step) -> tuple[int, int, int]:
    """The sums of its outcomes' two ends, and the outcome with the widest gap."""
    listed = items(tree.words)
    at = plan.outcomes
    low = high = 0
    widest = 0
    least_sure = NONE
    while listed[at] != NONE:
        outcome = items(tree.decisions)[listed[at]]
        low, high = low + outcome.low, high + outcome.high
        if outcome.high - outcome.low > widest:
            widest = outcome.high - outcome.low
            least_sure = listed[at]
        at += 1
    return low, high, least_sure
