"""Where a run's deals come from: a range of numbers, the shuffles of a view, or the user's list.

A run asks its `Deals`, and never which kind they are. Another kind is a class with the members
of `NumberedDeals`, which `api` makes and `deals_from_keys` reads back.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._errors import InputError, whole_number
from kabale._formats.reading import read_position
from kabale._formats.table_rows import board_in_a_cell
from kabale._render.tables import counted
from kabale._rules.cards import CARD_NUMBERS, DECK, LAST_DEAL, Card
from kabale._rules.deals.numberings import NUMBERINGS
from kabale._rules.game import Game, Position
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.packing import deal, numbered_decks, pack, packer_of, unpack
from kabale._solving.samples import orders_of

ORIGINS = ("numbering", "deal", "line")
"""The columns that say where one of the user's deals came from."""
NUMBERING_NAMES = ("line", *NUMBERINGS)
"""The values of the first. A deal that was given by its cards has the number of its line."""
UNSHUFFLED = [name for name, numbering in NUMBERINGS.items() if not numbering.is_shuffled]
RECORD = np.dtype([("origin", "<u8", 3), ("start", pack([]).dtype), ("is_under_way", bool)])
"""One of the user's deals."""


class Block(NamedTuple):
    """Consecutive deals, for one worker."""

    offsets: range
    """From the run's first deal."""
    records: bytes = b""
    """A `RECORD` for each, if the worker cannot deal them itself."""
    is_check: bool = False
    """Whether only the user's strategies play, and nothing is verified."""


@dataclass(frozen=True)
class NumberedDeals:
    """Two `Deals` are equal if a number means the same deal in both, so that runs can be paired."""

    numbering: str
    first: int = field(compare=False)
    columns = ()
    """What `origins` adds to the rows."""
    kept = ()
    """The names in the rows of the columns of the user's table."""

    @classmethod
    def of(cls, name: str, first: int | None) -> NumberedDeals:
        numbering = NUMBERINGS.get(str(name).lower())
        if numbering is None:
            raise InputError(f"{name!r} is not a numbering: choose {', '.join(NUMBERINGS)}")
        first = numbering.first if first is None else first
        first = whole_number("first", first, numbering.first, numbering.last)
        if first > LAST_DEAL:
            raise InputError(f"a run's deal numbers must fit in 64 bits, and {first} does not")
        return cls(numbering.name, first)

    @property
    def count(self) -> int:
        return min(NUMBERINGS[self.numbering].last, LAST_DEAL) - self.first + 1

    @property
    def usual_count(self) -> int:
        """How many are played if the user does not say."""
        return min(10_000, self.count)

    @property
    def are_dealt_in_python(self) -> bool:
        return self.numbering != "kabale"

    def check(self, game: Game, wanted: int) -> None:
        """Raise InputError unless there are so many deals of this game."""
        self._deck(game, 0)
        if wanted > self.count:
            raise InputError(
                f"{wanted:,} deals from {self.first} go past {self.first + self.count - 1}, "
                f"the last deal number of the {self.numbering} numbering that a run can take"
            )

    def why_no_sample(self, count: int) -> str | None:
        """None if the first so many are as good as random, as every interval and test supposes."""
        if self.numbering not in UNSHUFFLED:
            return None
        return (
            f"consecutive numbers of the {self.numbering} numbering are nearly the same deal, "
            "so they say nothing about the game's win rate"
        )

    def packed(self, game: Game, block: Block) -> Array:
        """The positions that the players start from."""
        if not self.are_dealt_in_python:
            return deal(game, numbered_decks(self.first + block.offsets.start, len(block.offsets)))
        cards = [CARD_NUMBERS[card] for at in block.offsets for card in self._deck(game, at)]
        return deal(game, np.array(cards, np.uint8).reshape(-1, len(DECK)))

    def position(self, game: Game, block: Block, row: int) -> Position:
        """One of them, for the checks, and so shuffled anew by plain Python."""
        return game._lay_out(tuple(self._deck(game, block.offsets[row])))

    def origins(self, block: Block) -> dict[str, Array]:
        return {}

    def name(self, offset: int, origin: Sequence[int] = ()) -> str:
        """What to give as DEAL. `origin` has that deal's values of `columns`."""
        return NUMBERINGS[self.numbering].deal_name(self.first + offset)

    def in_words(self, count: int) -> str:
        if count < 2:
            return f"deal {self.name(0)}" if count else "no deals"
        return f"{count:,} deals ({self.name(0)} to {self.name(count - 1)})"

    def csv_columns(self) -> dict[str, str]:
        """What each line of a CSV file must add, to read back as the same deal."""
        return {} if self.numbering == "kabale" else {"numbering": self.numbering}

    def keys(self) -> dict[str, Any]:
        """What a stored run's manifest says of them."""
        return {"numbering": self.numbering, "first": str(self.first)}

    def _deck(self, game: Game, offset: int) -> list[Card]:
        return NUMBERINGS[self.numbering].deck(game.name, self.first + offset)


