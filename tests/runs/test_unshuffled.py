"""Where consecutive deals are nearly the same, there are counts but no interval or test."""

import json
import re

import pytest

import kabale

KLONDIKE = kabale.Klondike()
INTERVAL = re.compile(r"[0-9]\.[0-9]+%? to [-+0-9]")
WHY = "nearly the same deal"

pytestmark = pytest.mark.parametrize("numbering", ["microsoft", "exact"])


def test_an_estimate(numbering, run):
    command = f"estimate klondike --deals 20 --workers 1 --numbering {numbering}"
    text, as_json = " ".join(run(command).stdout.split()), run(command, "--json")
    assert WHY in text and "%" not in text
    data = json.loads(as_json.stdout)
    assert (data["interval"], data["won"] + data["lost"]) == (None, 20)
    assert f"Won {data['won']}" in text
    assert WHY in as_json.stderr
    refusal = run(command, "--precision", 5)
    assert refusal.exit_code == 2 and WHY in refusal.stderr


def test_comparisons_and_reports(numbering, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"deals": 20, "numbering": numbering, "workers": 1}
    both = kabale.compare(KLONDIKE, ["greedy", "perfect"], out="a", **options)
    pair = kabale.estimate(KLONDIKE, out="b", **options).versus(both["greedy"])
    assert (pair.interval, pair.p_value, pair.adjusted_p_value) == (None, None, None)
    assert "too alike" in str(pair)
    for text in str(both), run("report a b --html page").stdout, (tmp_path / "page").read_text():
        assert WHY in " ".join(text.split())
        assert not INTERVAL.search(text)
        assert 'class="whisker"' not in text and "converging" not in text
    figures = re.findall(r'(?:interval|p_value)": (.)', run("report a b --json").stdout)
    assert set(figures) == {"n"}

    for folder in "cd":
        kabale.estimate(KLONDIKE, 20, out=folder)
    assert INTERVAL.search(run("report a b c d --html page").stdout)
    pairs = json.loads(run("report a b c d --json").stdout)["pairs"]
    assert [pair["adjusted_p_value"] for pair in pairs] == [None, 1]
