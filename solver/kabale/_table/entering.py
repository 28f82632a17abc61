"""Copy a table that lies elsewhere, a card at a time, until it is a game that can be followed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple, Self

from kabale._errors import InputError, whole_number
from kabale._rules.cards import DECK, KING, SUITS, UNSEEN, Card
from kabale._rules.game import Game, OtherPiles, Pile, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights
from kabale._rules.reachable import check_reachable
from kabale._table.played_game import PlayedGame

_COLUMNS = tuple(str(number) for number in range(1, COLUMNS + 1))


class PileCount(NamedTuple):
    """What there is to say about a pile, besides its cards."""

    label: str
    value: int
    maximum: int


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
        return cls(game._position(columns, face_down, OtherPiles(talon)), _COLUMNS[0], is_fresh)

    @classmethod
    def like(cls, position: Position) -> Self:
        """To change a table that is being followed. Cards out of sight keep their names."""
        tableau = tuple(
            column[:hidden] + tuple(card for card in column[hidden:] if card is not UNSEEN)
            for column, hidden in zip(position.tableau, position.face_down, strict=True)
        )
        return cls(replace(position, tableau=tableau), _COLUMNS[0], is_fresh=False)

    @property
    def piles(self) -> tuple[str, ...]:
        """Those that can be entered. The rest follows from them."""
        has_more = self.table.game._traits.talon == "stock" and not self.is_fresh
        return (*_COLUMNS, "waste", *SUITS, "stock") if has_more else _COLUMNS

    @property
    def free_cards(self) -> list[Card]:
        if self.pile == "stock":
            return []
        on_view = self._on_view
        free = [card for card in DECK if card not in on_view]
        return [card for card in free if self.pile not in SUITS or card.suit == self.pile]

    @property
    def counter(self) -> PileCount | None:
        traits, others = self.table.game._traits, self.table._others
        if self.is_fresh or self.pile in SUITS:
            return None
        if self.pile == "stock":
            return PileCount("Passes used", others.redeals, (traits.passes or 100) - 1)
        hidden = self._hidden
        if self.pile == "waste":
            return PileCount("Unseen, at the bottom", hidden, _talon_size(self.table.game) - 1)
        return PileCount("Face down", hidden, traits.face_down[_COLUMNS.index(self.pile)])

    def turn_to(self, pile: str) -> Self:
        if pile not in self.piles:
            raise InputError("there is nothing to enter for that pile")
        return replace(self, pile=pile)

    def add(self, card: Card) -> Self | PlayedGame:
        """A fresh deal goes on to the next column by itself, and begins when all are full."""
        if card not in self.free_cards:
            raise InputError(f"{card} has been placed already, or does not belong there")
        if self.pile in SUITS:
            return self._with_height(card.rank)
        if not self.is_fresh:
            return self._with_cards((*self._cards, card), self._hidden)
        if self.pile not in self._short_columns:
            raise InputError(f"column {self.pile} is full: take a card back first")
        entry = self._with_cards((*self._cards, card), self._hidden)
        if not (short := entry._short_columns):
            return entry.begin()
        return entry if self.pile in short else entry.turn_to(short[0])

    def take_back(self) -> Self:
        """The last card of this pile or, if it has none on view, of an earlier one.

        The stock forgets the name of its next card that has one.
        """
        if self.pile in SUITS and (height := self._foundations[self.pile]):
            return self._with_height(height - 1)
        stock = self.table._others.undealt
        if self.pile == "stock" and (named := [card for card in stock if card is not UNSEEN]):
            return self._with_others(undealt=_without_names(stock, named[:1]))
        if self._cards[self._hidden :]:
            return self._with_cards(self._cards[:-1], self._hidden)
        index = self.piles.index(self.pile)
        return self.turn_to(self.piles[index - 1]).take_back() if index else self

    def count(self, by: int) -> Self:
        if not (counter := self.counter):
            raise InputError("there is nothing to count for that pile")
        value = whole_number("the count", counter.value + by, 0, counter.maximum)
        if self.pile == "stock":
            return self._with_others(redeals=value)
        hidden = self._cards[: counter.value] + (UNSEEN,) * value
        return self._with_cards(hidden[:value] + self._cards[counter.value :], value)

    def begin(self) -> PlayedGame:
        """A card that has been entered on view is taken from where it lay out of sight."""
        on_view = self._on_view
        tableau = tuple(
            _without_names(column[:hidden], on_view) + column[hidden:]
            for column, hidden in zip(self.table.tableau, self.table.face_down, strict=True)
        )
        start = replace(self._with_others(undealt=self._undealt).table, tableau=tableau)
        check_reachable(start)
        return PlayedGame(start, named_at={card: 0 for card in start._cards if card is not UNSEEN})

    @property
    def _undealt(self) -> Pile:
        """The cards that were not entered are the stock, or the reserve and finished suits."""
        table, undealt, on_view = self.table, self.table._others.undealt, self._on_view
        entered = len(table._cards) - len(undealt) + sum(self._foundations.values())
        rest, size = max(len(DECK) - entered, 0), _talon_size(table.game)
        if table.game._traits.talon == "stock":
            return resized(tuple(card for card in undealt if card not in on_view), rest)
        return resized(_without_names(undealt, on_view), size) if rest % KING >= size else ()

    @property
    def _on_view(self) -> set[Card]:
        """The cards that lie face up, or on the foundations."""
        piles, home = (*self.table._seen_tableau(), self.table._others.waste), self._foundations
        gone_up = {card for card in DECK if card.rank <= home[card.suit]}
        return gone_up.union(*piles) - {UNSEEN}

    @property
    def _hidden(self) -> int:
        """How many cards at the bottom of this pile are face down or, in the waste, unseen."""
        if self.pile in _COLUMNS:
            return self.table.face_down[_COLUMNS.index(self.pile)]
        return len(list(takewhile(lambda card: card is UNSEEN, self._cards)))

    @property
    def _foundations(self) -> dict[str, int]:
        return dict(zip(SUITS, self.table._others.foundations, strict=True))

    @property
    def _short_columns(self) -> list[str]:
        sizes = zip(_COLUMNS, self.table.tableau, dealt_heights(self.table.game), strict=True)
        return [pile for pile, cards, height in sizes if len(cards) < height]

    @property
    def _cards(self) -> Pile:
        piles = dict(zip(_COLUMNS, self.table.tableau, strict=True), waste=self.table._others.waste)
        return piles.get(self.pile, ())

    def _with_cards(self, cards: Pile, hidden: int) -> Self:
        if self.pile == "waste":
            return self._with_others(waste=cards)
        columns, face_down = list(self.table.tableau), list(self.table.face_down)
        index = _COLUMNS.index(self.pile)
        columns[index], face_down[index] = cards, hidden
        table = replace(self.table, tableau=tuple(columns), face_down=tuple(face_down))
        return replace(self, table=table)

    def _with_height(self, rank: int) -> Self:
        heights = self._foundations | {self.pile: rank}
        return self._with_others(foundations=tuple(heights.values()))

    def _with_others(self, **changes: Any) -> Self:
        table, others = self.table, self.table._others._replace(**changes)
        return replace(self, table=table.game._position(table.tableau, table.face_down, others))


def resized(pile: Pile, size: int) -> Pile:
    """The pile with `??` put before it, or with its first `??` taken out. No named card goes."""
    cards = [UNSEEN] * (size - len(pile)) + list(pile)
    while len(cards) > size and UNSEEN in cards:
        cards.remove(UNSEEN)
    return tuple(cards)


def _without_names(pile: Pile, names: Collection[Card]) -> Pile:
    return tuple(UNSEEN if card in names else card for card in pile)


def _talon_size(game: Game) -> int:
    return len(DECK) - sum(dealt_heights(game))
