"""Cards, and the deck that a deal number gives."""

from __future__ import annotations

from typing import NoReturn

from kabale._errors import InputError, whole_number

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
ACE, KING = 1, 13
LAST_DEAL = 2**64 - 1


class Card(str):
    """A card, which is also its own name: `Card("10h") == "TH"`.

    `Card("??")` stands for a card that the player has not seen. It has no rank, suit or colour:
    asking for one raises InputError. Test for it with `card == "??"`.
    """

    rank: int
    """1 for an ace to 13 for a king."""
    suit: str
    """One of C, D, H and S."""
    is_red: bool
    """True for diamonds and hearts."""

    def __new__(cls, name: str) -> Card:
        card = _BY_NAME.get(str(name).upper().replace("10", "T"))
        if card is None:
            raise InputError(
                f"{name!r} is not a card: give a rank ({RANKS}) and a suit ({SUITS}), as in 9C"
            )
        return card

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)


class _UnseenCard(Card):
    def __getattr__(self, name: str) -> NoReturn:
        word = {"rank": "rank", "suit": "suit", "is_red": "colour"}.get(name)
        if not word:
            raise AttributeError(name)
        raise InputError(f'?? is an unseen card, so its {word} is not known: test card == "??"')


def _make_card(name: str) -> Card:
    card = str.__new__(Card, name)
    card.rank = RANKS.find(name[0]) + 1
    card.suit = name[1]
    card.is_red = name[1] in "DH"
    return card


DECK = tuple(_make_card(rank + suit) for suit in SUITS for rank in RANKS)
"""The 52 cards in the order from which a shuffle starts."""
UNSEEN: Card = str.__new__(_UnseenCard, "??")
ACES = frozenset(card for card in DECK if card.rank == ACE)
KINGS = frozenset(card for card in DECK if card.rank == KING)
CARD_NUMBERS = {card: number for number, card in enumerate(DECK)}
_BY_NAME: dict[str, Card] = {card: card for card in (*DECK, UNSEEN)}


def card_of(rank: int, suit: str) -> Card:
    """The card of this rank (1 to 13) and suit."""
    return _BY_NAME[RANKS[rank - 1] + suit]


_ONE_HIGHER = {card: [each for each in DECK if each.rank == card.rank + 1] for card in DECK}
PARENTS = {
    "alternate": {c: {p for p in _ONE_HIGHER[c] if p.is_red != c.is_red} for c in DECK},
    "suit": {c: {p for p in _ONE_HIGHER[c] if p.suit == c.suit} for c in DECK},
}
"""For each way of building, the cards that each card may be put on."""
CHILDREN = {
    build: {card: {c for c in DECK if card in parents[c]} for card in (*DECK, UNSEEN)}
    for build, parents in PARENTS.items()
}

RISING = {suit: tuple(card for card in DECK if card.suit == suit) for suit in SUITS}
"""Each suit from its ace up, as a foundation takes it."""
FULL_SUITS = {cards[::-1] for cards in RISING.values()}
"""Each suit from its king down to its ace."""


def shuffled_deck(number: int) -> list[Card]:
    """The deck of a deal number, in dealing order. This must never change: see docs/rules.md."""
    state = whole_number("a deal number", number, 0, LAST_DEAL)
    deck = list(DECK)
    for i in range(51, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        output = z ^ (z >> 31)
        j = ((output >> 32) * (i + 1)) >> 32
        deck[i], deck[j] = deck[j], deck[i]
    return deck
