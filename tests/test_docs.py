"""The examples in the README and the docs work as they are printed."""

import re
import shlex
from pathlib import Path

import pytest

import kabale

ROOT = Path(__file__).parents[1]
PAGES = [
    "README.md",
    "results/README.md",
    *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md")),
]


def blocks(page, language):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def run_examples(page):
    names = {"__name__": "example"}
    exec("\n".join(blocks(page, "python")), names)
    return names


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples(page).keys() > {"__name__", "__builtins__"}


def test_the_example_strategy_wins_games():
    digger = run_examples("docs/strategies.md")["digger"]
    assert kabale.estimate(kabale.Scorpion(), 100, strategy=digger, workers=1, verify=True).won


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_the_commands_print_what_the_docs_show(page, run):
    for block in blocks(page, "console"):
        command, _, shown = block.removeprefix("$ kabale ").removesuffix("...\n").partition("\n")
        assert run("", *shlex.split(command)).stdout.startswith(shown), command


def test_the_boards():
    game, boards = kabale.Klondike(), blocks("docs/deals.md", "board")
    fresh, later, seen = (kabale.read_position(game, text) for text in boards)
    assert (fresh, seen) == (game.deal(42), game.deal(42).view())
    assert f"{later}\n" == boards[1]


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", (ROOT / page).read_text("utf-8"))
        for name, section in links:
            target = (ROOT / page).parent / name if name else ROOT / page
            assert section in sections(target) if section else target.exists(), (
                page,
                name,
                section,
            )


def sections(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_pages_that_the_source_names_exist():
    texts = (path.read_text("utf-8") for path in ROOT.glob("solver/**/*.py"))
    named = {page for text in texts for page in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named
    assert named <= set(PAGES)
