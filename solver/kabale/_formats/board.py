"""Read the text board: the tableau, and labelled lines for the other piles."""

import re
from contextlib import suppress
from functools import partial

from kabale._errors import InputError
from kabale._formats import rows_or_columns, upright
from kabale._formats.labels import (
    Entry,
    entries_of,
    is_empty_pile,
    is_heading,
    pile_on,
    without_bare_numbers,
)
from kabale._formats.piles import Piles, ask_for_a_label, cards_of
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import Written, number_of_cards, words_of
from kabale._formats.text import Line, quoted
from kabale._rules.cards import DECK
from kabale._rules.game import Game, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights, has_opening_shape

_SUIT_AND_HEIGHT = re.compile(r"\b([cdhs])-(\w+)", re.IGNORECASE)
_CARD_PILES = ("talon", "waste", "foundations")


def fits(sheet: Sheet) -> bool:
    lines = sheet.lines
    has_labels = len(entries_of(lines)) > 1 or without_bare_numbers(lines) != lines
    return has_labels or any(
        is_heading(line) or is_empty_pile(line) or re.search("[<([]", line.text) for line in lines
    )


def read(sheet: Sheet) -> Reading:
    game, lines = sheet.game, without_bare_numbers(sheet.lines)
    if any(map(is_heading, lines)):
        return _under_heading(game, lines)
    if any(entry.kind == "column" for entry in entries_of(lines)):
        return _numbered(sheet, entries_of(lines))
    ways: dict[str, rows_or_columns.Way] = {
        "columns": partial(_as_columns, game, entries_of(lines)),
        "rows": partial(_as_rows, game, entries_of(lines)),
    }
    return rows_or_columns.choose(sheet, _take_rows(entries_of(lines)), ways, usual="columns")


def _under_heading(game: Game, lines: list[Line]) -> Reading:
    at = next(index for index, line in enumerate(lines) if is_heading(line))
    rows = entries_of(lines[at + 1 :])[0].following
    entries = entries_of(lines[:at] + lines[at + 1 + len(rows) :])
    if column := next((entry for entry in entries if entry.kind == "column"), None):
        raise column.line.error("the columns are given twice; an input holds one deal")
    return _reading(game, upright.columns_of(game, rows, lines[at]), entries)


def _numbered(sheet: Sheet, entries: list[Entry]) -> Reading:
    """Numbered lines are columns, unless the user says that they are rows."""
    numbered = [entry for entry in entries if entry.kind == "column"]
    for due, entry in enumerate(numbered, start=1):
        if entry.number not in (None, due):
            raise entry.line.error(f"this is column {entry.number}, but column {due} is next")

    def as_rows() -> Reading:
        rows = [line for entry in numbered for line in (entry.line, *entry.following)]
        return _reading(sheet.game, upright.columns_of(sheet.game, rows), entries)

    if sheet.order == "rows":
        return as_rows()
    try:
        return _reading(sheet.game, [entry.cards for entry in numbered], entries)
    except InputError as error:
        fault = str(error)
    with suppress(InputError):
        as_rows()
        fault = f"if the lines are rows, use --order rows. If they are columns, {fault}"
    raise InputError(fault)


def _as_columns(game: Game, entries: list[Entry]) -> Reading:
    return _reading(game, _take_columns(game, entries), entries)


def _as_rows(game: Game, entries: list[Entry]) -> Reading:
    return _reading(game, upright.columns_of(game, _take_rows(entries)), entries)


def _holder(entries: list[Entry]) -> Entry:
    """The entry whose following lines hold the tableau."""
    return max(entries, key=lambda entry: (entry.kind == "tableau", len(entry.following)))


def _take_rows(entries: list[Entry]) -> list[Line]:
    """The unlabelled lines, but for one that holds the cards of a label above it."""
    holder = _holder(entries)
    first, second, *_ = [*map(number_of_cards, holder.following[:2]), 0, 0]
    is_bare_label = holder.kind in _CARD_PILES and not words_of(holder.line.text)
    kept = int(is_bare_label and not second <= first <= COLUMNS)
    rows, holder.following = holder.following[kept:], holder.following[:kept]
    return rows


def _take_columns(game: Game, entries: list[Entry]) -> list[list[Written]]:
    """The seven columns. Unlabelled lines that stay in their entries are wrapped lines."""
    holder, heights = _holder(entries), dealt_heights(game)
    rows = [pile_on(line) for line in holder.following]
    labels = [entry.kind for entry in entries if entry.kind not in ("", "tableau")]
    if len(labels) == 1 and (opening := _unwrapped(rows, heights)):
        columns, used = opening
    else:
        columns, used = rows[-COLUMNS:], COLUMNS
    wrapped = sum(len(row) for row in rows[:-used])
    room = len(DECK) - sum(heights) - len(words_of(holder.line.text))
    if len(columns) != COLUMNS or (wrapped and (holder.kind not in _CARD_PILES or wrapped > room)):
        advice = (
            ask_for_a_label(game)
            if len(rows) > COLUMNS and "talon" not in labels
            else "give each a line, with - for an empty one, "
            "and number them (1: to 7:) if one takes several lines"
        )
        raise InputError(f"there are {len(rows)} tableau piles where 7 are needed: {advice}")
    del holder.following[-used:]
    return columns


