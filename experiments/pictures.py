"""Take the pictures in docs/images again. This needs a Chromium on PATH."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import kabale
from study import ROOT
from table_speed import open_table

DEAL = 42
_COMPILING = 300_000  # milliseconds


def table(page: Page) -> None:
    """A game that has followed the hints, up to one that moves several cards."""
    position = kabale.Klondike().deal(DEAL)
    moves: list[str] = []
    while move := kabale.hint(position).best:
        is_covered = any(move.card in column[:-1] for column in position.tableau)
        if is_covered and len(moves) > 25:
            break
        position = position.play(move)
        moves.append(move)
    with open_table("klondike", str(DEAL), "--after", " ".join(moves)) as address:
        page.goto(address)
        page.wait_for_selector(".card")
        page.click("#hint")
        page.wait_for_selector(".arrow", timeout=_COMPILING)


def replay(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replay.html")
        command = [sys.executable, "-m", "kabale", "solve", "klondike", str(DEAL), "--html", path]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        page.goto(f"{path.as_uri()}#40")


def main() -> None:
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        for arrange in (table, replay):
            page = browser.new_page(
                viewport={"width": 1120, "height": 660}, reduced_motion="reduce"
            )
            arrange(page)
            picture = Image.open(io.BytesIO(page.screenshot()))
            picture.save(ROOT / f"docs/images/{arrange.__name__}.webp", quality=90)


if __name__ == "__main__":
    main()
