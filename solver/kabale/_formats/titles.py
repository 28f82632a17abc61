"""Tell the titles above a deal from the deal."""

import re
from collections.abc import Callable

from kabale._formats import deal_names
from kabale._formats.labels import entries_of, has_label, is_empty_pile
from kabale._formats.sheet import Sheet
from kabale._formats.spelling import is_card, is_surely_a_card, number_of_cards, words_of
from kabale._formats.text import Line, quoted, split_titles
from kabale._rules.cards import DECK
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights

_MOST_CARDS, _MOST_DIGITS = 4, 24
_NUMBERS = re.compile(r"""[0-9\s,;"']++""")
_DECK = re.compile(r"(?:deck|pack) *+:", re.IGNORECASE)


def split(sheet: Sheet, starts_a_format: Callable[[Line], bool]) -> tuple[list[Line], list[str]]:
    """The lines of the deal, and a note on each title that may have been more than that."""
    titles, deal = split_titles(
        sheet.lines, lambda line: _is_title(line) and not starts_a_format(line)
    )
    if not deal:
        titles, deal = _name_among(sheet)
    elif titles and _DECK.fullmatch(titles[-1].text) and not starts_a_format(deal[0]):
        deal.insert(0, titles.pop())
    return deal, [
        f"line {line.number} names a card, but was skipped as a title"
        for line in titles
        if any(map(is_surely_a_card, words_of(line.text)))
    ]


def without_deck_label(sheet: Sheet) -> list[Line]:
    """`Deck:` labels the stock of a board, but may also stand before all 52 cards."""
    first, *rest = sheet.lines
    if not (label := _DECK.match(first.text)):
        return sheet.lines
    cards = Line(first.number, first.text[label.end() :])
    bare = [cards, *rest] if cards.text else rest
    has_other_piles = bool(cards.text) and len(entries_of(rest)) > 1
    return sheet.lines if not bare or has_other_piles or _starts_with_stock(sheet, bare) else bare


def _is_title(line: Line) -> bool:
    """Words, and few cards among them. A card with a slip in it is too short to be a word."""
    if has_label(line) or is_empty_pile(line) or deal_names.is_surely_a_name(line):
        return False
    if line.text[0] in "{[" or _NUMBERS.fullmatch(line.text):
        return False
    if sum(map(str.isdigit, line.text)) > _MOST_DIGITS:
        return False
    words = words_of(line.text)
    others = [word for word in words if not is_card(word)]
    if len(others) == len(words):
        return any(len(word) > 3 or re.fullmatch(r"\D{3}", word) for word in words)
    cards = sum(map(is_surely_a_card, words))
    is_prose = 2 * len(others) >= len(words) > 2 * cards and cards <= _MOST_CARDS
    return is_prose and any(len(word) > 3 for word in others)


def _name_among(sheet: Sheet) -> tuple[list[Line], list[Line]]:
    """With nothing below it, what looks like a title may be the deal's name."""
    lines = sheet.lines
    titles, deal = split_titles(lines, lambda line: not deal_names.is_foreign_name(line))
    if deal:
        return titles, deal
    if deal_names.fits(sheet._replace(lines=lines[-1:])):
        return lines[:-1], lines[-1:]
    raise lines[0].error(
        f"{quoted(lines[0].text)} is not a deal: give a number, a board, JSON, "
        "a deck string or 52 cards"
    )


def _starts_with_stock(sheet: Sheet, lines: list[Line]) -> bool:
    """Whether the first line may be a board's stock or reserve, and not the start of a list."""
    counts = [number_of_cards(line) for line in lines]
    if has_label(lines[0]) or not 0 < counts[0] <= len(DECK) - sum(dealt_heights(sheet.game)):
        return False
    is_board = len(lines) > COLUMNS and len(set(counts[:-1])) > 1
    return is_board and all(entry.kind != "talon" for entry in entries_of(lines))
