"""What the games have in common: a set of rules, and an immutable position under them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property
from itertools import chain
from typing import Any, ClassVar, NamedTuple, Self

from kabale._errors import IllegalMoveError, InputError
from kabale._rules.cards import CHILDREN, DECK, KING, KINGS, RISING, SUITS, UNSEEN, Card
from kabale._rules.deals.numberings import named_deck
from kabale._rules.moves import TO_COLUMN, Move
from kabale._rules.options import Option
from kabale._rules.traits import Traits

Pile = tuple[Card, ...]


class OtherPiles(NamedTuple):
    """All of a position but its columns, in a form that suits every game."""

    undealt: Pile
    """The stock in draw order, or the reserve."""
    waste: Pile = ()
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    redeals: int = 0

    @property
    def heights(self) -> dict[str, int]:
        return dict(zip(SUITS, self.foundations, strict=True))

    def foundation(self, suit: str) -> Pile:
        return RISING[suit][: self.foundations[SUITS.index(suit)]]


@dataclass(frozen=True)
class Game(ABC):
    """A game with one choice of rules: see `Klondike` and `Scorpion`."""

    name: ClassVar[str]
    """As the command line and JSON have it."""

    def __post_init__(self) -> None:
        for name, option in self._options().items():
            object.__setattr__(self, name, option.checked(name, getattr(self, name)))

    def deal(self, number: int | str) -> Position:
        """The opening position of a deal number, or of another program's: "greenfelt:815"."""
        return self._lay_out(tuple(named_deck(self.name, number)))._with(_is_dealt=True)

    def deal_cards(self, cards: Iterable[str]) -> Position:
        """The opening position from the 52 cards in dealing order."""
        deck = tuple(map(Card, cards))
        faults = [f"{card} appears {n} times" for card, n in Counter(deck).items() if n > 1]
        faults += [f"{card} is missing" for card in DECK if card not in deck]
        if len(deck) != len(DECK):
            raise InputError(f"a deck has 52 cards, not {len(deck)}")
        if faults:
            raise InputError(f"this is not a deck: {', '.join(faults)}")
        return self._lay_out(deck)._with(_is_dealt=True)

    @property
    def rules(self) -> dict[str, Any]:
        """The rules as keyword arguments that make this game again."""
        return asdict(self)

    @abstractmethod
    def __str__(self) -> str:
        """The game and its rules, in words."""

    @property
    def _title(self) -> str:
        """What players call the game under these rules."""
        return self.name.title()

    @classmethod
    @cache
    def _options(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in fields(cls)}

    @property
    def _unusual_rules(self) -> dict[str, Any]:
        rules = self.rules
        options = self._options()
        return {name: rules[name] for name in rules if rules[name] != options[name].default}

    def _flags(self) -> list[str]:
        """The command-line options that choose these rules."""
        options = self._options()
        rules = self._unusual_rules
        return [word for name in rules for word in options[name].words(rules[name])]

    @cached_property
    @abstractmethod
    def _traits(self) -> Traits:
        """What these rules allow."""

    @abstractmethod
    def _easier_games(self) -> list[tuple[Game, str]]:
        """Rules that may win more, the nearest first, and what to say of a deal that they win."""

    def _takes(self, column: Pile) -> Container[Card]:
        """The cards that may go to this column from elsewhere."""
        if column:
            return CHILDREN[self._traits.build][column[-1]]
        return DECK if self._traits.spaces == "any" else KINGS

    @abstractmethod
    def _lay_out(self, deck: Pile) -> Position:
        """Deal a whole deck."""

    @abstractmethod
    def _position(
        self, tableau: tuple[Pile, ...], face_down: tuple[int, ...], others: OtherPiles
    ) -> Position:
        """A table with these piles, unchecked. Raises InputError for one that the game lacks."""


