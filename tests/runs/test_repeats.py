"""The user's own deals get no interval or test if too many of them are the same."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._runs.own_deals import too_alike

DEAL = Klondike().deal(42)
ALIKE = {
    "a number": [42] * 1000,
    "a number and its cards": [42, kabale.write_position(DEAL, "deck")],
    "a board and a position": [str(DEAL), DEAL],
    "a game under way": [DEAL.play("draw")] * 2,
    "microsoft": [f"microsoft:{number}" for number in range(5)],
    "long numbers": [f"Exact: {10**40 + number:,}" for number in range(5)],
}


@pytest.mark.parametrize("deals", ALIKE.values(), ids=ALIKE)
def test_repeats_get_counts_alone(deals, tmp_path):
    result = kabale.estimate(Klondike(), deals_from=deals, out=tmp_path, score=True, max_nodes=999)
    for each in result, kabale.load(tmp_path):
        assert (each.deals, each.interval, each.cards_interval) == (len(deals), None, None)
        assert each.versus(result).p_value is None
        assert "are repeats" in " ".join(str(each).split())
    with pytest.raises(InputError, match="--precision needs an interval"):
        kabale.estimate(Klondike(), deals_from=deals, precision=5)


def test_every_command_withholds_the_interval(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deals").write_text("1\n2\n3\n" * 20)
    for command in (
        "compare scorpion --deals-from deals --out a",
        "sweep scorpion --reserve anytime,stuck --deals-from deals --out b",
        "report a b/scorpion b/scorpion-reserve-stuck",
    ):
        result = run(command, "--json")
        assert 'interval": null' in result.stdout and 'interval": [' not in result.stdout


def test_only_the_deals_that_were_played_count_and_a_rare_repeat_does_no_harm():
    def has_interval(deals, count):
        return kabale.estimate(Scorpion(), count, deals_from=deals).interval is not None

    assert [has_interval([*range(60)] * 2, count) for count in (60, 61, 62)] == [True, True, False]
    assert [has_interval([7, *range(60)], count) for count in (8, 9, 50)] == [True, False, True]


def test_a_manifest_that_does_not_count_repeats_is_judged_by_its_rows(tmp_path):
    lists = [[1, 2, 1], ["microsoft:1", "microsoft:2"], [1, "pysol:1", DEAL]]
    for index, deals in enumerate(lists):
        kabale.estimate(Klondike(), deals_from=deals, out=tmp_path / str(index))
        path = tmp_path / str(index) / "_manifest.json"
        manifest = json.loads(path.read_text())
        del manifest["too_alike"]
        path.write_text(json.dumps(manifest))
        assert (kabale.load(path.parent).interval is None) == (index < 2)


@given(st.lists(st.lists(st.integers(0, 2000), min_size=1, max_size=80), max_size=4))
def test_repeats_are_counted_across_batches(batches):
    keys = [key for batch in batches for key in batch]
    unfit = [
        deals
        for deals in range(len(keys) + 1)
        if 100 * sum(count**2 for count in Counter(keys[:deals]).values()) > 104 * deals
    ]
    found = too_alike([np.array(batch, np.uint64) for batch in batches])
    assert found == (range(unfit[0], unfit[-1] + 1) if unfit else range(0))
