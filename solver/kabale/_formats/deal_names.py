"""Read a deal that is one word: a number, `Game: 1`, a Green Felt address or a deck string."""

import re
from itertools import takewhile

from kabale._errors import InputError
from kabale._formats.card_lists import whole_deck
from kabale._formats.spelling import FLAGS
from kabale._formats.text import Line
from kabale._rules.cards import DECK, LAST_DEAL, SUITS, Card
from kabale._rules.deals.numberings import NUMBERINGS, is_deal_name
from kabale._rules.game import Game, Position

DECK_DIGITS = 3 * len(DECK)
DIGITS = {card: f"{card.rank:02}{SUITS.index(card.suit) + 1}" for card in DECK}
"""Each card as a deck string has it."""

_CARD_OF_DIGITS = {digits: card for card, digits in DIGITS.items()}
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
    line, name = lines[0], bare(lines[0].text)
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
    digits, below = re.sub("[^0-9]+", "", "".join(top)), lines[len(top) :]
    if len(digits) != DECK_DIGITS and (below or len(digits) <= len(str(LAST_DEAL))):
        return None
    if below and not below[0].text.startswith("Moves:"):
        raise below[0].error("more follows the deck string; give one deal")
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
    for number, group in enumerate(groups := re.findall("...", digits), start=1):
        if group not in _CARD_OF_DIGITS:
            raise InputError(f"card {number} of the deck string is {group}, not a rank and a suit")
    return whole_deck([_CARD_OF_DIGITS[group] for group in groups])
