"""The toll: the player is told an order, its *guide*, but each plan costs the share that it loses.

A path is worth the product of the shares that its plans keep. This finds the path that is worth
most, best first. No share is above 1, and more trials only lower one, so the head of the queue is
at all times worth no less than that path. A worth is a whole number, and is rounded up.

    an entry of the queue:  [ _WHOLE - worth: 23 bits | cards unseen: 6 | quiet: 1 | step: 32 ]
"""

from kabale._engine.bits import count
from kabale._engine.budget import STOPPED, spend
from kabale._engine.ceiling.plans import add_decision, begin, branch, follow
from kabale._engine.ceiling.steps import TableTree
from kabale._engine.ceiling.tree import FIRST, NONE, Decision, Order, Step, Tree, claim
from kabale._engine.ceiling.trials import draw_order, orders_of, settle, sift, try_orders
from kabale._engine.compiler import entry, inlined, items, kernel
from kabale._engine.memory import Array
from kabale._engine.packed import PackedPosition
from kabale._engine.random import scramble
from kabale._stopping import LOST, WON

_WHOLE = 1 << 22
_WORTH_SHIFT = 39
_STEP_BITS = 32
_FEW_CARDS = 2  # with so few unseen, the rest is free
_GROWTH = 50  # `tree.work` is allowed once more for each 2% of toll
_MOST_WORK = 4  # and so many times in all


@entry
def pay_all(tree: TableTree, positions: Array, pays: Array) -> None:
    pay_each(tree, positions, pays)


@inlined
def pay_each(tree: Tree, positions: Array, pays: Array) -> None:
    """For each position: 0 if its order is dead, and otherwise what the best path is worth."""
    for index in range(len(positions)):
        pays[index] = _pay(tree, positions[index]) / _WHOLE
        if tree.budget.halt == STOPPED:
            return


@inlined
def _pay(tree: Tree, packed: PackedPosition) -> int:
    begin(tree, packed)
    tree.budget.limit = tree.work
    tree.salt = tree.seed
    for card in packed.cards:
        tree.salt = scramble(tree.salt) ^ card
    verdict = settle(tree, items(tree.steps)[FIRST], FIRST)
    if verdict != WON or not tree.samples:
        return 0 if verdict == LOST else _WHOLE
    _arrive(tree, FIRST, _WHOLE)
    while tree.queue.used:
        worth, number = _pop(tree)
        allowance = min(_WHOLE + _GROWTH * (_WHOLE - worth), _MOST_WORK * _WHOLE)
        tree.budget.limit = tree.work * allowance // _WHOLE
        if count(items(tree.steps)[number].unseen) <= _FEW_CARDS or not worth:
            return worth
        _advance(tree, number)
        if not spend(tree.budget):
            return worth
    return 0


@inlined
def _advance(tree: Tree, number: int) -> None:
    """Try a step until another is worth more. If none is, go on from it."""
    step = items(tree.steps)[number]
    decision = items(tree.decisions)[step.decision]
    if step.slot != NONE and follow(tree, number, decision.guide, decision.guide) != NONE:
        return  # a path that is worth no less has brought the same guide there
    rival = _worth_in(items(tree.queue)[0]) if tree.queue.used else 0
    is_tried = try_orders(tree, number, decision.worth - rival + 1, decision.worth)
    if not is_tried or _worth(tree, step) < rival:
        _push(tree, number)
    elif step.slot != NONE:
        _play(tree, number)
    else:
        first = tree.steps.used
        branch(tree, number)
        for added in range(first, tree.steps.used):
            _push(tree, added)


@inlined
def _play(tree: Tree, number: int) -> None:
    """If the plan loses the guide, the first random order that it keeps takes over."""
    plan = items(tree.steps)[number]
    decision = items(tree.decisions)[plan.decision]
    guide = decision.guide
    lost = 0
    while not plan.is_safe and settle(tree, plan, guide) == LOST and not tree.budget.halt:
        lost += 1
        guide = _next_guide(tree, decision, guide, lost)
    if not tree.budget.halt and follow(tree, number, guide, guide) == NONE:
        _arrive(tree, guide, _worth(tree, plan))


@inlined
def _next_guide(tree: Tree, decision: Decision, guide: int, lost: int) -> int:
    """The order to try once so many guides are lost. Each is drawn once, by an index below 0."""
    if lost == 1:
        lender: Decision = items(tree.decisions)[decision.lender]
        if lender.spare_guide == NONE:
            lender.spare_guide = draw_order(tree, decision, -lost)
        return lender.spare_guide
    order: Order = items(tree.orders)[guide]
    if order.next == NONE:
        order.next = draw_order(tree, decision, -lost)
    return order.next


@kernel
def _arrive(tree: Tree, guide: int, worth: int) -> None:
    """Decisions with one guide and the same cards unseen have the same samples."""
    steps = items(tree.steps)
    size = orders_of(steps[tree.steps.used].unseen, tree.samples)
    number = add_decision(tree, guide, size, guide)
    decision = items(tree.decisions)[number]
    decision.worth = worth
    for earlier in range(number):
        other = items(tree.decisions)[earlier]
        if other.guide == guide and steps[other.root].unseen == steps[decision.root].unseen:
            decision.lender = other.lender
    if tree.enough:
        sift(tree, decision, tree.enough if decision.size == tree.samples else decision.size)
    _push(tree, decision.root)


@inlined
def _worth(tree: Tree, step: Step) -> int:
    decision = items(tree.decisions)[step.decision]
    return int(decision.worth - decision.worth * step.lost // max(decision.alive, 1))


@inlined
def _worth_in(queued: int) -> int:
    return _WHOLE - (queued >> _WORTH_SHIFT)


@inlined
def _above(at: int) -> int:
    """The parent of a place in the queue, which is a binary heap."""
    return (at - 1) >> 1


@kernel
def _push(tree: Tree, number: int) -> None:
    step = items(tree.steps)[number]
    toll = _WHOLE - _worth(tree, step)
    rank = (count(step.unseen) << 1) | (step.slot == NONE)
    queued = (toll << _WORTH_SHIFT) | (rank << _STEP_BITS) | number
    heap = items(tree.queue)
    at = claim(tree, tree.queue, 1, 0)
    while at and heap[_above(at)] > queued:
        heap[at] = heap[_above(at)]
        at = _above(at)
    heap[at] = queued


@inlined
def _pop(tree: Tree) -> tuple[int, int]:
    """The worth and the number of the step that is worth most."""
    heap = items(tree.queue)
    head = heap[0]
    tree.queue.used -= 1
    size = tree.queue.used
    at = 0
    child = 1
    while child < size:
        if heap[child + 1] < heap[child]:
            child += 1
        if heap[size] <= heap[child]:
            break
        heap[at] = heap[child]
        at = child
        child = 2 * at + 1
    heap[at] = heap[size]
    return _worth_in(head), head & ((1 << _STEP_BITS) - 1)
