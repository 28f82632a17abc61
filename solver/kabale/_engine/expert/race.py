"""Find the plan after which most samples can still be won. All plans meet the same samples.

There are two ways to spend few samples on bad plans. Each game has the one that wins more of its
winnable deals, by two points or more. Building by suit, they win alike, and the master takes the
quicker.
"""

import math
from typing import Annotated

from kabale._engine.bits import count, highest_index
from kabale._engine.budget import stop_requested
from kabale._engine.compiler import inlined, kernel, overwrite
from kabale._engine.expert.plans import MAX_STEPS, ROOT, Planner, Step
from kabale._engine.klondike.cards import KINGS
from kabale._engine.memory import Bytes, Floats, Struct
from kabale._engine.oracle import Oracle, ask, ask_again, forget_win
from kabale._engine.packed import COLUMNS, Rules
from kabale._engine.table.moves import masks_of, movable
from kabale._engine.table.samples import Sampler, deal_sample
from kabale._engine.table.table import Table
from kabale._stopping import WON

MOVES = "moves"
TAKES = "takes from the reserve or the stock"
MARKS = (
    MOVES,
    TAKES,
    "cards face down, if it does",
    "spaces",
    "cards that can move",
    "columns with face-down cards",
    "cards left under the one that shows",
    "columns that a king heads",
)

_CUT_SHORT = 0.9  # the worth of a plan that shows nothing, and so has risked nothing
_HALF_WORTH = 300.0  # a win that took this many nodes would count for half
_MAX_SAMPLES = 1 << 16
_FEWEST_TRIES = 200  # samples, and a share of the effort, before it despairs of finding a win
_BENEFIT_OF_DOUBT = 4  # a hope is reckoned as if the plan had won this many samples more
_ENOUGH_IF_FLAWLESS = 300  # samples


class Runner(Struct):
    """A plan in the race."""

    step: int  # its last
    worth: float
    met: int  # samples
    won: float
    hope: float


class Sample(Struct):
    number: int
    last_win: Annotated[Bytes, 64]  # which mostly wins it after the next plan too


class Race(Struct):
    # Set by Python.
    sample_solver: Oracle  # it has a low node limit
    sample_nodes: int  # that limit
    effort: int  # nodes a decision
    fewest_samples: int  # that can be won, before the race may end early
    goes_by_halves: bool  # or else by hope
    weights: Annotated[Floats, len(MARKS)]

    nodes: int  # spent on this game
    sampler: Sampler
    samples: Annotated[list[Sample], _MAX_SAMPLES]  # those that can be won
    kept: int
    runners: Annotated[list[Runner], MAX_STEPS + 1]  # the last is room to work in


@kernel
def wins(rules: Rules, race: Race, solver: Oracle, table: Table, sample: int) -> bool:
    """Whether a solver wins a sample. One that takes it too long counts as lost."""
    deal_sample(rules, race.sampler, table, sample, solver.positions[0])
    verdict = ask(solver)
    race.nodes += solver.nodes[0] + 1
    return verdict == WON


@kernel
def best_plan(race: Race, planner: Planner) -> int:
    """The last step of the best plan. Ties go to the shorter."""
    root = planner.steps[ROOT].table
    for plan in range(planner.count):
        runner = race.runners[plan]
        runner.step = planner.plans[plan]
        runner.worth = _worth(planner.rules, root, planner.steps[runner.step], race.weights)
        runner.met = 0
        runner.won = 0.0
    leader = _by_halves(race, planner) if race.goes_by_halves else _by_hope(race, planner)
    return race.runners[leader].step


@inlined
def _worth(rules: Rules, before: Table, step: Step, weights: Floats) -> float:
    """What a sample that can still be won is worth after a plan, to a player who cannot see it.

    The solver gives a plan no credit for what it shows, or for the room that it leaves. Weights on
    a few *marks* of the plan correct for that.
    """
    after = step.table
    masks = masks_of(rules, after)
    takes = int(before.left != after.left)
    hidden = masks.face_down if takes else 0
    can_move = count(movable(rules, masks))
    kings = count(masks.bottoms & KINGS)
    covered = 0
    depth = 0
    for column in range(COLUMNS):
        covered += after.face_down[column] > 0
        shown = before.face_down[column] - after.face_down[column]
        depth += shown * after.face_down[column]
    marks = step.length, takes, hidden, masks.spaces, can_move, covered, depth, kings
    total = 0.0
    for index in range(len(marks)):
        total += weights[index] * marks[index]
    return math.exp(total) * (1.0 if step.shows else _CUT_SHORT)


