"""The package as a whole: its public interface and its start-up."""

import dataclasses
import inspect
from pathlib import Path

import kabale

PINNED = Path(__file__).with_name("public_api.txt")


def call_facts(name, function):
    """What a caller relies on. A new parameter with a default adds a fact and changes none."""
    parameters = inspect.signature(function).parameters.values()
    public = [
        each for each in parameters if each.name not in ("self", "cls") and each.name[0] != "_"
    ]
    plain = [each.replace(annotation=each.empty) for each in public]
    yield f"{name}({', '.join(str(each) for each in plain if each.default is each.empty)})"
    for place, each in enumerate(plain, start=1):
        if each.default is not each.empty:
            how = "by name" if each.kind is each.KEYWORD_ONLY else f"at {place}"
            yield f"{name} takes {each} {how}"
        elif each.kind is not each.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {each} {each.kind.description}"


def class_facts(name, kind):
    bases = [base.__name__ for base in kind.__mro__[1:-1]]
    for base in {*kabale.__all__, "Exception", "ValueError", "str"}.intersection(bases):
        yield f"{name} is a {base}"
    if dataclasses.is_dataclass(kind) or issubclass(kind, str):
        yield from call_facts(name, kind.__new__ if issubclass(kind, str) else kind)
    for own in (base for base in kind.__mro__ if base.__module__.startswith("kabale")):
        for member in {*vars(own), *inspect.get_annotations(own)}:
            if member[0] == "_" and member not in ("__getitem__", "_repr_html_", "_repr_svg_"):
                continue
            if inspect.isroutine(value := getattr(kind, member, None)) and callable(value):
                yield from call_facts(f"{name}.{member}", value)
            else:
                yield f"{name}.{member}"


def public_facts():
    things = {name: getattr(kabale, name) for name in kabale.__all__}
    for game in kabale.Game.__subclasses__():
        if game.__name__ in things:
            things[f"{game.__name__}.deal()"] = type(game().deal(0))
    for name, thing in things.items():
        yield from (class_facts if inspect.isclass(thing) else call_facts)(name, thing)


def test_nothing_public_has_gone_or_changed():
    """Programs may depend on any line of the file. One that goes needs an upgrade step."""
    assert sorted(set(PINNED.read_text("utf-8").splitlines()) - set(public_facts())) == []


def test_all_that_is_public_is_pinned():
    new = sorted(set(public_facts()) - set(PINNED.read_text("utf-8").splitlines()))
    assert not new, "\n".join([f"add these lines to {PINNED.name}:", *new])


def test_an_optional_parameter_keeps_the_facts_and_other_changes_break_them():
    def keeps(function):
        return set(call_facts("f", lambda a, b=1, *, c=2: 0)) <= set(call_facts("f", function))

    assert keeps(lambda a, b=1, d=3, *, e=4, c=2: 0)
    assert not keeps(lambda a, d=3, b=1, *, c=2: 0)
    assert not keeps(lambda a, b=1, *, c=2, d: 0)
    assert not keeps(lambda x, b=1, *, c=2: 0)
    assert not keeps(lambda a, b=0, *, c=2: 0)
    assert not keeps(lambda a, b=1: 0)


def test_help_imports_nothing_heavy(python):
    script = (
        "import sys; from kabale._cli.main import main\n"
        "main(['--help'], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    result = python(script)
    assert "estimate" in result.stdout
    assert not {"numba", "pandas", "pyarrow", "jinja2"} & set(result.stderr.split())
