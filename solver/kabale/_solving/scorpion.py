"""Drive Scorpion's searches, and turn their lines into real moves."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from kabale._engine.packed import PackedPosition
from kabale._engine.scorpion.search import solve_all
from kabale._engine.scorpion.shortest import ANY_OTHER, Shortening, shorten
from kabale._engine.scorpion.state import DEAL_RESERVE, RESERVE_SIZE, RULES, Search
from kabale._errors import IllegalMoveError
from kabale._rules.cards import DECK, KING, Card, card_of
from kabale._rules.game import Position
from kabale._rules.moves import RESERVE, TO_COLUMN, Move
from kabale._solving.solver import Shortener, Solver


class ScorpionSolver(Solver):
    title = "the Scorpion search"
    struct = Search
    solve_all = solve_all
    pruning_rules = RULES
    cards_a_step = KING

    def goals(self, cards: int) -> list[int]:
        return suits_for(cards)

    def _expand(self, position: Position, search: Search) -> list[Move]:
        line = search.line[: search.line_length]
        steps = [None if step == DEAL_RESERVE else DECK[step] for step in line]
        return _real_moves(position, steps, KING * int(search.goal).bit_count() or len(DECK))


def suits_for(cards: int) -> list[int]:
    """Each choice of suits that has so many cards, as the mask of their kings."""
    kings = [1 << number for number, card in enumerate(DECK) if card.rank == KING]
    return list(map(sum, combinations(kings, cards // KING)))


class _Attempt(NamedTuple):
    position: Position
    steps_done: int
    moves: tuple[Move, ...]


def _real_moves(start: Position, steps: Sequence[Card | None], cards: int) -> list[Move]:
    """Moves that play these cards in turn (None deals the reserve) and bring so many home.

    The search says neither which space a king takes nor when whole columns shift, though both
    decide where the reserve lands. So try every way with no shift, then with one, and so on.
    """
    attempts = [_Attempt(start, 0, ())]
    seen = set()
    while attempts:
        before_reserve = []
        while attempts:
            attempt = position, done, moves = attempts.pop()
            if position._score >= cards:
                return list(moves)
            if done == len(steps) or (position.tableau, done) in seen:
                continue
            seen.add((position.tableau, done))
            if position._talon:
                before_reserve.append(attempt)
            if not position._talon and _is_placed(position, steps[done]):
                # The reserve fell otherwise than in the search, and has saved this move.
                attempts.append(_Attempt(position, done + 1, moves))
                continue
            for move in reversed(moves_for(position, steps[done])):
                with suppress(IllegalMoveError):
                    attempts.append(_Attempt(position.play(move), done + 1, (*moves, move)))
        attempts = [shifted for attempt in before_reserve for shifted in _shifts(attempt)]
    raise AssertionError(f"the search's line cannot be played from {start!r}")


def _is_placed(position: Position, card: Card | None) -> bool:
    """Whether a card lies on its successor, is a king at the bottom, or has left the table."""
    for column in position.tableau:
        if card is not None and card in column:
            under = column[: column.index(card)][-1:]
            return under == (() if card.rank == KING else (_successor(card),))
    return True


def _successor(card: Card) -> Card:
    return card_of(card.rank + 1, card.suit)


def moves_for(position: Position, card: Card | None) -> list[Move]:
    """The moves that a step may stand for."""
    if card is None:
        return [RESERVE]
    if card.rank == KING:
        return [TO_COLUMN[card][index] for index in _distinct_spaces(position)]
    end = (_successor(card),)
    return [TO_COLUMN[card][i] for i, column in enumerate(position.tableau) if column[-1:] == end]


def _distinct_spaces(position: Position) -> list[int]:
    """The empty columns that the reserve is still to reach, and the first of the others."""
    dealt_to = RESERVE_SIZE if position._talon else 0
    spaces = [index for index, column in enumerate(position.tableau) if not column]
    return [i for i in spaces if i < dealt_to] + [i for i in spaces if i >= dealt_to][:1]


def _shifts(attempt: _Attempt) -> Iterator[_Attempt]:
    position, done, moves = attempt
    for column, hidden in zip(position.tableau, position.face_down, strict=True):
        if column and column[0].rank == KING and not hidden:
            for move in moves_for(position, column[0]):
                yield _Attempt(position.play(move), done, (*moves, move))


_SHORT_NODES = 500_000


class ScorpionShortener(Shortener):
    title = "the search for short Scorpion wins"
    struct = Shortening
    pruning_rules = RULES

    def _compile(self) -> None:
        self.compile(shorten, PackedPosition.new())

    def _efforts(self, to_the_end: bool) -> Iterator[int]:
        yield self._max_nodes if to_the_end else min(self._max_nodes, _SHORT_NODES)

    def _attempt(self, packed: PackedPosition, effort: int) -> None:
        self.state.search.budget.limit = effort
        self.call(shorten, packed)

    def _best_line(self, position: Position) -> list[Move]:
        state, moves = self.state, []
        for number, column in zip(state.cards[: state.best], state.columns, strict=False):
            card = None if number == DEAL_RESERVE else DECK[number]
            is_chosen = card and column != ANY_OTHER
            moves.append(
                TO_COLUMN[DECK[number]][column] if is_chosen else moves_for(position, card)[-1]
            )
            position = position.play(moves[-1])
        return moves
