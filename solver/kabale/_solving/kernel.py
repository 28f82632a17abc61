"""What every compiled search and player is driven by."""

from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from kabale._engine.budget import Budget
from kabale._engine.compiler import Prepared, prepare
from kabale._engine.hash_table import SMALLEST_BUFFER, HashTable
from kabale._engine.memory import Buffer, Struct, parts
from kabale._engine.packed import Rules, set_rules
from kabale._engine.random import Random, shuffle_decks
from kabale._errors import KabaleError
from kabale._rules.game import Game
from kabale._stopping import StopFlag

Result = TypeVar("Result")

_GROWTH = 8


class Kernel:
    """Compiled code, and the memory that it works in. Each thread needs its own."""

    title: ClassVar[str]
    takes: ClassVar[str] = "up to a minute"
    """What to tell the user while it compiles."""
    struct: ClassVar[type[Struct]]
    """All that it keeps. It gets the rules and the stop flag wherever it has room for them."""
    buffer_words = 1 << 23
    """The size of each buffer. The system supplies a page only when it is first touched, so unused
    room costs nothing, though Windows counts all of it against memory and page file together."""

    def __init__(self, game: Game, stop: StopFlag) -> None:
        self.game = game
        self.stop = stop
        self._allocate()

    def compile(self, entry: Callable[..., Any], *arguments: Any) -> Prepared:
        """Load or compile an entry that takes the struct and these."""
        model = _model_of(cast(type, self.struct))
        return prepare(entry, model, *arguments, title=self.title, takes=self.takes)

    def call(self, entry: Callable[..., Result], *arguments: Any) -> Result:
        """Call an entry on the struct. Raises Stopped if the stop flag is set."""
        result: Result = self.compile(entry, *arguments).call(self._bytes, *arguments)
        self.stop.heed()
        return result

    def grow(self, times: int = _GROWTH) -> None:
        """Start afresh, with larger buffers."""
        self.buffer_words *= times
        self._allocate()

    def larger(self, times: int = _GROWTH) -> Self:
        """Another like this, whose larger buffers go when it does."""
        other = copy(self)
        other.grow(times)
        return other

    def _set_up(self, state: Any, /) -> None:
        """Write the settings into a new struct."""

    def _allocate(self) -> None:
        self.state: Any = cast(Any, self.struct.new())
        self._bytes = np.frombuffer(self.state, np.uint8)
        buffers = parts(self.state, Buffer)
        try:
            self._blocks = [np.empty(self.buffer_words, np.int64) for _ in buffers]
        except MemoryError:
            raise KabaleError(
                "this search ran out of memory: use fewer workers or a lower node limit"
            ) from None
        for buffer, block in zip(buffers, self._blocks, strict=True):
            buffer["address"] = block.ctypes.data
            buffer["length"] = len(block)
        if parts(self.state, HashTable):
            assert self.buffer_words >= SMALLEST_BUFFER, "a table would start beyond its buffer"
        for rules in parts(self.state, Rules):
            set_rules(rules, self.game._traits)
        for budget in parts(self.state, Budget):
            budget["stop_address"] = self.stop.address
        self._set_up(self.state)


@cache
def _model_of(struct: type[Struct]) -> Any:
    """One of its kind to find entries by. Each has its own dtype, and those are slow to compare."""
    return np.empty(1, struct.array(0).dtype)[0]


def shuffled(numbers: NDArray[np.uint64]) -> NDArray[np.uint8]:
    arguments = Random.new(), numbers.astype(np.int64), np.empty((len(numbers), 52), np.uint8)
    prepare(shuffle_decks, *arguments, title="the shuffle", takes="a few seconds").call(*arguments)
    return arguments[-1]