def _unwrapped(
    rows: list[list[Written]], heights: list[int]
) -> tuple[list[list[Written]], int] | None:
    """The columns of a fresh deal, if the last rows join up to them, and the count of rows."""
    remaining, columns = list(rows), []
    for height in reversed(heights):
        column: list[Written] = []
        while len(column) < height and remaining and remaining[-1]:
            column = remaining.pop() + column
        if len(column) != height:
            return None
        columns.append(column)
    return columns[::-1], len(rows) - len(remaining)


def _reading(game: Game, columns: list[list[Written]], entries: list[Entry]) -> Reading:
    """The position with these columns, and the other piles from the entries."""
    piles, seen = Piles(columns), set[str]()
    for entry in (entry for entry in entries if entry.kind != "column"):
        if entry.kind in seen - {"rule"}:
            raise entry.line.error("this is given twice; an input holds one deal")
        if entry.following and entry.kind not in _CARD_PILES:
            raise entry.following[0].error("these cards belong to no pile: give the line a label")
        seen.add(entry.kind)
        _fill(piles, entry, game)
    position = piles.position(game)
    return Reading(position, (*_joined_lines(position, entries), *_lack_of_marks(position, piles)))


def _joined_lines(position: Position, entries: list[Entry]) -> list[str]:
    """In a game under way, a line that seems wrapped may be a pile that has lost its label."""
    kinds = {entry.kind for entry in entries} - {"", "tableau", "column", "rule"}
    is_fresh = kinds == {"talon"} and has_opening_shape(position)
    piles = _CARD_PILES if position.game._traits.talon == "stock" else ("talon",)
    if is_fresh or kinds.issuperset(piles):
        return []
    return [
        f"line {entry.following[-1].number} was read as more of the pile on line "
        f"{entry.line.number}; if it is another pile, start it with its label"
        for entry in entries
        if entry.following
    ]


def _lack_of_marks(position: Position, piles: Piles) -> list[str]:
    dealt = zip(position.tableau, position.game._traits.face_down, strict=True)
    may_hide = any(hidden and len(column) > 1 for column, hidden in dealt)
    if piles.face_down or any(position.face_down) or not may_hide:
        return []
    return [
        "every card in the columns was read as face up; write one that is not as <9C> "
        "(the line 'Face down: none' leaves this note out)"
    ]


def _fill(piles: Piles, entry: Entry, game: Game) -> None:
    line = entry.line
    text = " ".join(part.text for part in (line, *entry.following))
    if entry.kind == "talon" and text.count("==>") == text.count("<==") == 1:
        # Klondike-Solver puts the waste, top card first, before a stock that is between arrows.
        waste, _, stock = text.removesuffix("<==").partition("==>")
        piles.waste += cards_of(pile_on(Line(line.number, waste)))[::-1]
        piles.talon = cards_of(pile_on(Line(line.number, stock)))
    elif entry.kind == "talon":
        piles.talon = cards_of(entry.cards)
    elif entry.kind == "waste":
        piles.waste += cards_of(entry.cards)
    elif entry.kind == "foundations":
        # Klondike-Solver writes H-5 for the five of hearts, and H-0 for no card.
        text = _SUIT_AND_HEIGHT.sub(lambda m: "" if m[2] == "0" else m[2] + m[1], text)
        tops = " ".join(word for word in words_of(text) if word != "-")
        piles.foundations = cards_of(pile_on(Line(line.number, tops)))
    elif entry.kind == "passes_used":
        piles.redeals = _numbers(line, 1)[0]
    elif entry.kind == "current_pass":
        piles.redeals = _numbers(line, 1, least=1)[0] - 1
    elif entry.kind == "face_down":
        piles.face_down = (0,) * COLUMNS if is_empty_pile(line) else _numbers(line, COLUMNS)
    elif entry.kind == "rule":
        _check_rule(line, game)


def _numbers(line: Line, count: int, least: int = 0) -> tuple[int, ...]:
    words = words_of(line.text)
    if len(words) == count and all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        numbers = tuple(map(int, words))
        if min(numbers) >= least:
            return numbers
    wanted = f"a whole number from {least}" if count == 1 else f"{count} numbers"
    raise line.error(f"expected {wanted}, not {quoted(line.text)}")


def _check_rule(line: Line, game: Game) -> None:
    """A board cannot set a rule, and must not seem to."""
    rule, *value = words_of(re.sub("[:=]", " ", line.text.lower()))
    in_force = game.rules.get(rule)
    spelled = "x".join(map(str, in_force)) if isinstance(in_force, tuple) else str(in_force)
    if value[:1] != [spelled]:
        also = "; for those already used write 'Passes used: 1'" if rule == "passes" else ""
        raise line.error(f"a board does not set the rules: use the option --{rule}{also}")
