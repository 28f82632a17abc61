"""What the runs of earlier releases lack, or say in another way."""

import hashlib
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np

from kabale._runs.deals import NUMBERING_NAMES, RECORD, UNSHUFFLED
from kabale._runs.own_deals import AT_ONCE, Spool, repeat_keys, too_alike
from kabale._runs.rows import Rows

ABSENT_KEYS: dict[str, Any] = {"proved": 0, "unproved": []}
"""Format 1 is format 2 without these."""


def ended_circles_early(identity: dict[str, Any]) -> bool:
    """Whether a release began the run that ended some circling games after fewer laps."""
    return not any("files" in each for each in identity["strategies"])


def too_alike_by_number(parts: Iterable[Rows]) -> range:
    """If the manifest does not say which of the user's deals repeat, their numbers must."""
    unshuffled = [NUMBERING_NAMES.index(name) for name in UNSHUFFLED]
    names = (np.column_stack([rows["numbering"], rows["deal"]]) for rows in parts)
    return too_alike([repeat_keys(each, np.isin(each[:, 0], unshuffled)) for each in names])


def former_digest(spool: Spool) -> str:
    """That of the user's deals in release 0.1.0, which took games under way as numpy printed."""
    digest = hashlib.sha256()
    for start in count(0, AT_ONCE):
        records = np.frombuffer(spool.read(range(start, start + AT_ONCE)), RECORD)
        if not len(records):
            break
        tables = [table[:6] for table in records["start"][records["is_under_way"]].tolist()]
        with np.printoptions(linewidth=75, threshold=1000, sign="-", formatter=None, legacy=False):
            digest.update(repr(tables).encode() if tables else b"")
        digest.update(records["origin"].tobytes() + records["start"]["cards"].tobytes())
    return digest.hexdigest()
