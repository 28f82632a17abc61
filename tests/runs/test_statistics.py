import math
import re
from bisect import bisect_left
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, signal, stats

from kabale._runs.results.difference import Difference
from kabale._runs.results.run import Precision
from kabale._runs.results.tally import PairTally, checkpoints
from kabale._statistics import CONTINUITY, holm, mcnemar, tango, wilson
from kabale._stopping import LOST, UNKNOWN, WON

PAGE = (Path(__file__).parents[2] / "docs/statistics.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("won", "deals"), [(0, 1), (1, 1), (0, 20), (20, 20), (1, 29), (81, 263), (12_400_000, 10**8)]
)
def test_wilson_agrees_with_scipy(won, deals):
    expected = stats.binomtest(won, deals).proportion_ci(method="wilson")
    assert wilson(won, deals) == pytest.approx(tuple(expected), abs=1e-12)


def test_wilson_touches_the_ends_exactly_and_counts_unknowns_both_ways():
    assert wilson(0, 7)[0] == 0
    assert wilson(7, 7)[1] == 1
    assert wilson(30, 100, unknown=5) == (wilson(30, 100)[0], wilson(35, 100)[1])
    assert wilson(0, 0) == (0, 1)


@pytest.mark.parametrize(
    ("only_a", "only_b"),
    [(0, 1), (1, 7), (12, 2), (5, 5), (5, 6), (0, 40), (900, 0), (150, 86), (5_003_000, 4_997_000)],
)
def test_mcnemar_agrees_with_scipy(only_a, only_b):
    expected = stats.binomtest(only_a, only_a + only_b).pvalue
    assert mcnemar(only_a, only_b) == pytest.approx(expected, rel=1e-6, abs=0)


def test_mcnemar_at_the_extremes():
    assert mcnemar(0, 0) == 1
    assert mcnemar(10**7, 0) == 0


def score(difference, only_a, only_b, deals):
    """The score statistic by its definition, with the likeliest chances found numerically."""

    def unlikelihood(b):
        chances = np.maximum([b + difference, b, 1 - 2 * b - difference], 1e-300)
        return -np.dot([only_a, only_b, deals - only_a - only_b], np.log(chances))

    bounds = max(0, -difference), (1 - difference) / 2
    b = optimize.minimize_scalar(unlikelihood, bounds=bounds, options={"xatol": 1e-13}).x
    variance = 2 * b + difference - difference**2
    return (only_a - only_b - deals * difference) / math.sqrt(deals * variance)


@pytest.mark.parametrize(
    "counts",
    [(1, 7, 21), (150, 86, 1600), (0, 0, 30), (0, 12, 50), (15, 15, 30), (26_000, 0, 10**6)],
)
def test_the_paired_interval_ends_where_the_score_test_rejects(counts):
    low, high = tango(*counts)
    assert score(low, *counts) == pytest.approx(stats.norm.ppf(0.975), abs=1e-4)
    assert score(high, *counts) == pytest.approx(stats.norm.ppf(0.025), abs=1e-4)


def test_the_paired_interval_when_one_side_wins_everything():
    low, high = tango(30, 0, 30)
    assert (score(low, 30, 0, 30), high) == (pytest.approx(stats.norm.ppf(0.975), abs=1e-4), 1)
    assert tango(0, 30, 30) == (-1, -low)


def test_the_paired_interval_covers_the_truth_95_times_in_100():
    samples = np.random.default_rng(1).multinomial(400, [0.08, 0.03, 0.89], 2000)
    intervals = [tango(a, b, 400) for a, b, _ in samples.tolist()]
    assert 0.935 < np.mean([low <= 0.05 <= high for low, high in intervals]) < 0.965


def test_the_paired_interval_holds_however_unknown_deals_turn_out():
    tally = PairTally(None)
    table = tally.table
    table[WON, LOST], table[LOST, WON], table[WON, WON] = 20, 5, 66
    table[UNKNOWN, WON], table[UNKNOWN, UNKNOWN], table[WON, UNKNOWN] = 3, 2, 4
    pair = Difference._of("a", "b", tally, is_sample=True, correction=0)
    assert (pair.only_a, pair.only_b, pair.difference) == (24, 8, 0.16)
    assert pair.interval == (tango(20, 10, 100)[0], tango(26, 5, 100)[1])


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([0.2]) == [0.2]


def may_stop(points, *counts):
    return Precision.of_rate(*counts).may_stop(points)


