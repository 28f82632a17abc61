"""Whether a stored run is the run that is asked for, so that it may go on."""

import re
import time
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from kabale._errors import InputError
from kabale._players.user import NO_TEXT
from kabale._runs.rows import Rows
from kabale._runs.spec import Job, RunOptions
from kabale._runs.store.manifest import Manifest
from kabale._runs.store.older_runs import ended_circles_early, former_digest
from kabale._runs.terminal import note
from kabale._runs.workers.pools import Workers

# For playing stored deals again.
_MIN_DEALS = 100
_MAX_DEALS = 20_000
_USUAL_SECONDS = 5  # by a strategy's guess at its speed
_MAX_SECONDS = 30


def obstacle(stored: Manifest, wanted: Manifest, options: RunOptions) -> str | None:
    """In words, what the stored run is that keeps it from being resumed as the wanted one."""
    old = _in_words(stored)
    new = _in_words(wanted)
    if all(old[key] == new[key] for key in ("the game and rules", "the strategy")):
        was, now = (each.identity.get("search_version") for each in (stored, wanted))
        if was != now and stored.settings.solver is not None:
            return _of_another_release(f"search version {was}, not {now}")
        pairs = zip(stored.identity["strategies"], wanted.identity["strategies"], strict=True)
        change = next(filter(None, starmap(_strategy_change, pairs)), None)
        if change:
            return change
    shared = [key for key in old if key in new]
    found = [f"{key} {old[key]}, not {new[key]}" for key in shared if old[key] != new[key]]
    if not found and stored.identity.get("given") != wanted.identity.get("given"):
        found = ["another position for --given"]
    elif not found and stored.settings.deals != wanted.settings.deals:
        digest = stored.identity["own_deals"]["digest"]
        if not options.spool or digest != former_digest(options.spool):
            found = ["other deals, or the same on other lines, so their file or list has changed"]
    if not found and stored.identity.get("kept") not in (None, wanted.identity.get("kept")):
        found = ["other cells beside its deals, so their table has changed"]
    if found:
        return (
            f"a run with other settings: it has {'; '.join(found)}. "
            "Repeat its settings to resume it, or choose another folder"
        )
    limit = stored.settings.max_nodes
    asked = wanted.settings.max_nodes
    if asked == limit or (asked > limit and options.retry_unknown):
        return None
    advice = "The limit can only be raised" if asked < limit else "Add --retry-unknown to raise it"
    return f"a run with --max-nodes {limit}, not {asked}. {advice}"


def _in_words(manifest: Manifest) -> dict[str, Any]:
    settings = manifest.settings
    identity = manifest.identity
    switches = {"--score": "score", "--features": "features", "--no-solver": "without_solver"}
    return {
        "the command": settings.kind,
        "the game and rules": settings.game,
        "--deals-from": "a file or list" if "own_deals" in identity else "nothing",
        **{f"--{key}": identity.get(key) for key in ("numbering", "first", "seed")},
        **settings.findings.flags(),
        **{flag: "on" if identity.get(key) else "off" for flag, key in switches.items()},
        "the strategy": " and ".join(settings.strategies),
    }


def _strategy_change(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    old_code, old_versions = _split(old["source"])
    code, versions = _split(new["source"])
    files = new.get("files", {})
    edited = [name for name, text in old.get("files", {}).items() if files.get(name, text) != text]
    if edited or code not in (old_code, NO_TEXT) or old["peeks"] != new["peeks"]:
        return _of_other_code(new["name"], f" (see {', '.join(edited)})" if edited else "")
    if old_versions != versions:
        return _of_another_release(f"{new['name']} with {old['source']}, not {new['source']}")
    return None


def _split(source: str) -> tuple[str, str]:
    """Into what the user chose or wrote, and the versions of what kabale plays it with."""
    versions = re.search(r"(^|, )(players|search) .*", source)
    return (source[: versions.start()], versions[0]) if versions else (source, "")


def _of_other_code(strategy: str, evidence: str) -> str:
    return (
        f"a run of the strategy {strategy}, whose code has changed, or its data{evidence}. "
        "Undo the change to resume the run, or choose another folder"
    )


def _of_another_release(difference: str) -> str:
    return (
        f"a run that another release of kabale played differently: it has {difference}. "
        "It still opens, as with `kabale report`, but only that release can resume it. "
        "Choose another folder"
    )


def check_play(job: Job, folder: Path, manifest: Manifest, stored: Rows, workers: Workers) -> None:
    """Raise InputError unless the user's strategies still play these stored deals as they did.

    That shows a change whatever its cause, and needs no source text, which a notebook may lack.
    """
    cost = min(job.strategies[index].seconds_a_deal(job.settings.game) for index in job.users)
    offsets = range(stored.start, stored.stop)[: min(int(_USUAL_SECONDS / cost), _MAX_DEALS)]
    again = _play_for_a_while(workers, offsets)
    once_more = None
    for index in job.users:
        changed = _changed(stored, again, index, ended_circles_early(manifest.identity))
        if not changed:
            continue
        name = job.settings.strategies[index]
        deal = again.deal_name(changed[0], job.settings.deals)
        once_more = once_more or _play_for_a_while(workers, offsets[: len(again)])
        if not _changed(again, once_more, index):
            evidence = f": it plays deal {deal} differently"
            raise InputError(f"{folder} holds {_of_other_code(name, evidence)}")
        note(
            f"{name} does not play a deal the same way twice, so only its files show that it is "
            "unchanged. Take all chance from rng, and keep nothing from one game to the next."
        )


def _play_for_a_while(workers: Workers, offsets: range) -> Rows:
    workers.start()
    found = []
    deadline = time.monotonic() + _MAX_SECONDS
    for rows in workers.play(workers.blocks(offsets, is_check=True)):
        found.append(rows)
        if time.monotonic() > deadline and rows.stop - offsets.start >= _MIN_DEALS:
            break
    return Rows.joined(found)


def _changed(old: Rows, new: Rows, index: int, circles_may_differ: bool = False) -> list[int]:
    """Among the new rows, those in which one strategy's games are not the old ones."""
    played = [name for name, values in old.columns.items() if values.ndim > 1 and name != "circled"]
    old = old.between(new.start, new.stop).of(index)
    new = new.of(index)
    differs = {name: old[name] != new[name] for name in played}
    if circles_may_differ:
        differs["nodes"] &= (old["circled"] != 1) & (new["circled"] != 1)
    return list(np.flatnonzero(np.any(list(differs.values()), axis=0)))
