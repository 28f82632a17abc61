"""Cards as people write them."""

import re
from itertools import accumulate
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.text import Line, quoted
from kabale._rules.cards import RANKS, SUITS, UNSEEN, Card, card_of

SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))

_SUITS = dict(zip(SUITS + "♣♦♥♠♧♢♡♤", SUITS * 3, strict=True))
_RANKS = (
    {rank: number for number, rank in enumerate(RANKS, start=1)}
    | {str(number): number for number in range(1, 14)}
    | {"E": 1, "B": 11, "KN": 11}  # Danish and Norwegian: es, bonde, knekt
)
_SYMBOL = "[♣♦♥♠♧♢♡♤]"
_RANK = "(?:1[0-3]|kn|[1-9atjqkeb])"
# D is the Danish and Norwegian queen only beside a symbol: among letters it could be diamonds.
CARD = (
    rf"(?:{_RANK}[cdhs]|[cdhs](?:1[0-3]|[1-9atjqk])"
    rf"|(?:{_RANK}|d) ?{_SYMBOL}|{_SYMBOL} ?(?:{_RANK}|d))(?![0-9a-z])"
)
"""The pattern of one card, to be matched whatever the case."""

_CARD = re.compile(CARD, re.IGNORECASE | re.ASCII)
_TOKEN = re.compile(rf"""{CARD}|[<>()\[\]]|[^\s,;|"'<>()\[\]]+""", re.IGNORECASE | re.ASCII)
_UNSEEN, _TIMES = r"(?:\?\??|xx)", r"[x*\u00d7]"
_UNSEEN_CARDS = re.compile(
    rf"x|{_UNSEEN}(?:{_TIMES}([0-9]{{1,2}}))?|([0-9]{{1,2}}){_TIMES}{_UNSEEN}", re.IGNORECASE
)
_OPENING, _CLOSING = "<([", ">)]"


class Written(NamedTuple):
    """A card, with what its spelling says about the side that is up."""

    card: Card
    bracketed: bool = False
    lower_case: bool = False


def card_from(token: str) -> Card | None:
    """The card that a token names, or None."""
    if not _CARD.fullmatch(token):
        return None
    name = token.upper().replace(" ", "")
    suit_first = re.match(_SYMBOL, name) or name[-1] not in _SUITS
    rank, suit = (name[1:], name[0]) if suit_first else (name[:-1], name[-1])
    return card_of(_RANKS["Q" if rank == "D" else rank], _SUITS[suit])


def words_of(text: str) -> list[str]:
    """The cards and other words, without brackets and what separates them."""
    return [token for token in _TOKEN.findall(text) if token not in _OPENING + _CLOSING]


def has_more_words(text: str, limit: int) -> bool:
    """Brackets count, and `??x6` as six. It stops reading when it knows."""
    counts = accumulate(max(_repeats(token[0]), 1) for token in _TOKEN.finditer(text))
    return any(count > limit for count in counts)


def is_card(token: str) -> bool:
    return bool(_CARD.fullmatch(token) or _UNSEEN_CARDS.fullmatch(token))


def is_surely_a_card(token: str) -> bool:
    """A card that could not be a word in a sentence, as `as`, `St` and `?` could."""
    is_word = token.isalpha() and not token.isupper()
    return "??" in token or (bool(_CARD.fullmatch(token)) and not is_word)


def is_marked(written: Written) -> bool:
    """Whether the card is surely meant to be face down."""
    return written.bracketed or written.card is UNSEEN


def read_card(token: str, bracketed: bool = False) -> Written:
    card = UNSEEN if token.lower() in ("??", "?", "xx", "x") else card_from(token)
    if card is None:
        raise InputError(f"{quoted(token)} is not a card: {_advice(token)}")
    has_symbol = re.search(_SYMBOL, token)
    return Written(card, bracketed, lower_case=not has_symbol and bool(set(token) & set("cdhs")))


def read_cards(line: Line) -> list[Written]:
    """Every card on a line. `??x3` stands for three unseen ones."""
    return [written for _, written in placed_cards(line)]


def placed_cards(line: Line) -> list[tuple[re.Match[str], Written]]:
    """Every card on a line, with where it stands."""
    cards, bracketed = list[tuple[re.Match[str], Written]](), False
    try:
        for token in _TOKEN.finditer(line.spaced.rstrip()):
            if token[0] in _OPENING + _CLOSING:
                if bracketed == (token[0] in _OPENING):
                    raise InputError(f"the bracket {token[0]!r} has no partner")
                bracketed = not bracketed
            elif _UNSEEN_CARDS.fullmatch(token[0]):
                cards += [(token, Written(UNSEEN))] * _repeats(token[0])
            else:
                cards.append((token, read_card(token[0], bracketed)))
        if bracketed:
            raise InputError("a bracket is never closed")
    except InputError as error:
        raise line.error(str(error)) from None
    return cards


def number_of_cards(line: Line) -> int:
    """How many cards the line has, whatever else is on it."""
    return sum(_repeats(word) for word in words_of(line.text) if is_card(word))


def _repeats(token: str) -> int:
    match = _UNSEEN_CARDS.fullmatch(token)
    return int(match[1] or match[2] or 1) if match else 1


def _advice(token: str) -> str:
    if token == "##":
        return "Solvitaire prints that for a face-down card; give its number, as in solvitaire:1"
    if re.fullmatch("d[cdhs]", token, re.IGNORECASE):
        return "for a queen write Q, or D before a suit symbol"
    if re.match("[0-9]{6}", token):
        return "a deck string has 156 digits, and nothing else"
    if token[1:] in ("?", "0?"):
        return "a suit symbol may have been lost when the file was saved; save it as UTF-8"
    return "write a rank (A, 2 to 10, T, J, Q, K) and a suit (C, D, H, S), as in 9C"