@dataclass(frozen=True)
class Position(ABC):
    """The table at one moment. Playing a move gives a new position."""

    game: Game
    """The rules in force."""
    tableau: tuple[Pile, ...]
    """The seven columns, each from its bottom card to its exposed end."""
    face_down: tuple[int, ...]
    """How many cards at the bottom of each column are face down."""
    _is_dealt = False  # it comes straight from `deal`, and so needs no check

    @property
    @abstractmethod
    def is_won(self) -> bool:
        """Whether the game is over and won."""

    @abstractmethod
    def legal_moves(self) -> list[Move]:
        """Every move that the rules allow, in an order that depends on the visible cards alone."""

    @abstractmethod
    def view(self) -> Self:
        """What a player has seen: this position with `??` in place of every other card."""

    def play(self, move: str) -> Self:
        """The position after a move. Raises IllegalMoveError, with the reason, if it is illegal."""
        parsed = move if isinstance(move, Move) else Move(move)
        try:
            return self._play(parsed)
        except Refusal as refusal:
            raise IllegalMoveError(f"{parsed} is illegal: {refusal}") from None

    def __str__(self) -> str:
        """The text board, which `read_position` reads back."""
        from kabale._formats.writing import write_position

        return write_position(self)

    def _repr_svg_(self) -> str:
        from kabale._render.svg import table_svg

        return table_svg(self)

    @abstractmethod
    def _play(self, move: Move) -> Self:
        """Make the move, or raise Refusal."""

    @property
    @abstractmethod
    def _others(self) -> OtherPiles:
        """The piles besides the columns."""

    @property
    def _talon(self) -> Pile:
        """The cards that have yet to reach the tableau or a foundation, in dealing order."""
        others = self._others
        return others.waste + others.undealt

    @property
    def _cards(self) -> list[Card]:
        """The columns in turn, each from its bottom, and then the talon."""
        return [*chain(*self.tableau, self._talon)]

    @property
    def _home(self) -> tuple[int, ...]:
        """How many cards of each suit have left for a foundation, or as a finished suit."""
        traits = self.game._traits
        cards = self._cards
        if traits.goal == "foundations" or traits.keep_suits:
            return self._others.foundations
        # A suit of which no card shows has left, unless the unseen cards need it.
        absent = [suit for suit in SUITS if all(card[1] != suit for card in cards)]
        suits_short = max(len(DECK) - len(cards), 0) // KING
        gone = absent[:suits_short] if UNSEEN in cards else absent
        return tuple(KING if suit in gone else 0 for suit in SUITS)

    @property
    def _score(self) -> int:
        """The cards on the foundations or, where there are none, those of finished suits."""
        return sum(self._home)

    @property
    def _redeals_left(self) -> int | None:
        """None if there is no limit."""
        passes = self.game._traits.passes
        return None if passes is None else passes - 1 - self._others.redeals

    @property
    def _face_up(self) -> list[Pile]:
        """The part of each column that is face up."""
        return [pile[hidden:] for pile, hidden in zip(self.tableau, self.face_down, strict=True)]

    def _with_others(self, **changes: Any) -> Position:
        return self.game._position(self.tableau, self.face_down, self._others._replace(**changes))

    def _with_cards(self, exchange: Callable[[Card], Card]) -> Position:
        """The same table with each card exchanged, in the order of `_cards`."""
        piles = *self.tableau, self._others.waste, self._others.undealt
        *tableau, waste, undealt = (tuple(map(exchange, pile)) for pile in piles)
        return self._with(tableau=tuple(tableau))._with_others(waste=waste, undealt=undealt)

    @property
    def _has_unseen(self) -> bool:
        return UNSEEN in self._cards

    @property
    def _shows_unseen(self) -> bool:
        """Whether a `??` lies face up, where a player would have seen what it is."""
        return UNSEEN in self._others.waste[-1:] or any(UNSEEN in pile for pile in self._face_up)

    def _with(self, **fields: object) -> Self:
        """As `dataclasses.replace`, which is so slow that it would take half of a move's time."""
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **fields)
        if self._is_dealt:
            del vars(changed)["_is_dealt"]
        return changed

    def _without_idle_redeals(self) -> Self:
        """The same for any two positions that differ only in redeals that change nothing."""
        return self

    def _seen_tableau(self) -> tuple[Pile, ...]:
        return tuple(
            (UNSEEN,) * hidden + column[hidden:]
            for column, hidden in zip(self.tableau, self.face_down, strict=True)
        )

    def _moves_to_columns(self, others_in_hand: Iterable[Card] = ()) -> list[Move]:
        """Those of the columns' face-up cards, and then those of some cards from elsewhere."""
        targets = list(enumerate(map(self.game._takes, self.tableau)))
        return [
            TO_COLUMN[card][index]
            for pile in (*self._face_up, others_in_hand)
            for card in pile
            for index, takes in targets
            if card in takes and card not in self.tableau[index]
        ]

    def _departures(self, move: Move, after: Self) -> Iterator[tuple[Position, Pile]]:
        """Each finished suit that a move sends off, and the table just before it leaves."""
        return iter(())

    def _is_shift(self, move: Move) -> bool:
        """Whether a move takes a whole column to an empty one."""
        if move.column is None or self.tableau[move.column - 1]:
            return False
        return any(column[:1] == (move.card,) for column in self.tableau)

    def _locate(self, card: Card) -> tuple[int, int] | None:
        """The column index and the row of a face-up card, or None if the tableau lacks it."""
        for index, column in enumerate(self.tableau):
            if card in column:
                row = column.index(card)
                if row < self.face_down[index]:
                    raise Refusal(f"{card} is face down")
                return index, row
        return None


class Refusal(Exception):
    """Why a move is illegal. `Position.play` turns it into an IllegalMoveError."""


def turned_up(column: Pile, hidden: int) -> int:
    """The column's count of face-down cards, once an uncovered one has turned up."""
    return min(hidden, len(column) - 1) if column else 0


def played_out(start: Position, moves: Iterable[str]) -> list[Position]:
    """The start, and the table after each move. The error for a bad move gives its number."""
    positions = [start]
    for move in moves:
        try:
            positions.append(positions[-1].play(move))
        except InputError as error:
            raise type(error)(f"move {len(positions)}: {error}") from None
    return positions


def replay(start: Position, moves: Iterable[str]) -> Position:
    """The table after the last move."""
    return played_out(start, moves)[-1]
