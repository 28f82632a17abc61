"""Judge moves that may come as text, may name the cards that they showed, and may be undone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kabale._errors import IllegalMoveError, InputError
from kabale._formats.move_lists import (
    NOTHING_TO_UNDO,
    UNDO,
    Meaning,
    PileMoves,
    Step,
    Turn,
    read_move_list,
    read_words,
)
from kabale._formats.stated_rules import with_stated_rules
from kabale._formats.text import text_of
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position, played_out
from kabale._rules.moves import Move
from kabale._rules.showing import names_of_unseen
from kabale._rules.unseen import completed, hidden_cards, is_certain, unseen_cards

Moves = Iterable[str] | str


@dataclass(frozen=True)
class Check:
    """What the plain rules say about a list of moves."""

    position: Position = field(repr=False)
    """The table after the last legal move."""
    moves: list[Move] = field(repr=False)
    """The moves up to the first illegal one, without those that `undo` took back."""
    error: str | None
    """The number of the first illegal move and why it is illegal, or None."""
    _turns: list[Turn] = field(default_factory=list, repr=False, compare=False)
    """Every legal move and undo. A move names its cards only if that filled in a `??`."""
    _undone: list[Position] = field(default_factory=list, repr=False, compare=False)
    """The table before each undo."""

    @property
    def legal(self) -> bool:
        return self.error is None

    @property
    def won(self) -> bool:
        """Whether every move is legal, and the game is won after the last."""
        return self.legal and self.position.is_won

    def _as_seen(self, table: Position) -> Position:
        """A table of this game with `??` for each card that no move has shown, undone or not."""
        hidden = hidden_cards(self.position).intersection(*map(hidden_cards, self._undone))
        return table._with_cards(lambda card: UNSEEN if card in hidden else card)


def check(position: Position, moves: Moves) -> Check:
    """Play a list of moves, or text in any notation of docs/deals.md, as far as it is legal.

    `KS-1=6D` names the card that a move showed, and fills it in for the position's `??`.
    """
    return follow(position, moves, may_try_out=True)[1]


def legal_line(position: Position, moves: Moves) -> tuple[list[Move], list[Position]]:
    """The moves, which must be legal, and every position, with the named cards filled in."""
    start, result = follow(position, moves, may_try_out=True)
    if result.error:
        raise IllegalMoveError(result.error)
    return result.moves, played_out(start, result.moves)


def follow(start: Position, moves: Moves, may_try_out: bool = False) -> tuple[Position, Check]:
    """The start with the cards that the moves name filled in, and the referee's word on them.

    A program `may_try_out` a line on a view, as that of a hint, without knowing what it shows.
    """
    if not isinstance(start, Position):
        raise InputError(f"expected a position, such as Klondike().deal(42), not {start!r}")
    if isinstance(moves, str):
        text = text_of(moves)
        with_stated_rules(start.game, text, start.game.rules, of_moves=True)
        turns = read_move_list(text)
    else:
        turns = read_words(list(map(str, moves)))
    if isinstance(turns, PileMoves):
        return _follow_piles(start, turns)
    needs_names = not may_try_out or any(turn.shown for turn in turns)
    return _follow(start, turns, lambda turn, _: [turn], needs_names)


def _follow_piles(start: Position, moves: PileMoves) -> tuple[Position, Check]:
    """Where two programs write the same words, the line that is legal, or else gets further."""
    if start.game.name != "klondike":
        raise InputError(f"{moves.words[0]!r} is not a move, except in a solver of Klondike")
    readings = [_follow(start, moves.words, meaning) for meaning in moves.meanings]
    legal_lines = {tuple(result.moves) for _, result in readings if result.legal}
    if len(legal_lines) > 1 and not moves.names_its_program:
        raise InputError(
            "DR counts draws in Klondike-Solver and cards in KSolve, and both are legal here: "
            "start the moves with the line 'Klondike-Solver' or 'KSolve'"
        )
    return max(readings, key=lambda reading: _how_far(reading[1]))


def _how_far(result: Check) -> tuple[bool, int]:
    cards_moved = sum(bool(move.card) for move in result.moves)
    return result.legal, cards_moved


def _follow(
    start: Position, steps: list[Step], meaning: Meaning[Step], needs_names: bool = True
) -> tuple[Position, Check]:
    game = _FollowedGame(start, needs_names)
    try:
        for step in steps:
            for move, shown in meaning(step, game.position):
                if move:
                    game.play(move, shown)
                else:
                    game.undo()
    except IllegalMoveError as error:
        return game.start, game.check(f"move {len(game.moves) + 1}: {error}")
    except InputError as error:
        raise InputError(f"move {len(game.moves) + 1}: {error}") from None
    return game.start, game.check(None)


class _FollowedGame:
    """A card that a move names is filled in at the start too, and so no undo forgets it."""

    def __init__(self, start: Position, needs_names: bool) -> None:
        self.start = start
        self.moves: list[Move] = []
        self._needs_names = needs_names
        self._tables = [start]  # the earlier ones lack the cards that were named since
        self._turns: list[Turn] = []
        self._undone: list[Position] = []

    @property
    def position(self) -> Position:
        return self._tables[-1]

    def play(self, move: Move, shown: tuple[Card, ...]) -> None:
        after = self.position.play(move)
        turn = Turn(move)
        if self._needs_names and (shown or after._shows_unseen):
            names = self._names(move, shown)
            if set(names) - {UNSEEN}:
                self.start = completed(self.start, names)
                after = completed(self.position, names).play(move)
                turn = Turn(move, shown)
        self.moves.append(move)
        self._tables.append(after)
        self._turns.append(turn)

    def undo(self) -> None:
        if not self.moves:
            raise IllegalMoveError(NOTHING_TO_UNDO)
        self.moves.pop()
        self._undone.append(self._tables.pop())
        self._turns.append(UNDO)
        if self._tables[0] is not self.start:
            self._tables = played_out(self.start, self.moves)

    def check(self, error: str | None) -> Check:
        return Check(self.position, self.moves, error, self._turns, self._undone)

    def _names(self, move: Move, shown: tuple[Card, ...]) -> list[Card]:
        """The last unknown card follows from the others, and needs no naming."""
        if not shown and is_certain(self.position):
            return unseen_cards(self.position)
        return names_of_unseen(self.position, move, shown)
