"""Real browsers: Chromium, and Firefox if geckodriver is there to drive it."""

import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from at_table import FirefoxPlayer, Player, Server
from browsing import DESKTOP

CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]  # the cheapest first
OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        pytest.skip("pages are tested in Chromium, and there is none on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = [*OFFLINE.split(), "--disable-gpu", "--force-prefers-reduced-motion"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def tab(browser):
    """A new tab costs more than most tests, so they share one for the mouse and one for touch."""

    @cache
    def tab(has_touch):
        coarse = {"device_scale_factor": 0.25}  # painting is most of the work, and nobody looks
        return browser.new_context(reduced_motion="null", has_touch=has_touch, **coarse).new_page()

    return tab


@pytest.fixture
def visit(tab):
    """Open a file or an address. The test fails if a page raises an error or asks elsewhere."""
    faults = []

    def visit(place, size=DESKTOP, has_touch=False):
        page = tab(has_touch)
        address = place.as_uri() if isinstance(place, Path) else place
        page.goto("about:blank")  # the last test's page may still be asking
        for event, listener in {
            "pageerror": lambda error: faults.append(error),
            "request": lambda to: to.url.startswith((address, "data:")) or faults.append(to),
        }.items():
            page.on(event, listener)
            afterwards.callback(page.remove_listener, event, listener)
        afterwards.callback(page.evaluate, "localStorage.clear(), sessionStorage.clear()")
        page.set_viewport_size(size)
        page.goto(address)
        return page

    with ExitStack() as afterwards:
        yield visit
    assert faults == []


@pytest.fixture
def visit_in_firefox():
    geckodriver = shutil.which("geckodriver")
    if not geckodriver:
        pytest.skip("Firefox is driven by geckodriver, and there is none on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    options.enable_bidi = True
    options.timeouts = {"script": 400_000}

    def visit(address, size, has_touch):
        firefox.browsing_context.set_viewport(context=firefox.current_window_handle, viewport=size)
        firefox.get(address)
        return firefox

    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as firefox:
        yield visit


@pytest.fixture
def sit(served, visit):
    def sit(position, moves="", size=DESKTOP, **how):
        has_touch = size is not DESKTOP
        return Player(visit(served.start(position, moves, **how), size, has_touch), has_touch)

    return sit


@pytest.fixture(params=["chromium", "firefox"])
def sit_in_each_browser(request):
    def sit(position, moves="", size=DESKTOP):
        has_touch = size is not DESKTOP
        return kind(visit(served.start(position, moves), size, has_touch=has_touch), has_touch)

    is_firefox = request.param == "firefox"
    kind = FirefoxPlayer if is_firefox else Player
    visit = request.getfixturevalue("visit_in_firefox" if is_firefox else "visit")
    served = request.getfixturevalue("served")
    return sit


@pytest.fixture
def served():
    served = Server()
    yield served
    served.stop()
