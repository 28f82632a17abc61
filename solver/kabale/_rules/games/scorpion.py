"""The rules of Scorpion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

from kabale._errors import InputError
from kabale._rules.cards import FULL_SUITS, KING, UNSEEN, Card, card_of
from kabale._rules.game import Game, OtherPiles, Pile, Position, Refusal, turned_up
from kabale._rules.moves import COLUMNS, RESERVE, Move
from kabale._rules.options import option
from kabale._rules.traits import Traits


@dataclass(frozen=True)
class Scorpion(Game):
    """Scorpion: build each suit from king to ace within the tableau."""

    name: ClassVar[str] = "scorpion"

    hidden: tuple[int, int] = option(
        (4, 3), "--hidden", "size", "R cards are face down in the first C columns", maximum=6
    )
    """(C, R): the bottom R cards of the first C columns are dealt face down."""
    keep_suits: bool = option(False, "--keep-suits", "nothing", "finished suits stay on the table")
    """Whether a finished suit stays on the table."""
    reserve: Literal["anytime", "stuck"] = option(
        "anytime", "--reserve", ("anytime", "stuck"), "when the reserve may be dealt"
    )
    """When the reserve may be dealt: at any time, or only when no card can move."""
    spaces: Literal["kings", "any"] = option(
        "kings", "--spaces", ("kings", "any"), "what may go to an empty column"
    )
    """What may go to an empty column: only a king, or any card, which is the game of Wasp."""

    def __str__(self) -> str:
        columns, rows = self.hidden
        reserve = "at any time" if self.reserve == "anytime" else "only when stuck"
        suits = "stay" if self.keep_suits else "leave"
        return f"{self._title} ({columns}x{rows} hidden, reserve {reserve}, finished suits {suits})"

    @property
    def _title(self) -> str:
        return "Wasp" if self.spaces == "any" else "Scorpion"

    @cached_property
    def _traits(self) -> Traits:
        columns, rows = self.hidden
        return Traits(
            face_down=tuple(rows if index < columns else 0 for index in range(COLUMNS)),
            build="suit",
            lift="group",
            spaces=self.spaces,
            talon="reserve",
            goal="columns",
            only_when_stuck=self.reserve == "stuck",
            keep_suits=self.keep_suits,
        )

    def _easier_games(self) -> list[tuple[Game, str]]:
        early = replace(self, reserve="anytime")
        return [
            (early, "It could be won by dealing the reserve early."),
            (replace(early, keep_suits=False), "It could be won if finished suits left the table."),
        ]

    def _lay_out(self, deck: Pile) -> ScorpionPosition:
        tableau = tuple(deck[index:49:COLUMNS] for index in range(COLUMNS))
        return ScorpionPosition(self, tableau, self._traits.face_down, reserve=deck[49:])

    def _position(
        self, tableau: tuple[Pile, ...], face_down: tuple[int, ...], others: OtherPiles
    ) -> ScorpionPosition:
        if others != OtherPiles(others.undealt):
            raise InputError(
                "Scorpion has no waste, foundations or passes; leave a finished suit out"
            )
        return ScorpionPosition(self, tableau, face_down, others.undealt)


@dataclass(frozen=True)
class ScorpionPosition(Position):
    """A Scorpion table."""

    game: Scorpion
    reserve: Pile
    """The cards for columns 1, 2 and 3, which a view has as `??`; empty once they are dealt."""

    @property
    def is_won(self) -> bool:
        are_suits = all(column in FULL_SUITS for column in self.tableau if column)
        return are_suits and not self.reserve and not any(self.face_down)

    def legal_moves(self) -> list[Move]:
        moves = self._moves_to_columns()
        if self.reserve and not self._move_that_holds_reserve(moves):
            moves.append(RESERVE)
        return moves

    def view(self) -> Self:
        return self._with(tableau=self._seen_tableau(), reserve=(UNSEEN,) * len(self.reserve))

    @property
    def _others(self) -> OtherPiles:
        return OtherPiles(self.reserve)

    @property
    def _score(self) -> int:
        return sum(self._home) + KING * sum(pile[-KING:] in FULL_SUITS for pile in self._face_up)

    def _move_that_holds_reserve(self, moves: Sequence[Move]) -> Move | None:
        """Under the `stuck` rule, a move that shows the player is not stuck."""
        if self.game.reserve == "anytime":
            return None
        return next((move for move in moves if not self._is_shift(move)), None)

    def _play(self, move: Move) -> Self:
        """Finished suits leave, and uncovered cards turn up."""
        tableau = list(self.tableau)
        face_down = list(self.face_down)
        for index, column in self._landed(move).items():
            while not self.game.keep_suits and column[face_down[index] :][-KING:] in FULL_SUITS:
                column = column[:-KING]
            tableau[index] = column
            face_down[index] = turned_up(column, face_down[index])
        reserve = () if move is RESERVE else self.reserve
        return self._with(tableau=tuple(tableau), face_down=tuple(face_down), reserve=reserve)

    def _departures(self, move: Move, after: Self) -> Iterator[tuple[Position, Pile]]:
        """First where the move lands, and in a column the uppermost. No game stops in between."""
        landed = self._landed(move)
        columns = [landed.get(index, column) for index, column in enumerate(self.tableau)]
        for index in landed:
            while len(columns[index]) > len(after.tableau[index]):
                face_down = tuple(map(turned_up, columns, self.face_down))
                table = after._with(tableau=tuple(columns), face_down=face_down)
                yield table, columns[index][-KING:]
                columns[index] = columns[index][:-KING]

    def _landed(self, move: Move) -> dict[int, Pile]:
        """The columns that a move changes, by their indices, before any suit leaves."""
        if move is RESERVE:
            return self._deal_reserve()
        if move.card is None:
            raise Refusal("Scorpion has no stock; its three spare cards are dealt with 'reserve'")
        if move.column is None:
            raise Refusal("Scorpion has no foundations")
        return self._play_to_column(move.card, move.column - 1)

    def _deal_reserve(self) -> dict[int, Pile]:
        if not self.reserve:
            raise Refusal("the reserve has been dealt already")
        if move := self._move_that_holds_reserve(self._moves_to_columns()):
            raise Refusal(f"the reserve waits until no card can move, and {move} is possible")
        return {index: (*self.tableau[index], card) for index, card in enumerate(self.reserve)}

    def _play_to_column(self, card: Card, index: int) -> dict[int, Pile]:
        place = self._locate(card)
        if not place:
            where = "in the reserve" if card in self.reserve else "not in play"
            raise Refusal(f"{card} is {where}")
        source, row = place
        column = self.tableau[source]
        target = self.tableau[index]
        if source == index:
            raise Refusal(f"{card} is already in column {index + 1}")
        if card not in self.game._takes(target):
            found = f"ends in {target[-1]}" if target else "is empty"
            wanted = "an empty column" if card.rank == KING else card_of(card.rank + 1, card.suit)
            if card.rank != KING and self.game.spaces == "any":
                wanted += " or an empty column"
            raise Refusal(f"{card} needs {wanted}, but column {index + 1} {found}")
        return {index: target + column[row:], source: column[:row]}
