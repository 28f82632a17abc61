"""Recognise a deal by its content, and hand it to the reader of its format."""

import re
import warnings
from collections.abc import Callable
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats import board, card_lists, deal_names, deck_strings, json_deals, squares, titles
from kabale._formats.foreign import diagrams, kpatience, nalot, sigoden
from kabale._formats.json_text import parse_json
from kabale._formats.sheet import ORDERS, Reading, Sheet
from kabale._formats.spelling import (
    has_more_words,
)
from kabale._formats.text import Line, Source, lines_of, quoted
from kabale._rules.game import Game, Position

_MOST_WORDS, _MOST_CHARACTERS = 5_000, 100_000


class _Format(NamedTuple):
    fits: Callable[[Sheet], bool]
    read: Callable[[Sheet], Reading]
    game: str | None = None
    """The only game that it holds, if it is the format of a program that plays one."""


_DOCUMENTS = (
    _Format(json_deals.fits, json_deals.read),
    _Format(kpatience.fits, kpatience.read, "klondike"),
)
"""Formats with a parser of their own, which may run to any number of words."""
_FOREIGN_BOARDS = (
    _Format(nalot.fits, nalot.read, "klondike"),
    _Format(diagrams.fits, diagrams.read, "klondike"),
    _Format(sigoden.fits, sigoden.read, "klondike"),
)
_FORMATS = (
    *_FOREIGN_BOARDS,
    _Format(deck_strings.fits, deck_strings.read),
    _Format(deal_names.fits, deal_names.read),
    _Format(squares.fits, squares.read),
    _Format(board.fits, board.read),
    _Format(lambda sheet: True, card_lists.read),
)
"""The first that fits is taken."""


def read_position(game: Game, source: Source, *, order: str | None = None) -> Position:
    """Read a deal or a game under way, in any format of docs/deals.md, from text or a `Path`.

    `order` is "dealt" or "minimal" for a bare list of 52 Klondike cards, and "rows" or "columns"
    for lines that could be either. A warning tells how a text was read that could mean another.
    """
    position, notes = read_deal(game, lines_of(source), order)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return position


def read_deal(game: Game, lines: list[Line], order: str | None) -> Reading:
    if not isinstance(game, Game):
        raise InputError(f"expected a game, such as Klondike(), not {quoted(repr(game))}")
    if order not in (None, *ORDERS):
        raise InputError(f"order must be {' or '.join(map(repr, ORDERS))}, not {order!r}")
    if not lines:
        raise InputError("the input is empty")

    def starts_a_format(line: Line) -> bool:
        return bool(_first_to_fit(_DOCUMENTS + _FOREIGN_BOARDS, Sheet(game, [line], order)))

    deal, notes = titles.split(Sheet(game, lines, order), starts_a_format)
    try:
        return _read(Sheet(game, deal, order)).noting(*notes)
    except InputError as error:
        raise InputError("; ".join([str(error), *notes[:1]])) from None


def _read(sheet: Sheet) -> Reading:
    if not (format := _first_to_fit(_DOCUMENTS, sheet)):
        _check_length("\n".join(line.spaced for line in sheet.lines))
        sheet = sheet._replace(lines=_without_list_brackets(titles.without_deck_label(sheet)))
        format = next(each for each in _FORMATS if each.fits(sheet))
    if format.game not in (None, sheet.game.name):
        raise InputError(f"this format holds a game of {format.game}, not of {sheet.game.name}")
    return format.read(sheet)


def _check_length(text: str) -> None:
    if len(text) > _MOST_CHARACTERS or has_more_words(text, _MOST_WORDS):
        raise InputError(
            f"the input has over {_MOST_WORDS:,} words or {_MOST_CHARACTERS:,} characters, "
            "and so is not one deal"
        )


def _first_to_fit(formats: tuple[_Format, ...], sheet: Sheet) -> _Format | None:
    return next((format for format in formats if format.fits(sheet)), None)


def _without_list_brackets(lines: list[Line]) -> list[Line]:
    """A list of cards from a program has one pair of square brackets around it all."""
    text = "".join(line.text for line in lines)
    if re.match(r'\[\s*+(["\[{]|$)', lines[0].text):
        parse_json(lines)
    if not (text.startswith("[") and text.endswith("]") and text.count("[") == 1):
        return lines
    bare = (Line(line.number, line.text.removeprefix("[").removesuffix("]")) for line in lines)
    return [line for line in bare if line.text] or lines
