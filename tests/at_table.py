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
_DOUBLE_TAP = 0.51  # seconds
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

    def __init__(self, page, has_touch=False):
        self.page = page
        self.has_touch = has_touch
        self.last_spot = (0, 0)
        self.last_time = 0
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
            if self._may_be_double(spot):
                time.sleep(max(self.last_time + _DOUBLE_TAP - time.monotonic(), 0))
            self._tap(*spot)
            self.last_spot = spot
            self.last_time = time.monotonic()
            self.wait()

    def double_tap(self, selector):
        self._double_tap(*self.spot(selector))
        self.wait()

    def hold(self, selector, meanwhile):
        """A slow click with the mouse."""
        self._button_down(*self.spot(selector))
        meanwhile()
        self._button_up()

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

    def labels(self, selector):
        """Those of the buttons there."""
        buttons = "(one) => [...document.querySelectorAll(`${one} button`)]"
        return self._run(f"{buttons}.map((button) => button.textContent)", selector)

    def count(self, name, digits):
        """Type into a counter, and stay there."""
        self.tap(f"[aria-label='{name}']")
        self._run("() => document.activeElement.select()", None)
        self.type(*digits)

    def pick(self, cards):
        for name in cards.split():
            if self.has_touch:
                self.tap(f"#ranks [value='{name[0]}']", f"#cards [value='{name}']")
            else:
                self.type(*name.lower())

    def enter_columns(self, columns):
        """Of a game under way."""
        for cards in columns:
            self.pick(cards)
            self.offered("Next pile")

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

    def _may_be_double(self, spot):
        return self.has_touch and math.dist(spot, self.last_spot) < 20

    def _double_tap(self, x, y):
        """The second tap comes when the first has had its answer, however long that takes."""
        screen = self.page.context.new_cdp_session(self.page)
        began = time.time()
        for count in (1, 2):
            common = {"timestamp": began + count / 10}
            if self.has_touch:
                for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
                    touch = {"type": kind, "touchPoints": points}
                    screen.send("Input.dispatchTouchEvent", common | touch)
            else:
                for kind in "mousePressed", "mouseReleased":
                    click = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
                    screen.send("Input.dispatchMouseEvent", common | click)
            self.wait()

    def _run(self, function, argument):
        return self.page.evaluate(function, argument)

    def _tap(self, x, y):
        (self.page.touchscreen.tap if self.has_touch else self.page.mouse.click)(x, y)

    def _button_down(self, x, y):
        self.page.mouse.move(x, y)
        self.page.mouse.down()

    def _button_up(self):
        self.page.mouse.up()

    def _press(self, key):
        self.page.keyboard.press(key)

    def _drag(self, start, end):
        self._button_down(*start)
        self.page.mouse.move(*end, steps=2)
        self._button_up()


class FirefoxPlayer(Player):
    """Playwright drives only a Firefox of its own making, so here `page` is Selenium's driver."""

    def reload(self):
        self.page.refresh()
        self.wait()

    def _may_be_double(self, spot):
        return math.dist(spot, self.last_spot) < 20

    def _double_tap(self, x, y):
        tap = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        pause = {"type": "pause", "duration": 100}
        self._point([{"type": "pointerMove", "x": x, "y": y}, *tap, pause, *tap])

    def _run(self, function, argument):
        return self.page.execute_script(f"return ({function})(arguments[0])", argument)

    def _tap(self, x, y):
        self._drag((x, y))

    def _button_down(self, x, y):
        self._point([{"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0}])

    def _button_up(self):
        self._point([{"type": "pointerUp", "button": 0}])

    def _press(self, key):
        value = {"Escape": "\ue00c", "Enter": "\ue007"}.get(key, key)
        self._act("key", [{"type": kind, "value": value} for kind in ("keyDown", "keyUp")])

    def _drag(self, *points):
        first, *later = ({"type": "pointerMove", "x": x, "y": y} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._point([first, down, *later, up])

    def _point(self, actions):
        kind = {"pointerType": "touch" if self.has_touch else "mouse"}
        self._act("pointer", actions, parameters=kind)

    def _act(self, device, actions, **more):
        source = {"type": device, "id": device, "actions": actions, **more}
        self.page.execute("actions", {"actions": [source]})
