"""Copy a table that lies elsewhere, a card at a time, until it is a game that can be followed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Self

from kabale._errors import InputError, whole_number
from kabale._rules.cards import DECK, KING, SUIT_NAMES, SUITS, UNSEEN, Card
from kabale._rules.game import Game, OtherPiles, Pile, Position
from kabale._rules.moves import COLUMN_NAMES
from kabale._rules.openings import dealt_heights
from kabale._rules.reachable import check_reachable
from kabale._table.played_game import PlayedGame, resized


@dataclass(frozen=True)
class EnteredTable:
    table: Position
    """What has been entered. It need not be a whole deck yet, nor keep to the rules."""
    pile: str
    """Where the next card goes."""
    is_fresh: bool
    """Whether no move has been made, so that the size of each pile is known."""

    @classmethod
    def blank(cls, game: Game, is_fresh: bool) -> Self:
        face_down, talon = game._traits.face_down, (UNSEEN,) * _talon_size(game)
        columns = tuple((UNSEEN,) * count for count in face_down)
        return cls(game._position(columns, face_down, OtherPiles(talon)), "1", is_fresh)

    @classmethod
    def like(cls, position: Position) -> Self:
        """To change a table that is being followed. Cards out of sight keep their names."""
        tableau = tuple(
            column[:hidden] + tuple(card for card in column[hidden:] if card is not UNSEEN)
            for column, hidden in zip(position.tableau, position.face_down, strict=True)
        )
        return cls(replace(position, tableau=tableau), "1", is_fresh=False)

    @property
    def piles(self) -> tuple[str, ...]:
        """Those that can be entered. The rest follows from them."""
        has_more = self.table.game._traits.has_stock and not self.is_fresh
        return (*COLUMN_NAMES, "waste", *SUITS, "stock") if has_more else COLUMN_NAMES

    @property
    def question(self) -> str:
        if self.pile in SUITS:
            return f"Foundation of {SUIT_NAMES[self.pile]}: its top card, if any"
        if self.pile == "stock":
            stock = self.table._others.undealt
            known = f", in this order: {' '.join(stock)}" if set(stock) - {UNSEEN} else ""
            return f"Stock: it has all the other cards{known}".replace(UNSEEN, "?")
        if self.is_fresh and self.table.game._traits.has_stock:
            return f"Column {self.pile}: which card is face up?"
        pile = "Waste" if self.pile == "waste" else f"Column {self.pile}"
        return f"{pile}: the cards on view, the uncovered one last"

    @property
    def free_cards(self) -> list[Card]:
        on_view, suits = self._on_view, self.pile if self.pile in SUITS else SUITS
        free = [card for card in DECK if card not in on_view and card.suit in suits]
        return [] if self.pile == "stock" else free

    @property
    def counter(self) -> dict[str, Any] | None:
        """What there is to say about the pile, besides its cards."""
        game, value = self.table.game, len(self._parts[0])
        if self.is_fresh or self.pile in SUITS:
            return None
        if self.pile == "stock":
            label, maximum = "Passes used", (game._traits.passes or 100) - 1
            value = self.table._others.redeals
        elif self.pile == "waste":
            label, maximum = "Unseen, at the bottom", _talon_size(game) - 1
        else:
            label, maximum = "Face down", game._traits.face_down[int(self.pile) - 1]
        return {"label": label, "value": value, "maximum": maximum}

    def turn_to(self, pile: str) -> Self:
        if pile not in self.piles:
            raise InputError("there is nothing to enter for that pile")
        return replace(self, pile=pile)

    def add(self, card: Card) -> Self | PlayedGame:
        """A fresh deal goes on to the next column by itself, and begins when all are full."""
        if card not in self.free_cards:
            raise InputError(f"{card} has been placed already, or does not belong there")
        if self.is_fresh and self.pile not in self._short_columns:
            raise InputError(f"column {self.pile} is full: take a card back first")
        hidden, shown = self._parts
        entry = self._with_parts(hidden, (*shown, card))
        if not self.is_fresh or self.pile in (short := entry._short_columns):
            return entry
        return entry.turn_to(short[0]) if short else entry.begin()

    def take_back(self) -> Self:
        """The last card of this pile or, if it has none on view, of an earlier one.

        The stock forgets the name of its next card that has one.
        """
        stock, (hidden, shown) = self.table._others.undealt, self._parts
        if self.pile == "stock" and (named := [card for card in stock if card is not UNSEEN]):
            return self._with_others(undealt=_without_names(stock, named[:1]))
        if shown:
            return self._with_parts(hidden, shown[:-1])
        index = self.piles.index(self.pile)
        return self.turn_to(self.piles[index - 1]).take_back() if index else self

    def count(self, by: int) -> Self:
        if not (counter := self.counter):
            raise InputError("there is nothing to count for that pile")
        value = whole_number("the count", counter["value"] + by, 0, counter["maximum"])
        if self.pile == "stock":
            return self._with_others(redeals=value)
        hidden, shown = self._parts
        return self._with_parts((hidden + (UNSEEN,) * value)[:value], shown)

    def begin(self) -> PlayedGame:
        """A card that has been entered on view is taken from where it lay out of sight.

        The cards that were not entered are the stock, or the reserve and finished suits.
        """
        table, undealt, on_view = self.table, self.table._others.undealt, self._on_view
        entered = len(table._cards) - len(undealt) + sum(table._others.foundations)
        rest, size = max(len(DECK) - entered, 0), _talon_size(table.game)
        if table.game._traits.has_stock:
            undealt = resized(tuple(card for card in undealt if card not in on_view), rest)
        else:
            undealt = resized(_without_names(undealt, on_view), size) if rest % KING >= size else ()
        tableau = tuple(
            _without_names(column[:hidden], on_view) + column[hidden:]
            for column, hidden in zip(table.tableau, table.face_down, strict=True)
        )
        check_reachable(start := replace(table._with_others(undealt=undealt), tableau=tableau))
        return PlayedGame(start, named_at={card: 0 for card in start._cards if card is not UNSEEN})

    @property
    def _on_view(self) -> set[Card]:
        others = self.table._others
        foundations = map(others.foundation, SUITS)
        return set(others.waste).union(*self.table._face_up, *foundations) - {UNSEEN}

    @property
    def _short_columns(self) -> list[str]:
        sizes = zip(COLUMN_NAMES, self.table.tableau, dealt_heights(self.table.game), strict=True)
        return [pile for pile, cards, height in sizes if len(cards) < height]

    @property
    def _parts(self) -> tuple[Pile, Pile]:
        """The cards of this pile that are face down or, in the waste, unseen, and those on them."""
        table = self.table
        if self.pile in COLUMN_NAMES:
            cards, hidden = table.tableau[int(self.pile) - 1], table.face_down[int(self.pile) - 1]
            return cards[:hidden], cards[hidden:]
        if self.pile == "waste":
            unseen = tuple(takewhile(lambda card: card is UNSEEN, table._others.waste))
            return unseen, table._others.waste[len(unseen) :]
        return (), table._others.foundation(self.pile) if self.pile in SUITS else ()

    def _with_parts(self, hidden: Pile, shown: Pile) -> Self:
        if self.pile == "waste":
            return self._with_others(waste=hidden + shown)
        if self.pile in SUITS:  # a foundation goes by its top card
            heights = self.table._others.heights | {self.pile: shown[-1].rank if shown else 0}
            return self._with_others(foundations=tuple(heights.values()))
        columns, face_down = list(self.table.tableau), list(self.table.face_down)
        columns[int(self.pile) - 1], face_down[int(self.pile) - 1] = hidden + shown, len(hidden)
        table = replace(self.table, tableau=tuple(columns), face_down=tuple(face_down))
        return replace(self, table=table)

    def _with_others(self, **changes: Any) -> Self:
        return replace(self, table=self.table._with_others(**changes))


def _without_names(pile: Pile, names: Collection[Card]) -> Pile:
    return tuple(UNSEEN if card in names else card for card in pile)


def _talon_size(game: Game) -> int:
    return len(DECK) - sum(dealt_heights(game))
