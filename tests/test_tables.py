"""The published tables say what they rest on, and leave no pruning rule out."""

import importlib
import json
import re
from pathlib import Path

import pytest

from kabale._solving.searches import SEARCHES

ROOT = Path(__file__).parents[1]
PAGES = "README.md", "results/README.md", "docs/internals/speed.md", "docs/winning.md"
WITHOUT_DEALS = {"provenance", "every-card"}
DRIVERS = {search.driver.rpartition(":")[2]: search for search in SEARCHES}


@pytest.fixture
def cells(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    return importlib.import_module("cells")


def run_of(wins, first=0, unknown=0):
    return {"first": first, "deals": len(wins), "won": sum(wins), "unknown": unknown}


def difference_of(a, b):
    pairs = list(zip(a, b, strict=False))
    return {"deals": len(pairs), "only_a": pairs.count((1, 0)), "only_b": pairs.count((0, 1))}


LONG, SHORT = [1, 1, 1, 0, 0, 1, 1, 1], [0, 0, 1, 1, 0]


@pytest.mark.parametrize(("a", "b"), [(LONG, SHORT), (SHORT, LONG), (SHORT, LONG[:5])])
def test_paired_rates_are_those_of_the_shared_deals(cells, a, b):
    both = cells.paired(run_of(a), run_of(b), difference_of(a, b))
    assert [(row["won"], row["deals"]) for row in both] == [(sum(a[:5]), 5), (sum(b[:5]), 5)]


@pytest.mark.parametrize("other", [run_of(SHORT, first=1), run_of(SHORT, unknown=1), run_of(LONG)])
def test_rates_that_do_not_follow_from_a_difference_are_refused(cells, other):
    with pytest.raises(ValueError, match="deals"):
        cells.paired(run_of(LONG), other, difference_of(LONG, SHORT))


def test_one_first_deal_is_not_claimed_for_runs_that_start_apart(cells):
    with pytest.raises(ValueError, match="start at"):
        cells.start(run_of(LONG), run_of(SHORT, first=1))


@pytest.mark.parametrize("page", PAGES)
def test_each_table_names_its_first_deal(page):
    text = (ROOT / page).read_text("utf-8")
    tables = dict(re.findall(r"<!-- table: ([\w-]+) -->(.*?)<!-- end -->", text, re.DOTALL))
    silent = {name for name, table in tables.items() if not re.search(r"numbers? \d", table)}
    assert tables
    assert silent <= WITHOUT_DEALS


def test_a_rule_that_changes_nothing_in_any_variant_has_no_row(monkeypatch):
    def variant(**ratios):
        rules = {rule: {"ratio": ratio, "capped": 0} for rule, ratio in ratios.items()}
        return {"deals": 10, "cap": 100, "rules": rules}

    variants = {"A": variant(idle=1.0, busy=1.0), "B": variant(idle=1.0, busy=2.5)}
    monkeypatch.syspath_prepend(ROOT / "experiments")
    monkeypatch.setattr("speed_tables.summary", lambda _: {"first": 0, "variants": variants})
    table = importlib.import_module("speed_tables").pruning()
    assert "| `busy` | 1 | 2.5 |" in table
    assert "idle" not in table


@pytest.mark.parametrize("driver", DRIVERS)
def test_each_pruning_rule_has_been_measured(driver):
    """If this fails, run experiments/pruning.py. The search loads, but is not compiled."""
    variants = json.loads((ROOT / "results/pruning.json").read_text("utf-8"))["variants"]
    measured = [set(variant["rules"]) for variant in variants.values()]
    assert set(DRIVERS[driver].load().pruning_rules) in measured
