"""Lesser goals than a win: enough cards on the foundations, or one of a set of cards loose.

Either all cards count towards enough or only some, as for two of the fives. The arguments ask only
that more cards up never undo the goal.

Every pruning rule holds for them. A safe move leaves a line with the same cards up and loose, or
more, and the rules about the stock do not depend on the goal. For the reasons, think of reaching
the goal as one more move. If it fails for lack of cards that are loose or can rise, it blames
nothing, since a position that is no further on has no more of them. If it fails in the arrangement,
it blames what a move would. The relaxations are asked for the same goal, never for a win.
"""

from kabale._engine.bits import count, lowest, without_lowest
from kabale._engine.compiler import inlined, kernel, replaceable
from kabale._engine.goals import cards_to_move, is_met_by, wants_cards_home
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.cards import (
    ALL_CARDS,
    KINGS,
    brought_down,
    members,
    parents,
    runs_from_aces,
    short_classes,
)
from kabale._engine.klondike.moves import arrangement
from kabale._engine.klondike.refuted import NO_REASON, Outcome
from kabale._engine.klondike.state import NEVER_LOOSE, KlondikeSearch
from kabale._engine.klondike.tableau import Needs, can_rise, spare_cards
from kabale._stopping import LOST, WON


@inlined
def in_real_game(search: KlondikeSearch, board: Board, first_start: int) -> Outcome:
    if wants_cards_home(search.goal):
        return enough_up(search, board, first_start)
    if not cards_to_move(search.goal) & board.loose:
        return Outcome(LOST, 0)
    end_line(search, board)
    return Outcome(WON, 0)


@inlined
def in_relaxation(search: KlondikeSearch, board: Board, free: int) -> Outcome:
    """After WON, in place of a reason: cards that could all be loose and spoil nothing."""
    if wants_cards_home(search.goal):
        return enough_could_rise(search, board, free)
    if cards_to_move(search.goal) & (board.loose | free):
        return Outcome(WON, ALL_CARDS)
    return Outcome(LOST, 0)


@replaceable(by="house")
def enough_up(search: KlondikeSearch, board: Board, first_start: int) -> Outcome:
    """Whether a starting arrangement on the stack gets to the goal by sending cards up."""
    outcome = enough_could_rise(search, board, 0)
    if outcome.verdict == LOST:
        return outcome
    risen = runs_from_aces(board.loose)
    for index in range(first_start, search.arrangements.size):
        needs = Needs(0, board.heads, board.spaces, arrangement(search, index).cards_down & risen)
        if fit(needs, board.loose & ~risen, board.loose, search.goal).verdict == WON:
            end_line(search, board)
            return Outcome(WON, 0)
    return Outcome(LOST, NO_REASON)


@kernel
def end_line(search: KlondikeSearch, board: Board) -> None:
    for bit in range(64):
        if (ALL_CARDS & ~board.loose) >> bit & 1:
            search.loosened_at[bit] = NEVER_LOOSE


@replaceable(by="house")
def enough_could_rise(search: KlondikeSearch, board: Board, free: int) -> Outcome:
    needs = Needs(0, board.heads, board.spaces, spare_cards(board, free))
    return fit(needs, board.loose & ~can_rise(board, free), board.loose, search.goal)


@kernel
def fit(needs: Needs, cards_down: int, loose: int, goal: int) -> Outcome:
    """Bring parents down until the arrangement fits, for as long as enough cards stay up."""
    up = runs_from_aces((loose | needs.spare) & ~cards_down)
    if not is_met_by(goal, up):
        return Outcome(LOST, 0)
    needy = cards_down | needs.newcomer
    if count(needy & KINGS) > needs.spaces:
        return Outcome(LOST, needy & KINGS)
    short = lowest(short_classes(needy, cards_down | needs.heads))
    if not short:
        return Outcome(WON, cards_down | up)
    candidates = parents(short) & needs.spare & ~cards_down
    reason = needy & members(short) | candidates & loose
    while candidates:
        outcome = fit(needs, cards_down | brought_down(lowest(candidates), loose), loose, goal)
        if outcome.verdict == WON:
            return outcome
        reason |= outcome.reason
        candidates = without_lowest(candidates)
    return Outcome(LOST, reason)
