"""Every plan that a best player may need, listed a step at a time.

Two rules leave some out. Both hold under every variant, and among the steps of one decision alone.

Pruning rule *covered-steps*: drop a step if an earlier one is the same, but for a reach that is no
smaller. That one can do all that it can.

Pruning rule *later-moves*: drop a plan if it is the same as an earlier plan and a quiet move after
it. That move can as well wait until the card has shown.
"""

from kabale._engine import hash_table
from kabale._engine.bits import wrapping_add, wrapping_multiply
from kabale._engine.budget import reset
from kabale._engine.ceiling.steps import add_sequels, show_slot, sit_down
from kabale._engine.ceiling.tree import (
    FIRST,
    IDENTITY_WORDS,
    NONE,
    Mark,
    Rule,
    Step,
    Tree,
    claim,
)
from kabale._engine.compiler import inlined, items, kernel, overwrite
from kabale._engine.packed import PackedPosition

_FACTOR = 0x2545F4914F6CDD1D


@inlined
def begin(tree: Tree, packed: PackedPosition) -> None:
    """The position becomes the spare step, from which `add_decision` makes the first decision."""
    reset(tree.budget)
    hash_table.clear_map(tree.marked)
    tree.steps.used = tree.decisions.used = tree.orders.used = tree.trials.used = 0
    tree.marks.used = tree.words.used = tree.queue.used = 0
    new_order(tree, FIRST)
    tree.slots = sit_down(tree, packed)
    items(tree.steps)[FIRST].unseen = (1 << tree.slots) - 1


@inlined
def new_order(tree: Tree, like: int) -> int:
    number = claim(tree, tree.orders, 1, 0)
    overwrite(items(tree.orders)[number], items(tree.orders)[like])
    items(tree.orders)[number].last_win[:] = 0
    items(tree.orders)[number].next = NONE
    return number


@inlined
def _as_decision(owner: int) -> int:
    """The owner of a decision's own mark. It is below 0, where no step's owner is."""
    return -1 - owner


@kernel
def follow(tree: Tree, plan: int, order: int, owner: int) -> int:
    """The decision of this owner to which a plan leads, or NONE. It is left as the spare step."""
    steps = items(tree.steps)
    overwrite(steps[tree.steps.used], steps[plan])
    step = steps[tree.steps.used]
    step.unseen ^= 1 << step.slot
    show_slot(tree, step, order)
    mark, _ = _find(tree, step, _as_decision(owner))
    return NONE if mark == NONE else items(tree.marks)[mark].decision


@kernel
def add_decision(tree: Tree, guide: int, size: int, owner: int) -> int:
    """Make one of the spare step, with so many trials."""
    number = claim(tree, tree.decisions, 1, 0)
    decision = items(tree.decisions)[number]
    root = claim(tree, tree.steps, 1, 0)
    step = items(tree.steps)[root]
    step.decision = number
    step.parent = NONE
    step.next = NONE
    step.is_safe = True
    step.sets = NONE
    step.lost = 0
    step.most = size
    step.outcomes = NONE
    decision.root = decision.last = root
    decision.size = decision.used = decision.alive = size
    decision.guide = guide
    decision.lender = number
    decision.fragile = 0
    decision.spare_guide = NONE
    decision.turns = 0
    decision.trials = claim(tree, tree.trials, size, tree.samples)
    for index in range(size):
        trial = items(tree.trials)[decision.trials + index]
        trial.order = NONE
        trial.turn = index
        trial.verdict = NONE
    _is_new(tree, step, _as_decision(owner))
    _is_new(tree, step, number)
    return number


@kernel
def branch(tree: Tree, number: int) -> None:
    """Add the steps that follow a quiet one, each with its losses."""
    steps = items(tree.steps)
    first = tree.steps.used
    parent = steps[number]
    decision = items(tree.decisions)[parent.decision]
    end = first + add_sequels(tree, number, decision.guide, first)
    for index in range(first, end):
        is_new = _is_new(tree, steps[index], parent.decision)
        if steps[index].slot != NONE and tree.pruning & Rule.LATER_MOVES:
            sequels = add_sequels(tree, index, decision.guide, end)
            for later in range(end, end + sequels):
                if steps[later].slot == NONE:
                    _is_new(tree, steps[later], parent.decision)
        if is_new:
            steps[decision.last].next = claim(tree, tree.steps, 1, 0)
            decision.last = steps[decision.last].next
            overwrite(steps[decision.last], steps[index])
            step = steps[decision.last]
            step.parent = number
            step.next = NONE
            step.sets = NONE
            step.outcomes = NONE
            step.is_safe &= parent.is_safe
    tree.budget.nodes += end - first


@kernel
def _is_new(tree: Tree, step: Step, owner: int) -> bool:
    """Mark a position as met."""
    found, key = _find(tree, step, owner)
    if found != NONE or tree.budget.halt:
        return False
    number = claim(tree, tree.marks, 1, 0)
    mark = items(tree.marks)[number]
    for word in range(IDENTITY_WORDS):
        mark.identity[word] = step.identity[word]
    mark.reach = step.reach
    mark.owner = owner
    mark.decision = step.decision
    hash_table.put(tree.marked, key, number + 1, tree.budget)
    return True


@inlined
def _stands_for(mark: Mark, step: Step, owner: int, may_cover: bool) -> bool:
    """Whether a mark is of this step or, if it `may_cover`, of one that only has more reach."""
    lacking = step.reach & ~mark.reach
    extra = 0 if may_cover else mark.reach & ~step.reach
    difference = (mark.owner ^ owner) | lacking | extra
    for word in range(IDENTITY_WORDS):
        difference |= mark.identity[word] ^ step.identity[word]
    return difference == 0


@kernel
def _find(tree: Tree, step: Step, owner: int) -> tuple[int, int]:
    """The mark that stands for a step or NONE, and a free key."""
    key = owner
    for word in range(IDENTITY_WORDS):
        key = wrapping_multiply(key ^ (key >> 32), _FACTOR) ^ step.identity[word]
    key = key << 1 | 1
    may_cover = owner >= 0 and tree.pruning & Rule.COVERED_STEPS != 0
    while hash_table.get(tree.marked, key):
        number = hash_table.get(tree.marked, key) - 1
        if _stands_for(items(tree.marks)[number], step, owner, may_cover):
            return number, key
        key = wrapping_add(key, 2)
    return NONE, key
