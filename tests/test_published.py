"""The studies and the notebooks all run, and the pages match the results."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import kabale

ROOT = Path(__file__).parents[1]


def experiment(name, *arguments, check=True):
    command = [sys.executable, ROOT / f"experiments/{name}.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=check)


@pytest.mark.parametrize("name", ["klondike", "scorpion", "strategies"])
def test_a_quick_study_has_the_rows_of_the_published_one(name, tmp_path):
    experiment(name, "--quick", "--runs", tmp_path, "--results", tmp_path, "--workers", "1")
    quick, published = (
        json.loads((folder / f"{name}.json").read_text()) for folder in (tmp_path, ROOT / "results")
    )
    assert quick["rates"].keys() == published["rates"].keys()
    assert quick["differences"].keys() == published["differences"].keys()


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


@pytest.fixture
def race(tmp_path, monkeypatch):
    """Run the benchmark against a peer that prints kabale's own rows, after an edit."""
    monkeypatch.syspath_prepend(ROOT / "experiments")
    import benchmark

    def race(edit):
        rows = benchmark.estimate(kabale.Scorpion(), 200).to_pandas().itertuples()
        (tmp_path / "rows").write_text(
            edit("".join(f"{r.deal} {r.verdict} 7 1000\n" for r in rows))
        )
        peer = [sys.executable, "-c", f"print(open({str(tmp_path / 'rows')!r}).read(), end='')"]
        options = "--quick", "--results", str(tmp_path), "--only", "Scorpion", "--peer"
        monkeypatch.setattr(sys, "argv", ["benchmark", *options, f"baseline={shlex.join(peer)}"])
        benchmark.main()
        return json.loads((tmp_path / "benchmark.json").read_text())["rows"]

    return race


def test_the_benchmark_reads_a_peer(race):
    assert race(str)["Scorpion, 4x3 against baseline"]["peer"]["nodes_a_second"] == 7000


@pytest.mark.parametrize(
    ("pattern", "replacement", "complaint"),
    [
        ("won", "lost", "disagrees on deal"),
        ("won", "Solved", "cannot read the peer's line"),
        ("300000005", "300000006", "line for deal 300000005"),
        (" 1000", " nan", "cannot read the peer's line"),
        ("300000199.*\n", "", "199 lines for 200 deals"),
    ],
)
def test_the_benchmark_stops_at_a_wrong_or_unreadable_row(pattern, replacement, complaint, race):
    with pytest.raises(SystemExit, match=complaint):
        race(lambda rows: re.sub(pattern, replacement, rows))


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
