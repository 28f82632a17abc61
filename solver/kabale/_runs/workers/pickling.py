"""Send a job to another process or machine."""

import pickle
import sys
from contextlib import suppress

import cloudpickle

from kabale._errors import InputError, KabaleError
from kabale._players.user import ObjectStrategy
from kabale._players.user_files import is_library
from kabale._runs.spec import Job


def pack(job: Job) -> bytes:
    """Pickle a job. A user's function goes by value if it can: a worker may lack its module."""
    functions = [each.code for each in job.strategies if isinstance(each, ObjectStrategy)]
    names = {getattr(each, "__module__", "") for each in functions}
    names -= cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if name in sys.modules and not is_library(name)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        with suppress(Exception):
            return bytes(cloudpickle.dumps(job))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise InputError(
            f"a strategy cannot be sent to other processes ({error}): "
            "put it in a file and give it as file.py:name, or use workers=1"
        ) from error


def unpack(parcel: bytes) -> Job:
    try:
        job: Job = pickle.loads(parcel)
    except Exception as error:
        raise KabaleError(f"a worker cannot load the strategies: {error}") from error
    return job
