"""Which compiled code covers which rules, and the one place that loads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from kabale._errors import InputError
from kabale._rules.game import Game
from kabale._rules.traits import Scope

Driver = TypeVar("Driver")


@dataclass(frozen=True)
class Method(Generic[Driver]):
    """A compiled search or player."""

    scope: Scope
    version: int
    """Raise this with any change to its node counts: a stored run resumes only on its own."""
    seconds_a_deal: float
    """A guess, good to a factor of ten."""
    driver: str
    """The class that drives it, as `load` takes it."""

    def load(self) -> type[Driver]:
        driver: type[Driver] = load(self.driver)
        return driver


def load(name: str) -> Any:
    """Import `module:name` from kabale. Only this leads to numba, which is slow to import."""
    return resolve_name(f"kabale.{name}")


def method_for(game: Game, methods: Sequence[Method[Driver]], purpose: str) -> Method[Driver]:
    """The first method that covers these rules. The error names what the nearest one lacks."""
    traits = game._traits
    nearest = min(methods, key=lambda method: len(method.scope.misfits(traits)))
    if misfits := nearest.scope.misfits(traits):
        raise InputError(f"{purpose} does not cover {game}, which has {', '.join(misfits)}")
    return nearest
