"""A stored run of the user's strategy resumes if that is unchanged, and only then."""

import random
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import kabale
from kabale import InputError

SCORPION = kabale.Scorpion()
PROJECT = {
    "mine.py": "import helper\ndef plays(view, rng): return helper.choose(view)\n",
    "helper.py": (
        "import pathlib\nfrom params import W\nTEXT = pathlib.Path('w.txt').read_text()\n"
        "def choose(view): return None\n"
    ),
    "params.py": "W = 1\n",
    "w.txt": "1\n",
}
NOTEBOOK = """
import pathlib, kabale
RARE = kabale.Scorpion().deal(150).view()
LIMIT = {"moves": 0}
def eager():
    return LIMIT["moves"] + params.W + int(pathlib.Path("w.txt").read_text()) + 0
def plays(view, rng):
    return "reserve" if view == RARE and eager() else None
scores = kabale.Heuristic(lambda f: f["reveals"] - eager() * f["rank"])
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name, text in PROJECT.items():
        Path(name).write_text(text)
    yield
    forget_modules()


def forget_modules():
    for name in "mine", "helper", "params", "unrelated":
        sys.modules.pop(name, None)


def sitting(strategy, deals, **options):
    """As if in a new process."""
    forget_modules()
    options = {"out": "run", "workers": 1, **options}
    return kabale.compare(SCORPION, {"it": strategy}, deals, **options)


def stored():
    return {path: path.read_bytes() for path in Path("run").iterdir()}


@pytest.mark.parametrize("strategy", ["mine.py:plays", "mine:plays"])
@pytest.mark.parametrize("name", PROJECT)
def test_an_edit_to_any_of_its_files_is_seen_even_if_the_stored_deals_hide_it(strategy, name):
    sitting(strategy, 5)
    before = stored()
    Path(name).write_text(PROJECT[name] + "2\n")
    with pytest.raises(InputError, match="code has changed, or its data"):
        sitting(strategy, 9)
    assert stored() == before
    Path(name).write_text(PROJECT[name], newline="\r\n")
    assert sitting(strategy, 9).deals == 9


def test_a_notebook_s_function_answers_for_the_modules_that_it_names_and_no_others():
    def function():
        forget_modules()
        names = {"__name__": "__main__"}
        exec("import helper, unrelated\nplays = lambda view, rng: helper.choose(view)", names)
        return names["plays"]

    for deals in 5, 9:
        Path("unrelated.py").write_text(f"DEALS = {deals}")
        kabale.estimate(SCORPION, deals, strategy=function(), out="run", workers=1)
    Path("helper.py").write_text(PROJECT["helper.py"] + "2\n")
    with pytest.raises(InputError, match="see helper"):
        kabale.estimate(SCORPION, strategy=function(), out="run", workers=1)


@pytest.mark.parametrize("kind", ["plays", "scores"])
@pytest.mark.parametrize("edit", ["code", "global", "attribute", "file"])
def test_a_change_in_a_notebook_is_seen_even_if_one_deal_shows_it(kind, edit):
    def cell(text=NOTEBOOK, weight=0):
        names = {"__name__": "__main__", "params": SimpleNamespace(W=weight)}
        exec(text, names)
        return names[kind]

    Path("w.txt").write_text("0")
    sitting(cell(), 100)
    assert sitting(cell("# run again\n" + NOTEBOOK), 200).deals == 200
    before = stored()
    Path("w.txt").write_text(str(int(edit == "file")))
    old, new = {"code": ("+ 0", "+ 1"), "global": (": 0", ": 1")}.get(edit, ("", ""))
    with pytest.raises(InputError, match=r"plays deal \d+ differently"):
        sitting(cell(NOTEBOOK.replace(old, new), int(edit == "attribute")), 200)
    assert stored() == before


def test_a_run_resumes_on_other_workers_with_scores_and_own_deals():
    def wanders(view, rng):
        return rng.choice(view.legal_moves()) if rng.random() < 0.9 else None

    options = {"deals_from": range(5, 95, 3), "score": True, "verify": True}
    sitting(wanders, 20, **options)
    resumed = sitting(wanders, 30, workers=2, **options)
    assert resumed.to_pandas().equals(sitting(wanders, 30, out=None, **options).to_pandas())


def test_a_strategy_with_chance_of_its_own_resumes_and_is_told(capsys):
    chance = random.Random(1)

    def tosses(view, rng):
        return "reserve" if view.reserve and chance.random() < 0.5 else None

    sitting(tosses, 30)
    assert sitting(tosses, 40).deals == 40
    assert "does not play a deal the same way twice" in capsys.readouterr().err


def test_no_output_replaces_an_earlier_one_that_the_strategy_reads():
    kabale.estimate(SCORPION, 5, csv="rows.csv")
    Path("params.py").write_text("import pandas\nW = pandas.read_csv('rows.csv')")
    with pytest.raises(InputError, match="overwrite the input"):
        sitting("mine.py:plays", 5, csv="rows.csv")


def test_a_sweep_knows_the_data_of_its_strategy():
    options = {"strategy": "mine:plays", "out": "runs", "workers": 1}
    kabale.sweep([SCORPION], 5, **options)
    forget_modules()
    Path("w.txt").write_text("2")
    with pytest.raises(InputError, match=r"see w\.txt"):
        kabale.sweep([SCORPION], 5, **options)
