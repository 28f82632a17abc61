"""Recognise a deal by its content, and hand it to the reader of its format."""

import re
from itertools import dropwhile

from kabale._errors import InputError
from kabale._formats.board import has_label, is_empty_pile, read_board
from kabale._formats.card_lists import DECK_DIGITS, ORDERS, read_card_list, read_deck_string
from kabale._formats.json_deals import parse_json, read_json
from kabale._formats.spelling import is_card, is_unseen, words_of
from kabale._formats.text import Line, Source, lines_of, quoted
from kabale._rules.cards import LAST_DEAL
from kabale._rules.deals.numberings import NUMBERINGS, is_deal_name
from kabale._rules.game import Game, Position

_MOST_WORDS = 5_000
_MOST_CARDS_IN_A_TITLE, _MOST_DIGITS_IN_A_TITLE = 4, 24
_SHOOTME_GAME = re.compile(r"game *:? *([-+]?[0-9]+)", re.IGNORECASE)
_DIGITS = re.compile(r"""[0-9\s,;"']+""")


def read_position(game: Game, source: Source, *, order: str | None = None) -> Position:
    """Read a deal or a game under way, in any format of docs/deals.md, from text or a `Path`.

    `order` is "dealt" or "minimal", and is needed only for a bare list of 52 Klondike cards.
    """
    return read_lines(game, content_of(source), order)


def content_of(source: Source) -> list[Line]:
    """The lines that hold the deal: those after any title."""
    lines = lines_of(source)
    if not lines:
        raise InputError("the input is empty")
    content = list(dropwhile(_is_title, lines)) or lines[-1:]
    if _is_title(content[0]) and not _deal_name(content[0]):
        raise lines[0].error(
            f"{quoted(lines[0].text)} is not a deal: give a number, a board, JSON, "
            "a deck string or 52 cards"
        )
    return content


def first_unseen(lines: list[Line]) -> Line | None:
    """The first line that has `??` for a card."""
    return next((line for line in lines if any(map(is_unseen, words_of(line.text)))), None)


def read_lines(game: Game, lines: list[Line], order: str | None) -> Position:
    if not isinstance(game, Game):
        raise InputError(f"expected a game, such as Klondike(), not {quoted(repr(game))}")
    if order not in (None, *ORDERS):
        raise InputError(f"order must be {' or '.join(map(repr, ORDERS))}, not {order!r}")
    if lines[0].text.startswith("{"):
        return read_json(game, lines)
    if re.match(r'\[\s*(["\[{]|$)', lines[0].text):
        parse_json(lines)
    if sum(len(words_of(line.text)) for line in lines) > _MOST_WORDS:
        raise InputError(f"the input has over {_MOST_WORDS:,} words, and so is not one deal")
    if all(_DIGITS.fullmatch(line.text) for line in lines):
        digits = re.sub("[^0-9]", "", "".join(line.text for line in lines))
        if len(digits) > len(str(LAST_DEAL)):
            return read_deck_string(game, digits)
    if name := _deal_name(lines[0]):
        if len(lines) > 1:
            raise lines[1].error(
                f"more follows the deal on line {lines[0].number}; give one deal, "
                "and start any other line with #"
            )
        return game.deal(name)
    if len(re.sub("[^0-9]", "", lines[0].text)) == DECK_DIGITS and len(lines) > 1:
        raise lines[1].error("more follows the deck string; give one deal")
    if not any(map(has_label, lines)):
        lines = _without_list_brackets(lines)
    if any(
        has_label(line) or is_empty_pile(line) or re.search("[<([]", line.text) for line in lines
    ):
        return read_board(game, lines)
    return read_card_list(game, lines, order)


def _deal_name(line: Line) -> str | None:
    text = line.text.strip("\"',; \t")
    if match := _SHOOTME_GAME.fullmatch(text):
        return f"shootme:{match[1]}"
    return text if is_deal_name(text) and not has_label(line) else None


def _is_title(line: Line) -> bool:
    """Words, and few cards among them. A card with a slip in it is too short to be a word."""
    if has_label(line) or line.text[0] in "{[" or _DIGITS.fullmatch(line.text):
        return False
    if sum(map(str.isdigit, line.text)) > _MOST_DIGITS_IN_A_TITLE:
        return False
    if name := _deal_name(line):  # "Date: 2024" and "24.12.2024" have that form too
        return name.partition(":")[0].strip().lower() not in NUMBERINGS
    words = words_of(line.text)
    cards = sum(map(is_card, words))
    few_cards = 2 * cards < len(words) and cards <= _MOST_CARDS_IN_A_TITLE
    return few_cards and max(map(len, words)) > 3 and not is_empty_pile(line)


def _without_list_brackets(lines: list[Line]) -> list[Line]:
    """A list of cards from a program has one pair of square brackets around it all."""
    text = "".join(line.text for line in lines)
    if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
        return [
            Line(number, bare)
            for number, line in lines
            if (bare := line.removeprefix("[").removesuffix("]").strip())
        ] or lines
    return lines
