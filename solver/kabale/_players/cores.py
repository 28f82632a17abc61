"""How many cores there are to work on."""

import os

MAX_WORKERS = 1024


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
