"""Judge moves that may come as text, and may name the cards that they showed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kabale._errors import IllegalMoveError, InputError
from kabale._formats.move_lists import Meaning, PileMoves, Step, Turn, cards_shown, read_move_list
from kabale._formats.stated_rules import with_stated_rules
from kabale._formats.text import text_of
from kabale._rules.game import Position, played_out
from kabale._rules.moves import Move
from kabale._rules.showing import names_of_unseen
from kabale._rules.unseen import completed

Moves = Iterable[str] | str


@dataclass(frozen=True)
class Check:
    """What the plain rules say about a list of moves."""

    position: Position = field(repr=False)
    """The table after the last legal move."""
    moves: list[Move] = field(repr=False)
    """The moves up to the first illegal one."""
    error: str | None
    """The number of the first illegal move and why it is illegal, or None."""

    @property
    def legal(self) -> bool:
        return self.error is None

    @property
    def won(self) -> bool:
        """Whether every move is legal, and the game is won after the last."""
        return self.legal and self.position.is_won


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
        with_stated_rules(start.game, text := text_of(moves), start.game.rules, of_moves=True)
    turns = read_move_list(text) if isinstance(moves, str) else _from_words(list(map(str, moves)))
    if isinstance(turns, PileMoves):
        return _follow_piles(start, turns)
    needs_names = not may_try_out or any(turn.shown for turn in turns)
    return _follow(start, turns, lambda turn, _: [turn], needs_names)


def _from_words(words: list[str]) -> list[Turn] | PileMoves:
    """From a program's list, which has one move in each string."""
    try:
        parts = (word.partition("=") for word in words)
        return [Turn(Move(move), cards_shown(shown) if sign else ()) for move, sign, shown in parts]
    except InputError:
        if isinstance(turns := read_move_list(" ".join(words)), PileMoves):
            return turns
        raise


def _follow_piles(start: Position, moves: PileMoves) -> tuple[Position, Check]:
    """Where two programs write the same words, the line that is legal, or else gets further."""
    if start.game.name != "klondike":
        raise InputError(f"{moves.words[0]!r} is not a move, except in a solver of Klondike")
    lines = [_follow(start, moves.words, meaning) for meaning in moves.meanings]
    if len({tuple(r.moves) for _, r in lines if r.legal}) > 1 and not moves.names_its_program:
        raise InputError(
            "DR counts draws in Klondike-Solver and cards in KSolve, and both are legal here: "
            "start the moves with the line 'Klondike-Solver' or 'KSolve'"
        )
    return max(lines, key=lambda line: (line[1].legal, sum(bool(m.card) for m in line[1].moves)))


def _follow(
    start: Position, steps: list[Step], meaning: Meaning[Step], needs_names: bool = True
) -> tuple[Position, Check]:
    position, played = start, list[Move]()
    try:
        for step in steps:
            for move, shown in meaning(step, position):
                after = position.play(move)
                if needs_names and (shown or after._shows_unseen):
                    names = names_of_unseen(position, move, shown)
                    start, after = completed(start, names), completed(position, names).play(move)
                position = after
                played.append(move)
    except IllegalMoveError as error:
        return start, Check(position, played, f"move {len(played) + 1}: {error}")
    except InputError as error:
        raise InputError(f"move {len(played) + 1}: {error}") from None
    return start, Check(position, played, None)
