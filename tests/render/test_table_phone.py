"""On a phone, upright or sideways, all can be read and all can be reached."""

from itertools import pairwise

import pytest

from browsing import LANDSCAPE, PHONE
from kabale import Klondike, Scorpion
from playing import random_game

SIZES = [PHONE, LANDSCAPE, {"width": 320, "height": 568}, {"width": 568, "height": 320}]
FINGER = 40  # pixels

pytestmark = pytest.mark.parametrize(
    "size", SIZES, ids=lambda size: "{width}x{height}".format(**size)
)

_LABELS = """all => all.map((button) => {
    const range = document.createRange();
    range.selectNode(button.lastChild);
    return range.getBoundingClientRect().toJSON();
})"""
_IS_CLEAR = """(element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const across = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => left + share * (right - left));
    const points = across.flatMap((x) => [[x, top + 3], [x, bottom - 3]]);
    return points.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""


def are_clear(page, selector):
    """Whether there are such elements, all in view and under no other."""
    elements = page.locator(f"{selector} >> visible=true").all()
    return bool(elements) and all(element.evaluate(_IS_CLEAR) for element in elements)


def test_the_labels_of_the_tools_stay_apart(sit, size):
    """A followed game whose cards have all been named has every tool."""
    deal = Scorpion(hidden=(0, 0)).deal(1)
    player = sit(deal.view(), f"reserve={'/'.join(deal.reserve)}", size=size)
    labels = player.page.eval_on_selector_all("#toolbar button:visible", _LABELS)
    assert len(labels) == 8
    assert min(right["left"] - left["right"] for left, right in pairwise(labels)) >= 5
    assert labels[-1]["right"] <= size["width"]


def test_no_column_covers_the_status_line(sit, size):
    deal = Scorpion().deal(1)
    player = sit(deal, " ".join(random_game(deal, 0, 20)), size=size)
    assert are_clear(player.page, "#status")


def test_a_finger_can_pick_a_card_with_the_counts_and_begin_in_view(sit, size):
    player = sit(Klondike().deal(42), size=size)
    player.choose("klondike", "begun")
    player.start()
    player.tap("#markings > rect:nth-of-type(2)")
    for _ in ("the ranks", "the cards of one"):
        for selector in "#status", "#counters input", "#choices button", "#picker-offers button":
            assert are_clear(player.page, selector), selector
        boxes = [
            each.bounding_box() for each in player.page.locator("#choices button:visible").all()
        ]
        assert min(min(box["width"], box["height"]) for box in boxes) >= FINGER
        player.tap("#ranks [value='9']")
