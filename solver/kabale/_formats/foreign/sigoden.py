"""Read the board of sigoden/klondike, whose stock is drawn from its end."""

import re

from kabale._errors import InputError
from kabale._formats.piles import Piles, cards_of, check_draw
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import Written, read_cards
from kabale._formats.text import Line
from kabale._rules.moves import COLUMNS

_SIGN = re.compile(r"drawcount *+:|tableau[1-7]:[^|]*+\|", re.IGNORECASE)
_LABEL = re.compile(r"(stock|waste|foundation[1-4]|tableau[1-7]|drawcount) *+:", re.IGNORECASE)


def fits(sheet: Sheet) -> bool:
    return any(_SIGN.match(line.text) for line in sheet.lines)


def read(sheet: Sheet) -> Reading:
    lines = _by_label(sheet.lines)
    if "drawcount" not in lines:
        raise InputError(
            "this looks like a board of sigoden/klondike, which draws the last card of its stock "
            "first: if so, add its line 'DrawCount:'; if not, label the columns 1: to 7:"
        )
    check_draw(sheet.game, lines["drawcount"].text)

    def pile(label: str) -> tuple[list[Written], int]:
        return _pile(lines.get(label, Line(0, "")))

    columns = [pile(f"tableau{number}") for number in range(1, COLUMNS + 1)]
    table = Piles(
        [cards for cards, _ in columns],
        talon=cards_of(pile("stock")[0][::-1]),
        waste=cards_of(pile("waste")[0]),
        foundations=[card for n in "1234" for card in cards_of(pile(f"foundation{n}")[0])],
        face_down=tuple(hidden for _, hidden in columns),
    )
    return Reading(table.position(sheet.game))


def _by_label(lines: list[Line]) -> dict[str, Line]:
    """Each line without its label, down to where the solver's report starts."""
    found: dict[str, Line] = {}
    in_report = False
    for line in lines:
        in_report = in_report or "Solved in" in line.text
        if match := _LABEL.match(line.text):
            if match[1].lower() in found:
                raise line.error("this is given twice; an input holds one deal")
            found[match[1].lower()] = Line(line.number, line.text[match.end() :])
        elif not in_report:
            raise line.error("a board of sigoden/klondike has no such line")
    return found


def _pile(line: Line) -> tuple[list[Written], int]:
    """The cards, which have nothing between them, and how many come before the bar."""
    spaced = re.sub("(?<=[♣♦♥♠])", " ", line.text)
    below = read_cards(Line(line.number, spaced.rpartition("|")[0]))
    return read_cards(Line(line.number, spaced)), len(below)
