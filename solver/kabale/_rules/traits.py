"""What a set of rules allows. Outside `games/`, code asks this, and never which game it has."""

from collections.abc import Container
from dataclasses import MISSING, dataclass, fields
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The meaning of a game's rules. A trait that a game has no use for keeps its default."""

    face_down: tuple[int, ...]
    """How many cards each column is dealt face down."""
    build: Literal["alternate", "suit"]
    """Whether columns fall in alternating colours, or within one suit."""
    lift: Literal["run", "group"]
    """What may move with a card: only cards that are built on it, or whatever lies on it."""
    spaces: Literal["kings", "any"]
    """What may go to an empty column."""
    talon: Literal["stock", "reserve"]
    """The cards left over from the deal: drawn onto a waste, or dealt once onto the columns."""
    goal: Literal["foundations", "columns"]
    """Where the suits are to end up."""

    # With a stock.
    draw: int = 0
    passes: int | None = None
    # With a reserve.
    only_when_stuck: bool = False
    # With foundations.
    worry_back: bool = False
    # With suits that are finished in the columns.
    keep_suits: bool = False

    @property
    def limits_passes(self) -> bool:
        return self.passes is not None

    @property
    def by_suit(self) -> bool:
        return self.build == "suit"

    @property
    def any_on_space(self) -> bool:
        return self.spaces == "any"

    @property
    def has_stock(self) -> bool:
        return self.talon == "stock"

    @property
    def has_foundations(self) -> bool:
        return self.goal == "foundations"


class _Anything(Container[object]):
    def __contains__(self, value: object) -> bool:
        return True


ANY = _Anything()


class Scope:
    """The rules for which a piece of code is right, as the allowed values of each trait.

    A trait that is not named must have its default. So a new trait, or a new value of one,
    never reaches an argument that was made without it.
    """

    def __init__(self, **allowed: Container[object]) -> None:
        defaults = {f.name: () if f.default is MISSING else (f.default,) for f in fields(Traits)}
        if unknown := allowed.keys() - defaults.keys():
            raise TypeError(f"there is no trait called {min(unknown)}")
        self._allowed = defaults | allowed

    def but(self, **allowed: Container[object]) -> "Scope":
        return Scope(**self._allowed | allowed)

    def covers(self, traits: Traits) -> bool:
        return not self.misfits(traits)

    def misfits(self, traits: Traits) -> list[str]:
        """The traits that lie outside, each as `name=value`."""
        values = ((name, getattr(traits, name)) for name in self._allowed)
        return [f"{name}={value}" for name, value in values if value not in self._allowed[name]]
