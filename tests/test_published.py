"""The studies and the notebooks all run, and the pages match the results."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import kabale

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


def experiment(name, *arguments, check=True):
    command = [sys.executable, ROOT / f"experiments/{name}.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=check)


@pytest.mark.parametrize(
    "name",
    ["klondike", "scorpion", "house_rules", "strategies", "advice", "master", "ceiling", "review"],
)
def test_a_quick_study_has_the_rows_of_the_published_one(name, tmp_path):
    experiment(name, "--quick", "--runs", tmp_path, "--results", tmp_path, "--workers", "1")
    quick, published = (
        json.loads((folder / f"{name}.json").read_text()) for folder in (tmp_path, ROOT / "results")
    )
    assert quick["rates"].keys() == published["rates"].keys()
    assert quick["differences"].keys() == published["differences"].keys()


@pytest.mark.parametrize("name", ["hints", "grades", "undo", "shortest", "losses"])
def test_a_quick_study_has_the_games_of_the_published_one(name, tmp_path):
    experiment(name, "--quick", "--results", tmp_path)
    quick, published = (
        json.loads((folder / f"{name}.json").read_text()) for folder in (tmp_path, ROOT / "results")
    )
    assert quick["games"].keys() == published["games"].keys()


def test_the_examples_of_the_coach_s_rules_are_those_of_the_page(tmp_path):
    experiment("examples", "--quick", "--results", tmp_path)
    found, published = (
        json.loads((folder / "examples.json").read_text())
        for folder in (tmp_path, ROOT / "results")
    )
    assert found["examples"] == published["examples"]


def test_a_study_resumes_from_its_stored_runs(tmp_path):
    def parts():
        experiment("scorpion", "--quick", "--runs", tmp_path, "--results", tmp_path)
        return {part: part.stat().st_mtime_ns for part in tmp_path.rglob("*.parquet")}

    first = parts()
    assert first
    assert parts() == first


def test_the_pruning_study(tmp_path):
    experiment("pruning", "--quick", "--results", tmp_path)
    variants = json.loads((tmp_path / "pruning.json").read_text())["variants"]
    assert variants["Scorpion"]["rules"]["deadlock"]["ratio"] > 1
    assert "worrying-first" in variants["Klondike, no worrying back"]["rules"]


def test_a_part_of_the_pruning_study_keeps_the_other_variants(tmp_path):
    path = tmp_path / "pruning.json"
    before = {"Wasp": {"deals": 7}, "Scorpion": {"deals": 7}}
    path.write_text(json.dumps({"version": "0.1.0", "variants": before}))
    experiment("pruning", "--quick", "--results", tmp_path, "--only", "^Scorpion$")
    variants = json.loads(path.read_text())["variants"]
    assert list(variants) == ["Scorpion", "Wasp"]
    assert variants["Wasp"] == {"version": "0.1.0", "deals": 7}
    assert variants["Scorpion"]["version"] == kabale.__version__
    assert variants["Scorpion"]["rules"]["deadlock"]["ratio"] > 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory in other units")
def test_the_memory_of_a_command_leaves_out_that_of_the_study(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    from study import run_kabale

    ballast = b"x" * 300 * 2**20
    process = run_kabale("--version")
    assert kabale.__version__.encode() in process.said
    assert 5 < process.megabytes < len(ballast) / 2**20


def test_the_pages_match_the_results():
    pytest.importorskip("matplotlib")
    assert experiment("publish", "--check", check=False).stderr == ""


def test_results_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "results").rglob("*")) < 5_000_000


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_saved_with_a_plot_and_runs(path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(path, as_version=4)
    assert "image/png" in json.dumps(notebook)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    assert "image/png" in json.dumps(notebook)
