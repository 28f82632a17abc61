"""The one way to use a kernel again, and the one way to let Ctrl-C stop it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar, cast

from kabale._stopping import StopFlag

Tool = TypeVar("Tool")
Result = TypeVar("Result")

_put_back: dict[Callable[..., Any], tuple[tuple[Any, ...], Any]] = {}
"""For each maker of tools, the settings of the last one that was used, and that tool."""


class borrowed(Generic[Tool]):
    """`with borrowed(make, *settings) as tool`: making a tool takes longer than most work with it.

    So this takes the last one out if it has the same settings, and puts it back only if all went
    well. No threads share it.
    """

    def __init__(self, make: Callable[..., Tool], *settings: Any) -> None:
        self._make = make
        last = _put_back.pop(make, None)
        self._kept = last if last and last[0] == settings else (settings, make(*settings))

    def __enter__(self) -> Tool:
        return cast(Tool, self._kept[1])

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            _put_back[self._make] = self._kept


def stoppably(work: Callable[[], Result], stop: StopFlag) -> Result:
    """Run compiled work on another thread, since Ctrl-C cannot reach one that is in a kernel.

    `stop` is the flag that the work's kernels heed.
    """
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(work)
            while not wait([future], timeout=0.1).done:
                pass
        except BaseException:
            stop.set()
            raise
    return future.result()
