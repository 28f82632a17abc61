"""Kernels that walk the toll's tree as players would, to test its plans and its tolls."""

from kabale._engine.ceiling.plans import add_decision, begin, branch, follow
from kabale._engine.ceiling.tree import FIRST, NONE
from kabale._engine.ceiling.trials import settle, sift, try_orders
from kabale._engine.compiler import entry, inlined, items
from kabale._engine.random import scramble
from kabale._stopping import LOST, WON

GAVE_UP = -1


@inlined
def _plan_that_keeps_the_deal(tree, decision):
    number = decision.root
    while number != NONE and not tree.budget.halt:
        step = items(tree.steps)[number]
        if settle(tree, step, FIRST) == WON:
            if step.slot != NONE:
                return number
            branch(tree, number)
        number = step.next
    return NONE


@inlined
def _aimless_plan(tree, decision):
    """One of the first few, whatever the unseen cards are."""
    number, found = decision.root, NONE
    wanted = 1 + scramble(tree.seed + items(tree.steps)[number].unseen) % 3
    while number != NONE and wanted and not tree.budget.halt:
        if items(tree.steps)[number].slot == NONE:
            branch(tree, number)
        else:
            found, wanted = number, wanted - 1
        number = items(tree.steps)[number].next
    return found


@entry
def walk(tree, packed, is_honest):
    """Play an alive deal. Returns the sum of the tolls, and whether the deal was lost on the way.

    A player that is not honest takes the first plan that keeps the deal, and pays nothing.
    """
    begin(tree, packed)
    tolls, tree.salt = 0.0, tree.seed
    if settle(tree, items(tree.steps)[FIRST], FIRST) != WON:
        return tolls, GAVE_UP
    while items(tree.steps)[tree.steps.used].unseen:
        decision = items(tree.decisions)[add_decision(tree, FIRST, tree.samples, FIRST)]
        if is_honest:
            plan = _aimless_plan(tree, decision)
        else:
            plan = _plan_that_keeps_the_deal(tree, decision)
        if tree.budget.halt or plan == NONE:
            return tolls, GAVE_UP if tree.budget.halt else 1
        if is_honest:
            if tree.enough:
                sift(tree, decision, tree.enough)
            try_orders(tree, plan, 2, 1)
            tolls += items(tree.steps)[plan].lost / max(decision.alive, 1)
        if settle(tree, items(tree.steps)[plan], FIRST) == LOST:
            return tolls, 1
        follow(tree, plan, FIRST, FIRST)
    return tolls, 0
