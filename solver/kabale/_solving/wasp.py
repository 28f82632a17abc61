"""Drive the Wasp search, and turn its line into real moves."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from kabale._engine.memory import Array
from kabale._engine.packed import WIN
from kabale._engine.scorpion.position import GROUND
from kabale._engine.scorpion.state import DEAL_RESERVE, Rule
from kabale._engine.wasp.position import REARRANGE, WaspSearch
from kabale._engine.wasp.search import IN_DOUBT, solve_all
from kabale._rules.cards import DECK, KING, PARENTS, Card
from kabale._rules.game import Position
from kabale._rules.moves import COLUMNS, RESERVE, TO_COLUMN, Move
from kabale._solving.scorpion import ScorpionSolver
from kabale._solving.solver import by_name

_SCORPION_ONLY = Rule.CARDS_AT_RISK, Rule.NEVER_STUCK


class WaspSolver(ScorpionSolver):
    """What its search leaves in doubt, it hands to the plain search."""

    title = "the Wasp search"
    struct = WaspSearch
    entry = solve_all
    pruning_rules = by_name(rule for rule in Rule if rule not in _SCORPION_ONLY)

    @classmethod
    def configure(cls, search: WaspSearch) -> None:
        super().configure(search)
        search.first_run_length = 100
        search.open_reserve_after = 1000

    def solve_packed(self, packed: Array, goal: int = WIN) -> tuple[Array, Array]:
        verdicts, nodes = super().solve_packed(packed, goal)
        for row in np.flatnonzero(verdicts == IN_DOUBT):
            verdict, more = self._plain.solve_packed(packed[row : row + 1], KING * goal.bit_count())
            verdicts[row] = verdict[0]
            nodes[row] += more[0]
        return verdicts, nodes

    def solve_position(self, position: Position, goal: int = WIN) -> tuple[int, int, list[Move]]:
        verdict, nodes, moves = super().solve_position(position, goal)
        if verdict != IN_DOUBT:
            return verdict, nodes, moves
        verdict, more, moves = self._plain.solve_position(position, KING * goal.bit_count())
        return verdict, nodes + more, moves

    def _line(self, position: Position, search: Any) -> list[Move]:
        """The search gives the order in which cards come loose, and the table for the reserve.

        It leaves out the joins of bottom cards, which are made at once, and how that table comes
        about. _engine/wasp/position.py has the words.
        """
        steps = [int(step) for step in search.line[: search.line_length] if step != REARRANGE]
        line = _Replay(position)
        line.settle()
        if DEAL_RESERVE in steps:
            dealt_at = steps.index(DEAL_RESERVE)
            bottoms = {card for bit, card in enumerate(DECK) if search.bottoms_at_deal >> bit & 1}
            dealt_onto = [None if bit == GROUND else DECK[bit] for bit in search.dealt_onto]
            _prepare(line, [DECK[step] for step in steps[:dealt_at]], bottoms, dealt_onto)
            line.play(RESERVE)
            line.settle()
            steps = steps[dealt_at + 1 :]
        for step in steps:
            line.loosen(DECK[step])
        return line.moves


class _Replay:
    """Moves, and the positions before and after each."""

    def __init__(self, start: Position) -> None:
        self.moves: list[Move] = []
        self.positions = [start]

    @property
    def bottoms(self) -> list[Card | None]:
        return [column[0] if column else None for column in self.positions[-1].tableau]

    def play(self, move: Move) -> None:
        self.positions.append(self.positions[-1].play(move))
        self.moves.append(move)

    def take_back(self, length: int) -> list[Move]:
        """Keep only so many moves, and return the others."""
        later = self.moves[length:]
        del self.moves[length:], self.positions[length + 1 :]
        return later

    def bottom_under(self, card: Card) -> Card:
        return next(column[0] for column in self.positions[-1].tableau if card in column)

    def cut(self, card: Card) -> Move:
        return TO_COLUMN[card][self.bottoms.index(None)]

    def join(self, card: Card) -> Move | None:
        for index, column in enumerate(self.positions[-1].tableau):
            if column and column[-1] in PARENTS["suit"][card] and card not in column:
                return TO_COLUMN[card][index]
        return None

    def exchange(self, one: int, other: int) -> None:
        """Make two columns change places. Unless one is empty, that takes a space."""
        first, second = self.bottoms[one], self.bottoms[other]
        if first and second:
            self.play(self.cut(first))
        if second:
            self.play(TO_COLUMN[second][one])
        if first:
            self.play(TO_COLUMN[first][other])

    def settle(self, staying: Collection[Card] = ()) -> None:
        while True:
            cards = zip(self.bottoms, self.positions[-1].face_down, strict=True)
            loose = (card for card, hidden in cards if card and not hidden and card not in staying)
            move = next(filter(None, map(self.join, loose)), None)
            if move is None:
                return
            self.play(move)

    def loosen(self, card: Card, staying: Collection[Card] = ()) -> None:
        self.play(self.join(card) or self.cut(card))
        self.settle(staying)


def _prepare(
    line: _Replay, cards: list[Card], bottoms: set[Card], dealt_onto: Sequence[Card | None]
) -> None:
    """Make these cards come loose, and leave the columns with these bottom cards.

    Those of the first three are `dealt_onto`, with None for a space. Arranging the table takes a
    space, so play on to find where there last is one, and go back to there.
    """
    with_space = []
    for done in range(len(cards) + 1):
        if None in line.bottoms:
            with_space.append((len(line.moves), cards[done:]))
        if cards[done:]:
            line.loosen(cards[done])
    if with_space:
        length, later = with_space[-1]
        line.take_back(length)
        _cut_out_bottoms(line, bottoms, but=later[:1])
        for card in later:
            line.loosen(card, bottoms)
        _shift_columns(line, dealt_onto)


def _cut_out_bottoms(line: _Replay, bottoms: Collection[Card], but: Collection[Card]) -> None:
    """Give each a column. First come those whose old bottom then joins, and so frees the space."""
    while missing := sorted(set(bottoms) - {*line.bottoms, *but}):
        card = min(missing, key=lambda card: line.bottom_under(card) in bottoms)
        line.play(line.cut(card))
        line.settle(bottoms)


def _shift_columns(line: _Replay, wanted: Sequence[Card | None]) -> None:
    """Go back to when there was last a space, and bring the wanted columns to the left."""
    last_space = max(index for index, each in enumerate(line.positions) if () in each.tableau)
    finals = line.bottoms  # of the pile that each column now holds
    origins = list(range(COLUMNS))
    later = line.take_back(last_space)
    for column, bottom in enumerate(wanted):
        other = next(each for each in range(column, COLUMNS) if finals[origins[each]] == bottom)
        if other != column:
            line.exchange(column, other)
            origins[column], origins[other] = origins[other], origins[column]
    for move in later:
        assert move.card and move.column
        line.play(TO_COLUMN[move.card][origins.index(move.column - 1)])