@kernel
def _survives(race: Race, planner: Planner, step: int, sample: Sample) -> bool:
    table = planner.steps[step].table
    solver = race.sample_solver
    deal_sample(planner.rules, race.sampler, table, sample.number, solver.positions[0])
    verdict = ask_again(solver, sample.last_win, race.sample_nodes)
    race.nodes += solver.nodes[0] + 1
    return verdict == WON


@inlined
def _by_halves(race: Race, planner: Planner) -> int:
    """For Klondike, where a short search misses many wins: each round drops half of the plans."""
    alive = planner.count
    rounds = highest_index(2 * alive - 1)
    sample = 0
    while alive > 1:
        round_end = race.nodes + (race.effort + rounds - 1) // rounds
        while race.nodes < round_end and sample < race.sampler.total:
            if stop_requested(planner.budget):
                return 0
            for plan in range(alive):
                _meet(race, planner, race.runners[plan], sample)
            sample += 1
        _sort(race.runners, alive)
        alive = (alive + 1) // 2
    return 0


@inlined
def _meet(race: Race, planner: Planner, runner: Runner, sample: int) -> None:
    solver = race.sample_solver
    if wins(planner.rules, race, solver, planner.steps[runner.step].table, sample):
        runner.won += runner.worth * _HALF_WORTH / (_HALF_WORTH + solver.nodes[0])


@inlined
def _sort(runners: list[Runner], alive: int) -> None:
    """Best first. Equal plans keep their order."""
    for index in range(1, alive):
        overwrite(runners[MAX_STEPS], runners[index])
        while index and runners[index - 1].won < runners[MAX_STEPS].won:
            overwrite(runners[index], runners[index - 1])
            index -= 1
        overwrite(runners[index], runners[MAX_STEPS])


@inlined
def _by_hope(race: Race, planner: Planner) -> int:
    """Where most samples are lost whatever is played, as in Scorpion: only the others are kept.

    A plan's *hope* is its score if it does well on the samples that it has yet to meet. After each
    new sample, the plan with the most hope meets its next one, until that plan has met them all and
    so is the leader. The race can thus end at any time.
    """
    race.kept = 0
    forget_win(race.sample_solver)
    if planner.count <= 1:
        return 0
    deadline = race.nodes + race.effort
    leader = 0
    for number in range(race.sampler.total):
        if race.nodes >= deadline or stop_requested(planner.budget):
            break
        sample = race.samples[race.kept]
        sample.number = number
        sample.last_win[0] = 0
        if _survives(race, planner, ROOT, sample):
            race.kept += 1
            leader = _catch_up(race, planner)
            if race.kept == _MAX_SAMPLES or _is_decided(race, planner.count, leader):
                break
        elif race.kept == 0 and number >= _FEWEST_TRIES + race.effort // 50:
            break
    return leader


@inlined
def _catch_up(race: Race, planner: Planner) -> int:
    """Let plans meet samples until one of them leads, and return that one."""
    for plan in range(planner.count):
        _set_hope(race.runners[plan], race.kept)
    while True:
        best = 0
        for plan in range(planner.count):
            if race.runners[plan].hope > race.runners[best].hope:
                best = plan
        runner = race.runners[best]
        if runner.met == race.kept:
            return best
        if _survives(race, planner, runner.step, race.samples[runner.met]):
            runner.won += 1
        runner.met += 1
        _set_hope(runner, race.kept)


@inlined
def _set_hope(runner: Runner, samples: int) -> None:
    rate = (runner.won + _BENEFIT_OF_DOUBT) / (runner.met + _BENEFIT_OF_DOUBT)
    runner.hope = runner.worth * (runner.won + (samples - runner.met) * rate)


@inlined
def _is_decided(race: Race, plans: int, leader: int) -> bool:
    """Whether the leader has long been flawless, or is two standard errors ahead of the rest."""
    if race.kept < race.fewest_samples:
        return False
    is_flawless = race.runners[leader].won == race.kept
    if is_flawless and race.kept >= _ENOUGH_IF_FLAWLESS:
        return True
    for plan in range(plans):
        runner = race.runners[plan]
        rate = (runner.won + 1) / (runner.met + 1)
        standard_error = (rate * (1 - rate) / (runner.met + 1)) ** 0.5
        at_best = rate + 2 * standard_error
        if plan != leader and runner.worth * at_best * race.kept > race.runners[leader].hope:
            return False
    return True
