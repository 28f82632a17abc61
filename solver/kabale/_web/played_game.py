"""A game at the table: its start, its moves, and how many of them have not been undone.

A followed game lies elsewhere, and the player names its cards as they show.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple, Self

from kabale._errors import InputError
from kabale._render.frames import key_of
from kabale._render.geometry import FANNED
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Pile, Position, played_out
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move
from kabale._rules.openings import is_opening
from kabale._rules.showing import unnamed_shown

MAX_MOVES = 2000


class WayPast(NamedTuple):
    """What a peek has shown the player to do in place of a mistake."""

    back_to: int
    """How many of the moves lead up to the mistake."""
    moves: tuple[Move, ...]
    """From the start of the game."""


@dataclass(frozen=True)
class PlayedGame:
    start: Position
    """In a followed game, a card is `??` until the player names it."""
    number: str = ""
    """Of the deal, if it has one: `42` or `pysol:24`."""
    moves: tuple[Move, ...] = ()
    at: int = 0
    """The moves from here on have been undone."""
    named_at: Mapping[Card, int] = field(default_factory=dict)
    """For each card that the player has named, how many moves had been played."""
    set_aside: tuple[Move, ...] = ()
    """The moves that came after `moves`, until a corrected name made the first impossible."""
    can_undo: bool = False
    """Whether the followed game is undone too. Cards that were learned then stay known."""
    ways_past: tuple[WayPast, ...] = ()
    """The latest first."""
    counted: Literal["stock", "waste"] | None = None
    """In a game that was entered midway, the pile whose size did not follow from the rest."""
    later_board: Position | None = None
    """A board further on in this game, from which the player came back to `start`."""

    def __post_init__(self) -> None:
        if len(self.line) > MAX_MOVES:
            raise InputError(f"a game at the table has at most {MAX_MOVES:,} moves")

    @property
    def is_followed(self) -> bool:
        return bool(self.named_at) or self.start._has_unseen

    @property
    def is_midway(self) -> bool:
        """Whether it is followed from a board that other moves have led to."""
        return self.is_followed and not is_opening(self.start)

    @property
    def is_stock_counted(self) -> bool:
        """A board that came as text has a count for its stock, and a waste that makes it up."""
        if self.counted is None:
            return bool(self.start._others.waste)
        return self.counted == "stock"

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

    @property
    def has_been_won(self) -> bool:
        """Even if the player is looking back."""
        return self.positions[-1].is_won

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
    def learned(self) -> list[Card]:
        """The cards whose names are shown even if they lie face down."""
        if not self.can_undo:
            return []
        return [card for card in self.start._cards if card is not UNSEEN]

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
        is_next = self.moves[self.at : self.at + 1] == (move,)
        asks_anew = self.is_followed and len(self.line) == self.at + 1
        if is_next and not asks_anew:
            return self.go_to(self.at + 1)
        return replace(self.without_undone(), moves=(*self.played, move), at=self.at + 1)

    def go_to(self, count: int) -> Self:
        return replace(self, at=max(0, min(count, len(self.moves))))

    def without_undone(self) -> Self:
        """Drop the moves that were undone, and the names of the cards that they showed."""
        later = self.named_after(self.at)
        named_at = {card: min(n, self.at) for card, n in self.named_at.items() if card not in later}
        return replace(
            self,
            start=self.without_later_names(self.start, self.at),
            moves=self.played,
            named_at=named_at,
            set_aside=(),
            ways_past=() if later else self.ways_past,
        )

    # Following.

    @property
    def awaiting_names(self) -> list[str]:
        """The keys of the `??` that have just shown, in that order. The last must be named."""
        if not self.at or not self.position._shows_unseen:
            return []
        before = self.without_later_names(self.positions[self.at - 1], self.at)
        # Of a draw, the cards under one that has been named were passed over.
        waste = self.position._others.waste
        on_top = takewhile(lambda card: card is UNSEEN, reversed(waste[-FANNED:]))
        lowest = len(waste) - len(list(on_top))
        return [
            key_of(UNSEEN, pile, depth)
            for pile, depth in unnamed_shown(before, self.played[-1])
            if pile != "waste" or depth >= lowest
        ]

    def check_named(self) -> None:
        if self.position._shows_unseen:
            raise InputError("first name the card that has turned up")

    def without_later_names(self, position: Position, count: int) -> Position:
        later = self.named_after(count)
        return position._with_cards(lambda card: UNSEEN if card in later else card)

    def named_after(self, count: int) -> dict[Card, int]:
        """The names that are not yet known after so many moves, and when each was given."""
        if self.can_undo and count >= self.at:
            return {}
        return {card: n for card, n in self.named_at.items() if n > count}


def resized(pile: Pile, size: int) -> Pile:
    """The pile with `??` put before it, or with its first `??` taken out. No named card goes."""
    cards = [UNSEEN] * (size - len(pile)) + list(pile)
    while len(cards) > size and UNSEEN in cards:
        cards.remove(UNSEEN)
    return tuple(cards)
