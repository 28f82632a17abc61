"""How work ends: with a verdict, or early. Importing this loads neither numba nor numpy."""

import ctypes

LOST = 0
WON = 1
UNKNOWN = 2  # the node limit was reached


class StopFlag:
    """Raised from any thread to halt, within a millisecond or so, every search that holds it."""

    def __init__(self) -> None:
        self._word = ctypes.c_int64(0)
        self.address = ctypes.addressof(self._word)

    def set(self) -> None:
        self._word.value = 1

    def is_set(self) -> bool:
        return bool(self._word.value)

    def heed(self) -> None:
        if self.is_set():
            raise Stopped


class Stopped(Exception):
    """The stop flag was raised before the work was done."""
