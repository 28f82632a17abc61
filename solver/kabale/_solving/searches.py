"""The searches, and the rules for which each is proved. Importing this loads no numba."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from kabale._errors import InputError, whole_number
from kabale._rules.game import Game
from kabale._rules.traits import ANY, Scope

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag
    from kabale._solving.shortener import Shortener
    from kabale._solving.solver import Solver

DEFAULT_MAX_NODES = 200_000_000

Driver = TypeVar("Driver")


@dataclass(frozen=True)
class Method(Generic[Driver]):
    """A compiled search or player."""

    scope: Scope
    version: int
    """Raise this with any change to its node counts: a stored run resumes only on its own."""
    seconds_a_deal: float
    """A guess, good to a factor of ten."""
    load: Callable[[], type[Driver]]
    """Imports the class that drives it, and so numba."""


def method_for(game: Game, methods: Sequence[Method[Driver]], purpose: str) -> Method[Driver]:
    """The first method that covers these rules. The error names what the nearest one lacks."""
    traits = game._traits
    nearest = min(methods, key=lambda method: len(method.scope.misfits(traits)))
    if misfits := nearest.scope.misfits(traits):
        raise InputError(f"{purpose} does not cover {game}, which has {', '.join(misfits)}")
    return nearest


KLONDIKE_RULES = Scope(
    face_down={(0, 1, 2, 3, 4, 5, 6)},
    build={"alternate"},
    lift={"run"},
    spaces={"kings"},
    talon={"stock"},
    goal={"foundations"},
    draw=ANY,
    passes=ANY,
    worry_back=ANY,
)
SCORPION_RULES = Scope(
    face_down=ANY,
    build={"suit"},
    lift={"group"},
    spaces={"kings"},
    talon={"reserve"},
    goal={"columns"},
    only_when_stuck=ANY,
    keep_suits=ANY,
)
HOUSE_KLONDIKE_RULES = KLONDIKE_RULES.narrowed(build={"alternate", "suit"}, spaces={"kings", "any"})
WASP_RULES = SCORPION_RULES.narrowed(spaces={"any"})


def _klondike() -> type[Solver]:
    from kabale._solving.klondike import KlondikeSolver

    return KlondikeSolver


def _house_klondike() -> type[Solver]:
    from kabale._solving.house_klondike import HouseKlondikeSolver

    return HouseKlondikeSolver


def _wasp() -> type[Solver]:
    from kabale._solving.wasp import WaspSolver

    return WaspSolver


def _scorpion() -> type[Solver]:
    from kabale._solving.scorpion import ScorpionSolver

    return ScorpionSolver


def _klondike_shortener() -> type[Shortener]:
    from kabale._solving.klondike_shortener import KlondikeShortener

    return KlondikeShortener


def _scorpion_shortener() -> type[Shortener]:
    from kabale._solving.scorpion_shortener import ScorpionShortener

    return ScorpionShortener


SHORTENERS = (
    Method(KLONDIKE_RULES, version=1, seconds_a_deal=0.05, load=_klondike_shortener),
    Method(SCORPION_RULES, version=1, seconds_a_deal=0.01, load=_scorpion_shortener),
)
SEARCHES = (
    Method(KLONDIKE_RULES, version=3, seconds_a_deal=1e-4, load=_klondike),
    Method(SCORPION_RULES, version=3, seconds_a_deal=1e-5, load=_scorpion),
    Method(HOUSE_KLONDIKE_RULES, version=3, seconds_a_deal=2e-4, load=_house_klondike),
    Method(WASP_RULES, version=1, seconds_a_deal=1e-4, load=_wasp),
)


def search_for(game: Game) -> Method[Solver]:
    return method_for(game, SEARCHES, "the solver")


def solver_for(
    game: Game,
    max_nodes: int = DEFAULT_MAX_NODES,
    stop: StopFlag | None = None,
    without: Collection[str] = (),
) -> Solver:
    """A compiled solver for these rules."""
    return search_for(game).load()(game, node_limit(max_nodes), stop, without)


def can_shorten(game: Game) -> bool:
    return any(method.scope.covers(game._traits) for method in SHORTENERS)


def shortening_for(game: Game) -> Method[Shortener]:
    return method_for(game, SHORTENERS, "the search for the shortest win")


def shortener_for(
    game: Game, max_nodes: int, stop: StopFlag, without: Collection[str] = ()
) -> Shortener:
    return shortening_for(game).load()(game, node_limit(max_nodes), stop, without)


def node_limit(max_nodes: int) -> int:
    return min(whole_number("max_nodes", max_nodes, 1), 2**62)
