"""A run's JSON and CSV say what made them."""

import json

import pandas as pd
import pytest

import kabale

FIRST = 2**64 - 100
RULES = {
    "klondike": "klondike",
    "klondike --draw 1 --passes 2 --no-worry-back": "klondike_draw_1_passes_2_no_worry_back",
    "klondike --spaces any --build suit": "klondike_spaces_any_build_suit",
    "scorpion --hidden 3x4 --keep-suits": "scorpion_hidden_3x4_keep_suits",
    "wasp --reserve stuck": "scorpion_reserve_stuck_spaces_any",
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "first", "seed"),
    [
        (f"estimate scorpion --deals 3 --first {FIRST} --seed 7", FIRST, 7),
        ("estimate scorpion --deals 3 --given 1 --first 4 --seed 7", 4, 7),
        ("compare scorpion --deals 3 --first 4 --seed 7", 4, 7),
        ("ceiling scorpion --effort 0 --deals 3 --first 4 --seed 7", 4, 7),
        ("sweep scorpion --deals 3 --first 4 --seed 7", 4, 7),
        ("sweep scorpion --deals 3 --numbering pysol", 1, 0),
        ("grade scorpion 1 --no-solutions --seed 7", 0, 7),
        ("generate scorpion --count 1 --no-solutions --first 4", 4, 0),
    ],
)
def test_json_and_csv_have_the_version_first_deal_and_seed(words, first, seed, run):
    for _ in range(2):  # the second time, the file must be known for kabale's own
        keys = json.loads(run(f"{words} --workers 1 --json --csv rows.csv").stdout)
    assert (keys["version"], keys["first"], keys["seed"]) == (kabale.__version__, str(first), seed)
    assert set(pd.read_csv("rows.csv").made_by) == {
        f"kabale-{kabale.__version__}/scorpion/first={first}/seed={seed}"
    }


def test_a_report_has_the_release_that_began_the_run(run, request):
    (keys,) = json.loads(run("report --json", request.path.parent / "format2/solved").stdout)[
        "runs"
    ]
    assert (keys["version"], keys["first"], keys["seed"]) == ("0.1.0", "7", 0)


@pytest.mark.parametrize("rules", RULES)
def test_a_csv_names_its_rules_and_reads_back_under_any(rules, run):
    more = "--strategy random --deals 20 --workers 1 --csv"
    run(f"estimate {rules} --first 5 --seed 3 {more} a.csv")
    rows = pd.read_csv("a.csv")
    assert rows.made_by[0].split("/")[1] == RULES[rules]
    run(f"estimate {rules} --deals-from a.csv --seed 3 {more} c.csv")
    played = ["deal", "verdict", "nodes"]
    assert pd.read_csv("c.csv")[played].equals(rows[played])
    other_rules = run(f"estimate scorpion --hidden 2x2 --deals-from a.csv {more} d.csv")
    assert (other_rules.exit_code, pd.read_csv("d.csv").deal.tolist()) == (0, rows.deal.tolist())
