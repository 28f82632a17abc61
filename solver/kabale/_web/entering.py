"""Copy a table that lies elsewhere, a card at a time, until it is a game that can be followed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any, NamedTuple, Self

from kabale._errors import InputError, whole_number
from kabale._rules.cards import DECK, SUIT_NAMES, SUITS, UNSEEN, Card
from kabale._rules.game import Game, OtherPiles, Pile, Position
from kabale._rules.moves import COLUMN_NAMES
from kabale._rules.openings import dealt_heights
from kabale._rules.reachable import check_reachable
from kabale._rules.showing import whereabouts
from kabale._web.earlier_boards import with_all_known
from kabale._web.played_game import PlayedGame, resized

_FACE_DOWN = "Face down"
_IN_STOCK = "Cards in the stock"
_IN_WASTE = "Cards in the waste"
_PASS = "This is pass"
_RESERVE_DEALT = "Is the reserve dealt?"

_MAX_PASS = 100  # where the rules set no limit
_MAX_CHOICES = 4


class Counter(NamedTuple):
    """Something to say of a pile besides its cards."""

    value: int | None
    """None until the player has given it."""
    min: int
    max: int
    labels: tuple[str, ...] = ()
    """For each value in turn, if there are few enough for a button each."""


@dataclass(frozen=True)
class EnteredTable:
    table: Position
    """What has been entered. It need not be a whole deck yet, nor keep to the rules."""
    pile: str = "1"
    """Where the next card goes."""
    is_fresh: bool = False
    """Whether no move has been made, so that the size of each pile is known."""
    stock_size: int | None = None
    """If it was given. The waste then has the other cards, and otherwise the stock has."""
    has_pass: bool = False
    """Whether the player has said which pass through the stock this is."""
    can_undo: bool = False
    later_board: Position | None = None
    """A board further on in this game, with all the names that the player has learned."""

    @classmethod
    def blank(cls, game: Game, is_fresh: bool) -> Self:
        face_down = game._traits.face_down
        columns = tuple((UNSEEN,) * count for count in face_down)
        talon = (UNSEEN,) * _talon_size(game)
        return cls(game._position(columns, face_down, OtherPiles(talon)), is_fresh=is_fresh)

    @classmethod
    def like(cls, game: PlayedGame) -> Self:
        """To change a table that is being followed. Cards out of sight keep their names."""
        position = game.position
        tableau = tuple(
            column[:hidden] + tuple(card for card in column[hidden:] if card is not UNSEEN)
            for column, hidden in zip(position.tableau, position.face_down, strict=True)
        )
        stock, waste, _, _ = position._others
        return cls(
            replace(position, tableau=tableau),
            stock_size=len(stock) if waste and game.is_stock_counted else None,
            has_pass=True,
            can_undo=game.can_undo,
        )

    @classmethod
    def before(cls, game: PlayedGame, is_fresh: bool) -> Self:
        """For a player who has gone back beyond the board that they entered."""
        blank = cls.blank(game.start.game, is_fresh)
        return replace(blank, can_undo=True, later_board=game.start)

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
            return self._question_of_stock
        if self.is_fresh and self.table.game._traits.has_stock:
            return f"Column {self.pile}: which card is face up?"
        pile = "Waste" if self.pile == "waste" else f"Column {self.pile}"
        return f"{pile}: the cards on view, the uncovered one last"

    @property
    def _question_of_stock(self) -> str:
        if self.lacks_pass:
            return "Stock: which pass through it is this?"
        stock = self.whole._others.undealt
        if set(stock) <= {UNSEEN}:
            return "Stock: it has all the other cards"
        order = " ".join(stock).replace(UNSEEN, "?")
        return f"Stock: it has all the other cards, in this order: {order}"

    @property
    def lacks_pass(self) -> bool:
        """Under a limit, the pass decides the game, and the cards do not show it."""
        has_choice = (self.table.game._traits.passes or 1) > 1
        is_known = self.is_fresh or self.has_pass or self.table._others.redeals > 0
        return has_choice and not is_known

    @property
    def placed(self) -> dict[Card, str]:
        """Where each card on view lies."""
        return {card: whereabouts(self.whole, card) for card in self._on_view}

    @property
    def choices(self) -> list[Card]:
        if self.pile == "stock":
            return []
        suits = self.pile if self.pile in SUITS else SUITS
        return [card for card in DECK if card.suit in suits]

    @property
    def counters(self) -> dict[str, Counter]:
        """Those of the chosen pile, by name."""
        if self.is_fresh:
            return {}
        traits = self.table.game._traits
        undealt, waste, _, _ = self.whole._others
        found = {}
        if self.pile in COLUMN_NAMES:
            hidden, _ = self._parts
            found[_FACE_DOWN] = Counter(len(hidden), 0, traits.face_down[int(self.pile) - 1])
        if self.pile in ("waste", "stock"):
            size = _talon_size(self.table.game)
            entered = len(_from_first_named(waste))
            found[_IN_STOCK] = Counter(len(undealt), 0, size - entered)
            found[_IN_WASTE] = Counter(len(waste), entered, size)
        if self.pile == "stock":
            found[_PASS] = self._counter_of_passes
        if not traits.has_stock:
            found[_RESERVE_DEALT] = Counter(0 if undealt else 1, 0, 1, ("No", "Yes"))
        return found

    @property
    def _counter_of_passes(self) -> Counter:
        last = self.table.game._traits.passes or _MAX_PASS
        number = None if self.lacks_pass else self.table._others.redeals + 1
        labels = tuple(map(str, range(1, last + 1))) if last <= _MAX_CHOICES else ()
        return Counter(number, 1, last, labels)

    @property
    def whole(self) -> Position:
        """The table, with the cards that were not entered in its stock or waste.

        A card that has been entered on view is taken from where it lay out of sight.
        """
        table = self.table
        on_view = self._on_view
        undealt, waste, home, _ = table._others
        if table.game._traits.has_stock:
            elsewhere = sum(map(len, table.tableau)) + sum(home)
            talon = min(len(DECK) - elsewhere, _talon_size(table.game))
            if self.stock_size is None:
                stock = talon - len(waste)
            else:
                stock = self.stock_size
                waste = resized(waste, talon - stock)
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
        if card not in self.choices or (card in self._on_view and self.pile not in SUITS):
            raise InputError(f"{card} has been placed already, or does not belong there")
        if self.is_fresh and self.pile not in self._short_columns:
            raise InputError(f"column {self.pile} is full: tap a card of it to change that")
        hidden, shown = self._parts
        if self.pile == "waste":  # one that was counted keeps its size
            hidden = hidden[1:]
        entry = self._with_parts(hidden, (*shown, card))
        short = entry._short_columns
        if not self.is_fresh or self.pile in short:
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
        stock = self.table._others.undealt
        named = [card for card in stock if card is not UNSEEN]
        if self.pile == "stock" and named:
            return self._with_others(undealt=_without_names(stock, named[:1]))
        hidden, shown = self._parts
        if shown:
            if self.pile == "waste" and hidden:  # one that was counted keeps its size
                hidden += (UNSEEN,)
            return self._with_parts(hidden, shown[:-1])
        index = self.piles.index(self.pile)
        if not self.is_fresh or index == 0:
            raise InputError("this pile has no card to take back")
        return self.turn_to(self.piles[index - 1]).take_back()

    def count(self, name: str, value: Any) -> Self:
        counter = self.counters.get(name)
        if not counter:
            raise InputError("there is nothing to count for that pile")
        value = whole_number("the pass" if name == _PASS else name, value, counter.min, counter.max)
        if name == _FACE_DOWN:
            hidden, shown = self._parts
            return self._with_parts((hidden + (UNSEEN,) * value)[:value], shown)
        if name == _IN_WASTE:
            waste = resized(self.table._others.waste, value)
            return replace(self._with_others(waste=waste), stock_size=None)
        if name == _IN_STOCK:
            return replace(self, stock_size=value)
        if name == _PASS:
            return replace(self._with_others(redeals=value - 1), has_pass=True)
        reserve = () if value else (UNSEEN,) * _talon_size(self.table.game)
        return self._with_others(undealt=reserve)

    def begin(self) -> Self | PlayedGame:
        """If the pass has yet to be given, it turns to the stock and asks for that."""
        start = self.whole
        piles = {f"column {n}": column for n, column in enumerate(start.tableau, start=1)}
        piles["the waste"] = start._others.waste
        for name, pile in piles.items():
            if pile[-1:] == (UNSEEN,):
                raise InputError(f"name the top card of {name}")
        if self.lacks_pass:
            if self.pile == "stock":
                raise InputError("first say which pass through the stock this is")
            return self.turn_to("stock")
        check_reachable(start)

        if self.later_board:
            start = with_all_known(start, self.later_board)
        named_at = {card: 0 for card in start._cards if card is not UNSEEN}
        game = PlayedGame(
            start, named_at=named_at, can_undo=self.can_undo, later_board=self.later_board
        )
        if "stock" not in self.piles:
            return game
        return replace(game, counted="waste" if self.stock_size is None else "stock")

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
        others = self.table._others
        if self.pile in COLUMN_NAMES:
            index = int(self.pile) - 1
            cards = self.table.tableau[index]
            hidden = self.table.face_down[index]
            return cards[:hidden], cards[hidden:]
        if self.pile == "waste":
            shown = _from_first_named(others.waste)
            return others.waste[: len(others.waste) - len(shown)], shown
        if self.pile in SUITS:
            return (), others.foundation(self.pile)
        return (), ()

    def _with_parts(self, hidden: Pile, shown: Pile) -> Self:
        if self.pile == "waste":
            return self._with_others(waste=hidden + shown)
        if self.pile in SUITS:  # a foundation goes by its top card
            heights = self.table._others.heights
            heights[self.pile] = shown[-1].rank if shown else 0
            return self._with_others(foundations=tuple(heights.values()))
        index = int(self.pile) - 1
        columns = list(self.table.tableau)
        columns[index] = hidden + shown
        face_down = list(self.table.face_down)
        face_down[index] = len(hidden)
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
