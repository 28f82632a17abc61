"""The entries of the search under the house rules, and its lesser goals."""

from kabale._engine.bits import count
from kabale._engine.budget import solve_each
from kabale._engine.compiler import entry, replaces
from kabale._engine.klondike import goal
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.house import layouts  # noqa: F401  # for what it replaces
from kabale._engine.klondike.house.tableau import HouseDeal, HouseSearch
from kabale._engine.klondike.layouts import arrangement, can_rise
from kabale._engine.klondike.line import Line, steps_of_win
from kabale._engine.klondike.piles import Pile
from kabale._engine.klondike.reasons import NO_REASON, Outcome
from kabale._engine.klondike.search import ask_stricter_game, solve_packed
from kabale._engine.memory import Array, Ints
from kabale._engine.packed import PackedPosition
from kabale._stopping import LOST, WON


@entry
def solve_all(search: HouseSearch, positions: Array, verdicts: Array, nodes: Array) -> int:
    return solve_each(solve_packed, search, positions, verdicts, nodes)


@entry
def find_line(line: Line, deal: HouseDeal, packed: PackedPosition, loosened_at: Ints) -> int:
    return steps_of_win(line, deal, packed, loosened_at)


@replaces(ask_stricter_game)
def _no_stricter_game(search: HouseSearch, board: Board, pile: Pile, layout: int) -> Outcome:
    """That game leaps between layouts, so it is not proved here."""
    return Outcome(WON, 0)


@replaces(goal.enough_could_rise)
def _enough_could_rise(search: HouseSearch, board: Board, free: int) -> Outcome:
    """Whatever can rise counts as up, with no thought for the cards that lie on it."""
    is_enough = count(can_rise(board, free)) >= search.goal
    return Outcome(WON, ALL_CARDS) if is_enough else Outcome(LOST, 0)


@replaces(goal.enough_up)
def _enough_up(search: HouseSearch, board: Board, first_start: int) -> Outcome:
    if count(can_rise(board, 0)) < search.goal:
        return Outcome(LOST, 0)
    for index in range(first_start, search.arrangements.size):
        if count(board.loose & ~arrangement(search, index).layout) >= search.goal:
            goal.end_line(search, board)
            return Outcome(WON, 0)
    return Outcome(LOST, NO_REASON)
