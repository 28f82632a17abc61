"""Read the diagram of Klondike-Solver or KSolve: thirteen piles, each from its top card."""

import re

from kabale._errors import InputError
from kabale._formats.piles import Piles, cards_of, counted
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import Written, is_marked, read_cards
from kabale._formats.text import Line

_COLUMNS = [f"tableau {number}" for number in range(1, 8)]
_FOUNDATIONS = ["clubs", "diamonds", "spades", "hearts"]
_PILES = ["waste", *_COLUMNS, "stock", *_FOUNDATIONS]
"""KSolve's names. Klondike-Solver numbers them from 0."""
_NAMES = {str(number): name for number, name in enumerate(_PILES)} | {n: n for n in _PILES}
_FACE_DOWN = re.compile(r"-(\w++|\?++)")
_UNDER_FACE_UP = re.compile(r":\s*+(?:\w++\s++)++-\w\w")
_REPORT = re.compile(r"minim(um|al) |solved |impossible|unknown", re.IGNORECASE)


def fits(sheet: Sheet) -> bool:
    names = {_name(line) for line in sheet.lines}
    columns = [line for line in sheet.lines if _name(line) in _COLUMNS]
    return names >= set(_PILES) or any(_UNDER_FACE_UP.search(line.text) for line in columns)


def read(sheet: Sheet) -> Reading:
    piles = {name: cards[::-1] for name, cards in _piles(sheet.lines).items()}
    if missing := [name for name in (*_COLUMNS, "stock") if name not in piles]:
        raise InputError(
            "a - before a card belongs in the diagram of Klondike-Solver or KSolve, and this has "
            f"no line for its pile {_PILES.index(missing[0])} ({missing[0].upper()})"
        )
    columns = [piles[name] for name in _COLUMNS]
    table = Piles(
        columns,
        talon=cards_of(piles["stock"][::-1]),
        waste=cards_of(piles.get("waste", [])),
        foundations=[card for name in _FOUNDATIONS for card in cards_of(piles.get(name, []))],
        face_down=counted([list(map(is_marked, column)) for column in columns]),
    )
    return Reading(table.position(sheet.game))


def _name(line: Line) -> str | None:
    label, colon, _ = line.text.partition(":")
    return _NAMES.get(" ".join(label.lower().split())) if colon else None


def _piles(lines: list[Line]) -> dict[str, list[Written]]:
    """The cards of each pile as they are listed. The solver's report below them is passed over."""
    piles: dict[str, list[Written]] = {}
    pile, in_report = None, False
    for line in lines:
        in_report = in_report or bool(_REPORT.match(line.text))
        if name := _name(line):
            if name in piles or in_report:
                raise line.error("this is given twice; an input holds one deal")
            pile = piles[name] = _cards(line.number, line.text.partition(":")[2])
        elif pile is None:
            raise line.error("a diagram of Klondike-Solver or KSolve has no such line")
        elif not in_report:
            pile += _cards(line.number, line.text)
    return piles


def _cards(number: int, text: str) -> list[Written]:
    return read_cards(Line(number, _FACE_DOWN.sub(r"<\1>", text)))
