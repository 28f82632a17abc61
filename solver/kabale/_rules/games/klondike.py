"""The rules of Klondike."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

from kabale._rules.cards import SUITS, UNSEEN, Card, card_of
from kabale._rules.game import Game, OtherPiles, Pile, Position, Refusal, turned_up
from kabale._rules.moves import COLUMNS, DRAW, REDEAL, TO_FOUNDATION, Move
from kabale._rules.options import option
from kabale._rules.traits import Traits

_FACE_DOWN = tuple(range(COLUMNS))


@dataclass(frozen=True)
class Klondike(Game):
    """Klondike: build the four foundations from ace to king."""

    name: ClassVar[str] = "klondike"

    draw: int = option(3, "--draw", "count", "cards a draw turns", maximum=13)
    """How many cards a draw turns, from 1 to 13."""
    passes: int | None = option(None, "--passes", "count", "trips through the stock")
    """How many trips through the stock are allowed; None for no limit."""
    worry_back: bool = option(
        True, "--no-worry-back", "nothing", "no card comes back from a foundation"
    )
    """Whether the top card of a foundation may come back to a column."""
    spaces: Literal["kings", "any"] = option(
        "kings", "--spaces", ("kings", "any"), "what may go to an empty column"
    )
    """What may go to an empty column: only a king, or any card."""
    build: Literal["alternate", "suit"] = option(
        "alternate",
        "--build",
        ("alternate", "suit"),
        "columns alternate colours, or keep to one suit",
    )
    """Whether columns fall in alternating colours, or within one suit."""

    def __str__(self) -> str:
        passes = "1 pass" if self.passes == 1 else f"{self.passes or 'unlimited'} passes"
        worrying = "worrying back allowed" if self.worry_back else "no worrying back"
        build = ", building by suit" if self.build == "suit" else ""
        spaces = ", any card on a space" if self.spaces == "any" else ""
        return f"Klondike (draw {self.draw}, {passes}, {worrying}{build}{spaces})"

    @cached_property
    def _traits(self) -> Traits:
        return Traits(
            face_down=_FACE_DOWN,
            build=self.build,
            lift="run",
            spaces=self.spaces,
            talon="stock",
            goal="foundations",
            draw=self.draw,
            passes=self.passes,
            worry_back=self.worry_back,
        )

    def _easier_games(self) -> list[tuple[Game, str]]:
        unlimited = replace(self, worry_back=True, passes=None)
        by_ones = replace(unlimited, draw=1)
        return [
            (replace(self, worry_back=True), "It could be won by worrying a card back."),
            (unlimited, "It could be won with more passes through the stock."),
            (by_ones, "It could be won at draw 1, so the stock's order is to blame."),
        ]

    def _lay_out(self, deck: Pile) -> KlondikePosition:
        cards = iter(deck)
        columns: list[list[Card]] = [[] for _ in range(COLUMNS)]
        for row in range(COLUMNS):
            for column in columns[row:]:
                column.append(next(cards))
        return KlondikePosition(self, tuple(map(tuple, columns)), _FACE_DOWN, stock=tuple(cards))

    def _position(
        self, tableau: tuple[Pile, ...], face_down: tuple[int, ...], others: OtherPiles
    ) -> KlondikePosition:
        return KlondikePosition(self, tableau, face_down, *others)


@dataclass(frozen=True)
class KlondikePosition(Position):
    """A Klondike table."""

    game: Klondike
    stock: Pile
    """In draw order. In a view, its cards are `??` until the first redeal."""
    waste: Pile = ()
    """The top card, which can be played, is last."""
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    """The rank that clubs, diamonds, hearts and spades have reached."""
    redeals: int = 0
    """How many times the waste has been turned over."""

    @property
    def is_won(self) -> bool:
        return sum(self.foundations) == 52

    def legal_moves(self) -> list[Move]:
        exposed = [pile[-1] for pile in (*self.tableau, self.waste) if pile]
        moves = [TO_FOUNDATION[card] for card in exposed if self._can_go_up(card)]
        tops = [card_of(self._height(suit), suit) for suit in SUITS if self._height(suit)]
        moves += self._moves_to_columns([*self.waste[-1:], *(tops if self.game.worry_back else ())])
        if self.stock:
            moves.append(DRAW)
        elif self.waste and self.redeals + 1 != self.game.passes:
            moves.append(REDEAL)
        return moves

    def view(self) -> Self:
        stock = self.stock if self.redeals else (UNSEEN,) * len(self.stock)
        return self._with(tableau=self._seen_tableau(), stock=stock)

    @property
    def _others(self) -> OtherPiles:
        return OtherPiles(self.stock, self.waste, self.foundations, self.redeals)

    def _without_idle_redeals(self) -> Self:
        # With unlimited passes, only the first redeal changes anything: it shows the stock.
        return self._with(redeals=1) if self.game.passes is None and self.redeals > 1 else self

    def _height(self, suit: str) -> int:
        return self.foundations[SUITS.index(suit)]

    def _can_go_up(self, card: Card) -> bool:
        return card is not UNSEEN and card.rank == self._height(card.suit) + 1

    def _play(self, move: Move) -> Self:
        if move is DRAW:
            return self._draw()
        if move is REDEAL:
            return self._redeal()
        if move.card is None:
            raise Refusal("Klondike has no reserve")
        if move.column is None:
            return self._play_up(move.card)
        return self._play_to_column(move.card, move.column - 1)

    def _draw(self) -> Self:
        if not self.stock:
            raise Refusal("the stock is empty")
        count = self.game.draw
        return self._with(stock=self.stock[count:], waste=self.waste + self.stock[:count])

    def _redeal(self) -> Self:
        if self.stock:
            raise Refusal("the stock is not empty yet")
        if not self.waste:
            raise Refusal("the waste is empty")
        if self.redeals + 1 == self.game.passes:
            raise Refusal(f"the limit on passes through the stock is {self.game.passes}")
        return self._with(stock=self.waste, waste=(), redeals=self.redeals + 1)

    def _play_up(self, card: Card) -> Self:
        if card.rank <= self._height(card.suit):
            raise Refusal(f"{card} is already on its foundation")
        rest, run = self._lift(card)
        if len(run) > 1:
            raise Refusal(f"{card} is covered by {run[1]}")
        if not self._can_go_up(card):
            raise Refusal(f"its foundation needs {card_of(self._height(card.suit) + 1, card.suit)}")
        return rest._with_height(card.suit, card.rank)

    def _play_to_column(self, card: Card, index: int) -> Self:
        rest, run = self._lift(card)
        column = self.tableau[index]
        if card in column:
            raise Refusal(f"{card} is already in column {index + 1}")
        if card not in self.game._takes(column):
            how = "within one suit" if self.game.build == "suit" else "in alternating colours"
            raise Refusal(
                f"{card} cannot lie on {column[-1]}, since columns fall by one rank {how}"
                if column
                else "only a king goes to an empty column"
            )
        return rest._with_column(index, column + run)

    def _lift(self, card: Card) -> tuple[Self, Pile]:
        """Pick up a card from wherever it is. Returns the table without it, and the run in hand."""
        if place := self._locate(card):
            index, row = place
            return self._with_column(index, self.tableau[index][:row]), self.tableau[index][row:]
        if self.waste and card is self.waste[-1]:
            return self._with(waste=self.waste[:-1]), (card,)
        if card in self.waste:
            raise Refusal(f"{card} is not the top card of the waste")
        if card.rank > self._height(card.suit):
            raise Refusal(f"{card} is in the stock" if card in self.stock else f"{card} is unseen")
        if not self.game.worry_back:
            raise Refusal("these rules let no card come back from a foundation")
        if card.rank < self._height(card.suit):
            raise Refusal(f"{card} is not the top card of its foundation")
        return self._with_height(card.suit, card.rank - 1), (card,)

    def _with_column(self, index: int, column: Pile) -> Self:
        tableau = list(self.tableau)
        face_down = list(self.face_down)
        tableau[index] = column
        face_down[index] = turned_up(column, face_down[index])
        return self._with(tableau=tuple(tableau), face_down=tuple(face_down))

    def _with_height(self, suit: str, height: int) -> Self:
        foundations = list(self.foundations)
        foundations[SUITS.index(suit)] = height
        return self._with(foundations=tuple(foundations))
