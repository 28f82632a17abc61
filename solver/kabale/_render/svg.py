"""Cards and tables as SVG. Suits are drawn as shapes, so that no font is needed for them."""

from html import escape

from kabale._render import geometry
from kabale._render.geometry import CARD_HEIGHT, CARD_WIDTH, COLUMN_TOP, WIDTH
from kabale._rules.cards import ACE, DECK, SUITS, UNSEEN, Card
from kabale._rules.game import Position

_FONT = 'font-family="Helvetica Neue,Arial,Liberation Sans,sans-serif" font-weight="700"'
_RED = "#c8202f"
_BLACK = "#1c2230"
_GOLD = "#dba935"
_BLUE = "#27497f"

_SUIT_SHAPES = {  # each within the square from -10 to 10
    "C": "M0-10a4.7 4.7 0 0 1 3.9 7.3A4.7 4.7 0 1 1 1 3.6C1.2 6.6 2 8.6 3.8 10h-7.6"
    "C-2 8.6-1.2 6.6-1 3.6A4.7 4.7 0 1 1-3.9-2.7 4.7 4.7 0 0 1 0-10z",
    "D": "M0-10Q3.4-4.6 8.2 0 3.4 4.6 0 10-3.4 4.6-8.2 0-3.4-4.6 0-10z",
    "H": "M0 9.5C-3 4.5-9.5 1-9.5-4.2c0-6 7.7-7.2 9.5-.9 1.8-6.3 9.5-5.1 9.5.9C9.5 1 3 4.5 0 9.5z",
    "S": "M0-10C3-5.5 9-2.5 9 2.2 9 7 3.3 8 1 4.4 1.2 7 2 8.7 3.7 10h-7.4C-2 8.7-1.2 7-1 4.4"
    "-3.3 8-9 7-9 2.2-9-2.5-3-5.5 0-10z",
}
_HEADDRESSES = {  # the jack's cap, the queen's tiara and the king's crown
    11: "M33 74c-5-14 6-22 19-21 3-6 12-10 21-9-2 6-6 10-11 12 6 4 8 10 5 18z",
    12: "M33 74 27 55l11 8 2-14 7 11 3-16 3 16 7-11 2 14 11-8-6 19z",
    13: "M32 74 27 51l14 11 7-10v-4h-4v-4h4v-4h4v4h4v4h-4v4l7 10 14-11-5 23z",
}


def _pairs(*rows: int) -> list[tuple[int, int]]:
    return [(x, y) for y in rows for x in (27, 73)]


_PIPS = {
    2: [(50, 56), (50, 114)],
    3: [(50, 52), (50, 85), (50, 118)],
    4: _pairs(56, 114),
    5: [*_pairs(56, 114), (50, 85)],
    6: _pairs(52, 85, 118),
    7: [*_pairs(52, 85, 118), (50, 68)],
    8: [*_pairs(52, 85, 118), (50, 68), (50, 102)],
    9: [*_pairs(50, 73, 97, 120), (50, 85)],
    10: [*_pairs(50, 73, 97, 120), (50, 62), (50, 108)],
}


def _outline(paint: str, x: int = 0, y: int = 0) -> str:
    return f'<rect x="{x}" y="{y}" width="{CARD_WIDTH}" height="{CARD_HEIGHT}" rx="8" {paint}/>'


_BLANK = _outline('fill="#fffdf8" stroke="#9a9c94"')
_LATTICE = "".join(f"M{x} {y}l5 6-5 6-5-6z" for y in range(10, 130, 12) for x in range(15, 90, 10))
_BACK = '<use href="#kabale-back"/>'
_DEFINITIONS = (
    "<defs>"
    + "".join(f'<path id="kabale-{suit}" d="{shape}"/>' for suit, shape in _SUIT_SHAPES.items())
    + f'<g id="kabale-back">{_BLANK}<rect x="5" y="5" width="90" height="130" rx="5" '
    f'fill="{_BLUE}"/><path d="{_LATTICE}" fill="#4c6895"/></g></defs>'
)
"""The shapes that faces and backs refer to. A picture or a page needs them once."""


