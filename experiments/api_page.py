"""Write docs/api.md from the signatures and docstrings of the public names."""

import argparse
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

import kabale
from kabale._rules.games import GAMES

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
INTRODUCTION = """# The Python API

Everything here is reached as `kabale.NAME`. `experiments/api_page.py` writes this page from the
docstrings. A `Pile` is a tuple of cards, and an `Interval` is a pair (low, high).
`hint`, `best_chance`, `explore`, `sample`, `review` and `given` go by
[what counts as known](deals.md#what-counts-as-known).

## What a strategy can read

[A strategy](strategies.md#a-function-that-picks-the-move) gets a view: a [Position](#position)
with `??` for each [Card](#card) that has not been seen.
It has all that a position has, and the piles below."""

SOURCE = griffe.load("kabale", search_paths=[ROOT / "solver"], docstring_parser="google")


def source_of(thing: Any) -> Any:
    return SOURCE[f"{thing.__module__.removeprefix('kabale.')}.{thing.__qualname__}"]


def signature(name: str, function: Any) -> str:
    """As it is called: with the defaults' values, and without `self` or annotations."""
    given = inspect.signature(function).parameters.values()
    shown = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return f"{name}{inspect.Signature(shown)}"


def table(header: str, rows: list[tuple[str, ...]]) -> str:
    cells = ([" ".join(cell.replace("|", r"\|").split()) for cell in row] for row in rows)
    lines = [header, " | ".join(["---"] * len(rows[0])), *map(" | ".join, cells)]
    return "\n".join(f"| {line} |" for line in lines)


def described(source: Any) -> Iterator[str]:
    for section in source.docstring.parsed:
        if section.kind is griffe.DocstringSectionKind.parameters:
            rows: list[tuple[str, ...]] = [
                (f"`{each.name}`", each.description) for each in section.value
            ]
            yield table("Argument | Meaning", rows)
        else:
            yield section.value


def members(kind: type, without: tuple[str, ...] = ()) -> Iterator[str]:
    """Those whose names say it all have no docstring, and follow the table."""
    rows, others = list[tuple[str, ...]](), []
    for name, member in source_of(kind).members.items():
        if not name.startswith("_") and name not in without:
            shown = signature(name, getattr(kind, name)) if member.is_function else name
            gives = member.returns if member.is_function else member.annotation
            if member.docstring:
                rows.append((f"`{shown}`", f"`{gives}`", member.docstring.value))
            else:
                others.append(f"`{shown}: {gives}`")
    if rows:
        yield table("Member | Type | Meaning", rows)
    if others:
        yield f"It also has {', '.join(others)}."


def paragraphs() -> Iterator[str]:
    yield INTRODUCTION
    for game in GAMES.values():
        yield f"In {game.__name__}:"
        yield from members(type(game().deal(0)), without=tuple(source_of(kabale.Position).members))
    things = [getattr(kabale, name) for name in dir(kabale)]
    yield "## Functions"
    for function in filter(inspect.isfunction, things):
        yield f"### {function.__name__}"
        yield f"`{signature(function.__name__, function)}` gives `{source_of(function).returns}`."
        yield from described(source_of(function))
    yield "## Classes"
    for kind in filter(inspect.isclass, things):
        yield f"### {kind.__name__}"
        if kind in GAMES.values():
            yield f"`{signature(kind.__name__, kind)}` is a [Game](#game)."
        yield from described(source_of(kind))
        yield from members(kind)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if it is stale")
    text = "\n\n".join(paragraphs()) + "\n"
    if not parser.parse_args().check:
        PAGE.write_text(text, "utf-8")
    elif PAGE.read_text("utf-8") != text:
        sys.exit("docs/api.md does not match the docstrings: run experiments/api_page.py")
