"""Read a deal's name: a number, Klondike-Solver's `Game: 1`, or a Green Felt address."""

import re
from urllib.parse import parse_qs

from kabale._formats.labels import has_label, without_bare_numbers
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.text import Line, quoted
from kabale._rules.deals.numberings import NUMBERINGS, is_deal_name

_GAME = re.compile(r"game *+(?P<colon>:?) *+(?P<number>[-+]?[0-9]++)", re.IGNORECASE)
_ADDRESS = re.compile(
    r"<?(?:https?://)?(?:www\.)?greenfelt\.net/(?P<page>[^\s?]*+)\??(?P<query>[^\s>]*+)>?",
    re.IGNORECASE,
)


def fits(sheet: Sheet) -> bool:
    first, *_ = lines = sheet.lines
    is_name = is_foreign_name(first) or is_deal_name(_bare(first))
    return is_name and not has_label(first) and without_bare_numbers(lines) == lines


def is_foreign_name(line: Line) -> bool:
    return bool(_GAME.fullmatch(_bare(line)) or _ADDRESS.fullmatch(_bare(line)))


def is_surely_a_name(line: Line) -> bool:
    """Above a board, `Game 3`, `Date: 2024` and an address are titles."""
    text = _bare(line)
    if match := _GAME.fullmatch(text):
        return bool(match["colon"])
    return is_deal_name(text) and text.partition(":")[0].strip().lower() in NUMBERINGS


def read(sheet: Sheet) -> Reading:
    game, (line, *more), _ = sheet
    if more:
        raise more[0].error(
            f"more follows the deal on line {line.number}; give one deal, "
            "and start any other line with #"
        )
    if match := _ADDRESS.fullmatch(_bare(line)):
        return Reading(game.deal(_green_felt(line, match)))
    if not (match := _GAME.fullmatch(_bare(line))):
        return Reading(game.deal(_bare(line)))
    name = f"shootme:{match['number']}"
    note = f"{quoted(line.text)} was read as Klondike-Solver's {name}; kabale's is the number alone"
    return Reading(game.deal(name), () if match["colon"] else (note,))


def _bare(line: Line) -> str:
    return line.text.strip("\"',; \t")


def _green_felt(line: Line, address: re.Match[str]) -> str:
    numbers = parse_qs(address["query"].lower()).get("game", [])
    if address["page"].lower().strip("/") != "klondike" or len(numbers) != 1:
        raise line.error(
            "of Green Felt's addresses, only greenfelt.net/klondike?game=N names a deal"
        )
    return f"greenfelt:{numbers[0]}"
