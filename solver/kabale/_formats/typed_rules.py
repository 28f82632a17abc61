"""What a line of words says about the rules: a title, a status line or a table's cell."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

UNCLEAR = object()
"""The value of a rule that is spoken of in words that kabale cannot be sure of."""


class Statement(NamedTuple):
    rule: str
    value: Any
    words: str
    """As they were typed, in lower case."""


_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "single": 1, "triple": 3}
_COUNTS |= {"ones": 1, "twos": 2, "threes": 3, "zero": 0}
_NO_LIMIT = "unlimited|infinite|endless|no limit|inf"
_YES = "yes|true|on|allowed|1"
_NO = "no|false|off|not allowed|forbidden|0"

_COUNT = rf"(?:[0-9]{{1,9}}|{'|'.join(_COUNTS)})"
_LIMIT = rf"(?:{_COUNT}|{_NO_LIMIT})"
_NEXT_CELL = r"""[ \t,;:="']{1,40}+(?=\w++ *+(?:[,;"\t]|$))"""
_IS = rf"""(?:[ \t:="'(_-]{{0,40}}+|{_NEXT_CELL})"""
"""What may stand between a rule and its value. After a comma, the value must stand alone."""
_NOT_A_MOVE = r"(?! ?(?:times?\b|of\b|[♣♦♥♠]|[cdhs]\b))"
_NO_LABEL = r"(?![ _](?:used|left)| ?[:=]| [0-9]++\b(?![ -]card))"
"""In `Score 0 Redeals 2`, the 0 counts no redeals."""
_WORRYING = "worry(?:ing)?[ _-]?back"


def _value(word: str) -> Any:
    if re.fullmatch("[0-9]x[0-9]", word):
        return [int(number) for number in word.split("x")]
    if re.fullmatch(f"{_NO_LIMIT}|none", word):
        return None
    return int(word) if word.isdigit() else _COUNTS.get(word, word)


def _passes_for(redeals: str) -> int | None:
    count = 0 if redeals in ("no", "without") else _value(redeals)
    return None if count is None else count + 1


def _is_yes(word: str) -> bool:
    return bool(re.fullmatch(_YES, word))


_PHRASES: list[tuple[str, str, Callable[[str], Any] | Any]] = [
    ("draw", rf"({_COUNT})[ -]cards? (?:draw|turn|flip|klondike|mode|at a time|per draw)", _value),
    ("draw", r"(single|triple)[ -]draw", _value),
    ("draw", rf"draw(?:[ _]?(?:count|mode|size)|s? of| by)?{_IS}({_COUNT}){_NOT_A_MOVE}", _value),
    ("draw", rf"(?:cards (?:per|a) draw|cards drawn at a time){_IS}({_COUNT})", _value),
    ("draw", r"(?:turn|flip)[ -](one|three)", _value),
    ("draw", r"(?:(?<=klondike)|(?<=solitaire))\W++(?:turn|flip)[ -]?([13])", _value),
    ("draw", r"by (ones|twos|threes)", _value),
    ("passes", rf"(?:(?:max|maximum)[ _])?passes(?:[ _]allowed)?{_IS}({_LIMIT}|none)", _value),
    ("passes", rf"pass[ _]limit{_IS}({_LIMIT}|none)", _value),
    ("passes", rf"({_LIMIT})[ -]pass(?:es)?{_NO_LABEL}", _value),
    ("passes", rf"({_LIMIT}|no|without)[ -]re-?deals?{_NO_LABEL}", _passes_for),
    ("passes", rf"(?:max[ _]redeals|redeals[ _]allowed){_IS}({_LIMIT})", _passes_for),
    ("passes", rf"redeals{_IS}({_NO_LIMIT})", _passes_for),
    ("worry_back", rf"(?:no|without)[ -]{_WORRYING}", False),
    ("worry_back", rf"{_WORRYING}{_IS}({_YES}|{_NO})", _is_yes),
    ("spaces", rf"spaces{_IS}(kings|any)", _value),
    ("spaces", r"any card (?:in|to|into|on|fills) (?:a |an )?(?:spaces?|empty columns?)", "any"),
    ("spaces", r"wasp", "any"),
    ("build", rf"build(?:ing)?(?: by| in)?{_IS}(alternate|suit)", _value),
    ("hidden", rf"hidden{_IS}([0-9]x[0-9])", _value),
    ("hidden", r"([0-9]x[0-9]) hidden", _value),
    ("hidden", r"scorpion ii", [3, 3]),
    ("reserve", rf"reserve(?: only)?(?: when)?{_IS}(stuck|anytime)", _value),
    ("keep_suits", rf"keep[ _-]suits{_IS}({_YES}|{_NO})", _is_yes),
    ("keep_suits", r"keep[ _-]suits|suits stay", True),
]
"""A rule, words that state it, and its value or a function from the words' group to it.
The first to match takes the words, so `3-card draw - 1 pass` has no `draw - 1`."""
_STATEMENTS = [(rule, re.compile(rf"\b(?:{words})\b"), value) for rule, words, value in _PHRASES]

_HINTS = {
    "draw": r"draw(?![ _]?pile)[a-z_]*+[^,;|0-9]{0,12}?\b(?:[0-9]|one|three)"
    r"|(?:[13]|one|three)(?:[ -]draw|-card)|(?:turn|flip)[ -]?[13](?!/)|deal[ -](?:one|three)"
    r"|^(?:one|single|three) card"
    r"|(?:easy|hard|klondike|solitaire)\W{1,3}(?:[13]|one|single|three) cards?",
    "passes": r"pass(?:es)?(?![ _]used)|re-?deals?(?![ _]used)|vegas|through the (?:stock|deck)"
    r"|(?:once|twice|times) through|no recycl(?:es?|ing)",
    "worry_back": rf"{_WORRYING}|from (?:the |a )?foundations?",
    "spaces": r"any card|kings? only|only kings",
    "build": r"(?:same|by|in) suit",
}
_MENTIONS = {rule: re.compile(rf"\b(?:{words})\b") for rule, words in _HINTS.items()}
"""Words that speak of a rule, where they are no part of a statement."""
_DOUBT_BEFORE = re.compile(r"\b(?:not|no|never|unlike|except|or|than)(?: at| in| with| a)? $")
_DOUBT_AFTER = re.compile(r" ?(?:/|or\b|and\b|to\b|-) ?(?:[0-9]|one|three)\b(?![ -]?[a-z])")
_WAS_USED = re.compile(r"\b(?:in|after|and|needs|took|used) $")

MAY_SPEAK = re.compile(
    "draw|turn|flip|deal[ -][ot]|card|by [ot]|pass|re-?deal|vegas|through|worry|foundation|space"
    "|wasp|king|build|suit|hidden|scorpion|reserve|recycl"
)
"""A quick test: every phrase above has one of these."""


def statements_in(line: str) -> list[Statement]:
    """Those of a line in lower case. Some may be `UNCLEAR`."""
    found = []
    for rule, pattern, meaning in _STATEMENTS:
        for match in pattern.finditer(line):
            value = meaning(match[1]) if callable(meaning) else meaning
            found.append(Statement(rule, UNCLEAR if _is_in_doubt(rule, match) else value, match[0]))
        line = pattern.sub(",", line)
    for rule, pattern in _MENTIONS.items():
        found += [Statement(rule, UNCLEAR, words) for words in pattern.findall(line)]
    return found


def _is_in_doubt(rule: str, match: re.Match[str]) -> bool:
    """As in `not draw 1`, `draw 1 or 3` and `won in 2 passes`."""
    before = match.string[max(match.start() - 20, 0) : match.start()]
    if _DOUBT_BEFORE.search(before) or _DOUBT_AFTER.match(match.string, match.end()):
        return True
    return rule == "passes" and bool(_WAS_USED.search(before))
