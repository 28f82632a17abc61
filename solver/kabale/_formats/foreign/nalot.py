"""Read KSolve's reversed board: `naloT:`, the stock, and each column from its exposed card."""

import re
from itertools import accumulate, pairwise

from kabale._errors import InputError
from kabale._formats.piles import Piles, cards_of, check_list
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import read_cards
from kabale._formats.text import Line
from kabale._rules.deals.orders import TABLEAU_CARDS
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights

_LABEL = re.compile(r"n(?:alo|ola)t\b", re.IGNORECASE)
_IGNORED = re.compile(rf"^{_LABEL.pattern}|[<>:-]", re.IGNORECASE)


def fits(sheet: Sheet) -> bool:
    return bool(_LABEL.match(sheet.lines[0].text))


def read(sheet: Sheet) -> Reading:
    if another := next((line for line in sheet.lines[1:] if _LABEL.match(line.text)), None):
        raise another.error("this is given twice; an input holds one deal")
    piles = [read_cards(Line(line.number, _IGNORED.sub(" ", line.text))) for line in sheet.lines]
    cards = [written for pile in piles for written in pile]
    check_list(cards_of(cards))
    heights, last = dealt_heights(sheet.game), [len(pile) for pile in piles[-COLUMNS:]]
    if len(piles) > COLUMNS and sum(last) == TABLEAU_CARDS and last != heights:
        raise InputError("under naloT:, column 1 has one card, column 2 has two, and so on")
    starts = list(accumulate(heights, initial=len(cards) - TABLEAU_CARDS))
    table = Piles(
        columns=[cards[start:end][::-1] for start, end in pairwise(starts)],
        talon=cards_of(cards[: starts[0]]),
        face_down=sheet.game._traits.face_down,
    )
    return Reading(table.position(sheet.game))
