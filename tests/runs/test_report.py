import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

import kabale
from kabale._runs.results.charts import Charts

ANYTIME, STUCK = kabale.Scorpion(), kabale.Scorpion(reserve="stuck")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_runs_over_the_same_deals_are_paired(run):
    a, b = kabale.estimate(ANYTIME, 900, out="a"), kabale.estimate(STUCK, 700, out="b")
    kabale.estimate(ANYTIME, 100, first=5000, out="c")
    data = json.loads(run("report a b c --json").stdout)
    assert (data["game"], data["rules"]) == ("scorpion", None)
    assert [each["deals"] for each in data["runs"]] == [900, 700, 100]
    (pair,) = data["pairs"]
    assert (pair["a"], pair["b"], pair["deals"], pair["only_b"]) == ("a", "b", 700, 0)
    assert pair["only_a"] == a.versus(b).only_a > 0
    text = run("report a b c").stdout
    assert str(STUCK) in text
    assert f"{100 * pair['difference']:+.2f}" in text


def test_it_says_which_is_better_and_gives_no_p_that_hangs_on_unknown_deals(run):
    a = kabale.estimate(ANYTIME, 900, out="a")
    kabale.estimate(STUCK, 900, out="b")
    pair = a.versus(kabale.estimate(ANYTIME, 900, max_nodes=30, out="c"))
    assert pair.p_value < 0.0001 and pair.interval[0] < 0
    kabale.estimate(ANYTIME, 900, out="d")
    for runs, finding, has_small_p in [
        ("b a", "a wins more often than b, by ", True),
        ("a c", "Too many deals are unknown to tell a and c apart", False),
        ("a d", "These deals do not tell a and d apart", False),
    ]:
        text = run(f"report {runs} --html a.html").stdout
        for shown in text, " ".join(Page("a.html").texts):
            assert finding in shown
            assert ("<0.0001" in shown) == has_small_p


def test_the_page_lists_the_hardest_deals_with_their_commands(run):
    rows = kabale.estimate(STUCK, 3000, first=40, out="a").to_pandas()
    run("report a --html a.html")
    commands = [shlex.split(text) for text in Page("a.html").texts if "kabale solve" in text]
    assert commands == [
        ["kabale", "solve", "scorpion", str(deal), "--reserve", "stuck"]
        for deal in rows.nlargest(10, "nodes").deal
    ]


def test_the_effort_chart_holds_every_deal(run):
    result = kabale.estimate(ANYTIME, 3000, max_nodes=100, out="a")
    run("report a --html a.html")
    bars = re.findall(r"<title>([0-9,]+) (\w+): ", Path("a.html").read_text(encoding="utf-8"))
    for verdict in "won", "lost", "unknown":
        total = sum(int(count.replace(",", "")) for count, kind in bars if kind == verdict)
        assert total == getattr(result, verdict) > 0


@pytest.mark.parametrize("deals", [1, 11, 300])
def test_the_page_is_self_contained_and_names_stay_text(deals, run):
    def resigns(view, rng):
        return None

    resigns.__name__ = '"><script>alert(1)'
    kabale.compare(ANYTIME, [resigns, "perfect"], deals, workers=1, out="<img src=x>")
    kabale.estimate(ANYTIME, deals, strategy=resigns, workers=1, out="b")
    assert run("report b", "<img src=x>", "--html", "a.html").exit_code == 0
    page = Page("a.html")
    assert {resigns.__name__, "<img src=x>"} <= set(page.texts)
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    links = [given[key] for _, given in page.tags for key in ("href", "src") if key in given]
    assert all(link.startswith(("#", "data:")) for link in links)
    assert "nan" not in re.findall(r"\w+", str(page.tags))


@pytest.mark.parametrize(("low", "high"), [(0, 0), (0, 1), (0.81941, 0.81952), (-0.031, 0.002)])
def test_an_axis_covers_its_range_with_a_few_ticks(low, high):
    ticks = Charts.round_ticks([low, high])
    assert ticks[0] <= min(0, low) and high <= ticks[-1]
    assert 2 <= len({f"{tick:g}" for tick in ticks}) == len(ticks) <= 7


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("absent", "no such folder"),
        (".", "not a stored run"),
        ("a --html absent/a.html", "cannot write"),
        ("a --html a/a.html", "keep a/a.html out of"),
    ],
)
def test_bad_input(words, cause, run):
    kabale.estimate(ANYTIME, 10, out="a")
    output = run(f"report {words}")
    assert output.exit_code == 2
    assert cause in output.stderr


def test_a_headline_names_only_what_chance_and_unknown_deals_cannot_explain(run):
    kabale.estimate(ANYTIME, 900, out="a")
    kabale.estimate(ANYTIME, 900, out="same")
    kabale.estimate(ANYTIME, 900, first=900, out="luck")
    kabale.estimate(kabale.Scorpion(hidden=(0, 0)), 900, out="open")
    kabale.estimate(kabale.Scorpion(hidden=(0, 0)), 900, max_nodes=5, out="unknown")
    for runs, named in [
        ("a same", []),
        ("a luck", []),
        ("a unknown", []),
        ("a open", [("Highest", "open"), ("Lowest", "a")]),
        ("a same open", [("Highest", "open")]),
    ]:
        headline = run(f"report {runs}").stdout.splitlines()[0]
        assert re.findall(r"(Highest|Lowest): (\w+)", headline) == named
        assert ("Unknown deals" in headline) == ("unknown" in runs)
    tie = run("sweep scorpion --hidden 7x6,7x5 --deals 20").stdout
    assert tie.startswith("Each win rate is 0.00%.\n")


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "absent"])
def test_the_page_needs_no_backend(backend, start, monkeypatch):
    kabale.estimate(ANYTIME, 20, out="a")
    monkeypatch.setenv("MPLBACKEND", backend)
    assert start("report a --html a.html").wait() == 0
    assert "<svg" in Path("a.html").read_text(encoding="utf-8")
