"""The cards that doom a game of Scorpion, and their story."""

from __future__ import annotations

from collections.abc import Collection

from kabale._losses.checker import CARDS, SUIT_BITS, Blockade, Column, ScorpionTable
from kabale._losses.shrinking import fewest
from kabale._rules.cards import DECK, KING, Card, card_of
from kabale._rules.game import Position
from kabale._stopping import StopFlag

_TRIES, _FEW_ENOUGH = 20, 2
_BLANK = {card: SUIT_BITS * (4 + index) + 14 for index, card in enumerate(CARDS)}
"""For each card, a number that is no card and has no successor."""


def doomed_cards(position: Position, stop: StopFlag) -> list[Card]:
    """The fewest cards that are found to keep some of them blocked, or none."""

    def dooms(cards: list[Card]) -> bool:
        return bool(blocked_by(position, cards))

    if not dooms(position._cards):
        return []
    return fewest(position._cards, dooms, _TRIES, lambda cards: len(cards) <= _FEW_ENOUGH)


def blocked_by(position: Position, kept: Collection[Card]) -> list[Card]:
    """Those that the checker finds blocked when every other card is a blank.

    A blank might really be the successor of the card on it. But that card is then blocked only if
    it is face down, and on a face-down successor it loses the game by itself.
    """
    number = (_BLANK | {card: CARDS[card] for card in kept}).__getitem__
    piles = (tuple(map(number, column)) for column in position.tableau)
    columns = tuple(map(Column, piles, position.face_down))
    reserve = tuple(map(number, position._talon))
    blocked = Blockade(ScorpionTable(columns, reserve), position.game._traits.keep_suits).cards()
    return [card for card in kept if CARDS[card] in blocked]


def story(position: Position, cards: list[Card]) -> str:
    """What each blocked card waits for, in the order of the chain."""
    blocked, sentences = blocked_by(position, cards), []
    waits = {card: _wait_of(position, card, blocked) for card in sorted(blocked, key=DECK.index)}
    holders = {holder for _, holder in waits.values()}
    untold = [card for card in waits if card in holders or not _is_face_down(position, card)]
    card = untold[0]
    while untold:
        untold.remove(card)
        sentence, holder = waits[card]
        sentences.append(sentence)
        card = holder if holder in untold else [*untold, card][0]
    if len(sentences) == 1:
        return f"{sentences[0]}, so it can never move."
    none = "none" if sentences[2:] else "neither"
    return f"{'. '.join(sentences)}. So {none} of them can move first."


def _wait_of(position: Position, card: Card, blocked: list[Card]) -> tuple[str, Card]:
    """Why a card cannot move, and the card that it waits for."""
    if holder := _is_face_down(position, card) and _holder(position, card, blocked):
        return f"The {card} is face down under the {holder}", holder
    if card.rank == KING:
        return f"The {card} needs a space, and no column can be emptied", card
    wanted = card_of(card.rank + 1, card.suit)
    holder = _holder(position, wanted, blocked)
    if holder is card:
        return f"The {card} needs the {wanted}, which is face down under it", card
    if holder:
        return f"The {card} needs the {wanted}, which is under the {holder}", holder
    return f"The {card} needs the {wanted}, which it carries", wanted


def _is_face_down(position: Position, card: Card) -> bool:
    return any(card in c[:n] for c, n in zip(position.tableau, position.face_down, strict=True))


def _holder(position: Position, card: Card, blocked: list[Card]) -> Card | None:
    """A blocked card that must move before this one can be the end of its column."""
    for column, hidden in zip(position.tableau, position.face_down, strict=True):
        if card in column:
            row = column.index(card) + 1
            return next((c for c in column[row : max(row, hidden) + 1][::-1] if c in blocked), None)
    return None
