"""The expert at the table: it plays whole games, or as far as the next unknown card."""

from kabale._engine.budget import stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.expert.plans import Planner, fingerprint, list_plans
from kabale._engine.expert.race import Race, best_plan, wins
from kabale._engine.memory import Array, Struct
from kabale._engine.oracle import Oracle
from kabale._engine.packed import PackedPosition, Rules
from kabale._engine.random import scramble
from kabale._engine.table.dealer import MAX_GAME_LENGTH, Game, lay_out, look_through_stock, play
from kabale._engine.table.moves import Moves, masks_of, move_of
from kabale._engine.table.offer import list_offer
from kabale._engine.table.samples import start_sampling
from kabale._engine.table.table import CARDS, cards_home


class Expert(Struct):
    # Set by Python.
    seed: int
    solver: Oracle  # for when every card is known

    game: Game
    planner: Planner
    race: Race


@entry
def play_all(expert: Expert, positions: Array, cards: Array, nodes: Array) -> None:
    for index in range(len(positions)):
        cards[index] = _play(expert, positions[index])
        nodes[index] = expert.race.nodes
        if stop_requested(expert.planner.budget):
            return


@entry
def advise(expert: Expert, view: PackedPosition, is_hurried: bool) -> None:
    """Play until an unknown card shows, or no plan is left. The first plan may be hurried."""
    lay_out(expert.planner.rules, expert.game, view)
    unknown = shuffle(expert)
    if unknown <= 1:
        while _take_a_safe_step(expert):
            pass
    else:
        while _play_a_plan(expert, is_hurried) and shuffle(expert) == unknown:
            is_hurried = False


@inlined
def _play(expert: Expert, start: PackedPosition) -> int:
    """The cards that come home. It stops once it knows of a win, which the solver can play."""
    rules = expert.planner.rules
    game = expert.game
    race = expert.race
    lay_out(rules, game, start)
    look_through_stock(rules, game)
    race.nodes = 0
    while not stop_requested(expert.planner.budget):
        unknown = shuffle(expert)
        if unknown <= 1 and wins(rules, race, expert.solver, game.table, 0):
            return CARDS
        if not (unknown and _play_a_plan(expert, False)):
            break
    send_up_the_rest(rules, game, expert.planner.options)
    return cards_home(rules, game.table)


@inlined
def shuffle(expert: Expert) -> int:
    """Count the unknown cards. Their samples come from the seed and the cards on view."""
    seed = scramble(expert.seed) ^ fingerprint(expert.planner.rules, expert.game.table)
    start_sampling(expert.race.sampler, expert.game.table, expert.game.known, seed)
    return expert.race.sampler.count


@kernel
def _play_a_plan(expert: Expert, is_hurried: bool) -> bool:
    """In a hurry, it takes the best of the quickest ways to do anything that lasts."""
    planner = expert.planner
    list_plans(planner, expert.game.table, is_hurried)
    if not planner.count:
        return False
    if is_hurried:
        while _depth(planner, planner.count - 1) > _depth(planner, 0):
            planner.count -= 1
    return follow(planner, expert.game, best_plan(expert.race, planner))


@inlined
def _depth(planner: Planner, plan: int) -> int:
    return int(planner.steps[planner.plans[plan]].depth)


@inlined
def _take_a_safe_step(expert: Expert) -> bool:
    """With all known: the shortest plan that keeps a win, so single moves never circle.

    In Scorpion and Wasp, one that builds a card comes first: a card in a space must move again.
    """
    planner = expert.planner
    table = expert.game.table
    list_plans(planner, table, True)
    for must_build in (True, False):
        for step in planner.plans[: planner.count]:
            after = planner.steps[step].table
            builds = planner.rules.has_stock or (table.unbuilt & ~after.unbuilt) != 0
            if builds == must_build and wins(planner.rules, expert.race, expert.solver, after, 0):
                return follow(planner, expert.game, step)
    return False


@kernel
def follow(planner: Planner, game: Game, last: int) -> bool:
    """Play the steps of a plan, unless the game would be too long."""
    steps = planner.steps
    if game.length + steps[last].depth > MAX_GAME_LENGTH - CARDS:
        return False
    for depth in range(1, steps[last].depth + 1):
        step = steps[last]
        while step.depth > depth:
            step = steps[step.parent]
        play(planner.rules, game, step.word)
    return True


@inlined
def send_up_the_rest(rules: Rules, game: Game, offer: Moves) -> None:
    """End a lost game with the cards that can go up. The offer lists those first."""
    while game.length < MAX_GAME_LENGTH:
        list_offer(rules, game.table, masks_of(rules, game.table), offer)
        if not (offer.length and move_of(offer.words[0]).goes_up):
            return
        play(rules, game, offer.words[0])
