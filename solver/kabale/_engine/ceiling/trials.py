"""Try a step on its decision's orders, and count those that it loses.

An order counts as lost only if it is proved alive in the decision and dead after the step, and as
dead in the decision only if that is proved. So the share that is lost is never too high.
"""

from kabale._engine.bits import count, deposit, lowest_index, widened, without_lowest, wrapping_add
from kabale._engine.budget import give_up, spend
from kabale._engine.ceiling.plans import new_order
from kabale._engine.ceiling.steps import verdict_on
from kabale._engine.ceiling.tree import (
    FIRST,
    NONE,
    Decision,
    Step,
    Tree,
    claim,
)
from kabale._engine.compiler import inlined, items, kernel
from kabale._engine.random import scramble, shuffle
from kabale._stopping import LOST, UNKNOWN, WON


@kernel
def settle(tree: Tree, step: Step, order: int) -> int:
    """WON or LOST. Otherwise the search has halted."""
    verdict = verdict_on(tree, step, order, tree.budget.limit - tree.budget.nodes)
    if spend(tree.budget) and verdict not in (WON, LOST):
        give_up(tree.budget, UNKNOWN)
    return verdict


@kernel
def judge(tree: Tree, step: Step, order: int) -> int:
    if not tree.sample_nodes:
        return settle(tree, step, order)
    spend(tree.budget)
    return verdict_on(tree, step, order, tree.sample_nodes)


@kernel
def sift(tree: Tree, decision: Decision, enough: int) -> None:
    """Ask about a decision's orders until so many are not dead. The rest are not used."""
    root = items(tree.steps)[decision.root]
    lender = items(tree.decisions)[decision.lender]
    index = 0
    found = 0
    while index < decision.size and found < enough and not tree.budget.halt:
        trial = items(tree.trials)[decision.trials + index]
        trial.verdict = judge(tree, root, order_of(tree, decision, index))
        index += 1
        if trial.verdict != LOST:
            found += 1
    if not tree.budget.halt:
        decision.used = index
        lender.turns = max(index, lender.turns)
    decision.alive = found + decision.used - index


@kernel
def try_orders(tree: Tree, number: int, losses: int, out_of: int) -> bool:
    """Go on for as long as the step has lost less than this share. False if it stops early.

    A plan meets every order. A quiet step meets only a few that were lost lately, which mostly
    spares the listing of all that follows it.
    """
    step = items(tree.steps)[number]
    decision = items(tree.decisions)[step.decision]
    lender = items(tree.decisions)[decision.lender]
    sets = _sets_of(tree, step, decision.used)
    if step.is_safe:
        return not tree.budget.halt
    made = items(tree.words)[sets::2]
    lost = items(tree.words)[sets + 1 :: 2]
    is_plan = step.slot != NONE
    turns = max(lender.turns, decision.used) if is_plan else min(lender.fragile, tree.probes)
    for turn in range(turns):
        index = widened(items(tree.trials)[lender.trials + turn].turn)
        word = index >> 6
        bit = 1 << (index & 63)
        if index >= decision.used or made[word] & bit:
            continue
        if tree.budget.halt or step.lost * out_of >= decision.alive * losses:
            return False
        made[word] |= bit
        if _loses(tree, step, decision, index):
            lost[word] |= bit
            step.lost += 1
            _bring_forward(tree, lender, turn)
    return not tree.budget.halt


@inlined
def is_kept(tree: Tree, step: Step, index: int) -> bool:
    """After `try_orders`: whether a trial is neither lost nor dead."""
    lost = items(tree.words)[step.sets + 2 * (index >> 6) + 1]
    trial = items(tree.trials)[items(tree.decisions)[step.decision].trials + index]
    return trial.verdict != LOST and not lost & (1 << (index & 63))


@inlined
def _sets_of(tree: Tree, step: Step, size: int) -> int:
    """The two sets take turns, a word each. A step starts with the losses of its parent."""
    if step.sets == NONE:
        length = 2 * ((size + 63) >> 6)
        all_words = items(tree.words)
        step.sets = claim(tree, tree.words, length, tree.samples)
        inherited = NONE if step.parent == NONE else items(tree.steps)[step.parent].sets
        for word in range(length):
            all_words[step.sets + word] = all_words[inherited + (word | 1)] if step.lost else 0
    return step.sets


@inlined
def _loses(tree: Tree, step: Step, decision: Decision, index: int) -> bool:
    """The decision itself is asked only about an order that is not alive after the step."""
    trial = items(tree.trials)[decision.trials + index]
    if trial.verdict not in (NONE, WON):
        return False
    order = order_of(tree, decision, index)
    root = items(tree.steps)[decision.root]
    verdict = judge(tree, step, order)
    if trial.verdict == NONE:
        trial.verdict = WON if verdict == WON else judge(tree, root, order)
        if trial.verdict == LOST:
            decision.alive -= 1
    return verdict == LOST and trial.verdict == WON


@inlined
def _bring_forward(tree: Tree, lender: Decision, turn: int) -> None:
    index = items(tree.trials)[lender.trials + turn].turn
    for at in range(lender.trials + turn, lender.trials, -1):
        items(tree.trials)[at].turn = items(tree.trials)[at - 1].turn
    items(tree.trials)[lender.trials].turn = index
    if turn >= lender.fragile:
        lender.fragile += 1


@inlined
def orders_of(unseen: int, most: int) -> int:
    """How many orders these slots have, but no more than `most`."""
    orders = 1
    for cards in range(1, count(unseen) + 1):
        orders = min(orders * cards, most)
    return orders


@kernel
def order_of(tree: Tree, decision: Decision, index: int) -> int:
    """The order of a trial. If there is a trial for each order, they are not left to chance."""
    trial = items(tree.trials)[items(tree.decisions)[decision.lender].trials + index]
    unseen = items(tree.steps)[decision.root].unseen
    if trial.order == NONE and orders_of(unseen, decision.size + 1) > decision.size:
        trial.order = draw_order(tree, decision, index)
    elif trial.order == NONE:
        trial.order = new_order(tree, decision.guide)
        cards = items(tree.orders)[trial.order].cards
        while unseen:  # a shuffle that reads its choices off the index
            index, choice = divmod(index, count(unseen))
            slot = lowest_index(unseen)
            other = lowest_index(deposit(1 << choice, unseen))
            cards[slot], cards[other] = cards[other], cards[slot]
            unseen = without_lowest(unseen)
    return widened(trial.order)


@kernel
def draw_order(tree: Tree, decision: Decision, index: int) -> int:
    """A random order of the cards that are unseen in a decision.

    Each count of unseen cards has its own shuffles of all slots. The cards that have shown are
    swapped into theirs, which leaves every order of the others equally likely.
    """
    number = new_order(tree, FIRST)
    unseen = items(tree.steps)[decision.root].unseen
    cards = items(tree.orders)[number].cards
    shown = items(tree.orders)[decision.guide].cards
    tree.random.state = scramble(wrapping_add(tree.salt, index << 6 | count(unseen)))
    shuffle(tree.random, cards, tree.slots)
    for slot in range(tree.slots):
        if unseen >> slot & 1:
            continue
        for other in range(tree.slots):
            if cards[other] == shown[slot]:
                cards[other], cards[slot] = cards[slot], cards[other]
    return number
