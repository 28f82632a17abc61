"""A table that is served in this process, and someone who plays at it in a browser."""

import math
import time
from threading import Thread

from kabale._formats.checking import follow
from kabale._web import dealing, server

_UNTIL = """async ([selector, words]) => {
    const deadline = Date.now() + 300_000; // a kernel may have to be compiled
    const holds = () => document.querySelector(selector)?.textContent.includes(words);
    do await new Promise((resume) => setTimeout(resume, 10));
    while (!holds() && Date.now() < deadline);
    if (!holds()) throw new Error(`${selector} never came to say "${words}"`);
}"""
_CORNER = """(selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 5, y + Math.min(width / 8, height / 2)].map(Math.round);
}"""
_PILES = ["waste", *"CDHS1234567"]  # as their outlines end


class Server:
    def start(self, position, moves="", resumes="deal", port=0):
        start, played = follow(position, moves)
        game = dealing.taken_up("", position, start, played.moves)
        app = server.application(lambda: game, resumes)
        self.listener = server.listen(app, port)
        self.thread = Thread(target=self.listener.serve_forever, args=[0.05])
        self.thread.start()
        return f"http://{server.HOST}:{self.listener.port}/"

    def stop(self):
        self.listener.shutdown()
        self.thread.join()


def card(name):
    return f"#table [data-card='{name}']"


class Player:
    """In Chromium: on a desktop, with a mouse; on a phone, with a finger."""

    last_tap = (0, 0)

    def __init__(self, page, has_touch=False):
        self.page, self.has_touch = page, has_touch
        self.wait()

    def wait(self, selector="#felt[aria-busy=false]", words=""):
        self._run(_UNTIL, [selector, words])

    def read(self, selector, member="textContent"):
        """Of the first such element. None if there is none."""
        return self._run(f"(one) => document.querySelector(one)?.{member} ?? null", selector)

    def spot(self, selector):
        """A point near its corner, which shows even if it is a covered card."""
        return self._run(_CORNER, selector)

    def tap(self, *selectors):
        for selector in selectors:
            spot = self.spot(selector)
            if self.has_touch and "#table" in selector and math.dist(spot, self.last_tap) < 20:
                time.sleep(0.36)  # or it would be a double tap
            self._tap(*spot)
            self.last_tap = spot if "#table" in selector else self.last_tap
            self.wait()

    def type(self, *keys):
        for key in keys:
            self._press(key)
            self.wait()

    def drag(self, name, pile):
        outline = f"#markings > :nth-last-child({len(_PILES) - _PILES.index(pile)} of rect)"
        self._drag(self.spot(card(name)), self.spot(outline))
        self.wait()

    def play(self, move, drags=False):
        if not move.card:
            return self.tap("#markings > rect")
        pile = str(move.column or move.card.suit)
        if drags:
            return self.drag(move.card, pile)
        self.tap(card(move.card))
        if self.read(".ring.held") is not None:
            self.tap(f".ring.open[data-pile='{pile}']")

    def offered(self, label):
        """Press the button that says so."""
        mark = """(label) => {
            for (const each of document.querySelectorAll("button")) {
                const isMeant = each.textContent === label && each.checkVisibility();
                each.classList.toggle("meant", isMeant);
            }
        }"""
        self._run(mark, label)
        self.tap("button.meant")

    def pick(self, cards):
        for name in cards.split():
            if self.has_touch:
                self.tap(f"#cards [value='{name}']")
            else:
                self.type(*name.lower())

    def choose(self, game, source):
        self.tap("#new", f"[name=game][value={game}]", f"[name=source][value={source}]")

    def start(self):
        self.tap("#start")
        self.wait("#new-dialog:not([open])")
        self.wait()

    def pile_of(self, name):
        return self.read(card(name), "dataset.pile")

    @property
    def moves_made(self):
        return int(self.read("#steps [aria-current]", "dataset.number") or 0)

    def reload(self):
        self.page.reload()
        self.wait()

    def _run(self, function, argument):
        return self.page.evaluate(function, argument)

    def _tap(self, x, y):
        (self.page.touchscreen.tap if self.has_touch else self.page.mouse.click)(x, y)

    def _press(self, key):
        self.page.keyboard.press(key)

    def _drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()


class FirefoxPlayer(Player):
    """Playwright drives only a Firefox of its own making, so here `page` is Selenium's driver."""

    def reload(self):
        self.page.refresh()
        self.wait()

    def _run(self, function, argument):
        return self.page.execute_script(f"return ({function})(arguments[0])", argument)

    def _tap(self, x, y):
        self._drag((x, y))

    def _press(self, key):
        value = {"Escape": "\ue00c"}.get(key, key)
        self._act("key", [{"type": kind, "value": value} for kind in ("keyDown", "keyUp")])

    def _drag(self, *points):
        first, *later = ({"type": "pointerMove", "x": x, "y": y} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        kind = {"pointerType": "touch" if self.has_touch else "mouse"}
        self._act("pointer", [first, down, *later, up], parameters=kind)

    def _act(self, device, actions, **more):
        source = {"type": device, "id": device, "actions": actions, **more}
        self.page.execute("actions", {"actions": [source]})
