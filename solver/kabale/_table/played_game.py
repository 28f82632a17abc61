"""A game at the table: its start, its moves, and how many of them have not been undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from kabale._errors import InputError
from kabale._formats.checking import check
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position, played_out
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move

MAX_MOVES = 2000


@dataclass(frozen=True)
class PlayedGame:
    start: Position
    """In a followed game, which lies somewhere else, a card is `??` until the player names it."""
    number: str = ""
    """Of the deal, if it has one: `42` or `pysol:24`."""
    moves: tuple[Move, ...] = ()
    at: int = 0
    """The moves from here on have been undone."""
    named_at: Mapping[Card, int] = field(default_factory=dict)
    """For each card that the player has named, how many moves had been played."""
    set_aside: tuple[Move, ...] = ()
    """The moves that came after `moves`, until a corrected name made the first impossible."""

    def __post_init__(self) -> None:
        if len(self.line) > MAX_MOVES:
            raise InputError(f"a game at the table has at most {MAX_MOVES:,} moves")

    @property
    def is_followed(self) -> bool:
        return bool(self.named_at) or self.start._has_unseen

    @property
    def played(self) -> tuple[Move, ...]:
        return self.moves[: self.at]

    @property
    def line(self) -> tuple[Move, ...]:
        return self.moves + self.set_aside

    @cached_property
    def positions(self) -> list[Position]:
        """From the start to the last move, with all the names that were ever given."""
        return played_out(self.start, self.moves)

    @cached_property
    def position(self) -> Position:
        return self.as_known(self.at)

    def as_known(self, count: int) -> Position:
        """The table after so many moves, without the names that came later."""
        return self.without_later_names(self.positions[count], count)

    @property
    def view(self) -> Position:
        """What the player has seen. A stock that was typed in counts as seen."""
        position = self.position
        if position._has_unseen:
            return replace(position, tableau=position._seen_tableau())
        return position.view()

    @property
    def talon_move(self) -> Move:
        """What a tap on the stock or the reserve asks for, be it legal or not."""
        if not self.start.game._traits.has_stock:
            return RESERVE
        return DRAW if self.position._others.undealt else REDEAL

    def play(self, move: Move) -> Self:
        """An undone move is redone, except that a followed game's last asks for its cards anew."""
        self.check_named()
        self.position.play(move)
        undone = self.moves[self.at :]
        if undone[:1] == (move,) and (undone[1:] or self.set_aside or not self.is_followed):
            return self.go_to(self.at + 1)
        return replace(self.without_undone(), moves=(*self.played, move), at=self.at + 1)

    def go_to(self, count: int) -> Self:
        return replace(self, at=max(0, min(count, len(self.moves))))

    def without_undone(self) -> Self:
        """Drop the moves that were undone, and the names of the cards that they showed."""
        named_at = {card: count for card, count in self.named_at.items() if count <= self.at}
        start = self.without_later_names(self.start, self.at)
        return replace(self, start=start, moves=self.played, named_at=named_at, set_aside=())

    def as_far_as_possible(self) -> Self:
        """Set the moves aside from the first that is illegal, or waits for a card to be named."""
        legal = replace(self, moves=tuple(check(self.start, self.line).moves), set_aside=())
        unnamed = (n for n in range(len(legal.moves)) if legal.as_known(n)._shows_unseen)
        count = next(unnamed, len(legal.moves))
        return replace(self, moves=self.line[:count], set_aside=self.line[count:]).go_to(self.at)

    def without_first_set_aside(self) -> Self:
        """Go on with the others, as if that move had never been made."""
        if not self.set_aside:
            raise InputError("no move has been set aside")
        named_at = {card: n - 1 if n > len(self.moves) else n for card, n in self.named_at.items()}
        return replace(self, set_aside=self.set_aside[1:], named_at=named_at).as_far_as_possible()

    def check_named(self) -> None:
        if self.position._shows_unseen:
            raise InputError("first name the card that has turned up")

    def without_later_names(self, position: Position, count: int) -> Position:
        return position._with_cards(
            lambda card: UNSEEN if self.named_at.get(card, 0) > count else card
        )
