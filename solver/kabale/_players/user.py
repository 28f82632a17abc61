"""The user's own strategy: a function, a heuristic or a policy; named, or handed over."""

from __future__ import annotations

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, ClassVar

from kabale._engine.table.features import Field
from kabale._errors import InputError
from kabale._players.built_in import BuiltIn, player_for
from kabale._players.options import read_weights
from kabale._players.protocol import Player, Strategy
from kabale._players.python_player import Chooser, PythonPlayer, describe
from kabale._players.user_files import Files, modules_behind, noting_files
from kabale._rules.cards import DECK
from kabale._rules.game import Game
from kabale._solving.methods import load
from kabale._stopping import StopFlag

_FEWEST_GAMES_A_CALL = 512
NO_TEXT = "function"
"""The `source` of a strategy that is not given as a file, in place of the digest of its text."""


@dataclass(frozen=True)
class Heuristic:
    """A strategy that plays the move with the highest score. Ties go by chance.

    It is offered only moves that get somewhere, so it never goes round in circles.
    docs/strategies.md lists the features of a move.
    """

    scores: Mapping[str, float] | Callable[[Any], Any]
    """A weight for each feature that counts, which runs compiled. Or a function of `f`, where
    `f[name]` is a numpy array with an entry for each move of many games. It returns an array of
    as many scores, in which `-inf` rules a move out."""

    def __post_init__(self) -> None:
        if hasattr(self.scores, "items"):
            vars(self)["scores"] = dict(read_weights("weights", self.scores.items()))
        elif not _takes(self.scores, "f"):
            raise InputError(
                'a Heuristic takes weights, such as {"reveals": 10}, or a function of one '
                f'argument, such as lambda f: 10 * f["reveals"], not {self.scores!r}'
            )


@dataclass(frozen=True)
class Policy:
    """A strategy that acts as an agent does in the environments: see docs/learning.md."""

    act: Callable[[Any, Any], Any]
    """A function of `observations` and `masks`, which have an entry for each of many games. It
    returns an array with an action for each."""

    ACTIONS: ClassVar[tuple[str, ...]] = (
        *(f"{card}-{place}" for place in ("card", "space", "F") for card in DECK),
        "turn",
    )
    """The name of each action."""
    FIELDS: ClassVar[tuple[str, ...]] = tuple(Field.__members__)
    """The names of what an observation says of each card."""

    def __post_init__(self) -> None:
        if not _takes(self.act, "observations", "masks"):
            raise InputError(
                "a Policy takes a function of two arguments, such as "
                f"lambda observations, masks: masks.argmax(axis=1), not {self.act!r}"
            )


Own = Chooser | Heuristic | Policy


class UserStrategy(Strategy):
    """One that is named as `home:member` is loaded by each worker for itself.

    A file's text goes with it, so that every worker runs the same code, on any machine.
    """

    holds_gil = True
    code: Any = None
    """The function, if it was handed over."""
    files: Files
    """As they were found when it was first loaded."""
    _digest = NO_TEXT

    def __init__(self, wanted: str | Own) -> None:
        self._wanted = wanted
        function = self._load_first(wanted) if isinstance(wanted, str) else self._take(wanted)
        self._plays_many = isinstance(function, Heuristic | Policy)
        self.fewest_at_once = _FEWEST_GAMES_A_CALL if self._plays_many else 1
        if not (self._plays_many or _takes(function, "view", "rng")):
            raise InputError(
                f"the strategy {self.name} must be a function of two arguments, (view, rng), "
                "a kabale.Heuristic or a kabale.Policy"
            )

    def source(self, game: Game) -> str:
        table = f", players {player_for(game, 'weights').version}" if self._plays_many else ""
        return self._digest + table

    def seconds_a_deal(self, game: Game) -> float:
        return 3e-5 if self._plays_many else 5e-3

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        function = self._member(self._load()) if isinstance(self._wanted, str) else self._wanted
        if not isinstance(function, Heuristic | Policy):
            return PythonPlayer(function, game, seed, stop)
        code = _code_of(function)
        if not callable(code):
            return BuiltIn.of_weights(code).player(game, max_nodes, seed, stop)
        player_for(game, "weights")  # which raises if the table lacks these rules
        kind = "PolicyBot" if isinstance(function, Policy) else "HeuristicBot"
        bot: Player = load(f"_players.many_games:{kind}")(code, game, seed, stop)
        return bot

    def _take(self, function: Own) -> Own:
        code = _code_of(function)
        self.code = code = getattr(code, "func", code)  # a partial goes by its function
        self.name = getattr(code, "__name__", type(code).__name__)
        names = code.__code__.co_names if isinstance(code, FunctionType) else ()
        self.files = modules_behind([code, *(code.__globals__.get(name) for name in names)])
        return function

    def _load_first(self, name: str) -> Any:
        self.name = name
        self.files = {}
        home = name.rpartition(":")[0]
        path = Path(home).expanduser().absolute() if home.lower().endswith(".py") else None
        self._module: Callable[[], ModuleType] = partial(import_module, home)
        if path:
            with self._loading():
                text = decode_source(path.read_bytes())
            self._digest = hashlib.sha256(text.encode()).hexdigest()
            self._module = partial(_run_file, path, text, f"_kabale_strategy_{self._digest}")
        else:
            _search_too(Path.cwd())
        with noting_files(self.files, path.parent if path else Path.cwd()):
            module = self._load()
        self.files |= modules_behind([module])
        if path:
            self.files[path.name] = self.files.pop(module.__name__, path)
        return self._member(module)

    def _load(self) -> ModuleType:
        with self._loading():
            return self._module()

    def _member(self, module: ModuleType) -> Any:
        name = self.name.rpartition(":")[2]
        if not hasattr(module, name):
            raise InputError(f"the strategy {self.name} was not found: nothing is called {name}")
        return getattr(module, name)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load the strategy {self.name}: {describe(error)}") from error


def _code_of(own: Own) -> Any:
    if isinstance(own, Heuristic):
        return own.scores
    return own.act if isinstance(own, Policy) else own


def files_of(strategies: Iterable[Strategy]) -> list[Path]:
    users = [each for each in strategies if isinstance(each, UserStrategy)]
    return [path for each in users for path in each.files.values()]


def _takes(function: Any, *arguments: str) -> bool:
    try:
        with suppress(ValueError):  # compiled functions have no signature to check
            inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def _run_file(path: Path, text: str, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up
    module.__file__ = str(path)
    _search_too(path.parent)
    exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    return module


def _search_too(folder: Path) -> None:
    """Let imports find the modules in this folder."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