@cache
def looks(points):
    """Each count of deals at which a run looks, and how many wins or losses it needs to go on."""
    found = []
    for deals in checkpoints(99, 10**9):
        half = range(deals // 2 + 1)
        needed = bisect_left(half, True, key=lambda won, n=deals: not may_stop(points, n, won, 0))
        found.append((deals, needed))
        if needed == len(half):
            return found


def likely_wins(deals, rate):
    spread = 7 * math.sqrt(deals * rate * (1 - rate)) + 7
    return np.arange(max(0, int(deals * rate - spread)), min(deals, int(deals * rate + spread)) + 1)


def stopping(rate, points):
    """The exact chance that a run ends with the true rate in its interval, and its mean length."""
    going, fewest, played, covered, length = np.ones(1), 0, 0, 0.0, 0.0
    for deals, needed in looks(points):
        likely = likely_wins(deals, rate)
        if needed <= likely[0] and likely[-1] <= deals - needed:
            continue
        more = likely_wins(deals - played, rate)
        going = signal.convolve(going, stats.binom.pmf(more, deals - played, rate))
        wins, played = fewest + more[0] + np.arange(len(going)), deals
        ends = np.minimum(wins, deals - wins) < needed
        low, high = holding(rate, deals)
        covered += going[ends & (low <= wins) & (wins < high)].sum()
        length += going[ends].sum() * deals
        if not (left := np.flatnonzero(~ends & (going > 1e-11))).size:
            break
        going, fewest = (going * ~ends)[left[0] : left[-1] + 1], wins[left[0]]
    return covered, length


def holding(rate, deals):
    """From how many wins, and up to how many, the interval holds this rate."""
    return [
        bisect_left(range(deals + 1), rate, key=lambda n, i=end: wilson(n, deals, 0, CONTINUITY)[i])
        for end in (1, 0)
    ]


@pytest.mark.parametrize("points", [0.03, 0.1, 0.3, 1, 2, 3, 5, 7, 10, 50])
def test_stopping_at_a_precision_keeps_the_coverage(points):
    for rate in *np.geomspace(0.0005, 0.5, 12), 0.0017:
        assert stopping(rate, points)[0] >= 0.945


def test_the_docs_give_the_coverage_of_stopping_at_a_precision():
    rows = re.findall(r"^\| ([.\d]+)% \| ([.\d]+) \| ([.\d]+% \| [,\d]+) \|$", PAGE, re.M)
    assert rows
    for rate, points, shown in rows:
        assert "{:.1%} | {:,.0f}".format(*stopping(float(rate) / 100, float(points))) == shown


def stopping_a_comparison(chance_a, chance_b, points):
    """The coverage of a difference, given the chances that only a and only b win a deal."""
    one_deal = np.array([[1 - chance_a - chance_b, chance_b], [chance_a, 0]])
    going, played, covered = np.ones((1, 1)), 0, 0.0
    for deals in checkpoints(99, 10**9):
        for _ in range(deals - played):
            going = signal.convolve2d(going, one_deal)
        for only_a, only_b in np.argwhere(going > 1e-6).tolist():
            low, high = tango(only_a, only_b, deals, CONTINUITY)
            if 50 * (high - low) <= points:
                covered += going[only_a, only_b] * (low <= chance_a - chance_b <= high)
                going[only_a, only_b] = 0
        if not (left := np.argwhere(going > 1e-6)).size:
            return covered
        going, played = going[: left[:, 0].max() + 1, : left[:, 1].max() + 1], deals


@pytest.mark.parametrize("case", [(0.025, 0, 1), (0.12, 0, 5), (0.06, 0.01, 5), (0.3, 0.2, 20)])
def test_stopping_a_comparison_keeps_the_coverage(case):
    assert stopping_a_comparison(*case) >= 0.945


def test_the_docs_give_wilsons_intervals():
    rows = re.findall(r"\| (\d+) \| (\d+) \| (\d+) \| (.*) \|", PAGE)
    assert rows
    for won, unknown, deals, interval in rows:
        assert interval == "{:.2%} to {:.2%}".format(*wilson(int(won), int(deals), int(unknown)))


def test_unknown_deals_end_a_run_only_when_they_put_the_precision_out_of_reach():
    assert not may_stop(0.05, 100, 80, 1)  # one early unknown deal proves nothing
    assert may_stop(0.05, 100, 70, 20)
    assert not may_stop(0.5, 100_000, 50_000, 1000)
    assert may_stop(0.5, 1_000_000, 500_000, 10_000)  # on the very edge, it still ends
