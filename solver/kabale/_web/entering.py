"""Copy a table that lies elsewhere, a card at a time, until it is a game that can be followed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any, Self

from kabale._errors import InputError, whole_number
from kabale._rules.cards import DECK, SUIT_NAMES, SUITS, UNSEEN, Card
from kabale._rules.game import Game, OtherPiles, Pile, Position
from kabale._rules.moves import COLUMN_NAMES
from kabale._rules.openings import dealt_heights
from kabale._rules.reachable import check_reachable
from kabale._rules.showing import whereabouts
from kabale._web.played_game import PlayedGame, resized


@dataclass(frozen=True)
class EnteredTable:
    table: Position
    """What has been entered. It need not be a whole deck yet, nor keep to the rules."""
    pile: str
    """Where the next card goes."""
    is_fresh: bool
    """Whether no move has been made, so that the size of each pile is known."""
    stock_size: int | None = None
    """If it was given. The waste then has the other cards, and otherwise the stock has."""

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
        return (*COLUMN_NAMES, *SUITS, "waste", "stock") if has_more else COLUMN_NAMES

    @property
    def question(self) -> str:
        if self.pile in SUITS:
            return f"Foundation of {SUIT_NAMES[self.pile]}: its top card, if any"
        if self.pile == "stock":
            stock = self.whole._others.undealt
            known = f", in this order: {' '.join(stock)}" if set(stock) - {UNSEEN} else ""
            return f"Stock: it has all the other cards{known}".replace(UNSEEN, "?")
        if self.is_fresh and self.table.game._traits.has_stock:
            return f"Column {self.pile}: which card is face up?"
        pile = "Waste" if self.pile == "waste" else f"Column {self.pile}"
        return f"{pile}: the cards on view, the uncovered one last"

    @property
    def placed(self) -> dict[Card, str]:
        """Where each card on view lies."""
        return {card: whereabouts(self.whole, card) for card in self._on_view}

    @property
    def choices(self) -> list[Card]:
        suits = self.pile if self.pile in SUITS else "" if self.pile == "stock" else SUITS
        return [card for card in DECK if card.suit in suits]

    @property
    def counters(self) -> dict[str, dict[str, Any]]:
        """What there is to say besides the cards, each with its `value` from `min` to `max`."""
        game, (undealt, waste, _, redeals) = self.table.game, self.whole._others
        found, size = {}, _talon_size(game)
        if self.pile in COLUMN_NAMES:
            found["Face down"] = len(self._parts[0]), 0, game._traits.face_down[int(self.pile) - 1]
        if self.pile in ("waste", "stock"):
            found["Cards in the stock"] = len(undealt), 0, size - len(_from_first_named(waste))
            found["Cards in the waste"] = len(waste), len(_from_first_named(waste)), size
        if self.pile == "stock":
            found["Passes used"] = redeals, 0, (game._traits.passes or 100) - 1
        if not game._traits.has_stock:
            found["Is the reserve dealt?"] = not undealt, 0, 1
        keys, shown = ("value", "min", "max"), () if self.is_fresh else found.items()
        return {name: dict(zip(keys, each, strict=True)) for name, each in shown}

    @property
    def whole(self) -> Position:
        """The table, with the cards that were not entered in its stock or waste.

        A card that has been entered on view is taken from where it lay out of sight.
        """
        table, on_view, size = self.table, self._on_view, _talon_size(self.table.game)
        undealt, waste, home, _ = table._others
        if table.game._traits.has_stock:
            talon = min(len(DECK) - sum(map(len, table.tableau)) - sum(home), size)
            if self.stock_size is not None:
                waste = resized(waste, talon - self.stock_size)
            stock = talon - len(waste) if self.stock_size is None else self.stock_size
            undealt = resized(tuple(card for card in undealt if card not in on_view), stock)
        tableau = tuple(
            _without_names(column[:hidden], on_view) + column[hidden:]
            for column, hidden in zip(table.tableau, table.face_down, strict=True)
        )
        table = table._with_others(undealt=_without_names(undealt, on_view), waste=waste)
        return replace(table, tableau=tableau)

    def turn_to(self, pile: str) -> Self:
        if pile not in self.piles:
            raise InputError("there is nothing to enter for that pile")
        return replace(self, pile=pile)

    def add(self, card: Card) -> Self | PlayedGame:
        """A fresh deal goes on to the next column by itself, and begins when all are full."""
        hidden, shown = self._parts
        if card not in self.choices or (card in self._on_view and self.pile not in SUITS):
            raise InputError(f"{card} has been placed already, or does not belong there")
        if self.is_fresh and self.pile not in self._short_columns:
            raise InputError(f"column {self.pile} is full: tap a card of it to change that")
        entry = self._with_parts(hidden[self.pile == "waste" :], (*shown, card))
        if not self.is_fresh or self.pile in (short := entry._short_columns):
            return entry
        return entry.turn_to(short[0]) if short else entry.begin()

    def rename(self, wrong: Card, right: Card) -> Self:
        """If the right card lies elsewhere, the two change places."""
        on_foundations = self._on_view.difference(self.table._cards)
        if wrong not in self._on_view or {wrong, right} & {UNSEEN, *on_foundations}:
            raise InputError("a foundation is changed by tapping it, and picking its top card")
        exchange = {wrong: right, right: wrong if right in self._on_view else UNSEEN}
        return replace(self, table=self.table._with_cards(lambda card: exchange.get(card, card)))

    def take_back(self) -> Self:
        """The last card of this pile. The stock forgets the name of its next card that has one.

        A fresh deal has gone on by itself, and so goes back from a column that has no card yet.
        """
        stock, (hidden, shown) = self.table._others.undealt, self._parts
        if self.pile == "stock" and (named := [card for card in stock if card is not UNSEEN]):
            return self._with_others(undealt=_without_names(stock, named[:1]))
        if shown:  # a waste that was counted keeps its size
            return self._with_parts(hidden + hidden[: self.pile == "waste"], shown[:-1])
        if not (self.is_fresh and (index := self.piles.index(self.pile))):
            raise InputError("this pile has no card to take back")
        return self.turn_to(self.piles[index - 1]).take_back()

    def count(self, name: str, value: Any) -> Self:
        if not (counter := self.counters.get(name)):
            raise InputError("there is nothing to count for that pile")
        value = whole_number(name, value, counter["min"], counter["max"])
        if name == "Face down":
            hidden, shown = self._parts
            return self._with_parts((hidden + (UNSEEN,) * value)[:value], shown)
        if name == "Cards in the waste":
            waste = resized(self.table._others.waste, value)
            return replace(self._with_others(waste=waste), stock_size=None)
        if name == "Cards in the stock":
            return replace(self, stock_size=value)
        if name == "Passes used":
            return self._with_others(redeals=value)
        return self._with_others(undealt=() if value else (UNSEEN,) * _talon_size(self.table.game))

    def begin(self) -> PlayedGame:
        start, names = self.whole, [*(f"column {each}" for each in COLUMN_NAMES), "the waste"]
        for name, pile in zip(names, (*start.tableau, start._others.waste), strict=True):
            if pile[-1:] == (UNSEEN,):
                raise InputError(f"name the top card of {name}")
        check_reachable(start)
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
            shown = _from_first_named(waste := table._others.waste)
            return waste[: len(waste) - len(shown)], shown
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


def _from_first_named(pile: Pile) -> Pile:
    return tuple(dropwhile(lambda card: card is UNSEEN, pile))


def _without_names(pile: Pile, names: Collection[Card]) -> Pile:
    return tuple(UNSEEN if card in names else card for card in pile)


def _talon_size(game: Game) -> int:
    return len(DECK) - sum(dealt_heights(game))
