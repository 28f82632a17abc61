import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from kabale._runs.store import manifest

SMALL_PARTS = """
from kabale._cli.main import main
from kabale._runs.store import folder, manifest
manifest.PART_DEALS, folder._SAVE_SECONDS, folder._MAX_TIME_SAVING = 1000, 0, 1
main()
"""


@pytest.fixture
def small_parts(monkeypatch):
    """Stored runs get a part for every 1,000 deals."""
    monkeypatch.setattr(manifest, "PART_DEALS", 1000)


@pytest.fixture
def start():
    """Start a command, with small parts, in a process group of its own as a shell would."""
    started = []

    def start(words, *more, through=(), **options):
        command = [*through, sys.executable, "-c", SMALL_PARTS, *words.split(), *map(str, more)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, start_new_session=True, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def wait_until():
    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.002)

    return wait_until
