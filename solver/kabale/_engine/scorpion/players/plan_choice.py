"""Find the plan after which most samples can still be won.

Most samples are lost whatever is played, and tell no plan from another. So only those that the
solver wins from the present table are kept, and all plans meet them in the same order.

A plan's *hope* is its score if it does well on the samples that it has yet to meet. After each
new sample, the plan with the most hope meets its next one, until that plan has met them all and
so is the leader. A bad plan thus costs only a few samples, and the race can end at any time.
"""

from typing import Annotated

from kabale._engine.budget import stop_requested
from kabale._engine.compiler import inlined, kernel
from kabale._engine.memory import Floats, Ints, Struct
from kabale._engine.scorpion.players.plan_worth import MARKS, plan_worth
from kabale._engine.scorpion.players.plans import MAX_STEPS, ROOT, Planner
from kabale._engine.scorpion.search import solve
from kabale._engine.scorpion.state import Search
from kabale._engine.table.samples import Sampler, sample_deal
from kabale._engine.table.table import Table
from kabale._stopping import WON

_MAX_SAMPLES = 1 << 16
_LONG_SEARCH = 1_000_000  # nodes, when every card is known
_FEWEST_TRIES = 200  # samples, and a share of the effort, before it despairs of finding a win

_BENEFIT_OF_DOUBT = 4  # a hope is reckoned as if the plan had won this many samples more
_ENOUGH_IF_FLAWLESS = 300  # samples


class PlanChoice(Struct):
    # Set once, by Python.
    search: Search
    effort: int  # nodes a decision
    sample_nodes: int  # the most for one sample
    fewest_samples: int  # that can be won, before the race may end early
    weights: Annotated[Floats, len(MARKS)]

    nodes: int  # spent on this game
    sampler: Sampler
    samples: Annotated[Ints, _MAX_SAMPLES]  # those that can be won
    kept: int

    # For each plan.
    met: Annotated[Ints, MAX_STEPS]
    won: Annotated[Ints, MAX_STEPS]
    hopes: Annotated[Floats, MAX_STEPS]
    worths: Annotated[Floats, MAX_STEPS]


@kernel
def is_winnable(choice: PlanChoice, table: Table, sample: int) -> bool:
    """Whether the solver wins a sample. One that takes it too long counts as lost."""
    is_guess = choice.sampler.total > 1
    choice.search.budget.limit = choice.sample_nodes if is_guess else _LONG_SEARCH
    verdict = solve(choice.search, sample_deal(choice.search.rules, choice.sampler, table, sample))
    choice.nodes += choice.search.budget.nodes
    return verdict == WON


@kernel
def best_plan(choice: PlanChoice, planner: Planner) -> int:
    """The index of the best plan. Ties go to the shorter."""
    for plan in range(planner.count):
        choice.met[plan] = choice.won[plan] = 0
        choice.worths[plan] = plan_worth(planner, planner.plans[plan], choice.weights)
    deadline, leader, choice.kept = choice.nodes + choice.effort, 0, 0
    for sample in range(choice.sampler.total if planner.count > 1 else 0):
        if choice.nodes >= deadline or stop_requested(choice.search.budget):
            break
        if is_winnable(choice, planner.tables[ROOT], sample):
            choice.samples[choice.kept] = sample
            choice.kept += 1
            leader = _catch_up(choice, planner)
            if choice.kept == _MAX_SAMPLES or _is_decided(choice, planner, leader):
                break
        elif choice.kept == 0 and sample >= _FEWEST_TRIES + choice.effort // 50:
            break
    return leader


@inlined
def _catch_up(choice: PlanChoice, planner: Planner) -> int:
    """Let plans meet samples until one of them leads, and return that one."""
    for plan in range(planner.count):
        choice.hopes[plan] = _hope(choice, planner, plan)
    while True:
        best = 0
        for plan in range(planner.count):
            if choice.hopes[plan] > choice.hopes[best]:
                best = plan
        if choice.met[best] == choice.kept:
            return best
        table = planner.tables[planner.plans[best]]
        choice.won[best] += is_winnable(choice, table, choice.samples[choice.met[best]])
        choice.met[best] += 1
        choice.hopes[best] = _hope(choice, planner, best)


@inlined
def _hope(choice: PlanChoice, planner: Planner, plan: int) -> float:
    met: int = choice.met[plan]
    won: int = choice.won[plan]
    rate = (won + _BENEFIT_OF_DOUBT) / (met + _BENEFIT_OF_DOUBT)
    worth: float = choice.worths[plan]
    return worth * (won + (choice.kept - met) * rate)


@inlined
def _is_decided(choice: PlanChoice, planner: Planner, leader: int) -> bool:
    """Whether the leader has long been flawless, or is two standard errors ahead of the rest."""
    if choice.kept < choice.fewest_samples:
        return False
    if choice.won[leader] == choice.kept >= _ENOUGH_IF_FLAWLESS:
        return True
    for plan in range(planner.count):
        rate = (choice.won[plan] + 1) / (choice.met[plan] + 1)
        at_best = rate + 2 * (rate * (1 - rate) / (choice.met[plan] + 1)) ** 0.5
        if plan != leader and choice.worths[plan] * at_best * choice.kept > choice.hopes[leader]:
            return False
    return True
