"""The rules that a text states. They apply, unless the user has asked for others."""

import json
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import Any

from kabale._errors import InputError
from kabale._formats.labels import REPORT, is_remark, label_of
from kabale._formats.text import Line, quoted, without_comments
from kabale._formats.typed_rules import MAY_SPEAK, UNCLEAR, Statement, statements_in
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
_IN_PATIENCEPILOT = re.compile(r"\bredeals=(none|[0-9]{1,9})(?= redeals_used=)")
_MARKUP = re.compile(r"\s*+(?:\{|<\?xml|<kpat)")
_NAMES_THE_GAME = re.compile(r"\b(?:klondike|scorpion|wasp|solitaire|patience)\b")
_SETTING = re.compile(r"\W*+[a-z _]{4,12}[:=]\W*+\w++\W*+$")
_PASSES_SO_FAR = re.compile(r"\b(?:pass|redeals)\b(?=\W{0,40}+[0-9])")
_LIMIT_OR_USED = re.compile(r"passes\W*+[0-9]++")
_MAX_CHARACTERS = 100_000
"""Of the lines that may speak of a rule."""


def with_stated_rules(game: Game, text: str, given: Container[str], of_moves: bool = False) -> Game:
    """The game under the rules that the text states. `given` names those that the user chose."""
    text = text.lower()
    by_programs = [
        Statement(rule, value, words="")
        for rules in _written_by_programs(game, text)
        for rule, value in rules.items()
    ]
    return under(game, [*by_programs, *_typed(text, of_moves)], given)


def under(game: Game, statements: list[Statement], given: Container[str]) -> Game:
    """The game under these rules. None may contradict another, or one that is `given`."""
    stated = _agreed(game, [each for each in statements if each.value is not UNCLEAR], given)
    meant = replace(game, **stated) if stated else game
    for rule in stated:
        if rule in given and getattr(meant, rule) != getattr(game, rule):
            raise _contradiction(game, meant, rule)
    open_rules = game._options().keys() - stated.keys() - game._unusual_rules.keys()
    for rule, value, words in statements:
        if value is UNCLEAR and rule in open_rules:
            raise InputError(
                f"{quoted(words)} seems to speak of a rule, but does not state it: use "
                f"{game._options()[rule].flag}, or for the usual rule take those words out"
            )
    return meant


def _agreed(game: Game, statements: list[Statement], given: Container[str]) -> Rules:
    stated = Rules()
    for rule, value, words in statements:
        if words == "wasp" and game.name != "scorpion":
            raise InputError(f"this is a game of wasp, not of {game.name}")
        if rule not in game._options():
            raise InputError(f"the input states {quoted(rule)}, which is no rule of {game._title}")
        if _LIMIT_OR_USED.fullmatch(words) and rule not in given:
            raise InputError(
                f"'Passes: {value}' may mean --passes {value} or 'Passes used: {value}'"
            )
        if stated.setdefault(rule, value) != value:
            raise InputError(f"the input states two different rules for {rule}")
    return stated


def _contradiction(game: Game, meant: Game, rule: str) -> InputError:
    option = game._options()[rule]
    value = getattr(meant, rule)
    is_usual = value == option.default
    remedy = ["leave out", option.flag] if is_usual else ["use", *option.words(value)]
    return InputError(
        f"the input states the rules {meant}, but you asked for {game}: {' '.join(remedy)} "
        f"(in Python, {rule}={value!r}), or take the rules out of the input"
    )


def _written_by_programs(game: Game, text: str) -> Iterator[Rules]:
    for name, words, draw, passes, columns, rows in dict.fromkeys(TITLE.findall(text)):
        if name.replace("wasp", "scorpion") != game.name:
            raise InputError(f"this is a game of {name}, not of {game.name}")
        said = re.findall(r"\w+", words)
        yield {"spaces": "any" if name == "wasp" or "space" in said else "kings"}
        if draw:
            yield {"draw": int(draw), "worry_back": "no" not in said}
            yield {"passes": None if passes == "unlimited" else int(passes)}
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
    for redeals in _IN_PATIENCEPILOT.findall(text):
        yield {"passes": None if redeals == "none" else int(redeals) + 1}


def _typed(text: str, of_moves: bool) -> Iterator[Statement]:
    """Among moves, only a title counts. A comment counts where it is clear."""
    if not MAY_SPEAK.search(text):
        return
    lines = _in_words(_IN_PATIENCEPILOT.sub("", TITLE.sub("", text)).split("\n"))
    speaking = list(dict.fromkeys(filter(_NAMES_THE_GAME.search if of_moves else None, lines)))
    if sum(map(len, speaking)) > _MAX_CHARACTERS:
        raise InputError("the input is far too long for one deal")
    for line in speaking:
        if label_of(Line(0, line)):
            line = _PASSES_SO_FAR.sub("", line)
        outside_comments = without_comments(line)
        for statement in statements_in(line):
            if statement.value is not UNCLEAR or statement.words in outside_comments:
                yield statement


def _in_words(lines: Iterable[str]) -> Iterator[str]:
    """Those that may speak of a rule. In a solver's report, `Draw 4` is a move."""
    has_deal = False
    is_report = False
    for line in lines:
        if _MARKUP.match(line):
            return
        is_report = is_report or (has_deal and bool(REPORT.match(line.strip())))
        has_deal = has_deal or (bool(line.strip()) and not is_remark(Line(0, line[:200])))
        if MAY_SPEAK.search(line) and (not is_report or _SETTING.match(line)):
            yield line
