"""The rules that a text states. They apply, unless the user has asked for others."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from kabale._errors import InputError
from kabale._formats.text import quoted
from kabale._rules.game import Game

Rules = dict[str, Any]

TITLE = re.compile(
    r"\b(klondike|scorpion|wasp)\s++\(("
    r"draw\s++([0-9]{1,9}),\s++([0-9]{1,9}|unlimited)\s++pass[^()]{1,99}+"
    r"|([0-9])x([0-9])\s++hidden,[^()]{1,99}+)\)"
)
"""What `str(game)` gives, in lower case."""
_IN_JSON = re.compile(r'"rules"\s*+:\s*+(\{[^{}]{0,999}+\})')
_IN_KPATIENCE = re.compile(r"""<kpat-game\b[^<>]{0,999}?game-type-options=["']([0-9]{1,9})""")
_ON_A_LINE = re.compile(
    r"""(?m)^[ \t"'=]*+(?:klondike[ ,:(-]++)?(draw|passes|hidden|spaces|build)(?: ?count)?"""
    r"[ \t,;:=-]*+([0-9]x[0-9]|[0-9]{1,9}|one|three|kings|any|alternate|suit|unlimited|none)\b"
)
_WORDS = {"one": 1, "three": 3, "unlimited": None, "none": None}


def with_stated_rules(game: Game, text: str, given: Container[str], of_moves: bool = False) -> Game:
    """The game under the rules that the text states. `given` names those that the user chose."""
    text, stated = text.lower(), Rules()
    statements = [*_written_by_programs(game, text), *([] if of_moves else _typed(text, given))]
    for rule, value in (each for rules in statements for each in rules.items()):
        if rule not in game._options():
            raise InputError(f"the input states {quoted(rule)}, which is no rule of {game._title}")
        if stated.setdefault(rule, value) != value:
            raise InputError(f"the input states two different rules for {rule}")
    meant = replace(game, **stated) if stated else game
    for rule in (r for r in stated if r in given and getattr(meant, r) != getattr(game, r)):
        option, value = game._options()[rule], getattr(meant, rule)
        is_usual = value == option.default
        remedy = ["leave out", option.flag] if is_usual else ["use", *option.words(value)]
        raise InputError(
            f"the input states the rules {meant}, but you asked for {game}: {' '.join(remedy)} "
            f"(in Python, {rule}={value!r}), or take the rules out of the input"
        )
    return meant


def _written_by_programs(game: Game, text: str) -> Iterator[Rules]:
    for name, words, draw, passes, columns, rows in dict.fromkeys(TITLE.findall(text)):
        if name.replace("wasp", "scorpion") != game.name:
            raise InputError(f"this is a game of {name}, not of {game.name}")
        said = re.findall(r"\w+", words)
        yield {"spaces": "any" if name == "wasp" or "space" in said else "kings"}
        if draw:
            yield {"draw": int(draw), "passes": _value(passes), "worry_back": "no" not in said}
            yield {"build": "suit" if "suit" in said else "alternate"}
        else:
            yield {"hidden": [int(columns), int(rows)], "keep_suits": "stay" in said}
            yield {"reserve": "stuck" if "stuck" in said else "anytime"}
    for rules in dict.fromkeys(_IN_JSON.findall(text)):
        try:
            yield json.loads(re.sub(r',(?=\s*+})|"([0-9]++)"', r"\1", rules))
        except (ValueError, RecursionError):
            raise InputError(f"the rules {quoted(rules)} are not valid JSON") from None
    for draw in _IN_KPATIENCE.findall(text):
        # Only at draw 1 does KPatience let a card come back from a foundation.
        yield {"draw": 1} if draw == "1" else {"draw": int(draw), "worry_back": False}


def _typed(text: str, given: Container[str]) -> Iterator[Rules]:
    """Lines such as `Draw: 1`. In a solver's replay, `Draw 4 times` is a move."""
    for rule, word in _ON_A_LINE.findall(text.partition("minimum moves")[0]):
        if rule == "passes" and word.isdigit() and rule not in given:
            raise InputError(f"'Passes: {word}' may mean --passes {word} or 'Passes used: {word}'")
        yield {rule: _value(word)}


def _value(word: str) -> Any:
    if word[0].isdigit():
        return int(word) if word.isdigit() else [int(number) for number in word.split("x")]
    return _WORDS.get(word, word)
