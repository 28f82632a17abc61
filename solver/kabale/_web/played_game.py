"""A game at the table: its start, its moves, and how many of them have not been undone.

A followed game lies elsewhere. The player names its cards as they show, and may put a name right.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Self

from kabale._errors import InputError
from kabale._formats.checking import check
from kabale._render.frames import key_of
from kabale._render.geometry import FANNED
from kabale._rules.cards import KING, UNSEEN, Card
from kabale._rules.game import Pile, Position, played_out
from kabale._rules.moves import DRAW, REDEAL, RESERVE, Move
from kabale._rules.reachable import check_reachable
from kabale._rules.showing import check_unplaced, unnamed_shown, unseen_places

MAX_MOVES = 2000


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
        return self._without_later_names(self.positions[count], count)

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
        return [card for card in self.start._cards if self.can_undo and card is not UNSEEN]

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
        later = self._named_after(self.at)
        named_at = {card: min(n, self.at) for card, n in self.named_at.items() if card not in later}
        start = self._without_later_names(self.start, self.at)
        return replace(self, start=start, moves=self.played, named_at=named_at, set_aside=())

    # Following.

    @property
    def awaiting_names(self) -> list[str]:
        """The keys of the `??` that have just shown, in that order. The last must be named."""
        if not self.at or not self.position._shows_unseen:
            return []
        before = self._without_later_names(self.positions[self.at - 1], self.at)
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

    def name(self, key: str, card: Card) -> tuple[Self, list[str]]:
        """Say which card the one with this key really is. The notes tell what else that changes.

        It holds for the whole game, so the moves that have been undone are kept too.
        """
        if key.startswith(UNSEEN) or Card(key) in self.start._cards:
            renamed, notes = self._renamed(self._index_at_start(key), card)
        else:
            renamed, notes = self._with_foundation_corrected(Card(key), card)
        check_reachable(renamed.start)
        return renamed._as_far_as_possible(), notes

    def without_first_set_aside(self) -> Self:
        """Go on with the others, as if that move had never been made."""
        if not self.set_aside:
            raise InputError("no move has been set aside")
        named_at = {card: n - 1 if n > len(self.moves) else n for card, n in self.named_at.items()}
        return replace(self, set_aside=self.set_aside[1:], named_at=named_at)._as_far_as_possible()

    def _index_at_start(self, key: str) -> int:
        """Where the card with this key is in `start._cards`."""
        start = self._without_later_names(self.start, self.at)
        indices = {str(card): n for n, card in enumerate(start._cards) if card is not UNSEEN}
        for index, place in unseen_places(start, self.position).items():
            indices[key_of(UNSEEN, *place)] = index
        if key not in indices:
            raise InputError("no such card lies on the table")
        return indices[key]

    def _renamed(self, index: int, right: Card) -> tuple[Self, list[str]]:
        """A card that has the right name, or gets it later, gets the wrong one in exchange."""
        wrong, notes, later = self.start._cards[index], [], self._named_after(self.at)
        if UNSEEN in (wrong, right) or wrong in later or right not in self.start._cards:
            check_unplaced(self.position, right)
        elif right not in (wrong, *later):
            notes.append(f"{wrong} and {right} have changed places.")
        cards = [wrong if card is right else card for card in self.start._cards]
        cards[index] = right
        start = self.start._with_cards(lambda _: cards.pop(0))
        exchange = {wrong: right, right: wrong}
        named_at = {exchange.get(card, card): count for card, count in self.named_at.items()}
        named_at.pop(UNSEEN, None)
        if wrong is UNSEEN or wrong in later:
            named_at[right] = self.at
        if wrong in later and wrong is not right:
            notes.append(f"That card had been named {wrong} at move {later[wrong]}.")
        if right in later and wrong is not right:
            outcome = "will be asked for again" if wrong is UNSEEN else f"is taken to be {wrong}"
            notes.append(f"The card that was named {right} at move {later[right]} {outcome}.")
        moved = self if wrong is UNSEEN else self._with_moves_of(exchange)
        return replace(moved, start=start, named_at=named_at), notes

    def _with_foundation_corrected(self, wrong: Card, right: Card) -> tuple[Self, list[str]]:
        """For a card that had gone up before the table was entered. The stock has the others."""
        others, notes = self.start._others, []
        heights = others.heights
        if wrong.rank > heights[wrong.suit]:
            raise InputError(f"{wrong} has not been entered: change the table itself")
        if right is UNSEEN or right.suit != wrong.suit or right.rank >= wrong.rank:
            check_unplaced(self.position, right)
        if (height := heights[wrong.suit] + right.rank - wrong.rank) > KING:
            raise InputError(f"{wrong} lay under other cards of its foundation, and {right} cannot")
        if right.suit != wrong.suit:
            notes.append(f"The foundations of {wrong} and {right} have changed places.")
        heights |= {wrong.suit: heights[right.suit], right.suit: height}
        size = len(others.undealt) + sum(others.foundations) - sum(heights.values())
        stock = resized(others.undealt[::-1], size)[::-1]  # at its far end, which is drawn last
        if len(stock) != len(others.undealt):
            notes.append(f"So the stock began with {len(stock)} cards, not {len(others.undealt)}.")
        start = self.start._with_others(undealt=stock, foundations=tuple(heights.values()))
        return replace(self._with_moves_of({wrong: right}), start=start), notes

    def _with_moves_of(self, exchange: Mapping[Card, Card]) -> Self:
        """The moves that were made with a wrong card become those of the right one."""
        line = tuple(
            Move(move.replace(card, exchange.get(card, card))) if (card := move.card) else move
            for move in self.line
        )
        return replace(self, moves=line, set_aside=())

    def _as_far_as_possible(self) -> Self:
        """Set the moves aside from the first that is illegal, or waits for a card to be named."""
        legal = replace(self, moves=tuple(check(self.start, self.line).moves), set_aside=())
        unnamed = (n for n in range(len(legal.moves)) if legal.as_known(n)._shows_unseen)
        count = next(unnamed, len(legal.moves))
        return replace(self, moves=self.line[:count], set_aside=self.line[count:]).go_to(self.at)

    def _without_later_names(self, position: Position, count: int) -> Position:
        later = self._named_after(count)
        return position._with_cards(lambda card: UNSEEN if card in later else card)

    def _named_after(self, count: int) -> dict[Card, int]:
        is_learned = self.can_undo and count >= self.at
        return {card: n for card, n in self.named_at.items() if n > count and not is_learned}


def resized(pile: Pile, size: int) -> Pile:
    """The pile with `??` put before it, or with its first `??` taken out. No named card goes."""
    cards = [UNSEEN] * (size - len(pile)) + list(pile)
    while len(cards) > size and UNSEEN in cards:
        cards.remove(UNSEEN)
    return tuple(cards)
