"""The expert: it plays the plan that keeps most samples winnable, and then thinks again."""

from typing import Annotated

from kabale._engine.budget import stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.cards import KINGS
from kabale._engine.memory import Array, Ints, Struct
from kabale._engine.packed import COLUMNS, PackedPosition
from kabale._engine.random import scramble
from kabale._engine.scorpion.players.plan_choice import PlanChoice, best_plan, is_winnable
from kabale._engine.scorpion.players.plans import (
    MAX_STEPS,
    ROOT,
    Planner,
    fingerprint,
    length_of,
    list_plans,
)
from kabale._engine.table.dealer import MAX_GAME_LENGTH, Game, lay_out, play
from kabale._engine.table.moves import Move, make, word_of
from kabale._engine.table.samples import start_sampling
from kabale._engine.table.table import CARDS, Table, cards_home, end_of, mask_of

_TRIALS = 600  # the samples behind a hint's estimate


class ScorpionExpert(Struct):
    # Set by Python.
    seed: int
    breadth: int  # tables from which to plan

    game: Game
    planner: Planner
    choice: PlanChoice
    line: Annotated[Ints, MAX_STEPS]  # the moves that it has decided on


@entry
def play_all(expert: ScorpionExpert, positions: Array, cards: Array, nodes: Array) -> None:
    for index in range(len(positions)):
        if stop_requested(expert.choice.search.budget):
            return
        lay_out(expert.planner.rules, expert.game, positions[index])
        expert.choice.nodes = 0
        _play(expert, False)
        cards[index] = cards_home(expert.planner.rules, expert.game.table)
        nodes[index] = expert.choice.nodes


@entry
def advise(expert: ScorpionExpert, view: PackedPosition, wants_line: bool) -> float:
    """The share of samples that the short search wins. The line goes up to the next unseen card."""
    choice, table, won = expert.choice, expert.game.table, 0
    lay_out(expert.planner.rules, expert.game, view)
    _shuffle_for(expert, table)
    trials = min(_TRIALS, choice.sampler.total)
    for sample in range(trials):
        won += is_winnable(choice, table, sample)
    if wants_line:
        _play(expert, True)
    return won / trials


@kernel
def _play(expert: ScorpionExpert, until_a_card_shows: bool) -> None:
    rules, game = expert.planner.rules, expert.game
    while cards_home(rules, game.table) < CARDS and not stop_requested(expert.choice.search.budget):
        length = _decide(expert, game.table)
        if length == 0 or game.length + length > MAX_GAME_LENGTH:
            return
        stops_at_a_card = until_a_card_shows and expert.choice.sampler.count > 0
        for index in range(length):
            if play(rules, game, expert.line[index]) and stops_at_a_card:
                return


@inlined
def _shuffle_for(expert: ScorpionExpert, table: Table) -> None:
    """The samples come from the seed and the cards on view."""
    seed = scramble(expert.seed) ^ fingerprint(table, COLUMNS)
    start_sampling(expert.choice.sampler, table, seed)


@inlined
def _decide(expert: ScorpionExpert, table: Table) -> int:
    """Fill `expert.line` with the next moves, and count them."""
    planner, choice = expert.planner, expert.choice
    _shuffle_for(expert, table)
    if not (choice.sampler.count or table.left):
        return _follow_solver(expert, table) if is_winnable(choice, table, 0) else 0
    list_plans(planner, table, expert.breadth, choice.search.budget)
    if planner.count == 0:
        return 0
    step = planner.plans[best_plan(choice, planner)]
    length = length_of(planner, step)
    for index in range(length - 1, -1, -1):
        expert.line[index], step = planner.moves[step], planner.parents[step]
    return length


@inlined
def _follow_solver(expert: ScorpionExpert, start: Table) -> int:
    """Each card of the solver's line goes to its successor. A king takes the last space."""
    search, expert.planner.tables[ROOT] = expert.choice.search, start
    table = expert.planner.tables[ROOT]
    for index in range(search.line_length):
        card, target = mask_of(search.line[index]), COLUMNS - 1
        while end_of(table, target) != (0 if card & KINGS else card << 1):
            target -= 1
        expert.line[index] = word_of(Move(card, False, target, 0))
        make(search.rules, table, expert.line[index])
    return search.line_length
