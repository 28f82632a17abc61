import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# A job in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_if_there():
    """The folder of other solvers' verdicts and files, which is not part of the project."""
    folder = Path(os.environ.get("KABALE_SHARED", Path(__file__).parents[2] / "shared"))
    return folder if (folder / "reference").is_dir() else None


@pytest.fixture(scope="session")
def shared(shared_if_there):
    if not shared_if_there:
        pytest.skip(
            "the reference data from other solvers is absent; KABALE_SHARED names its folder"
        )
    return shared_if_there


@pytest.fixture
def run():
    """Run a kabale command in this process: run("solve klondike 42", path, input="...")."""
    from click.testing import CliRunner

    from kabale._cli.main import main

    def run(words, *more, input=None, env=None):
        arguments = [*words.split(), *map(str, more)]
        return CliRunner().invoke(main, arguments, input=input, env=env, catch_exceptions=False)

    return run


@pytest.fixture
def python():
    """Run a script in a fresh interpreter, and return the finished process."""

    def python(script, **environment):
        return subprocess.run(
            [sys.executable, "-c", script],
            env={**os.environ, **{name: str(value) for name, value in environment.items()}},
            capture_output=True,
            text=True,
            check=True,
        )

    return python
