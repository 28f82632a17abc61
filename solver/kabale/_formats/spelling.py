"""Cards as people write them."""

import re
from functools import lru_cache
from typing import NamedTuple

from kabale._errors import InputError
from kabale._formats.text import Line, quoted
from kabale._rules.cards import RANKS, SUITS, UNSEEN, Card, card_of

FLAGS = re.IGNORECASE | re.ASCII
SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))

RANK_WORD = "ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king"
SUIT_WORD = "(?:club|diamond|heart|spade)s?"
_SUITS = dict(zip(SUITS + "♣♦♥♠♧♢♡♤", SUITS * 3, strict=True))
_SPELLINGS_OF_RANKS = RANKS, map(str, range(1, 14)), RANK_WORD.upper().split("|")
_RANKS = {name: rank for names in _SPELLINGS_OF_RANKS for rank, name in enumerate(names, start=1)}
_RANKS |= {"E": 1, "B": 11, "KN": 11, "D": 12}  # Danish and Norwegian: es, bonde, knekt, dame
_SYMBOL = "[♣♦♥♠♧♢♡♤]"
_SHORT = "(?:1[0-3]|[1-9atjqk])"
_OF = "(?:[ _-]?of[ _-]?|[ _])"
RANK = f"(?:{RANK_WORD}|kn|{_SHORT}|[ebd])"
SUIT = f"(?:{SUIT_WORD}|[cdhs]|{_SYMBOL})"
_WAYS_TO_SPELL = (
    f"(?:{_SHORT}|kn|[eb])[cdhs]|[cdhs]{_SHORT}",
    f"{RANK}{_OF}?{_SYMBOL}|{_SYMBOL}[ ]?{RANK}(?!{_SYMBOL})",  # among letters, D is diamonds
    f"(?:{RANK_WORD}|{_SHORT}){_OF}(?:{SUIT_WORD}|[cdhs](?![ ]?{_SYMBOL}))",
    f"(?:{SUIT_WORD}|[cdhs])[ _](?:{RANK_WORD}|{_SHORT})",
)
CARD = f"(?:{'|'.join(_WAYS_TO_SPELL)})(?![0-9a-z])"
"""The pattern of one card, to be matched with `FLAGS`."""

_CARD = re.compile(CARD, FLAGS)
_PARTS = re.compile(f"({RANK}){_OF}?({SUIT})|({SUIT})[ _]?({RANK})", FLAGS)
_BETWEEN = r"""\s,;|"'<>()\[\]"""
_PLAIN_CARD = f"(?:10|[2-9atjqk])(?:[cdhs]|{_SYMBOL})"
_RUN_TOGETHER = f"{_PLAIN_CARD}(?=(?:{_PLAIN_CARD}){{1,51}}+(?![0-9a-z]))"
"""A card with more straight after it, as in `7s7d4d`."""
_TOKEN = re.compile(rf"{CARD}|{_RUN_TOGETHER}|[<>()\[\]]|[^{_BETWEEN}]+", FLAGS)
_BACK = r"(?:\?\??|xx)"
_UNSEEN = re.compile(rf"[x?#*░▒▓█🂠]++|{_BACK}[x*]([0-9]{{1,2}})|([0-9]{{1,2}})[x*]{_BACK}", FLAGS)
_NOTHING = re.compile(rf"[{_BETWEEN}]*+(-{{0,3}}+|none|empty|dealt|used)[{_BETWEEN}]*+", FLAGS)
_OPENING = "<(["
_CLOSING = ">)]"


class Written(NamedTuple):
    """A card, with what its spelling says about the side that is up."""

    card: Card
    bracketed: bool = False
    lower_case: bool = False


@lru_cache(maxsize=1024)
def read_card(token: str, bracketed: bool = False) -> Written:
    if _UNSEEN.fullmatch(token) and cards_in(token) == 1 and token != "##":
        return Written(UNSEEN)
    parts = _PARTS.fullmatch(token)
    if not (parts and _CARD.fullmatch(token)):
        raise InputError(f"{quoted(token)} is not a card: {_advice(token)}")
    rank = parts[1] or parts[4]
    suit = parts[2] or parts[3]
    card = card_of(_RANKS[rank.upper()], _SUITS[suit[0].upper()])
    return Written(card, bracketed, lower_case=len(suit) == 1 and suit.islower())


def words_of(text: str) -> list[str]:
    """The cards and other words, without brackets and what separates them."""
    return [token for token in _TOKEN.findall(text) if token not in _OPENING + _CLOSING]


@lru_cache(maxsize=1024)
def cards_in(word: str) -> int:
    """1 for a card, 3 for `??x3`, and 0 for any other word."""
    unseen = _UNSEEN.fullmatch(word)
    if unseen:
        return int(unseen[1] or unseen[2] or 1)
    return 1 if _CARD.fullmatch(word) else 0


@lru_cache(maxsize=64)
def number_of_cards(line: Line) -> int:
    return sum(map(cards_in, words_of(line.text)))


def is_empty_pile(line: Line) -> bool:
    return bool(_NOTHING.fullmatch(line.text))


def read_cards(line: Line) -> list[Written]:
    """Every card on a line. `??x3` stands for three unseen ones."""
    return [] if is_empty_pile(line) else [written for _, written in placed_cards(line)]


def placed_cards(line: Line) -> list[tuple[re.Match[str], Written]]:
    """Every card on a line, with where it stands."""
    cards: list[tuple[re.Match[str], Written]] = []
    bracketed = False
    try:
        for token in _TOKEN.finditer(line.spaced.rstrip()):
            if token[0] in _OPENING + _CLOSING:
                if bracketed == (token[0] in _OPENING):
                    raise InputError(f"the bracket {token[0]!r} has no partner")
                bracketed = not bracketed
            elif _UNSEEN.fullmatch(token[0]):
                cards += [(token, Written(UNSEEN))] * cards_in(token[0])
            else:
                cards.append((token, read_card(token[0], bracketed)))
        if bracketed:
            raise InputError("a bracket is never closed")
    except InputError as error:
        raise line.error(str(error)) from None
    return cards


def _advice(token: str) -> str:
    if token == "##":
        return "Solvitaire prints that for a face-down card; give its number, as in solvitaire:1"
    if re.fullmatch("d[cdhs]", token, FLAGS):
        return "for a queen write Q, or D before a suit symbol"
    if re.match("[0-9]{6}", token):
        return "a deck string has 156 digits, and nothing else"
    if token[1:] in ("?", "0?") or re.search("[\udc80-\udcff]", token):
        return "a suit symbol may have been lost when the file was saved; save it as UTF-8"
    return "write a rank (A, 2 to 10, T, J, Q, K) and a suit (C, D, H, S), as in 9C"
