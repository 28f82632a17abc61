"""Read cards that have no labels. Most are a fresh deal's 52, in an order that the user names."""

from kabale._errors import InputError
from kabale._formats import board
from kabale._formats.labels import Entry
from kabale._formats.spelling import number_of_cards, read_cards
from kabale._formats.text import Line
from kabale._rules.cards import DECK, Card
from kabale._rules.game import Game, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights
from kabale._rules.reachable import check_deck, check_reachable

_MEANINGS = {
    "dealt": "row by row, then the {} from its next card",
    "columns": "column by column, then the {} from its next card",
    "minimal": "MinimalKlondike's: column by column, then the {} backwards",
}
_SQUARE = [COLUMNS] * COLUMNS


def read(game: Game, lines: list[Line], order: str | None) -> Position:
    counts, talon = list(map(number_of_cards, lines)), game._traits.talon
    if talon == "reserve" and order not in ("dealt", "minimal"):
        if counts in ([3, *_SQUARE], [*_SQUARE, 3]):
            return _square(game, lines, order)
        has_brackets = any("<" in line.text or "[" in line.text for line in lines)
        is_ragged = len(lines) == COLUMNS and len(set(counts[:-1])) > 1
        is_table = is_ragged or order == "rows" or (has_brackets and not order)
        if is_table and 1 < len(lines) < len(DECK):  # a dealt reserve needs no label
            return board.read(game, [Entry("", Line(0, ""), lines)], order)
    cards = whole_deck([written.card for line in lines for written in read_cards(line)])
    if not (orders := orders_for(game, counts)):
        raise InputError(f"these lines look like columns, not a list: {board.HOW_TO_LABEL[talon]}")
    if order not in orders:
        ways = " or ".join(f"--order {each} ({_MEANINGS[each].format(talon)})" for each in orders)
        raise InputError(f"a list of 52 cards does not say what order it is in: use {ways}")
    check_reachable(position := game._lay_out(tuple(cards[at] for at in places(game, order))))
    return position


def whole_deck(cards: list[Card]) -> list[Card]:
    check_deck((f"card {number}", card) for number, card in enumerate(cards, start=1))
    return cards


def places(game: Game, order: str | None) -> list[int]:
    """For each card in dealing order, where a list in this order has it."""
    fresh = game._lay_out(DECK)
    listed = sum(fresh.tableau, ()) + fresh._talon[:: -1 if order == "minimal" else 1]
    return list(map((DECK if order == "dealt" else listed).index, DECK))


def orders_for(game: Game, counts: list[int]) -> list[str]:
    """The orders that lines of so many cards do not speak against. None has the stock first."""
    heights = dealt_heights(game)
    if sorted(counts[-COLUMNS:]) == heights or counts == [len(DECK) - sum(heights), sum(heights)]:
        return []
    if not game._traits.has_stock:
        return ["dealt", "columns"]
    if counts[:COLUMNS] == heights[::-1]:
        return ["dealt"]
    return ["columns", "minimal"] if counts[:COLUMNS] == heights else list(_MEANINGS)


def _square(game: Game, lines: list[Line], order: str | None) -> Position:
    """Seven lines of seven cards, and the reserve above or below them."""
    reserve, *square = sorted(lines, key=number_of_cards)
    position = board.read(
        game, [Entry("tableau", reserve, square[:]), Entry("talon", reserve, [])], order
    )
    is_by_rows = position.tableau[0] != tuple(each.card for each in read_cards(square[0]))
    if is_by_rows and reserve is lines[-1] and not order:
        raise reserve.error("if these are the reserve, use --order dealt; or add 'Reserve: dealt'")
    return position