def _pip(suit: str, x: int, y: int, scale: float, upside_down: bool = False) -> str:
    size = -scale if upside_down else scale
    return f'<use href="#kabale-{suit}" transform="translate({x} {y}) scale({size})"/>'


def _face(card: Card) -> str:
    """The front of a card. Its rank and suit stay in view when the card is covered."""
    if card is UNSEEN:  # it has turned up on a table that lies elsewhere
        return f'{_BLANK}<text x="11" y="88" font-size="56" fill="#8a8f88" {_FONT}>?</text>'
    rank = card[0].replace("T", "10")
    squeeze = ' textLength="26" lengthAdjust="spacingAndGlyphs"' if rank == "10" else ""
    index = f'<text x="18" y="24" font-size="26" text-anchor="middle" {_FONT}{squeeze}>{rank}'
    ink = _RED if card.is_red else _BLACK
    corner = f'<g class="corner">{index}</text>{_pip(card.suit, 43, 15, 1.05)}</g>'
    return f'{_BLANK}<g fill="{ink}">{corner}{_middle(card)}</g>'


def _middle(card: Card) -> str:
    if card.rank == ACE:
        return _pip(card.suit, 50, 80, 2.9)
    if card.rank in _PIPS:
        size = 1.05 if card.rank > 8 else 1.2
        return "".join(_pip(card.suit, x, y, size, y > 85) for x, y in _PIPS[card.rank])
    tint = "#fbe9e2" if card.is_red else "#e6ecf5"
    return (
        f'<rect x="10" y="40" width="80" height="91" rx="4" fill="{tint}" stroke="{_GOLD}"/>'
        f'<path d="{_HEADDRESSES[card.rank]}" fill="{_GOLD}" transform="translate(0 4)"/>'
        f'<rect x="32" y="79" width="36" height="5" rx="2"/>{_pip(card.suit, 50, 106, 1.7)}'
    )


FELT = {
    "width": WIDTH,
    "column_top": COLUMN_TOP,
    "definitions": _DEFINITIONS,
    "cards": {card: f'{_face(card)}<g class="back">{_BACK}</g>' for card in (*DECK, UNSEEN)},
}
"""What templates/felt.html needs."""


def markings(position: Position) -> str:
    """What is printed on the cloth: the outlines of the piles, and their names."""
    paint = 'fill="#000" fill-opacity=".1" stroke="#fff" stroke-opacity=".25" stroke-width="2"'
    homes = "Foundations" if position.game._traits.has_foundations else "Finished suits"
    slots = geometry.slots(position)
    parts = []
    for pile, (x, y) in slots.items():
        parts.append(_outline(paint, x, y))
        if pile not in SUITS:
            parts.append(_caption(pile.title(), x + CARD_WIDTH // 2, y - 10))
            continue
        parts.append(f'<g fill="#fff" opacity=".18">{_pip(pile, x + 50, y + 70, 2.4)}</g>')
        if pile == SUITS[-1]:
            parts.append(_caption(homes, (slots[SUITS[0]][0] + x + CARD_WIDTH) // 2, y - 10))
    return "".join(parts)


def _caption(words: str, x: int, y: int, size: int = 20, anchor: str = "middle") -> str:
    font = f'font-size="{size}" text-anchor="{anchor}" {_FONT}'
    return f'<text x="{x}" y="{y}" fill="#fff" opacity=".75" {font}>{words}</text>'


def table_svg(position: Position) -> str:
    """The table as a player sees it."""
    height = geometry.height_for(max(map(len, position.tableau)))
    # Only the top card of a squared-up pile shows, so it replaces those under it.
    showing = {(spot.x, spot.y): (card, spot) for card, spot in geometry.spots(position, height)}
    cards = "".join(
        f'<g transform="translate({spot.x} {spot.y})">'
        f"{_face(card) if spot.face_up and card is not UNSEEN else _BACK}</g>"
        for card, spot in showing.values()
    )
    status = _caption(geometry.status(position), 16, height + 12, size=18, anchor="start")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height + 28}" width="520" '
        f'style="max-width:100%" role="img"><title>{escape(str(position.game))}</title>'
        f'{_DEFINITIONS}<rect width="100%" height="100%" rx="14" fill="#17694a"/>'
        f"{markings(position)}{cards}{status}</svg>"
    )
