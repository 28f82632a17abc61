"""Which built-in player, with which settings."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

from kabale._engine.table.features import FEATURES
from kabale._errors import InputError, whole_number

Kind = Literal["random", "greedy", "tips", "coach", "expert", "master", "weights"]
Weights = tuple[tuple[str, float], ...]
MAX_DEPTH = 3
_MAX_SIGHT = 52
_MAX_NODES = 10**12
_HEAVIEST = {"tips": 1000, "coach": 1000, "weights": 10**12}


@dataclass(frozen=True)
class PlayerOptions:
    kind: Kind
    weights: Weights = ()
    """For `tips`, those tips that do not count once. For `weights`, the features that count.
    For `coach`, the rules whose points are changed."""
    varied: bool = False
    """For `tips`: blur its preferences, so that each seed plays a deal in its own way."""
    nodes: int | None = None
    """For `expert`: about how many nodes to search for each decision; None for the default."""
    depth: int = 2
    """For `master`: how hard it thinks."""
    sees: int | None = None
    """For `coach`: the most moves of a way that it finds. It then finishes without a search."""


def read_options(kind: Kind, words: list[str]) -> PlayerOptions:
    """The settings that the words after `name:` ask for."""
    if kind == "weights" and not words:
        raise InputError("give each feature its weight, as in weights:reveals=10,to_foundation=1")
    if not words:
        return PlayerOptions(kind)
    pairs = [(word[3:], "0") if word.startswith("no-") else word.split("=", 1) for word in words]
    if kind == "coach" and all(len(pair) == 2 for pair in pairs):
        weights = dict(read_weights(kind, pairs))
        sight = weights.pop("sees", None)
        sees = None if sight is None else whole_number("the coach's sees", sight, 1, _MAX_SIGHT)
        return PlayerOptions(kind, tuple(weights.items()), sees=sees)
    if kind in _HEAVIEST and all(len(pair) == 2 for pair in pairs):
        return PlayerOptions(kind, read_weights(kind, pairs))
    if kind == "expert" and len(words) == 1 and words[0].startswith("nodes="):
        return PlayerOptions(kind, nodes=_whole(kind, words[0], _MAX_NODES))
    if kind == "master" and len(words) == 1 and words[0].startswith("depth="):
        return PlayerOptions(kind, depth=_whole(kind, words[0], MAX_DEPTH))
    advice = {
        "tips": "switch tips off by name or reweight them, as in tips:no-reveal-first,king-ready=2",
        "coach": "limit its sight or change a rule's points, as in coach:sees=3,no-twins,depth=1",
        "weights": "write each as in reveals=0.5, with no spaces and a point for decimals",
        "expert": "its one setting is its effort, as in expert:nodes=1e5",
        "master": "its one setting is how far it looks ahead, as in master:depth=1",
    }.get(kind, "it has none")
    raise InputError(f"{','.join(words)!r} is not an option of {kind}: {advice}")


def read_weights(kind: Kind, pairs: Iterable[Any]) -> Weights:
    found: dict[str, float] = {}
    most = _HEAVIEST[kind]
    for given, value in pairs:
        name = feature_name(given) if kind == "weights" else given.replace("_", "-")
        weight = math.nan
        with suppress(TypeError, ValueError, OverflowError):
            weight = float(value)
        if not abs(weight) <= most:
            raise InputError(
                f"the weight of {name} must be a number from {-most:,} to {most:,}, not {value!r}"
            )
        if found.setdefault(name, weight) != weight:
            raise InputError(f"{name} is given more than once, with different weights")
    if found.get("save-reserve", 0) not in (0, 1):
        raise InputError("save-reserve adds to no score, so it can only be switched off")
    return tuple(sorted(found.items()))


def feature_name(given: Any) -> str:
    name = str(given).replace("-", "_")
    if name not in FEATURES:
        nearest = "".join(f" (is it {each}?)" for each in get_close_matches(name, FEATURES, 1))
        raise InputError(f"{given!r} is not a feature{nearest}: they are {', '.join(FEATURES)}")
    return name


def _whole(kind: Kind, word: str, most: int) -> int:
    name, _, text = word.partition("=")
    try:
        value: object = float(text)
    except ValueError:
        value = text
    return whole_number(f"the {kind}'s {name}", value, 1, most)
