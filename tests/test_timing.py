"""The two timing scripts run, and stop at what they must not let pass. Nothing here is timed."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

import kabale

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Run a script of experiments/ in this process, and return the rows that it has saved."""
    monkeypatch.syspath_prepend(ROOT / "experiments")
    import against_release
    import benchmark

    def script(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, "--results", str(tmp_path), *map(str, arguments)])
        {"benchmark": benchmark, "against_release": against_release}[name].main()
        saved = [json.loads(path.read_text())["rows"] for path in tmp_path.glob("*.json")]
        return saved[0] if saved else {}

    return script


def peer(name, program, *arguments):
    return "--peer", f"{name}={shlex.join([sys.executable, '-c', program, *arguments])}"


@pytest.fixture
def race(script):
    """Run the benchmark against a peer that prints kabale's own rows, after an edit."""

    def race(edit):
        run = kabale.estimate(kabale.Scorpion(), 200, first=300_000_000, workers=1, progress=False)
        lines = "".join(f"{r.deal} {r.verdict} 7 1000\n" for r in run.to_pandas().itertuples())
        echo = peer("baseline", "import sys; print(sys.argv[1], end='')", edit(lines))
        return script("benchmark", "--quick", *echo)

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


def test_the_peers_for_shortest_wins_and_for_agents(script):
    def ksolve(length):
        return peer("KSolve", f"import sys; print(sys.argv[1], {length}, 1, 1e7)", "{deals}")

    rows = script("benchmark", "--quick", *ksolve(0), *peer("OpenSpiel", "print(123.4)"))
    assert rows["Klondike, draw 3, shortest against KSolve"]["peer_gave_up"] == 1
    assert rows["Klondike, environments"]["steps_a_second"]["OpenSpiel"] == 123
    with pytest.raises(SystemExit, match="disagrees"):
        script("benchmark", "--quick", *ksolve(52))


def test_the_rows_of_one_game_have_the_published_figures(script):
    """Each is measured here, since a process for each would take far longer."""
    import against_release

    published = json.loads((ROOT / "results/speed.json").read_text())["rows"]
    rows = against_release.rows(0.004)
    for name in [name for name in rows if name.startswith("Scorpion") and "two" not in name]:
        row = rows[name].measure()
        assert min(row["times"].values()) > 0, name
        assert row.keys() >= published.get(name, {}).keys() - {"hardware"}, name
    assert published.keys() <= against_release.rows(1).keys()


def test_a_checkout_races_itself_and_publishes(script, capsys):
    script("against_release", ROOT, "--quick", "--only", "estimate scorpion")
    assert json.loads(capsys.readouterr().out)["ratios"]["estimate"] > 0
    rows = script("against_release", "--quick", "--only", "Scorpion, greedy")
    assert rows["Scorpion, greedy on two workers"]["deals"] == 4000


@pytest.mark.parametrize(
    ("theirs", "complaint"),
    [
        ({"times": {"a": 1.0, "b": 0.9}, "answers": [1]}, "more than 5% slower"),
        ({"times": {"a": 1.0, "b": 1.0}, "answers": [2]}, "the answers differ"),
    ],
)
def test_a_race_fails_on_a_slower_part_or_another_answer(
    theirs, complaint, script, monkeypatch, tmp_path
):
    ours = {"deals": 1, "times": {"a": 1.0, "b": 1.0}, "answers": [1]}
    monkeypatch.setattr("against_release.measure_in", lambda at, *_: ours if at == ROOT else theirs)
    (tmp_path / "solver/kabale").mkdir(parents=True)
    with pytest.raises(SystemExit, match=complaint):
        script("against_release", tmp_path, "--only", "estimate wasp")
