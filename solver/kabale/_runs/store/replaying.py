"""Before a run resumes, see that the user's strategies still play its stored deals as they did.

That shows a change whatever its cause, and needs no source text, which a notebook may lack.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np

from kabale._errors import InputError
from kabale._runs.progress import note
from kabale._runs.results.rows import OUTCOMES, Rows
from kabale._runs.spec import Job
from kabale._runs.store.folder import StoreWriter

_MIN_DEALS, _MAX_DEALS = 100, 20_000
_USUAL_SECONDS = 5
"""By a strategy's guess at its speed, which gives a function 1,000 deals."""
_MAX_SECONDS = 30


def check_play(job: Job, store: StoreWriter, play: Callable[[range], Iterator[Rows]]) -> None:
    """Raise InputError if one plays otherwise. `play` has only the user's strategies play."""
    if not job.users or not (stored := next(filter(len, store.stored_parts()), None)):
        return
    cost = min(job.strategies[index].seconds_a_deal(job.settings.game) for index in job.users)
    deals = min(len(stored), int(_USUAL_SECONDS / cost), _MAX_DEALS)
    again = _for_a_while(play(range(stored.start, stored.start + deals)))
    stored, once_more = stored.between(again.start, again.stop), None
    for index in job.users:
        if not (changed := _changed(stored, again, index, store.manifest.ended_circles_early)):
            continue
        once_more = once_more or Rows.joined(list(play(range(again.start, again.stop))))
        name, deal = job.settings.strategies[index], stored.deal_name(changed[0], job.settings)
        if not _changed(again, once_more, index):
            raise InputError(
                f"{store.folder} holds a run of the strategy {name}, whose code has changed, or "
                f"its data: it plays deal {deal} differently. "
                "Undo the change to resume the run, or choose another folder"
            )
        note(
            f"{name} does not play a deal the same way twice, so only its files show that it is "
            "unchanged. Take all chance from rng, and keep nothing from one game to the next."
        )


def _for_a_while(blocks: Iterator[Rows]) -> Rows:
    found, deadline = [], time.monotonic() + _MAX_SECONDS
    for rows in blocks:
        found.append(rows)
        if time.monotonic() > deadline and rows.stop - found[0].start >= _MIN_DEALS:
            break
    return Rows.joined(found)


def _changed(old: Rows, new: Rows, index: int, ended_circles_early: bool = False) -> list[int]:
    """The rows in which one strategy's games differ."""
    old, new = old.of(index), new.of(index)
    differs = {name: old[name] != new[name] for name in OUTCOMES if name in old.columns}
    if ended_circles_early:
        differs["nodes"] &= (old["circled"] != 1) & (new["circled"] != 1)
    rows: list[int] = np.flatnonzero(np.any(list(differs.values()), axis=0)).tolist()
    return rows
