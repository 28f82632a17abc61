"""Read a fresh deal that is just its 52 cards in a row: as names, or as a string of digits."""

import re
from itertools import pairwise

from kabale._errors import InputError
from kabale._formats.spelling import read_cards
from kabale._formats.text import Line
from kabale._rules.cards import DECK, KING, SUITS, Card, card_of
from kabale._rules.deals.orders import BY_COLUMNS, TABLEAU_CARDS, redealt
from kabale._rules.game import Game, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.reachable import check_deck, check_reachable

ORDERS = ("dealt", "minimal")
DECK_DIGITS = 3 * len(DECK)


def read_deck_string(game: Game, digits: str) -> Position:
    """Three digits a card: its rank from 01 to 13, and its suit from 1 to 4."""
    if len(digits) > DECK_DIGITS and len(digits) % DECK_DIGITS == 0:
        raise InputError(f"the input holds {len(digits) // DECK_DIGITS} deck strings: give one")
    if len(digits) != DECK_DIGITS:
        lost_zero = ", so a leading 0 may have been lost" if len(digits) == DECK_DIGITS - 1 else ""
        raise InputError(
            f"too {'few' if len(digits) < DECK_DIGITS else 'many'} cards for a deck string: "
            f"{len(digits) // 3} of 52 ({len(digits)} digits of {DECK_DIGITS}{lost_zero}); "
            "a deal number has at most 20 digits"
        )
    deck = []
    for number, group in enumerate(re.findall("...", digits), start=1):
        rank, suit = int(group[:2]), int(group[2])
        if not (1 <= rank <= KING and 1 <= suit <= len(SUITS)):
            raise InputError(
                f"card {number} of the deck string is {group}: "
                "a card is a rank from 01 to 13 and a suit from 1 to 4"
            )
        deck.append(card_of(rank, SUITS[suit - 1]))
    _check_cards(deck)
    return game.deal_cards(deck)


def read_card_list(game: Game, lines: list[Line], order: str | None) -> Position:
    cards = [written.card for line in lines for written in read_cards(line)]
    _check_cards(cards)
    if game.name == "klondike":
        cards = _klondike_deck(cards, lines, order)
    elif order == "minimal":
        raise InputError("--order minimal is for Klondike; Scorpion's cards are in dealing order")
    elif order is None and _may_be_scorpion_columns(game, lines):
        raise InputError(
            "these lines may be columns or rows: for columns, add a line 'Reserve:' with its cards "
            "or the word dealt; for cards in dealing order, use --order dealt"
        )
    position = game._lay_out(tuple(cards))
    check_reachable(position)
    return position


def _check_cards(cards: list[Card]) -> None:
    check_deck((f"card {number}", card) for number, card in enumerate(cards, start=1))


def _klondike_deck(cards: list[Card], lines: list[Line], order: str | None) -> list[Card]:
    if order == "minimal":
        return redealt(cards[:TABLEAU_CARDS] + cards[TABLEAU_CARDS:][::-1], BY_COLUMNS)
    counts = [len(read_cards(line)) for line in lines]
    if list(range(1, COLUMNS + 1)) in (counts[:COLUMNS], counts[-COLUMNS:]):
        raise InputError(
            "these lines look like columns, not like cards for --order dealt: start the stock's "
            "line with 'Talon:', or use --order minimal if the stock is listed backwards"
        )
    if order is None:
        raise InputError(
            "a list of 52 Klondike cards does not say what order it is in: use --order dealt "
            "(row by row, then the stock) or --order minimal (MinimalKlondike's: column by "
            "column, then the stock backwards)"
        )
    return cards


def _may_be_scorpion_columns(game: Game, lines: list[Line]) -> bool:
    """Seven ragged lines, or lines whose lower case shows the face-down cards of columns."""
    rows = [read_cards(line) for line in lines]
    if len(rows) == COLUMNS and len({len(row) for row in rows[:-1]}) > 1:
        return not _is_wrapped(lines)
    lower = tuple(sum(w.lower_case for w in row) for row in rows if len(row) == COLUMNS)
    return any(lower) and lower == game._traits.face_down


def _is_wrapped(lines: list[Line]) -> bool:
    """Whether each line ends only because the next card would not have fitted on it."""
    width = max(len(line.text) for line in lines)
    return all(
        len(line.text) + 1 + len(following.text.split()[0]) > width
        for line, following in pairwise(lines)
    )
