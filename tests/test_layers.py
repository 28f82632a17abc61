"""Imports run one way. docs/internals/README.md has the same table, with each layer's job."""

import ast
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

import kabale

SOURCE = Path(kabale.__file__).parent
BASE = ["_errors", "_outputs", "_statistics", "_stopping", "_version"]
USES = {
    "_engine": ["_errors", "_stopping"],
    "_outputs": ["_errors"],
    "_rules": BASE,
    "_formats": ["_rules"],
    "_render": ["_formats"],
    "_solving": ["_engine", "_render"],
    "_players": ["_solving"],
    "_losses": ["_solving"],
    "_advice": ["_losses", "_players"],
    "_runs": ["_advice"],
    "_web": ["_advice"],
    "kabale": ["_runs"],
    "environments": ["_players"],
    "_cli": ["kabale", "_web"],
    "__main__": ["_cli"],
}
"""A layer may import those listed, and whatever they may."""
IMPORT_BY_COMPUTED_NAME = {"kabale._cli.main", "kabale._players.user"}
A_POSITION_DRAWS_ITSELF = {
    ("kabale._rules.game", "kabale._formats.writing"),
    ("kabale._rules.game", "kabale._render.svg"),
}


@cache
def names_imported(text, package):
    return list(each_name_imported(text, package))


def each_name_imported(text, package):
    """From every statement at any depth, and from every string given to an import function."""
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                start = resolve_name("." * level + (module or ""), package)
                yield from (f"{start}.{alias.name}" for alias in names)
            case ast.Call(function, [first, *_]) if ast.unparse(function).endswith(
                ("import_module", "__import__")
            ):
                yield resolve_name(first.value, package) if isinstance(first, ast.Constant) else "?"


def imports(planted=None):
    """Each pair (importer, imported), with some lines planted in modules."""
    files = {}
    for path in SOURCE.rglob("*.py*"):
        if path.suffix in (".py", ".pyi"):
            parts = path.relative_to(SOURCE.parent).with_suffix("").parts
            files[path] = ".".join(parts).removesuffix(".__init__"), ".".join(parts[:-1])
    modules, found = {module for module, _ in files.values()}, set()
    for path, (module, package) in files.items():
        text = path.read_text("utf-8") + (planted or {}).get(module, "")
        for name in names_imported(text, package):
            assert name != "?" or module in IMPORT_BY_COMPUTED_NAME, f"{module} is unreadable"
            while name and name not in modules:
                name = name.rpartition(".")[0]
            if name and name != module:
                found.add((module, name))
    return found


def reachable(start, neighbours):
    found = [start]
    for each in found:
        found += set(neighbours(each)).difference(found)
    return set(found)


def breaches(pairs):
    def layer(module):
        return module.removeprefix("kabale.").partition(".")[0]

    return {
        (a, b)
        for a, b in pairs
        if layer(b) not in reachable(layer(a), lambda name: USES.get(name, []))
    }


def circles(pairs):
    """Each set of modules that all lead to one another."""
    graph = {}
    for importer, imported in pairs:
        graph.setdefault(importer, set()).add(imported)
    reach = {module: reachable(module, lambda name: graph.get(name, ())) for module in graph}
    groups = {frozenset(b for b in reach[a] if a in reach.get(b, ())) for a in graph}
    return [group for group in groups if len(group) > 1]


def test_a_layer_imports_only_those_below_it():
    assert breaches(imports()) == A_POSITION_DRAWS_ITSELF


def test_the_only_circle_is_that_of_a_position_drawing_itself():
    pairs = imports()
    assert len(circles(pairs)) == 1
    assert circles(pairs - A_POSITION_DRAWS_ITSELF) == []


def test_an_import_of_the_engine_by_the_referee_is_caught_in_any_form():
    forms = {
        "kabale._rules.showing": "import kabale._engine.bits",
        "kabale._rules.cards": "import os, kabale._engine.bits as bits",
        "kabale._rules.moves": "from kabale import _engine",
        "kabale._rules.traits": "from kabale._engine.bits import get",
        "kabale._rules.options": "from .._engine import bits",
        "kabale._rules.games": "from ... import _engine",
        "kabale._rules.game": "def late():\n    from kabale._engine import bits",
        "kabale._rules.reachable": "if TYPE_CHECKING:\n    import kabale._engine",
        "kabale._rules.openings": "importlib.import_module('kabale._engine.bits')",
        "kabale._rules.unseen": "from kabale import solve",
    }
    assert {a for a, _ in breaches(imports(forms)) - A_POSITION_DRAWS_ITSELF} == set(forms)
    with pytest.raises(AssertionError, match="unreadable"):
        imports({"kabale._rules.showing": "import_module(name)"})


def test_a_circle_within_a_layer_is_caught():
    pairs = imports({"kabale._engine.bits": "def late():\n    import kabale._engine.random"})
    assert circles(pairs - A_POSITION_DRAWS_ITSELF) == [
        {"kabale._engine.bits", "kabale._engine.random"}
    ]
