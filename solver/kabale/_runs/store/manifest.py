"""The file that says what a stored run is. docs/internals/stored-runs.md describes its keys."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from kabale._errors import InputError, whole_number
from kabale._outputs import MANIFEST
from kabale._players.built_in import BuiltIn
from kabale._players.findings import Findings
from kabale._players.protocol import Strategy
from kabale._players.user import UserStrategy
from kabale._players.user_files import digests
from kabale._rules.game import Game
from kabale._rules.games import GAMES
from kabale._runs.deals import deals_from_keys
from kabale._runs.spec import FINDINGS, Command, Job, Settings
from kabale._runs.store.older_runs import ABSENT_KEYS
from kabale._solving.searches import SEARCHES
from kabale._version import __version__

FORMAT = 2
PART_DEALS = 1 << 18

_COUNTS = ("stored", "verified", "proved")
_PROGRESS = ("deals", "precision", *_COUNTS, "unproved", "seconds")
_NO_IDENTITY = ("format", "kabale_version", "max_nodes", "too_alike", *_PROGRESS)


@dataclass
class Manifest:
    settings: Settings
    identity: dict[str, Any]
    """The keys that never change once a run has begun, just as they stand in the file."""
    version: str = __version__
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

    @classmethod
    def of(cls, job: Job) -> Manifest:
        settings = job.settings
        game = job.settings.game
        searches = (each for each in SEARCHES if each.scope.covers(game._traits))
        switches = {
            "score": settings.score,
            "features": settings.features,
            "without_solver": settings.kind == "compare" and settings.solver is None,
        }
        keys = {
            "command": settings.kind,
            "game": game.name,
            "rules": game.rules,
            **settings.deals.keys(),
            "seed": settings.seed,
            "strategies": [
                _described(name, strategy, game)
                for name, strategy in zip(settings.strategies, job.strategies, strict=False)
            ],
            "search_version": next((search.version for search in searches), None),
            "part_deals": PART_DEALS,
            **settings.findings.keys(),
            **{switch: True for switch, is_on in switches.items() if is_on},
        }
        return cls(settings, _identity(keys))

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        try:
            keys = json.loads(path.read_bytes())
            if whole_number("format", keys["format"], 1) <= FORMAT:
                return cls._from_keys(ABSENT_KEYS | keys)
        except (FileNotFoundError, NotADirectoryError):
            reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise InputError(f"{folder} is not a stored run: {reason}") from None
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        except KeyError as error:
            raise InputError(f"{path} is damaged: {error} is missing or unknown") from error
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{path} is damaged: {error}") from error
        raise InputError(f"{folder} has format {keys['format']}, which needs a newer kabale")

    @classmethod
    def _from_keys(cls, keys: dict[str, Any]) -> Manifest:
        names = tuple(str(each["name"]) for each in keys["strategies"])
        peeks = [bool(each["peeks"]) for each in keys["strategies"]]
        if keys["command"] not in get_args(Command) or not names:
            raise ValueError("it describes no kind of run that kabale makes")
        whole_number("part_deals", keys["part_deals"], 1, 1 << 24)
        solver = None
        if any(peeks):
            solver = peeks.index(True)
        elif keys["command"] == "compare" and "without_solver" not in keys:
            solver = len(names)
        findings = (kind.from_keys(keys) for kind in FINDINGS)
        game = GAMES[keys["game"]](**keys["rules"])
        settings = Settings(
            kind=keys["command"],
            game=game,
            deals=deals_from_keys(game, keys),
            max_nodes=keys["max_nodes"],
            seed=keys["seed"],
            score=keys.get("score", False),
            features=keys.get("features", False),
            strategies=names,
            solver=solver,
            findings=next(filter(None, findings), Findings()),
        )
        return cls(
            settings,
            _identity(keys),
            version=str(keys["kabale_version"]),
            deals=keys["deals"] and whole_number("deals", keys["deals"], 1, 2**64),
            precision=keys["precision"] and float(keys["precision"]),
            unproved={whole_number("unproved", each, 0) for each in keys["unproved"]},
            seconds=float(keys["seconds"]),
            **{key: whole_number(key, keys[key], 0, 2**64) for key in _COUNTS},
        )

    @property
    def part_deals(self) -> int:
        return int(self.identity["part_deals"])

    def to_bytes(self) -> bytes:
        keys = {"format": FORMAT, "kabale_version": self.version, **self.settings.deals.keys()}
        keys |= self.identity | {"max_nodes": self.settings.max_nodes}
        keys |= {key: getattr(self, key) for key in _PROGRESS}
        return json.dumps(keys, indent=2, default=sorted).encode() + b"\n"

    def digest(self) -> bytes:
        """Ties a part to its run. It leaves out the node limit, which a retry may raise."""
        return hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).digest()


def _identity(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key not in _NO_IDENTITY}


def _described(name: str, strategy: Strategy, game: Game) -> dict[str, Any]:
    source = strategy.source(game)
    if isinstance(strategy, BuiltIn) and strategy.name != name.partition(" #")[0]:
        source = f"{strategy.name}, {source}"  # the user's name for it does not tell which it is
    entry = {"name": name, "source": source, "peeks": strategy.peeks}
    if isinstance(strategy, UserStrategy):
        entry["files"] = digests(strategy.files)
    return entry
