"""Learn the Scorpion master's weights, by trying small changes to them on winnable deals.

Each deal is played twice, with a random change and with its opposite, and the weights take a step
towards the better game. This is Spall's simultaneous perturbation.

A game is scored with far less luck than its result has. Each plan keeps some share of the orders
that can be won, and the product of these shares has the same mean as the wins, provided that the
game goes on with an order that the plan has kept.
"""

import numpy as np
from numpy.typing import NDArray

from kabale import Scorpion
from kabale._engine.compiler import entry, inlined, overwrite
from kabale._engine.expert.game import Expert, follow, shuffle
from kabale._engine.expert.plans import list_plans
from kabale._engine.expert.race import best_plan, wins
from kabale._engine.memory import Array
from kabale._engine.oracle import ask
from kabale._engine.random import scramble
from kabale._engine.table.dealer import lay_out
from kabale._engine.table.samples import deal_order, deal_sample
from kabale._engine.table.table import Table
from kabale._players.bot import Bot
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._solving.packing import deal, numbered_decks
from kabale._stopping import WON, StopFlag
from training.checkpoints import Checkpoint

FIRST_DEAL = 2**63  # far above every deal that is tuned or measured on
ROUND_DEALS = 2000
CHANGES = np.array([0.012, 0.06, 0.008, 0.04, 0.015, 0.04, 0.02, 0.03])
"""For each of the marks in the expert's race.py, a change that alters some decisions."""
_FIRST_STEP = 0.15  # in changes
_HALVED_AFTER = 25  # rounds
_ORDERS = 20  # that can be won, behind each share
_MAX_TRIES = 500  # in the search for them


def shares(player: Bot, winnable: Array) -> Array:
    found = np.zeros(len(winnable))
    player.call(_score_all, winnable, found)
    return found


@entry
def _score_all(expert: Expert, positions: Array, found: Array) -> None:
    for index in range(len(positions)):
        lay_out(expert.planner.rules, expert.game, positions[index])
        found[index] = 1.0
        while found[index] and shuffle(expert) > 1:
            list_plans(expert.planner, expert.game.table, False)
            plan = best_plan(expert.race, expert.planner)
            found[index] *= _play_and_keep(expert, plan) if expert.planner.count else 0.0


@inlined
def _play_and_keep(expert: Expert, plan: int) -> float:
    """The share that a plan keeps, of the real order and some new ones."""
    rules = expert.planner.rules
    solver = expert.solver
    sampler = expert.race.sampler
    after = expert.planner.steps[plan].table
    alive, kept, stand_in = _try_new_orders(expert, after)
    for index in range(sampler.count):
        sampler.order[index] = expert.game.dealer.faces[sampler.blanks[index]]
    deal_order(rules, sampler, after, sampler.order, solver.positions[0])
    if ask(solver) == WON:
        kept += 1
    else:
        deal_sample(rules, sampler, after, stand_in, solver.positions[0])
        overwrite(expert.game.dealer, sampler.dealer)
    return kept / alive if follow(expert.planner, expert.game, plan) else 0.0


@inlined
def _try_new_orders(expert: Expert, after: Table) -> tuple[int, int, int]:
    """How many can be won now, with the real one; how many new ones are kept; and the first."""
    rules = expert.planner.rules
    race = expert.race
    race.sampler.seed = scramble(race.sampler.seed)
    alive = 1
    kept = 0
    first_kept = 0
    for sample in range(min(race.sampler.total, _MAX_TRIES)):
        if wins(rules, race, expert.solver, after, sample):
            if not kept:
                first_kept = sample
            kept += 1
            alive += 1
        elif wins(rules, race, expert.solver, expert.game.table, sample):
            alive += 1
        if alive == _ORDERS:
            break
    return alive, kept, first_kept


def train(rounds: int, checkpoint: Checkpoint) -> NDArray[np.float64]:
    game = Scorpion()
    weights = np.zeros(len(CHANGES))
    done = checkpoint.restore(weights=weights)
    player = bot_for(game, PlayerOptions("master", depth=1), 0, StopFlag())
    for index in range(done, rounds):
        first = FIRST_DEAL + (checkpoint.seed << 32) + index * ROUND_DEALS
        openings = deal(game, numbered_decks(first, ROUND_DEALS))
        rng = np.random.default_rng([checkpoint.seed, index])
        step = _FIRST_STEP / (1 + index / _HALVED_AFTER)
        scores = []
        for row in np.flatnonzero(player.solver.solve_packed(openings)[0] == WON):
            change = CHANGES * rng.choice([-1, 1], len(CHANGES))
            for sign in (1, -1):
                player.state.race.weights[:] = weights + sign * change
                scores.append(shares(player, openings[row : row + 1])[0])
            weights += step * (scores[-2] - scores[-1]) * change
        checkpoint.save(index + 1, weights=weights)
        print(f"Round {index + 1}: won {np.mean(scores):.1%}, {weights.round(3)}", flush=True)
    return weights
