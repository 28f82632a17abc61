"""The user's own strategy: a function in a file, in a module, or handed over in Python."""

from __future__ import annotations

import hashlib
import inspect
import sys
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import FunctionType, ModuleType

from kabale._errors import InputError
from kabale._players.built_in import BuiltIn, player_for
from kabale._players.heuristic import Heuristic
from kabale._players.protocol import Player, Strategy
from kabale._players.python_player import Chooser as Chooser
from kabale._players.python_player import PythonPlayer, describe
from kabale._players.user_files import Files, modules_behind, noting_files
from kabale._rules.game import Game
from kabale._solving.methods import load
from kabale._stopping import StopFlag

_FEWEST_GAMES_A_CALL = 512
NO_TEXT = "function"
"""The `source` of a strategy that is not given as a file, in place of the digest of its text."""


class UserStrategy(Strategy):
    holds_gil = True
    files: Files
    """As they were found when it was first loaded."""
    _digest = NO_TEXT
    _is_heuristic = False

    @abstractmethod
    def function(self) -> Chooser | Heuristic:
        """The user's function, loaded into this process."""

    def source(self, game: Game) -> str:
        table = f", players {player_for(game, 'weights').version}" if self._is_heuristic else ""
        return self._digest + table

    def seconds_a_deal(self, game: Game) -> float:
        return 3e-5 if self._is_heuristic else 5e-3

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        if not isinstance(function := self.function(), Heuristic):
            return PythonPlayer(function, game, seed, stop)
        if not callable(function.scores):
            return BuiltIn.of_weights(function.scores).player(game, max_nodes, seed, stop)
        player_for(game, "weights")  # which raises if the table lacks these rules
        bot: Player = load("_players.scoring:FunctionBot")(function.scores, game, seed, stop)
        return bot

    def _checked(self, function: Chooser | Heuristic) -> Chooser | Heuristic:
        if isinstance(function, Heuristic):
            self._is_heuristic, self.fewest_at_once = True, _FEWEST_GAMES_A_CALL
            return function
        try:
            inspect.signature(function).bind("view", "rng")
        except TypeError:
            raise InputError(
                f"the strategy {self.name} must be a function of two arguments, (view, rng), "
                "or a kabale.Heuristic"
            ) from None
        except ValueError:  # compiled functions have no signature to check
            pass
        return function


class ObjectStrategy(UserStrategy):
    def __init__(self, function: Chooser | Heuristic) -> None:
        code = function.scores if isinstance(function, Heuristic) else function
        self.code = getattr(code, "func", code)  # a partial goes by its function
        self.name = getattr(self.code, "__name__", type(self.code).__name__)
        self._function = self._checked(function)
        self.files = modules_behind([self.code, *_globals_used(self.code)])

    def function(self) -> Chooser | Heuristic:
        return self._function


class _NamedStrategy(UserStrategy):
    """A member of a module, which each worker loads for itself."""

    _function: str

    @abstractmethod
    def _module(self) -> ModuleType: ...

    def function(self) -> Chooser | Heuristic:
        with self._loading():
            module = self._module()
        return self._member(module)

    def _load_first(self, folder: Path) -> None:
        self.files = {}
        with noting_files(self.files, folder), self._loading():
            module = self._module()
        self._member(module)
        self.files |= modules_behind([module])

    def _member(self, module: ModuleType) -> Chooser | Heuristic:
        if not hasattr(module, name := self._function):
            raise InputError(f"the strategy {self.name} was not found: nothing is called {name}")
        return self._checked(getattr(module, name))

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load the strategy {self.name}: {describe(error)}") from error


class FileStrategy(_NamedStrategy):
    """It carries the file's text, so every worker runs the same code, on any machine."""

    def __init__(self, path: str, function: str) -> None:
        self.name = f"{path}:{function}"
        self._path = Path(path).expanduser().absolute()
        self._function = function
        with self._loading():
            self._text = decode_source(self._path.read_bytes())
        self._digest = hashlib.sha256(self._text.encode()).hexdigest()
        self._module_name = f"_kabale_strategy_{self._digest}"
        self._load_first(self._path.parent)
        self.files[self._path.name] = self.files.pop(self._module_name, self._path)

    def _module(self) -> ModuleType:
        name = self._module_name
        module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up
        module.__file__ = str(self._path)
        _search_too(self._path.parent)
        exec(compile(self._text, self._path, "exec", dont_inherit=True), vars(module))
        return module


class ModuleStrategy(_NamedStrategy):
    def __init__(self, module: str, function: str) -> None:
        self.name = f"{module}:{function}"
        self._module_name = module
        self._function = function
        _search_too(Path.cwd())
        self._load_first(Path.cwd())

    def _module(self) -> ModuleType:
        return import_module(self._module_name)


def files_of(strategies: Iterable[Strategy]) -> list[Path]:
    users = [each for each in strategies if isinstance(each, UserStrategy)]
    return [path for each in users for path in each.files.values()]


def _globals_used(function: object) -> list[object]:
    if not isinstance(function, FunctionType):
        return []
    return [function.__globals__.get(name) for name in function.__code__.co_names]


def _search_too(folder: Path) -> None:
    """Let imports find the modules in this folder."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
