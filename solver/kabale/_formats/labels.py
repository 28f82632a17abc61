"""What a line of a text board is: a labelled pile, a heading, a remark or just cards."""

import re
from typing import NamedTuple

from kabale._formats.spelling import CARD, FLAGS, SUIT, cards_in, is_empty_pile, words_of
from kabale._formats.text import Line
from kabale._rules.moves import COLUMN_NAMES

_COLUMN = r"(?:(?:column|col|pile|tableau|stack|[tcp](?=[0-9] *+:)) *+)?"
_STOCK = r"(?:cards in (?:the )?)?(?:(?:stock|draw) ?pile|talon|stock|reserve)"
_LABELS = {
    "column": rf"{_COLUMN}(?P<number>[0-9]{{1,2}}) *+(?:\)|\.(?![0-9])|:(?![0-9]{{2}}\b))|:",
    "foundations": rf"foundations?(?: ?[1-4] *+:|\b)|f[1-4] *+:|(?={SUIT} *+:)",
    "talon": rf"{_STOCK}(?: size| count| left| remaining)?\b|deck(?=: *+(?:1?[0-9]|2[0-4])\b)",
    "deck": r"(?:deck|pack)\b",
    "waste": r"(?:waste|discard)(?: ?pile)?\b(?: \(w\))?|(?=top of (?:the )?waste *+:)",
    "tableau": r"(?:tableau(?: piles)?|columns|piles)\b",
    "passes_used": r"(?:passes ++used|redeals(?: used)?)\b",
    "current_pass": r"pass\b",
    "face_down": r"face[ -]?down\b",
    "foreign": r"n(?:alo|ola)t\b|drawcount|stk#|variant klondike draw_count",
}
_ANY_LABEL = "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
_LABEL = re.compile(rf"""["']?(?:{_ANY_LABEL}) *+(?::|=(?!=))?""", FLAGS)
_BETWEEN_LABELS = re.compile(r"(?<=[\s,;|])\s(?=[a-z][a-z ]{3,20}:)|(?<!of|he) (?=waste)", FLAGS)
_BARE_NUMBER = re.compile(rf"""[\s|"]*+{_COLUMN}([1-7])(?![^\s,;|"])""", FLAGS)
_HEADING = re.compile(r"""(?:[\s,;|"]*+[a-z#]*+ ?[0-7]\b){7}[\s,;|"]*+""", FLAGS)
_START_OF_A_DEAL = re.compile(r"""\{|<\?xml|<kpat|[0-9\s,;"']++$|(?:\D*+[0-9]){25}""")
_CARD_AFTER_A_COLON = re.compile(rf": *+[<\[]?(?![A-Za-z][a-z]\b)(?ai:{CARD})")
_LONGER_THAN_A_CARD = re.compile(r"\D{3}|.{4}")
_CARDS_LEFT = f"cards (?:remaining|left)|remaining cards|{_STOCK}"
_STATUS = re.compile(rf"\b(?:{_CARDS_LEFT}) *+: *+(?=(?:1?[0-9]|2[0-4])\b)", FLAGS)
_VERDICT = r"minim(um moves|al solution)|solved in|impossible\.|unknown[.:]|lost:|won in"
_VERDICT += "|solution:|by the hints:"
REPORT = re.compile(rf"\W*+({_VERDICT}|A ++B ++C ++D ++E$)", FLAGS)
"""The first line of what a solver prints below a deal. The letters head MinimalKlondike's."""


class Entry(NamedTuple):
    """A line without its label, and the unlabelled lines that follow it."""

    kind: str
    line: Line
    following: list[Line]
    number: str | None = None
    """That of a numbered column."""


def entries_of(lines: list[Line]) -> list[Entry]:
    """Without the remarks. The first entry has no label: it gathers the lines before any."""
    entries = [Entry("", Line(0, ""), [])]
    for line in _with_column_labels(lines):
        has_fields = line.text.count(":") > 1 and label_of(line)
        parts = map(line.saying, _BETWEEN_LABELS.split(line.text)) if has_fields else [line]
        for part in parts:
            if entry := label_of(part):
                entries.append(entry)
            elif not is_remark(part):
                entries[-1].following.append(part)
    return entries


def with_status_fields(lines: list[Line]) -> list[Line]:
    """Where no line is the stock's, a status line such as `Score: 0, Cards left: 24` counts it."""
    status = next((line for line in lines if _STATUS.search(line.text)), None)
    if not status:
        return lines
    kinds = {entry.kind for entry in map(label_of, lines) if entry}
    if "talon" in kinds or not kinds & {"column", "heading", "tableau"}:
        return lines
    texts = _BETWEEN_LABELS.split(_STATUS.sub("  Stock: ", status.text))
    fields = [status.saying(text) for text in texts if text.strip()]
    at = lines.index(status)
    return lines[:at] + fields + lines[at + 1 :]


def label_of(line: Line) -> Entry | None:
    """The entry that the line starts. Titles such as `Deck 2` and `1. May` start none."""
    if _HEADING.fullmatch(line.text) and re.sub("[^0-7]", "", line.text) in ("1234567", "0123456"):
        return Entry("heading", line, [])
    match = _LABEL.match(line.text)
    if not match:
        return None
    kind = str(match.lastgroup)
    rest = line.saying(line.text[match.end() :])
    may_be_a_title = kind in ("column", "deck", "tableau") and re.search(r"\w{3}|^\d$", rest.text)
    if may_be_a_title and not (any(map(cards_in, words_of(rest.text))) or is_empty_pile(rest)):
        return None
    following = [rest] if kind == "tableau" and words_of(rest.text) else []
    return Entry("talon" if kind == "deck" else kind, rest, following, match["number"])


def is_remark(line: Line) -> bool:
    """Whether the line is a title, a score or the like: words, with no label and few cards."""
    if _START_OF_A_DEAL.match(line.text) or label_of(line) or is_empty_pile(line):
        return False
    words = words_of(line.text)
    others = [word for word in words if not cards_in(word)]
    max_cards = 0 if _CARD_AFTER_A_COLON.search(line.text) else min(len(others), 4)
    return len(words) - len(others) <= max_cards and any(map(_LONGER_THAN_A_CARD.match, others))


def _with_column_labels(lines: list[Line]) -> list[Line]:
    """A spreadsheet has the numbers 1 to 7 in its first cells, with no colon."""
    numbers = {line: n for line in lines if (n := _BARE_NUMBER.match(line.spaced))}
    if tuple(number[1] for number in numbers.values()) != COLUMN_NAMES:
        return lines
    labelled = {line: f"{n[1]}: {line.spaced[n.end() :]}" for line, n in numbers.items()}
    return [line.saying(labelled.get(line, line.spaced)) for line in lines]
