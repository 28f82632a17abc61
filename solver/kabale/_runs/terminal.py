"""What a run says on standard error while it goes, and how it hears Ctrl-C."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Never

from tqdm import tqdm


def note(text: str) -> None:
    """Say something without tearing the bar."""
    tqdm.write(text, file=sys.stderr)


def progress_bar(done: int, total: int | None, is_shown: bool) -> tqdm[Never]:
    return tqdm(
        initial=done,
        total=total,
        unit=" deals",
        unit_scale=True,
        leave=False,
        dynamic_ncols=True,
        delay=0.5,
        miniters=0,
        mininterval=0.2 if sys.stderr.isatty() else 2,
        smoothing=0,
        disable=not is_shown,
    )


class CtrlC:
    """Lets a run stop only where its tally, its CSV file and its store are in step."""

    _is_pressed = _is_at_once = False

    @contextmanager
    def held_back(self) -> Iterator[None]:
        """The first Ctrl-C waits for `check`. A second one does not wait."""
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        is_ours = is_usual and threading.current_thread() is threading.main_thread()
        if is_ours:
            signal.signal(signal.SIGINT, self._handle)
        try:
            yield
        finally:
            if is_ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """For slow steps that leave nothing half done, such as compiling and connecting."""
        self.check()
        self._is_at_once = True
        try:
            yield
        finally:
            self._is_at_once = False

    def check(self) -> None:
        if self._is_pressed:
            raise KeyboardInterrupt

    def _handle(self, *_: object) -> None:
        is_again = self._is_pressed
        self._is_pressed = True
        if is_again or self._is_at_once:
            raise KeyboardInterrupt
