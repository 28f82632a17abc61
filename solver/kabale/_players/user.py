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
from types import ModuleType
from typing import TYPE_CHECKING

from kabale._errors import InputError
from kabale._players.fingerprint import fingerprint
from kabale._players.protocol import Player, Strategy
from kabale._players.python_player import Chooser as Chooser
from kabale._players.python_player import PythonPlayer, describe
from kabale._rules.game import Game

if TYPE_CHECKING:
    from kabale._engine.budget import StopFlag


class UserStrategy(Strategy):
    holds_gil = True

    @abstractmethod
    def function(self) -> Chooser:
        """The user's function, loaded into this process."""

    def seconds_a_deal(self, game: Game) -> float:
        return 5e-3

    def player(self, game: Game, max_nodes: int, seed: int, stop: StopFlag) -> Player:
        return PythonPlayer(self.function(), game, seed, stop)

    def _checked(self, function: Chooser) -> Chooser:
        try:
            inspect.signature(function).bind("view", "rng")
        except TypeError:
            raise InputError(
                f"the strategy {self.name} must be a function of two arguments, (view, rng)"
            ) from None
        except ValueError:  # compiled functions have no signature to check
            pass
        return function

    def _member(self, module: ModuleType, name: str) -> Chooser:
        if not hasattr(module, name):
            raise InputError(f"the strategy {self.name} was not found: nothing is called {name}")
        return self._checked(getattr(module, name))

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load the strategy {self.name}: {describe(error)}") from error


class ObjectStrategy(UserStrategy):
    def __init__(self, function: Chooser) -> None:
        named = getattr(function, "func", function)  # a partial goes by the name of its function
        self.name = getattr(named, "__name__", type(named).__name__)
        self._function = self._checked(function)

    def source(self, game: Game) -> str:
        return fingerprint(self._function)

    def function(self) -> Chooser:
        return self._function


class FileStrategy(UserStrategy):
    """It carries the file's text, so every worker runs the same code, on any machine."""

    def __init__(self, path: str, function: str) -> None:
        self.name = f"{path}:{function}"
        self._path = Path(path).expanduser().absolute()
        self._function = function
        with self._loading():
            self._text = decode_source(self._path.read_bytes())
        self._digest = hashlib.sha256(self._text.encode()).hexdigest()
        self.function()

    def source(self, game: Game) -> str:
        return self._digest

    def data(self) -> str:
        """A digest of what the function refers to, which the file may have read from others."""
        return fingerprint(self.function(), with_code=False)

    def function(self) -> Chooser:
        name = f"_kabale_strategy_{self._digest}"
        module = sys.modules[name] = ModuleType(name)  # dataclasses look their module up
        module.__file__ = str(self._path)
        _search_too(self._path.parent)
        with self._loading():
            exec(compile(self._text, self._path, "exec", dont_inherit=True), vars(module))
        return self._member(module, self._function)


class ModuleStrategy(UserStrategy):
    """Each worker imports the module for itself."""

    def __init__(self, module: str, function: str) -> None:
        self.name = f"{module}:{function}"
        self._module = module
        self._function = function
        _search_too(Path.cwd())
        self.function()

    def source(self, game: Game) -> str:
        return fingerprint(self.function())

    def function(self) -> Chooser:
        with self._loading():
            module = import_module(self._module)
        return self._member(module, self._function)


def code_files(strategies: Iterable[Strategy]) -> Iterator[str | Path]:
    """The files of these strategies and of every loaded module, which they may use."""
    yield from (each._path for each in strategies if isinstance(each, FileStrategy))
    for module in list(sys.modules.values()):
        if isinstance(file := inspect.getattr_static(module, "__file__", None), str):
            yield file


def _search_too(folder: Path) -> None:
    """Let imports find the modules in this folder."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
