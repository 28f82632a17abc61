"""A table as an array of pixels, for an environment's `rgb_array`."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from kabale._render import geometry
from kabale._render.geometry import CARD_HEIGHT, CARD_WIDTH, WIDTH
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position

_FELT = "#17694a"
_EMPTY_PLACE = "#145e42"
_PAPER = "#fffdf8"
_EDGE = "#9a9c94"
_BACK = "#27497f"
_RED = "#c8202f"
_BLACK = "#1c2230"

_LONGEST = {"klondike": 19, "scorpion": 32}
"""The cards of a column for which there is room. Those of a longer one lie closer."""
_STATUS_HEIGHT = 28
_FINE = 4
"""A card is drawn so many times larger and then shrunk, which smooths its edges."""

Point = tuple[float, float]

_STEM: list[Point] = [(0, 1), (4, 10), (-4, 10)]
_OUTLINES: dict[str, list[list[Point]]] = {
    "C": [[(0, -4), (4, 3), (-4, 3)], _STEM],
    "D": [[(0, -10), (8, 0), (0, 10), (-8, 0)]],
    "H": [[(0, -4), (8.6, -1), (0, 9.5), (-8.6, -1)]],
    "S": [[(0, -10), (8.4, -0.8), (0, 3), (-8.4, -0.8)], _STEM],
}
_DISCS: dict[str, list[Point]] = {
    "C": [(0, -5), (-5, 2), (5, 2)],
    "D": [],
    "H": [(-4.7, -4), (4.7, -4)],
    "S": [(-4.7, 2.2), (4.7, 2.2)],
}
"""A suit is its polygons and its discs, within the square from -10 to 10."""
_DISC_RADIUS = 4.8


def table_pixels(position: Position) -> NDArray[np.uint8]:
    """Rows of red, green and blue bytes. Every table of a game has the same size."""
    height = geometry.height_for(_LONGEST[position.game.name])
    table = Image.new("RGB", (WIDTH, height + _STATUS_HEIGHT), _FELT)
    pen = ImageDraw.Draw(table)
    for x, y in geometry.slots(position).values():
        pen.rounded_rectangle((x, y, x + CARD_WIDTH, y + CARD_HEIGHT), 8, _EMPTY_PLACE)
    for card, spot in geometry.spots(position, height):
        picture = _card(card if spot.face_up else UNSEEN)
        table.paste(picture, (spot.x, spot.y), mask=picture)
    pen.text((16, height), geometry.status(position), _PAPER, font_size=18)
    return np.array(table)


@cache
def _card(card: Card) -> Image.Image:
    """Its rank and suit stay in view when it is covered. An unseen card shows its back."""
    width = CARD_WIDTH * _FINE
    height = CARD_HEIGHT * _FINE
    picture = Image.new("RGBA", (width, height))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((0, 0, width - 1, height - 1), 8 * _FINE, _PAPER, _EDGE, _FINE)
    if card is UNSEEN:
        border = 5 * _FINE
        pen.rounded_rectangle((border, border, width - border, height - border), border, _BACK)
    else:
        ink = _RED if card.is_red else _BLACK
        font = ImageFont.load_default(25 * _FINE)
        rank = card[0].replace("T", "10")
        pen.text((18 * _FINE, 24 * _FINE), rank, ink, font, anchor="ms", stroke_width=2)
        _draw_suit(pen, card.suit, ink, centre=(44, 15), size=1)
        _draw_suit(pen, card.suit, ink, centre=(50, 85), size=3)
    return picture.reduce(_FINE)


def _draw_suit(pen: ImageDraw.ImageDraw, suit: str, ink: str, centre: Point, size: float) -> None:
    def placed(x: float, y: float) -> Point:
        return (centre[0] + x * size) * _FINE, (centre[1] + y * size) * _FINE

    for outline in _OUTLINES[suit]:
        pen.polygon([placed(*corner) for corner in outline], ink)
    for x, y in _DISCS[suit]:
        top_left = placed(x - _DISC_RADIUS, y - _DISC_RADIUS)
        bottom_right = placed(x + _DISC_RADIUS, y + _DISC_RADIUS)
        pen.ellipse([top_left, bottom_right], ink)
