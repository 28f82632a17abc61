"""The searches, and the rules for which each is proved. Importing this loads no numba."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, cast

from kabale._errors import InputError, whole_number
from kabale._rules.game import Game
from kabale._rules.traits import ANY, Scope
from kabale._solving.methods import Method, load, method_for
from kabale._stopping import StopFlag

if TYPE_CHECKING:
    from kabale._solving.goals import Goal
    from kabale._solving.solver import Shortener, Solver

DEFAULT_MAX_NODES = 200_000_000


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
HOUSE_KLONDIKE_RULES = KLONDIKE_RULES.but(build={"alternate", "suit"}, spaces={"kings", "any"})
WASP_RULES = SCORPION_RULES.but(spaces={"any"})
_UNLIMITED_PASSES = KLONDIKE_RULES.but(passes={None})
_KLONDIKE = "_solving.klondike:KlondikeSolver"

SEARCHES: Sequence[Method[Solver]] = (
    Method(_UNLIMITED_PASSES.but(worry_back={True}), 3, 1e-4, _KLONDIKE),
    Method(_UNLIMITED_PASSES, 4, 2e-4, _KLONDIKE),
    Method(KLONDIKE_RULES, 5, 3e-4, _KLONDIKE),
    Method(SCORPION_RULES, 3, 1e-5, "_solving.scorpion:ScorpionSolver"),
    Method(HOUSE_KLONDIKE_RULES, 5, 2e-4, "_solving.klondike:HouseKlondikeSolver"),
    Method(WASP_RULES, 2, 5e-5, "_solving.wasp:WaspSolver"),
)
SHORTENERS: Sequence[Method[Shortener]] = (
    Method(KLONDIKE_RULES, 1, 0.05, "_solving.klondike_shortener:KlondikeShortener"),
    Method(SCORPION_RULES, 1, 0.01, "_solving.scorpion:ScorpionShortener"),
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


def shortening_for(
    game: Game, purpose: str = "the search for the shortest win"
) -> Method[Shortener]:
    return method_for(game, SHORTENERS, purpose)


def shortener_for(
    game: Game,
    max_nodes: int,
    stop: StopFlag | None,
    without: Collection[str] = (),
    goal: Goal | None = None,
) -> Shortener:
    method = shortening_for(game)
    if goal is None or goal.is_win:
        return method.load()(game, node_limit(max_nodes), stop, without)
    driver = load("_solving.goal_shortener:GoalShortener")
    return cast("Shortener", driver(game, goal, node_limit(max_nodes), stop, without))


def check_challenge(game: Game, goal: Goal | None, within: int | None) -> None:
    """Refuse rules under which a goal, or a limit on moves, cannot be settled."""
    if goal is not None and not game._traits.has_foundations:
        raise InputError(f"a goal names cards for the foundations, and {game._title} has none")
    if within is not None:
        shortening_for(game, "the search within a limit on moves")


def node_limit(max_nodes: int) -> int:
    return min(whole_number("max_nodes", max_nodes, 1), 2**62)