@dataclass(frozen=True)
class Shuffles(NumberedDeals):
    """A view's unknown cards take its `??` in the order in which they lie in a numbered deck."""

    view: Position

    @classmethod
    def of_view(cls, game: Game, view: Position, first: int) -> Shuffles:
        if view.game != game:
            raise InputError(f"the given position is of {view.game}, not of {game}")
        return cls("kabale", first, view)

    def packed(self, game: Game, block: Block) -> Array:
        decks = numbered_decks(self.first + block.offsets.start, len(block.offsets))
        return packer_of(self.view)(orders_of(self.view, decks))

    def position(self, game: Game, block: Block, row: int) -> Position:
        unknown = unseen_cards(self.view)
        return completed(
            self.view, [c for c in self._deck(game, block.offsets[row]) if c in unknown]
        )

    def name(self, offset: int, origin: Sequence[int] = ()) -> str:
        return f"shuffle {self.first + offset}"

    def in_words(self, count: int) -> str:
        cards = counted(len(unseen_cards(self.view)), "unknown card")
        return f"{counted(count, 'shuffle')} of the given position's {cards}"

    def csv_columns(self) -> dict[str, str]:
        return {"numbering": "given", "given": board_in_a_cell(str(self.view))}

    def keys(self) -> dict[str, Any]:
        return {"numbering": "given", "first": str(self.first), "given": str(self.view)}


@dataclass(frozen=True)
class OwnDeals:
    """What tells one list from another. The deals themselves come with each block."""

    source: str = field(compare=False)
    count: int
    digest: str
    too_alike: range | None = field(compare=False)
    """A run of so many deals from the first has too many repeats. None if nobody has counted."""
    kept: tuple[str, ...] = field(default=(), compare=False)
    kept_digest: str = field(default="", compare=False)

    numbering = "own"
    first = 0
    columns = ORIGINS
    are_dealt_in_python = False

    @property
    def usual_count(self) -> int:
        return self.count

    def check(self, game: Game, wanted: int) -> None:
        if not self.count:
            raise InputError(f"there are no deals in {self.source}")
        if wanted > self.count:
            raise InputError(
                f"there are only {self.count:,} deals in {self.source}, not {wanted:,}"
            )

    def why_no_sample(self, count: int) -> str | None:
        if count not in (self.too_alike or ()):
            return None
        return (
            f"too many of the deals from {self.source} are repeats, or numbers of "
            f"{' or '.join(UNSHUFFLED)}, which are nearly the same deal"
        )

    def packed(self, game: Game, block: Block) -> Array:
        return np.frombuffer(block.records, RECORD)["start"].copy().view(np.recarray)

    def position(self, game: Game, block: Block, row: int) -> Position:
        return next(unpack(game, np.frombuffer(block.records, RECORD)["start"][row : row + 1]))

    def origins(self, block: Block) -> dict[str, Array]:
        values = np.frombuffer(block.records, RECORD)["origin"].T.copy()
        return dict(zip(ORIGINS, values, strict=True))

    def name(self, offset: int, origin: Sequence[int]) -> str:
        name = NUMBERING_NAMES[origin[0]]
        number = origin[1]
        return NUMBERINGS[name].deal_name(number) if name in NUMBERINGS else f"{name} {number}"

    def in_words(self, count: int) -> str:
        return f"{counted(count, 'deal')} from {self.source}"

    def csv_columns(self) -> dict[str, str]:
        return {}

    def keys(self) -> dict[str, Any]:
        own = {"name": self.source, "count": self.count, "digest": self.digest}
        alike = None if self.too_alike is None else [self.too_alike.start, self.too_alike.stop]
        keys = {"numbering": self.numbering, "first": "0", "own_deals": own, "too_alike": alike}
        kept = {"columns": list(self.kept), "digest": self.kept_digest}
        return keys | {"kept": kept} if self.kept else keys


Deals = NumberedDeals | OwnDeals


def deals_from_keys(game: Game, keys: dict[str, Any]) -> Deals:
    if "given" in keys:
        return Shuffles.of_view(game, read_position(game, str(keys["given"])), int(keys["first"]))
    own = keys.get("own_deals")
    if own:
        alike = keys.get("too_alike")
        deals = OwnDeals(own["name"], own["count"], own["digest"], alike and range(*alike))
        kept = keys.get("kept", {"columns": [], "digest": ""})
        return replace(deals, kept=tuple(map(str, kept["columns"])), kept_digest=kept["digest"])
    return NumberedDeals.of(keys["numbering"], int(keys["first"]))
