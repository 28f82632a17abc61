"""Read a deal that has no labels: a deal's name, a deck string, or a bare list of cards."""

import re
from itertools import takewhile

from kabale._errors import InputError
from kabale._formats import board
from kabale._formats.labels import Entry
from kabale._formats.spelling import FLAGS, number_of_cards, read_cards
from kabale._formats.text import Line
from kabale._rules.cards import DECK, LAST_DEAL, SUITS, Card
from kabale._rules.deals.numberings import NUMBERINGS, is_deal_name
from kabale._rules.game import Game, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import dealt_heights
from kabale._rules.reachable import check_deck, check_reachable

DECK_DIGITS = 3 * len(DECK)
DIGITS = {card: f"{card.rank:02}{SUITS.index(card.suit) + 1}" for card in DECK}
"""Each card as a deck string has it."""

_CARD_OF_DIGITS = {digits: card for card, digits in DIGITS.items()}
_LONGEST_NUMBER = len(str(NUMBERINGS["exact"].last))
_DECK_STRING = re.compile(r"""(?:(?:deal|deck) *+[:=]?)?[0-9\s,;"']++""", FLAGS)
_GAME = re.compile(r"game *+(:?) *+([-+]?[0-9]++)", FLAGS)
_SITE = r"<?(?:https?://)?(?:www\.)?greenfelt\.net/"
_ADDRESS = re.compile(rf"{_SITE}(?:klondike/?\?(?:\S*&)?game=([^\s&>]*+))?\S*+", FLAGS)


def bare(text: str) -> str:
    """Without what a spreadsheet puts around a cell."""
    return text.strip("=`\"',; \t\xa0\udca0\x1a")


def is_name(line: Line) -> bool:
    text = bare(line.text)
    return bool(is_deal_name(text) or _GAME.fullmatch(text) or _ADDRESS.fullmatch(text))


def is_surely_a_name(line: Line) -> bool:
    """Above a board, `Game 3`, `Date: 2024` and an address are titles."""
    program, colon, _ = bare(line.text).lower().partition(":")
    return bool(colon) and program.strip() in (*NUMBERINGS, "game") and is_name(line)


def read_name(game: Game, lines: list[Line]) -> Position:
    line = lines[0]
    name = bare(line.text)
    if lines[1:]:
        raise lines[1].error("more follows the deal: give one, and start any other line with #")
    if address := _ADDRESS.fullmatch(name):
        if not address[1]:
            raise line.error("of Green Felt's addresses, only klondike?game=N names a deal")
        name = f"greenfelt:{address[1]}"
    elif match := _GAME.fullmatch(name):
        name = f"shootme:{match[2]}"
        if not match[1]:
            raise line.error(f"whose number is this? Write {match[2]} for kabale's, or {name}")
    return game.deal(name)


def from_deck_string(game: Game, lines: list[Line]) -> Position | None:
    """None if the lines are something else."""
    top = list(takewhile(_DECK_STRING.fullmatch, (line.text for line in lines)))
    digits = re.sub("[^0-9]+", "", "".join(top))
    below = lines[len(top) :]
    if len(digits) != DECK_DIGITS and (below or len(digits) <= len(str(LAST_DEAL))):
        return None
    if below and not below[0].text.startswith("Moves:"):
        raise below[0].error("more follows the deck string; give one deal")
    if top == [digits] and len(digits) <= _LONGEST_NUMBER:
        raise lines[0].error(
            f"these {len(digits)} digits are too many for kabale's deal numbers, and too few for a "
            "deck string: put microsoft: before a number of Microsoft's game, or exact: before "
            "one of lonelybot's"
        )
    return game.deal_cards(_deck(digits))


def _deck(digits: str) -> list[Card]:
    if len(digits) > DECK_DIGITS and len(digits) % DECK_DIGITS == 0:
        raise InputError(f"the input holds {len(digits) // DECK_DIGITS} deck strings: give one")
    if len(digits) != DECK_DIGITS:
        lost_zero = ", so a leading 0 may have been lost" if len(digits) == DECK_DIGITS - 1 else ""
        raise InputError(
            f"too {'few' if len(digits) < DECK_DIGITS else 'many'} cards for a deck string: "
            f"{len(digits) // 3} of 52 ({len(digits)} digits of {DECK_DIGITS}{lost_zero}); "
            "a deal number has at most 20 digits"
        )
    groups = re.findall("...", digits)
    for number, group in enumerate(groups, start=1):
        if group not in _CARD_OF_DIGITS:
            raise InputError(f"card {number} of the deck string is {group}, not a rank and a suit")
    return whole_deck([_CARD_OF_DIGITS[group] for group in groups])


# Lists of cards. Most are a fresh deal's 52, in an order that the user names.

_MEANINGS = {
    "dealt": "row by row, then the {} from its next card",
    "columns": "column by column, then the {} from its next card",
    "minimal": "MinimalKlondike's: column by column, then the {} backwards",
}
_SQUARE = [COLUMNS] * COLUMNS


def read_list(game: Game, lines: list[Line], order: str | None) -> Position:
    counts = list(map(number_of_cards, lines))
    talon = game._traits.talon
    if talon == "reserve" and order not in ("dealt", "minimal"):
        if counts in ([3, *_SQUARE], [*_SQUARE, 3]):
            return _square(game, lines, order)
        has_brackets = any("<" in line.text or "[" in line.text for line in lines)
        is_ragged = len(lines) == COLUMNS and len(set(counts[:-1])) > 1
        is_table = is_ragged or order == "rows" or (has_brackets and not order)
        if is_table and 1 < len(lines) < len(DECK):  # a dealt reserve needs no label
            return board.read(game, [Entry("", Line(0, ""), lines)], order)
    cards = whole_deck([written.card for line in lines for written in read_cards(line)])
    orders = orders_for(game, counts)
    if not orders:
        raise InputError(f"these lines look like columns, not a list: {board.HOW_TO_LABEL[talon]}")
    if order not in orders:
        ways = " or ".join(f"--order {each} ({_MEANINGS[each].format(talon)})" for each in orders)
        raise InputError(f"a list of 52 cards does not say what order it is in: use {ways}")
    position = game._lay_out(tuple(cards[at] for at in places(game, order)))
    check_reachable(position)
    return position


def whole_deck(cards: list[Card]) -> list[Card]:
    check_deck((f"card {number}", card) for number, card in enumerate(cards, start=1))
    return cards


def places(game: Game, order: str | None) -> list[int]:
    """For each card in dealing order, where a list in this order has it."""
    fresh = game._lay_out(DECK)
    talon = fresh._talon[::-1] if order == "minimal" else fresh._talon
    listed = DECK if order == "dealt" else sum(fresh.tableau, ()) + talon
    return list(map(listed.index, DECK))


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
