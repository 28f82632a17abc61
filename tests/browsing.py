"""What the tests of pages share."""

PHONE = {"width": 375, "height": 667}
LANDSCAPE = {"width": 667, "height": 375}
DESKTOP = {"width": 1280, "height": 720}

_COVERED = """all => all.filter((card) => {
    const { x, y, width } = card.getBoundingClientRect();
    const topmost = document.elementFromPoint(x + width / 6, y + width / 8)?.closest(".card");
    return topmost && topmost !== card;
}).map((card) => card.dataset.card)"""


def covered_corners(page):
    """The face-up cards that should show their rank and suit, but lie under another."""
    return page.eval_on_selector_all("#table .card:not(.down, .buried)", _COVERED)


def boxes(page, selector="#table .card"):
    script = "all => all.map(card => [card.dataset.card, card.getBoundingClientRect().toJSON()])"
    return dict(page.eval_on_selector_all(selector, script))
