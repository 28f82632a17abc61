"""Read a saved game of KPatience: XML with the deal, and then each change of the table."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from kabale._errors import InputError
from kabale._formats.piles import Piles, check_draw
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import Written
from kabale._formats.text import quoted
from kabale._rules.cards import DECK, Card

_START = re.compile(r"<(\?xml|kpat-game)\b")
_RANKS = "ace two three four five six seven eight nine ten jack queen king"
_NAMES = [
    (suit, rank) for suit in ("clubs", "diamonds", "hearts", "spades") for rank in _RANKS.split()
]
_CARDS = dict(zip(_NAMES, DECK, strict=True))
_COLUMNS, _FOUNDATIONS = [f"play{n}" for n in range(7)], [f"target{n}" for n in range(4)]
_PILES = ("talon", "pile", *_COLUMNS, *_FOUNDATIONS)


class _Change(NamedTuple):
    place: int
    """Counted from the bottom of the pile."""
    pile: str
    card: Card
    turn: str | None


def fits(sheet: Sheet) -> bool:
    return bool(_START.match(sheet.lines[0].text))


def read(sheet: Sheet) -> Reading:
    root = _parse("\n".join(line.text for line in sheet.lines))
    if (kind := root.get("game-type", root.tag)) != "klondike":
        raise InputError(f"this XML holds {quoted(kind)}, and not KPatience's Klondike")
    check_draw(sheet.game, root.get("game-type-options", str(sheet.game._traits.draw)))
    return Reading(_table(root).position(sheet.game))


def _parse(text: str) -> ElementTree.Element:
    if "<!ENTITY" in text:
        raise InputError("this XML defines entities, which no saved game does")
    try:
        return ElementTree.fromstring(text)
    except (ElementTree.ParseError, UnicodeError) as error:
        raise InputError(f"this is not valid XML ({str(error).partition(':')[0]})") from None


def _table(root: ElementTree.Element) -> Piles:
    piles: dict[str, list[Card]] = {name: [] for name in _PILES}
    turns, redeals = dict[Card, str](), 0
    for state in root.iterfind("state"):
        changes = list(_changes(state))
        redeals += any(each.pile == "talon" and each.card in piles["pile"] for each in changes)
        turns |= {each.card: each.turn for each in changes if each.turn}
        _move(piles, changes)
        if state.get("current") == "true":  # the states after it were undone
            break
    return Piles(
        [[Written(card) for card in piles[name]] for name in _COLUMNS],
        talon=piles["talon"][::-1],
        waste=piles["pile"],
        foundations=[card for name in _FOUNDATIONS for card in piles[name]],
        redeals=redeals,
        face_down=tuple(sum(turns.get(card) != "face-up" for card in piles[n]) for n in _COLUMNS),
    )


def _changes(state: ElementTree.Element) -> Iterator[_Change]:
    for move in state.iterfind("move"):
        pile, start = move.get("pile", ""), move.get("position", "")
        if pile not in _PILES or not re.fullmatch("[0-9]{1,2}", start):
            raise InputError(f"Klondike has no position {quoted(start)} in a pile {quoted(pile)}")
        for place, card in enumerate(move.iterfind("card"), start=int(start)):
            suit, rank = card.get("suit", ""), card.get("rank", "")
            if (suit, rank) not in _CARDS:
                raise InputError(f"the {quoted(rank)} of {quoted(suit)} is not a card")
            yield _Change(place, pile, _CARDS[suit, rank], card.get("turn"))


def _move(piles: dict[str, list[Card]], changes: list[_Change]) -> None:
    moved = {change.card for change in changes}
    for pile in piles.values() if moved else ():
        pile[:] = [card for card in pile if card not in moved]
    for place, name, card, _ in sorted(changes, key=lambda change: change.place):
        piles[name].insert(place, card)
