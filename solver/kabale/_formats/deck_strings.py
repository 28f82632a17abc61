"""Read a deck string, alone or at the head of what MinimalKlondike prints."""

import re
from itertools import takewhile

from kabale._errors import InputError
from kabale._formats.piles import check_list
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import card_from
from kabale._formats.text import Line
from kabale._rules.cards import DECK, KING, LAST_DEAL, SUITS, Card, card_of

DECK_DIGITS = 3 * len(DECK)
_DIGITS = re.compile(r"""(?:(?:deal|deck) *+[:=]?)?[0-9\s,;"']++""", re.IGNORECASE)


def fits(sheet: Sheet) -> bool:
    digits = _digits(sheet.lines)
    is_whole = len(digits) == DECK_DIGITS or all(map(_is_digits, sheet.lines))
    return is_whole and len(digits) > len(str(LAST_DEAL))


def read(sheet: Sheet) -> Reading:
    deck = _deck(_digits(sheet.lines))
    below = sheet.lines[len(list(takewhile(_is_digits, sheet.lines))) :]
    reading = Reading(sheet.game.deal_cards(deck))
    if not below or _diagram(below) in ([], deck):
        return reading
    return reading.noting(
        f"the deck string was read as a fresh deal, and the diagram from line {below[0].number} "
        "shows another position; to go on from there, give the moves with --after"
    )


def _is_digits(line: Line) -> bool:
    return bool(_DIGITS.fullmatch(line.text))


def _digits(lines: list[Line]) -> str:
    return re.sub("[^0-9]+", "", "".join(line.text for line in takewhile(_is_digits, lines)))


def _diagram(lines: list[Line]) -> list[Card]:
    """The cards of MinimalKlondike's diagram. Those of a fresh deal are in dealing order."""
    if lines[0].text.split() != list("ABCDE") and not lines[0].text.startswith("Moves:"):
        raise lines[0].error("more follows the deck string; give one deal")
    if another := next((line for line in lines if len(_digits([line])) == DECK_DIGITS), None):
        raise another.error("this is a second deck string; give one deal")
    rows = takewhile(lambda line: not line.text.startswith("Moves:"), lines)
    words = [word for row in rows for word in row.text.replace("+", " ").split()]
    return [card for card in map(card_from, words) if card]


def _deck(digits: str) -> list[Card]:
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
    check_list(deck)
    return deck
