"""Which built-in player, with which settings."""

from dataclasses import dataclass
from typing import Literal

from kabale._errors import InputError, whole_number

Kind = Literal["random", "greedy", "tips", "expert", "master"]
MOST_DEPTH = 3
_MOST_NODES = 10**12


@dataclass(frozen=True)
class PlayerOptions:
    kind: Kind
    tips_off: frozenset[str] = frozenset()
    varied: bool = False
    """For `tips`: blur its preferences, so that each seed plays a deal in its own way."""
    nodes: int | None = None
    """For `expert`: about how many nodes to search for each decision; None for the default."""
    depth: int = 2
    """For `master`: how far it looks ahead."""


def read_options(kind: Kind, words: list[str]) -> PlayerOptions:
    """The settings that the words after `name:` ask for."""
    if not words:
        return PlayerOptions(kind)
    if kind == "tips" and all(word.startswith("no-") for word in words):
        return PlayerOptions(kind, tips_off=frozenset(word.removeprefix("no-") for word in words))
    if kind == "expert" and len(words) == 1 and words[0].startswith("nodes="):
        return PlayerOptions(kind, nodes=_number(kind, words[0], _MOST_NODES))
    if kind == "master" and len(words) == 1 and words[0].startswith("depth="):
        return PlayerOptions(kind, depth=_number(kind, words[0], MOST_DEPTH))
    advice = {
        "tips": "switch tips off by name, as in tips:no-reveal-first",
        "expert": "its one setting is its effort, as in expert:nodes=1e5",
        "master": "its one setting is how far it looks ahead, as in master:depth=1",
    }.get(kind, "it has none")
    raise InputError(f"{','.join(words)!r} is not an option of {kind}: {advice}")


def _number(kind: Kind, word: str, most: int) -> int:
    name, _, text = word.partition("=")
    try:
        value: object = float(text)
    except ValueError:
        value = text
    return whole_number(f"the {kind}'s {name}", value, 1, most)
