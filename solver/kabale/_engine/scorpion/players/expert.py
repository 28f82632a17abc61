"""The expert: it plays the plan that keeps most samples winnable, and then thinks again."""

from typing import Annotated

from kabale._engine.budget import Budget, stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.memory import Array, Ints, Struct
from kabale._engine.scorpion.players.board import (
    Board,
    cards_home,
    copy,
    is_finished,
    make,
    move_for,
)
from kabale._engine.scorpion.players.hidden_cards import HiddenCards, carry_out, lay_out, luck
from kabale._engine.scorpion.players.plan_choice import PlanChoice, best_plan, is_winnable
from kabale._engine.scorpion.players.plans import MOST_STEPS, ROOT, Planner, list_plans
from kabale._engine.scorpion.players.samples import start_sampling


class Thinker(Struct):
    # Set by Python.
    seed: int
    breadth: int  # boards from which to plan

    planner: Planner
    choice: PlanChoice
    line: Annotated[Ints, MOST_STEPS]  # the moves that it has decided on


class ExpertGame(Struct):
    budget: Budget  # for its stop flag alone
    hidden: HiddenCards
    chooser: Thinker
    # Set by Python, to ask for one plan instead of a game.
    one_plan: bool
    trials: int  # if not 0, make no move but find the `share` of so many samples that can be won
    share: float


@entry
def play_all(game: ExpertGame, positions: Array, cards: Array, nodes: Array) -> int:
    """Play positions in turn, and return how many were finished."""
    for index in range(len(positions)):
        lay_out(game.hidden, positions[index])
        game.chooser.choice.nodes = 0
        if game.trials:
            game.share = _share_winnable(game.chooser, game.hidden.board, game.trials)
        else:
            _play(game)
        if stop_requested(game.budget):
            return index
        cards[index] = cards_home(game.hidden.board)
        nodes[index] = game.chooser.choice.nodes
    return len(positions)


@inlined
def _play(game: ExpertGame) -> None:
    hidden, thinker = game.hidden, game.chooser
    while not (is_finished(hidden.board) or stop_requested(game.budget)):
        length, had_unseen = _decide(thinker, hidden.board), hidden.board.unseen != 0
        if length == 0:
            return
        for index in range(length):
            if carry_out(hidden, thinker.line[index]) and had_unseen and game.one_plan:
                return


@inlined
def _share_winnable(thinker: Thinker, board: Board, trials: int) -> float:
    choice, won = thinker.choice, 0
    start_sampling(choice.sampler, board, luck(board, thinker.seed))
    trials = min(trials, choice.sampler.total)
    for sample in range(trials):
        won += is_winnable(choice, board, sample)
    return won / trials


@kernel
def _decide(thinker: Thinker, board: Board) -> int:
    """Fill `thinker.line` with the next moves, and count them."""
    planner, choice = thinker.planner, thinker.choice
    start_sampling(choice.sampler, board, luck(board, thinker.seed))
    if not (board.unseen or board.has_reserve):
        return _follow_solver(thinker, board) if is_winnable(choice, board, 0) else 0
    list_plans(planner, board, thinker.breadth, choice.search.budget)
    if planner.count == 0:
        return 0
    return _trace(thinker, planner.plans[best_plan(choice, planner)])


@inlined
def _follow_solver(thinker: Thinker, board: Board) -> int:
    search = thinker.choice.search
    board = copy(thinker.planner.boards, ROOT, board)
    for index in range(search.line_length):
        thinker.line[index] = move_for(board, search.line[index])
        make(board, thinker.line[index])
    return search.line_length


@inlined
def _trace(thinker: Thinker, last: int) -> int:
    """Write the moves that lead to a step into the line, and count them."""
    planner, length, step = thinker.planner, 0, last
    while step != ROOT:
        length, step = length + 1, planner.parents[step]
    step = last
    for index in range(length - 1, -1, -1):
        thinker.line[index], step = planner.moves[step], planner.parents[step]
    return length
