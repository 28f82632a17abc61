"""The file that says what a stored run is. docs/stored-runs.md describes its keys."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any

from kabale._errors import InputError, whole_number
from kabale._outputs import MANIFEST
from kabale._players.built_in import BuiltIn
from kabale._players.protocol import Strategy
from kabale._players.user import NO_TEXT, UserStrategy
from kabale._players.user_files import digests
from kabale._rules.game import Game
from kabale._rules.games import GAMES
from kabale._runs.deal_list import DealList
from kabale._runs.spec import Job, Settings
from kabale._solving.searches import SEARCHES
from kabale._version import __version__

FORMAT = 2
PART_DEALS = 1 << 18

_IDENTITY = (
    *("command", "game", "rules", "numbering", "first", "seed", "strategies"),
    *("search_version", "part_deals"),
)
_EXTRAS = ("score", "features", "own_deals", "without_solver")
"""Keys of the identity that a file has only if they are set."""


@dataclass
class Manifest:
    settings: Settings
    identity: dict[str, Any]
    """The keys that never change once a run has begun, just as they stand in the file."""
    deals: int | None = None
    """The most deals that were asked for; None if only a precision was."""
    precision: float | None = None
    stored: int = 0
    """The parts hold at least this many deals."""
    verified: int = 0
    """Every win among this many first deals has been replayed."""
    proved: int = 0
    """Every loss among this many first deals has been certified, but for those in `unproved`."""
    unproved: set[int] = field(default_factory=set)
    seconds: float = 0.0
    version: str = __version__

    @classmethod
    def of(cls, job: Job) -> Manifest:
        settings, own = job.settings, job.settings.own
        searches = (each for each in SEARCHES if each.scope.covers(settings.game._traits))
        identity = {
            "command": settings.kind,
            "game": settings.game.name,
            "rules": settings.game.rules,
            "numbering": settings.numbering,
            "first": str(settings.first),
            "seed": settings.seed,
            "strategies": [
                _described(name, strategy, settings.game)
                for name, strategy in zip(settings.strategies, job.strategies, strict=False)
            ],
            "search_version": next((search.version for search in searches), None),
            "part_deals": PART_DEALS,
        }
        extras = {
            "score": settings.score,
            "features": settings.features,
            "own_deals": own and {"name": own.name, "count": own.count, "digest": own.digest},
            "without_solver": settings.kind == "compare" and settings.solver is None,
        }
        return cls(settings, identity | {key: value for key, value in extras.items() if value})

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        try:
            data = json.loads(path.read_bytes())
            if whole_number("format", data["format"], 1) <= FORMAT:
                return cls._parse(data)
        except (FileNotFoundError, NotADirectoryError):
            reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise InputError(f"{folder} is not a stored run: {reason}") from None
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        except KeyError as error:
            raise InputError(f"{path} is damaged: {error} is missing or unknown") from error
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{path} is damaged: {error}") from error
        raise InputError(f"{folder} has format {data['format']}, which needs a newer kabale")

    @classmethod
    def _parse(cls, found: dict[str, Any]) -> Manifest:
        data = _completed(found)

        def number(key: str, low: int = 0) -> int:
            return whole_number(key, data[key], low, 2**64)

        names = tuple(str(each["name"]) for each in data["strategies"])
        peeks = [bool(each["peeks"]) for each in data["strategies"]]
        if data["command"] not in ("estimate", "compare") or not names:
            raise ValueError("it describes neither an estimate nor a comparison")
        whole_number("part_deals", data["part_deals"], 1, 1 << 24)
        alike = data["too_alike"] and range(*data["too_alike"])
        has_solver = data["command"] == "compare" and not data["without_solver"]
        settings = Settings(
            kind=data["command"],
            game=GAMES[data["game"]](**data["rules"]),
            numbering=data["numbering"],
            first=int(data["first"]),
            max_nodes=data["max_nodes"],
            seed=data["seed"],
            score=data["score"],
            features=data["features"],
            own=DealList(**data["own_deals"], too_alike=alike) if data["own_deals"] else None,
            strategies=names,
            solver=peeks.index(True) if any(peeks) else len(names) if has_solver else None,
        )
        return cls(
            settings,
            identity={key: data[key] for key in (*_IDENTITY, *(found.keys() & _EXTRAS))},
            deals=None if data["deals"] is None else number("deals", 1),
            precision=None if data["precision"] is None else float(data["precision"]),
            stored=number("stored"),
            verified=number("verified"),
            proved=number("proved"),
            unproved={whole_number("unproved", each, 0) for each in data["unproved"]},
            seconds=float(data["seconds"]),
            version=str(data["kabale_version"]),
        )

    @property
    def part_deals(self) -> int:
        return int(self.identity["part_deals"])

    def to_bytes(self) -> bytes:
        data = {
            "format": FORMAT,
            "kabale_version": self.version,
            **self.identity,
            "max_nodes": self.settings.max_nodes,
            "deals": self.deals,
            "precision": self.precision,
            "stored": self.stored,
            "verified": self.verified,
            "proved": self.proved,
            "unproved": sorted(self.unproved),
            "seconds": self.seconds,
        }
        if self.settings.own and (alike := self.settings.own.too_alike) is not None:
            data["too_alike"] = alike.start, alike.stop
        return json.dumps(data, indent=2).encode() + b"\n"

    def digest(self) -> bytes:
        """Ties a part to its run. It leaves out the node limit, which a retry may raise."""
        return hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).digest()

    @property
    def ended_circles_early(self) -> bool:
        """Whether a release began the run that ended some circling games after fewer laps."""
        return not any("files" in each for each in self.identity["strategies"])

    def obstacle(self, wanted: Manifest) -> str | None:
        """In words, what this run is that keeps it from being resumed as `wanted`."""
        old, new = self._in_words(), wanted._in_words()
        found = [f"{key} {old[key]}, not {new[key]}" for key in old if old[key] != new[key]]
        if all(old[key] == new[key] for key in ("the game and rules", "the strategy")):
            pairs = zip(self.identity["strategies"], wanted.identity["strategies"], strict=True)
            changes = [self._search_change(wanted), *starmap(_strategy_change, pairs)]
            if change := next(filter(None, changes), None):
                return change
        if not found and self.settings.own != wanted.settings.own:
            found = ["other deals, or the same on other lines, so their file or list has changed"]
        if not found:
            return None
        return (
            f"a run with other settings: it has {'; '.join(found)}. "
            "Repeat its settings to resume it, or choose another folder"
        )

    def _search_change(self, wanted: Manifest) -> str | None:
        old, new = (each.identity["search_version"] for each in (self, wanted))
        if old == new or self.settings.solver is None:
            return None
        return _of_another_release(f"search version {old}, not {new}")

    def _in_words(self) -> dict[str, Any]:
        settings = self.settings
        return {
            "the command": settings.kind,
            "the game and rules": settings.game,
            "--deals-from": "a file or list" if settings.own else "nothing",
            "--numbering": settings.numbering,
            "--first": settings.first,
            "--seed": settings.seed,
            "--score": "on" if settings.score else "off",
            "--features": "on" if settings.features else "off",
            "--no-solver": "on" if "without_solver" in self.identity else "off",
            "the strategy": " and ".join(settings.strategies),
        }


def _completed(data: dict[str, Any]) -> dict[str, Any]:
    """A manifest of any format, with every key. Format 1 is format 2 without these."""
    absent = {"proved": 0, "unproved": [], "too_alike": None}
    return dict.fromkeys(_EXTRAS, False) | absent | data


def _described(name: str, strategy: Strategy, game: Game) -> dict[str, Any]:
    source = strategy.source(game)
    if isinstance(strategy, BuiltIn) and strategy.name != name.partition(" #")[0]:
        source = f"{strategy.name}, {source}"  # the user's name for it does not tell which it is
    entry = {"name": name, "source": source, "peeks": strategy.peeks}
    if isinstance(strategy, UserStrategy):
        entry["files"] = digests(strategy.files)
    return entry


def _strategy_change(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    (old_code, old_versions), (code, versions) = _split(old["source"]), _split(new["source"])
    files = new.get("files", {})
    edited = [name for name, text in old.get("files", {}).items() if files.get(name, text) != text]
    if edited or code not in (old_code, NO_TEXT) or old["peeks"] != new["peeks"]:
        where = f" (see {', '.join(edited)})" if edited else ""
        return (
            f"a run of the strategy {new['name']}, whose code has changed, or its data{where}. "
            "Undo the change to resume the run, or choose another folder"
        )
    if old_versions != versions:
        return _of_another_release(f"{new['name']} with {old['source']}, not {new['source']}")
    return None


def _split(source: str) -> tuple[str, str]:
    """Into what the user chose or wrote, and the versions of what kabale plays it with."""
    versions = re.search(r"(^|, )(players|search) .*", source)
    return (source[: versions.start()], versions[0]) if versions else (source, "")


def _of_another_release(difference: str) -> str:
    return (
        f"a run that another release of kabale played differently: it has {difference}. "
        "It still opens, as with `kabale report`, but only that release can resume it. "
        "Choose another folder"
    )
