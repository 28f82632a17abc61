"""Drive Scorpion's searches, and turn their lines into real moves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import ClassVar

from kabale._engine.packed import WIN
from kabale._engine.scorpion.search import solve_all
from kabale._engine.scorpion.shortest import ANY_OTHER, Shortening, shorten
from kabale._engine.scorpion.state import DEAL_RESERVE, RESERVE_SIZE, Rule, Search
from kabale._errors import IllegalMoveError
from kabale._rules.cards import DECK, KING, Card
from kabale._rules.game import Position
from kabale._rules.moves import RESERVE, TO_COLUMN, Move
from kabale._solving.solver import Shortener, Solver, by_name

_SHORT_NODES = 500_000
_RULES = by_name(rule for rule in Rule if rule != Rule.FOLLOWERS)

_Attempt = tuple[Position, int, tuple[Move, ...]]
"""A position, how many of the search's steps are done in it, and the moves that led there."""


class ScorpionSolver(Solver):
    title = "the Scorpion search"
    struct = Search
    entry: ClassVar[Callable[..., int]] = solve_all
    pruning_rules = _RULES
    cards_a_step = KING

    def goals(self, cards: int) -> list[int]:
        """Each choice of suits that has so many cards, as the mask of their kings."""
        kings = [1 << number for number, card in enumerate(DECK) if card.rank == KING]
        return list(map(sum, combinations(kings, cards // KING)))

    def _line(self, position: Position, search: Search) -> list[Move]:
        steps = list(map(int, search.line[: search.line_length]))
        cards = len(DECK) if search.goal == WIN else KING * int(search.goal).bit_count()
        return _real_moves(position, steps, cards)


class ScorpionShortener(Shortener):
    title = "the search for short Scorpion wins"
    struct = Shortening
    entry = shorten
    pruning_rules = _RULES

    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        yield self._max_nodes if to_the_end else min(self._max_nodes, _SHORT_NODES)

    def _line(self, position: Position, state: Shortening) -> list[Move]:
        moves = []
        for step, column in zip(state.cards[: state.best], state.columns, strict=False):
            if column == ANY_OTHER:
                moves.append(_moves_for(position, step)[-1])
            else:
                moves.append(TO_COLUMN[DECK[step]][column])
            position = position.play(moves[-1])
        return moves


def _real_moves(start: Position, steps: Sequence[int], cards: int) -> list[Move]:
    """Moves that play these steps in turn, and bring so many cards home.

    The search says neither which space a king takes nor when whole columns shift, though both
    decide where the reserve lands. So try every way with no shift, then with one, and so on.
    """
    attempts: list[_Attempt] = [(start, 0, ())]
    seen = set()
    while attempts:
        before_reserve = []
        while attempts:
            attempt = attempts.pop()
            position, done, moves = attempt
            is_at_goal = position.is_won if cards == len(DECK) else position._score >= cards
            if is_at_goal:
                return list(moves)
            if done == len(steps) or (position.tableau, done) in seen:
                continue
            seen.add((position.tableau, done))
            if position._talon:
                before_reserve.append(attempt)
            elif _is_placed(position, steps[done]):
                # The reserve fell otherwise than in the search, and has saved this move.
                attempts.append((position, done + 1, moves))
                continue
            for move in reversed(_moves_for(position, steps[done])):
                with suppress(IllegalMoveError):
                    attempts.append((position.play(move), done + 1, (*moves, move)))
        attempts = [shifted for attempt in before_reserve for shifted in _shifts(attempt)]
    raise AssertionError(f"the search's line cannot be played from {start!r}")


def _is_placed(position: Position, step: int) -> bool:
    """Whether a step's card lies on its successor, is a king at the bottom, or has left."""
    card = DECK[step]
    for column in position.tableau:
        if card in column:
            under = column[: column.index(card)][-1:]
            return under == (() if card.rank == KING else (DECK[step + 1],))
    return True


def _moves_for(position: Position, step: int) -> list[Move]:
    """The moves that a step may stand for."""
    if step == DEAL_RESERVE:
        return [RESERVE]
    card = DECK[step]
    if card.rank == KING:
        return _to_spaces(position, card)
    end = (DECK[step + 1],)
    return [TO_COLUMN[card][i] for i, column in enumerate(position.tableau) if column[-1:] == end]


def _to_spaces(position: Position, king: Card) -> list[Move]:
    """To the empty columns that the reserve is still to reach, and to the first of the others."""
    dealt_to = RESERVE_SIZE if position._talon else 0
    spaces = [index for index, column in enumerate(position.tableau) if not column]
    distinct = [i for i in spaces if i < dealt_to] + [i for i in spaces if i >= dealt_to][:1]
    return [TO_COLUMN[king][index] for index in distinct]


def _shifts(attempt: _Attempt) -> Iterator[_Attempt]:
    position, done, moves = attempt
    for column, hidden in zip(position.tableau, position.face_down, strict=True):
        if column and column[0].rank == KING and not hidden:
            for move in _to_spaces(position, column[0]):
                yield position.play(move), done, (*moves, move)
