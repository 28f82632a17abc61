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
from kabale._players.bot import Bot
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._solving.packing import deal, numbered_decks
from kabale._stopping import WON, StopFlag
from training.checkpoints import FIRST_DEAL, ROUND_DEALS, Checkpoint

CHANGES = np.array([0.012, 0.06, 0.008, 0.04, 0.015, 0.04, 0.02, 0.03])
"""For each of the marks in the expert's race.py, a change that alters some decisions."""
_FIRST_STEP, _HALVED_AFTER = 0.15, 25  # in changes, and in rounds
_ORDERS, _MAX_TRIES = 20, 500  # that can be won, behind each share; and in the search for them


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
    rules, game, race, solver = expert.planner.rules, expert.game, expert.race, expert.solver
    sampler, after, alive, kept, stand_in = race.sampler, expert.planner.steps[plan].table, 1, 0, 0
    sampler.seed = scramble(sampler.seed)
    for sample in range(min(sampler.total, _MAX_TRIES)):
        is_kept = wins(rules, race, solver, after, sample)
        alive += is_kept or wins(rules, race, solver, game.table, sample)
        kept, stand_in = kept + is_kept, sample if is_kept and not kept else stand_in
        if alive == _ORDERS:
            break
    for index in range(sampler.count):
        sampler.order[index] = game.dealer.faces[sampler.blanks[index]]
    deal_order(rules, sampler, after, sampler.order, solver.positions[0])
    if ask(solver) == WON:
        kept += 1
    else:
        deal_sample(rules, sampler, after, stand_in, solver.positions[0])
        overwrite(game.dealer, sampler.dealer)
    return kept / alive * follow(expert, plan)


def train(deals: int, checkpoint: Checkpoint) -> NDArray[np.float64]:
    game, weights = Scorpion(), np.zeros(len(CHANGES))
    player = bot_for(game, PlayerOptions("master", depth=1), 0, StopFlag())
    for index in range(checkpoint.restore(weights=weights), deals // ROUND_DEALS):
        first = FIRST_DEAL + (checkpoint.seed << 32) + index * ROUND_DEALS
        openings = deal(game, numbered_decks(first, ROUND_DEALS))
        rng, scores = np.random.default_rng([checkpoint.seed, index]), []
        for row in np.flatnonzero(player.solver.solve_packed(openings)[0] == WON):
            change = CHANGES * rng.choice([-1, 1], len(CHANGES))
            for sign in (1, -1):
                player.state.race.weights[:] = weights + sign * change
                scores.append(shares(player, openings[row : row + 1])[0])
            weights += (
                change * (scores[-2] - scores[-1]) * _FIRST_STEP / (1 + index / _HALVED_AFTER)
            )
        news = f"won {np.mean(scores):.1%}, {weights.round(3)}"
        checkpoint.save(index + 1, news, weights=weights)
    return weights
